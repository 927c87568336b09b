"""The reply: an answer with its proof, or a refusal with its reason."""

from typing import Any, Literal

from msgspec import Struct

from veridic.certificates.receipts import Taught
from veridic.facts.lessons import Lesson
from veridic.facts.view import Fact
from veridic.vm.refusals import Reason
from veridic.vm.syntax import Node

LISTED_FACTS = 100


class Guess(Struct, frozen=True):
    program: Node
    lessons: tuple[Lesson, ...] = ()
    """What would make the question read so from now on."""
    supposed: tuple[str, ...] = ()
    """What it makes of words that its program does not show."""


class Suggestion(Struct, frozen=True):
    reading: str
    program: str


class Event(Struct, frozen=True):
    """One step on the way to a reply."""

    id: int
    parent: int | None
    kind: str
    """question, reading, verdict, hop, fact or reply."""
    text: str


class Reply(Struct, frozen=True, kw_only=True):
    status: Literal["answered", "refused"]
    question: str | None
    """None for a program that was run as it was given."""
    answers: list[str] = []
    reason: Reason | None = None
    text: str
    reading: str | None = None
    program: str | None = None
    steps: list[str] = []
    """Of a word problem."""
    facts: list[Fact] = []
    fact_count: int = 0
    unchecked: list[str] = []
    basis: str | None = None
    taught: list[Taught] = []
    induced: list[str] = []
    """The wordings and rules of the brain that it rests on."""
    confidence: float | None = None
    """How likely the ranker found its reading, where the basis is `ranked`."""
    emitter: str | None = None
    """The model that proposed its reading."""
    talk: str | None = None
    """The model that worded its text."""
    suggestions: list[Suggestion] = []
    world: str | None = None
    """Where the store has any but the main one."""
    fetched: bool = False
    """Facts from sources were in view."""
    taken_as: list[str] = []
    """Whom each source took the question's names for."""
    snapshot: str
    brain: str
    receipt: int | None = None
    events: list[Event] = []

    def fields(self) -> dict[str, Any]:
        """The JSON form: the fields that this status has."""
        absent = ANSWER_ONLY if self.status == "refused" else REFUSAL_ONLY
        return {
            name: getattr(self, name)
            for name in self.__struct_fields__
            if name not in absent and (name not in WHERE_GIVEN or getattr(self, name))
        }


ANSWER_ONLY = {"answers", "reading", "program", "facts", "fact_count", "unchecked", "basis", "taught"}
REFUSAL_ONLY = {"reason", "suggestions"}
WHERE_GIVEN = {"events", "steps", "taught", "induced", "confidence", "emitter", "talk", "world", "fetched", "taken_as"}
