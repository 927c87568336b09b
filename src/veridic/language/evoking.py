"""Which relations a concept of the vocabulary is evoked by. A label is read only if it has all of a wording's words."""

from collections.abc import Iterable
from functools import cache

from veridic.language.forms import Rank
from veridic.language.meanings import Meanings
from veridic.language.vocabulary import Vocabulary

Evoker = tuple[str, bool, Rank]
"""A relation, whether it means the concept backwards, and how closely."""


class Evoking:
    def __init__(self, vocabulary: Vocabulary, meanings: Meanings) -> None:
        """Every relation is to be added before any concept is asked for."""
        self.vocabulary, self.concepts, self.meanings = vocabulary, vocabulary.concepts, meanings
        self.order = {name: at for at, name in enumerate(meanings)}
        self.by_root: dict[str, set[str]] = {}
        self.known: dict[str, set[str]] = {}
        self.supplied = {"of", *vocabulary.stand_ins}
        """Words that a label can be read with though it lacks them: `birth_city` is a "birth place"."""
        self.of = cache(self.find_evokers)

    def add_unread(self, relation: str, roots: Iterable[str]) -> None:
        for root in roots:
            self.by_root.setdefault(root, set()).add(relation)

    def add_read(self, relation: str) -> None:
        """For one whose meaning rests on more than its label: on its unit, or on its table."""
        for concept, _, _ in self.meanings[relation].concepts:
            self.known.setdefault(concept.name, set()).add(relation)

    def find_evokers(self, name: str) -> list[Evoker]:
        """In the order of the schema. What evokes a father evokes a parent too."""
        parts = (each.name for each in self.concepts.splits if each.definition[0] == name)
        relations = self.known.get(name, set()).union(*map(self.candidates, (name, *parts)))
        return [
            (relation, backwards, rank)
            for relation in sorted(relations, key=self.order.__getitem__)
            for concept, backwards, rank in self.meanings[relation].concepts
            if concept.name == name
        ]

    def candidates(self, name: str) -> set[str]:
        found: set[str] = set()
        if self.by_root.keys().isdisjoint(self.concepts.first_words.get(name, ())):
            return found
        for first, forms in self.concepts.named(name).forms_by_word.items():
            for form in forms if first in self.by_root else ():
                others = (self.by_root.get(word, ()) for word in form.wording[1:] if word not in self.supplied)
                found.update(self.by_root[first].intersection(*others) if form.frame in ("noun", "verb") else ())
        return found

    def worded_by(self, word: str) -> set[str]:
        """The relations for which the vocabulary may have a wording that begins with this word."""
        general = (each for each, others in self.vocabulary.stand_ins.items() if word in others)
        names = (name for each in (word, *general) for name in self.concepts.by_first_word.get(each, ()))
        return {relation for name in names for relation, _, _ in self.of(name)}
