"""Hops that no word names. One is allowed only as the shortest way to join two phrases of known sorts."""

from collections.abc import Iterator
from functools import cache

from veridic.facts.view import Role
from veridic.language.lexicon import Path, end_of
from veridic.language.sorts import Fit, Sorts
from veridic.language.vocabulary import AGENT, PATIENT, SUBJECT
from veridic.reasoning.phrases import GROUP, HEAD, IS, MODIFIER, OWNER, Link, Phrase
from veridic.reasoning.readings import Branch, Part, Step

Hints = tuple[Role, ...]
"""Roles, any of which a phrase's things could have."""

PLAIN_SLOTS = {HEAD, SUBJECT, AGENT, PATIENT, OWNER, MODIFIER, GROUP}


class Bridges:
    def __init__(self, sorts: Sorts) -> None:
        self.sorts, self.lexicon, self.view = sorts, sorts.lexicon, sorts.view
        self.between = cache(self.find_between)

    def hints(self, phrase: Phrase) -> Hints:
        """What a phrase's own words say of its sort. Empty where they say nothing."""
        if phrase.options:
            return tuple(dict.fromkeys(role for option in phrase.options for role in self.hints(option)))
        if phrase.name and phrase.name.tag == "name":
            return tuple(sorted({role for term in phrase.name.value.things for role in self.view.roles(term)}))
        for noun in phrase.nouns:
            roles = [role for key in noun.value.classes for role in self.sorts.class_roles(key)]
            roles += [] if roles else [end_of(entry.path) for entry in noun.value.entries if noun.value.names_relation]
            roles += [] if roles else [role for kind in noun.value.kinds for role in self.sorts.kind_roles(kind)]
            if roles:
                return tuple(dict.fromkeys(roles))
        return ()

    def across(self, link: Link, near: Phrase, arrival: Role | None) -> list[Path]:
        if IS in (link.near, link.far):
            return self.classifying(link, near)
        slots = {link.near, link.far} - PLAIN_SLOTS
        if not slots <= self.lexicon.language.sets["loose_preps"]:
            return []
        ours, theirs = (arrival,) if arrival else self.hints(near), self.hints(link.phrase)
        if not (ours and theirs):
            return []
        neutral = slots <= self.lexicon.language.sets["neutral_preps"]
        return [
            path for path in self.between(ours, theirs) if neutral or not self.lexicon.meanings[path[0][0]].concepts
        ]

    def classifying(self, link: Link, near: Phrase) -> list[Path]:
        """ "a midfielder" has that position; "what is X" asks for its type."""
        value = link.phrase if link.far == IS else near
        if value.asks and not value.nouns and not value.word("how_many", "how_much"):
            wh = value.word("wh")
            roles = [(relation.name, True) for relation in self.view.types if wh and wh.value == "thing"]
        else:
            roles = [] if value.nouns else list(filter(self.lexicon.classifies, self.hints(value)))
        return [((relation, link.far != IS),) for relation, _ in roles]

    def find_between(self, ours: Hints, theirs: Hints) -> list[Path]:
        starts = dict.fromkeys(role for own in ours for role in self.sorts.alike(own))
        return [
            (role,)
            for role in starts
            if not self.lexicon.meanings[role[0]].has("spoken")
            and self.sorts.any_fit(theirs, end_of((role,))) is Fit.YES
        ]

    def rivals(self, near: Part, branch: Branch) -> list[Path]:
        """Every unspoken path that could stand where this branch has one."""
        arrival = near.roles[0] if len(near.roles) > len([b for b in near.branches if b.steps]) else None
        paths = self.across(branch.link, near.phrase, arrival)
        return [branch.path] if IS in (branch.link.near, branch.link.far) and branch.path in paths else paths

    def extended(self, step: Step, link: Link, near: Phrase) -> Iterator[tuple[Step, ...]]:
        yield from ()
