"""How many facts two versions of a source have in common."""

from collections.abc import Sequence

import numpy as np

from veridic.facts.history import Batch, Snapshot
from veridic.facts.indexing import among, factorized, paired, positions
from veridic.facts.layouts import NONE
from veridic.facts.segments import Field, Segment, Sheet
from veridic.facts.values import ALL, Array, joined
from veridic.facts.view import Scope, View


def shared_facts(segments: Sequence[Segment], old: Batch, new: Batch) -> int:
    before, after = (View(segments, Snapshot(batches={batch.number: batch}), Scope()) for batch in (old, new))
    earlier = {sheet.layout.things[0].name: sheet for sheet in before.sheets}
    pairs = [(earlier.get(sheet.layout.things[0].name), sheet) for sheet in after.sheets]
    return shared_triples(before, after) + sum(shared_cells(first, second) for first, second in pairs if first)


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


def shared_cells(old: Sheet, new: Sheet) -> int:
    """A row is known again by its key, else by its name, else by all of its cells. Where it stands does not matter."""
    earlier = {(field.heading.header, field.heading.kind): field for field in old.fields}
    common = {field: twin for field in new.fields if (twin := earlier.get((field.heading.header, field.heading.kind)))}
    things = new.layout.things[0]
    telling = next(([field] for field in map(new.field, (things.key, things.shown)) if field in common), list(common))
    rows = np.zeros(old.size + new.size, np.intp)
    for field in filter(None, telling):
        rows = coded(rows, common[field], field)
    count = 0
    for field, twin in common.items():
        codes = coded(rows, twin, field)
        sides = codes[: old.size][twin.filled], codes[old.size :][field.filled]
        counts = (np.bincount(side, minlength=len(codes)) for side in sides)
        count += int(np.minimum(*counts).sum()) * (field.heading.of != NONE)
    return count


def coded(rows: Array, old: Field, new: Field) -> Array:
    """Small numbers that are equal where both the row's code and its cell are."""
    return factorized(paired(rows, joined([old.values(ALL), new.values(ALL)])))[1]
