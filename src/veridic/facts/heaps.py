"""Arrow's strings as a segment holds them, and back: offsets into one heap of bytes. Neither way copies the heap."""

import numpy as np
import pyarrow as pa

from veridic.facts.segments import Segment
from veridic.facts.values import Array


def bytes_of(values: pa.Array) -> tuple[Array, Array]:
    """Where each string starts and the last one ends, and all their bytes."""
    _, offsets, heap = values.buffers()
    width = np.dtype(np.int64 if values.type == pa.large_string() else np.int32)
    ends = np.frombuffer(offsets, width, len(values) + 1, values.offset * width.itemsize)
    return ends - ends[0], np.frombuffer(heap or b"", np.uint8)[ends[0] : ends[-1]]


def keys_of(segment: Segment) -> pa.Array:
    offsets, heap = segment.arrays["offsets"], segment.arrays["heap"]
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(heap))
