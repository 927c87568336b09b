"""What sources have said, and what admission made of it. The ledger's entries are the only record of both."""

from collections.abc import Iterator
from datetime import datetime
from enum import StrEnum
from itertools import takewhile

from msgspec import Struct

from veridic.facts.mentions import Mentions
from veridic.ledger.log import Ledger
from veridic.sources.claims import Claim, Item, Property

HEARING, ADMISSION = "hearing", "admission"
KINDS = (HEARING, ADMISSION)


class Query(Struct, frozen=True, array_like=True):
    source: str
    """Its id."""
    call: str
    about: str = ""
    relation: str = ""


class Heard(Struct, frozen=True, omit_defaults=True):
    query: Query
    properties: tuple[Property, ...] = ()
    items: tuple[Item, ...] = ()
    claims: tuple[Claim, ...] | None = ()


class Hearing(Struct, frozen=True):
    """All that one search was told."""

    summary: str
    heard: list[Heard]


class Want(Struct, frozen=True, array_like=True):
    """All the facts of one relation that start from one thing, that lead to it, or, with no thing, that there are."""

    thing: str | None
    """Its key in the store."""
    relation: str
    """A property's label."""
    inverse: bool = False


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    DUPLICATE = "duplicate"
    CONTRADICTION = "contradiction"
    ILL_TYPED = "ill-typed"
    LATENT = "latent"


class Testimony(Struct, frozen=True, omit_defaults=True):
    source: str
    claims: tuple[Claim, ...]
    verdict: Verdict
    cause: str = ""


class Binding(Struct, frozen=True, array_like=True):
    """Which of the store's things a source's item is."""

    source: str
    item: Item
    key: str


class Admission(Struct, frozen=True, omit_defaults=True):
    summary: str
    world: str
    want: Want
    grounds: str
    """The digest of all that it was decided on. The same grounds get no second receipt."""
    testimonies: tuple[Testimony, ...]
    disputed: bool = False
    """Trusted sources disagree."""
    bindings: tuple[Binding, ...] = ()


class Findings:
    def __init__(self, ledger: Ledger, until: int | None = None) -> None:
        """With `until`, as they were before that receipt."""
        self.ledger, self.until, self.receipt = ledger, until, 0
        self.heard: dict[Query, tuple[datetime, Heard]] = {}
        self.admissions: dict[tuple[str, Want], Admission] = {}
        self.keys: dict[tuple[str, str], str] = {}
        """The store's key for a source's id and an item's key."""
        self.items: dict[tuple[str, str], Item] = {}
        """The other way round."""

    def catch_up(self) -> None:
        unseen = list(takewhile(lambda each: each.number > self.receipt, self.ledger.entries(KINDS, newest_first=True)))
        for entry in (each for each in reversed(unseen) if not self.until or each.number < self.until):
            match entry.payload and (entry.read(Hearing) if entry.kind == HEARING else entry.read(Admission)):
                case Hearing(_, heard):
                    self.heard |= {each.query: (datetime.fromisoformat(entry.time), each) for each in heard}
                case Admission() as admission:
                    self.admissions[admission.world, admission.want] = admission
                    self.keys |= {(each.source, each.item.key): each.key for each in admission.bindings}
                    self.items |= {(each.source, each.key): each.item for each in admission.bindings}
            self.receipt = entry.number


def naming(ledger: Ledger, mentions: Mentions) -> Iterator[int]:
    """The entries that go with an erasure. What else they held is asked again when it is wanted."""
    for entry in ledger.entries(KINDS):
        if entry.payload and mentions.are_in(*texts_in(entry.read(object))):
            yield entry.number


def texts_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        yield from (text for each in (value.values() if isinstance(value, dict) else value) for text in texts_in(each))
