"""Sparse block codes: 80 blocks of 128 places, with one place set in each block. A code is kept as its 80 places."""

from collections.abc import Mapping, Sequence
from hashlib import shake_128
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from veridic.errors import BadInput
from veridic.vectors.ranking import Floats, Symbol, best

BLOCKS, PLACES = 80, 128

Code = NDArray[np.uint8]


def code_of(name: str) -> Code:
    """The same on every machine, and unrelated to the code of any other name."""
    return np.frombuffer(shake_128(name.encode(errors="surrogatepass")).digest(BLOCKS), np.uint8) % PLACES


def bind(one: Code, other: Code) -> Code:
    """A code unlike both, from which either recovers the other. This is circular convolution within each block."""
    return (one + other) % PLACES


def unbind(bound: Code, key: Code) -> Code:
    return (bound - key) % PLACES


def permute(code: Code, steps: int = 1) -> Code:
    """Marks a position in a sequence. The same number of steps back undoes it."""
    return np.roll(code, steps, axis=-1)


def bundle(codes: Sequence[Code]) -> Code:
    """A code like each of these, whatever their order: every block takes its commonest place.

    Ties are drawn by a hash of the votes, so that no member is favoured.
    """
    if not len(codes):
        raise BadInput("There is nothing to bundle. Give at least one code.")
    votes = np.zeros((BLOCKS, PLACES), "<i8")
    np.add.at(votes, (np.arange(BLOCKS), np.array(codes)), 1)
    lots = np.frombuffer(shake_128(votes.tobytes()).digest(2 * votes.size), "<u2").reshape(votes.shape)
    winners: Code = (votes << 16 | lots).argmax(axis=1).astype(np.uint8)
    return winners


def overlap(codes: Code, code: Code) -> Floats:
    """The share of blocks that agree: 1 for the same code, and about 1/128 for unrelated ones."""
    shares: Floats = np.mean(codes == code, axis=-1, dtype=np.float32)
    return shares


class CleanUp(Generic[Symbol]):
    """Finds which known codes a noisy one is most like."""

    def __init__(self, codes: Mapping[Symbol, Code]) -> None:
        self.symbols = list(codes)
        self.codes = np.array(list(codes.values()), np.uint8).reshape(len(codes), BLOCKS)

    def nearest(self, code: Code, k: int) -> list[tuple[Symbol, float]]:
        return best(self.symbols, overlap(self.codes, code), k)
