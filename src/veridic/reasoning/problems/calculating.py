"""Plain arithmetic, and arithmetic over stored facts. No model has a part in it."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.amounts import THINGS, amounts, wordings
from veridic.language.sums import Sums, pattern, sum_in
from veridic.reasoning.outcomes import Outcome
from veridic.vm.refusals import Refused
from veridic.vm.syntax import Node

if TYPE_CHECKING:
    from veridic.reasoning.requests import Request

SELECTING = ("thing", "text", "number", "date")
WHOLE = re.compile(r"(?<![\w.,])[0-9]+(?![\w%]|[.,][0-9])")


def calculated(request: "Request", over_facts: bool) -> Outcome | None:
    """Raises `Refused` where it is arithmetic, and has no one value. The request keeps its own effort."""
    text = sum_in(request.question or "")
    if not text:
        return None
    own = request.without_suggestions()
    own.trace = None
    outcome = Calculation(own, text).outcome(over_facts)
    return outcome and request.traced(outcome)


class Calculation:
    def __init__(self, request: "Request", text: str) -> None:
        self.request, self.text, self.own = request, text, wordings()["arithmetic"]
        self.parts: dict[Node, tuple[str, Outcome]] = {}

    def outcome(self, over_facts: bool) -> Outcome | None:
        request, programs = self.request, self.readings(lambda _: None)
        if over_facts and request.view.size and not (programs or pattern(self.own["only_numbers"]).search(self.text)):
            programs = self.readings(self.stored)
        used = {node: self.parts[node] for each in programs for node in each.walk() if node in self.parts}
        if not (programs and programs[0].args and self.stand_apart(used)):
            return None
        outcome = request.agreed(list(map(request.given, programs)))
        if not self.units_fit([text for text, _ in used.values()], outcome):
            return None
        unchecked = [word for _, each in used.values() for word in each.unchecked]
        return replace(outcome, unchecked=unchecked, lessons=[e for _, each in used.values() for e in each.lessons])

    def readings(self, other: Callable[[str], Node | None]) -> list[Node]:
        """None at all where the effort ran out, since one that was not reached might disagree."""
        try:
            found = Sums(other, self.request.effort.spend).readings(self.text)
            self.request.effort.spend(0)
        except Refused:
            return []
        return found

    def stored(self, text: str) -> Node | None:
        """A part that the reader takes for a question with one number as its answer."""
        try:
            found = text != self.text and self.request.understand(self.request.mark(self.own["asking"].format(text)))
        except Refused:
            return None
        if not found or found.program.op == "let" or found.result.type.kind is not Kind.NUMBER:
            return None
        self.parts[found.program] = text, found
        return found.program if len(found.result.answers) == 1 and not found.result.type.columns else None

    def outside(self, parts: list[str]) -> str:
        return re.sub("|".join(map(re.escape, parts)), " ", self.text) if parts else self.text

    def stand_apart(self, used: dict[Node, tuple[str, Outcome]]) -> bool:
        """No part may lean on another, as in "sales minus costs in 2020", or "sales in 2020 minus 2021"."""
        texts = [text for text, _ in used.values()]
        conditions = {sum(node.op in SELECTING for node in each.walk()) for each in used}
        inside, outside = ({*map(len, WHOLE.findall(each))} for each in (" ".join(texts), self.outside(texts)))
        return len(conditions) <= 1 and inside.isdisjoint(outside)

    def units_fit(self, parts: list[str], outcome: Outcome) -> bool:
        """A number in a program has no unit, so all that the words give must be the same."""
        units = {each.unit for each in amounts(self.outside(parts))} - {"", THINGS}
        return (not parts and len(units) <= 1) or units <= {outcome.result.type.unit}
