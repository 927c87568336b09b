"""The view: all that one request may know of the store. Names, schema and facts are read through it alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any
from zlib import crc32

import numpy as np
from msgspec import Struct

from veridic.facts import reserved
from veridic.facts.history import Snapshot
from veridic.facts.relations import Part, Relation, show_plain
from veridic.facts.segments import Column, Segment
from veridic.facts.spelling import is_iri, label_words, own_name, skeleton
from veridic.facts.terms import Terms
from veridic.facts.values import Array, Kind, Values, terms

REMEMBERED = 1 << 17


class Scope(Struct, frozen=True, omit_defaults=True):
    """Which facts are in view. None sets no limit."""

    relations: frozenset[str] | None = None
    sources: frozenset[str] | None = None


class Fact(Struct, frozen=True, gc=False):
    subject: str
    relation: str
    object: str
    source: str


Role = tuple[str, bool]
"""A relation's name, and whether this is its object side."""


class View:
    def __init__(self, segments: Sequence[Segment], snapshot: Snapshot, scope: Scope) -> None:
        self.segments, self.snapshot, self.scope = segments, snapshot.hash, scope
        self.terms = Terms(segments)
        self.batches = {
            number: batch
            for number, batch in snapshot.batches.items()
            if scope.sources is None or batch.source in scope.sources
        }
        self.by_key = self.gather(snapshot)
        self.relations = {relation.name: relation for relation in self.by_key.values()}
        self.holders: dict[Column, tuple[Relation, Part]] = {
            part.column: (relation, part) for relation in self.by_key.values() for part in relation.parts
        }
        self.tables: dict[str, int] = {}
        self.naming = [self.by_key[key] for key in reserved.NAMING if key in self.by_key]
        self.name = lru_cache(REMEMBERED)(self.look_up_name)
        self.roles = lru_cache(REMEMBERED)(self.look_up_roles)
        self.thing = lru_cache(REMEMBERED)(self.look_up_thing)

    def gather(self, snapshot: Snapshot) -> dict[str, Relation]:
        retired, parts = defaultdict(list), defaultdict(list)
        for retirement in snapshot.retired:
            retired[retirement.shape.relation, retirement.shape.kind].append(retirement)
        for segment in self.segments:
            for column in segment.columns:
                key = column.shape.relation
                part = Part(column, self.batches, retired.get((key, column.shape.kind), ()))
                if self.allows(key) and (part.whole or part.size()):
                    parts[key].append(part)
        names = {key: own_name(key) for key in parts}
        uses = Counter(names.values())
        return {
            key: Relation(key, name if uses[name] == 1 else key, parts[key], self.terms) for key, name in names.items()
        }

    def allows(self, key: str) -> bool:
        granted = self.scope.relations
        return granted is None or key in granted or own_name(key) in granted or key in reserved.LABELS

    def relation(self, name: str) -> Relation | None:
        return self.relations.get(name) or self.by_key.get(name)

    def reserved(self, keys: set[str]) -> list[Relation]:
        return [
            relation
            for key, relation in self.by_key.items()
            if relation.kind.is_term and (key if is_iri(key) else " ".join(label_words(key))) in keys
        ]

    @cached_property
    def types(self) -> list[Relation]:
        return self.reserved(reserved.TYPES)

    @cached_property
    def subclasses(self) -> list[Relation]:
        return self.reserved(reserved.SUBCLASSES)

    @cached_property
    def size(self) -> int:
        return sum(relation.size() for relation in self.relations.values())

    def roles_of(self, ids: Array) -> Iterator[tuple[int, Role]]:
        """Each part that these terms play in a live fact, naming aside: which term it is, and the role."""
        for segment in self.segments:
            places, roles = segment.roles(ids)
            for which, role in zip(places.tolist(), roles.tolist(), strict=True):
                held, inverse = self.holders.get(segment.columns[role >> 1]), bool(role & 1)
                if held is None or held[0] in self.naming:
                    continue
                if held[1].whole or len(held[1].find(ids[which : which + 1], inverse)[0]):
                    yield which, (held[0].name, inverse)

    def look_up_roles(self, term: int) -> frozenset[Role]:
        return frozenset(role for _, role in self.roles_of(terms([term]).data))

    def other_names(self, term: int) -> list[str]:
        """Labels first, then aliases."""
        found = (relation.follow(terms([term])).values for relation in self.naming)
        return [text for values in found for text in self.keys(values)]

    def relation_names(self, relation: Relation) -> list[str]:
        """Its label, then its aliases."""
        term = self.terms.find(relation.key) if self.naming else None
        return [own_name(relation.key)] if term is None else [self.name(term), *self.other_names(term)]

    def look_up_name(self, term: int) -> str:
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

    def look_up_thing(self, text: str) -> tuple[int, ...]:
        """The thing with this key, else all that have exactly this name."""
        term = self.terms.find(text)
        if term is not None and self.roles(term):
            return (term,)
        hashes = np.array([crc32(skeleton(text))], np.uint32)
        return tuple(dict.fromkeys(term for _, term, name in self.called(hashes) if name == text))

    def keys(self, values: Values) -> list[str]:
        return list(map(self.terms.key, values.data.tolist())) if values.kind.is_term else show_plain(values)

    def show(self, values: Values) -> list[str]:
        return list(map(self.name, values.data.tolist())) if values.kind.is_term else show_plain(values)

    def cite(self, relation: Relation, facts: Array) -> list[Fact]:
        cited = []
        for part, at in relation.located(facts):
            arrays, unit = part.column.arrays, part.shape.unit
            columns: list[list[Any]] = [self.show(part.subjects(at)), self.show(part.objects(at))]
            columns += [arrays["batches"][at].tolist(), arrays["rows"][at].tolist()]
            cited += [
                Fact(
                    subject, relation.name, f"{value} {unit}" if unit else value, f"{self.batches[batch].source}:{row}"
                )
                for subject, value, batch, row in zip(*columns, strict=True)
            ]
        return cited

    def is_class(self, term: int) -> bool:
        roles = self.roles(term)
        return any((relation.name, True) in roles for relation in self.types + self.subclasses)

    def classes(self, text: str) -> tuple[int, ...]:
        return tuple(filter(self.is_class, self.thing(text)))

    def class_name(self, key: str) -> str:
        return self.name(self.classes(key)[0])

    def kin(self, classes: Array, narrower: bool) -> Array:
        """These classes with all that lie under them, or over them."""
        seen, edge = set(classes.tolist()), classes
        while len(edge):
            reached = (relation.follow(Values(Kind.THING, edge), narrower).values for relation in self.subclasses)
            fresh = {term for values in reached for term in values.data.tolist()} - seen
            seen, edge = seen | fresh, terms(list(fresh)).data
        return terms(sorted(seen)).data
