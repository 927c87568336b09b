"""How like each relation some words are, by the word table. It ranks suggestions, and never licenses a word."""

from functools import lru_cache

from veridic.language.grammar_words import Wording
from veridic.language.lexicon import Lexicon
from veridic.vectors.words import Choices, word_table

NEAREST = 8
CHANCE = 0.15
"""Unrelated words come this close."""


def wordings(relation: str, lexicon: Lexicon) -> frozenset[Wording]:
    sure = (entry.form for entry in lexicon.proposed_for(relation) if not entry.unsure)
    telling = (form.wording for form in sure if form.frame != "prep" and not lexicon.language.is_idle(form.wording))
    return frozenset((lexicon.meanings[relation].label.words, *telling))


@lru_cache(4)
def encoded(relations: tuple[tuple[str, frozenset[Wording]], ...]) -> Choices[str]:
    """Most changes to a store leave its wordings as they were."""
    return word_table().among({name: sorted(map(" ".join, own)) for name, own in relations})


class Likeness:
    def __init__(self, lexicon: Lexicon) -> None:
        view = lexicon.view
        names = (name for name, relation in view.relations.items() if relation not in view.naming)
        self.choices = encoded(tuple((name, wordings(name, lexicon)) for name in names))
        self.of = lru_cache(1 << 12)(self.find_nearest)

    def find_nearest(self, text: str) -> dict[str, float]:
        """The nearest first."""
        return {name: near for name, near in self.choices.nearest(text, NEAREST) if near > CHANCE}
