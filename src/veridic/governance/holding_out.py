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
    """Their keys. `records` are in the order of those, and `seen` are what the incumbent was trained on."""
    free = [each for each in records if each.source != "correction"]
    held = [each for each in free if each.key in standing or int(each.key[:8], 16) < policy.held_out * 16**8]
    taken = seen.union(each.key for each in held)
    rest = [each for each in free if each.key not in taken]
    short = max(min(policy.least_questions, len(records) // 2), min(TELLING, len(records) // 4)) - len(held)
    held, rest = held + rest[: max(0, short)], rest[max(0, short) :]
    missed = len(list(islice(filter(is_missed, held), MISSES)))
    others = list(islice(filter(is_missed, rest), 2 * MISSES)) if missed < MISSES else []
    return {each.key for each in held + others[: max(0, min(MISSES, (missed + len(others)) // 2) - missed)]}
