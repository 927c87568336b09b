"""The store's dictionary: every thing and text has one id, whichever segment first brought it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from veridic.facts.segments import Segment
from veridic.facts.spelling import own_name, skeleton
from veridic.facts.values import Array


class Terms:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.firsts = [segment.first_term for segment in segments]
        self.passing: dict[str, int] = {}
        self.passing_keys: list[str] = []

    def key(self, term: int) -> str:
        if term < 0:
            return self.passing_keys[~term]
        return self.segments[bisect_right(self.firsts, term) - 1].key(term)

    def named(self, hashes: Array) -> Iterator[tuple[int, int]]:
        """The terms whose own name has one of these hashes: which hash it is, and the term."""
        for segment in self.segments:
            which, found = segment.named(hashes)
            yield from zip(which.tolist(), found.tolist(), strict=True)

    def find(self, key: str) -> int | None:
        hashes = np.array([crc32(skeleton(own_name(key).replace("\0", "")))], np.uint32)
        return next((term for _, term in self.named(hashes) if self.key(term) == key), None)

    def intern(self, text: str) -> int:
        """The id of a text. One that no fact holds gets a negative id, which lasts as long as this dictionary."""
        term = self.find(text)
        if term is None and (term := self.passing.get(text)) is None:
            term = self.passing[text] = ~len(self.passing_keys)
            self.passing_keys.append(text)
        return term
