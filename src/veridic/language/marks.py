"""A marked question: every stretch of it that could be a name, a quantity, a wording or a grammar word.

Marks overlap freely. The grammar chooses among them, and the disposer checks the choice.
"""

from bisect import bisect, bisect_left
from copy import copy
from functools import cached_property
from itertools import pairwise
from typing import Any

from msgspec import Struct

from veridic.facts.lessons import Lesson
from veridic.language.entries import Entry
from veridic.language.forms import Rank
from veridic.language.grammar_words import Language
from veridic.language.names import Closeness, Found
from veridic.language.tokens import QUOTED, tokenize
from veridic.vm.syntax import Node

WORDINGS = ("noun", "verb", "adjective")
PAUSES = frozenset(",;:()[]—，")


class Mark(Struct, frozen=True, eq=False):
    tag: str
    start: int
    end: int
    value: Any = ""
    """A `Name`, `Quantity` or `Sense`, or what a grammar word stands for."""


class Name(Struct, frozen=True, dict=True):
    things: Found
    plain: bool
    """Made of ordinary words, with no capital or quotation mark to show that a name is meant."""
    classifies: bool
    """A value that can act as a noun or an adjective: an occupation, a status."""

    @cached_property
    def closeness(self) -> Closeness:
        """Of the thing whose name is spelt most like it."""
        return min(self.things.values())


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
    flag: bool = False
    """A noun for a yes-or-no column, which can say by itself that something has it: "smokers", "is active"."""
    slots: frozenset[str] = frozenset()
    """All that a verb can take."""
    header_words: dict[str, set[str]] = {}
    """For a word of headers: which words of which columns it says."""
    polarity: str = ""
    """"more" or "less", for an adjective that goes the same way with every measure."""
    defined: Node | None = None
    """For a noun that was defined: the program that picks out its things."""

    @property
    def unknown(self) -> bool:
        return not (self.entries or self.kinds or self.classes or self.light)

    @property
    def relations(self) -> set[str]:
        """All that its entries lead along."""
        return {name for entry in self.entries for name, _ in entry.path}

    @property
    def names_relation(self) -> bool:
        return any(entry.rank <= Rank.SYNONYM for entry in self.entries)


class Spelling(Struct, frozen=True):
    """A test on how a text is spelt."""

    test: str
    text: str
    column: tuple[Mark, ...] = ()
    """The one that it is for, where the data shows which."""


def unrivalled(names: list[Mark]) -> list[Mark]:
    """Those that lie within no other, and that overlap none but those within them."""
    longest: list[Mark] = []
    for name in sorted(names, key=lambda mark: (mark.start, -mark.end)):
        if not longest or name.end > longest[-1].end:
            longest.append(name)
    clashing = {each for pair in pairwise(longest) if pair[1].start < pair[0].end for each in pair}
    return [name for name in longest if name not in clashing]


