"""A language's data file, compiled: its patterns, its words, and its frames as the steps of a machine.

A frame is a pattern with slots, and names the states that may follow it. See docs/text.md.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import Any

from msgspec import Struct

from veridic.language.concepts import sections
from veridic.language.grammar_words import FOLDER as VOCABULARY
from veridic.language.grammar_words import listed
from veridic.sources.text.slots import FOLDER, SHAPES, SHARED

LANGUAGES = ("en", "fr")
CAPITAL = r"[^\W\d_a-zß-ÿ]"
"""Any letter but the small ones that English and French words start with. Such a class is quick to compile."""
MACRO = re.compile(r"<([a-z_]+)>")
GROUP = re.compile(r"(?<!\\)\((?!\?)")
SLOT = re.compile(r"(?<!\\)\{(\^?)([^\W\d][^{}:]*)(?::(\w+))?\}")
SIGN = re.compile(r"^ *([\w/-]+)(.*)", re.MULTILINE)
BETWEEN_WORDS = r"(?!(?<=\w)\w)"

Frames = Mapping[str, Mapping[str, str]]
"""By heading ("born", or "verb of film book"), each pattern with the states that follow it."""


class Slot(Struct, frozen=True):
    group: int
    label: str
    shape: str
    inverse: bool
    """The value has the property, and the sentence's subject is its object."""


class Frame(Struct, frozen=True):
    slots: tuple[Slot, ...]
    then: str


class Step(Struct, frozen=True):
    """The frames under one heading as one pattern. Each ends in an empty group, which tells that it matched."""

    pattern: re.Pattern[str]
    frames: dict[int, Frame]


class Sign(Struct, frozen=True, gc=False):
    """Where no frame has read them, words that show that a property may have one more value, or a newer one."""

    label: str
    word: str
    rest: str
    """The pattern that must follow the word."""


class Noun(Struct, frozen=True):
    sort: str
    label: str
    """The class or the occupation that it gives, if any."""


@cache
def data_of(code: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8"))


def countries_in(data: dict[str, Any], small: frozenset[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each one's names and adjectives, from the language's general vocabulary where that has them."""

    def capitalised(words: str) -> list[str]:
        return [" ".join(word if word in small else word.title() for word in each.split()) for each in listed(words)]

    if "names" in data:
        for names, adjectives in dict(sections(VOCABULARY / data["names"]))["countries"].items():
            yield capitalised(names), capitalised(adjectives)
    for name, adjectives in data["demonyms"].items():
        yield listed(name), listed(adjectives)


def signs_in(data: dict[str, Any]) -> dict[str, list[Sign]]:
    """By word."""
    signs: dict[str, list[Sign]] = {}
    for label, lines in data["signs"].items():
        for words, rest in SIGN.findall(lines):
            for word in words.split("/"):
                signs.setdefault(word, []).append(Sign(label, word, rf"\b{rest}"))
    return signs


def any_of(words: list[str]) -> str:
    """Grouped by first letter, which is what makes a long list quick to try."""
    tails: dict[str, list[str]] = {}
    for word in sorted(words, key=len, reverse=True):
        tails.setdefault(re.escape(word[0]), []).append(re.escape(word[1:]))
    return "|".join(f"{first}({'|'.join(rest)})" for first, rest in tails.items())


class Grammar:
    def __init__(self, code: str, own: Frames) -> None:
        self.data, self.own = data_of(code), own
        self.words = {name: frozenset(listed(words)) for name, words in self.data["words"].items()}
        self.months = {name: number for number, names in enumerate(self.data["months"], 1) for name in listed(names)}
        countries = list(countries_in(self.data, self.words["linking"]))
        self.demonyms = {word: names[0] if names else "" for names, adjectives in countries for word in adjectives}
        """Empty for an adjective that names no one country."""
        named = {name for names, _ in countries for name in names} | self.words["countries"]
        self.macros: dict[str, str] = {
            "capital": CAPITAL,
            **{name: any_of(sorted(words)) for name, words in self.words.items()},
            "month": f"(?i:{any_of(list(self.months))})",
            "countries": any_of(sorted(named - self.words["not_only_countries"])),
            **{name: re.sub(r"\n *", "", pattern) for name, pattern in self.data["patterns"].items()},
        }
        self.signs = signs_in(self.data)
        self.signals = frozenset(self.signs)
        self.compiled = cache(self._compiled)
        self.pattern, self.step, self.steps = cache(self._pattern), cache(self._step), cache(self._steps)

    @cached_property
    def nouns(self) -> dict[str, Noun]:
        """An entry is "noun" or "noun = what it gives"."""
        return {
            noun: Noun(sort, label.strip() if equals else noun)
            for sort, entries in self.data["nouns"].items()
            for before, equals, label in (entry.partition("=") for entry in listed(entries))
            for noun in before.strip().split("/")
        }

    def expanded(self, pattern: str) -> str:
        while MACRO.search(pattern):
            pattern = MACRO.sub(lambda macro: f"({self.macros[macro[1]]})", pattern)
        return GROUP.sub("(?:", pattern)

    def _pattern(self, name: str) -> re.Pattern[str]:
        return self.compiled(self.macros[name])

    def _compiled(self, pattern: str) -> re.Pattern[str]:
        return re.compile(self.expanded(pattern))

    def _steps(self, states: str, sort: str) -> tuple[Step, ...]:
        """What to try, in order, for a subject of this sort."""
        sorts = {sort, SHARED["wider"].get(sort)}
        return tuple(self.step(*found) for state in states.split() for found in self._headings(state, sorts))

    def _headings(self, state: str, sorts: set[str]) -> Iterator[tuple[str, bool]]:
        for own, frames in ((True, self.own), (False, self.data["frames"])):
            for heading in frames:
                name, _, only = heading.partition(" of ")
                if name == state and (not only or not sorts.isdisjoint(only.split())):
                    yield heading, own

    def _step(self, heading: str, own: bool) -> Step:
        choices, frames, group = [], {}, 0
        for pattern, then in (self.own if own else self.data["frames"])[heading].items():
            pattern, slots = self.expanded(pattern), []
            for inverse, label, shape in SLOT.findall(pattern):
                group += 1
                slots.append(Slot(group, label, shape or SHAPES.get(label, label), bool(inverse)))
            for slot in slots:
                value = f"({self.expanded(self.macros.get(slot.shape, ''))})"
                pattern = SLOT.sub(value.replace("\\", r"\\"), pattern, count=1)
            group += 1
            choices.append(f"(?:{pattern}){BETWEEN_WORDS}()")
            frames[group] = Frame(tuple(slots), then)
        return Step(re.compile(f",?+ ?+(?:{'|'.join(choices)})"), frames)
