"""The margin above which a solver may speak, chosen on problems that it never saw."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from veridic.learning.examples import Example
from veridic.learning.gold import is_right
from veridic.models.solver.proposers import Panel
from veridic.reasoning.problems.agreeing import Hearing
from veridic.reasoning.problems.posing import posed_in
from veridic.reasoning.problems.slots import without_facts
from veridic.vm.refusals import Refused
from veridic.vm.syntax import literal

LEAST_MARGIN, PRECISION, MOST_WRONG = 0.8, 0.985, 0.01
"""Of all that is spoken, so much must be right. And of no kind of problem may more than this share be wrong."""
NEVER = 2.0


class Agreement(Struct, frozen=True):
    margin: float
    kind: str
    is_right: bool


def agreements(panel: Panel, examples: Iterable[Example]) -> Iterator[Agreement]:
    compute = without_facts()
    for example in examples:
        with suppress(Refused):
            problem = posed_in(example.question)
            margin, found = Hearing(problem, panel, compute).agreed if problem else (0, None)
            if found:
                yield Agreement(margin, example.kind, is_right(compute(literal(found.value)).answers, example))


def margin_for(found: Iterable[Agreement], examples: Sequence[Example]) -> tuple[float, float]:
    """The lowest that is safe, with the precision above it. It lies just at a right answer."""
    sizes, wrong, best = Counter(each.kind for each in examples), Counter[str](), (NEVER, 0.0)
    for spoken, each in enumerate(sorted(found, key=lambda each: -each.margin), 1):
        wrong[each.kind] += not each.is_right
        if each.margin < LEAST_MARGIN or wrong[each.kind] > MOST_WRONG * sizes[each.kind]:
            break
        if each.is_right and (precision := 1 - wrong.total() / spoken) >= PRECISION:
            best = each.margin, precision
    return best