class Question:
    def __init__(self, text: str, language: Language) -> None:
        tokens = tokenize(text, language)
        self.text, self.tokens, self.language = text, tokens, language
        self.marks: list[dict[str, list[Mark]]] = [{} for _ in range(len(tokens) + 1)]
        self.known: set[int] = set()
        """The positions that some wording or grammar word covers."""
        self.meaningful: set[int] = set()
        """Those of them that mean something in this store."""
        self.function_words: set[int] = set()
        self.operator_words: set[int] = set()
        self.lessons: list[tuple[range, Lesson]] = []
        self.unchecked: list[str] = []
        """Words that were taken on trust to add nothing. A reply lists them."""
        self.widest = 1
        """No mark covers more tokens."""
        self.places: dict[str, set[int]] = {}
        """No mark of a tag starts elsewhere. Both hold because every mark comes through `add`."""
        starts = [token.start for token in tokens]
        self.quotes = {
            at: (inside.start, inside.stop, match[0][1:-1])
            for match in QUOTED.finditer(text)
            for inside in [range(bisect(starts, match.start()), bisect_left(starts, match.end()))]
            for at in inside
        }
        """For each position within quotation marks: where they start and end, and what they hold."""
        shouted = (
            sum(token.text[0].isupper() for token in tokens) >= sum(token.text[0].isalpha() for token in tokens) > 2
        )
        self.stressed = {
            at
            for at, token in enumerate(tokens)
            if at in self.quotes
            or (at and not shouted and token.text[0].isupper() and not self.is_capitalised_anyway(at))
        }
        """The positions that a capital letter or quotation marks single out."""

    def is_capitalised_anyway(self, at: int) -> bool:
        """ "I", and a grammar word that opens a sentence. A full stop after a capitalised word may be in a name."""
        token = self.tokens[at]
        opens = "?" in token.gap or (". " in token.gap and self.tokens[at - 1].text.islower())
        return token.text == "I" or (opens and (token.word,) in self.language.phrases)

    def add(self, mark: Mark) -> None:
        self.marks[mark.start].setdefault(mark.tag, []).append(mark)
        self.places.setdefault(mark.tag, set()).add(mark.start)
        if mark.end - mark.start > self.widest:
            self.widest = mark.end - mark.start

    def add_known(self, mark: Mark) -> None:
        self.add(mark)
        self.known.update(range(mark.start, mark.end))

    def pass_over(self, start: int, end: int) -> None:
        """Take these words for mere filler."""
        self.marks[start:end] = [
            {tag: [m for m in marks if m.end > end] for tag, marks in here.items() if any(m.end > end for m in marks)}
            for here in self.marks[start:end]
        ]
        self.add_known(Mark("filler", start, end))
        self.function_words.update(range(start, end))

    def supposing(self, marks: list[Mark]) -> "Question":
        """The question as it would be if these marks were on it, in place of any that lie within them."""
        other = copy(self)
        other.marks = [{tag: list(found) for tag, found in here.items()} for here in self.marks]
        other.known, other.function_words = set(self.known), set(self.function_words)
        for start, end in {(mark.start, mark.end) for mark in marks}:
            other.pass_over(start, end)
        for mark in (mark for mark in marks if mark.tag != "filler"):
            other.marks[mark.start].pop("filler", None)
            other.function_words.difference_update(range(mark.start, mark.end))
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
        whole = unrivalled(names)
        inside = {at: mark for mark in whole if mark.end - mark.start > 1 for at in range(mark.start, mark.end)}

        def stays(mark: Mark) -> bool:
            name = inside.get(mark.start)
            if name and mark.end <= name.end and (mark.start, mark.end) != (name.start, name.end):
                return False
            if mark.tag in WORDINGS:
                return not mark.value.unknown or (mark.tag == "adjective" and bool(mark.value.polarity))
            return not (strictly and mark.tag == "name" and mark.value.plain)

        other = copy(self)
        other.marks = [
            {tag: kept for tag, found in here.items() if (kept := list(filter(stays, found)))} for here in self.marks
        ]
        return other

    def is_covered(self) -> bool:
        """Whether some run of marks gets from its start to its end. If none does, it has no reading."""
        reached = {0}
        for at, here in enumerate(self.marks):
            if at in reached:
                reached.update(
                    mark.end
                    for marks in here.values()
                    for mark in marks
                    if mark.tag != "stranger" or self.introduces(at)
                )
        return len(self.tokens) in reached

    def introduces(self, at: int) -> bool:
        """Whether a word that nothing knows could stand here as a noun: after "which", or "the"."""
        return any(mark.tag in ("which", "how_many", "how_much", "the", "a") for mark in self.ending(at))

    def ending(self, at: int) -> list[Mark]:
        near = self.marks[max(0, at - self.widest) : at]
        return [mark for here in near for marks in here.values() for mark in marks if mark.end == at]

    def pause(self, at: int) -> bool:
        """Whether a comma, or its like, stands before this token."""
        return at < len(self.tokens) and not PAUSES.isdisjoint(self.tokens[at].gap)

    def is_quoted(self, at: int) -> bool:
        return at in self.quotes

    def literal(self, at: int) -> tuple[int, int, str] | None:
        """The text with this token in it, and its start and end: what is quoted, a run of capitals, or one word."""
        if not 0 <= at < len(self.tokens):
            return None
        if at in self.quotes:
            return self.quotes[at]
        if at in self.function_words and len(self.tokens[at].word) > 1:
            return None
        start, end = at, at + 1
        while {start - 1, start} <= self.stressed:
            start -= 1
        while {end - 1, end} <= self.stressed:
            end += 1
        return start, end, self.words(start, end)

    def words(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def all(self, *tags: str) -> list[Mark]:
        if self.places.keys().isdisjoint(tags):
            return []
        places = sorted({at for tag in tags for at in self.places.get(tag, ())})
        return [mark for at in places for tag in tags for mark in self.marks[at].get(tag, ())]
