"""Finding one thing in every version of every source, retired or not."""

from collections.abc import Iterator, Sequence
from zlib import crc32

import numpy as np

from veridic.errors import BadInput
from veridic.facts.history import FETCHED, History, Snapshot, after
from veridic.facts.indexing import among, marked
from veridic.facts.layouts import NONE
from veridic.facts.rewriting import Cuts
from veridic.facts.segments import Field, Segment
from veridic.facts.spelling import is_iri, skeleton
from veridic.facts.tables import Member
from veridic.facts.values import ALL, ID, Kind
from veridic.facts.view import Scope, View


class Trace:
    def __init__(self, segments: Sequence[Segment], history: History, world: str, name: str) -> None:
        views = versions(segments, history, world)
        self.view, self.thing = newest(views, name)
        self.key, self.name = self.view.key(self.thing), self.view.name(self.thing)
        self.cuts = Cuts(history, world)
        self.keys: set[str] = set()
        self.names: set[str] = set()
        """What it has been called, in any version."""
        self.shared: set[str] = set()
        """Those of its names that something else bears too."""
        found = [(view, self.same_things(view)) for view in views]
        for view, things in found:
            self.follow(view, things)
        for view, things in found:
            self.shared |= {name for name in self.names if set(bearers(view, name)) - set(things)}
        self.cuts.terms |= {term for term in map(self.view.terms.find, self.names - self.shared) if term is not None}
        self.names |= {name for view, things in found for thing in things for name in view.other_names(thing)}

    def same_things(self, view: View) -> list[int]:
        """A key counts unless it then went with the name of another thing. Of namesakes in doubt, all go."""
        table = self.view.tables.holding(self.thing)
        if view is self.view or (not table and is_iri(self.key)):
            return [self.thing]
        if table and table.is_keyed:
            keyed = view.tables.keyed(self.key)
            if own := [row for row in keyed if view.name(row) == self.name or not bearers(self.view, view.name(row))]:
                return own
        if table and not is_named(self.view, self.thing):
            return [] if table.is_keyed else list(copies(self.view, self.thing, view))
        namesakes = set(bearers(self.view, self.name)) - {self.thing}
        others = {row for namesake in namesakes for row in counterparts(self.view, namesake, view)}
        return [each for each in bearers(view, self.name) if each not in others and view.table_of(each)]

    def follow(self, view: View, things: list[int]) -> None:
        ids = np.array(things, ID)
        self.keys |= set(map(view.key, things))
        self.names |= {view.name(thing) for thing in things if is_named(view, thing)}
        self.cuts.terms |= {term for term in view.identities.as_names(ids).tolist() if term < view.terms.end}
        for member in (member for table in view.tables.values() for member in table.members):
            filled = marked(member.by.filled if member.by else ALL, member.sheet.size)
            rows = np.flatnonzero(among(member.ids, ids) & filled)
            for field in describing(member) if member.number else [None]:
                self.cuts.blank(member.sheet, field, rows)
        for field, (_, part) in view.cells.items():
            if part.link:
                self.cuts.blank(field.sheet, field, np.flatnonzero(among(part.objects(ALL).data, ids)))


def versions(segments: Sequence[Segment], history: History, world: str) -> list[View]:
    return [View(segments, each.within(world, FETCHED), Scope(world=world)) for each in last_snapshots(history)]


def worlds_with(segments: Sequence[Segment], history: History, name: str) -> list[str]:
    """Those in which something has ever been called so."""
    worlds = dict.fromkeys(batch.world for batch in history.batches.values())
    return [
        world
        for world in worlds
        if any(exactly(view, name) or loosely(view, name) for view in versions(segments, history, world))
    ]


def last_snapshots(history: History) -> list[Snapshot]:
    """Between them they hold every batch, with nothing retired. The newest comes first."""
    found, snapshot = [], Snapshot()
    for step in history.steps:
        if step.change.ended:
            found.append(snapshot)
        snapshot = after(snapshot, [step])
    return [Snapshot(each.hash, each.batches, ties=each.ties) for each in (snapshot, *reversed(found))]


def newest(views: list[View], name: str) -> tuple[View, int]:
    for find in (exactly, loosely):
        for view in views:
            if len(found := find(view, name)) > 1:
                keys = ", ".join(map(view.key, found[:20]))
                raise BadInput(
                    f"Several things are called '{name}'. Give one of their keys: {keys}. Nothing was erased."
                )
            if found:
                return view, found[0]
    raise BadInput(f"Nothing is called '{name}' in any version of any source. Nothing was erased.")


def exactly(view: View, name: str) -> list[int]:
    return bearers(view, name) or list(view.thing(name))


def loosely(view: View, name: str) -> list[int]:
    found = {text for _, text in called(view, name) if skeleton(text) == skeleton(name) != b""}
    return sorted({thing for text in found for thing in exactly(view, text)})


def called(view: View, name: str) -> list[tuple[int, str]]:
    return [(thing, text) for _, thing, text in view.called(np.array([crc32(skeleton(name))], np.uint32))]


def bearers(view: View, name: str) -> list[int]:
    """The rows and labelled things of this name, as against the text itself."""
    return list({thing: 0 for thing, _ in called(view, name) if view.name(thing) == name != view.key(thing)})


def is_named(view: View, thing: int) -> bool:
    """A row with no name is shown by its key or its line, which other cells may equal by chance."""
    table = view.tables.holding(thing)
    if not table:
        return True
    member, row = table.place(thing)
    return bool(member.shown and member.shown.heading.kind is Kind.TEXT and table.cell(member.shown, row))


def describing(member: Member) -> list[Field]:
    own = (member.by, member.key, member.shown)
    return [field for field in member.sheet.fields if field.heading.of == member.number or field in own]


def counterparts(view: View, thing: int, other: View) -> Sequence[int]:
    table = view.tables.holding(thing)
    return other.tables.keyed(view.key(thing)) if table and table.is_keyed else list(copies(view, thing, other))


def copies(view: View, thing: int, other: View) -> Iterator[int]:
    """The rows of its table in the other view that agree with it in every column that both have."""
    table = view.tables.holding(thing)
    if not table or table.name not in other.tables:
        return
    member, row = table.place(thing)
    own = {f.heading.header: f for f in describing(member) if table.cell(f, row) and f.heading.of != NONE}
    for each in other.tables[table.name].members:
        twins = [(f, own[f.heading.header]) for f in describing(each) if f.heading.header in own]
        found = [
            set(each.named(twin, field.values(slice(row, row + 1))))
            for twin, field in twins
            if twin.heading.kind is field.heading.kind
        ]
        yield from set.intersection(*found) if found else ()
