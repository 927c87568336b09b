"""What a reader hands to the store: a source's facts, before they have ids."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np
from msgspec import Struct

from veridic.facts.layouts import Layout
from veridic.facts.segments import Shape
from veridic.facts.values import ID, SAFE, Array, Kind


class DraftColumn(Struct, frozen=True):
    shape: Shape
    subjects: Array
    """Places in the draft's terms, as the objects are where they are things or texts."""
    objects: Array
    rows: Array


class DraftField(Struct, frozen=True):
    arrays: dict[str, Array]
    """As a segment holds them, but that the `data` of a text column gives places in `texts`."""
    texts: Array | None = None
    """Places in the draft's terms."""


class DraftSheet(Struct, frozen=True):
    layout: Layout
    lines: Array
    fields: list[DraftField]


class Draft(Struct, frozen=True):
    terms: Any
    """An Arrow array of distinct keys."""
    columns: list[DraftColumn]
    notes: tuple[str, ...] = ()
    """What the user should know about how the source was read."""
    sheets: list[DraftSheet] = []


class Statement(Struct, frozen=True, array_like=True):
    """One fact. The object is a key, a `scaled` number, a date code or a boolean, as `kind` says."""

    subject: str
    relation: str
    kind: Kind
    object: Any
    row: int = 0
    unit: str = ""


def scaled(value: Decimal) -> tuple[int, int] | None:
    """A number as an integer and a power of ten to divide it by, or None past 18 significant digits."""
    sign, digits, exponent = value.as_tuple()
    text = "".join(map(str, digits)).rstrip("0")
    if not isinstance(exponent, int) or abs(exponent) > 400 or len(text) > 18:
        return None
    integer, scale = int(text or 0) * (-1 if sign else 1), len(text) - len(digits) - exponent if text else 0
    return (integer * 10**-scale, 0) if scale < 0 and abs(integer) * 10**-scale < SAFE else (integer, scale)


def number_columns(shape: Shape, subjects: Array, integers: Array, scales: Array, rows: Array) -> list[DraftColumn]:
    """One column where a common scale fits 64 bits, else one for each scale."""
    common = int(scales.max())
    if common - scales.min() <= 18 and (np.abs(integers) * 10.0 ** (common - scales)).max() < SAFE:
        integers, scales = integers * 10 ** (common - scales).astype(np.int64), np.full(len(scales), common)
    return [
        DraftColumn(Shape(shape.relation, Kind.NUMBER, scale, shape.unit), subjects[at], integers[at], rows[at])
        for scale in np.unique(scales).tolist()
        for at in [scales == scale]
    ]


def draft_of(statements: Iterable[Statement]) -> Draft:
    """Gather facts that come one at a time."""
    import pyarrow as pa

    places: dict[str, int] = {}
    gathered: dict[tuple[str, Kind, str], list[int]] = defaultdict(list)
    for fact in statements:
        subject, value, scale = places.setdefault(fact.subject, len(places)), fact.object, 0
        if fact.kind is Kind.NUMBER:
            value, scale = value
        elif fact.kind.is_term:
            value = places.setdefault(value, len(places))
        gathered[fact.relation, fact.kind, fact.unit] += (subject, value, scale, fact.row)

    columns = []
    for (relation, kind, unit), flat in gathered.items():
        subjects, objects, scales, rows = np.array(flat, np.int64).reshape(-1, 4).T
        shape = Shape(relation, kind, 0, unit)
        if kind is Kind.NUMBER:
            columns += number_columns(shape, subjects, objects, scales, rows)
        else:
            dtype = ID if kind.is_term else bool if kind is Kind.BOOLEAN else np.int64
            columns.append(DraftColumn(shape, subjects, objects.astype(dtype), rows))
    return Draft(pa.array(list(places), pa.large_string()), columns)
