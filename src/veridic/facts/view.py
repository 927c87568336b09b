"""The view: all that one request may know of the store. Names, schema and facts are read through it alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import product
from zlib import crc32

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from veridic.facts import reserved
from veridic.facts.arranging import Arrangement
from veridic.facts.cells import Cells
from veridic.facts.history import OWN_FILE, Retirement, Snapshot
from veridic.facts.identities import Identities, TriplesAmongRows
from veridic.facts.indexing import positions
from veridic.facts.layouts import Tie
from veridic.facts.lessons import Lesson
from veridic.facts.parts import Triples
from veridic.facts.relations import Relation
from veridic.facts.segments import Column, Field, Segment, Sheet
from veridic.facts.spelling import is_iri, label_words, own_name, skeleton
from veridic.facts.tables import Role
from veridic.facts.terms import Terms
from veridic.facts.values import ID, Array, Kind, Values, show_plain, terms
from veridic.facts.worlds import MAIN

__all__ = ["Fact", "Role", "Scope", "View", "adder_of"]

REMEMBERED = 1 << 17
ADDED_BY = re.compile(r"@[^/]+\.\d+/")


class Scope(Struct, frozen=True, omit_defaults=True):
    """Which facts are in view. None sets no limit."""

    relations: frozenset[str] | None = None
    sources: frozenset[str] | None = None
    added_by: str | None = None
    """Of the sources that users added, only those with this `@ID/` or named in `sources`. Empty for nobody's."""
    world: str | None = None
    """With none, the one that the store was opened in."""
    fetched: bool = False
    """Facts that were admitted from sources are in view beside the user's own."""

    def has(self, source: str) -> bool:
        if source in (self.sources or ()):
            return True
        if self.added_by is not None and (adder := adder_of(source)):
            return adder == self.added_by
        return self.sources is None


class Fact(Struct, frozen=True, gc=False):
    subject: str
    relation: str
    object: str
    source: str


def adder_of(source: str) -> str:
    """`@ID/` for a source that a user added, and nothing for one of the store's own."""
    return found[0] if (found := ADDED_BY.match(source)) else ""


def is_own(relation: Relation) -> bool:
    return any(batch.trust == OWN_FILE for part in relation.parts for batch in part.batches)


def ties_of_one_adder(snapshot: Snapshot) -> tuple[Tie, ...]:
    """Where columns are hidden, a file of guesses must not show which of them a table has."""
    adders = {number: adder_of(batch.source) for number, batch in snapshot.batches.items()}
    return tuple(tie for tie in snapshot.ties if adders.get(tie.source.batch) == adders.get(tie.target.batch))


