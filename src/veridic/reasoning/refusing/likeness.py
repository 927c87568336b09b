"""How like each relation some words are, by the word table. It ranks suggestions, and never licenses a word."""

from functools import lru_cache

from veridic.language.lexicon import Lexicon
from veridic.vectors.words import word_table

NEAREST = 8
CHANCE = 0.15
"""Unrelated words come this close."""


class Likeness:
    def __init__(self, lexicon: Lexicon) -> None:
        wordings: dict[str, set[str]] = {name: {" ".join(each.label.words)} for name, each in lexicon.meanings.items()}
        for entry in (entry for known in lexicon.entries.values() for entry in known.values()):
            if len(entry.path) == 1 and entry.form.wording and entry.form.frame != "prep" and not entry.unsure:
                wordings[entry.path[0][0]].add(" ".join(entry.form.wording))
        naming = {relation.name for relation in lexicon.view.naming}
        self.choices = word_table().among({name: sorted(own) for name, own in wordings.items() if name not in naming})
        self.of = lru_cache(1 << 12)(self.find_nearest)

    def find_nearest(self, text: str) -> dict[str, float]:
        """The nearest first."""
        return {name: near for name, near in self.choices.nearest(text, NEAREST) if near > CHANCE}
