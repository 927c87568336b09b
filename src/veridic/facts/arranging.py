"""From the sheets and ties of a snapshot to its tables and their relations."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from msgspec import Struct

from veridic.errors import BadInput
from veridic.facts.cells import Cells
from veridic.facts.history import Snapshot
from veridic.facts.layouts import NONE, Spot, Tie
from veridic.facts.relations import Relation
from veridic.facts.segments import Field, Sheet
from veridic.facts.tables import Member, Table, Tables
from veridic.facts.terms import Terms
from veridic.facts.values import ID, Array

IS_A = "is a"
Seat = tuple[Sheet, int]
"""A sheet, and the number of one of its `things`."""


class Link(Struct, frozen=True):
    table: Table
    label: str
    targets: Callable[[], Array]


class Arrangement:
    """A tie holds only where both of its sheets are in view. Without it, a column keeps its plain values."""

    def __init__(self, sheets: Sequence[Sheet], snapshot: Snapshot, terms: Terms) -> None:
        self.batches, self.terms, ties = snapshot.batches, terms, snapshot.ties
        self.struck: dict[Spot, list[int]] = defaultdict(list)
        for each in snapshot.struck:
            self.struck[each.spot] += each.rows
        self.sheets = {(sheet.batch, sheet.number): sheet for sheet in sheets}
        self.ties = [tie for tie in ties if all((s.batch, s.sheet) in self.sheets for s in (tie.source, tie.target))]
        self.tables, self.members = Tables(), dict[Seat, Member]()
        self.seat_everyone()
        self.links = dict(self.find_links())

    def seat(self, spot: Spot) -> Seat:
        return self.sheets[spot.batch, spot.sheet], spot.things

    def field(self, spot: Spot) -> Field | None:
        return self.seat(spot)[0].field(spot.column)

    def seat_everyone(self) -> None:
        guests = {self.seat(tie.source): tie for tie in self.ties if tie.kind != "link"}
        hosting = defaultdict(list)
        for tie in guests.values():
            hosting[self.seat(tie.target)].append(tie)
        start = self.terms.end
        for seat in ((sheet, at) for sheet in self.sheets.values() for at in range(len(sheet.layout.things))):
            if seat in guests:
                continue
            wanted = next((tie.label for tie in hosting[seat] if tie.label), seat[0].layout.things[seat[1]].name)
            table = Table(self.free_name(wanted), seat[1] > 0, self.terms)
            self.tables[table.name] = table
            start = self.admit(table, seat, None, start)
            for tie in hosting[seat]:
                start = self.admit(table, self.seat(tie.source), tie, start)
        if start > np.iinfo(ID).max:
            raise BadInput(f"A store holds at most {np.iinfo(ID).max:,} names and rows.")

    def free_name(self, name: str) -> str:
        names = (f"{name} ({copy})" if copy > 1 else name for copy in range(1, len(self.tables) + 2))
        return next(name for name in names if name not in self.tables)

    def admit(self, table: Table, seat: Seat, tie: Tie | None, start: int) -> int:
        sheet, number = seat
        member = self.members[seat] = Member(table, sheet, number, start)
        if tie:
            member.by, member.home, member.adds = self.field(tie.source), self.field(tie.target), tie.kind == "more"
            member.repeats = member.repeats or tie.kind == "join"
            if member.by:
                member.key = member.by if member.home is table.members[0].key else None
            elif tie.target.column == NONE:
                member.key = None
        table.members.append(member)
        for column in member.things.named_by:
            if rows := self.struck.get(member.spot(sheet.fields[column])):
                member.unnamed.update(member.ids[rows].tolist())
        return start + sheet.size

    def find_links(self) -> Iterator[tuple[Field, Link]]:
        for (_, number), member in self.members.items():
            if number and member.by:
                yield member.by, Link(member.table, member.things.name, partial(getattr, member, "ids"))
        for tie in self.ties:
            field, home = self.field(tie.source), self.field(tie.target)
            if tie.kind == "link" and field and home:
                table = self.members[self.seat(tie.target)].table
                yield field, Link(table, tie.label, partial(table.pointed_at, home, field))

    def relations(self) -> Iterator[Relation]:
        """Each goes by its key, `table.header`. Sheets of one table that share a header share the relation."""
        for table in self.tables.values():
            key = f"{table.name}.#"
            table.rows = Relation(
                key, IS_A, [self.cells(key, each, None) for each in table.members if each.adds], self.terms
            )
            table.rows.owner, table.rows.may_repeat = table.name, len(table.rows.parts) > 1
            alike: dict[tuple[str, str], list[tuple[Member, Field]]] = defaultdict(list)
            for member, field in self.columns(table):
                link = self.links.get(field)
                alike[field.heading.header.casefold(), link.table.name if link else ""].append((member, field))
            taken = set()
            for (_, target), columns in alike.items():
                member, field = columns[0]
                key = f"{table.name}.{field.heading.header}"
                key += f" ({member.things.name})" * (key in taken)
                taken.add(key)
                relation = Relation(key, field.heading.header, [self.cells(key, *each) for each in columns], self.terms)
                relation.owner, relation.target = table.name, target
                relation.label = self.links[field].label if target else field.heading.label
                relation.joins = bool(target) and member.repeats and field.heading.of == 0
                yield relation

    def columns(self, table: Table) -> Iterator[tuple[Member, Field]]:
        for member in table.members:
            for field in member.sheet.fields:
                describes = self.members.get((member.sheet, field.heading.of)) is member
                if describes and not (member.home and field is member.by and not member.adds):
                    yield member, field

    def cells(self, key: str, member: Member, field: Field | None) -> Cells:
        link = self.links.get(field) if field else None
        batch = self.batches[member.sheet.batch]
        retired = [row for spot in {member.spot(None), member.spot(field)} for row in self.struck.get(spot, ())]
        return Cells(key, member, field, batch, retired, link.targets if link else None)

    def naming(self) -> dict[Field, Member]:
        """The columns whose cells are what things are called: names, and keys that are text."""
        return {
            field: member
            for member in self.members.values()
            for field in member.naming
            if member.table.name in self.tables and (field not in self.links or field is member.by)
        }
