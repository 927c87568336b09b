"""From a worked example to its steps on slots."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from math import isclose

from veridic.language.amounts import Amount, amounts
from veridic.learning.school.formulas import WORKINGS, Formula, formula_in, value_of
from veridic.models.solver.steps import CONSTANTS, MOST_STEPS, Lesson, Path, Step
from veridic.reasoning.problems.slots import slotted

NUMBER = r"(?<![\d.])\d*\.?\d+"
SHARE = re.compile(rf"(?<!/)({NUMBER}) ?(?:/ ?({NUMBER})|\* ?0?\.01)(?![\d.])")


class Working:
    """Worked steps name numbers. Each is taken for a slot with that value, and first for one that is not yet used."""

    def __init__(self, found: Sequence[Amount]) -> None:
        self.values = [*map(Fraction, CONSTANTS), *(each.value for each in found)]
        self.shares = {each.value for each in found if each.sort in ("%", "part")}
        self.first_result, self.steps = len(self.values), list[Step]()

    def holding(self, value: Fraction) -> int | None:
        used = {slot for step in self.steps for slot in step[1:]}
        slots = [at for at, each in enumerate(self.values) if each == value]

        def merit(slot: int) -> tuple[bool, bool, int]:
            return slot >= len(CONSTANTS), slot not in used, slot if slot >= self.first_result else -slot

        return max(slots, key=merit, default=None)

    def taken(self, step: Step) -> int:
        if not step.is_on_menus:
            raise ValueError("No menu has that step.")
        if step not in self.steps:
            self.values.append(WORKINGS[step.sign](self.values[step.left], self.values[step.right]))
            self.steps.append(step)
        return self.first_result + self.steps.index(step)

    def reaching(self, value: Fraction) -> int:
        """A solution may leave out a step that it takes to be plain. That is supplied, if only one step would do."""
        if (slot := self.holding(value)) is not None:
            return slot
        own = range(len(CONSTANTS), len(self.values))
        for slots in (own, [0, *own]):
            steps = {Step.of(*each) for each in product(WORKINGS, slots, slots) if self.values[each[2]]}
            found = [
                e
                for e in steps
                if e.is_on_menus and WORKINGS[e.sign](self.values[e.left], self.values[e.right]) == value
            ]
            if len(found) == 1:
                return self.taken(found[0])
        raise ValueError("That number comes from nowhere.")

    def slot_for(self, formula: Formula) -> int:
        if isinstance(formula, str):
            return self.reaching(Fraction(formula))
        if formula[0] == "/" and (value := value_of(formula, {})) in self.shares and isinstance(formula[1], str):
            return self.reaching(value)
        left, right = self.slot_for(formula[1]), self.slot_for(formula[2])
        if left == right:
            twins = (at for at, each in enumerate(self.values) if each == self.values[left] and at != left)
            right = max(twins, default=left)
        doubled = left == right and formula[0] == "+"
        return self.taken(Step.of("*", left, CONSTANTS.index(2)) if doubled else Step.of(formula[0], left, right))

    def bracketed(self, text: str) -> str:
        """In "220*10/100" and "10*.01*220", a percentage of the problem is one number."""

        def whole(found: re.Match[str]) -> str:
            share = Fraction(found[1]) / Fraction(found[2] or 100)
            return f"({found[1]}/{found[2] or 100})" if share in self.shares else found[0]

        return SHARE.sub(whole, text)

    def path_to(self, slot: int) -> Path:
        """The steps that it rests on, and no others."""
        needed = {slot}
        for at in reversed(range(len(self.steps))):
            needed |= set(self.steps[at][1:]) if self.first_result + at in needed else set()
        kept = sorted(each for each in needed if each >= self.first_result)
        moved = {old: new for new, old in enumerate(kept, self.first_result)}
        steps = (self.steps[each - self.first_result] for each in kept)
        return tuple(Step(each.operation, *(moved.get(slot, slot) for slot in each[1:])) for each in steps)


def lesson_of(text: str, worked: Sequence[Formula | str], answer: Fraction, level: int = -1) -> Lesson:
    """With no path, where the worked steps do not lead from the problem's own quantities to its answer."""
    found, path = list(amounts(text)), Path()
    working = Working(found)
    with suppress(ValueError, ZeroDivisionError, OverflowError):
        for each in worked:
            working.slot_for(formula_in(working.bracketed(each)) if isinstance(each, str) else each)
        if worked:
            near = working.steps and isclose(working.values[-1], answer, rel_tol=1e-4)
            path = working.path_to(len(working.values) - 1 if near else working.reaching(answer))
    values = [str(each.value) for each in found]
    return Lesson(slotted(text, found), path[: MOST_STEPS + 1], [*values, str(answer)], level)
