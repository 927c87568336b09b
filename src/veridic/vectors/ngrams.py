"""The n-gram memory. A key is the majority of each position XOR its word's code, so a reworded n-gram lies near it."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from veridic.errors import BadInput
from veridic.vectors.bits import BITS, bits_of, majority, spread
from veridic.vectors.engines import Name
from veridic.vectors.engines.plain import Packed
from veridic.vectors.scans import NONE, HammingIndex, Whole
from veridic.vectors.words import WordTable, word_table

Gram = Sequence[str]
CUT_OFF = 0.2
"""How far one word may move, as a share of its bits. Unrelated words differ in half."""
LONGEST, AT_ONCE = 16, 4096


def tag_of(gram: Gram) -> bytes:
    """Its identity, which no rewording shares."""
    return blake2b(ascii(tuple(gram)).encode(), digest_size=16).digest()


def sway(size: int) -> float:
    """How often one of so many members decides a bit of their majority."""
    return float(np.prod([1 - 0.5 / half for half in range(1, size // 2 + 1)]))


class NgramMemory:
    """Rows are the n-grams as they were given, all of one length."""

    def __init__(self, grams: Iterable[Gram], table: WordTable | None = None, backend: Name = "auto") -> None:
        grams = list(grams)
        self.table, self.size = table or word_table(), len(grams[0]) if grams else 1
        self.tags = {tag_of(gram): row for row, gram in reversed(list(enumerate(grams)))}
        self.codes: dict[str, NDArray[np.uint8]] = {}
        self.index = HammingIndex(self.keys(grams), backend)

    def keys(self, grams: Sequence[Gram]) -> Packed:
        if not 0 < self.size <= LONGEST or any(len(each) != self.size for each in grams):
            raise BadInput(f"The n-grams of one memory all have the same number of words, from 1 to {LONGEST}.")
        words = {word for gram in grams for word in gram} - self.codes.keys()
        self.codes.update((word, self.table.code(word)) for word in words)
        found = np.empty((len(grams), BITS // 8), np.uint8)
        for start in range(0, len(grams), AT_ONCE):
            columns = enumerate(zip(*grams[start : start + AT_ONCE], strict=True))
            bound = [spread(np.array([self.codes[each] for each in own])) ^ bits_of(f"at {at}") for at, own in columns]
            found[start : start + AT_ONCE] = majority(bound)
        return found

    def search(self, grams: Sequence[Gram], k: int = 1, cut_off: float = CUT_OFF) -> tuple[NDArray[np.float64], Whole]:
        """For each, how far its `k` nearest lie, and their rows. Past the last within the cut-off, a row is -1."""
        if not 0 <= cut_off <= 1:
            raise BadInput(f"The cut-off is {cut_off}, but it is a share of one word's bits, from 0 to 1.")
        scale = BITS * sway(self.size)
        distances, rows = self.index.search(self.keys(grams), k, int(cut_off * scale))
        return distances / scale, rows

    def rows(self, grams: Sequence[Gram], cut_off: float = CUT_OFF) -> list[int]:
        """The row with its very tag, or else the nearest within the cut-off, or else -1."""
        found = [self.tags.get(tag_of(each), NONE) for each in grams]
        others = [at for at, row in enumerate(found) if row == NONE and self.tags]
        for at, row in zip(others, self.search([grams[at] for at in others], 1, cut_off)[1].ravel(), strict=True):
            found[at] = int(row)
        return found
