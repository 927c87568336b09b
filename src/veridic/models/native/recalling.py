"""What the trunk takes from the word table: the rows of its n-gram memory, and the codes of its retrieval head."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from veridic.models.native.files import Array, Card
from veridic.models.native.shapes import GRAM
from veridic.models.native.tokens import parsed
from veridic.vectors.ngrams import NgramMemory
from veridic.vectors.words import word_table

CUT_OFF = 0.15


def spellings(card: Card) -> list[str]:
    return list(parsed(card.tokenizer).decode_batch([[at] for at in range(card.shape.vocabulary)], False))


def codes_of(symbols: Sequence[str]) -> Array:
    return word_table().features(symbols)


def commonest(tokens: NDArray[np.integer], count: int) -> Array:
    """A short text repeats its n-grams to fill the rows."""
    grams, counts = np.unique(sliding_window_view(tokens, GRAM), axis=0, return_counts=True)
    return np.resize(grams[np.argsort(-counts, kind="stable")[:count]], (count, GRAM)).astype(np.float32)


class Lookup:
    def __init__(self, card: Card, grams: Array) -> None:
        self.spelt, self.known = spellings(card), dict[tuple[int, ...], int]()
        given = ([self.spelt[int(token)] for token in gram] for gram in grams)
        self.memory = NgramMemory(given, backend="numba" if find_spec("numba") else "numpy")

    def rows(self, tokens: Sequence[int], before: Sequence[int] = ()) -> list[int]:
        """For the n-gram that ends at each token, its row, or -1."""
        line = [*([0] * GRAM + list(before))[1 - GRAM :], *tokens]
        grams = list(zip(*(line[at:] for at in range(GRAM)), strict=False))
        new = list(set(grams).difference(self.known))
        found = self.memory.rows([[self.spelt[token] for token in gram] for gram in new], CUT_OFF)
        self.known.update(zip(new, found, strict=True))
        return [self.known[gram] for gram in grams]


def lookup_for(card: Card, grams: Array | None) -> Lookup | None:
    return None if grams is None else Lookup(card, grams)
