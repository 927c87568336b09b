"""Reading many cells by their outlines.

An outline is a cell with every digit turned to 9. A million numbers or dates have a few dozen outlines between them,
so each outline is parsed once, in Python, and the digits of all its cells are then read as one matrix.
"""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from veridic.facts.heaps import bytes_of
from veridic.facts.values import Array
from veridic.ingest.strings import Strings, blocks_of, chunks_of, encoded, groups, matching

NINES = bytes.maketrans(b"012345678", b"9" * 9)
NARROW = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
"""From the full-width digits and signs that East Asian keyboards type."""


class Form(Struct, frozen=True):
    """Some cells that share an outline, which fits some pattern."""

    match: re.Match[str]
    at: Array
    digits: Array
    """A row for each digit of the outline, and a column for each cell."""

    def __getitem__(self, group: str) -> str:
        return self.match.groupdict().get(group) or ""

    def digits_of(self, group: str) -> Array:
        before = self.match.string.count("9", 0, self.match.start(group)) if self[group] else 0
        return self.digits[before : before + self[group].count("9")]

    def integers(self, group: str) -> Array:
        """Zeros where the group is absent."""
        return integers(self.digits_of(group))


def integers(digits: Array) -> Array:
    total = np.zeros(digits.shape[1], np.int64)
    for digit in digits:
        total *= 10
        total += digit
    return total


def outlined(cells: pa.Array) -> pa.Array:
    ends, heap = bytes_of(cells)
    return pa.Array.from_buffers(
        cells.type, len(cells), [None, pa.py_buffer(ends), pa.py_buffer(heap.tobytes().translate(NINES))]
    )


class Outlines:
    def __init__(self, cells: Strings) -> None:
        self.places, self.raw = encoded(*map(outlined, chunks_of(cells)))
        if pc.match_substring_regex(self.raw, "[０-９]").true_count:
            cells = pa.array([cell.translate(NARROW) for cell in cells.to_pylist()], pa.large_string())
            self.places, self.raw = encoded(outlined(cells))
        self.cells = cells
        self.texts = pc.utf8_trim_whitespace(self.raw)

    def __len__(self) -> int:
        return len(self.places)

    def spread(self, mask: Array) -> Array:
        """From a mask of the outlines to one of the cells."""
        return np.full(len(self), mask.any()) if mask.any() == mask.all() else mask.take(self.places)

    def fit(self, pattern: str) -> Array:
        """Which cells have an outline that fits."""
        return self.spread(matching(self.texts, pattern))

    def forms(self, pattern: str) -> Iterator[Form]:
        fitting = np.flatnonzero(matching(self.texts, pattern))
        if not len(fitting):
            return
        labels = np.full(len(self.texts), len(fitting), np.min_scalar_type(len(fitting)))
        labels[fitting] = np.arange(len(fitting))
        texts, raws = self.texts.take(fitting).to_pylist(), self.raw.take(fitting).to_pylist()
        matches, start = [*(re.fullmatch(pattern, text) for text in texts), None], 0
        for block in blocks_of(self.cells):
            for label, at in groups(labels.take(self.places[start : start + len(block)])):
                if match := matches[label]:
                    matrix = bytes_of(block if len(at) == len(block) else block.take(at))[1].reshape(len(at), -1)
                    nines = np.frombuffer(raws[label].encode(), np.uint8) == ord("9")
                    yield Form(match, at + start, np.subtract(matrix.T[nines], ord("0"), order="C"))
            start += len(block)
