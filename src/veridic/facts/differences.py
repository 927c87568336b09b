"""What two versions of a source have in common."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce

import numpy as np

from veridic.facts.history import Batch, Snapshot, Struck
from veridic.facts.indexing import among, factorized, marked, paired, positions
from veridic.facts.layouts import NONE, Spot
from veridic.facts.segments import Field, Segment, Sheet
from veridic.facts.values import ALL, Array, joined
from veridic.facts.view import Scope, View


def shared_facts(segments: Sequence[Segment], old: Batch, new: Batch) -> int:
    before, after = (View(segments, Snapshot(batches={batch.number: batch}), Scope()) for batch in (old, new))
    return shared_triples(before, after) + sum(pair.shared_cells() for pair in versions(segments, old, new))


def still_struck(segments: Sequence[Segment], struck: Sequence[Struck], old: Batch, new: Batch) -> Iterator[Struck]:
    """Where the new version goes on saying what was retired from the old."""
    for pair in versions(segments, old, new):
        own = (each for each in struck if (each.spot.batch, each.spot.sheet) == (old.number, pair.old.number))
        yield from filter(None, map(pair.found_again, own))


def shared_triples(before: View, after: View) -> int:
    count = 0
    for key in before.by_key.keys() & after.by_key.keys():
        if before.by_key[key].owner:
            continue
        first, second = before.by_key[key].scan(), after.by_key[key].scan()
        if first.values.kind is second.values.kind:
            subjects = np.concatenate([positions(facts.sources, len(facts.values)) for facts in (first, second)])
            pairs = paired(subjects, joined([first.values, second.values]))
            count += int(among(pairs[: len(first.values)], pairs[len(first.values) :]).sum())
    return count


def versions(segments: Sequence[Segment], old: Batch, new: Batch) -> list["Versions"]:
    """Sheets go together by the name of their table, or for being the only ones left."""
    before, after = (
        {sheet.layout.things[0].name: sheet for each in segments for sheet in each.sheets if sheet.batch == number}
        for number in (old.number, new.number)
    )
    pairs = [Versions(before.pop(name), after.pop(name)) for name in list(before) if name in after]
    return pairs + ([Versions(*before.values(), *after.values())] if len(before) == len(after) == 1 else [])


class Versions:
    """Two versions of a sheet. A code is a small number for each row of the old one, and then of the new one."""

    def __init__(self, old: Sheet, new: Sheet) -> None:
        self.old, self.new = old, new
        later = {(field.heading.header, field.heading.kind): field for field in new.fields}
        self.twins = {f: twin for f in old.fields if (twin := later.get((f.heading.header, f.heading.kind)))}
        self.row_codes = cache(self.code_rows)

    def coded(self, codes: Array, field: Field) -> Array:
        """Codes that are equal where both these codes and the cells are."""
        sides = field, self.twins[field]
        filled = np.concatenate([marked(side.filled, side.sheet.size) for side in sides])
        cells = factorized(joined([side.values(ALL) for side in sides]).data)[1]
        return factorized(codes.astype(np.int64) << 32 | np.where(filled, cells + 1, 0))[1]

    def code_rows(self, number: int) -> Array:
        """A thing is known again by its key, else by its name, else by all of its cells, wherever its row stands."""
        things, size = self.old.layout.things[number], self.old.size
        codes = np.zeros(size + self.new.size, np.intp)
        telling = next((f for f in map(self.old.field, (things.by, things.key, things.shown)) if f in self.twins), None)
        codes = self.coded(codes, telling) if telling else codes
        counts = (np.bincount(side, minlength=len(codes)) for side in (codes[:size], codes[size:]))
        shared = (np.maximum(*counts) > 1)[codes] | (telling is None)
        if (telling and telling.number == things.by) or not shared.any():
            return codes
        whole = reduce(self.coded, self.twins, codes)
        copies = np.concatenate([copies_before(whole[:size]), copies_before(whole[size:])])
        return factorized(np.where(shared, (copies + 1) << 32 | whole, codes))[1]

    def shared_cells(self) -> int:
        count = 0
        for field, twin in self.twins.items():
            codes = self.coded(self.row_codes(0), field)
            sides = codes[: self.old.size][field.filled], codes[self.old.size :][twin.filled]
            counts = (np.bincount(side, minlength=len(codes)) for side in sides)
            count += int(np.minimum(*counts).sum()) * (twin.heading.of != NONE)
        return count

    def found_again(self, struck: Struck) -> Struck | None:
        field, codes, column = self.old.field(struck.spot.column), self.row_codes(struck.spot.things), NONE
        names, name = [each.name for each in self.new.layout.things], self.old.layout.things[struck.spot.things].name
        things = names.index(name) if name in names else NONE if struck.spot.things else 0
        if field in self.twins:
            codes, column, things = self.coded(codes, field), self.twins[field].number, self.twins[field].heading.of
        elif field or things == NONE:
            return None
        rows = np.flatnonzero(among(codes[self.old.size :], codes[struck.rows])).tolist()
        return Struck(Spot(self.new.batch, self.new.number, things, column), rows) if rows else None


def copies_before(codes: Array) -> Array:
    """How many equal items come before each."""
    order, found = codes.argsort(kind="stable"), np.empty(len(codes), np.int64)
    found[order] = np.arange(len(codes)) - codes[order].searchsorted(codes[order])
    return found
