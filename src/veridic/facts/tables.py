"""Classes whose things are rows. Their ids lie above the dictionary's, and last only as long as a view.

A thing's id is that of the first row that speaks of it, so a table that stands alone needs no index to be read.
"""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from veridic.facts.indexing import Finder
from veridic.facts.layouts import NONE, Spot
from veridic.facts.segments import Field, Sheet
from veridic.facts.terms import Terms
from veridic.facts.values import ALL, ID, Array, Kind, Values, aligned, joined, number, terms

if TYPE_CHECKING:
    from veridic.facts.relations import Relation

Role = tuple[str, bool]
"""A relation's name, and whether this is its object side."""

WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")


class Member:
    """The rows of one sheet, as they speak of the things of one table."""

    def __init__(self, table: "Table", sheet: Sheet, number: int, start: int) -> None:
        self.number, things = number, sheet.layout.things[number]
        self.table, self.sheet, self.things, self.start = table, sheet, things, start
        self.by, self.key, self.shown = map(sheet.field, (things.by, things.key, things.shown))
        self.home: Field | None = None
        """The column of the table's first sheet in which the values of `by` are looked up."""
        self.adds = True
        """Whether a thing that only this sheet has belongs to the class."""
        self.repeats = self.by is not None
        self.by_shows = True
        """Whether the values of `by` may stand for names."""
        self.unnamed: set[int] = set()
        """The things whose name was retired."""

    def conceal(self, granted: Container[Field | None]) -> None:
        """A column that is not in view names nothing."""
        parts = list(map(self.sheet.field, self.things.named_by))
        self.shown = self.shown if all(part in granted for part in parts or [self.shown]) else None
        self.key = self.key if self.key in granted else None
        self.by_shows = self.by in granted

    @property
    def naming(self) -> list[Field]:
        """In order of preference."""
        return [field for field in (self.shown, self.key, self.by if self.by_shows else None) if field]

    def names(self, field: Field, term: int) -> bool:
        return field is not self.shown or term not in self.unnamed

    @cached_property
    def own_ids(self) -> Array:
        return np.arange(self.start, self.start + self.sheet.size, dtype=ID)

    @cached_property
    def ids(self) -> Array:
        """The thing that each row is about."""
        if self.by is None:
            return self.own_ids
        if self.home is None:
            at = self.by.filled
            return Finder(self.by.values(at), self.own_ids[at]).find(self.by.values(ALL), self.own_ids)
        return self.table.pointed_at(self.home, self.by, self.own_ids)

    def spot(self, field: Field | None) -> Spot:
        return Spot(self.sheet.batch, self.sheet.number, self.number, field.number if field else NONE)

    def named(self, field: Field, value: Values) -> list[int]:
        at = field.filled
        (stored, sought), _ = aligned([field.values(at), value])
        hits = np.flatnonzero(stored == sought[0])
        hits = hits if isinstance(at, slice) else at[hits]
        return list(dict.fromkeys((hits + self.start if self.by is None else self.ids[hits]).tolist()))


