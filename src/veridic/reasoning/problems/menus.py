"""The host's side of a problem: what each slot holds, and which steps units and the question rule out."""

from fractions import Fraction

from msgspec import Struct

from veridic.language.problems import Problem
from veridic.models.solver.steps import CONSTANTS, Path, Step
from veridic.reasoning.problems.slots import Compute
from veridic.vm.syntax import literal


class Slot(Struct, frozen=True):
    value: Fraction
    unit: str = ""


class Menu:
    """A step is computed only once a proposer ranks it high enough to be tried."""

    def __init__(self, problem: Problem, compute: Compute, pruning: bool = True) -> None:
        self.problem, self.compute, self.pruning = problem, compute, pruning
        given = (Slot(each.value, each.unit) for each in problem.amounts)
        self.slots: dict[Path, tuple[Slot, ...]] = {(): (*(Slot(Fraction(each)) for each in CONSTANTS), *given)}

    def divides_by_zero(self, path: Path, step: Step) -> bool:
        return step.sign == "/" and not self.slots[path][step.right].value

    def allows(self, path: Path, step: Step) -> bool:
        """If so, its result is written back as a new slot."""
        left, right = self.slots[path][step.left], self.slots[path][step.right]
        units = {left.unit, right.unit} - {""} if step.sign in "+-" else set()
        if self.divides_by_zero(path, step) or (self.pruning and len(units) > 1):
            return False
        if (longer := (*path, step)) not in self.slots:
            value = self.compute(literal(left.value).then(step.sign, literal(right.value))).values.fractions()[0]
            self.slots[longer] = (*self.slots[path], Slot(value, min(units, default="")))
        return self.value(longer) >= 0 or not self.pruning

    def may_stop(self, path: Path) -> bool:
        return not (self.pruning and self.problem.counts and self.value(path).denominator > 1)

    def value(self, path: Path) -> Fraction:
        return self.slots[path][-1].value

    def unused(self, path: Path) -> list[int]:
        """The places of the problem's quantities that no step takes."""
        taken = {slot - len(CONSTANTS) for step in path for slot in step[1:]}
        return [at for at in range(len(self.problem.amounts)) if at not in taken]
