"""The sources of a store: adding and removing them, and what admission made of their claims."""

import os
import re
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import get_args

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from veridic.api.fetching import SECONDS
from veridic.api.seating import Seating
from veridic.errors import BadInput, StoreUnavailable
from veridic.facts.history import FETCHED, Change
from veridic.facts.spelling import printable
from veridic.facts.store import Store
from veridic.ledger.log import Entry
from veridic.sources.claims import Item
from veridic.sources.connecting import connect, location_of
from veridic.sources.findings import ADMISSION, Admission, Verdict
from veridic.sources.specs import HOURS_KEPT, KIND, Roster, SourceKind, SourceSpec, sources_of
from veridic.sources.text import Text
from veridic.sources.web import Site, shown
from veridic.sources.wikidata import PUBLIC, Dump, needs_contact

NAME = re.compile(r"\w[\w.-]{0,39}")
Progress = Callable[[str, float], None]


class Listed(Struct, frozen=True):
    name: str
    kind: str
    location: str
    world: str
    trusted: bool
    receipt: int | None = None
    notes: tuple[str, ...] = ()


class Ruling(Struct, frozen=True):
    """One claim, and what became of it."""

    receipt: int
    verdict: Verdict
    subject: str
    relation: str
    object: str
    source: str
    cause: str
    quote: str


class Sources:
    def __init__(self, turn: Callable[[], AbstractContextManager[Store]], seating: Seating) -> None:
        self._turn, self._seating = turn, seating

    def add(
        self,
        kind: SourceKind,
        location: str | PathLike[str] | None = None,
        *,
        name: str | None = None,
        trusted: bool = True,
        hours_kept: float | None = None,
        contact: str | None = None,
        properties: str | PathLike[str] | None = None,
        progress: Progress | None = None,
    ) -> Listed:
        """To the world that the store was opened in. It takes the place of one with the same name or location."""
        place, told = located(kind, location, contact)
        if name is not None and not NAME.fullmatch(name):
            raise BadInput(f"{name!r} is no name for a source. Use up to 40 letters, digits, dots and dashes.")
        if hours_kept is not None and not 0 <= hours_kept <= 1e6:
            raise BadInput(f"{hours_kept} is no number of hours for which to keep what a source says.")
        with self._turn() as store, store.writing():
            world, others = store.usual_world(store.history.latest), kept_sources(store)
            same = (each.name for each in others if (each.kind, each.location, each.world) == (kind, told, world))
            name = name or next(same, None) or free_name(told if kind == "model" else kind, others)
            hours = HOURS_KEPT[kind] if hours_kept is None else hours_kept
            table = properties and str(Path(properties).resolve())
            spec = SourceSpec(name, kind, told, world, trusted and kind != "model", hours, "", contact, table or None)
            return self._enrol(store, spec, place, progress)

    def refresh(self, name: str, progress: Progress | None = None) -> Listed:
        """Retire its facts and forget what it said, so that it is asked again."""
        with self._turn() as store, store.writing():
            spec = named(store, name)
            return self._enrol(store, spec, location_of(spec), progress)

    def remove(self, name: str) -> Listed:
        """Its facts are retired. They stay in earlier snapshots."""
        with self._turn() as store, store.writing():
            before = listed(named(store, name))
            return replace(before, receipt=replaced(store, name, None))

    def admissions(self, limit: int | None = 20) -> list[Ruling]:
        """The newest, oldest first."""
        with self._turn() as store:
            entries = store.ledger.entries([ADMISSION], newest_first=True) if store.ledger else ()
            found = (each for entry in entries if entry.payload for each in rulings(entry)[::-1])
            return list(islice(found, limit))[::-1]

    def list(self) -> list[Listed]:
        with self._turn() as store:
            return [listed(each) for each in sources_of(store.ledger)]

    def _enrol(self, store: Store, spec: SourceSpec, place: str, progress: Progress | None) -> Listed:
        """Files are read now, so that a fault in them shows. Nothing is sent anywhere."""
        assert store.folder
        spec, notes = replace(spec, id=secrets.token_hex(16)), list[str]()
        source, report = connect(spec, store.folder, self._seating.model, place), progress or (lambda *_: None)
        try:
            if isinstance(source, Text):
                read = source.prepare(partial(report, spec.name))
                notes = [f"It has {read.claims:,} claims in {read.documents:,} documents.", *read.notes]
            elif isinstance(source, Dump):
                source.prepare(partial(report, spec.name))
            elif spec.properties:
                source.properties(monotonic() + SECONDS)
            allow(spec, place)
        except BaseException:
            spec.index(store.folder).unlink(missing_ok=True)
            raise
        return replace(listed(spec), receipt=replaced(store, spec.name, spec), notes=tuple(notes))


