"""The engine in numba: the processor's own population count, on every core."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numba import njit, uint64
from numba.extending import intrinsic

from veridic.vectors.engines.plain import Counts, Measure, Packed, Piece, Plain

PIECE, TILE = 128 << 20, 16
"""The bytes in a piece. So many rows stay in the nearest cache while each query meets them."""
LOW_SEVEN, HIGH_ONE = np.uint64(0x7F7F7F7F7F7F7F7F), np.uint64(0x8080808080808080)


@intrinsic
def ones(context: Any, lane: Any) -> Any:
    return uint64(uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@njit(inline="always")
def differing(row: Any, query: Any, start: int, end: int, blocks: bool) -> Any:
    """A place is under 128, so adding 127 sets a byte's top bit just where two places differ."""
    total = uint64(0)
    for at in range(uint64(start), uint64(end)):
        lane = row[at] ^ query[at]
        total += ones(lane + LOW_SEVEN & HIGH_ONE if blocks else lane)
    return total


@njit(nogil=True, cache=True)
def scan(rows: Any, queries: Any, bounds: Any, blocks: bool, start: int, end: int, found: Any) -> None:
    """A row is given up where an unrelated one would already be well over the bound."""
    width = rows.shape[1]
    for tile in range(start, end, TILE):
        for at in range(len(queries)):
            query, bound = queries[at], bounds[at]
            head = min(width, (bound // (7 if blocks else 29) // 32 + 1) * 32)
            for row in range(tile, min(end, tile + TILE)):
                total = differing(rows[row], query, 0, head, blocks)
                if head < width and total <= bound:
                    total += differing(rows[row], query, head, width, blocks)
                found[at, row] = total


def lanes(rows: Packed) -> Any:
    return (np.pad(rows, ((0, 0), (0, -rows.shape[1] % 8))) if rows.shape[1] % 8 else rows).view(np.uint64)


class Compiled(Plain):
    def rows_in_a_piece(self, width: int) -> int:
        return min(1 << 17, max(1, PIECE // width))

    def piece(self, rows: Packed, measure: Measure) -> Piece:
        own, threads = lanes(rows), os.cpu_count() or 1
        cuts = np.linspace(0, len(rows), threads + 1, dtype=int).tolist()

        def distances(queries: Packed, bounds: Counts) -> Counts:
            found, given = np.empty((len(queries), len(rows)), np.uint32), (own, lanes(queries), bounds, bool(measure))
            with ThreadPoolExecutor(threads) as pool:
                others = pool.map(lambda start, end: scan(*given, start, end, found), cuts[1:], cuts[2:])
                scan(*given, cuts[0], cuts[1], found)
                list(others)
            return found

        return distances
