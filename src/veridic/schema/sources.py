"""From the paths, databases and data frames that a user names to sources that the store can add."""

import hashlib
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.facts.adding import Source
from veridic.facts.drafts import Draft
from veridic.facts.layouts import Tie
from veridic.facts.segments import Segment, Sheet
from veridic.facts.spelling import printable
from veridic.ingest.files import RDF, Format, Progress, format_of, opening, unwatched
from veridic.ingest.folders import files_at
from veridic.ledger.places import Address, place_of
from veridic.schema.corrections import settings_beside


def sources(
    items: Sequence[object], progress: Callable[[str, float], None] | None = None, skip_bad_rows: bool = False
) -> tuple[list[Source], list[str]]:
    """A source for each file or frame, and notes on what was passed over. No file is parsed until its `read`."""
    found: dict[object, Source] = {}
    notes: list[str] = []

    def source(name: str, item: Path | tuple[str, object], digest: str) -> Source:
        report = partial(progress, name) if progress else unwatched
        path = item if isinstance(item, Path) else None
        settings = settings_beside(path)
        digest = hashlib.sha256(digest.encode() + settings).hexdigest() if settings else digest
        return Source(name, path, digest, partial(read, printable(name), item, settings, skip_bad_rows, report))

    for item in (place_of(each) if isinstance(each, str | os.PathLike) else each for each in items):
        if isinstance(item, Address):
            from veridic.ingest.servers import read_server

            fetched = read_server(item)
            notes += fetched.notes
            own = source(fetched.name, (fetched.name, fetched), fetched.digest)
            found[fetched.location] = replace(own, address=fetched.location)
        elif isinstance(item, Path):
            files, passed = files_at(item)
            notes += passed
            for file in files:
                if file.resolve() not in found:
                    found[file.resolve()] = source(file.name, file, digest_of(file))
        else:
            from veridic.ingest.frames import identified

            name, frame, digest = identified(item)
            if found.setdefault(name, source(name, (name, frame), digest)).digest != digest:
                raise BadInput(f"Two different tables are called {name!r}. Rename one. Nothing was added.")
    return list(found.values()), list(dict.fromkeys(notes))


def digest_of(path: Path) -> str:
    """A database's latest rows may still lie in the log beside it."""
    log = Path(f"{path.resolve()}-wal")
    digest = hashlib.sha256()
    with opening(path):
        for part in [path, log] if format_of(path) is Format.SQLITE and log.exists() else [path]:
            with part.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


def read(name: str, item: Path | tuple[str, object], settings: bytes, skip_bad_rows: bool, progress: Progress) -> Draft:
    progress(0.0)
    if isinstance(item, Path) and format_of(item) in RDF:
        from veridic.ingest.rdf import read_rdf

        draft = read_rdf(item, progress)
    else:
        from veridic.schema.drafting import draft_of_file

        draft = draft_of_file(name, item, settings, skip_bad_rows, progress)
    progress(1.0)
    return draft


def ties(sheets: Sequence[Sheet], segments: Sequence[Segment]) -> tuple[Tie, ...]:
    from veridic.schema.tying import ties_among

    return ties_among(sheets, segments)
