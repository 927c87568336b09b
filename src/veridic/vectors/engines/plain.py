"""The engine in numpy. The others do what they can faster, and leave the rest to it."""

from collections.abc import Callable
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Packed = NDArray[np.uint8]
Counts = NDArray[np.uint32]
Piece = Callable[[Packed, Counts], Counts]
"""Each query's distance to each row of a piece of a table. One over its query's bound need only be over it."""

PLACES, BATCH, STRETCH = 128, 64, 1 << 20
"""The places in a block, the most queries at once, and the bytes that numpy compares at once."""


class Measure(IntEnum):
    BITS = 0
    BLOCKS = 1


class Plain:
    is_discrete = False

    def rows_in_a_piece(self, width: int) -> int:
        return max(1, STRETCH // width)

    def piece(self, rows: Packed, measure: Measure) -> Piece:
        lane = np.uint8 if measure or rows.shape[1] % 8 else np.uint64

        def distances(query: Packed) -> Counts:
            differing = rows != query if measure else np.bitwise_count(rows.view(lane) ^ query.view(lane))
            return np.asarray(differing.sum(axis=1, dtype=np.uint32))

        return lambda queries, _: np.array(list(map(distances, queries)))

    def added(self, one: Packed, other: Packed) -> Packed:
        """Place by place, around the block."""
        return (one + other) % PLACES

    def votes(self, codes: Packed) -> Counts:
        """For each block, how many of the codes have each place."""
        places = codes + PLACES * np.arange(codes.shape[1])
        return np.bincount(places.ravel(), minlength=PLACES * codes.shape[1]).astype(np.uint32).reshape(-1, PLACES)
