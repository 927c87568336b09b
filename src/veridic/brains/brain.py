"""A brain: all that was learnt from examples and shapes a reading. It is immutable, and named by its hash."""

from collections.abc import Callable
from functools import cached_property
from hashlib import sha256

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from veridic.errors import BadInput, Damaged
from veridic.facts.lessons import Lesson
from veridic.facts.shelves import BUILT_IN

FORMAT = 1


class Rule(Struct, frozen=True, omit_defaults=True):
    """One hop and then another give a relation."""

    first: str
    second: str
    gives: str
    supports: int


class Plan(Struct, frozen=True, omit_defaults=True):
    """A program with a slot for the question's one name, and what its examples allow."""

    program: str
    sort: str | None
    """The table of the thing in its slot; empty for any other thing, and None where it has no slot."""
    supports: int = 0
    words: frozenset[str] = frozenset()
    """The words that a question for this plan may have."""
    core: frozenset[str] = frozenset()
    """The words that such a question must have."""
    longest: int = 0
    """How many words it may have, small words aside."""
    follows: frozenset[str] = frozenset()
    """Why the reader refused its examples."""


class Preference(Struct, frozen=True, omit_defaults=True):
    """Of two readings that tie, the one with these traits was always right, and the one with those was not."""

    better: tuple[str, ...]
    worse: tuple[str, ...]
    supports: int


class Ranker(Struct, frozen=True, omit_defaults=True):
    weights: dict[str, dict[str, int]] = {}
    """In hundredths, for each feature of a question and each part of a plan."""
    margin: float = 1.0
    """How likely a plan must be to be run."""


class Emitter(Struct, frozen=True):
    """A small neural model that drafts programs."""

    sha256: str
    """Of its weights, which so come into the brain's id."""
    prompts: tuple[str, ...]
    """The examples that it saw, with slots for their names. An erasure looks here for what the weights might hold."""
    longest: int
    """The most words in any prompt that it saw."""


class Brain(
    Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True, tag_field="format", tag=FORMAT
):
    """Defaults are not written, so that a new field leaves the ids of earlier brains as they were."""

    lessons: tuple[Lesson, ...] = ()
    """Wordings, definitions and episodes. Their numbers are below zero, apart from those that users taught."""
    rules: tuple[Rule, ...] = ()
    preferences: tuple[Preference, ...] = ()
    plans: tuple[Plan, ...] = ()
    ranker: Ranker = Ranker()
    emitter: Emitter | None = None
    weights: bytes = b""
    """The emitter's file, which lies beside the brain's own."""

    @cached_property
    def content(self) -> bytes:
        return msgspec.json.encode(replace(self, weights=b""), order="deterministic")

    @property
    def texts(self) -> list[str]:
        """All the words in it that came of examples or of facts."""
        planned = (text for plan in self.plans for text in plan.words)
        ruled = (text for rule in self.rules for text in (rule.first, rule.second, rule.gives))
        taught = (text for each in self.lessons for text in each.texts)
        return [*taught, *planned, *ruled, *self.ranker.weights, *(self.emitter.prompts if self.emitter else ())]

    @cached_property
    def id(self) -> str:
        return BUILT_IN if self is EMPTY else sha256(self.content).hexdigest()


class Versioned(Struct):
    format: int


def read_brain(content: bytes, weights: Callable[[], bytes] = bytes) -> Brain:
    try:
        if (found := msgspec.json.decode(content, type=Versioned).format) > FORMAT:
            raise BadInput(f"The brain has format {found}, and this version reads {FORMAT}. Upgrade Veridic.")
        brain = msgspec.json.decode(content, type=Brain)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"brain.json does not hold a brain ({error}).") from None
    brain = replace(brain, weights=weights() if brain.emitter else b"")
    if brain.emitter and sha256(brain.weights).hexdigest() != brain.emitter.sha256:
        raise Damaged("The emitter's weights are not those that the brain names.")
    return brain


EMPTY = Brain()
