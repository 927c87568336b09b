"""Many strings at a time, with nothing done per row in Python."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from veridic.facts.heaps import bytes_of
from veridic.facts.values import ID, Array

Strings: TypeAlias = pa.Array | pa.ChunkedArray
Given = TypeVar("Given")
Made = TypeVar("Made")
BLOCK = 1 << 18
TRIAL = 20_000
"""So many cells show whether a column repeats itself."""
HASHED = 64
LOW_BYTES = np.array([256**count - 1 for count in range(9)], np.uint64)


def as_numpy(values: Strings) -> Array:
    return np.asarray(values.to_numpy(zero_copy_only=False))


def chunks_of(values: Strings) -> list[pa.Array]:
    return list(values.chunks) if isinstance(values, pa.ChunkedArray) else [values]


def whole(values: Strings) -> pa.Array:
    chunks = [chunk.cast(pa.large_string()) for chunk in chunks_of(values)]
    return pa.concat_arrays(chunks) if len(chunks) > 1 else chunks[0]


def blocks_of(values: Strings, size: int = 0) -> Iterator[pa.Array]:
    """The strings in blocks, so that the work on each can reuse the memory of the one before."""
    size = size or BLOCK
    return (whole(values[start : start + size]) for start in range(0, len(values), size))


def in_parallel(function: Callable[[Given], Made], items: Iterable[Given]) -> list[Made]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def encoded(*columns: Strings) -> tuple[Array, pa.Array]:
    """Each cell's place among the distinct ones, through all the columns in turn; and those, as first seen."""
    chunks = [chunk for column in columns for chunk in chunks_of(column) if len(chunk)]
    if not chunks:
        return np.empty(0, ID), pa.array([], pa.large_string())
    parts = pc.dictionary_encode(pa.chunked_array(chunks)).chunks
    return np.concatenate([as_numpy(part.indices) for part in parts]), parts[-1].dictionary.cast(pa.large_string())


def united(*lists: pa.Array) -> tuple[Array, pa.Array]:
    """As `encoded`, for lists that each repeat nothing. The last is only searched, so the longest is best there."""
    places, texts = encoded(*lists[:-1])
    last = lists[-1].cast(texts.type)
    found = as_numpy(pc.index_in(last, value_set=texts).fill_null(-1)).copy()
    new = found < 0
    found[new] = np.arange(len(texts), len(texts) + new.sum())
    return np.concatenate([places, found]), pa.concat_arrays([texts, last if new.all() else last.filter(new)])


def fingerprints(values: pa.Array) -> Array:
    """Equal for equal strings, and seldom for others that differ in their length or their first bytes."""
    ends, heap = bytes_of(values)
    lengths, padded = np.diff(ends), np.concatenate([heap, np.zeros(HASHED + 8, np.uint8)])
    words = np.ndarray(len(padded) - 7, "<u8", padded, strides=1)
    hashes = lengths.astype(np.uint64)
    for start in range(0, min(int(lengths.max(initial=0)), HASHED), 8):
        hashes ^= words[start:][ends[:-1]] & LOW_BYTES.take(lengths - start, mode="clip")
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(32)
    return hashes


def all_differ(values: Strings) -> bool:
    """May say no of strings that do. Sorting fingerprints costs a fraction of a hash table of all the strings."""
    hashes = np.concatenate([np.empty(0, np.uint64), *map(fingerprints, chunks_of(values))])
    hashes.sort()
    return bool((hashes[1:] != hashes[:-1]).all())


def is_bare(values: pa.Array) -> bool:
    """Plain ASCII with no space around it, as most cells are."""
    ends, heap = bytes_of(values)
    if not len(heap):
        return True
    edges = (heap.take(at, mode="clip").min() for at in (ends[:-1], ends[1:] - 1))
    return bool(heap.max() < 128 and min(edges) > ord(" "))


def trimmed(values: Strings) -> Strings:
    return values if all(map(is_bare, chunks_of(values))) else pc.utf8_trim_whitespace(values)


def distinct(*columns: Strings) -> tuple[Array, pa.Array]:
    """As `encoded`, but cells that differ only in outer spaces, or in how a letter or space is stored, are one."""
    if len(columns) == 1 and len(column := columns[0]) > TRIAL and all_differ(column[:TRIAL]) and all_differ(column):
        places, raw = np.arange(len(column), dtype=ID), whole(column)
    else:
        places, raw = encoded(*columns)
    if all(map(is_bare, blocks_of(raw))):
        return places, raw
    texts = pc.utf8_trim_whitespace(pc.ascii_rtrim(raw, "\0"))
    wide = pc.invert(pc.string_is_ascii(texts))
    if wide.true_count:
        composed = [
            unicodedata.normalize("NFC", text).replace("\u00a0", " ") for text in texts.filter(wide).to_pylist()
        ]
        texts = pc.replace_with_mask(texts, wide, pa.array(composed, texts.type))
    if texts.equals(raw):
        return places, raw
    merged, texts = encoded(texts)
    return merged[places], texts


def matching(values: Strings, pattern: str) -> Array:
    return as_numpy(pc.match_substring_regex(values, f"^(?:{pattern})$"))


def among(values: Strings, wanted: frozenset[str]) -> Array:
    return as_numpy(pc.is_in(values, value_set=pa.array(wanted, values.type)))


def groups(labels: Array) -> Iterator[tuple[int, Array]]:
    """Each label that occurs, with the positions that have it, in order."""
    counts = np.bincount(labels)
    # Narrow integers get a radix sort.
    order = labels.astype(np.min_scalar_type(len(counts))).argsort(kind="stable")
    ends = counts.cumsum()
    for label in np.flatnonzero(counts).tolist():
        yield label, order[ends[label] - counts[label] : ends[label]]
