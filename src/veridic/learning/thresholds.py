"""Where to cut between the things that examples keep and those that they leave."""

import math
from datetime import date
from fractions import Fraction
from itertools import accumulate, count

from veridic.facts.values import show_number
from veridic.vm.syntax import Node

Stretch = tuple[Fraction | None, Fraction | None]
"""The cut lies between these two. None is no limit."""
EPOCH = date(1970, 1, 1).toordinal()


def most_shared(gaps: list[Stretch]) -> tuple[int, Stretch]:
    """The stretch that lies within the most gaps, and how many those are."""
    opening = [(low, 1) for low, _ in gaps if low is not None]
    edges = sorted([*opening, *((high, -1) for _, high in gaps if high is not None)])
    depths = list(accumulate((step for _, step in edges), initial=len(gaps) - len(opening)))
    points: list[Fraction | None] = [None, *(point for point, _ in edges), None]
    at = depths.index(max(depths))
    return depths[at], (points[at], points[at + 1])


def number_cut(low: Fraction, high: Fraction, above: bool) -> tuple[str, Node]:
    """The comparison, with the roundest number that will do."""
    powers = count(math.ceil(math.log10(max(abs(low), abs(high)))), -1)
    steps = (Fraction(10) ** power / part for power in powers for part in (1, 2))
    point = next(point for step in steps if (point := math.ceil(low / step) * step) <= high)
    op = (">=" if point == high else ">") if above else ("<=" if point == low else "<")
    return op, literal(point, dated=False)


def date_cut(low: Fraction, high: Fraction, above: bool) -> tuple[str, Node]:
    """The same for days since 1970, with the start of a year or a month if one will do."""
    last, first = (literal(each, dated=True).word for each in (low, high))
    return ">=" if above else "<", Node("date", word=next((first[:n] for n in (4, 7) if first[:n] > last[:n]), first))


def literal(amount: Fraction, dated: bool) -> Node:
    if dated:
        return Node("date", word=date.fromordinal(EPOCH + int(amount)).isoformat())
    return Node("number", word=show_number(amount))
