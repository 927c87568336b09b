"""The store's dictionary: every thing and text has one id, whichever segment first brought it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice
from zlib import crc32

import numpy as np

from veridic.facts.indexing import factorized
from veridic.facts.segments import Segment
from veridic.facts.spelling import own_name, skeleton
from veridic.facts.values import ID, Array, Kind, Values, show_plain

SEARCHED = 1 << 19


class Terms:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.firsts = [segment.first_term for segment in segments]
        self.end = segments[-1].end_term if segments else 0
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
        name_hash = crc32(skeleton(own_name(key).replace("\0", "")))
        for segment in self.segments:
            for term in segment.listed("name_hashes", "name_terms", name_hash):
                if segment.key(term) == key:
                    return term
        return None

    def containing(self, words: str, limit: int) -> list[int]:
        """Some terms whose key has these whole words in it. Only so much is searched, whatever the store's size."""
        found: list[int] = []
        pattern = re.compile(b"|".join(re.escape(each.encode()) for each in dict.fromkeys([words, words.title()])))
        for segment in self.segments:
            starts = [match.start() for match in islice(pattern.finditer(segment.heap[:SEARCHED]), limit)]
            found += (segment.arrays["offsets"].searchsorted(starts, "right") - 1 + segment.first_term).tolist()
        return [term for term in found if f" {words.lower()} " in f" {own_name(self.key(term)).lower()} "]

    def intern(self, text: str) -> int:
        """The id of a text. One that no fact holds gets a negative id, which lasts as long as this dictionary."""
        term = self.find(text)
        if term is None and (term := self.passing.get(text)) is None:
            term = self.passing[text] = ~len(self.passing_keys)
            self.passing_keys.append(text)
        return term

    def show(self, values: Values) -> list[str]:
        return list(map(self.key, values.data.tolist())) if values.kind.is_term else show_plain(values)

    def as_texts(self, values: Values, unit: str = "") -> Values:
        if values.kind.is_term:
            return values
        distinct, places = factorized(values.data)
        texts = show_plain(Values(values.kind, distinct, values.denominator))
        return Values(Kind.TEXT, np.array([self.intern(f"{text} {unit}".strip()) for text in texts], ID)[places])
