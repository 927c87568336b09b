"""Many values to one. A count is of distinct values; the others run over facts, and are unknown over none."""

import math
from fractions import Fraction

import numpy as np

from veridic.facts.indexing import factorized
from veridic.facts.values import Array, Kind, Values, widened
from veridic.vm.arithmetic import within_limit
from veridic.vm.bags import Bag, Frame, distinct, owning, per_owner
from veridic.vm.syntax import Node


def sizes(bag: Bag, frame: Frame) -> Array:
    return np.array([len(bag)]) if bag.owners is None else np.bincount(bag.owner_array(), minlength=frame.size)


def countable(bag: Bag, frame: Frame) -> Array | None:
    return np.zeros(frame.span(bag), bool) if bag.void else None


def count(node: Node, frame: Frame, bag: Bag) -> Bag:
    return per_owner(Values(Kind.NUMBER, sizes(distinct(bag), frame)), countable(bag, frame), frame, bag)


def exists(node: Node, frame: Frame, bag: Bag) -> Bag:
    return per_owner(Values(Kind.BOOLEAN, owning(bag, frame.span(bag))), countable(bag, frame), frame, bag)


def totals(bag: Bag, frame: Frame) -> Array:
    data = widened(bag.values.data, len(bag))
    if data.dtype == object:  # a sum of quotients has the denominators of all of them in its own
        common = 1
        for denominator in {value.denominator for value in data.tolist()}:
            common = within_limit(math.lcm(common, denominator))
    if bag.owners is None:
        return np.array([data.sum()], data.dtype)
    sums = np.zeros(frame.size, data.dtype)
    np.add.at(sums, bag.owner_array(), data)
    return sums


def total(node: Node, frame: Frame, bag: Bag) -> Bag:
    values = Values(Kind.NUMBER, totals(bag, frame), bag.values.denominator)
    return per_owner(values, owning(bag, frame.span(bag)), frame, bag)


def average(node: Node, frame: Frame, bag: Bag) -> Bag:
    counts = sizes(bag, frame)
    means = [Fraction(whole, max(n, 1)) for whole, n in zip(totals(bag, frame).tolist(), counts.tolist(), strict=True)]
    return per_owner(Values(Kind.NUMBER, np.array(means, object), bag.values.denominator), counts > 0, frame, bag)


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
