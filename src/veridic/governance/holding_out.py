"""Which examples the gate keeps from training. The candidate has no part in the choice."""

from collections.abc import Callable, Sequence
from itertools import islice

from veridic.governance.policy import Policy
from veridic.learning.examples import Example

TELLING = 100
"""With so many held out, the paired test can tell a gain of five points."""
MISSES = 10
"""Only a question that the incumbent misses can show a gain."""


def held_out(
    records: Sequence[Example], standing: set[str], seen: set[str], policy: Policy, is_missed: Callable[[Example], bool]
) -> set[str]:
    """The keys of those to hold out.

    `records` are in the order of their keys. `standing` has the keys of the regression suite, and `seen` those that the
    incumbent was trained on.
    """
    free = [each for each in records if each.source != "correction"]
    held = [each for each in free if each.key in standing or is_drawn(each, policy.held_out)]
    taken = seen.union(each.key for each in held)
    rest = [each for each in free if each.key not in taken]

    wanted = max(min(policy.least_questions, len(records) // 2), min(TELLING, len(records) // 4))
    short = max(0, wanted - len(held))
    held, rest = held + rest[:short], rest[short:]
    return {each.key for each in held + more_misses(held, rest, is_missed)}


def is_drawn(example: Example, share: float) -> bool:
    """By its hash, so that a question falls on the same side in every round."""
    return int(example.key[:8], 16) < share * 16**8


def more_misses(held: list[Example], rest: list[Example], is_missed: Callable[[Example], bool]) -> list[Example]:
    """Enough of the rest for `MISSES` missed questions to be held out, or half of them all if that is fewer."""
    missed = len(list(islice(filter(is_missed, held), MISSES)))
    others = list(islice(filter(is_missed, rest), 2 * MISSES)) if missed < MISSES else []
    wanted = min(MISSES, (missed + len(others)) // 2)
    return others[: max(0, wanted - missed)]
