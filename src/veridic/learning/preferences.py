"""Preferences from the examples on which readings tied. One needs two supports, and no counterexample."""

from collections.abc import Sequence
from itertools import permutations

from veridic.brains.brain import Preference
from veridic.brains.preferring import contrast
from veridic.learning.attempts import LEAST_SUPPORT, Attempt


def preferences(attempts: Sequence[Attempt]) -> tuple[Preference, ...]:
    """A wrong reading counts against every preference for it, even where its rival was wrong too."""
    shown: dict[tuple[tuple[str, ...], tuple[str, ...]], dict[Attempt, bool]] = {}
    for each in attempts:
        for (one, right), (other, also) in permutations(each.rivals, 2):
            if not (right and also):
                own = shown.setdefault(contrast(one, other), {})
                own[each] = right and own.get(each, True)
    return tuple(
        Preference(*traits, len(own))
        for traits, own in sorted(shown.items())
        if any(traits) and all(own.values()) and sum(each.example.weight for each in own) >= LEAST_SUPPORT
    )
