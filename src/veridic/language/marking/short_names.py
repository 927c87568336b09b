"""Names and values in tables, as people shorten them: a surname, "Delta" for Delta Air Lines, one item of a list.

Triples are left out: there a name is an identity, and one that only begins like another is another.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

from veridic.facts.indexing import factorized
from veridic.facts.segments import Field
from veridic.facts.spelling import folded, label_words
from veridic.facts.values import Kind
from veridic.language.columns import Columns
from veridic.language.grammar_words import Wording
from veridic.language.marks import Mark, Sense, Spelling
from veridic.language.texts import SEPARATORS, are_lists

MOST_VALUES = 30_000
"""In one column. Among more, a part of a name is too often another's too."""
FEW_VALUES = 60
LONGEST = 10
SHORTEST_CUT = 4
LONGEST_TITLE = 4
WITH_ASIDE = re.compile(r"([^(\[*†]*[^\s(\[*†])\s*(?:\([^()]*\)|\[[^\[\]]*\]|[*†]+)")


def words_of(text: str) -> Wording:
    return tuple(label_words(text.lower()))


class Texts(Struct, frozen=True, eq=False):
    """The distinct cells of one column."""

    column: str
    texts: dict[int, str]
    are_names: bool
    are_people: bool
    are_familiar: bool
    """A few categories, or people, so that one is known again even without capitals."""
    are_lists: bool


