"""Sparse block codes: 80 blocks of 128 places, with one place set in each block. A code is kept as its 80 places."""

from collections.abc import Mapping, Sequence
from hashlib import shake_128
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from veridic.errors import BadInput
from veridic.vectors.engines import Name, engine_for
from veridic.vectors.engines.plain import PLACES
from veridic.vectors.ranking import Floats, Symbol
from veridic.vectors.scans import BlockIndex

BLOCKS = 80

Code = NDArray[np.uint8]


def code_of(name: str) -> Code:
    """The same on every machine, and unrelated to the code of any other name."""
    return np.frombuffer(shake_128(name.encode(errors="surrogatepass")).digest(BLOCKS), np.uint8) % PLACES


def bind(one: Code, other: Code, backend: Name = "numpy") -> Code:
    """A code unlike both, from which either recovers the other. This is circular convolution within each block."""
    return engine_for(backend, one.nbytes).added(one, other)


def unbind(bound: Code, key: Code, backend: Name = "numpy") -> Code:
    return bind(bound, (PLACES - key) % PLACES, backend)


def permute(code: Code, steps: int = 1) -> Code:
    """Marks a position in a sequence. The same number of steps back undoes it."""
    return np.roll(code, steps, axis=-1)


def bundle(codes: Sequence[Code], backend: Name = "numpy") -> Code:
    """A code like each of these, whatever their order: every block takes its commonest place.

    Ties are drawn by a hash of the votes, so that no member is favoured.
    """
    if not len(codes):
        raise BadInput("There is nothing to bundle. Give at least one code.")
    votes = engine_for(backend, BLOCKS * len(codes)).votes(np.array(codes)).astype("<i8")
    lots = np.frombuffer(shake_128(votes.tobytes()).digest(2 * votes.size), "<u2").reshape(votes.shape)
    winners: Code = (votes << 16 | lots).argmax(axis=1).astype(np.uint8)
    return winners


def overlap(codes: Code, code: Code) -> Floats:
    """The share of blocks that agree: 1 for the same code, and about 1/128 for unrelated ones."""
    shares: Floats = np.mean(codes == code, axis=-1, dtype=np.float32)
    return shares


class CleanUp(Generic[Symbol]):
    """Finds which known codes a noisy one is most like."""

    def __init__(self, codes: Mapping[Symbol, Code], backend: Name = "auto") -> None:
        self.symbols = list(codes)
        self.index = BlockIndex(np.array(list(codes.values()), np.uint8).reshape(len(codes), BLOCKS), backend)

    def nearest(self, code: Code, k: int) -> list[tuple[Symbol, float]]:
        distances, rows = (found[0].tolist() for found in self.index.search(code[None], k))
        return [(self.symbols[row], 1 - distance / BLOCKS) for distance, row in zip(distances, rows, strict=True)]