def located(kind: SourceKind, location: str | PathLike[str] | None, contact: str | None) -> tuple[str, str]:
    """In full, and as the store may have it."""
    if kind not in get_args(SourceKind):
        raise BadInput(f"A source is one of {', '.join(get_args(SourceKind))}, and not {kind!r}.")
    place = os.fspath(location or "") or (PUBLIC if kind == "wikidata" else "")
    if not place:
        raise BadInput(f"Say where the {kind} source is. Nothing was added.")
    if kind in ("text", "dump"):
        return (full := os.path.realpath(place)), printable(full)
    if kind == "model":
        return place, place
    Site(place, contact)
    if kind == "wikidata" and needs_contact(place) and not contact:
        raise BadInput(
            "Wikimedia asks who is calling. Give an email address or a URL with --contact. Nothing was added."
        )
    return place, shown(place)


def allow(spec: SourceSpec, place: str) -> None:
    try:
        spec.permit.parent.mkdir(parents=True, exist_ok=True)
        spec.permit.touch(0o600)
        spec.permit.write_text(place, "utf-8", "surrogateescape")
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}. Set VERIDIC_HOME to a folder of your own.") from None


def kept_sources(store: Store) -> list[SourceSpec]:
    if not store.ledger:
        raise StoreUnavailable("No store is kept, so it can have no sources. Open one with a path.")
    return sources_of(store.ledger)


def free_name(wanted: str, others: list[SourceSpec]) -> str:
    names = (wanted + f"-{copy}" * (copy > 1) for copy in range(1, len(others) + 2))
    return next(name for name in names if all(name != each.name for each in others))


def named(store: Store, name: str) -> SourceSpec:
    known = {each.name: each for each in kept_sources(store)}
    if name not in known:
        raise BadInput(f"No source is called '{name}'. The sources are: {', '.join(known) or 'none'}.")
    return known[name]


def listed(spec: SourceSpec) -> Listed:
    return Listed(spec.name, spec.kind, spec.location, spec.world, spec.trusted)


def replaced(store: Store, name: str, new: SourceSpec | None) -> int:
    """The facts go first, so that none is ever left without its source."""
    assert store.ledger and store.folder
    fetched = (each for each in store.history.latest.batches.values() if each.trust == FETCHED)
    if ended := [each.number for each in fetched if each.source.startswith(f"{name}/")]:
        store.commit("retire", f"the facts from {name} retired", store.segments(), Change(ended=tuple(ended)))
    old = sources_of(store.ledger)
    specs = [each for each in old if each.name != name] + [new] * bool(new)
    summary = f"{name} added: {new.kind} at {new.location}" if new else f"{name} removed"
    receipt = store.ledger.append(
        KIND, [msgspec.json.encode(Roster(summary=summary, sources=list(filter(None, specs))))]
    )
    for each in (each for each in old if each.name == name):
        each.index(store.folder).unlink(missing_ok=True)
    return receipt[0]


def rulings(entry: Entry) -> list[Ruling]:
    return [
        Ruling(
            entry.number,
            each.verdict,
            claim.subject.name,
            claim.relation,
            claim.object.name if isinstance(claim.object, Item) else f"{claim.object} {claim.unit}".rstrip(),
            f"{each.source}/{claim.document}:{claim.row}",
            each.cause,
            claim.quote,
        )
        for each in entry.read(Admission).testimonies
        for claim in each.claims
    ]
