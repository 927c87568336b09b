"""The few operations on arrays of positions that the store and the VM share."""

from collections.abc import Callable
from functools import cached_property, reduce

import numpy as np

from veridic.facts.values import ALL, ID, Array, Index, Values, aligned

Charge = Callable[[int], None]
"""Told how many rows are about to be made, so that a budget can stop the work before it is done."""

HANDFUL = 128
"""Up to so many items, Python's own sets are quicker than a call into numpy."""
FEW = 2048
"""Below this many items, sorting beats a table with a slot for every possible value."""
DENSE = 16
"""One pass over an array beats a search for each item, once an item is wanted for every so many that it has."""


def positions(index: Index, size: int) -> Array:
    return np.arange(size) if isinstance(index, slice) else index


def chained(outer: Index, inner: Index) -> Index:
    """The positions that `array[outer][inner]` takes from `array`."""
    return inner if isinstance(outer, slice) else outer[inner]


def marked(index: Index, size: int) -> Array:
    mask = np.zeros(size, bool)
    mask[index] = True
    return mask


def matching(ordered: Array, wanted: Array, charge: Charge | None = None) -> tuple[Array, Array]:
    """Every match in a sorted array: which of `wanted` it is, and its position."""
    if len(wanted) > FEW and is_dense(wanted, ordered):
        return swept(ordered, wanted, charge)
    ends = ordered.searchsorted(wanted, "right")
    if len(wanted) == 1:
        found = np.arange(ordered.searchsorted(wanted).item(), ends.item())
        if charge:
            charge(len(found))
        return np.zeros(len(found), np.intp), found
    counts = ends - ordered.searchsorted(wanted)
    totals = np.add.accumulate(counts)
    if charge and len(totals):
        charge(int(totals[-1]))
    which = np.arange(len(counts)).repeat(counts)
    return which, np.arange(len(which)) + (ends - totals)[which]


def is_dense(wanted: Array, ordered: Array) -> bool:
    """Whether these are ascending ids, and so many that one pass over the array beats a search for each."""
    if not wanted.dtype == ordered.dtype == ID:
        return False
    span = int(wanted[-1]) - int(wanted[0])
    return max(len(ordered), span) < DENSE * len(wanted) and bool((wanted[1:] > wanted[:-1]).all())


def swept(ordered: Array, wanted: Array, charge: Charge | None) -> tuple[Array, Array]:
    """As `matching`, by a table with a slot for each id from the first that is wanted to the last."""
    low, high = wanted[0], wanted[-1]
    start, end = ordered.searchsorted(low), ordered.searchsorted(high, "right")
    slots = np.full(int(high) - int(low) + 1, -1, ID)
    slots[np.subtract(wanted, low, dtype=np.intp)] = np.arange(len(wanted), dtype=ID)
    which = slots.take(np.subtract(ordered[start:end], low, dtype=np.intp))
    found = which >= 0
    if charge:
        charge(int(np.count_nonzero(found)))
    if found.all():
        return which.astype(np.intp), np.arange(start, end)
    at = found.nonzero()[0]
    return which.take(at).astype(np.intp), at + start


def occurrences(ordered: Array, wanted: Array) -> Array:
    """How often each is in a sorted array. Where they are just its distinct items, its runs say so."""
    if len(wanted) > FEW and len(ordered) < DENSE * len(wanted):
        starts = run_starts(ordered).nonzero()[0]
        if len(starts) == len(wanted) and np.array_equal(ordered.take(starts), wanted):
            return np.diff(starts, append=len(ordered))
    return ordered.searchsorted(wanted, "right") - ordered.searchsorted(wanted)


def run_starts(ordered: Array) -> Array:
    """A mask of the items that differ from the one before."""
    mask = np.empty(len(ordered), bool)
    mask[:1] = True
    mask[1:] = ordered[1:] != ordered[:-1]
    return mask


