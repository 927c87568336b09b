"""Adding sources. A new version of a source takes the place of the old one, in the same commit."""

import os
from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from veridic.facts.building import build
from veridic.facts.compaction import tidy
from veridic.facts.differences import shared_facts, still_struck
from veridic.facts.drafts import Draft
from veridic.facts.history import OWN_FILE, Batch, Change, Origin, Snapshot, Struck
from veridic.facts.layouts import Tie
from veridic.facts.segments import Segment, Sheet
from veridic.facts.spelling import printable
from veridic.facts.store import Store
from veridic.facts.view import adder_of
from veridic.facts.worlds import MAIN
from veridic.ledger.places import Place

Tying = Callable[[Sequence[Sheet], Sequence[Segment]], tuple[Tie, ...]]
"""Finds the ties among the live sheets."""

BARRED = "{} was passed over: it says something that was erased. --readmit takes it in all the same."
RETURNING = "Something was erased from the last version of {}. If this one still says it, it is back: erase it again."


class Source(Struct, frozen=True):
    name: str
    path: Path | None
    digest: str
    read: Callable[[], Draft]
    by_name: bool = False
    """It takes the place of the source that has its name, wherever that came from."""
    afresh: bool = False
    """What was retired from that has no bearing on it."""
    address: str = ""
    """That of a database, by which it is known again."""


class SourceReport(Struct, frozen=True):
    source: str
    facts: int
    """How many the source now gives."""
    added: int = 0
    retired: int = 0
    notes: tuple[str, ...] = ()


class Added(Struct, frozen=True):
    sources: list[SourceReport]
    snapshot: str
    receipt: int | None
    """None where nothing changed, or no store is kept."""
    notes: tuple[str, ...] = ()
    world: str = MAIN


def add(
    store: Store, sources: Sequence[Source], tying: Tying | None = None, readmit: bool = False, world: str | None = None
) -> Added:
    """All of the sources, or none of them. One that says what was erased is passed over, short of `readmit`."""
    with store.writing():
        segments, history = store.segments(), store.history
        world = world or store.world or MAIN
        live, own = dict(history.latest.batches), history.latest.within(world)
        added, ended, reports = [], [], []
        struck: list[Struck] = []
        origins: dict[int, Origin] = {}
        barred = {origin.digest for origin in history.origins.values() if origin.erased and not readmit}
        for source in sources:
            origin = Origin(locations(source, store.place), source.digest)
            old = earlier_version(origin, own, history.origins) or namesake(source, world, own)
            was = history.origins[old.number] if old else Origin((), "")
            origin = Origin(was.locations, source.digest) if old and source.by_name else origin
            if old and was.digest == source.digest and not (was.erased and readmit):
                reports.append(SourceReport(old.source, old.facts))
                continue
            if source.digest in barred:
                name = old.source if old else printable(source.name)
                reports.append(SourceReport(name, old.facts if old else 0, notes=(BARRED.format(name),)))
                continue
            number, draft = history.next_batch + len(origins), source.read()
            segment = store.stage(build(draft, number, segments))
            segments.append(segment)
            name = old.source if old else free_name(source, world, {batch.source for batch in live.values()})
            facts = sum(map(len, segment.columns)) + sum(sheet.count_facts() for sheet in segment.sheets)
            lineage = old.lineage if old and not source.afresh else number
            batch = Batch(number, name, segment.digest, facts, lineage, OWN_FILE, world)
            kept = shared_facts(segments, old, batch) if old else 0
            notes = (*draft.notes, RETURNING.format(name)) if was.erased else draft.notes
            reports.append(SourceReport(name, batch.facts, batch.facts - kept, old.facts - kept if old else 0, notes))
            live[number], origins[number] = batch, origin
            added.append(batch)
            if old:
                ended.append(old.number)
                struck += still_struck(segments, history.latest.struck, old, batch)
        receipt = None
        if added:
            ties = new_ties(segments, live, ended, history.latest, tying) if tying else None
            change = Change(tuple(added), tuple(ended), struck=tuple(struck), ties=ties)
            receipt = store.commit("add", summary(reports, added), segments, change, origins)
            tidy(store)
        return Added(reports, store.history.latest.hash, receipt, world=world)


def new_ties(
    segments: Sequence[Segment], batches: Mapping[int, Batch], ended: Container[int], before: Snapshot, tying: Tying
) -> tuple[Tie, ...] | None:
    """The ties among the batches that have not ended, unless they are as before. None crosses worlds."""
    by_world = defaultdict(list)
    for sheet in (sheet for each in segments for sheet in each.sheets):
        if sheet.batch in batches and sheet.batch not in ended:
            by_world[batches[sheet.batch].world].append(sheet)
    ties = tuple(tie for sheets in by_world.values() for tie in tying(sheets, segments))
    return None if ties == before.ties else ties


def locations(source: Source, store: Place | None) -> tuple[str, ...]:
    """A file is known again at the same path, or at the same place beside a store that has moved with it."""
    if source.path is None:
        return (printable(source.address or f"name:{source.name}"),)
    found = [str(path := source.path.resolve())]
    if isinstance(store, Path) and path.drive == store.resolve().drive:
        found.append(os.path.relpath(path, store.resolve()))
    return tuple(map(printable, found))


def earlier_version(origin: Origin, snapshot: Snapshot, origins: dict[int, Origin]) -> Batch | None:
    for location in origin.locations:
        for batch in snapshot.batches.values():
            if location in origins[batch.number].locations:
                return batch
    return None


def namesake(source: Source, world: str, snapshot: Snapshot) -> Batch | None:
    batches = snapshot.batches.values() if source.by_name else ()
    return next((each for each in batches if each.source == placed(source.name, world)), None)


def placed(name: str, world: str) -> str:
    """A source is named for its world, as if that were its folder."""
    adder = adder_of(name)
    return adder + f"{world}/" * (world != MAIN) + name.removeprefix(adder)


def free_name(source: Source, world: str, taken: set[str]) -> str:
    """The file's name, with as many of its folders as it takes to tell it from the others."""
    folders = source.path.resolve().parts[1:-1] if source.path else ()
    names = ["/".join([*folders[len(folders) - depth :], source.name]) for depth in range(len(folders) + 1)]
    names += [f"{source.name} ({copy})" for copy in range(2, len(taken) + 3)]
    return next(name for each in names if (name := placed(printable(each), world)) not in taken)


def summary(reports: list[SourceReport], batches: list[Batch]) -> str:
    names = ", ".join(batch.source for batch in batches[:3]) + (f" and {len(batches) - 3} more" * (len(batches) > 3))
    retired = sum(report.retired for report in reports)
    return f"{names}: {sum(report.added for report in reports):,} facts added" + f", {retired:,} retired" * bool(
        retired
    )
