"""How like each relation some words are, by the word table. It ranks suggestions, and never licenses a word."""

from functools import lru_cache

from veridic.language.grammar_words import Wording
from veridic.language.lexicon import Lexicon
from veridic.vectors.ngrams import NgramMemory
from veridic.vectors.spelling import words_of
from veridic.vectors.words import Choices, word_table

Relations = tuple[tuple[str, frozenset[Wording]], ...]
NEAREST, LONGEST_PHRASE = 8, 4
CHANCE = 0.15
"""Unrelated words come this close."""


def wordings(relation: str, lexicon: Lexicon) -> frozenset[Wording]:
    sure = (entry.form for entry in lexicon.proposed_for(relation) if not entry.unsure)
    telling = (form.wording for form in sure if form.frame != "prep" and not lexicon.language.is_idle(form.wording))
    return frozenset((lexicon.meanings[relation].label.words, *telling))


@lru_cache(4)
def encoded(relations: Relations) -> Choices[str]:
    """Most changes to a store leave its wordings as they were."""
    return word_table().among({name: sorted(map(" ".join, own)) for name, own in relations})


@lru_cache(8)
def remembered(relations: Relations, size: int) -> tuple[list[str], NgramMemory]:
    """The wordings of so many words, with the relation of each."""
    known = [(name, wording) for name, own in relations for wording in sorted(own) if len(wording) == size]
    return [name for name, _ in known], NgramMemory(wording for _, wording in known)


class Likeness:
    def __init__(self, lexicon: Lexicon) -> None:
        view = lexicon.view
        names = (name for name, relation in view.relations.items() if relation not in view.naming)
        self.relations = tuple((name, wordings(name, lexicon)) for name in names)
        self.choices = encoded(self.relations)
        self.of = lru_cache(1 << 12)(self.find_nearest)

    def find_nearest(self, text: str) -> dict[str, float]:
        """The nearest first."""
        found = sorted([*self.choices.nearest(text, NEAREST), *self.reworded(text)], key=lambda each: -each[1])
        nearest = dict(reversed(found))
        return {name: nearest[name] for name, near in found if near > CHANCE}

    def reworded(self, text: str) -> list[tuple[str, float]]:
        """The known wordings of which a phrase is a rewording, word for word and in their order."""
        if not 1 < len(words := words_of(text)) <= LONGEST_PHRASE:
            return []
        names, memory = remembered(self.relations, len(words))
        distances, rows = (each[0].tolist() for each in memory.search([words], NEAREST)) if names else ([], [])
        return [(names[row], 1 - far / len(words)) for far, row in zip(distances, rows, strict=True) if row >= 0]
