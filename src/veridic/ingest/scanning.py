"""Searching and cutting a file's bytes, with nothing done per line in Python."""

import numpy as np
import pyarrow as pa

from veridic.facts.values import Array
from veridic.ingest.strings import in_parallel

SCAN = 1 << 21


def cut(data: bytes, ends: Array) -> pa.Array:
    """The strings between these offsets, without a copy. Raises ArrowInvalid unless they are UTF-8."""
    raw = pa.Array.from_buffers(pa.large_binary(), len(ends) - 1, [None, pa.py_buffer(ends), pa.py_buffer(data)])
    return raw.cast(pa.large_string())


def is_utf8(data: bytes) -> bool:
    try:
        cut(data, np.array([0, len(data)], np.int64))
    except pa.ArrowInvalid:
        return False
    return True


def offsets_of(data: bytes, byte: bytes) -> Array:
    """Searched a block at a time, so that no mask is as large as the file."""
    view, starts = np.frombuffer(data, np.uint8), range(0, len(data) if byte in data else 0, SCAN)
    found = in_parallel(lambda at: np.flatnonzero(view[at : at + SCAN] == byte[0]) + at, starts)
    return np.concatenate([np.empty(0, int), *found])


def outside(offsets: Array, quotes: Array) -> Array:
    """The offsets that do not lie between a pair of quote marks."""
    search = offsets.searchsorted
    if len(quotes) < len(offsets) and np.array_equal(search(quotes[::2]), search(quotes[1::2])):
        return offsets
    return offsets.compress(quotes.searchsorted(offsets) & 1 == 0)
