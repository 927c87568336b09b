"""A frame: symbols, each bound to its role, in one code. A symbol is recovered by unbinding and cleaning up."""

from collections.abc import Iterable, Sequence
from math import pi, sqrt

import numpy as np

from veridic.vectors.bits import BITS, bits_of, majority
from veridic.vectors.scans import HammingIndex

CONTROL = "control"


def floor_for(size: int) -> float:
    """Half the similarity that a member has to the majority of so many."""
    return sqrt(2 / (pi * (size + 1))) / 2


class Frame:
    """The roles are the symbols' places."""

    def __init__(self, symbols: Sequence[str]) -> None:
        self.size = len(symbols)
        self.code = majority([bits_of(f"role {at}") ^ bits_of(f"filler {each}") for at, each in enumerate(symbols)])


class Fillers:
    """All the symbols that frames may hold."""

    def __init__(self, symbols: Iterable[str]) -> None:
        self.symbols = sorted(set(symbols))
        self.index = HammingIndex(np.array([bits_of(f"filler {each}") for each in self.symbols]).reshape(-1, BITS // 8))

    def recovered(self, frame: Frame) -> list[str] | None:
        """None unless each role's symbol clears the floor, and nothing does for a role that was never bound."""
        roles = np.array([bits_of(f"role {each}") for each in (*range(frame.size), CONTROL)])
        *rows, control = self.index.search(roles ^ frame.code, 1, int(BITS * (1 - floor_for(frame.size)) / 2))[1][:, 0]
        return [self.symbols[row] for row in rows] if control < 0 <= min(rows) else None
