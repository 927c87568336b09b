"""Exact conversion between units of measure. Currencies are never converted."""

from fractions import Fraction
from functools import cache
from typing import Any


@cache
def registry() -> Any:
    import pint  # half a second, so only when a program converts

    return pint.UnitRegistry(non_int_type=Fraction)


@cache
def conversion(source: str, target: str) -> tuple[Fraction, Fraction] | None:
    """The factor and the offset that take one unit to the other, or None where there are none."""
    if source == target:
        return Fraction(1), Fraction(0)
    if not (
        source and target and all(unit.replace("_", "").isalpha() or unit in COMPOUND for unit in (source, target))
    ):
        return None
    import pint

    try:
        zero, one, two = (Fraction(registry().Quantity(Fraction(n), source).to(target).magnitude) for n in range(3))
    except (pint.PintError, TypeError, ValueError):
        return None
    return (one - zero, zero) if two - one == one - zero else None


COMPOUND = {"m^2", "km^2", "cm^2", "mm^2", "ft^2", "mi^2", "m^3", "cm^3", "ft^3", "km/h", "m/s"}
"""Any other unit is one plain word, so that a program's text is never evaluated as an expression."""