class Table:
    rows: "Relation"
    """The facts that say which things it has."""

    def __init__(self, name: str, implied: bool, terms: Terms) -> None:
        self.name, self.implied, self.terms = name, implied, terms
        self.members: list[Member] = []
        self.key = ""
        self.named_by: tuple[str, ...] = ()
        """The relations whose values make up a thing's name. `key` names a relation too."""
        self.roles: list[Role] = []

    @property
    def start(self) -> int:
        return self.members[0].start

    @property
    def size(self) -> int:
        return self.rows.size()

    @cached_property
    def is_keyed(self) -> bool:
        return all(member.key for member in self.members if member.adds)

    @property
    def is_named(self) -> bool:
        first = self.members[0]
        return bool(first.shown or first.key or first.by)

    def pointed_at(self, home: Field, field: Field, otherwise: Array | None = None) -> Array:
        """The thing that each cell of a column names. A value that names none stays a thing of its own."""
        first = self.members[0]
        pool = [(home, first.ids), *((each.by, each.own_ids) for each in self.members if each.home is home and each.by)]
        alike = all(each.heading.kind is field.heading.kind for each, _ in pool)
        *keys, wanted = (
            values if alike else self.terms.as_texts(values)
            for values in (*(each.values(each.filled) for each, _ in pool), field.values(ALL))
        )
        finder = Finder(joined(keys), np.concatenate([ids[each.filled] for each, ids in pool]))
        found = finder.find(wanted, np.full(len(wanted), NOBODY, ID) if otherwise is None else otherwise)
        if len(loose := np.flatnonzero(found == NOBODY)):
            found[loose] = self.terms.as_texts(wanted.take(loose)).data
        return found

    def place(self, term: int) -> tuple[Member, int]:
        member = next(member for member in reversed(self.members) if member.start <= term)
        return member, term - member.start

    def cell(self, field: Field | None, row: int) -> str:
        if field is None or (field.present is not None and not field.present[row]):
            return ""
        return self.terms.show(field.values(slice(row, row + 1)))[0]

    def key_of(self, term: int) -> str:
        """`Invoice#98`, by the row's key or else its place. A blank key in a keyed table gives `Invoice##7`."""
        member, row = self.place(term)
        key = self.cell(member.key, row) if self.is_keyed else ""
        return f"{self.name}#{key or '#' * self.is_keyed + str(term - self.start + 1)}"

    def name_of(self, term: int) -> str:
        member, row = self.place(term)
        names = (self.cell(field, row) for field in member.naming if member.names(field, term))
        return next(filter(None, names), "") or f"{self.name} row {member.sheet.lines[row]}"

    def keyed(self, key: str) -> Iterator[int]:
        """The rows for which `key_of` gives this after the table's name and its `#`."""
        place = key.removeprefix("#") if self.is_keyed else key
        if (place != key or not self.is_keyed) and WHOLE_NUMBER.fullmatch(place):
            member, last = self.members[-1], self.start + int(place) - 1
            if self.start <= last < member.start + member.sheet.size and self.key_of(last) == f"{self.name}#{key}":
                yield last
        for member in self.members if self.is_keyed else ():
            if member.key and member.key.heading.kind is Kind.TEXT:
                yield from member.named(member.key, terms([self.terms.intern(key)]))
            elif member.key and WHOLE_NUMBER.fullmatch(key):
                yield from member.named(member.key, number(Fraction(key)))

    def has(self, term: int) -> bool:
        """Whether the row is the first for its thing, and was neither retired nor erased."""
        if all(part.whole for part in self.rows.parts) and len(self.members) == 1:
            return True
        member, row = self.place(term)
        if member.adds:
            return bool(len(self.rows.follow(terms([term])).values))
        return bool(member.ids[row] == term and (member.sheet.present is None or member.sheet.present[row]))


NOBODY = np.iinfo(ID).min


class Tables(dict[str, Table]):
    """By name, in the order of their ids."""

    @cached_property
    def starts(self) -> tuple[list[int], list[Table]]:
        return [table.start for table in self.values()], list(self.values())

    def describe(self, relations: list["Relation"], names: dict[Field, str]) -> None:
        """Tell each table of its relations, once those have their final names."""
        for relation in relations:
            for name, side in ((relation.owner, False), (relation.target, True)):
                if name:
                    self[name].roles.append((relation.name, side))
        for table in self.values():
            first = table.members[0]
            own = {each.number: names[each] for each in first.sheet.fields if (names.get(each), False) in table.roles}
            table.key = own.get(first.things.key, "")
            table.named_by = tuple(own[number] for number in first.things.named_by if first.shown and number in own)

    def holding(self, term: int) -> Table | None:
        starts, tables = self.starts
        return tables[bisect_right(starts, term) - 1] if starts and term >= starts[0] else None

    def keyed(self, key: str) -> tuple[int, ...]:
        for cut in (match.start() for match in re.finditer("#", key)):
            if table := self.get(key[:cut]):
                return tuple(filter(table.has, dict.fromkeys(table.keyed(key[cut + 1 :]))))
        return ()

    def row_numbers(self, ids: Array) -> Array:
        """From 1, or 0 for a thing that is no row."""
        starts = np.array([np.iinfo(ID).min, *self.starts[0]], np.int64)
        table = starts.searchsorted(ids, "right") - 1
        return np.where(table > 0, ids - starts[table] + 1, 0)
