"""What is in a place is in every place that holds that one: to be born in a city is to be born on its continent.

These are the only hops between triples that may go unspoken beside a spoken one.
"""

from collections.abc import Collection
from functools import cache

from veridic.facts.values import terms
from veridic.facts.view import Role
from veridic.language.entries import Path, end_of, reverse
from veridic.language.sorts import Fit, Sorts
from veridic.reasoning.grounding import frames
from veridic.reasoning.phrases import HEAD, Link, Phrase
from veridic.reasoning.readings import Branch

DEEPEST = 3
INSIDE = ("in", "from", "through")


class Places:
    def __init__(self, sorts: Sorts) -> None:
        self.sorts = sorts
        self.outward = cache(self.find_outward)

    def beyond(self, role: Role, hints: tuple[Role, ...], phrase: Phrase, other: Phrase, link: Link) -> list[Path]:
        """From one end of a spoken step to the phrase on that side, which has these `hints`."""
        sorts, holding = self.sorts, self.sorts.placing("in")
        own, others = (link.far, link.near) if phrase is link.phrase else (link.near, link.far)
        if role in holding and others in INSIDE and self.nests_in_itself(role):
            asked = has_class(phrase) or link.claimed or link.negated
            if has_class(other) or (asked and self.holds_places(other, role)):
                return [reverse((role,) * depth) for depth in range(1, DEEPEST + 1)]
        elif own in INSIDE and role[1] and sorts.usually(role, "place") and (nested := self.nested(role, phrase)):
            return nested
        if not hints or sorts.any_fit(hints, role) is Fit.YES or not sorts.value_kind(end_of((role,))).is_term:
            return []
        if own in INSIDE and sorts.usually(role, "place") and (role[1] or link.word):
            return self.outward((role,), holding, hints)
        if role not in holding or not (other.name or other.nouns):  # "where" alone wants the nearest place
            return []
        if others in INSIDE:
            return list(map(reverse, self.outward(hints, sorts.placing(others) + holding, (role,))))
        places = tuple(hint for hint in hints if sorts.usually(hint, "place"))
        return list(map(reverse, self.outward(places, holding, (role,))))

    def nests_in_itself(self, hop: Role) -> bool:
        return hop in self.sorts.profile(end_of((hop,)))

    def holds_places(self, phrase: Phrase, hop: Role) -> bool:
        """Whether it names a place in which lie others that hold something in their turn."""
        relation = self.sorts.view.relations[hop[0]]
        inner = relation.follow(terms(sorted(things_named(phrase))), not hop[1]).values
        return len(relation.follow(inner, not hop[1]).values) > 0

    def nested(self, role: Role, outer: Phrase) -> list[Path]:
        """Where one relation leads from a street to a continent, each depth is tried."""
        held = self.sorts.bearers(things_named(outer)).roles
        return [
            (hop,) * depth
            for hop in self.sorts.placing("in")
            if self.nests_in_itself(hop) and self.takes(role, hop) and role != end_of((hop,))
            if has_class(outer) or (end_of((hop,)) in held and role not in held)
            for depth in range(1, DEEPEST + 1)
        ]

    def find_outward(self, starts: tuple[Role, ...], first: tuple[Role, ...], ends: tuple[Role, ...]) -> list[Path]:
        """The shortest paths that begin with one of the `first` hops, and go on to ever wider places."""
        sorts = self.sorts
        paths: list[Path] = [(hop,) for hop in dict.fromkeys(first) if any(self.takes(role, hop) for role in starts)]
        for _ in range(DEEPEST):
            if found := [path for path in paths if sorts.any_fit(ends, end_of(path)) is Fit.YES]:
                return found
            paths = [
                (*path, hop)
                for path in paths
                for hop in sorts.placing("in")
                if hop not in path and self.takes(end_of(path), hop)
            ]
        return []

    def takes(self, role: Role, hop: Role) -> bool:
        return (
            self.sorts.value_kind(role).is_term and hop in self.sorts.profile(role) and bool(self.sorts.fit(role, hop))
        )

    def is_in_itself(self, link: Link, near: Phrase) -> bool:
        """The city that a capital is in is that capital, and so is where it is."""
        if link.near != "in" or not (near.ask and frames.is_light(link)) or near.name or link.phrase.name:
            return False
        where = ["city"] * (link.far != HEAD and not near.nouns)
        kinds = [kind for noun in near.nouns if not noun.value.narrow for kind in noun.value.kinds] or where
        ends = [end_of(entry.path) for noun in link.phrase.nouns[:1] for entry in noun.value.entries]
        return any(
            self.sorts.vocabulary.is_a(kind, "place") and kind != "place" and self.sorts.usually(end, kind)
            for kind in kinds
            for end in ends
            if not self.sorts.view.relations[end[0]].owner
        )


def to_wider_place(branch: Branch, sorts: Sorts) -> bool:
    """Whether the branch's unspoken hops, if it has any, are of this sort."""
    return len(branch.steps) > 1 and not any(sorts.view.relations[relation].owner for relation, _ in branch.path)


def has_class(phrase: Phrase) -> bool:
    return not phrase.name and any(noun.value.classes for noun in phrase.nouns)


def things_named(phrase: Phrase) -> Collection[int]:
    return phrase.name.value.things if phrase.name and phrase.name.tag == "name" else ()
