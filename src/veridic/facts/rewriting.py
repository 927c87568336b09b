"""Segments with some facts cut out. Every term and row keeps its number, so all else in the store still fits."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from veridic.facts.building import IN_STEP, Arrays, Chunks, LooseSheet, hashes_of, pack, texts_in
from veridic.facts.heaps import keys_of
from veridic.facts.history import History
from veridic.facts.indexing import among, marked
from veridic.facts.layouts import NONE, Layout
from veridic.facts.mentions import Mentions
from veridic.facts.segments import Column, Field, Segment, Shape, Sheet
from veridic.facts.values import ID, Array, Kind, show_plain, values_of

NO_NAME = 0xFFFFFFFF
"""The hash of a blank term, so that no look-up meets all of them."""
MOST_VALUES = 1000


class Cuts:
    """What is to go."""

    def __init__(self, history: History, world: str) -> None:
        self.world = world
        self.within = {number for number, batch in history.batches.items() if batch.world == world}
        """The batches of that world. No other loses anything."""
        self.batches: set[int] = set()
        self.terms: set[int] = set()
        """Every triple and cell that has one of these."""
        self.cells: dict[Sheet | Field, Array] = {}
        """A mask of the rows, for a whole sheet or for one column."""

    def blank(self, sheet: Sheet, field: Field | None, rows: Array) -> None:
        if len(rows):
            self.cells[field or sheet] = self.cells.get(field or sheet, False) | marked(rows, sheet.size)


class Remainder:
    """What is left of one segment."""

    def __init__(self, segment: Segment, cuts: Cuts, names: Mentions, renamed: Mentions) -> None:
        """Notes that have the `names` go, and files' own names for their tables lose those that are `renamed`."""
        self.segment, self.cuts, self.terms = segment, cuts, np.array(list(cuts.terms), ID)
        self.lost: Counter[int] = Counter()
        """How many facts each batch loses."""
        self.values: list[str] = []
        """Some of the numbers and dates that go."""
        self.changed = any(sheet.batch in cuts.batches for sheet in segment.sheets)
        self.columns = list(filter(None, map(self.column, segment.columns)))
        kept = [sheet for sheet in segment.sheets if sheet.batch not in cuts.batches]
        self.sheets = [self.sheet(sheet, names, renamed) for sheet in kept]

    def column(self, column: Column) -> tuple[Shape, Arrays] | None:
        arrays, shape = column.arrays, column.shape
        own = among(arrays["batches"], np.array(list(self.cuts.within), ID))
        gone = own & among(arrays["subjects"], self.terms)
        if shape.kind.is_term:
            gone |= own & among(arrays["objects"], self.terms)
        else:
            self.values += show_plain(values_of(shape.kind, arrays["objects"][gone][:MOST_VALUES], shape.scale))
        self.lost.update(arrays["batches"][gone].tolist())
        keep = ~(gone | among(arrays["batches"], np.array(list(self.cuts.batches), ID)))
        self.changed |= not keep.all()
        return (shape, {name: arrays[name][keep] for name in IN_STEP}) if keep.any() else None

    def sheet(self, sheet: Sheet, names: Mentions, renamed: Mentions) -> LooseSheet:
        if sheet.batch not in self.cuts.within:
            names = renamed = Mentions(())
        rows = self.cuts.cells.get(sheet, np.zeros(sheet.size, bool))
        gone = [(rows | self.cells(field)) & marked(field.filled, sheet.size) for field in sheet.fields]
        for things in (things for things in sheet.layout.things if len(things.named_by) > 1):
            gone[things.shown] |= np.any([gone[number] for number in things.named_by], axis=0)
        fields = list(map(self.field, sheet.fields, gone))
        touched = bool(rows.any()) or any(
            arrays is not f.arrays for f, arrays in zip(sheet.fields, fields, strict=True)
        )
        notes = tuple(note for note in sheet.layout.notes if not (touched or names.are_in(note)))
        layout = replace(with_names_blotted(sheet.layout, renamed), notes=notes)
        self.changed |= touched or layout != sheet.layout
        arrays = sheet.arrays | {"present": sheet.arrays.get("present", True) & ~rows} if rows.any() else sheet.arrays
        return LooseSheet(sheet.batch, sheet.number, layout, arrays, fields, list(map(texts_in, sheet.fields, fields)))

    def cells(self, field: Field) -> Array:
        marks = self.cuts.cells.get(field, np.zeros(field.sheet.size, bool))
        has_terms = field.heading.kind is Kind.TEXT and field.sheet.batch in self.cuts.within
        return marks | among(field.arrays["data"], self.terms) if has_terms else marks

    def field(self, field: Field, gone: Array) -> Arrays:
        filled = marked(field.filled, len(gone))
        if not len(at := np.flatnonzero(gone & filled)):
            return field.arrays
        self.lost[field.sheet.batch] += len(at) * (field.heading.of != NONE)
        if field.heading.kind is not Kind.TEXT:
            self.values += show_plain(field.values(at[:MOST_VALUES]))
        arrays = {name: array.copy() for name, array in field.arrays.items()} | {"present": filled & ~gone}
        for name, array in arrays.items():
            array[~arrays["present"]] = field.heading.scale if name == "scales" else 0
        return arrays

    def used_terms(self) -> Iterator[Array]:
        for shape, arrays in self.columns:
            yield from (arrays["subjects"], arrays["objects"]) if shape.kind.is_term else (arrays["subjects"],)
        yield from (ids for sheet in self.sheets for ids in sheet.texts)

    def packed(self, used: Array) -> Chunks | None:
        """The new segment, in which terms that are not `used` are blank. None where it would be the old one."""
        segment, first = self.segment, self.segment.first_term
        used = used[first : segment.end_term]
        if not self.changed and not np.diff(segment.arrays["offsets"])[~used].any():
            return None
        hashes = hashes_of(segment)
        hashes[~used] = NO_NAME
        keys = pc.if_else(pa.array(used), keys_of(segment), pa.scalar("", pa.large_string()))
        return pack(first, keys, hashes, self.columns, self.sheets)


def with_names_blotted(layout: Layout, names: Mentions) -> Layout:
    things = tuple(replace(each, name=names.blotted(each.name)) for each in layout.things)
    headings = tuple(replace(each, link=each.link and names.blotted(each.link)) for each in layout.headings)
    return replace(layout, sheet=names.blotted(layout.sheet), things=things, headings=headings)
