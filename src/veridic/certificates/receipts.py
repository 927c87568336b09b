"""What the ledger keeps of a reply: enough to replay it, and to tell whether a replay gives the same."""

from hashlib import sha256

import msgspec
from msgspec import Struct

from veridic.errors import BadInput
from veridic.facts.worlds import MAIN
from veridic.ledger.log import Ledger
from veridic.vm.manifest import Manifest

KIND = "reply"
KEPT_ANSWERS = 20


class Grants(Struct, frozen=True, omit_defaults=True):
    """A request's manifest, in a form that is always written the same."""

    relations: tuple[str, ...] | None = None
    sources: tuple[str, ...] | None = None
    rows: int | None = None
    user: str | None = None
    added_by: str | None = None
    world: str = MAIN
    fetched: bool = False

    @classmethod
    def of(cls, manifest: Manifest) -> "Grants":
        relations, sources = (
            None if names is None else tuple(sorted(names)) for names in (manifest.relations, manifest.sources)
        )
        return cls(
            relations,
            sources,
            manifest.rows,
            manifest.user,
            manifest.added_by,
            manifest.world or MAIN,
            manifest.fetched,
        )

    def manifest(self) -> Manifest:
        """For a replay. The program has already passed the request's limits on steps and operations."""
        relations, sources = (None if names is None else frozenset(names) for names in (self.relations, self.sources))
        return Manifest(
            relations,
            sources,
            rows=self.rows,
            user=self.user,
            added_by=self.added_by,
            world=self.world,
            fetched=self.fetched,
        )


class Taught(Struct, frozen=True):
    """A taught entry that a reading rests on."""

    number: int
    wording: str
    meaning: str


class Receipt(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    status: str
    question: str | None = None
    reason: str | None = None
    reading: str | None = None
    program: str | None = None
    first_answers: list[str] = []
    answers_sha256: str | None = None
    fact_count: int = 0
    unchecked: list[str] = []
    basis: str | None = None
    taught: list[Taught] = []
    induced: list[str] = []
    emitter: str | None = None
    taken_as: list[str] = []
    snapshot: str
    view: Grants
    brain: str
    version: str


def digest(answers: list[str]) -> str:
    return sha256(msgspec.json.encode(sorted(answers))).hexdigest()


def read_receipt(ledger: Ledger, number: int) -> Receipt:
    entry = ledger.entry(number)
    if entry.kind != KIND:
        raise BadInput(f"Receipt {number} is for '{entry.kind}', and not for a reply.")
    if entry.payload is None:
        raise BadInput(f"The text of receipt {number} was erased.")
    return entry.read(Receipt)
