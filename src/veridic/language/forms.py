"""A wording in its frame, and how closely it is tied to what it means."""

from enum import IntEnum

from msgspec import Struct

from veridic.language.grammar_words import Wording

AGENT, PATIENT, SUBJECT = "agent", "patient", "subject"


class Rank(IntEnum):
    """How closely a wording is tied to a relation. The lower is preferred."""

    LABEL = 0
    SYNONYM = 1
    ALIAS = 2
    LOOSE = 3
    GUESS = 9
    """Offered in a suggestion, and never accepted."""


class Form(Struct, frozen=True, cache_hash=True, gc=False):
    """A wording in its frame.

    A noun names the relation's object. A verb's `slots` say where its subject and object stand: as agent, as patient,
    as the subject in either voice, or after a preposition. A carrier is a verb that needs the noun beside it.
    """

    frame: str
    wording: Wording
    slots: tuple[str, str] = ("", "")
    inverse: bool = False
    """Said of the object rather than the subject."""

    def turned(self) -> "Form":
        return Form(self.frame, self.wording, self.slots, not self.inverse)
