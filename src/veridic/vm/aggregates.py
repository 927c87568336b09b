"""Many values to one. A count is of distinct values; the others run over facts, and are unknown over none."""

import math
from fractions import Fraction

import numpy as np

from veridic.facts.indexing import factorized, unique
from veridic.facts.values import Array, Kind, Values, room_for, widened
from veridic.vm.arithmetic import within_limit
from veridic.vm.bags import Bag, Frame, distinct, owning, per_owner
from veridic.vm.syntax import Node

BLOCK = 1 << 16
"""Widened so many at a time, numbers stay in the processor's cache."""
MODEST = 1 << 128
"""Up to here, integers over one denominator are much quicker than fractions."""


def sizes(bag: Bag, frame: Frame) -> Array:
    return np.array([len(bag)]) if bag.owners is None else np.bincount(bag.owner_array(), minlength=frame.size)


def countable(bag: Bag, frame: Frame) -> Array | None:
    """For which owners a count is known: all (None), unless the bag rests on a missing fact."""
    return np.zeros(frame.span(bag), bool) if bag.void else None


def count(node: Node, frame: Frame, bag: Bag) -> Bag:
    return per_owner(Values(Kind.NUMBER, sizes(distinct(bag), frame)), countable(bag, frame), frame, bag)


def exists(node: Node, frame: Frame, bag: Bag) -> Bag:
    return per_owner(Values(Kind.BOOLEAN, owning(bag, frame.span(bag))), countable(bag, frame), frame, bag)


def totals(bag: Bag, frame: Frame) -> Array:
    data, wide = bag.values.data, room_for(bag.values.data, len(bag))
    if data.dtype == object:  # a sum of quotients has the denominators of all of them in its own
        common = 1
        for denominator in {value.denominator for value in data.tolist()}:
            common = within_limit(math.lcm(common, denominator))
    if bag.owners is None:
        return np.array([data.sum(dtype=wide)], wide)
    sums: Array = np.zeros(frame.size, wide)
    owners = bag.owner_array()
    for start in range(0, len(data), BLOCK):
        np.add.at(sums, owners[start : start + BLOCK], data[start : start + BLOCK].astype(wide))
    return sums


def total(node: Node, frame: Frame, bag: Bag) -> Bag:
    sums = totals(bag, frame)
    known = None if sums.all() else owning(bag, frame.span(bag))
    return per_owner(Values(Kind.NUMBER, sums, bag.values.denominator), known, frame, bag)


def average(node: Node, frame: Frame, bag: Bag) -> Bag:
    counts = sizes(bag, frame)
    sums, divisors = totals(bag, frame), counts.clip(1)
    common = math.lcm(*unique(divisors).tolist())
    if common < MODEST:
        means = widened(sums, common) * (common // widened(divisors, common))
    else:
        means, common = np.array(list(map(Fraction, sums.tolist(), divisors.tolist())), object), 1
    return per_owner(Values(Kind.NUMBER, means, common * bag.values.denominator), counts > 0, frame, bag)


def median(node: Node, frame: Frame, bag: Bag) -> Bag:
    counts = sizes(bag, frame)
    ordered = widened(bag.values.data, 2)[np.lexsort((factorized(bag.values.data)[1], bag.owner_array()))]
    ordered, starts = np.append(ordered, 0), counts.cumsum() - counts
    middles = ordered[starts + (counts - 1) // 2] + ordered[starts + counts // 2]
    return per_owner(Values(Kind.NUMBER, middles, 2 * bag.values.denominator), counts > 0, frame, bag)


def extreme(highest: bool, frame: Frame, bag: Bag) -> Bag:
    """Supported only by the facts that reach it."""
    if isinstance(bag.owners, slice):
        return bag
    data, owners = bag.values.data, bag.owner_array()
    if bag.owners is None:
        best = data[[data.argmax() if highest else data.argmin()]] if len(data) else np.zeros(1, data.dtype)
    else:
        best = np.zeros(frame.size, data.dtype)
        best[owners] = data
        (np.maximum if highest else np.minimum).at(best, owners, data)
    winners = bag.take(np.flatnonzero(data == (best if bag.owners is None else best[owners])))
    return per_owner(Values(bag.values.kind, best, bag.values.denominator), owning(winners, len(best)), frame, winners)


def least_or_most(node: Node, frame: Frame, bag: Bag) -> Bag:
    return extreme(node.op == "max", frame, bag)
