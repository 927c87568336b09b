"""Making segments: from a file's draft, or by merging older ones. It needs pyarrow, which reading them does not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from veridic.errors import BadInput
from veridic.facts.drafts import Draft, DraftField
from veridic.facts.heaps import bytes_of, keys_of
from veridic.facts.indexing import run_starts, unique
from veridic.facts.layouts import Layout
from veridic.facts.segments import ColumnHeader, Field, Header, Packer, Segment, Shape, Sheet, SheetHeader
from veridic.facts.spelling import own_name, skeleton
from veridic.facts.values import ID, Array, Kind

Chunks = Iterator[bytes | memoryview]
Arrays = dict[str, Array]
SLICE = 1 << 16
NO_IDS = np.empty(0, ID)
IN_STEP = ("subjects", "objects", "rows", "batches")
"""A column's arrays before it is indexed."""


class LooseSheet(Struct, frozen=True):
    """A sheet on its way into a segment."""

    batch: int
    number: int
    layout: Layout
    arrays: Arrays
    fields: list[Arrays]
    texts: list[Array]
    """The distinct terms of each field."""


def build(draft: Draft, batch: int, older: Sequence[Segment]) -> Chunks:
    """A segment of the draft's facts, with the terms that no older segment has."""
    hashes = name_hashes(draft.terms)
    ids = known_ids(draft.terms, hashes, older)
    new = ids < 0
    first, count = older[-1].end_term if older else 0, int(new.sum())
    if first + count > np.iinfo(ID).max:
        raise BadInput(f"A store holds at most {np.iinfo(ID).max:,} names. Nothing was added.")
    ids[new] = np.arange(first, first + count)
    columns = []
    for facts in draft.columns:
        objects = ids.take(facts.objects) if facts.shape.kind.is_term else facts.objects
        batches = np.full(len(objects), batch, np.int32)
        columns.append((facts.shape, ordered(ids.take(facts.subjects), objects, facts.rows, batches)))
    sheets = []
    for number, sheet in enumerate(draft.sheets):
        texts = [NO_IDS if field.texts is None else ids[field.texts] for field in sheet.fields]
        fields = list(map(with_ids, sheet.fields, texts))
        sheets.append(LooseSheet(batch, number, sheet.layout, {"lines": sheet.lines.astype(np.uint32)}, fields, texts))
    return pack(first, draft.terms if new.all() else draft.terms.filter(new), hashes[new], columns, sheets)


def with_ids(field: DraftField, ids: Array) -> Arrays:
    return field.arrays | {"data": ids.take(field.arrays["data"])} if len(ids) else field.arrays


def texts_in(field: Field, arrays: Arrays) -> Array:
    """The distinct terms that the field would hold with these arrays."""
    if field.heading.kind is not Kind.TEXT:
        return NO_IDS
    return unique(arrays["data"][arrays["present"]] if "present" in arrays else arrays["data"])


def loosened(sheet: Sheet) -> LooseSheet:
    fields = [field.arrays for field in sheet.fields]
    texts = list(map(texts_in, sheet.fields, fields))
    return LooseSheet(sheet.batch, sheet.number, sheet.layout, sheet.arrays, fields, texts)


def merge(segments: Sequence[Segment]) -> Chunks:
    """One segment with all that these consecutive ones hold. Retired facts stay, since old snapshots need them."""
    alike = defaultdict(list)
    for column in (column for segment in segments for column in segment.columns):
        alike[column.shape].append(column.arrays)
    columns = [
        (shape, ordered(*(np.concatenate([part[name] for part in parts]) for name in IN_STEP)))
        for shape, parts in alike.items()
    ]
    sheets = [loosened(sheet) for segment in segments for sheet in segment.sheets]
    keys, hashes = pa.concat_arrays(list(map(keys_of, segments))), np.concatenate(list(map(hashes_of, segments)))
    return pack(segments[0].first_term, keys, hashes, columns, sheets)


def name_hashes(keys: pa.Array) -> Array:
    """Many names are folded in one call, parted by NUL. Only IRIs, and names with a NUL in them, go one by one."""
    hashes = np.empty(len(keys), np.uint32)
    for start in range(0, len(keys), SLICE):
        names = keys.slice(start, SLICE)
        text = pc.binary_join(pa.ListArray.from_arrays([0, len(names)], names), pa.scalar("\0", names.type))[0].as_py()
        if "<" in text or text.count("\0") >= len(names):
            text = "\0".join(own_name(name).replace("\0", "") for name in names.to_pylist())
        hashes[start : start + SLICE] = np.fromiter(map(crc32, skeleton(text).split(b"\0")), np.uint32, len(names))
    return hashes