class ShortNames:
    def __init__(self, headers: Columns) -> None:
        self.headers, self.view, self.language = headers, headers.view, headers.language
        self.things, self.family = lru_cache(1 << 10)(self.find_things), lru_cache(1 << 10)(self.find_family)
        self.listing = lru_cache(1 << 10)(self.find_listing)

    @cached_property
    def columns(self) -> list[Texts]:
        view = self.view
        plain = [field for field, (_, part) in view.cells.items() if not part.link and field not in view.name_fields]
        return list(
            filter(
                None, (self.texts_of(each) for each in (*view.name_fields, *plain) if each.heading.kind is Kind.TEXT)
            )
        )

    def texts_of(self, field: Field) -> Texts | None:
        member, held = self.view.name_fields.get(field), self.view.cells.get(field)
        data = field.values(field.filled).data
        ids = factorized(data[: 4 * MOST_VALUES])[0]
        ids = factorized(data)[0] if len(ids) <= MOST_VALUES < len(data) else ids
        if len(ids) > MOST_VALUES:
            return None
        texts = {term: self.view.terms.key(term) for term in ids.tolist()}
        people = bool(member and self.headers.classes.is_of_kind(member.table.name, "person"))
        few = 1 < len(texts) <= FEW_VALUES and (2 * len(texts) <= len(data) or bool(member))
        column = held[0].name if held and held[0].name in self.headers else ""
        lists = not member and bool(column) and are_lists(list(texts.values()))
        prose = not (member or lists or 2 * len(texts) <= len(data)) and sum(map(len, texts.values())) > 30 * len(texts)
        return None if prose else Texts(column, texts, bool(member), people, people or few, lists)

    @cached_property
    def index(self) -> dict[str, list[tuple[Wording, int, Texts]]]:
        index: dict[str, list[tuple[Wording, int, Texts]]] = {}
        for column in self.columns:
            for term, text in column.texts.items():
                words = words_of(text)
                for word in set(words) if 1 < len(words) <= LONGEST else ():
                    index.setdefault(word, []).append((words, term, column))
        return index

    @cached_property
    def items(self) -> dict[Wording, dict[Texts, str]]:
        """For each item of a list in a cell, the columns that have it, and how they spell it."""
        items: dict[Wording, dict[Texts, str]] = {}
        for column in (column for column in self.columns if column.are_lists):
            for parts in map(SEPARATORS.split, column.texts.values()):
                for part in parts if len(parts) > 1 else ():
                    items.setdefault(words_of(part), {})[column] = part
        return items

    @cached_property
    def by_base(self) -> dict[str, list[Wording]]:
        """Categories of one word, by the verb or noun that they are a form of. A building is no form of "build"."""
        texts = (text for column in self.columns if column.are_familiar for text in column.texts.values())
        found: dict[str, list[Wording]] = {}
        for words in {*map(words_of, texts), *self.items}:
            is_noun = words in self.headers.vocabulary.kind_nouns and self.language.bases(words[0], "ing")
            for base in self.headers.words.stems(words[0]) if len(words) == 1 and not is_noun else ():
                found.setdefault(base, []).append(words)
        return found

    @cached_property
    def variants(self) -> dict[tuple[str, str], str]:
        """For a column and a text, a cell that says the same with an aside or a footnote mark."""
        cells = ((each.column, text) for each in self.columns if not each.are_names for text in each.texts.values())
        return {(column, found[1]): text for column, text in cells if (found := WITH_ASIDE.fullmatch(text))}

    @cached_property
    def answers(self) -> dict[str, dict[str, str]]:
        """For each column of a few texts, those that say "yes" or "no" outright, by which they say."""
        found: dict[str, dict[str, str]] = {}
        for column in (each for each in self.columns if each.are_familiar and each.column):
            for text in column.texts.values():
                if said := self.language.meaning(words_of(text), "answer"):
                    found.setdefault(column.column, {})[said] = text
        return found

    def has_few_values(self, column: str) -> bool:
        return any(each.column == column and each.are_familiar and len(each.texts) <= 2 for each in self.columns)

    def is_yes_or_no(self, column: str) -> bool:
        """With some third answer beside them, or it would hold booleans."""
        return len(self.answers.get(column, ())) == 2

    def akin(self, word: str) -> list[Wording]:
        """Renters RENT, a foggy day has Fog, and cancellations are Cancelled."""
        stems = self.headers.words.stems(word)
        stems |= {stem[:-1] for stem in stems if stem[-1:] == stem[-2:-1]}
        return sorted({words for stem in stems if len(stem) > 2 for words in self.by_base.get(stem, ())})

    def cut_short(self, word: str) -> list[Wording]:
        """Categories that are the start of this word, in lower case, and no words themselves: `decid`."""
        starts = (word[:cut] for cut in range(SHORTEST_CUT, len(word) - 1))
        return [(start,) for start in starts if start in self.clipped]

    @cached_property
    def clipped(self) -> set[str]:
        texts = (
            text for each in self.columns if each.are_familiar and not each.are_names for text in each.texts.values()
        )
        return {
            text for text in texts if text.isalpha() and text.islower() and not self.headers.vocabulary.is_word(text)
        }

    def forms(self, words: Wording) -> list[Wording]:
        plurals = self.language.bases(words[-1], "plural")
        return [words, *((*words[:-1], last) for last in plurals if len(last) > 2)]

    def find_listing(self, words: Wording) -> Spelling | None:
        """The test for cells that list these words among their items, if only one column's do."""
        found = next(filter(None, map(self.items.get, self.forms(words) + self.akin(" ".join(words)))), {})
        if len(found) != 1:
            return None
        ((column, item),) = found.items()
        holders = [text for text in column.texts.values() if folded(item) in folded(text)]
        whole_words = all(holds(words_of(text), words_of(item)) is not None for text in holders)
        return self.spelling("contains", item, column) if whole_words and not self.is_denied(holders, item) else None

    def is_denied(self, texts: list[str], item: str) -> bool:
        """ "No garage" has the word in it, and means the opposite."""
        before = (words_of(text)[: holds(words_of(text), words_of(item))][-1:] for text in texts)
        return any(not self.language.sets["name_changing"].isdisjoint(words) for words in before)

    def spelling(self, test: str, text: str, column: Texts) -> Spelling:
        return Spelling(test, text, (Mark("column", 0, 0, Sense((self.headers[column.column],))),))

    def matches(self, words: Wording, singled_out: bool, from_start: bool) -> Iterator[tuple[bool, int, Texts]]:
        """Each text that these could be short for, and whether that is a long shot."""
        for typed in self.forms(words):
            for whole, term, column in self.index.get(typed[0], ()):
                at = holds(whole, typed)
                if (
                    at is None
                    or (at and from_start)
                    or not (singled_out or column.are_familiar or (len(typed) > 1 and not at))
                ):
                    continue
                if column.are_people and typed != words and not singled_out:
                    continue  # "homers" are no Homer
                inside = 0 < at < len(whole) - len(typed)
                if (not inside or len(typed) > 1 or column.are_people) and not self.is_denied(
                    [" ".join(whole)], " ".join(typed)
                ):
                    yield at > 0 and not column.are_familiar, term, column

    def find_things(self, words: Wording, singled_out: bool, from_start: bool) -> tuple[int, ...]:
        """Right after another name, only the start of one counts: "central air" has nothing to do with Forced air."""
        found = list(self.matches(words, singled_out, from_start))
        best = min((late for late, _, _ in found), default=False)
        each = (
            self.view.rows_called(term) if column.are_names else [term] * bool(self.view.roles(term))
            for late, term, column in found
            if late == best
        )
        return tuple(dict.fromkeys(thing for things in each for thing in things))

    def sort_named(self, word: str) -> Spelling | None:
        """Warblers are the rows whose names end in Warbler. But not every bank is called Bank, nor lake Lake."""
        nouns = [noun for noun in self.language.bases(word, "plural") if noun in self.index]
        if len(nouns) != 1 or self.headers.vocabulary.is_word(word):
            return None
        (noun,), found = nouns, self.index[nouns[0]]
        column = found[0][2]
        titles = all(
            own is column and words[-1] == noun and len(words) <= LONGEST_TITLE and own.texts[term][0].isupper()
            for words, term, own in found
        )
        alone = sum(folded(text).endswith(noun) for text in column.texts.values()) == len(found) > 1
        return (
            self.spelling("ends_with", noun, column)
            if titles and alone and column.column and not column.are_people
            else None
        )

    def find_family(self, things: tuple[int, ...], words: Wording) -> Spelling | None:
        """One test that picks out just these from their column. People who share a name are no family of this sort."""
        names = {self.view.name(term) for term in things}
        for column in self.columns if len(names) > 1 else ():
            texts = set(column.texts.values())
            if column.are_lists and names <= texts and not self.is_denied(list(names), " ".join(words)):
                return self.spelling("contains", " ".join(words), column)
            if column.column and not column.are_people and names <= texts:
                for text in (" ".join(typed) for typed in self.forms(words)):
                    for test, holding in (("contains", str.__contains__), ("starts_with", str.startswith)):
                        if {each for each in texts if holding(folded(each), text)} == names:
                            return self.spelling(test, text, column)
        return None


def holds(whole: Wording, part: Wording) -> int | None:
    return next((at for at in range(len(whole)) if whole[at : at + len(part)] == part), None)
