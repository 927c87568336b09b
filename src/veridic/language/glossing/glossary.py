"""One language's words, each with the English for it, read from that language's folder."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

from msgspec import Struct

from veridic.facts.spelling import folded
from veridic.language.concepts import sections
from veridic.language.glossing.items import UNINFLECTED, Item, inflected
from veridic.language.glossing.rules import Rule
from veridic.language.grammar_words import FOLDER, Wording, listed, prefixes

TAGS = re.compile(r" @| (?=\+)")
WORD = re.compile(r"[^\W_]+_?")
NO_ENGLISH = "-"
CONTENT = ("noun", "verb", "adjective", "state", "participle", "proper", "origin", "header")
"""The word classes whose senses a store may or may not have a use for."""


class Entry(Struct, frozen=True):
    spelt: str
    word_class: str
    tags: frozenset[str]
    english: str
    """Its senses: `a, b; c`."""

    def senses(self) -> Iterator[tuple[int, str]]:
        for rank, equals in enumerate(self.english.split(";")):
            yield from ((rank, sense * (sense != NO_ENGLISH)) for sense in listed(equals))


class Form(Struct, frozen=True):
    """What a typed word may be a form of."""

    base: str
    word_class: str = ""
    """Empty for the word as it stands."""
    tags: tuple[str, ...] = ()
    ending: str = ""


class Sense(Struct, frozen=True):
    item: Item
    word_class: str
    rank: int = 0

    @property
    def may_be_value(self) -> bool:
        return self.word_class in CONTENT and not self.item.has("finite")


@cache
def cues() -> dict[str, frozenset[str]]:
    """For each language that has a glossary, the few words that are reason enough to load it."""
    return {path.parent.name: frozenset(path.read_text("utf-8").split()) for path in sorted(FOLDER.glob("*/cues.txt"))}


class Glossary:
    def __init__(self, code: str) -> None:
        self.folder = FOLDER / code
        self.grammar: dict[str, Any] = tomllib.loads((self.folder / "grammar.toml").read_text("utf-8"))
        self.entries: dict[Wording, list[Entry]] = {}
        for path in sorted(self.folder.glob("glossary/*.txt")):
            for heading, lines in sections(path):
                for keys, english in lines.items():
                    self.add(heading.split(), keys, english)
        self.prefixes = prefixes(*self.entries)
        self.endings: dict[str, list[Form]] = {}
        for name, text in self.grammar["endings"].items():
            word_class, *tags = name.split()
            for ending, base in (rule.split(">") for rule in listed(text)):
                form = Form(folded(base), word_class, tuple(tags), ending)
                self.endings.setdefault(folded(ending), []).append(form)
        self.forms = lru_cache(1 << 14)(self.find_forms)

    def add(self, heading: list[str], keys: str, english: str) -> None:
        word_class, *tags = heading
        for key in keys.split(","):
            spelt, *own = TAGS.split(key.strip())
            words = tuple(folded(part) for word in WORD.findall(spelt) for part in self.expanded(word))
            self.entries.setdefault(words, []).append(Entry(spelt, word_class, frozenset((*tags, *own)), english))

    def expanded(self, word: str) -> list[str]:
        """An elided or contracted word, written out."""
        return str(self.grammar["contractions"].get(word, word)).split()

    def rules(self, *names: str) -> list[Rule]:
        lines = (line.strip() for name in names for line in self.grammar["rules"][name].splitlines())
        groups, kept = self.grammar["groups"], frozenset(listed(self.grammar["kept"]))
        return [Rule(line, groups, kept) for line in lines if line and line[0] != "#"]

    @cached_property
    def question_rules(self) -> list[Rule]:
        return self.rules("senses", "words", "phrases", "clauses", "leftovers")

    @cached_property
    def label_rules(self) -> list[Rule]:
        return self.rules("labels")

    @cached_property
    def irregular(self) -> dict[str, list[Form]]:
        """A line has a verb's infinitive and then its forms. It serves for every verb that ends as that one does."""
        found: dict[str, list[Form]] = {}
        table = self.grammar["irregular"]
        for base, *words in map(str.split, table["verbs"].strip().splitlines()):
            for name, spellings in zip(table["forms"], words, strict=True):
                word_class, *tags = name.split()
                for word in spellings.split("/"):
                    form = Form(folded(base), word_class, tuple(tags), word)
                    found.setdefault(folded(word), []).append(form)
        return found

    def find_forms(self, word: str) -> list[Form]:
        """Those that are no words match nothing, and do no harm."""
        found = [Form(word)]
        for cut in range(len(word)):
            stem, ending = word[:cut], word[cut:]
            for form in (*self.endings.get(ending, ()), *self.irregular.get(ending, ())):
                found.append(Form(stem + form.base, form.word_class, form.tags, form.ending))
        return found

    def longest(self, typed: Sequence[str], accented: bool) -> tuple[int, list[Sense]]:
        """The senses of the longest phrase that these words begin with. Its first word says what form it is in."""
        paths: list[tuple[Wording, Form | None]] = [((), None)]
        best: tuple[int, list[Sense]] = 0, []
        for length, word in enumerate(typed, 1):
            forms = [each for each in self.forms(folded(word)) if length == 1 or each.word_class != "verb"]
            steps = [((*words, form.base), head or form, form) for words, head in paths for form in forms]
            found = [
                (entry, head)
                for words, head, last in steps
                for entry in self.entries.get(words, ())
                if self.allows(entry, head) and (length == 1 or not last.word_class or entry.word_class == "noun")
            ]
            if senses := list(self.senses(found, typed[0], accented)):
                best = length, senses
            if not (paths := [(words, head) for words, head, _ in steps if words in self.prefixes]):
                break
        return best

    def allows(self, entry: Entry, form: Form) -> bool:
        return form.word_class in ("", self.grammar["inflected as"].get(entry.word_class, entry.word_class))

    def senses(self, found: list[tuple[Entry, Form]], typed: str, accented: bool) -> Iterator[Sense]:
        """An accent that was typed rules other spellings out. One that was left off only makes them less likely."""
        exact = [self.is_spelt_so(typed, entry, form) for entry, form in found]
        for (entry, form), fits in zip(found, exact, strict=True):
            doubtful = not fits and any(exact)
            if typed.isascii() or not doubtful:
                for rank, english in entry.senses():
                    yield Sense(self.item(entry, form, english), entry.word_class, rank + (doubtful and accented))

    def is_spelt_so(self, typed: str, entry: Entry, form: Form) -> bool:
        """A verb's stem may change its accents, so there the ending alone counts."""
        first = self.expanded(WORD.findall(entry.spelt)[0])[0]
        stem = typed[: len(typed) - len(form.ending)]
        return typed.endswith(form.ending) and (form.word_class == "verb" or first.startswith(stem))

    def item(self, entry: Entry, form: Form, english: str) -> Item:
        """`forms` says what a class in a form is to the rules, and how its English is inflected."""
        tags = form.tags if entry.word_class in ("noun", "verb") else ()
        name = " ".join((entry.word_class, *tags))
        role, inflection = self.grammar["forms"].get(name, (name, UNINFLECTED))
        return Item(inflected(english, inflection), entry.tags | frozenset(role.split()), english)

    def knows(self, word: str) -> bool:
        return bool(self.longest(self.expanded(word), False)[1])

    def of_classes(self, *classes: str) -> Iterator[Entry]:
        return (entry for entries in self.entries.values() for entry in entries if entry.word_class in classes)


@cache
def glossary(code: str) -> Glossary:
    return Glossary(code)
