"""Marking a question: every stretch of it that could be a name, a quantity, a wording or a grammar word.

Marks overlap freely. The grammar chooses among them, and the disposer checks the choice.
"""

from collections.abc import Iterator
from copy import copy
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from veridic.language.grammar_words import Wording
from veridic.language.lexicon import Entry
from veridic.language.names import Closeness, Found, name_spans, things_called
from veridic.language.quantities import quantities
from veridic.language.sorts import Sorts
from veridic.language.tokens import QUOTED, Token, normal, tokenize
from veridic.language.vocabulary import Rank, Vocabulary


class Mark(Struct, frozen=True, eq=False):
    tag: str
    start: int
    end: int
    value: Any = ""
    """A `Name`, `Quantity` or `Sense`, or what a grammar word stands for."""


class Name(Struct, frozen=True):
    things: Found
    plain: bool
    """Made of ordinary words, with no capital or quotation mark to show that a name is meant."""
    classifies: bool
    """A value that can act as a noun or an adjective: an occupation, a status."""


class Sense(Struct, frozen=True):
    """All that a noun, verb or adjective could mean here."""

    entries: tuple[Entry, ...] = ()
    form: str = ""
    """How it is inflected."""
    kinds: tuple[str, ...] = ()
    narrow: bool = False
    """It names only some things of its kinds: a footballer, of people."""
    setting: bool = False
    """A noun for a time or a place, which needs no "in": "what year was it built"."""
    personal: bool = False
    """A noun for someone, or for a relation between things of one sort."""
    classes: tuple[str, ...] = ()
    light: tuple[tuple[str, str], ...] = ()
    """The slots in which a verb only joins two phrases."""
    slots: frozenset[str] = frozenset()
    """All that a verb can take."""
    polarity: str = ""
    """"more" or "less", for an adjective that goes the same way with every measure."""

    @property
    def unknown(self) -> bool:
        return not (self.entries or self.kinds or self.classes or self.light)

    @property
    def names_relation(self) -> bool:
        return any(entry.rank <= Rank.SYNONYM for entry in self.entries)


