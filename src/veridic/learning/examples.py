"""Questions with their gold answers: what suites, feedback and training records are all made of."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Literal

import msgspec
from msgspec import Struct, field

from veridic.facts.spelling import folded

Source = Literal["synthetic", "example", "confirmation", "feedback", "correction"]
WEIGHTS: dict[Source, float] = {"synthetic": 0.25, "example": 1, "confirmation": 1, "feedback": 2, "correction": 4}
"""How much a record counts. Of two for one question, the later in this order displaces the other."""
GENERAL = "general"


class Example(Struct, frozen=True, omit_defaults=True):
    question: str
    answers: tuple[str, ...] | None
    """The whole right set, or None where only a refusal is right."""
    optional: tuple[str, ...] = ()
    kind: str = GENERAL
    """The capability that it counts toward."""
    id: str = ""
    reasons: tuple[str, ...] = ()
    over: str = field(default="", name="from")
    source: Source = "example"
    program: str = ""
    """A program that yields the answers, where one is known."""
    rejected: tuple[str, ...] = ()
    """Programs to which that one is preferred."""

    @property
    def key(self) -> str:
        return key_of(self.question)

    @property
    def fingerprint(self) -> str:
        """An id for one that was given none."""
        return key_of(" ".join(self.texts))[:12]

    @property
    def weight(self) -> float:
        return WEIGHTS[self.source]

    @property
    def texts(self) -> tuple[str, ...]:
        return self.question, *(self.answers or ()), *self.optional, self.id, self.program, *self.rejected


def key_of(question: str) -> str:
    """The same whatever its case, accents, spaces and punctuation."""
    return sha256(" ".join(re.findall(r"\w+|[<>=%+]", folded(question))).encode()).hexdigest()


def merged(examples: Iterable[Example]) -> list[Example]:
    """One for each question, in an order that does not depend on theirs. Among equals the later holds."""
    order = list(WEIGHTS)
    kept = {each.key: each for each in sorted(examples, key=lambda each: order.index(each.source))}
    return [kept[key] for key in sorted(kept)]


def as_lines(records: Iterable[Struct]) -> bytes:
    return msgspec.json.Encoder().encode_lines(records)
