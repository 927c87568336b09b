"""Adding sources. A new version of a source takes the place of the old one, in the same commit."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from veridic.facts.building import build
from veridic.facts.compaction import tidy
from veridic.facts.drafts import Draft
from veridic.facts.history import Batch, Change, Origin, Snapshot
from veridic.facts.indexing import among, paired, positions
from veridic.facts.segments import Segment
from veridic.facts.store import Store
from veridic.facts.values import joined
from veridic.facts.view import Scope, View


class Source(Struct, frozen=True):
    name: str
    path: Path | None
    digest: str
    read: Callable[[], Draft]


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


def add(store: Store, sources: Sequence[Source]) -> Added:
    """All of the sources, or none of them."""
    with store.writing():
        segments, history = store.segments(), store.history
        live = dict(history.latest.batches)
        added, ended, reports = [], [], []
        origins: dict[int, Origin] = {}
        for source in sources:
            origin = Origin(locations(source, store.folder), source.digest)
            old = earlier_version(origin, history.latest, history.origins)
            if old and history.origins[old.number].digest == source.digest:
                reports.append(SourceReport(old.source, old.facts))
                continue
            number, draft = history.next_batch + len(origins), source.read()
            segment = store.stage(build(draft, number, segments))
            segments.append(segment)
            name = old.source if old else free_name(source, {batch.source for batch in live.values()})
            batch = Batch(number, name, segment.digest, sum(map(len, segment.columns)), old.lineage if old else number)
            kept = shared_facts(segments, old, batch) if old else 0
            reports.append(
                SourceReport(name, batch.facts, batch.facts - kept, old.facts - kept if old else 0, draft.notes)
            )
            live[number], origins[number] = batch, origin
            added.append(batch)
            ended += [old.number] if old else []
        receipt = None
        if added:
            change = Change(tuple(added), tuple(ended))
            receipt = store.commit("add", summary(reports, added), segments, change, origins)
            tidy(store)
        return Added(reports, store.history.latest.hash, receipt)


def locations(source: Source, folder: Path | None) -> tuple[str, ...]:
    """A file is known again at the same path, or at the same place beside a store that has moved with it."""
    if source.path is None:
        return (f"name:{source.name}",)
    path = source.path.resolve()
    beside = folder and path.drive == folder.resolve().drive
    return (str(path), os.path.relpath(path, folder.resolve())) if folder and beside else (str(path),)


def earlier_version(origin: Origin, snapshot: Snapshot, origins: dict[int, Origin]) -> Batch | None:
    for location in origin.locations:
        for batch in snapshot.batches.values():
            if location in origins[batch.number].locations:
                return batch
    return None


def free_name(source: Source, taken: set[str]) -> str:
    """The file's name, with as many of its folders as it takes to tell it from the others."""
    folders = source.path.resolve().parts[1:-1] if source.path else ()
    names = ["/".join([*folders[len(folders) - depth :], source.name]) for depth in range(len(folders) + 1)]
    names += [f"{source.name} ({copy})" for copy in range(2, len(taken) + 3)]
    return next(name for name in names if name not in taken)


def shared_facts(segments: list[Segment], old: Batch, new: Batch) -> int:
    before, after = (View(segments, Snapshot(batches={batch.number: batch}), Scope()) for batch in (old, new))
    count = 0
    for key in before.by_key.keys() & after.by_key.keys():
        first, second = before.by_key[key].scan(), after.by_key[key].scan()
        if first.values.kind is second.values.kind:
            subjects = np.concatenate([positions(facts.sources, len(facts.values)) for facts in (first, second)])
            pairs = paired(subjects, joined([first.values, second.values]))
            count += int(among(pairs[: len(first.values)], pairs[len(first.values) :]).sum())
    return count


def summary(reports: list[SourceReport], batches: list[Batch]) -> str:
    names = ", ".join(batch.source for batch in batches[:3]) + (f" and {len(batches) - 3} more" * (len(batches) > 3))
    retired = sum(report.retired for report in reports)
    return f"{names}: {sum(report.added for report in reports):,} facts added" + f", {retired:,} retired" * bool(
        retired
    )