class View:
    def __init__(self, segments: Sequence[Segment], snapshot: Snapshot, scope: Scope) -> None:
        self.segments, self.snapshot, self.scope = segments, snapshot.hash, scope
        self.world = scope.world or MAIN
        self.taught_by: dict[str | None, list[Lesson]] = {None: []}
        for lesson in (each for each in snapshot.lessons.values() if each.number not in snapshot.shelved):
            self.taught_by.setdefault(lesson.owner, []).append(lesson)
        self.lessons = self.taught_by[None]
        self.terms = Terms(segments)
        self.batches = {number: batch for number, batch in snapshot.batches.items() if scope.has(batch.source)}
        self.is_whole = scope.relations is None and scope.sources is None and len(self.batches) == len(snapshot.batches)
        sheets = [sheet for each in segments for sheet in each.sheets if sheet.batch in self.batches]
        sheets.sort(key=lambda s: (bool(adder_of(self.batches[s.batch].source)), s.batch))  # the first gets the name
        if scope.relations is not None:
            snapshot = replace(snapshot, ties=ties_of_one_adder(snapshot))
        self.sheets = self.granted(sheets, snapshot)
        arrangement = Arrangement(self.sheets, snapshot, self.terms)
        self.tables = arrangement.tables
        self.identities = Identities(list(arrangement.members.values()), self.in_triples)
        self.holders: dict[Column, tuple[Relation, Triples]] = {}
        self.cells: dict[Field, tuple[Relation, Cells]] = {}
        self.by_key = {relation.key: relation for relation in self.gather(snapshot, arrangement)}
        self.name_fields = arrangement.naming()
        self.naming = [self.by_key[key] for key in reserved.NAMING if key in self.by_key]
        for relation in (each for each in self.naming if not (self.allows(each.key, each.label) and is_own(each))):
            del self.by_key[relation.key]  # labels name what is in view, but to list them would name the rest too
        self.relations = {relation.name: relation for relation in self.by_key.values()}
        self.sizes = self.facts_by_batch()
        self.size = sum(self.sizes.values())
        self.name = lru_cache(REMEMBERED)(self.look_up_name)
        self.roles = lru_cache(REMEMBERED)(self.look_up_roles)
        self.thing = lru_cache(REMEMBERED)(self.look_up_thing)
        self.rows_called = lru_cache(REMEMBERED)(self.look_up_rows)

    def gather(self, snapshot: Snapshot, arrangement: Arrangement) -> list[Relation]:
        """A relation goes by its short name unless another has the same. A fetched one never renames the user's."""
        retired = defaultdict(list)
        for retirement in snapshot.retired:
            retired[retirement.shape.relation].append(retirement)
        found = [each for each in arrangement.relations() if self.allows(each.key, each.name)]
        found += self.triples(retired)
        uses, own_uses = (Counter(each.name for each in some) for some in (found, filter(is_own, found)))
        for relation in found:
            if (own_uses if is_own(relation) else uses)[relation.name] > 1:
                relation.name = relation.key
            for part in relation.parts:
                if isinstance(part, Triples):
                    self.holders[part.column] = relation, part
                elif isinstance(part, Cells) and part.field:
                    self.cells[part.field] = relation, part
        if self.scope.relations is not None:
            self.conceal(found)
        self.tables.describe(found, {field: relation.name for field, (relation, _) in self.cells.items()})
        return found

    def triples(self, retired: dict[str, list[Retirement]]) -> list[Relation]:
        parts = defaultdict(list)
        for column in (column for segment in self.segments for column in segment.columns):
            key = column.shape.relation
            own = [each for each in retired.get(key, ()) if each.shape.kind is column.shape.kind]
            given = column, self.batches, own
            part = TriplesAmongRows(*given, self.identities) if self.tables else Triples(*given)
            if (self.allows(key, own_name(key)) or key in reserved.LABELS) and (part.whole or part.size()):
                parts[key].append(part)
        return [Relation(key, own_name(key), found, self.terms) for key, found in parts.items()]

    def allows(self, key: str, name: str) -> bool:
        return self.scope.relations is None or not self.scope.relations.isdisjoint((key, name))

    def granted(self, sheets: list[Sheet], snapshot: Snapshot) -> list[Sheet]:
        """A table of which no column is granted is not there at all, and a link to it stays a plain value."""
        if self.scope.relations is None:
            return sheets
        whole = Arrangement(sheets, snapshot, self.terms)
        owners = {each.owner for each in whole.relations() if self.allows(each.key, each.name)}
        shown = {member.sheet for owner in owners for member in whole.tables[owner].members}
        return [sheet for sheet in sheets if sheet in shown]

    def conceal(self, granted: list[Relation]) -> None:
        for table in list(self.tables.values()):
            for member in table.members:
                member.conceal(self.cells)
            if not any(table.name in (each.owner, each.target) for each in granted):
                del self.tables[table.name]

    def facts_by_batch(self) -> dict[int, int]:
        """A batch of which no relation is granted is left out."""
        if self.scope.relations is None:
            return {number: batch.facts for number, batch in self.batches.items()}
        sizes = Counter[int]()
        for part in (part for relation in self.by_key.values() for part in relation.parts):
            if isinstance(part, Cells):
                sizes[part.member.sheet.batch] += part.size()
            else:
                sizes.update(part.origins(positions(part.everything(), part.length))[0])
        return {number: sizes[number] for number in self.batches if number in sizes}

    def relation(self, name: str) -> Relation | None:
        return self.relations.get(name) or self.by_key.get(name)

    def reserved(self, keys: set[str]) -> list[Relation]:
        return [
            relation
            for key, relation in self.by_key.items()
            if relation.kind.is_term
            and not relation.owner
            and (key if is_iri(key) else " ".join(label_words(key))) in keys
        ]

    @cached_property
    def types(self) -> list[Relation]:
        return self.reserved(reserved.TYPES)

    @cached_property
    def subclasses(self) -> list[Relation]:
        return self.reserved(reserved.SUBCLASSES)

    def in_triples(self, ids: Array) -> Array:
        found = [ids[each.roles(ids)[0]] for each in self.segments if any(c in self.holders for c in each.columns)]
        return np.concatenate([np.empty(0, ID), *found])

    def roles_of(self, ids: Array) -> Iterator[tuple[int, Role]]:
        """Each part that these terms play in a live fact, naming aside: which term it is, and the role.

        A row has all the roles of its table, whichever of its cells are blank.
        """
        if not self.tables:
            yield from self.triple_roles(ids)
            return
        for which, term in enumerate(ids.tolist()):
            table = self.tables.holding(term)
            yield from ((which, role) for role in (table.roles if table else ()))
        yield from self.cell_roles(ids)
        if self.holders:
            own = self.identities.as_rows(ids) == ids
            yield from (found for found in self.triple_roles(self.identities.as_names(ids)) if own[found[0]])

    def triple_roles(self, ids: Array) -> Iterator[tuple[int, Role]]:
        for segment in self.segments:
            places, roles = segment.roles(ids)
            for which, role in zip(places.tolist(), roles.tolist(), strict=True):
                held, inverse = self.holders.get(segment.columns[role >> 1]), bool(role & 1)
                if held is None or held[0] in self.naming:
                    continue
                if held[1].whole or len(held[1].find(ids[which : which + 1], inverse)[0]):
                    yield which, (held[0].name, inverse)

    @cached_property
    def role_numbers(self) -> dict[Role, int]:
        return {role: number for number, role in enumerate(product(self.relations, (False, True)))}

    @cached_property
    def stored_roles(self) -> list[tuple[Array, list[tuple[int, Role]]]]:
        """For each segment: the number of each of its roles, or -1; and the roles of which only some facts are live."""
        found = []
        for segment in self.segments:
            numbers, partly = np.full(2 * len(segment.columns), -1), []
            for at, (column, inverse) in enumerate(product(segment.columns, (False, True))):
                if (held := self.holders.get(column)) and held[0] not in self.naming:
                    if held[1].whole:
                        numbers[at] = self.role_numbers[held[0].name, inverse]
                    elif column.shape.kind.is_term or not inverse:
                        partly.append((at, (held[0].name, inverse)))
            found.append((numbers, partly))
        return found

    def count_roles(self, ids: Array) -> Array:
        """How many of these terms have each role, by its number. A hub may have thousands, so none is listed."""
        has = np.zeros((len(ids), len(self.role_numbers) + 1), np.uint8)
        if self.tables:
            for which, role in self.roles_of(ids):
                has[which, self.role_numbers.get(role, -1)] = 1
        for segment, (numbers, partly) in () if self.tables else zip(self.segments, self.stored_roles, strict=True):
            places, roles = segment.roles(ids)
            has.ravel()[places * has.shape[1] + numbers.take(roles)] = 1  # -1 falls in the spare last column
            for at, role in partly:
                if len(own := places[roles == at]):
                    live = self.holders[segment.columns[at >> 1]][1].find(ids[own], role[1])[0]
                    has[own[live], self.role_numbers[role]] = 1
        return np.asarray(has.sum(0, np.min_scalar_type(len(ids)))[:-1])

    def cell_roles(self, ids: Array) -> Iterator[tuple[int, Role]]:
        """A text that is a row's name, or that a link turns into a row, stands for that row and has no role itself."""
        for which, field in (found for segment in self.segments for found in segment.holding(ids)):
            if field in self.cells and not (field in self.name_fields and self.name_fields[field].naming[0] is field):
                relation, part = self.cells[field]
                if not (part.link or part.retired) or len(relation.follow(terms(ids[which : which + 1]), True).values):
                    yield which, (relation.name, True)

    def look_up_roles(self, term: int) -> frozenset[Role]:
        return frozenset(role for _, role in self.roles_of(terms([term]).data))

    def other_names(self, term: int) -> list[str]:
        """Labels first, then aliases."""
        found = (relation.follow(terms([term])).values for relation in self.naming)
        return [text for values in found for text in self.keys(values)]

    def relation_names(self, relation: Relation) -> list[str]:
        """Its label, then its aliases."""
        term = self.terms.find(relation.key) if self.naming else None
        return [relation.label] if term is None else [self.name(term), *self.other_names(term)]

    def table_of(self, term: int) -> str:
        table = self.tables.holding(term)
        return table.name if table else ""

    def key(self, term: int) -> str:
        return self.terms.key(term) if term < self.terms.end else self.tables[self.table_of(term)].key_of(term)

    def look_up_name(self, term: int) -> str:
        if table := self.tables.holding(term):
            return table.name_of(term)
        key = self.terms.key(term)
        return next(iter(self.other_names(term)), None) or own_name(key) if is_iri(key) else key

    def called(self, hashes: Array) -> Iterator[tuple[int, int, str]]:
        """The things in view that go by a name with one of these hashes: which hash, the thing, and that name."""
        for which, term in self.terms.named(hashes):
            name = own_name(self.terms.key(term))
            if self.roles(term):
                yield which, term, name
            for relation in self.naming:
                for bearer in relation.follow(terms([term]), inverse=True).values.data.tolist():
                    if self.roles(bearer):
                        yield which, bearer, name
            for row in self.rows_called(term) if self.tables else ():
                yield which, row, name

    def look_up_rows(self, text: int) -> tuple[int, ...]:
        fields = (field for segment in self.segments for _, field in segment.holding(terms([text]).data))
        members = [(self.name_fields[field], field) for field in fields if field in self.name_fields]
        found = ((each, field, row) for each, field in members for row in each.named(field, terms([text])))
        return tuple({row: 0 for each, field, row in found if each.table.has(row) and each.names(field, row)})

    def look_up_thing(self, text: str) -> tuple[int, ...]:
        """The thing with this key, else all that have exactly this name."""
        term = self.terms.find(text)
        if term is not None and self.roles(term):
            return (term,)
        hashes = np.array([crc32(skeleton(text))], np.uint32)
        named = (term for _, term, name in self.called(hashes) if name == text)
        return self.tables.keyed(text) or tuple(dict.fromkeys(named))

    def keys(self, values: Values) -> list[str]:
        return list(map(self.key, values.data.tolist())) if values.kind.is_term else show_plain(values)

    def show(self, values: Values) -> list[str]:
        return list(map(self.name, values.data.tolist())) if values.kind.is_term else show_plain(values)

    def cite(self, relation: Relation, facts: Array) -> list[Fact]:
        cited = []
        for part, at in relation.located(facts):
            unit, sheet = f" {part.shape.unit}".rstrip(), f"[{part.sheet}]" if part.sheet else ""
            columns = self.show(part.subjects(at)), self.show(part.objects(at)), *part.origins(at)
            cited += [
                Fact(subject, relation.name, value + unit, f"{self.batches[batch].source}{sheet}:{row}")
                for subject, value, batch, row in zip(*columns, strict=True)
            ]
        return cited

    def is_class(self, term: int) -> bool:
        roles = self.roles(term)
        return any((relation.name, True) in roles for relation in self.types + self.subclasses)

    def classes(self, text: str) -> tuple[int, ...]:
        return tuple(filter(self.is_class, self.thing(text)))

    def class_name(self, key: str) -> str:
        return key if key in self.tables else self.name(self.classes(key)[0])

    def kin(self, classes: Array, narrower: bool) -> Array:
        """These classes with all that lie under them, or over them."""
        seen, edge = set(classes.tolist()), classes
        while len(edge):
            reached = (relation.follow(Values(Kind.THING, edge), narrower).values for relation in self.subclasses)
            fresh = {term for values in reached for term in values.data.tolist()} - seen
            seen, edge = seen | fresh, terms(list(fresh)).data
        return terms(sorted(seen)).data
