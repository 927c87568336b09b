"""The general vocabulary: kinds of thing, and the relations that data commonly has, with the ways to word them.

It is the same for every store. `docs/vocabulary.md` gives the format of its files.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path

from msgspec import Struct

from veridic.language.grammar_words import Language, Wording, listed

AGENT, PATIENT, SUBJECT = "agent", "patient", "subject"
SHORTEST_COMPOUND = 6


class Rank(IntEnum):
    """How closely a wording is tied to a relation. The lower is preferred."""

    LABEL = 0
    SYNONYM = 1
    ALIAS = 2
    LOOSE = 3
    GUESS = 9
    """Offered in a suggestion, and never accepted."""


class Form(Struct, frozen=True, cache_hash=True):
    """A wording in its frame.

    A noun names the relation's object. A verb's `slots` say where its subject and object stand: as agent, as patient,
    as the subject in either voice, or after a preposition. A carrier is a verb that needs the noun beside it.
    """

    frame: str
    wording: Wording
    slots: tuple[str, str] = ("", "")
    inverse: bool = False
    """Said of the object rather than the subject."""

    def turned(self) -> "Form":
        return Form(self.frame, self.wording, self.slots, not self.inverse)


class Concept(Struct, frozen=True, eq=False):
    name: str
    sides: tuple[tuple[str, ...], tuple[str, ...]]
    """The kinds of its subjects and of its objects, the usual one first. `...` at the end allows any other."""
    forms: dict[Form, Rank]
    flags: frozenset[str]
    unit: str
    definition: tuple[str, ...]
    measures: tuple[str, ...]
    """Units that show a column to mean it, where the header does not."""


def sections(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    for section in f"\n{path.read_text('utf-8')}".split("\n[")[1:]:
        name, _, body = section.partition("]")
        lines = (line.partition("=") for line in body.replace("\n    ", " ").splitlines() if line[:1].isalpha())
        yield name, {key.strip(): value.strip() for key, _, value in lines}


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


class Vocabulary:
    def __init__(self, language: Language) -> None:
        self.language = language
        self.prepositions = {meaning for tags in language.phrases.values() for tag, meaning in tags if tag == "prep"}
        self.parents: dict[str, str] = {}
        self.kind_flags: dict[str, set[str]] = {}
        self.nouns_of: dict[str, list[Wording]] = {}
        self.kind_signs: dict[str, set[str]] = {}
        """Concepts that show a table's rows to be of a kind, where its name does not."""
        self.kind_verbs: dict[str, list[str]] = {}
        """What is done to any thing of a kind, so that saying it picks out none: flights are flown."""
        self.row_nouns: dict[str, list[Wording]] = {}
        """What else the rows of a table of a kind are called: each loan is a borrower."""
        self.kind_nouns: dict[Wording, dict[str, bool]] = {}
        """Each noun's kinds, and whether it names only some things of that kind."""
        self.stand_ins: dict[str, dict[str, str]] = {}
        """For a general word such as "place", the words that can take its place in a wording, with their kinds."""
        for name, fields in sections(language.folder / "kinds.txt"):
            self.add_kind(name, fields)
        self.concepts = {
            name: self.concept(name, fields)
            for path in sorted(language.folder.glob("relations/*.txt"))
            for name, fields in sections(path)
        }
        self.evoked: dict[Form, list[Concept]] = {}
        """The concepts that a label in this form means."""
        self.loosely_evoked: dict[Form, list[Concept]] = {}
        for concept in self.concepts.values():
            for form, rank in concept.forms.items():
                if form.frame in ("noun", "verb"):
                    (self.evoked if rank is Rank.SYNONYM else self.loosely_evoked).setdefault(form, []).append(concept)
        self.verbs = {form.wording for form in self.evoked if form.frame == "verb"}
        self.light = [form for text in language.lists["light_verbs"] for form in self.verb_forms(text, "light")]
        self.synonyms: dict[str, list[str]] = {}
        """For each name or adjective, the names that data may hold for the same thing."""
        for _, fields in sections(language.folder / "names.txt"):
            for names, adjectives in fields.items():
                for word in listed(adjectives if len(names) == 2 else f"{names},{adjectives}"):  # "in" is no Indiana
                    self.synonyms.setdefault(word, []).extend(listed(names))
        self.abbreviations = {
            short: tuple(words.split())
            for _, fields in sections(language.folder / "abbreviations.txt")
            for short, words in fields.items()
        }
        self.same_words = {
            word: first
            for _, fields in sections(language.folder / "synonyms.txt")
            for first, others in fields.items()
            for word in listed(others)
        }
        self.ancestors = cache(self.find_ancestors)

    def add_kind(self, name: str, fields: dict[str, str]) -> None:
        self.parents[name], self.kind_flags[name] = fields.get("is", ""), set(listed(fields.get("flags", "")))
        self.nouns_of[name] = [tuple(noun.split()) for noun in listed(fields.get("nouns", ""))]
        self.row_nouns[name] = [tuple(noun.split()) for noun in listed(fields.get("rows", ""))]
        self.kind_signs[name] = set(listed(fields.get("shown by", "")))
        self.kind_verbs[name] = listed(fields.get("verbs", ""))
        if general := fields.get("stands in for"):
            nouns = (noun for noun in listed(fields["nouns"]) if " " not in noun and noun != general)
            self.stand_ins.setdefault(general, {}).update(dict.fromkeys(nouns, name))
        for key in ("nouns", "some"):
            for noun in listed(fields.get(key, "")):
                self.kind_nouns.setdefault(tuple(noun.split()), {})[name] = key == "some"

    def verb_forms(self, pattern: str, frame: str) -> list[Form]:
        """`Y direct X`, `X born in|at Y`: X is the relation's subject and Y its object."""
        first, *words, _ = pattern.split()
        prepositions = words[-1].split("|")
        if prepositions[0] in self.prepositions:
            return [Form(frame, tuple(words[:-1]), (SUBJECT, each), first == "Y") for each in prepositions]
        return [Form(frame, tuple(words), (AGENT, PATIENT), first == "Y")]

    def concept(self, name: str, fields: dict[str, str]) -> Concept:
        forms: dict[Form, Rank] = {}
        for key in (key for key in fields if key not in ("from", "to", "flags", "unit", "is", "measures")):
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
        return Concept(name, sides, forms, flags, fields.get("unit", ""), definition, measures)

    @cached_property
    def words(self) -> frozenset[str]:
        wordings = [*self.kind_nouns, *(form.wording for concept in self.concepts.values() for form in concept.forms)]
        return frozenset(word for wording in (*wordings, *self.language.phrases) for word in wording)

    def is_noun_for_relation(self, wording: Wording) -> bool:
        return Form("noun", wording) in self.evoked

    def is_money(self, noun: str) -> bool:
        forms = (Form("noun", (word,)) for word in (noun, *self.language.bases(noun, "plural")))
        concepts = (c for form in forms for c in self.evoked.get(form, []))
        return any({"money", "adds"} <= concept.flags for concept in concepts)

    def written_out(self, words: list[str]) -> list[str]:
        return [full for word in words for part in self.parted(word) for full in self.abbreviations.get(part, (part,))]

    def parted(self, word: str) -> Wording:
        """`airdate` and `areakm2` are two words each."""
        if len(word) < SHORTEST_COMPOUND or self.is_word(word):
            return (word,)
        for head, tail in ((word[:cut], word[cut:]) for cut in range(3, len(word) - 1)):
            usual = tail in self.language.sets["header_endings"] or self.language.meaning((tail,), "unit")
            if (self.is_word(head) or (len(head) > 3 and len(tail) > 3)) and (
                usual or (len(tail) > 3 and (self.is_noun_for_relation((tail,)) or (tail,) in self.kind_nouns))
            ):
                return head, tail
        return (word,)

    def is_word(self, word: str) -> bool:
        return word in self.abbreviations or self.is_plain_word(word)

    def is_plain_word(self, word: str) -> bool:
        bases = (base for form in ("plural", "past", "ing") for base in self.language.bases(word, form))
        return not self.words.isdisjoint((word, *bases))

    def narrowed(self, wording: Wording) -> Iterator[tuple[Wording, str]]:
        """From "birth place", "birth city" and its like, each with the kind that it asks for."""
        for at, word in enumerate(wording):
            for other, kind in self.stand_ins.get(word, {}).items():
                yield (*wording[:at], other, *wording[at + 1 :]), kind

    def widened(self, wording: Wording) -> Iterator[Wording]:
        """From "birth city", "birth place"; from "headquarters city", "headquarters" too."""
        for general, others in self.stand_ins.items():
            if len(wording) > 1 and (wording[-1] in others or wording[-1] == general):
                yield (*wording[:-1], general)
                concepts = self.evoked.get(Form("noun", wording[:-1]), ())
                if any(self.is_a(kind, general) for concept in concepts for kind in concept.sides[1][:1]):
                    yield wording[:-1]

    def find_ancestors(self, kind: str) -> frozenset[str]:
        """The kind itself, and all that it is a kind of."""
        parent = self.parents.get(kind)
        return frozenset([kind]) | (self.ancestors(parent) if parent else frozenset())

    def is_a(self, kind: str, wider: str) -> bool:
        return wider in self.ancestors(kind)

    def may_be(self, kind: str, other: str) -> bool:
        """One lies under the other, and that one is not so loose a kind that its being so says nothing."""
        wider = other if self.is_a(kind, other) else kind if self.is_a(other, kind) else None
        return kind == other or (wider is not None and "loose" not in self.kind_flags[wider])


@cache
def vocabulary(language: Language) -> Vocabulary:
    return Vocabulary(language)
