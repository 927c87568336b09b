"""Cosines, and the `(symbol, similarity)` pairs that leave this package."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from veridic.errors import BadInput

Floats = NDArray[np.float32]
Symbol = TypeVar("Symbol")


def unit(vectors: Floats) -> Floats:
    """Each row at length 1, so that a dot product is a cosine. A row of zeros stays as it is."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def how_many(k: int, available: int) -> int:
    if k < 0:
        raise BadInput(f"k is {k}, but it counts the results wanted. Give 0 or more.")
    return min(k, available)


def best(symbols: Sequence[Symbol], similarities: Floats, k: int) -> list[tuple[Symbol, float]]:
    """Of two that tie, the earlier symbol comes first."""
    rows = np.argsort(-similarities, kind="stable")[: how_many(k, len(symbols))]
    return [(symbols[row], float(similarities[row])) for row in rows]