def tallied(data: Array) -> tuple[Array, Array, Array] | None:
    """For many integers in a narrow range: the distinct ones, each item's slot in the range, and the slots in use."""
    if len(data) <= FEW or data.dtype.kind != "i":
        return None
    low, high = int(data.min()), int(data.max())
    if high - low >= 4 * len(data):
        return None
    slots = np.subtract(data, low, dtype=np.intp)
    used = marked(slots, high - low + 1)
    return (used.nonzero()[0] + low).astype(data.dtype), slots, used


def unique(data: Array) -> Array:
    """The distinct items, in order."""
    if len(data) <= HANDFUL:
        return np.array(sorted(set(data.tolist())), data.dtype)
    if tally := tallied(data):
        return tally[0]
    ordered = np.sort(data)
    return ordered.compress(run_starts(ordered))


def factorized(data: Array) -> tuple[Array, Array]:
    """The distinct items in order, and the place of each item among them."""
    if tally := tallied(data):
        distinct, slots, used = tally
        return distinct, slots if len(distinct) == len(used) else (used.cumsum() - 1)[slots]
    order = data.argsort()
    ordered = data[order]
    first = run_starts(ordered)
    places = np.empty(len(data), np.intp)
    places[order] = first.cumsum() - 1
    return ordered[first], places


class Indexed(Values, frozen=True, dict=True):
    """All of a stored column. It is asked about again and again, so its distinct values are kept once found."""

    ordered: Array | None = None
    """The same items sorted, where the segment has them so."""

    @cached_property
    def groups(self) -> tuple[Array, Array]:
        return factorized(self.data)


def groups_of(values: Values) -> tuple[Array, Array]:
    return values.groups if isinstance(values, Indexed) else factorized(values.data)


def unique_of(values: Values) -> Array:
    if not isinstance(values, Indexed):
        return unique(values.data)
    return values.groups[0] if values.ordered is None else values.ordered.compress(run_starts(values.ordered))


def mapped(values: Values, function: Callable[[Array], Array]) -> Array:
    """A costly function of each value. For a stored column, it is worked out once for each distinct value."""
    if not isinstance(values, Indexed):
        return function(values.data)
    distinct, places = values.groups
    return function(distinct).take(places)


def paired(left: Array, right: Values) -> Array:
    """One integer for each pair, equal exactly where the pairs are, and ordered by `left` first."""
    codes = right.data if right.data.dtype == np.int32 else factorized(right.data)[1]
    return np.asarray((left.astype(np.int64) << 32) + codes)


def among(items: Array, others: Array) -> Array:
    """A mask of the items that occur in `others`."""
    if len(others) == 1:
        return np.asarray(items == others[0], bool)
    if len(items) > FEW and 1 < len(others) <= 8:
        return np.asarray(reduce(np.logical_or, (items == other for other in others)), bool)
    if not len(others) or (len(items) > FEW and items.dtype.kind == others.dtype.kind == "i"):
        return np.isin(items, others)
    ordered = np.sort(others)
    return np.asarray(ordered.take(ordered.searchsorted(items), mode="clip") == items, bool)


class Finder:
    """From values to the ids that go with them. Of two equal keys, the first counts."""

    def __init__(self, keys: Values, ids: Array) -> None:
        distinct, places = factorized(keys.data)
        self.keys, self.ids = Values(keys.kind, distinct, keys.denominator), np.empty(len(distinct), ids.dtype)
        self.ids[places[::-1]] = ids[::-1]

    def find(self, wanted: Values, otherwise: Array) -> Array:
        if not len(self.ids):
            return otherwise
        (keys, sought), _ = aligned([self.keys, wanted])
        sought, places = factorized(sought) if len(sought) > FEW else (sought, ALL)
        at = keys.searchsorted(sought).clip(max=len(keys) - 1)
        return np.where((keys[at] == sought)[places], self.ids[at][places], otherwise)
