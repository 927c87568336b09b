"""What sort of thing stands on each side of each relation, and so which hops can follow one another.

Triples have no classes. Two sides are of one sort where the same things stand on both, as a fixed-size sample shows,
or where the vocabulary gives them the same kind.
"""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache, cached_property, lru_cache

from msgspec import Struct

from veridic.facts.values import Kind, Values, terms
from veridic.facts.view import Role
from veridic.language.classes import MOST, SAMPLE
from veridic.language.entries import Entry, Path, end_of
from veridic.language.forms import Rank
from veridic.language.lexicon import Lexicon
from veridic.language.meanings import holds_years
from veridic.language.shares import Shares

OVERLAP = 0.04
NEARLY_ALL = 0.9


class Fit(IntEnum):
    NO = 0
    OPEN = 1
    """Nothing speaks for it or against it."""
    YES = 2


class Kinds(Struct, frozen=True):
    names: tuple[str, ...] = ()
    """The usual one first."""
    firm: bool = False
    """Nothing of another kind is expected."""
    named: bool = False
    """The data's own words say so, and not only the vocabulary's idea of who has such a relation."""


class Sorts:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.view, self.vocabulary = lexicon, lexicon.view, lexicon.vocabulary
        self.classes, self.bearers = lexicon.classes, lexicon.bearers
        self.profile, self.stated = cache(self.find_profile), cache(self.find_stated)
        self.kinds, self.fit, self.of_kind = cache(self.find_kinds), cache(self.find_fit), cache(self.find_of_kind)
        self.alike, self.kind_roles = cache(self.find_alike), cache(self.find_kind_roles)
        self.fan_out, self.placing = cache(self.find_fan_out), cache(self.find_placing)
        self.value_kind, self.usually = cache(self.find_value_kind), cache(self.find_usually)
        self.ends_differ, self.is_symmetric = cache(self.find_ends_differ), cache(self.find_is_symmetric)
        self.thing_of_kind = lru_cache(1 << 16)(self.find_thing_of_kind)
        self.places = cache(self.find_places)
        self.typed = {(relation.name, False) for relation in self.view.types}
        split = (name for each in self.vocabulary.concepts.splits for name, _, _ in lexicon.evoking.of(each.name))
        self.split = {name for name in split if not self.view.relations[name].owner}

    @cached_property
    def roles(self) -> list[Role]:
        names = (name for name, relation in self.view.relations.items() if relation not in self.view.naming)
        return [(name, side) for name in names for side in (False, True)]

    def find_value_kind(self, role: Role) -> Kind:
        return self.view.relations[role[0]].kind if role[1] else Kind.THING

    def is_text_column(self, role: Role) -> bool:
        relation = self.view.relations[role[0]]
        return role[1] and bool(relation.owner) and relation.kind is Kind.TEXT

    def sample(self, role: Role) -> Values:
        return terms(self.view.relations[role[0]].sample(role[1], SAMPLE))

    @cached_property
    def numbered(self) -> list[Role]:
        return list(self.view.role_numbers)

    def find_profile(self, role: Role) -> Shares:
        """The share of the things in this role that have each other role."""
        ids = self.sample(role).data
        return Shares(self.numbered, self.view.role_numbers, self.view.count_roles(ids), len(ids))

    def find_fan_out(self, role: Role) -> float:
        """How many facts a thing in this role has in it, on average."""
        if not self.value_kind(role).is_term:
            return float("inf")
        relation = self.view.relations[role[0]]
        if relation.owner and not relation.joins and role[1]:
            return float("inf")  # by the schema, whatever the first rows show
        sample = self.sample(role)
        return len(self.view.relations[role[0]].follow(sample, role[1]).values) / max(1, len(sample))

    def find_stated(self, role: Role) -> Kinds:
        """What the values, the store's classes, the label or the vocabulary say, in that order."""
        relation, meaning = self.view.relations[role[0]], self.lexicon.meanings[role[0]]
        concepts = [
            c.sides[role[1] != backwards] for c, backwards, rank in meaning.concepts if role[1] or rank <= Rank.SYNONYM
        ]
        labelled = meaning.label.kinds if role[1] else meaning.label.subject_kinds
        kind = self.value_kind(role)
        if not kind.is_term:
            timed = any(self.vocabulary.is_a(name, "time") for name in [*labelled, *sum(concepts, ())])
            year = kind is Kind.NUMBER and timed and holds_years(relation)
            if kind is Kind.NUMBER and "month" in labelled and len(meaning.label.words) == 1:
                return Kinds(("month",), True)
            return Kinds(("year" if year else "date" if kind is Kind.DATE else kind.value,), True)
        if table := self.classes.table_of(role):
            return Kinds(self.classes.table_kinds(table), bool(self.classes.table_kinds(table)), True)
        if self.view.types and (classes := self.classes.kinds(self.classes.of(self.sample(role)))):
            return Kinds(tuple(classes), True, True)
        names = tuple(dict.fromkeys(name for side in concepts for name in side if name != "..."))
        labelled = [name for name in labelled if not (names and meaning.label.narrow)]
        narrower = tuple(name for name in labelled if not any(self.vocabulary.is_a(own, name) for own in names))
        if narrower and (not names or any(self.vocabulary.is_a(a, b) for a in narrower for b in names)):
            return Kinds(narrower, True, True)
        return Kinds(
            names, bool(concepts) and all(side and side[-1] != "..." for side in concepts), role[1] or bool(labelled)
        )

    def find_kinds(self, role: Role) -> Kinds:
        """A role takes narrower kinds from one that most of its things have too, and other kinds from a surer one."""
        kinds, is_a = self.stated(role), self.vocabulary.is_a
        if self.view.relations[role[0]].owner:
            return kinds
        profile = self.profile(role)
        shared = [(self.stated(other), profile[other]) for other in profile.at_least(MOST)[:24]]
        for theirs, share in sorted(shared, key=lambda pair: (not pair[0].named, -pair[1])):
            if not theirs.firm:
                kinds = Kinds(theirs.names) if theirs.names and not kinds.names and share >= NEARLY_ALL else kinds
                continue
            narrower = (
                not kinds.firm
                or is_a(theirs.names[0], kinds.names[0])
                or (theirs.named and theirs.names[0] in kinds.names)
            )
            if narrower and share < NEARLY_ALL:
                kinds = Kinds(tuple(dict.fromkeys(theirs.names[:1] + kinds.names)), kinds.firm, kinds.named)
            elif (narrower and not (kinds.firm and len({*theirs.names[1:]} - {*kinds.names}) >= len(kinds.names))) or (
                theirs.named
                and not kinds.named
                and not any(self.vocabulary.may_be(a, b) for a in kinds.names for b in theirs.names)
            ):
                kinds = theirs
        return kinds

    def find_fit(self, one: Role, other: Role) -> Fit:
        """Whether one thing could have both roles."""
        kind, other_kind = self.value_kind(one), self.value_kind(other)
        if not (kind.is_term and other_kind.is_term):
            return Fit.YES if kind is other_kind else Fit.NO
        tables = self.classes.table_of(one), self.classes.table_of(other)
        if any(tables) and all(self.view.relations[role[0]].owner for role in (one, other)):
            return Fit.YES if tables[0] == tables[1] else Fit.NO
        overlap = max(self.profile(one).get(other, 0), self.profile(other).get(one, 0))
        ours, theirs = self.kinds(one), self.kinds(other)
        if not overlap and len({bool(self.view.relations[role[0]].owner) for role in (one, other)}) > 1:
            return Fit.NO  # a table and triples meet only where they name the same things
        if (
            ours.names
            and theirs.names
            and not any(self.vocabulary.may_be(a, b) for a in ours.names for b in theirs.names)
        ):
            # A few names in common prove nothing against the vocabulary: War is a genre, and a film.
            return Fit.YES if overlap >= MOST else Fit.NO
        same = ours.firm and theirs.firm and ours.names[0] == theirs.names[0]
        if overlap >= OVERLAP or same:
            return Fit.YES
        if self.is_text_column(one) and self.is_text_column(other):
            return Fit.NO
        # The two sides of one relation are of two sorts unless something says otherwise.
        sides = one[0] == other[0] and not self.lexicon.meanings[one[0]].has("symmetric")
        return Fit.NO if sides and not overlap and not (ours.names and theirs.names) else Fit.OPEN

    def telling_roles(self, term: int) -> frozenset[Role]:
        """Things of every sort have a type, so that role says nothing of one that has others."""
        roles = self.view.roles(term)
        return roles - self.typed or roles

    def any_fit(self, roles: Iterable[Role], role: Role) -> Fit:
        """Whether a thing that has these roles could have that one."""
        fits = {self.fit(own, role) for own in roles}
        return Fit.YES if Fit.YES in fits else Fit.NO if Fit.NO in fits else Fit.OPEN

    def find_of_kind(self, role: Role, kind: str) -> Fit:
        """Whether all things in this role are of this kind."""
        kinds, vocabulary = self.kinds(role), self.vocabulary
        if kind == "thing" or (kinds.firm and all(vocabulary.is_a(name, kind) for name in kinds.names)):
            return Fit.YES
        if not self.value_kind(role).is_term or vocabulary.is_a(kind, "value"):
            dated = kinds.names == ("date",) or (kinds.names == ("year",) and kind != "month")
            return Fit.YES if dated and vocabulary.is_a(kind, "time") else Fit.NO
        return Fit.NO if kinds.firm and not any(vocabulary.may_be(name, kind) for name in kinds.names) else Fit.OPEN

    def find_usually(self, role: Role, kind: str) -> bool:
        """Whether the things in this role are of this kind as a rule."""
        return any(self.vocabulary.is_a(name, kind) for name in self.kinds(role).names[:1])

    def find_thing_of_kind(self, term: int, kind: str) -> Fit:
        """The store's classes decide. Failing those, one role that makes sure of it; else one that rules it out."""
        table = self.view.table_of(term)
        classes = self.classes.table_kinds(table) if table else self.classes.kinds([self.classes.of_one(term)])
        if any(self.vocabulary.is_a(name, kind) for name in classes):
            return Fit.YES
        if classes:
            return Fit.OPEN if any(self.vocabulary.may_be(name, kind) for name in classes) else Fit.NO
        fits = {self.of_kind(role, kind) for role in self.view.roles(term)}
        usual = any(self.usually(role, kind) for role in self.view.roles(term))
        return Fit.YES if Fit.YES in fits else Fit.NO if Fit.NO in fits and not usual else Fit.OPEN

    def find_alike(self, role: Role) -> list[Role]:
        """The roles that a thing in this one could well have."""
        usual = self.kinds(role).names[:1]
        likely = (
            other for other in self.roles if other in self.profile(role) or (usual and self.named_as(other, usual[0]))
        )
        return [other for other in likely if self.fit(role, other) is Fit.YES]

    def find_kind_roles(self, kind: str) -> list[Role]:
        """The roles that things of this kind usually have."""
        if self.vocabulary.is_a(kind, "time"):
            return [role for role in self.roles if not self.value_kind(role).is_term and self.of_kind(role, kind)]
        named = [role for role in self.roles if self.named_as(role, kind) and self.usually(role, kind)]
        beside = [other for role in named for other in self.profile(role) if self.usually(other, kind)]
        return list(dict.fromkeys(named + beside))

    def is_within(self, role: Role) -> bool:
        """Whether the hop from this role leads to a place that holds the thing: a city's country."""
        holder = self.kinds(end_of((role,))).names[:1]
        spoken = self.lexicon.meanings[role[0]].has("spoken")
        return (
            not spoken
            and self.usually(role, "place")
            and any("contains" in self.vocabulary.kind_flags[kind] for kind in holder)
            and not role[1]
            and self.ends_differ((role,))
        )

    def find_placing(self, preposition: str) -> tuple[Role, ...]:
        """The hops between triples that lead to a place which a thing is in, or from."""
        hops = (entry.path[0] for entry in self.lexicon.lookup((preposition,), "prep") if len(entry.path) == 1)
        return tuple(
            hop
            for hop in hops
            if not self.view.relations[hop[0]].owner
            and self.usually(end_of((hop,)), "place")
            and not self.lexicon.meanings[hop[0]].has("spoken")
        )

    def find_places(self, hop: Role) -> bool:
        """Whether it is among `placing("in")`, which in a large schema is costly to work out."""
        worded = any(entry.form.wording == ("in",) for entry in self.lexicon.proposed_for(hop[0]))
        return worded and hop in self.placing("in")

    def in_class(self, role: Role, key: str) -> Fit:
        """A sample can never make sure of a class, so only a table's own roles do."""
        if self.view.relations[role[0]].owner:
            return Fit.YES if self.classes.table_of(role) == key else Fit.NO
        return Fit.OPEN if self.value_kind(role).is_term else Fit.NO

    def is_foreign_to(self, role: Role, key: str) -> bool:
        """Whether it is a role in triples that are about none of this table's rows."""
        in_triples = key in self.view.tables and not self.view.relations[role[0]].owner
        return in_triples and all(self.fit(role, own) is Fit.NO for own in self.classes.roles(key))

    def find_ends_differ(self, path: Path) -> bool:
        """Whether it leads to another sort of thing than it starts from, so that types give its direction."""
        return self.fit(path[0], end_of(path)) is not Fit.YES

    def is_personal(self, path: Path) -> bool:
        """Whether it leads to someone, or to a thing of the sort that it starts from."""
        return self.usually(end_of(path), "person") or not self.ends_differ(path)

    def together(self, entry: Entry) -> list[Path]:
        """All the paths that a wording means at once: where the data has fathers and mothers, parents are both."""
        others = self.lexicon.lookup(entry.form.wording, entry.form.frame) if self.split else []
        paths = [e.path for e in others if (e.form, e.only) == (entry.form, entry.only) and e.rank <= Rank.SYNONYM]
        in_parts = entry.path in paths and any(name in self.split for path in paths for name, _ in path)
        return paths if in_parts else [entry.path]

    def find_is_symmetric(self, relation: str) -> bool:
        return (
            self.lexicon.meanings[relation].has("symmetric")
            and self.fit((relation, False), (relation, True)) is not Fit.NO
        )

    def named_as(self, role: Role, kind: str) -> bool:
        """A first sieve that reads no facts, since a schema may have thousands of relations."""
        if table := self.classes.table_of(role):
            return any(self.vocabulary.is_a(name, kind) for name in self.classes.table_kinds(table))
        if role[0] in self.lexicon.strange:
            return False
        meaning = self.lexicon.meanings[role[0]]
        sides = (concept.sides[role[1] != backwards] for concept, backwards, _ in meaning.concepts)
        named = [
            *(meaning.label.kinds if role[1] else meaning.label.subject_kinds),
            *(name for side in sides for name in side[:1]),
        ]
        return any(self.vocabulary.is_a(name, kind) for name in named)
