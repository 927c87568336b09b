"""The word table: a block code and a weight for each word, and for the pieces that spell other words.

A text is the weighted sum of its words' phasors, so their order is lost. It ranks suggestions, and licenses nothing.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from veridic.errors import BadInput, Damaged
from veridic.vectors.blocks import BLOCKS, Code, code_of
from veridic.vectors.phases import WIDTH, angles, phasors, quantised
from veridic.vectors.ranking import Floats, Symbol, best, unit
from veridic.vectors.spelling import pieces_of, words_of

SHIPPED = Path(__file__).with_name("english.npy")


def record(widest: int) -> np.dtype[np.void]:
    return np.dtype([("weight", "<f4"), ("code", "u1", BLOCKS), ("word", f"S{widest}")])


class WordTable:
    def __init__(self, records: NDArray[np.void]) -> None:
        self.records, self.weights, self.codes = records, records["weight"], records["code"]
        self.rows = {word.decode(): row for row, word in enumerate(records["word"].tolist())}

    @classmethod
    def of(cls, words: Sequence[str], vectors: Floats, weights: Floats, random: np.random.Generator) -> "WordTable":
        """From a teacher's vectors, of any width. A weight is at most about 1, which is what a strange letter gets."""
        spelt = [word.encode() for word in words]
        records = np.empty(len(words), record(max(map(len, spelt))))
        records["word"], records["weight"], records["code"] = spelt, weights, quantised(vectors, random)
        return cls(records)

    def among(self, wordings: Mapping[Symbol, Iterable[str]]) -> "Choices[Symbol]":
        return Choices(self, wordings)

    def encode(self, text: str) -> Floats:
        """Of no set length, and all zeros for a text without a word."""
        words = words_of(text)
        total = self.summed([self.rows[word] for word in words if word in self.rows])
        for word in words:
            if word not in self.rows:
                total += self.spelt_out(word)
        return total

    def code(self, text: str) -> Code:
        """As one block code. A text without a word is like nothing but itself."""
        total = self.encode(text)
        return angles(total.view(np.complex64)) if total.any() else code_of(text)

    def features(self, symbols: Sequence[str]) -> Floats:
        """For a network: a row of length 1 for each, half of it by its meaning and half by its exact spelling."""
        codes = [np.concatenate([self.code(each), code_of(f"spelt {each}")]) for each in symbols]
        return unit(phasors(np.array(codes, np.uint8).reshape(-1, 2 * BLOCKS)))

    def context(self, texts: Iterable[str]) -> Floats:
        """For a network: the bundle of their words' codes, at length 1. Each word counts once."""
        return unit(self.encode(" ".join(sorted({word for text in texts for word in words_of(text)}))))

    def summed(self, rows: list[int]) -> Floats:
        at = np.array(rows, np.intp)
        total: Floats = self.weights[at] @ phasors(self.codes[at])
        return total

    def spelt_out(self, word: str) -> Floats:
        """A word weighs about the same however many pieces it takes. A letter that the table lacks is like itself."""
        pieces = list(pieces_of(word, self.rows))
        total = self.summed([self.rows[piece] for piece in pieces if piece in self.rows])
        for piece in pieces:
            if piece not in self.rows:
                total += phasors(code_of(piece))
        total /= len(pieces) ** 0.5
        return total

    def save(self, path: Path) -> None:
        """Whole or not at all, since another process may have the old file mapped."""
        draft = path.with_name(f"{path.name}.part")
        try:
            with draft.open("wb") as file:
                np.save(file, self.records)
            draft.replace(path)
        except OSError as error:
            raise BadInput(f"{path} cannot be written: {error.strerror or error}. Choose another place.") from None


class Choices(Generic[Symbol]):
    """Symbols with their wordings, encoded once. A symbol without a wording is never found."""

    def __init__(self, table: WordTable, wordings: Mapping[Symbol, Iterable[str]]) -> None:
        encoded = {
            symbol: [vector for vector in map(table.encode, texts) if vector.any()]
            for symbol, texts in wordings.items()
        }
        self.table, self.symbols = table, [symbol for symbol, vectors in encoded.items() if vectors]
        self.starts = np.array([0, *accumulate(len(encoded[symbol]) for symbol in self.symbols)])[:-1]
        self.vectors = unit(
            np.array([vector for each in encoded.values() for vector in each], np.float32).reshape(-1, WIDTH)
        )

    def nearest(self, text: str, k: int) -> list[tuple[Symbol, float]]:
        """Best first, each by the cosine of its best wording. A text without a word is near nothing."""
        query = unit(self.table.encode(text))
        each = np.einsum("wd,d->w", self.vectors, query)  # not `@`, whose threads stall on a busy machine
        cosines = np.maximum.reduceat(each, self.starts).clip(-1, 1)
        return best(self.symbols if query.any() else [], cosines, k)


@cache
def word_table(path: Path = SHIPPED) -> WordTable:
    """The shipped table, or one that `veridic distil` wrote. The file is mapped, once for each process."""
    try:
        records = np.asarray(np.lib.format.open_memmap(path, mode="r"))
        if records.ndim != 1 or records.dtype != record(records.itemsize - record(0).itemsize):
            raise ValueError("its records are of another kind")
        return WordTable(records)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. `veridic distil` makes a word table.") from None
    except (ValueError, TypeError) as error:
        raise Damaged(f"{path} is not a whole word table ({error}). Install or distil it again.") from None
