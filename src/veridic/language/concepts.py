"""The relations that data commonly has, with the ways to word them.

There are thousands, and a process meets few. So each is parsed only when the first word of one of its wordings is met.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct

from veridic.language.forms import AGENT, PATIENT, SUBJECT, Form, Rank
from veridic.language.grammar_words import Language, Wording, listed, prefixes

FIELDS = {
    "nouns": ("noun", False, Rank.SYNONYM),
    "inverse": ("noun", True, Rank.SYNONYM),
    "verbs": ("verb", False, Rank.SYNONYM),
    "loose": ("noun", False, Rank.LOOSE),
    "loose inverse": ("noun", True, Rank.LOOSE),
    "loose verbs": ("verb", False, Rank.LOOSE),
    "carriers": ("carrier", False, Rank.SYNONYM),
    "preps": ("prep", False, Rank.LOOSE),
    "inverse preps": ("prep", True, Rank.LOOSE),
    "opposites": ("opposite", False, Rank.SYNONYM),
    "more": ("more", False, Rank.SYNONYM),
    "less": ("less", False, Rank.SYNONYM),
    "loose more": ("more", False, Rank.LOOSE),
    "loose less": ("less", False, Rank.LOOSE),
}
ABOUT = ("from", "to", "flags", "unit", "is", "measures")
WORDLESS = re.compile(rf"\n(?:#|(?:{'|'.join(ABOUT)}) =).*")
FIELD = re.compile(r"\n[a-z ]+= ")
FIRST_WORD = re.compile(r", (?:[XY] )?([^ ,\n]+)")


class Concept(Struct, frozen=True, eq=False):
    name: str
    sides: tuple[tuple[str, ...], tuple[str, ...]]
    """The kinds of its subjects and of its objects, the usual one first. `...` at the end allows any other."""
    forms: dict[Form, Rank]
    forms_by_word: dict[str, dict[Form, Rank]]
    """The same, by their first word."""
    flags: frozenset[str]
    unit: str
    definition: tuple[str, ...]
    measures: tuple[str, ...]
    """Units that show a column to mean it, where the header does not."""


class Opened(Struct, frozen=True):
    """The wordings that begin with one word."""

    concepts: dict[tuple[Form, Rank], list[Concept]] = {}
    frames: dict[Wording, set[str]] = {}
    prefixes: set[Wording] = set()


NOTHING = Opened()


def unfolded(text: str) -> str:
    return f"\n{text}".replace("\n    ", " ")


def fields_of(body: str) -> dict[str, str]:
    lines = (line.partition("=") for line in body.splitlines() if line[:1].isalpha())
    return {key.strip(): value.strip() for key, _, value in lines}


def bodies(text: str) -> Iterator[tuple[str, str]]:
    return (section.partition("]")[::2] for section in text.split("\n[")[1:])


def sections(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    return ((name, fields_of(body)) for name, body in bodies(unfolded(path.read_text("utf-8"))))


class Concepts:
    def __init__(self, language: Language) -> None:
        self.prepositions = {meaning for tags in language.phrases.values() for tag, meaning in tags if tag == "prep"}
        text = unfolded("\n".join(path.read_text("utf-8") for path in sorted(language.folder.glob("relations/*.txt"))))
        self.bodies = dict(bodies(text))
        self.wordings = dict(bodies(FIELD.sub(", ", WORDLESS.sub("", text))))
        self.by_first_word: dict[str, list[str]] = defaultdict(list)
        self.first_words = {name: FIRST_WORD.findall(body) for name, body in self.wordings.items()}
        for name, words in self.first_words.items():
            for word in words:
                self.by_first_word[word].append(name)
        self.named, self.opened, self.having = cache(self.parse), cache(self.open), cache(self.find_having)

    @cached_property
    def splits(self) -> list[Concept]:
        """Those that are one side of another, as a father is of a parent."""
        return [concept for concept in self.having("is") if "split" in concept.flags]

    def find_having(self, field: str) -> list[Concept]:
        return [self.named(name) for name, body in self.bodies.items() if f"\n{field} =" in body]

    def words(self) -> set[str]:
        """Of all their wordings, and the prepositions of their verbs."""
        return set("".join(self.wordings.values()).replace(",", " ").replace("|", " ").split()) - {"X", "Y"}

    def beginning(self, wording: Wording) -> Opened:
        return self.opened(wording[0]) if wording and wording[0] in self.by_first_word else NOTHING

    def evoked(self, form: Form, rank: Rank = Rank.SYNONYM) -> list[Concept]:
        """The concepts that a label in this form means."""
        return self.beginning(form.wording).concepts.get((form, rank), [])

    def is_verb(self, wording: Wording) -> bool:
        forms = self.beginning(wording).concepts
        return any(form.frame == "verb" and form.wording == wording and rank is Rank.SYNONYM for form, rank in forms)

    def open(self, word: str) -> Opened:
        found = Opened()
        for concept in map(self.named, dict.fromkeys(self.by_first_word[word])):
            for form, rank in concept.forms_by_word.get(word, {}).items():
                found.frames.setdefault(form.wording, set()).add(form.frame)
                found.prefixes.update(prefixes(form.wording))
                if form.frame in ("noun", "verb"):
                    found.concepts.setdefault((form, rank), []).append(concept)
        return found

    def verb_forms(self, pattern: str, frame: str) -> list[Form]:
        """`Y direct X`, `X born in|at Y`: X is the relation's subject and Y its object."""
        first, *words, _ = pattern.split()
        prepositions = words[-1].split("|")
        if prepositions[0] in self.prepositions:
            return [Form(frame, tuple(words[:-1]), (SUBJECT, each), first == "Y") for each in prepositions]
        return [Form(frame, tuple(words), (AGENT, PATIENT), first == "Y")]

    def parse(self, name: str) -> Concept:
        fields, forms = fields_of(self.bodies[name]), dict[Form, Rank]()
        for key in (key for key in fields if key not in ABOUT):
            frame, inverse, rank = FIELDS[key]
            for item in listed(fields[key]):
                verbal = frame in ("verb", "carrier")
                for form in (
                    self.verb_forms(item, frame) if verbal else [Form(frame, tuple(item.split()), inverse=inverse)]
                ):
                    forms[form] = rank
        sides = tuple(fields.get("from", "").split()), tuple(fields.get("to", "").split())
        flags = frozenset(listed(fields.get("flags", "")))
        definition, measures = (tuple(listed(fields.get(key, ""))) for key in ("is", "measures"))
        by_word: dict[str, dict[Form, Rank]] = {}
        for form in (form for form in forms if form.wording):
            by_word.setdefault(form.wording[0], {})[form] = forms[form]
        return Concept(name, sides, forms, by_word, flags, fields.get("unit", ""), definition, measures)
