"""The source: it answers from its index, which it first brings up to date."""

import sqlite3
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from pathlib import Path
from time import monotonic

from msgspec import Struct, msgpack

from veridic.errors import BadInput, SourceUnavailable
from veridic.facts.spelling import skeleton
from veridic.ingest.faults import unreadable
from veridic.ingest.files import Progress, opening, unwatched
from veridic.sources.claims import Claim, Item, Property
from veridic.sources.text.folder import SUFFIXES, Listing, listing_of
from veridic.sources.text.index import connected, edition_of, stamps_of
from veridic.sources.text.lookup import claims_of, items_called
from veridic.version import VERSION

FEW = 200
RESTED = 5.0
"""A folder of more than a few files is looked over at most once in so many seconds."""
PATIENCE = 30.0


class Prepared(Struct, frozen=True):
    documents: int
    claims: int
    notes: list[str]


class Text:
    def __init__(self, path: Path, index: Path) -> None:
        self.path, self.index = path, index
        self.fresh_until = 0.0

    def prepare(self, progress: Progress = unwatched) -> Prepared:
        """Read whatever has not been read. A damaged index is made anew."""
        from veridic.sources.text.indexing import summaries_of, update

        listing = listing_of(self.path)
        if not listing.files:
            raise unreadable(str(self.path), f"this folder has no document. Those end in {', '.join(SUFFIXES)}.")
        with opening(self.index):
            self.index.parent.mkdir(parents=True, exist_ok=True)
        if is_damaged(self.index):
            self.index.unlink()
        with connected(self.index, PATIENCE) as database:
            update(database, listing, edition(listing), progress, strict=not self.path.is_dir())
            summaries = list(summaries_of(database))
        notes = [*listing.notes, *(note for summary in summaries for note in summary.notes)]
        return Prepared(sum(each.documents for each in summaries), sum(each.claims for each in summaries), notes)

    def properties(self, deadline: float) -> Mapping[str, Property]:
        with self.opened(deadline) as database:
            return properties_of(database)

    def find(self, name: str, deadline: float) -> list[Item]:
        with self.opened(deadline) as database:
            return items_called(database, name) if skeleton(name) else []

    def claims(self, subjects: Sequence[Item], relations: Collection[str], deadline: float) -> list[Claim]:
        with self.opened(deadline) as database:
            wanted = [each for label, each in properties_of(database).items() if label in relations]
            claims = []
            for subject in subjects:
                self.check(deadline)
                claims += claims_of(database, subject, wanted)
            return claims

    def claims_to(self, objects: Sequence[Item] | None, relation: str, deadline: float) -> list[Claim] | None:
        """Never known: a sentence that no frame fits may hold one more."""
        return None

    @contextmanager
    def opened(self, deadline: float) -> Iterator[sqlite3.Connection]:
        """In one transaction, on what the files now say."""
        self.check(deadline)
        try:
            with opening(self.index):
                self.index.parent.mkdir(parents=True, exist_ok=True)
            with connected(self.index, min(deadline - monotonic(), PATIENCE)) as database:
                if monotonic() >= self.fresh_until:
                    self.refresh(database, deadline)
                database.execute("BEGIN")
                yield database
        except BadInput as error:
            raise SourceUnavailable(str(error).removesuffix(" Nothing was added.")) from None

    def refresh(self, database: sqlite3.Connection, deadline: float) -> None:
        listing = listing_of(self.path)
        stamps = {name: file.stamp for name, file in listing.files.items()}
        if edition_of(database) != edition(listing) or stamps_of(database) != stamps:
            from veridic.sources.text.indexing import update

            update(database, listing, edition(listing), lambda _: self.check(deadline), not self.path.is_dir())
        self.fresh_until = monotonic() + RESTED * (len(stamps) > FEW)

    def check(self, deadline: float) -> None:
        if monotonic() > deadline:
            raise SourceUnavailable(f"{self.path}: it could not be read in time. If it has changed, add it again.")


def properties_of(database: sqlite3.Connection) -> dict[str, Property]:
    (packed,) = database.execute("SELECT properties FROM state").fetchone()
    return {each.label: each for each in msgpack.decode(packed, type=list[Property])}


def is_damaged(index: Path) -> bool:
    try:
        with connected(index, PATIENCE) as database:
            return bool(database.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok")
    except SourceUnavailable as error:
        return not isinstance(error.__cause__, sqlite3.OperationalError)


def edition(listing: Listing) -> str:
    """It changes with whatever could make the same files read differently."""
    return f"{VERSION} {frames_digest()} {listing.frames.stamp if listing.frames else ''}"


@cache
def frames_digest() -> str:
    return sha256(b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.toml")))).hexdigest()
