"""A 256-bit code for the shape of a question, and recall by that code.

Tokens are compared as they are spelt. The word table plays no part, so a kept code outlives any table.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import shake_128
from typing import Generic

import numpy as np

from veridic.errors import BadInput
from veridic.vectors.engines.plain import Packed
from veridic.vectors.ranking import Symbol
from veridic.vectors.scans import HammingIndex

BITS, BYTES = 256, 32
REACH = 6
"""Two tokens up to this far apart also count as an ordered pair."""


def shape_code(tokens: Iterable[str]) -> bytes:
    """Each bit is the majority over the hashes of the tokens' features, so shared features give shared bits."""
    numbered = [(nth, *feature) for feature, count in Counter(features(list(tokens))).items() for nth in range(count)]
    digests = b"".join(shake_128(ascii(feature).encode()).digest(BYTES) for feature in numbered)
    votes = np.unpackbits(np.frombuffer(digests, np.uint8)).reshape(-1, BITS)
    return np.packbits(2 * votes.sum(axis=0) + votes[0] > len(votes)).tobytes()  # the first feature settles a tie


def features(tokens: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Neighbours alone would not tell "the boss of the son of X" from "the son of the boss of X"."""
    yield from (("next", *pair) for pair in zip(("", *tokens), (*tokens, ""), strict=True))
    for at, token in enumerate(tokens):
        yield "has", token
        yield from (("before", token, later) for later in tokens[at + 1 : at + 1 + REACH])


class Recall(Generic[Symbol]):
    def __init__(self, codes: Mapping[Symbol, bytes]) -> None:
        self.symbols, self.index = list(codes), HammingIndex(as_rows(list(codes.values())))

    def nearest(self, code: bytes, k: int) -> list[tuple[Symbol, float]]:
        """Best first. Similarity is 1 for the same code, and about 0 for unrelated ones."""
        distances, rows = (found[0].tolist() for found in self.index.search(as_rows([code]), k))
        return [(self.symbols[row], 1 - 2 * distance / BITS) for distance, row in zip(distances, rows, strict=True)]


def as_rows(codes: Sequence[bytes]) -> Packed:
    if wrong := set(map(len, codes)) - {BYTES}:
        raise BadInput(f"A code has {min(wrong)} bytes, but must have {BYTES}. Make it with shape_code.")
    return np.frombuffer(b"".join(codes), np.uint8).reshape(-1, BYTES)