def hashes_of(segment: Segment) -> Array:
    """The hash of each term's name, in the order of their ids."""
    hashes = np.empty(segment.end_term - segment.first_term, np.uint32)
    hashes[segment.arrays["name_terms"] - segment.first_term] = segment.arrays["name_hashes"]
    return hashes


def known_ids(keys: pa.Array, hashes: Array, older: Sequence[Segment]) -> Array:
    """The id that each key already has, or -1. The name index narrows the search, so the cost follows the new keys."""
    ids = np.full(len(keys), -1, ID)
    distinct = unique(hashes) if older else hashes
    for segment in older:
        if not len(candidates := segment.named(distinct)[1]):
            continue
        stored = keys_of(segment).take(candidates - segment.first_term)
        places = pc.index_in(keys, value_set=stored).fill_null(-1).to_numpy()
        found = places >= 0
        ids[found] = candidates[places[found]]
    return ids


def sorted_with(keys: Array, others: Array) -> tuple[Array, Array]:
    """Two arrays of 32-bit integers, sorted as pairs. One plain sort is much faster than sorting positions."""
    both = keys.astype(np.int64)
    both <<= 32
    both |= others
    both.view(np.uint64).sort()
    return (both >> 32).astype(keys.dtype), both.astype(others.dtype)


def ordered(subjects: Array, objects: Array, rows: Array, batches: Array) -> Arrays:
    """A column's arrays, sorted, and without the facts that a batch repeats."""
    if (subjects[1:] > subjects[:-1]).all():
        return {"subjects": subjects, "objects": objects, "rows": rows, "batches": batches}
    places = np.arange(len(subjects), dtype=ID)
    order = sorted_with(objects, places)[1] if objects.dtype == ID else objects.argsort(kind="stable")
    subjects, then = sorted_with(subjects.take(order), places)
    order = order.take(then)
    objects, batches = objects.take(order), batches.take(order)
    keep = run_starts(subjects) | run_starts(objects) | run_starts(batches)
    return {
        "subjects": subjects[keep],
        "objects": objects[keep],
        "rows": rows.take(order[keep]),
        "batches": batches[keep],
    }


def pack(
    first_term: int, keys: pa.Array, hashes: Array, columns: list[tuple[Shape, Arrays]], sheets: list[LooseSheet]
) -> Chunks:
    packer, headers = Packer(), []
    players: list[Array] = []
    for shape, arrays in columns:
        sizes = batch_sizes(arrays["batches"])
        if len(sizes) == 1:
            del arrays["batches"]
        arrays["rows"] = arrays["rows"].astype(np.min_scalar_type(arrays["rows"].max()))
        if shape.kind.is_term:
            positions = np.arange(len(arrays["objects"]), dtype=ID)
            arrays["sorted_objects"], arrays["by_object"] = sorted_with(arrays["objects"], positions)
        players += [ids.compress(run_starts(ids)) for ids in (arrays["subjects"], arrays.get("sorted_objects", NO_IDS))]
        headers.append(ColumnHeader(shape, sizes, packer.place(arrays)))

    index: Arrays = {}
    index["offsets"], index["heap"] = bytes_of(keys.cast(pa.large_string()))
    index["role_terms"], index["roles"] = inverted(players)
    index["cell_terms"], index["cell_fields"] = inverted([ids for sheet in sheets for ids in sheet.texts])
    ids = np.arange(first_term, first_term + len(keys), dtype=ID)
    index["name_hashes"], index["name_terms"] = sorted_with(hashes, ids)
    placed = [
        SheetHeader(s.batch, s.number, s.layout, packer.place(s.arrays), list(map(packer.place, s.fields)))
        for s in sheets
    ]
    return packer.chunks(Header(first_term, len(keys), packer.place(index), headers, placed))


def batch_sizes(batches: Array) -> dict[int, int]:
    if (batches == batches[0]).all():
        return {int(batches[0]): len(batches)}
    numbers, counts = np.unique(batches, return_counts=True)
    return dict(zip(numbers.tolist(), counts.tolist(), strict=True))


def inverted(lists: list[Array]) -> tuple[Array, Array]:
    """All the ids in order, each with the number of the list that has it."""
    numbers = np.arange(len(lists), dtype=np.min_scalar_type(len(lists))).repeat([len(ids) for ids in lists])
    return sorted_with(np.concatenate([NO_IDS, *lists]), numbers)
