"""Exact arithmetic on numbers and dates, value by value."""

from fractions import Fraction

import numpy as np

from veridic.facts import dates
from veridic.facts.dates import Precision
from veridic.facts.values import ALL, Kind, Values, aligned, magnitude, number, widened
from veridic.vm.bags import Bag, Frame, met, single
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import Node

MOST_DIGITS = 1000


def added(left: Values, right: Values, sign: int = 1) -> Values:
    (ours, theirs), denominator = aligned([left, right])
    return Values(Kind.NUMBER, widened(ours, 2) + sign * widened(theirs, 2), denominator)


def multiplied(left: Values, right: Values) -> Values:
    return Values(
        Kind.NUMBER, widened(left.data, magnitude(right.data)) * right.data, left.denominator * right.denominator
    )


def reciprocal(values: Values) -> Values:
    if (values.data == 0).any():
        raise Refused(Reason.NO_SUCH_FACT, "There is no answer, because it would divide by zero.")
    inverted = [1 / value for value in values.fractions()]
    return number(inverted[0]) if len(inverted) == 1 else Values(Kind.NUMBER, np.array(inverted, object))


def to_the(precision: Precision, bag: Bag) -> Bag:
    """The dates that are known at least this closely."""
    fine = (bag.values.data & 7) >= precision
    return bag.take(ALL if fine.all() else fine.nonzero()[0])


def as_days(bag: Bag) -> Bag:
    bag = to_the(Precision.DAY, bag)
    return bag.with_values(Values(Kind.NUMBER, dates.starts(bag.values.data), dates.DAY))


def calculate(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    if left.values.kind is Kind.DATE:
        left, right = as_days(left), as_days(right)
    both, others = met(single(left), right, frame)
    if not len(both):
        return both
    if node.op in "+-":
        return both.with_values(added(both.values, others, -1 if node.op == "-" else 1))
    result = multiplied(both.values, reciprocal(others) if node.op == "/" else others)
    if too_long(result):
        raise Refused(Reason.OVER_BUDGET, f"A number in the program has grown past {MOST_DIGITS:,} digits.")
    return both.with_values(result)


def too_long(values: Values) -> bool:
    large = values.data.tolist() if values.data.dtype == object else []
    sizes = (max(abs(value.numerator), value.denominator) for value in [values.denominator, *large])
    return bool(max(sizes) >= 10**MOST_DIGITS)


def absolute(node: Node, frame: Frame, bag: Bag) -> Bag:
    return bag.with_values(Values(Kind.NUMBER, np.abs(bag.values.data), bag.values.denominator))


def convert(bag: Bag, factor: Fraction, offset: Fraction) -> Bag:
    return bag.with_values(added(multiplied(bag.values, number(factor)), number(offset)))


def date_part(node: Node, frame: Frame, bag: Bag) -> Bag:
    precision = Precision[node.op.upper()]
    bag = to_the(precision, bag)
    return bag.with_values(Values(Kind.NUMBER, dates.part(bag.values.data, precision)))


def years_until(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    """Whole years, as ages are counted."""
    both, ends = met(to_the(Precision.DAY, left), to_the(Precision.DAY, right), frame)
    if not len(both):
        return both.with_values(Values(Kind.NUMBER, both.values.data))
    weights = {Precision.YEAR: 10_000, Precision.MONTH: 100, Precision.DAY: 1}
    spans = sum((dates.part(ends.data, p) - dates.part(both.values.data, p)) * weight for p, weight in weights.items())
    return both.with_values(Values(Kind.NUMBER, np.asarray(spans) // 10_000))
