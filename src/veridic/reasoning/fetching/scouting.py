"""Before a question can be read, its names and relations must be in the store. Scouting fetches what they could be."""

from collections.abc import Iterator

from veridic.facts.values import Kind
from veridic.language.marks import WORDINGS, Question, unrivalled
from veridic.reasoning.fetching.agreement import held, key_of, things_at
from veridic.reasoning.fetching.catalogue import Span, Worded
from veridic.reasoning.fetching.learner import Learner
from veridic.reasoning.fetching.spans import name_spans
from veridic.sources.findings import Want

DEEPEST, WIDEST = 4, 12
"""So many hops are scouted, each from at most so many things. The walk fetches the rest."""


class Scout:
    def __init__(self, learner: Learner, own: Question, general: Question, worded: Worded) -> None:
        """The question is marked twice: by the user's own facts, and by the sources' properties."""
        self.learner, self.identities, self.own, self.general = learner, learner.identities, own, general
        self.worded, self.labels = worded, set[str]().union(*worded.values())
        self.roles = {role for mark in own.all(*WORDINGS) for entry in mark.value.entries for role in entry.path}
        self.spans = name_spans(general, worded)
        self.starts: dict[Span, list[str]] = {}
        self.wants: list[Want] = []

    def forwards(self) -> None:
        """From the names, along the relations that the other words could mean. Then from any further names."""
        for mark in unrivalled([each for each in self.own.all("name") if not each.value.plain]):
            self.starts[mark.start, mark.end] = self.own_things(mark.start, mark.end)
        for span in self.spans:
            if self.is_free(span) and (keys := self.look_up(span)):
                self.starts = {each: own for each, own in self.starts.items() if not overlap(each, span)} | {span: keys}
                self.expand(span)
        if self.spans and not self.starts and not all(each.knows_names for each in self.learner.witnesses):
            name = self.general.words(*self.spans[0])
            self.starts[self.spans[0]], self.identities.names[name] = [name], name
        for span in self.starts:
            self.expand(span)

    def backwards(self) -> None:
        """Then towards the names, and on from what leads to them."""
        for span, keys in self.starts.items():
            labels = [each for each in self.beside(span) if self.learner.homes.properties[each].kind is Kind.THING]
            self.expand(span, list(self.reached([Want(key, label, True) for key in keys for label in labels])))

    def own_things(self, start: int, end: int) -> list[str]:
        view, marks = (
            self.identities.own,
            (each for each in self.own.all("name") if (each.start, each.end) == (start, end)),
        )
        names = {key_of(view, term): view.name(term) for mark in marks for term in list(mark.value.things)[:WIDEST]}
        self.identities.names |= names
        return list(names)

    def is_free(self, span: Span) -> bool:
        """It overlaps no name that was found, unless that is a shorter one of the user's. Ordinary words come last."""
        inside = set(range(*span))
        ordinary = self.general.known >= inside and self.general.stressed.isdisjoint(inside)
        rivals = [(each, keys) for each, keys in self.starts.items() if overlap(each, span)]
        shorter = (
            set(range(*each)) < inside and self.identities.resolved.keys().isdisjoint(keys) for each, keys in rivals
        )
        needless = self.starts and (ordinary and any(overlap(each, span) for each in self.worded))
        return (
            all(shorter)
            and not needless
            and not (rivals and inside - self.general.stressed - self.general.function_words and self.general.stressed)
        )

    def look_up(self, span: Span) -> list[str]:
        name = self.general.words(*span)
        if own := self.own_things(*span):
            return own
        keys = self.identities.resolve(name, self.beside(span))
        self.identities.resolved |= dict.fromkeys(keys, name)
        return keys

    def beside(self, span: Span) -> set[str]:
        return set[str]().union(*(labels for each, labels in self.worded.items() if not overlap(each, span)))

    def expand(self, span: Span, keys: list[str] | None = None) -> None:
        labels, keys = sorted(self.beside(span)), self.starts[span] if keys is None else keys
        hops = {each[0] for each in self.worded if not overlap(each, span)} | {
            each.start
            for each in self.own.all(*WORDINGS)
            if each.value.entries and not overlap((each.start, each.end), span)
        }
        for _ in range(min(DEEPEST, len(hops))):
            wants = [Want(key, label) for key in keys[:WIDEST] for label in labels]
            keys = list(dict.fromkeys([*self.reached(wants), *self.neighbours(keys[:WIDEST])]))

    def reached(self, wants: list[Want]) -> Iterator[str]:
        own, weighing = self.identities.own, self.learner.weighing
        wants = [
            each
            for each in wants
            if each.inverse or not (things_at(own, each.thing or "") and weighing.own(each.thing, each.relation))
        ]
        self.wants += wants
        self.learner.settle(wants)
        return (name for want in wants for each in self.learner.decisions[want].standing for name in each.far.names[:1])

    def neighbours(self, keys: list[str]) -> Iterator[str]:
        """By the user's own facts, in the relations that the question words."""
        own = self.identities.own
        things = [term for key in keys for term in things_at(own, key)]
        roles = self.roles | {role for label in self.labels for role in self.learner.homes[label].own}
        for name in sorted({name for name, _ in roles if own.relations[name].kind.is_term}):
            for value in held(own, things, (name, False), WIDEST) or held(own, things, (name, True), WIDEST):
                self.identities.names[value.names[0]] = value.text
                yield value.names[0]


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
