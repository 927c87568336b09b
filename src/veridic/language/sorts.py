"""What sort of thing stands on each side of each relation, and so which hops can follow one another.

Triples have no classes. Two sides are of one sort where the same things stand on both, as a fixed-size sample shows,
or where the vocabulary gives them the same kind.
"""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import cache

from msgspec import Struct

from veridic.facts.indexing import positions
from veridic.facts.spelling import label_words
from veridic.facts.values import Kind, Values, terms
from veridic.facts.view import Role
from veridic.language.lexicon import Lexicon, Path, end_of, holds_years
from veridic.language.vocabulary import Rank

SAMPLE = 192
OVERLAP = 0.04
MOST = 0.5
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


class Sorts:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.view, self.vocabulary = lexicon, lexicon.view, lexicon.vocabulary
        self.profile, self.stated, self.kinds = (
            cache(self.find_profile),
            cache(self.find_stated),
            cache(self.find_kinds),
        )
        self.fit, self.of_kind, self.alike = cache(self.find_fit), cache(self.find_of_kind), cache(self.find_alike)
        self.fan_out, self.in_class = cache(self.find_fan_out), cache(self.find_in_class)
        self.class_roles, self.kind_roles = cache(self.find_class_roles), cache(self.find_kind_roles)
        self.subclasses = cache(
            lambda key: set(self.view.kin(terms(self.view.classes(key)).data, narrower=True).tolist())
        )
        self.roles = [
            (name, side)
            for name, r in self.view.relations.items()
            if r not in self.view.naming
            for side in (False, True)
        ]

    def value_kind(self, role: Role) -> Kind:
        return self.view.relations[role[0]].kind if role[1] else Kind.THING

    def sample(self, role: Role) -> Values:
        return terms(self.view.relations[role[0]].sample(role[1], SAMPLE))

    def find_profile(self, role: Role) -> dict[Role, float]:
        """The share of the things in this role that have each other role."""
        ids = self.sample(role).data
        counts = Counter(other for _, other in set(self.view.roles_of(ids)))
        return {other: count / len(ids) for other, count in counts.items()}

    def find_fan_out(self, role: Role) -> float:
        """How many facts a thing in this role has in it, on average."""
        if not self.value_kind(role).is_term:
            return float("inf")
        sample = self.sample(role)
        return len(self.view.relations[role[0]].follow(sample, role[1]).values) / max(1, len(sample))

    def class_kinds(self, things: Values) -> list[str]:
        """The kinds that the store's own classes give to most of these things."""
        found: Counter[str] = Counter()
        for relation in self.view.types:
            for term, count in Counter(relation.follow(things).values.data.tolist()).items():
                words = tuple(label_words(self.view.name(term)))
                nouns = (noun for start in range(len(words)) for noun in self.lexicon.labels.nouns(words[start:]))
                kinds = next(filter(None, (self.lexicon.labels.kinds_named(noun.wording) for noun in nouns)), [])
                found.update(dict.fromkeys(kinds, count))
        return [kind for kind, _ in found.most_common()] if found.total() >= MOST * len(things) else []

    def find_stated(self, role: Role) -> Kinds:
        """What the values, the store's classes, the label or the vocabulary say, in that order."""
        relation, meaning = self.view.relations[role[0]], self.lexicon.meanings[role[0]]
        concepts = [
            c.sides[role[1] != backwards] for c, backwards, rank in meaning.concepts if role[1] or rank <= Rank.SYNONYM
        ]
        labelled = meaning.label.kinds if role[1] else []
        kind = self.value_kind(role)
        if not kind.is_term:
            timed = any(self.vocabulary.is_a(name, "time") for name in [*labelled, *sum(concepts, ())])
            year = kind is Kind.NUMBER and timed and holds_years(relation)
            return Kinds(("year" if year else "date" if kind is Kind.DATE else kind.value,), True)
        if classes := self.class_kinds(self.sample(role)):
            return Kinds(tuple(classes), True)
        names = tuple(dict.fromkeys(name for side in concepts for name in side if name != "..."))
        labelled = [name for name in labelled if not (names and meaning.label.narrow)]
        narrower = tuple(name for name in labelled if not any(self.vocabulary.is_a(own, name) for own in names))
        if narrower and (not names or any(self.vocabulary.is_a(a, b) for a in narrower for b in names)):
            return Kinds(narrower, True)
        return Kinds(names, bool(concepts) and all(side and side[-1] != "..." for side in concepts))

    def find_kinds(self, role: Role) -> Kinds:
        """A role takes narrower kinds from one that most of its things have too."""
        kinds, is_a = self.stated(role), self.vocabulary.is_a
        for other, share in sorted(self.profile(role).items(), key=lambda pair: (-pair[1], pair[0]))[:12]:
            theirs = self.stated(other)
            if share >= MOST and theirs.firm and (not kinds.firm or is_a(theirs.names[0], kinds.names[0])):
                sure = share >= NEARLY_ALL and all(
                    any(is_a(a, b) for b in kinds.names) or not kinds.firm for a in theirs.names
                )
                kinds = theirs if sure else Kinds(tuple(dict.fromkeys(theirs.names[:1] + kinds.names)), kinds.firm)
        return kinds

    def find_fit(self, one: Role, other: Role) -> Fit:
        kind, other_kind = self.value_kind(one), self.value_kind(other)
        if not (kind.is_term and other_kind.is_term):
            return Fit.YES if kind is other_kind else Fit.NO
        overlap = max(self.profile(one).get(other, 0), self.profile(other).get(one, 0))
        ours, theirs = self.kinds(one), self.kinds(other)
        if (
            ours.names
            and theirs.names
            and not any(self.vocabulary.may_be(a, b) for a in ours.names for b in theirs.names)
        ):
            # A few names in common prove nothing against the vocabulary: War is a genre, and a film.
            return Fit.YES if overlap >= MOST else Fit.NO
        same = ours.firm and theirs.firm and ours.names[0] == theirs.names[0]
        return Fit.YES if overlap >= OVERLAP or same else Fit.OPEN

    def any_fit(self, roles: Iterable[Role], role: Role) -> Fit:
        """Whether a thing that has these roles could have that one."""
        fits = {self.fit(own, role) for own in roles}
        return Fit.YES if Fit.YES in fits else Fit.NO if Fit.NO in fits else Fit.OPEN

    def find_of_kind(self, role: Role, kind: str) -> Fit:
        kinds, vocabulary = self.kinds(role), self.vocabulary
        if kind == "thing" or (kinds.firm and all(vocabulary.is_a(name, kind) for name in kinds.names)):
            return Fit.YES
        if not self.value_kind(role).is_term or vocabulary.is_a(kind, "value"):
            dated = kinds.names == ("date",) or (kinds.names == ("year",) and kind != "month")
            return Fit.YES if dated and vocabulary.is_a(kind, "time") else Fit.NO
        return Fit.NO if kinds.firm and not any(vocabulary.may_be(name, kind) for name in kinds.names) else Fit.OPEN

    def usually(self, role: Role, kind: str) -> bool:
        return any(self.vocabulary.is_a(name, kind) for name in self.kinds(role).names[:1])

    def thing_of_kind(self, term: int, kind: str) -> Fit:
        """The store's classes decide. Failing those, one role that makes sure of it; else one that rules it out."""
        classes = self.class_kinds(terms([term]))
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
        return [role for role in self.roles if self.named_as(role, kind) and self.usually(role, kind)]

    def classes_of(self, things: Values) -> list[set[int]]:
        found: list[set[int]] = [set() for _ in range(len(things))]
        for relation in self.view.types:
            matches = relation.follow(things)
            for which, term in zip(
                positions(matches.sources, len(things)).tolist(), matches.values.data.tolist(), strict=True
            ):
                found[which].add(term)
        return found

    def thing_in_class(self, term: int, key: str) -> Fit:
        own = self.classes_of(terms([term]))[0]
        if own & self.subclasses(key):
            return Fit.YES
        wider = any(self.view.classes(key)[0] in self.subclasses(self.view.terms.key(each)) for each in own)
        return Fit.NO if own and not wider else Fit.OPEN

    def find_in_class(self, role: Role, key: str) -> Fit:
        """A sample can never make sure of a class, so the program always checks it."""
        return Fit.OPEN if self.value_kind(role).is_term else Fit.NO

    def find_class_roles(self, key: str) -> list[Role]:
        classes = terms(sorted(self.subclasses(key))[:SAMPLE])
        members = [relation.some_subjects(classes.data, SAMPLE) for relation in self.view.types]
        typing = {relation.name for relation in self.view.types}
        return sorted({role for ids in members for _, role in self.view.roles_of(ids) if role[0] not in typing})

    def ends_differ(self, path: Path) -> bool:
        return self.fit(path[0], end_of(path)) is not Fit.YES

    def is_personal(self, path: Path) -> bool:
        """Whether it leads to someone, or to a thing of the sort that it starts from."""
        return self.usually(end_of(path), "person") or not self.ends_differ(path)

    def is_symmetric(self, relation: str) -> bool:
        return (
            self.lexicon.meanings[relation].has("symmetric")
            and self.fit((relation, False), (relation, True)) is not Fit.NO
        )

    def named_as(self, role: Role, kind: str) -> bool:
        """A first sieve that reads no facts, since a schema may have thousands of relations."""
        meaning = self.lexicon.meanings[role[0]]
        sides = (concept.sides[role[1] != backwards] for concept, backwards, _ in meaning.concepts)
        named = [*(meaning.label.kinds if role[1] else ()), *(name for side in sides for name in side[:1])]
        return any(self.vocabulary.is_a(name, kind) for name in named)
