"""What a column's values show: whether they repeat, and whether another column's follow from them."""

from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from veridic.facts.dates import Precision
from veridic.facts.indexing import factorized, unique
from veridic.facts.values import ALL, Array, Index, Kind
from veridic.ingest.cells import Cells
from veridic.ingest.strings import distinct

TRIAL = 2000
"""So many rows are looked at first. Most guesses already fail there."""


class Column:
    def __init__(self, number: int, cells: Cells, header: str = "") -> None:
        self.number, self.cells, self.header = number, cells, header or cells.header
        """The header is in English. That of `cells` is as the file has it."""
        self.is_text = cells.kind is Kind.TEXT
        self.is_whole = cells.kind is Kind.NUMBER and isinstance(cells.scales, int) and not (cells.scales or cells.unit)
        self.filled: Index = ALL if cells.present is None else np.flatnonzero(cells.present)
        self.count = len(cells.data) if isinstance(self.filled, slice) else len(self.filled)
        self.is_full = self.count == len(cells.data)

    @property
    def texts(self) -> pa.Array:
        assert self.cells.texts is not None
        return self.cells.texts

    @cached_property
    def distinct(self) -> int:
        if self.is_text:
            return len(self.texts)
        data = self.cells.data[self.filled]
        return len(data) if (data[1:] > data[:-1]).all() else len(unique(data))

    @cached_property
    def is_unique(self) -> bool:
        first = self.cells.data[self.filled][:TRIAL]
        return (self.is_text or self.is_whole) and len(unique(first)) == len(first) and self.distinct == self.count

    @cached_property
    def mean_length(self) -> float:
        return float(pc.mean(pc.binary_length(self.texts)).as_py() or 0)

    def begins_with_digits(self) -> bool:
        return bool(pc.match_substring_regex(self.texts[:TRIAL], r"^\W*\d").true_count)

    def is_terse(self) -> bool:
        """Capitals and digits, as codes are."""
        return not pc.match_substring_regex(self.texts[:TRIAL], r"^[A-Z0-9][A-Z0-9._-]{0,11}$").false_count

    def is_binary(self) -> bool:
        return self.is_whole and bool(self.count) and self.cells.data.min() >= 0 and self.cells.data.max() == 1

    def determines(self, other: "Column") -> bool:
        """Whether rows that agree here agree there, and there is nothing there where this one is blank."""
        if not other.count or (not self.is_full and self.blank_beside(other)):
            return False
        keys, values = self.cells.data[other.filled], other.cells.data[other.filled]
        return agree(keys[:TRIAL], values[:TRIAL]) and agree(keys, values)

    def blank_beside(self, other: "Column") -> bool:
        return self.cells.present is not None and not self.cells.present[other.filled].all()


def agree(keys: Array, values: Array) -> bool:
    groups, places = factorized(keys)
    one_each = np.empty(len(groups), values.dtype)
    one_each[places] = values
    return bool((one_each[places] == values).all())


def side_by_side(parts: list[Cells]) -> Cells:
    """First and last names, as one column."""
    columns = (
        cells.texts.take(pa.array(cells.data, mask=None if cells.present is None else ~cells.present)).fill_null("")
        for cells in parts
        if cells.texts is not None and len(cells.texts)
    )
    places, texts = distinct(pc.binary_join_element_wise(*columns, pa.scalar(" ", pa.large_string())))
    blank = pc.index(texts, "").as_py()
    return Cells(
        " ".join(cells.header for cells in parts), Kind.TEXT, places, places != blank if blank >= 0 else None, texts
    )


def as_dates(header: str, parts: list[Cells]) -> Cells | None:
    """From years, months and days. None unless each full row has a day that the calendar has."""
    present = np.logical_and.reduce(
        [np.ones(len(parts[0].data), bool), *(p.present for p in parts if p.present is not None)]
    )
    year, month, day = (np.where(present, cells.data, 1).astype(np.int64) for cells in parts)
    if not (
        present.any()
        and (year[present] >= 1000).all()
        and (year <= 9999).all()
        and ((month >= 1) & (month <= 12)).all()
    ):
        return None
    months = ((year - 1970) * 12 + month - 1).view("M8[M]")
    days = months.astype("M8[D]") + (day - 1).clip(-1, 40)
    if (days.astype("M8[M]") != months).any():
        return None
    codes = days.astype("M8[us]").view(np.int64) << 3 | Precision.DAY
    return Cells(header, Kind.DATE, codes * present, None if present.all() else present)
