"""Names and values in tables, as people shorten them: a surname, "Delta" for Delta Air Lines, "Gentoos".

Triples are left out: there a name is an identity, and one that only begins like another is another.
"""

from collections.abc import Iterator
from functools import cached_property

from msgspec import Struct

from veridic.facts.indexing import factorized
from veridic.facts.spelling import label_words
from veridic.facts.values import Kind, terms
from veridic.language.grammar_words import Wording
from veridic.language.lexicon import Lexicon

MOST_VALUES = 30_000
"""In one column. Among more, a part of a name is too often another's too."""
FEW_VALUES = 60
LONGEST = 8


class Whole(Struct, frozen=True):
    words: Wording
    text: int
    is_name: bool
    is_familiar: bool
    """One of a few categories, or someone's name, so that it is known again even without capitals."""


class ShortNames:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.view, self.language = lexicon, lexicon.view, lexicon.language

    @cached_property
    def index(self) -> dict[str, list[Whole]]:
        index: dict[str, list[Whole]] = {}
        for whole in self.wholes():
            for word in set(whole.words) if 1 < len(whole.words) <= LONGEST else ():
                index.setdefault(word, []).append(whole)
        return index

    def wholes(self) -> Iterator[Whole]:
        view, classes = self.view, self.lexicon.classes
        plain = [field for field, (_, part) in view.cells.items() if not part.link and field not in view.name_fields]
        for field in (field for field in (*view.name_fields, *plain) if field.heading.kind is Kind.TEXT):
            member = view.name_fields.get(field)
            data = field.values(field.filled).data
            texts = factorized(data[:: len(data) // (4 * MOST_VALUES) + 1])[0].tolist()
            kinds = classes.table_kinds(member.table.name) if member else ()
            people = any(self.lexicon.vocabulary.is_a(kind, "person") for kind in kinds)
            repeated = 2 * len(texts) <= len(data)
            if len(texts) <= MOST_VALUES and (member or repeated or not self.is_prose(texts)):
                familiar = people or (len(texts) <= FEW_VALUES and (repeated or bool(member)) and len(texts) > 1)
                yield from (Whole(words_of(view.key(text)), text, bool(member), familiar) for text in texts)

    def is_prose(self, texts: list[int]) -> bool:
        first = self.view.show(terms(texts[:50]))
        return sum(len(text.split()) for text in first) > 4 * len(first)

    def things(self, words: Wording, singled_out: bool) -> list[int]:
        """What these words could be short for. A word that picks out, such as "West", is never left out before them."""
        sets, found = self.language.sets, []
        for typed in dict.fromkeys((*words[:-1], last) for last in (words[-1], *self.language.bases(words[-1], "plural"))):
            for whole in self.index.get(typed[0], ()):
                at = next((at for at in range(len(whole.words)) if whole.words[at : at + len(typed)] == typed), None)
                if at is None or not (singled_out or whole.is_familiar or (len(typed) > 1 and not at)):
                    continue
                at_an_end = not at or at + len(typed) == len(whole.words)
                if (at_an_end or whole.is_familiar) and sets["name_changing"].isdisjoint(whole.words[max(0, at - 1) : at]):
                    found += [(at > 0 and not whole.is_familiar, thing) for thing in self.meant(whole)]
        best = min((late for late, _ in found), default=False)
        return list(dict.fromkeys(thing for late, thing in found if late == best))

    def family(self, things: list[int], words: Wording) -> str:
        """The words that the names of several rows all begin with, as a make's models do. People are no such family."""
        tables = set(map(self.view.table_of, things))
        table = tables.pop()
        personal = table and any(self.lexicon.vocabulary.is_a(k, "person") for k in self.lexicon.classes.table_kinds(table))
        starts = {" ".join(self.view.name(term).lower().split()[: len(words)]) for term in things}
        return starts.pop() if len(things) > 1 and table and not tables and not personal and len(starts) == 1 else ""

    def meant(self, whole: Whole) -> tuple[int, ...]:
        return self.view.rows_called(whole.text) if whole.is_name else (whole.text,) * bool(self.view.roles(whole.text))


def words_of(text: str) -> Wording:
    return tuple(label_words(text.lower()))
