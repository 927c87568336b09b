"""Which sources a store has. The newest ledger entry about sources says it all."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from veridic.ledger.log import Ledger
from veridic.ledger.places import own_folder
from veridic.models.specs import digest

KIND = "source"
SourceKind = Literal["text", "dump", "wikidata", "sparql", "model"]
HOURS_KEPT: dict[SourceKind, float] = {"text": 0, "dump": 0, "wikidata": 7 * 24, "sparql": 1, "model": 30 * 24}
"""For so long, what a source has said is not asked again. A file is read afresh each time."""
INDEXES = "indexes"


class SourceSpec(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: SourceKind
    location: str
    """A path, a model's name, or a URL without its password and query."""
    world: str
    trusted: bool
    hours_kept: float
    id: str
    """New each time that it is added or refreshed, so that nothing that it said before counts."""
    contact: str | None = None
    properties: str | None = None

    @property
    def calls_out(self) -> bool:
        return self.kind not in ("text", "dump")

    @property
    def permit(self) -> Path:
        """A store may come from anyone, so a source is used only where this file of the user's is.

        It holds the location in full, so that a password or a key in a URL stays out of the store.
        """
        return own_folder() / "sources" / digest((self.id, self.kind, self.location, self.properties))

    def index(self, folder: Path) -> Path:
        return folder / INDEXES / f"{self.id}.sqlite"

    def is_independent_of(self, other: "SourceSpec") -> bool:
        """Language models have read the same texts, so two of them are one witness."""
        return self.location != other.location and not self.kind == other.kind == "model"


class Roster(Struct, frozen=True):
    summary: str
    sources: list[SourceSpec]


def sources_of(ledger: Ledger | None, until: int | None = None) -> list[SourceSpec]:
    """With `until`, as they were before that receipt."""
    entries = ledger.entries([KIND], newest_first=True, limit=None if until else 1) if ledger else ()
    return next((each.read(Roster).sources for each in entries if not until or each.number < until), [])
