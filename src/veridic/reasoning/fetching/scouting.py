"""Before a question can be read, its names and relations must be in the store. Scouting fetches what they could be."""

from collections.abc import Iterator
from functools import cache

from veridic.facts.spelling import skeleton
from veridic.facts.values import Kind
from veridic.language.marks import WORDINGS, Question, unrivalled
from veridic.reasoning.fetching.agreement import held, key_of, things_at
from veridic.reasoning.fetching.catalogue import Span, Worded, labelled
from veridic.reasoning.fetching.classes import endpoints, members
from veridic.reasoning.fetching.homes import MINTED
from veridic.reasoning.fetching.learner import Learner
from veridic.reasoning.fetching.spans import is_within_reach, name_spans, spellings
from veridic.sources.findings import Want

DEEPEST, WIDEST = 4, 12
"""So many hops are scouted, each from at most so many things. The walk fetches the rest."""
MOST_TRIED = 3
NOWHERE = (0, 0)


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


class Scout:
    def __init__(self, learner: Learner, own: Question, general: Question, worded: Worded) -> None:
        """The question is marked twice: by the user's own facts, and by the sources' properties."""
        self.learner, self.identities, self.general = learner, learner.identities, general
        self.worded = worded
        self.is_hopeful = bool(worded or endpoints(learner)) and is_within_reach(general, own, worded)
        self.spans, self.members = name_spans(general, worded), cache(lambda: list(members(general, learner)))
        self.own_names = {(each.start, each.end): each for each in own.all("name")}
        self.own_wordings = [each for each in own.all(*WORDINGS) if each.value.entries]
        self.starts: dict[Span, list[str]] = {}
        """The things that each name could mean, by their keys."""
        self.wants: list[Want] = []
        self.settled: set[str] = set()
        """The properties on which the user's own facts have spoken, for some thing that was reached."""
        self.met: dict[bytes, list[str]] = {}
        """The things that the claims led to, by their names."""

    @property
    def labels(self) -> set[str]:
        return {label for each in self.worded.values() for label in each if label in self.learner.homes.properties}

    @property
    def progress(self) -> object:
        """While this stays the same, so would a walk."""
        return len(self.learner.decisions), len(self.identities.resolved), self.labels

    def forwards(self) -> None:
        """From each name, along the relations that the other words could mean."""
        marks = unrivalled([each for each in self.own_names.values() if not each.value.plain])
        self.starts = {(each.start, each.end): self.own_things((each.start, each.end)) for each in marks}
        if self.general.all("wh", "which", "how_many") and self.has_a_stranger():
            self.starts = {}
            return
        for span in filter(self.is_open, self.spans):
            if keys := self.own_things(span) or self.resolved(span):
                self.start_from(span, keys)
        if self.spans and not self.starts and self.has_a_model:
            name = self.general.words(*self.spans[0])
            self.starts[self.spans[0]], self.identities.names[name], self.identities.resolved[name] = [name], name, name
        for span, keys in self.starts.items():
            self.expand(span, keys)

    def has_a_stranger(self) -> bool:
        """A word with a capital that is part of no name anywhere. A model would take it, if it is in the only name."""
        strangers = self.general.stressed - self.general.known.union(*(range(*each) for each in self.own_names))
        if self.has_a_model and self.spans and strangers <= set(range(*self.spans[0])):
            return False
        while strangers:
            around = [each for each in self.spans if each[0] <= min(strangers) < each[1]][:MOST_TRIED]
            if not (found := next(filter(self.is_a_name, around), None)):
                return True
            strangers -= set(range(*found))
        return False

    def is_a_name(self, span: Span) -> bool:
        witnesses = [each for each in self.learner.witnesses if each.knows_names]
        return any(each.find(name) for name in spellings(self.general, span) for each in witnesses)

    @property
    def has_a_model(self) -> bool:
        return not all(each.knows_names for each in self.learner.witnesses)

    def longer(self) -> None:
        """From a name that takes in one of those, with words that seemed to be no part of it."""
        for span in self.spans:
            inner = [each for each in self.starts if overlap(each, span)]
            is_longer = inner and span not in inner and all(span[0] <= start <= end <= span[1] for start, end in inner)
            if is_longer and (keys := self.resolved(span)):
                self.start_from(span, keys)

    def backwards(self) -> None:
        """From the members of the classes that are named, and towards each name and on from what leads to it."""
        if found := self.members():
            self.expand(NOWHERE, found[:: len(found) // WIDEST + 1])
        for span, keys in self.starts.items():
            labels = [each for each in self.beside(span) if self.learner.homes.properties[each].kind is Kind.THING]
            self.expand(span, self.reached([Want(key, label, True) for key in keys for label in labels]))

    def roughly(self) -> None:
        """Where no exact value came, by the relations for rough ones. The answer's reading then says so."""
        rough = {each.approximates: label for label, each in self.learner.homes.properties.items() if each.approximates}
        exact = (each for want, each in self.learner.decisions.items() if want.relation in rough)
        if any(rough.keys() & each for each in self.worded.values()) and not any(each.testimonies for each in exact):
            self.worded = {span: {rough.get(each, each) for each in labels} for span, labels in self.worded.items()}
            for span, keys in self.starts.items():
                self.expand(span, keys)

    def theirs(self) -> None:
        """Where the user's facts have the hop in a relation of their own, the words are left to mean that."""
        self.do_without({each for each in self.settled if self.learner.homes[each].key.startswith(MINTED)})

    def does_without(self, label: str) -> bool:
        """A relation that cannot be listed gives way to one that the words label: `capital of` to `capital`."""
        spans = [span for span, labels in self.worded.items() if label in labels]
        closer = (
            labels - {label} for span, labels in labelled(self.general).items() for one in spans if overlap(span, one)
        )
        if found := any(each & self.labels for each in closer):
            self.do_without({label})
        return found

    def do_without(self, labels: set[str]) -> None:
        self.worded = {span: own - labels for span, own in self.worded.items()}

    def start_from(self, span: Span, keys: list[str]) -> None:
        self.starts = {each: own for each, own in self.starts.items() if not overlap(each, span)} | {span: keys}
        self.expand(span, keys)

    def own_things(self, span: Span) -> list[str]:
        view, things = self.identities.own, self.own_names[span].value.things if span in self.own_names else ()
        names = {key_of(view, term): view.name(term) for term in list(things)[:WIDEST]}
        self.identities.names |= names
        return list(names)

    def is_telling(self, span: Span) -> bool:
        """It has a capital, or a word that nothing knows."""
        return any(at in self.general.stressed or at not in self.general.known for at in range(*span))

    def is_open(self, span: Span) -> bool:
        """Of the names that were found, only the user's give way: to a longer one that takes in telling words."""
        return all(
            self.identities.resolved.keys().isdisjoint(keys)
            and span[0] <= start <= end <= span[1]
            and (self.is_telling((span[0], start)) or self.is_telling((end, span[1])))
            for (start, end), keys in self.starts.items()
            if overlap((start, end), span)
        )

    def resolved(self, span: Span) -> list[str]:
        """Beside another name, ordinary words are a name only where a claim has pointed to it."""
        name = self.general.words(*span)
        keys = self.met.get(skeleton(name), [])
        for spelt in spellings(self.general, span) if self.is_telling(span) or not self.starts else ():
            keys = keys or self.identities.resolve(spelt, self.beside(span))
        self.identities.resolved |= dict.fromkeys(keys, name)
        return keys

    def beside(self, span: Span) -> list[str]:
        return sorted(
            self.labels & {one for each, own in self.worded.items() if not overlap(each, span) for one in own}
        )

    def expand(self, span: Span, keys: list[str]) -> None:
        """As many hops deep as there are wordings."""
        wordings = [*self.worded, *((each.start, each.end) for each in self.own_wordings)]
        for _ in range(min(DEEPEST, len({each[0] for each in wordings if not overlap(each, span)}))):
            wants = [Want(key, label) for key in keys[:WIDEST] for label in self.beside(span)]
            keys = list(dict.fromkeys([*self.reached(wants), *self.neighbours(keys[:WIDEST])]))

    def reached(self, wants: list[Want]) -> list[str]:
        settled = list(filter(self.learner.weighing.is_settled, wants))
        self.settled.update(each.relation for each in settled)
        wants = [each for each in wants if each not in settled]
        self.wants += wants
        self.learner.settle(wants)
        things = [each.far for want in wants for each in self.learner.decisions[want].standing if each.far.names]
        for each in things:
            self.met.setdefault(skeleton(each.text), []).append(each.names[0])
        return [each.names[0] for each in things]

    def neighbours(self, keys: list[str]) -> Iterator[str]:
        """By the user's own facts, in the relations that the question words."""
        own = self.identities.own
        things = [term for key in keys for term in things_at(own, key)]
        paths = [entry.path for mark in self.own_wordings for entry in mark.value.entries]
        paths += [self.learner.homes[label].own for label in self.labels]
        for name in sorted({name for path in paths for name, _ in path if own.relations[name].kind.is_term}):
            for value in held(own, things, (name, False), WIDEST) or held(own, things, (name, True), WIDEST):
                self.identities.names[value.names[0]] = value.text
                yield value.names[0]
