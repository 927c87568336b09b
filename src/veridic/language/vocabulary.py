"""The general vocabulary: kinds of thing, and the relations that data commonly has, with the ways to word them.

It is the same for every store. `docs/vocabulary.md` gives the format of its files.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain

from veridic.language.concepts import Concepts, sections
from veridic.language.forms import Form
from veridic.language.grammar_words import Language, Wording, listed

SHORTEST_COMPOUND = 6


class Vocabulary:
    def __init__(self, language: Language) -> None:
        self.language, self.header_endings = language, language.sets["header_endings"]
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
        self.concepts = Concepts(language)
        self.light = [
            form for text in language.lists["light_verbs"] for form in self.concepts.verb_forms(text, "light")
        ]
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

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(chain(self.concepts.words(), *self.kind_nouns, *self.language.phrases))

    @cached_property
    def openings(self) -> frozenset[str]:
        """The words that a wording for a relation can begin with."""
        return frozenset(chain(self.concepts.by_first_word, *self.stand_ins.values()))

    def is_noun_for_relation(self, wording: Wording) -> bool:
        return bool(self.concepts.evoked(Form("noun", wording)))

    def is_money(self, noun: str) -> bool:
        forms = (Form("noun", (word,)) for word in (noun, *self.language.bases(noun, "plural")))
        concepts = (c for form in forms for c in self.concepts.evoked(form))
        return any({"money", "adds"} <= concept.flags for concept in concepts)

    def written_out(self, words: list[str]) -> list[str]:
        return [full for word in words for part in self.parted(word) for full in self.abbreviations.get(part, (part,))]

    def parted(self, word: str) -> Wording:
        """`airdate` and `areakm2` are two words each."""
        for cut in range(3, len(word) - 1) if len(word) >= SHORTEST_COMPOUND else ():
            tail = word[cut:]
            if (tail in self.words or tail in self.header_endings) and self.is_compound(word[:cut], tail):
                return word[:cut], tail
        return (word,)

    def is_compound(self, head: str, tail: str) -> bool:
        if self.is_word(head + tail) or not (self.is_word(head) or min(len(head), len(tail)) > 3):
            return False
        noun = len(tail) > 3 and (self.is_noun_for_relation((tail,)) or (tail,) in self.kind_nouns)
        noun = noun or (len(tail) > 3 and head in self.abbreviations and head not in self.words)  # `totcare`
        return noun or tail in self.header_endings or bool(self.language.meaning((tail,), "unit"))

    def is_word(self, word: str) -> bool:
        return word in self.abbreviations or self.is_plain_word(word)

    def is_plain_word(self, word: str) -> bool:
        if word in self.words or not self.language.may_be_inflected(word):
            return word in self.words
        return any(base in self.words for form in ("plural", "past", "ing") for base in self.language.bases(word, form))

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
                concepts = self.concepts.evoked(Form("noun", wording[:-1]))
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
