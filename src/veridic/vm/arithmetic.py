"""Exact arithmetic on numbers and dates, value by value."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

import numpy as np

from veridic.facts import dates
from veridic.facts.dates import Precision
from veridic.facts.indexing import mapped
from veridic.facts.values import Kind, Values, aligned, magnitude, number, widened
from veridic.vm.bags import Bag, Frame, met, single
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import Node

MOST_DIGITS = 4000
LIMIT = 10**MOST_DIGITS


def bits(values: Values) -> int:
    """The length of the denominator or, if longer, of any number past 64 bits. Refuses one that is too long."""
    large = values.data.tolist() if values.data.dtype == object else []
    longest = max(max(abs(value.numerator), value.denominator) for value in [values.denominator, *large])
    return int(within_limit(longest).bit_length())


def within_limit(whole: int) -> int:
    if whole >= LIMIT:
        raise Refused(Reason.OVER_BUDGET, f"A number in the program has grown past {MOST_DIGITS:,} digits.")
    return whole


def worked(operation: Callable[[Values, Values], Values], left: Values, right: Values, frame: Frame) -> Values:
    """The operation's result. A long number is charged a row for each machine word of it."""
    frame.charge(len(left) * ((bits(left) + bits(right)) // 64))
    result = operation(left, right)
    bits(result)  # for its refusal
    return result


def added(left: Values, right: Values, sign: int = 1) -> Values:
    (ours, theirs), denominator = aligned([left, right])
    return Values(Kind.NUMBER, widened(ours, 2) + sign * widened(theirs, 2), denominator)


def multiplied(left: Values, right: Values) -> Values:
    return Values(
        Kind.NUMBER, widened(left.data, magnitude(right.data)) * right.data, left.denominator * right.denominator
    )


def divided(left: Values, right: Values) -> Values:
    inverted = [1 / value for value in right.fractions()]
    return multiplied(left, number(inverted[0]) if len(right) == 1 else Values(Kind.NUMBER, np.array(inverted, object)))


OPERATIONS: dict[str, Callable[[Values, Values], Values]] = {
    "+": added,
    "-": partial(added, sign=-1),
    "*": multiplied,
    "/": divided,
}


def divisors(bag: Bag) -> Bag:
    """A member whose divisor is zero has no quotient, as one with a blank has none."""
    bag = single(bag)
    zero = np.asarray(bag.values.data == 0, bool)
    if bag.owners is None and zero.any():
        raise Refused(Reason.NO_SUCH_FACT, "There is no answer, because it would divide by zero.")
    return bag.take(np.flatnonzero(~zero)) if zero.any() else bag


def to_the(precision: Precision, bag: Bag) -> Bag:
    """The dates that are known at least this closely."""
    fine = bag.values.data.astype(np.uint8) & 7 >= int(precision)
    return bag if fine.all() else bag.take(fine.nonzero()[0])


def as_days(bag: Bag) -> Bag:
    bag = to_the(Precision.DAY, bag)
    return bag.with_values(Values(Kind.NUMBER, dates.starts(bag.values.data), dates.DAY))


def calculate(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    if left.values.kind is Kind.DATE:
        left, right = as_days(left), as_days(right)
    both, others = met(single(left), divisors(right) if node.op == "/" else right, frame)
    return both.with_values(worked(OPERATIONS[node.op], both.values, others, frame)) if len(both) else both


def absolute(node: Node, frame: Frame, bag: Bag) -> Bag:
    return bag.with_values(Values(Kind.NUMBER, np.abs(widened(bag.values.data, 1)), bag.values.denominator))


def convert(bag: Bag, frame: Frame, factor: Fraction, offset: Fraction) -> Bag:
    return bag.with_values(added(worked(multiplied, bag.values, number(factor), frame), number(offset)))


def date_part(node: Node, frame: Frame, bag: Bag) -> Bag:
    precision = Precision[node.op.upper()]
    bag = to_the(precision, bag)
    return bag.with_values(Values(Kind.NUMBER, mapped(bag.values, partial(dates.part, precision=precision))))


def weekday(node: Node, frame: Frame, bag: Bag) -> Bag:
    """From 1 for Monday, as in ISO 8601."""
    bag = to_the(Precision.DAY, bag)
    return bag.with_values(Values(Kind.NUMBER, (dates.starts(bag.values.data) // dates.DAY + 3) % 7 + 1))


def hour(node: Node, frame: Frame, bag: Bag) -> Bag:
    bag = to_the(Precision.DAY, bag)
    return bag.with_values(Values(Kind.NUMBER, dates.starts(bag.values.data) % dates.DAY // (dates.DAY // 24)))


def whole_day(node: Node, frame: Frame, bag: Bag) -> Bag:
    bag = to_the(Precision.DAY, bag)
    return bag.with_values(
        Values(Kind.DATE, dates.starts(bag.values.data) // dates.DAY * dates.DAY << 3 | Precision.DAY)
    )


def years_until(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    """Whole years, as ages are counted."""
    both, ends = met(to_the(Precision.DAY, left), to_the(Precision.DAY, right), frame)
    if not len(both):
        return both.with_values(Values(Kind.NUMBER, both.values.data))
    weights = {Precision.YEAR: 10_000, Precision.MONTH: 100, Precision.DAY: 1}
    spans = sum((dates.part(ends.data, p) - dates.part(both.values.data, p)) * weight for p, weight in weights.items())
    return both.with_values(Values(Kind.NUMBER, np.sign(spans) * (np.abs(spans) // 10_000)))
