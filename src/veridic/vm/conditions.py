"""Comparisons and logic, with three outcomes: yes, no, and unknown, which is the absence of a value.

A comparison holds if it holds for any value on its left. It is unknown where a side has no value, or where a date is
too coarse to tell: 1960 is neither before 1960-06-01 nor after it.
"""

import operator
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from msgspec.structs import replace

from veridic.facts import dates
from veridic.facts.indexing import among, chained, groups_of, mapped, positions
from veridic.facts.spelling import folded
from veridic.facts.values import ALL, Array, Index, Kind, Values, aligned
from veridic.facts.view import View
from veridic.vm.bags import Bag, Frame, Support, met, owning, per_owner, spread, unsupported, verdicts, voided
from veridic.vm.sets import comparable
from veridic.vm.syntax import Node

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
TEXT_TESTS: dict[str, Callable[[str, str], bool]] = {
    "contains": operator.contains,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}


def for_any(bag: Bag, holds: Array, open_: Array | None, frame: Frame) -> Bag:
    """For each owner, whether the test `holds` for any of its values. `open_` marks those that cannot tell.

    A yes is supported by the facts that make it so, and a no by all of the owner's facts.
    """
    if isinstance(bag.owners, slice) and open_ is None:
        return bag.with_values(Values(Kind.BOOLEAN, holds))
    size = frame.span(bag)
    yes = owning(bag, size, holds.nonzero()[0])
    known = owning(bag, size) if open_ is None else yes | (owning(bag, size) & ~owning(bag, size, open_.nonzero()[0]))
    deciding = bag.take(np.flatnonzero(holds | ~yes[bag.owner_array()]))
    return per_owner(Values(Kind.BOOLEAN, yes), known, frame, deciding)


def equal(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    """Whether the two sides have a value in common."""
    if left.missing or right.missing:
        return unknown(left)
    if left.values.kind is Kind.DATE:
        return compare(node, frame, left, right)
    if right.owners is not None:
        left = spread(left, frame)
    ours, theirs = comparable(left, right)
    holds, size = among(ours, theirs), frame.span(right)
    others = right.why_for(size)

    def counterparts(at: Index) -> Iterator[Support]:
        """The equal values on the right, or all that the owner has there where there is none."""
        yield from right.why(among(theirs, ours[at]).nonzero()[0])
        unmatched = positions(at, len(left))[~holds[at]]
        yield from others(unmatched if right.owners is None else left.owner_array()[unmatched])

    open_ = None if right.owners is None else ~owning(right, size)[left.owned]
    cited = left if right.why is unsupported else left.take(ALL, counterparts)
    return for_any(cited, holds, open_ if open_ is not None and open_.any() else None, frame)


def unequal(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    return negate(node, frame, equal(node, frame, left, right))


def unknown(bag: Bag) -> Bag:
    return voided(bag).with_values(Values(Kind.BOOLEAN, np.empty(0, bool)))


def compare(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    both, limits = met(left, right, frame)
    if not len(both):
        return both.with_values(Values(Kind.BOOLEAN, np.empty(0, bool)))
    if both.values.kind is not Kind.DATE:
        return for_any(both, np.asarray(ORDERS[node.op](*aligned([both.values, limits])[0]), bool), None, frame)
    against = partial(compare_dates, node.op, right=limits.data)
    outcomes = mapped(both.values, against) if len(limits) == 1 else against(both.values.data)
    holds, open_ = outcomes > 0, outcomes == 0
    return for_any(both, holds, open_ if open_.any() else None, frame)


def compare_dates(op: str, left: Array, right: Array) -> Array:
    """1 where it surely holds, -1 where it surely fails, and else 0. A date equals one that it lies within."""
    start, end, other_start, other_end = dates.starts(left), dates.ends(left), dates.starts(right), dates.ends(right)
    if op in ("<", ">="):
        pair = end <= other_start, start >= other_start
    elif op in (">", "<="):
        pair = start >= other_end, end <= other_end
    else:
        pair = (start >= other_start) & (end <= other_end), (end <= other_start) | (start >= other_end)
    return np.asarray(np.subtract(*(pair[::-1] if op in ("<=", ">=") else pair), dtype=np.int8))


def spelled(node: Node, frame: Frame, bag: Bag, view: View) -> Bag:
    """Tests the name that a reply would show, whatever its case and accents. Each distinct value is read once."""
    test, sought = TEXT_TESTS[node.op], folded(node.args[1].word)
    ids, places = groups_of(bag.values)
    holds = [test(folded(name), sought) for name in view.show(Values(bag.values.kind, ids))]
    return for_any(bag, np.array(holds, bool)[places], None, frame)


def negate(node: Node, frame: Frame, bag: Bag) -> Bag:
    return bag.with_values(Values(Kind.BOOLEAN, ~bag.values.data))


def connect(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    """Supported by the sides that agree with the outcome: the other side of a true `or` decides nothing."""
    size = frame.span(left, right)
    (yes, no), (also_yes, also_no) = verdicts(left, size), verdicts(right, size)
    yes, no = (yes & also_yes, no | also_no) if node.op == "and" else (yes | also_yes, no & also_no)
    if left.owners is not None or right.owners is not None:
        left, right = spread(left, frame), spread(right, frame)

    def agreeing(side: Bag) -> Bag:
        def why(chosen: Index) -> Iterator[Support]:
            agrees = side.values.data[chosen] == yes[ALL if side.owners is None else chained(side.owners, chosen)]
            return side.why(chosen if agrees.all() else chained(chosen, agrees.nonzero()[0]))

        return replace(side, why=why)

    answer = per_owner(Values(Kind.BOOLEAN, yes), yes | no, frame, agreeing(left), agreeing(right))
    return replace(answer, void=True) if answer.owners is not None and (left.void or right.void) else answer
