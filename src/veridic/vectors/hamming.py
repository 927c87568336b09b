"""An exact scan of packed bits."""

import numpy as np
from numpy.typing import NDArray

from veridic.errors import BadInput
from veridic.vectors.ranking import how_many

Packed = NDArray[np.uint8]
Whole = NDArray[np.int64]

STRETCH = 1 << 20
"""Bytes of keys compared at once, so that a scan needs little memory beside them."""


class HammingIndex:
    """Keys are rows of `uint8`, as `numpy.packbits` makes them. They are not copied where they lie in one piece."""

    def __init__(self, keys: Packed) -> None:
        self.keys = packed(keys, "keys")

    def search(self, queries: Packed, k: int) -> tuple[Whole, Whole]:
        """The distances and rows of each query's `k` nearest keys, or of all keys if there are fewer.

        The nearest comes first, and of two that tie, the lower row.
        """
        queries, (count, width) = packed(queries, "queries"), self.keys.shape
        if queries.shape[1] != width:
            raise BadInput(
                f"The queries are {queries.shape[1]} bytes wide, but the keys are {width}. Pack both the same way."
            )
        k = how_many(k, count)
        found = np.empty((len(queries), k), np.int64)
        for at, query in enumerate(queries if k else ()):
            order = self.distances(query) * count + np.arange(count)  # one number sorts by distance, then by row
            found[at] = np.sort(np.partition(order, k - 1)[:k])
        return np.divmod(found, count)

    def distances(self, query: Packed) -> Whole:
        lane = np.uint8 if len(query) % 8 else np.uint64
        keys, lanes, step = self.keys.view(lane), query.view(lane), max(1, STRETCH // len(query))
        differences = (np.bitwise_xor(keys[start : start + step], lanes) for start in range(0, len(keys), step))
        return np.concatenate([np.bitwise_count(bits).sum(axis=1, dtype=np.int64) for bits in differences])


def packed(rows: Packed, what: str) -> Packed:
    rows = np.asarray(rows)
    if rows.dtype != np.uint8 or rows.ndim != 2 or not rows.shape[1]:
        raise BadInput(
            f"The {what} are {rows.dtype} of shape {rows.shape}, but must be rows of uint8, at least one byte wide. "
            "numpy.packbits(bits, axis=1) makes them."
        )
    return np.ascontiguousarray(rows)
