"""Typed values, many at a time. Numbers are exact: integers over a common denominator, never floats."""

import math
from collections.abc import Sequence
from decimal import Context, Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from veridic.facts import dates

Array = NDArray[Any]
Index = Array | slice
"""Positions in an array. `ALL` picks every one, in order, without a copy."""

ALL = slice(None)
ID = np.int32
SAFE = 2**62


class Kind(StrEnum):
    THING = "thing"
    TEXT = "text"
    NUMBER = "number"
    DATE = "date"
    BOOLEAN = "boolean"

    def __init__(self, value: str) -> None:
        self.is_term = value in ("thing", "text")
        """Things and texts are both held as ids into the store's one dictionary."""


class Values(Struct, frozen=True):
    kind: Kind
    data: Array
    """Term ids, date codes, booleans, or numerators: int64 where that is safe, else Python's own numbers."""
    denominator: int = 1

    def __len__(self) -> int:
        return len(self.data)

    def take(self, index: Index) -> "Values":
        return self if index is ALL else Values(self.kind, self.data[index], self.denominator)

    def fractions(self) -> list[Fraction]:
        return [Fraction(numerator, self.denominator) for numerator in self.data.tolist()]


def terms(ids: Sequence[int] | Array, kind: Kind = Kind.THING) -> Values:
    return Values(kind, np.asarray(ids, ID))


def number(value: Fraction) -> Values:
    data = np.array([value.numerator], np.int64 if abs(value.numerator) < SAFE else object)
    return Values(Kind.NUMBER, data, value.denominator)


def magnitude(data: Array) -> int:
    return max(abs(int(data.min())), abs(int(data.max()))) if len(data) else 0


def room_for(data: Array, growth: int) -> type:
    """A type in which these numbers cannot overflow when they grow by this factor."""
    if data.dtype == object:
        return object
    return np.int64 if growth << 8 * data.itemsize < SAFE or max(magnitude(data), 1) * growth < SAFE else object


def widened(data: Array, growth: int) -> Array:
    return data.astype(room_for(data, growth), copy=False)


def values_of(kind: Kind, data: Array, scale: int) -> Values:
    """From what is stored: a number is its integer over ten to the power of `scale`."""
    return Values(kind, data, 10**scale) if scale >= 0 else Values(kind, widened(data, 10**-scale) * 10**-scale)


def aligned(parts: Sequence[Values]) -> tuple[list[Array], int]:
    """The numerators of each part over one common denominator, and that denominator."""
    common = math.lcm(*[part.denominator for part in parts])
    return [p.data if (f := common // p.denominator) == 1 else widened(p.data, f) * f for p in parts], common


def joined(parts: Sequence[Values]) -> Values:
    arrays, denominator = aligned(parts)
    return Values(parts[0].kind, np.concatenate(arrays), denominator)


def show_number(value: Fraction) -> str:
    """Plain digits: all of them where they end, else 15 significant ones."""
    if value.denominator == 1:
        return str(value.numerator)
    places = value.denominator.bit_length()
    ends = pow(10, places, value.denominator) == 0
    digits = Context(prec=value.numerator.bit_length() + places if ends else 15)
    return f"{digits.divide(Decimal(value.numerator), Decimal(value.denominator)).normalize(digits):f}"


def show_decimal(integer: int, places: int) -> str:
    """As `show_number` gives it, but quicker."""
    digits = f"{integer:0{places + 1 + (integer < 0)}}"
    return f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".")


def show_plain(values: Values) -> list[str]:
    """Numbers, dates or booleans, as a reply gives them."""
    items = values.data.tolist()
    if values.kind is Kind.NUMBER:
        places = round(math.log10(values.denominator))
        if values.data.dtype == object or values.denominator != 10**places:
            return [show_number(Fraction(item, values.denominator)) for item in items]
        return [show_decimal(item, places) for item in items] if places else list(map(str, items))
    return [dates.show(item) if values.kind is Kind.DATE else "yes" if item else "no" for item in items]
