"""Exact scans: of packed bits, and of block codes."""

import numpy as np
from numpy.typing import NDArray

from veridic.errors import BadInput, DeviceFailure
from veridic.vectors.engines import Name, engine_for, on_the_processor
from veridic.vectors.engines.plain import BATCH, PLACES, Measure, Packed, Plain
from veridic.vectors.ranking import how_many

Whole = NDArray[np.int64]
NONE = -1


class HammingIndex:
    """Keys are rows of `uint8`, as `numpy.packbits` makes them. They must not change while the index is in use."""

    measure = Measure.BITS

    def __init__(self, keys: Packed, backend: Name = "auto") -> None:
        self.keys, self.backend = self.checked(keys, "keys"), backend
        self.farthest = self.keys.shape[1] * (1 if self.measure else 8)
        try:
            self.load(engine_for(backend, self.keys.nbytes))
        except DeviceFailure as failure:
            self.fall_back(failure)

    def load(self, engine: Plain) -> None:
        keys, step = self.keys, engine.rows_in_a_piece(self.keys.shape[1])
        self.pieces = [(at, engine.piece(keys[at : at + step], self.measure)) for at in range(0, len(keys), step)]

    def fall_back(self, failure: DeviceFailure) -> None:
        if self.backend != "auto":
            raise failure
        self.load(on_the_processor(self.keys.nbytes))

    def search(self, queries: Packed, k: int, cut_off: int | None = None) -> tuple[Whole, Whole]:
        """The distances and rows of each query's `k` nearest keys, or of all keys if there are fewer.

        The nearest comes first, and of two that tie, the lower row. Past the last within `cut_off`, both are -1.
        """
        queries, (count, width) = self.checked(queries, "queries"), self.keys.shape
        if queries.shape[1] != width:
            raise BadInput(
                f"The queries are {queries.shape[1]} bytes wide, but the keys are {width}. Pack both the same way."
            )
        if cut_off is not None and not 0 <= cut_off <= self.farthest:
            raise BadInput(f"The cut-off is {cut_off}, and distances here go from 0 to {self.farthest:,}.")
        found = np.empty((len(queries), k := how_many(k, count)), np.int64)
        beyond = (1 + int(self.farthest if cut_off is None else cut_off)) * count
        for at in range(0, len(queries) * bool(k), BATCH):
            try:
                found[at : at + BATCH] = self.nearest(queries[at : at + BATCH], k, beyond)
            except DeviceFailure as failure:
                self.fall_back(failure)
                found[at : at + BATCH] = self.nearest(queries[at : at + BATCH], k, beyond)
        distances, rows = np.where(found < beyond, np.divmod(found, count or 1), NONE)
        return distances, rows

    def nearest(self, queries: Packed, k: int, beyond: int) -> Whole:
        """Each as one number that sorts by distance, and then by row. The k-th so far bounds the next piece's scan."""
        count, best = len(self.keys), np.full((len(queries), k), beyond)
        for start, piece in self.pieces:
            bounds = (best[:, -1] // count).astype(np.uint32)
            distances = piece(queries, bounds)
            for at in np.flatnonzero(distances.min(1) < bounds):
                own = distances[at]
                is_near = own < bounds[at]
                if np.count_nonzero(is_near) > 8 * k:
                    is_near &= own <= np.partition(own, k - 1)[k - 1]
                rows = np.flatnonzero(is_near)
                best[at] = np.sort(np.concatenate([best[at], own[rows] * np.int64(count) + start + rows]))[:k]
        return best

    def checked(self, rows: Packed, what: str) -> Packed:
        rows = np.asarray(rows)
        if rows.dtype != np.uint8 or rows.ndim != 2 or not rows.shape[1]:
            raise BadInput(
                f"The {what} are {rows.dtype} of shape {rows.shape}, but must be rows of uint8, at least one byte "
                "wide. numpy.packbits(bits, axis=1) makes them."
            )
        if self.measure and rows.max(initial=0) >= PLACES:
            raise BadInput(f"The {what} have a place of {rows.max()}, and a block's places go from 0 to {PLACES - 1}.")
        return np.ascontiguousarray(rows)


class BlockIndex(HammingIndex):
    """A key has one place for each block, and a distance is the number of blocks that differ."""

    measure = Measure.BLOCKS
