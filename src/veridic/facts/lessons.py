"""What users teach or confirm. It is their data: part of the snapshot, and retired rather than deleted."""

from enum import IntEnum
from typing import Literal

from msgspec import Struct

from veridic.facts.worlds import MAIN


class Trust(IntEnum):
    """Where two entries of the lexicon clash, the higher holds."""

    CORRECTION = 100
    DEFINITION = 70
    CANONICAL = 65
    ALIAS = 55
    RELATIONSHIP = 50
    OBSERVATION = 30


class Target(Struct, frozen=True, omit_defaults=True):
    """One thing that a wording means."""

    frame: str
    """That of a relation's wording; or `class`, `kind` or `name`, with a `key`."""
    key: str = ""
    path: tuple[tuple[str, bool], ...] = ()
    """Relations by their keys, each with whether it is followed backwards."""
    slots: tuple[str, str] = ("", "")
    only: tuple[str, str] | None = None
    inflection: str = ""
    """That of the wording as it was given."""


class Gap(Struct, frozen=True):
    """Examples put the cut of a test anywhere between two values. Each is a piece of a program."""

    test: str
    low: str
    high: str


class Lesson(Struct, frozen=True, omit_defaults=True):
    kind: Literal["wording", "name", "definition", "denial", "filler", "episode"]
    wording: str
    """For an episode, the question that was confirmed."""
    meaning: str
    """In words."""
    trust: int
    targets: tuple[Target, ...] = ()
    program: str = ""
    """What a definition stands for, or an episode ran."""
    uses: tuple[int, ...] = ()
    """The lessons that it was read with."""
    code: str = ""
    """An episode's shape, as 256 bits in hexadecimal."""
    source: str = "teach"
    turn: int | None = None
    """The receipt of the reply that it came of."""
    number: int = 0
    gaps: tuple[Gap, ...] = ()
    owner: str | None = None
    """The one user for whom it holds. With none, it holds for all."""
    world: str = MAIN

    @property
    def said(self) -> str:
        return f"not {self.meaning}" if self.kind == "denial" else self.meaning

    @property
    def texts(self) -> tuple[str, ...]:
        return self.wording, self.meaning, self.program, *(target.key for target in self.targets)