class Question:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, tokens
        self.marks: list[dict[str, list[Mark]]] = [{} for _ in range(len(tokens) + 1)]
        self.known: set[int] = set()
        """The positions that some wording or grammar word covers."""
        self.function_words: set[int] = set()
        self.operator_words: set[int] = set()
        quotes = [match.span() for match in QUOTED.finditer(text)]
        shouted = (
            sum(token.text[0].isupper() for token in tokens) >= sum(token.text[0].isalpha() for token in tokens) > 2
        )
        self.stressed = {
            at
            for at, token in enumerate(tokens)
            if any(first < token.start < last for first, last in quotes)
            or (at and not shouted and token.text[0].isupper() and token.text != "I")
        }
        """The positions that a capital letter or quotation marks single out."""

    def add(self, mark: Mark) -> None:
        self.marks[mark.start].setdefault(mark.tag, []).append(mark)

    def supposing(self, marks: list[Mark]) -> "Question":
        """The question as it would be if these marks were on it."""
        other = copy(self)
        other.marks = [{tag: list(found) for tag, found in here.items()} for here in self.marks]
        for mark in marks:
            other.add(mark)
        return other

    def narrowed(self, strictly: bool) -> "Question":
        """Without the marks that break into a longer name, or that mean nothing in this store.

        Strictly, that goes for every name that is not plain, and plain names go too. Else it is only for names that
        capitals or quotation marks single out from end to end.
        """
        names = [mark for mark in self.all("name") if not mark.value.plain]
        if not strictly:
            names = [mark for mark in names if self.stressed.issuperset((mark.start, mark.end - 1))]
        longest = [a for a in names if not any(b.start <= a.start and a.end <= b.end and a is not b for b in names)]
        whole = [a for a in longest if not any(a.start < b.end and b.start < a.end and a is not b for b in longest)]
        inside = {at: mark for mark in whole if mark.end - mark.start > 1 for at in range(mark.start, mark.end)}

        def stays(mark: Mark) -> bool:
            name = inside.get(mark.start)
            if name and mark.end <= name.end and (mark.start, mark.end) != (name.start, name.end):
                return False
            if mark.tag in FRAMES:
                return not mark.value.unknown or (mark.tag == "adjective" and bool(mark.value.polarity))
            return not (strictly and mark.tag == "name" and mark.value.plain)

        other = copy(self)
        other.marks = [
            {tag: kept for tag, found in here.items() if (kept := list(filter(stays, found)))} for here in self.marks
        ]
        return other

    def words(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def all(self, *tags: str) -> list[Mark]:
        return [mark for marks in self.marks for tag in tags for mark in marks.get(tag, ())]


@cache
def general_wordings(vocabulary: Vocabulary) -> tuple[dict[Wording, set[str]], set[Wording]]:
    """The frames of every wording that the vocabulary has, and the beginnings of those and of grammar phrases."""
    frames: dict[Wording, set[str]] = {wording: {"noun"} for wording in vocabulary.kind_nouns}
    for form in [*vocabulary.light, *(form for concept in vocabulary.concepts.values() for form in concept.forms)]:
        frames.setdefault(form.wording, set()).add(form.frame)
    wordings = [*frames, *vocabulary.language.phrases]
    return frames, {wording[:cut] for wording in wordings for cut in range(1, len(wording))}


FRAMES = {"noun": ("noun",), "verb": ("verb", "carrier", "light"), "adjective": ("more", "less")}
INFLECTIONS = {
    "noun": ("", "plural"),
    "verb": ("", "plural", "past", "ing"),
    "adjective": ("", "comparative", "superlative"),
}
Tagged = tuple[str, Any]


class Marker:
    def __init__(self, sorts: Sorts) -> None:
        lexicon = sorts.lexicon
        self.sorts, self.lexicon, self.view = sorts, lexicon, lexicon.view
        self.language, self.vocabulary = lexicon.language, lexicon.vocabulary
        self.frames, prefixes = general_wordings(self.vocabulary)
        self.prefixes = prefixes | lexicon.prefixes
        self.meanings = lru_cache(1 << 15)(self.find_meanings)
        self.other_names = lru_cache(1 << 15)(self.find_other_names)

    def mark(self, text: str) -> Question:
        text = normal(text)
        question = Question(text, tokenize(text, self.language))
        words = tuple(token.word for token in question.tokens)
        for start in range(len(words)):
            self.mark_wordings(question, words, start)
            if not words[start].isalpha() or words[start][:3] in self.language.quantity_starts:
                for end, quantity in quantities(question.tokens, start, self.language):
                    question.add(Mark("quantity", start, end, quantity))
        self.mark_names(question, words)
        for at, word in enumerate(words):
            if word.isalpha() and not (
                at in question.known or at in question.stressed or word in self.language.sets["selecting"]
            ):
                question.add(
                    Mark("stranger", at, at + 1, Sense(form="plural" * bool(self.language.bases(word, "plural"))))
                )
        return question

    def mark_wordings(self, question: Question, words: Wording, start: int) -> None:
        for end in range(start + 1, len(words) + 1):
            meanings, goes_on = self.meanings(words[start:end])
            for tag, value in meanings:
                question.add(Mark(tag, start, end, value))
                question.known.update(range(start, end))
                if tag in self.language.function_tags:
                    question.function_words.update(range(start, end))
                elif tag not in FRAMES:
                    question.operator_words.update(range(start, end))
            if not goes_on:
                return

    def find_meanings(self, words: Wording) -> tuple[list[Tagged], bool]:
        """What these words could be, and whether a longer wording begins with them."""
        meanings: list[Tagged] = list(self.language.phrases.get(words, ()))
        goes_on = words in self.prefixes
        bare = words[:1] + tuple(word for word in words[1:] if not self.language.is_article(word))
        for tag, inflections in INFLECTIONS.items():
            for inflection in inflections:
                wordings = list(
                    dict.fromkeys(self.uninflected(bare, tag, inflection) + self.uninflected(words, tag, inflection))
                )
                goes_on = goes_on or any(wording in self.prefixes for wording in wordings)
                if bare[-1] != words[-1]:
                    wordings = self.uninflected(words, tag, inflection)
                if sense := self.sense(wordings, tag, inflection):
                    meanings.append((tag, sense))
        return meanings, goes_on

    def uninflected(self, words: Wording, tag: str, inflection: str) -> list[Wording]:
        """A verb is inflected on its first word. A noun is on its last, or on the one before a preposition."""
        if not inflection:
            return [words]
        places = [0] if tag != "noun" else range(len(words))
        return [
            (*words[:at], base, *words[at + 1 :])
            for at in places
            for base in self.language.bases(words[at], inflection)
        ]

    def sense(self, wordings: list[Wording], tag: str, inflection: str) -> Sense | None:
        frames = FRAMES[tag]
        entries = tuple(dict.fromkeys(entry for wording in wordings for entry in self.lexicon.lookup(wording, *frames)))
        if not entries and not any(self.frames.get(wording, set()).intersection(frames) for wording in wordings):
            return None
        if tag == "noun":
            kinds = {k: some for wording in wordings for k, some in self.vocabulary.kind_nouns.get(wording, {}).items()}
            wider = {ancestor for kind in kinds for ancestor in self.vocabulary.ancestors(kind)}
            personal = "agent" in wider or any(self.sorts.is_personal(entry.path) for entry in entries)
            narrow, setting = bool(kinds) and all(kinds.values()), not wider.isdisjoint(("time", "place", "language"))
            return Sense(entries, inflection, tuple(kinds), narrow, setting, personal)
        light = tuple(form.slots for form in self.vocabulary.light if form.wording in wordings)
        ways = {frame for wording in wordings for frame in self.frames.get(wording, ()) if frame in FRAMES["adjective"]}
        if tag == "adjective":
            return Sense(entries, inflection, polarity=ways.pop() if len(ways) == 1 else "")
        slots = frozenset(slot for pair in (*light, *(entry.form.slots for entry in entries)) for slot in pair)
        return Sense(entries, inflection, light=light, slots=slots)

    def mark_names(self, question: Question, words: Wording) -> None:
        spans = name_spans(question.text, question.tokens, self.view)
        for start, end in spans_up_to(len(words), 3):
            if others := self.other_names(words[start:end]):
                spans[start, end] = dict.fromkeys(others, Closeness.SYNONYM) | spans.get((start, end), {})
        for (start, end), things in spans.items():
            covered = range(start, end)
            plain = question.known.issuperset(covered) and question.stressed.isdisjoint(covered)
            if classes := tuple(map(self.view.terms.key, filter(self.view.is_class, things))):
                self.mark_class(question, start, end, classes, Closeness.SYNONYM in things.values())
            roles = (role for term in things for role in self.view.roles(term))
            question.add(Mark("name", start, end, Name(things, plain, any(map(self.lexicon.classifies, roles)))))

    def mark_class(self, question: Question, start: int, end: int, classes: tuple[str, ...], plural: bool) -> None:
        nouns = question.marks[start].setdefault("noun", [])
        same = [mark for mark in nouns if mark.end == end] or [Mark("noun", start, end, Sense(form="plural" * plural))]
        nouns[:] = [mark for mark in nouns if mark.end != end]
        nouns += [Mark("noun", start, end, replace(mark.value, classes=classes)) for mark in same]

    def find_other_names(self, words: Wording) -> tuple[int, ...]:
        """Things that these words name in the plural, or under another name: "Danish", "UK", "movies" for Film."""
        if words in self.language.phrases and " ".join(words) not in self.vocabulary.synonyms:
            return ()
        singulars = [(*words[:-1], base) for base in self.language.bases(words[-1], "plural")]
        names = [" ".join(wording) for wording in singulars]
        names += [name for each in [" ".join(words), *names] for name in self.vocabulary.synonyms.get(each, ())]
        things = things_called(names, self.view) if names else []
        things = [term for term in things if len(name := self.view.name(term)) > 2 or name.isupper() or len(name) == 1]
        kinds = {
            kind
            for w in [words, *singulars]
            for kind, some in self.vocabulary.kind_nouns.get(w, {}).items()
            if not some
        }
        if kinds and self.view.types:
            nouns = [
                " ".join(noun)
                for noun, named in self.vocabulary.kind_nouns.items()
                if any(named.get(k) is False for k in kinds)
            ]
            things += filter(self.view.is_class, things_called(nouns, self.view))
        return tuple(things)


def spans_up_to(size: int, longest: int) -> Iterator[tuple[int, int]]:
    return ((start, end) for start in range(size) for end in range(start + 1, min(size, start + longest) + 1))
