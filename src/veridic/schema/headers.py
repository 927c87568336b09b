"""What the words of a header say: a unit, an identifier, a name, a kind of thing."""

import re
from collections.abc import Sequence
from functools import cache

from veridic.facts.spelling import HUMPS, folded, label_words
from veridic.language.concepts import Concept
from veridic.language.glossing.labels import glossary_for, in_english
from veridic.language.grammar_words import Wording, language
from veridic.language.labels import LabelReader
from veridic.language.vocabulary import vocabulary

BRACKETED = re.compile(r"(.+?)[\s_]*[(\[]([^()\[\]]+)[)\]]")
UNIT_WORDS = re.compile(r"[^\W_]+|[°%$€£¥₹]")


class Headers:
    def __init__(self) -> None:
        self.language = language()
        self.vocabulary, self.sets = vocabulary(self.language), self.language.sets
        self.labels = LabelReader(self.vocabulary)
        self.words = cache(self.find_words)

    def english(self, table: str, written: Sequence[str]) -> tuple[str, list[str]]:
        """A table's name and its headers: as they are, unless they are plainly in another language."""
        glossary = glossary_for(written, self.vocabulary, table)
        return (in_english([table], glossary)[0], in_english(written, glossary)) if glossary else (table, [*written])

    def find_words(self, header: str) -> Wording:
        """The header's words, with abbreviations written out and in the singular, so as to match a table's name."""
        words = label_words(header.replace("#", " number "))
        return tuple(map(self.singular, self.vocabulary.written_out(words)))

    def singular(self, word: str) -> str:
        bases = self.language.bases(word, "plural")
        return next((base for base in (*bases, word) if self.labels.is_noun((base,))), bases[-1] if bases else word)

    def is_identifier(self, header: str) -> bool:
        words = self.words(header)
        return bool(words) and (words[-1] in self.sets["identifying"] or words[0] == "id")

    def is_name(self, header: str) -> bool:
        return self.words(header)[-1:] == ("name",) or self.words(header)[:2] == ("name", "of")

    def stem(self, header: str) -> Wording:
        """What it identifies or names: "customer", for `CustomerId` and `customer_name`."""
        words = self.words(header)
        if words[:1] in (("id",), ("name",)) and len(words) > 1:
            return words[1 + (words[1] == "of") :]
        return words[:-1] if words and words[-1] in self.sets["identifying"] | self.sets["titling"] else words

    def spoken_stem(self, header: str) -> str:
        """The stem as a label: `BelongsTo` stays as it is, and `CaseOwnerId` loses its last word."""
        words = self.vocabulary.written_out(label_words(header))
        cut = len(self.words(header)) - len(self.stem(header))
        return " ".join(words[cut:] if words[:1] == ["id"] else words[: len(words) - cut]) or header

    def kinds(self, words: Wording) -> list[str]:
        """The kinds of thing that the words name or, failing that, their last few do."""
        return next(filter(None, (self.labels.kinds_named(words[at:]) for at in range(len(words)))), [])

    def is_of_kind(self, words: Wording, *wider: str) -> bool:
        return any(self.vocabulary.is_a(kind, each) for kind in self.kinds(words) for each in wider)

    def is_doer(self, words: Wording) -> bool:
        """A rider, or a skipper: a word that the vocabulary lacks, and that is formed like one for a person."""
        return len(words) == 1 and not self.labels.is_noun(words) and bool(self.language.bases(words[0], "doer"))

    def is_plainly(self, words: Wording, *wider: str) -> bool:
        """Whether whatever the noun names is of such a kind. A customer is always someone, but a model may not be."""
        kinds = self.vocabulary.kind_nouns.get(words, {})
        return any(self.vocabulary.is_a(kind, each) and not some for kind, some in kinds.items() for each in wider)

    def concepts(self, label: str, things: bool = True) -> list[Concept]:
        forms = self.labels.read(" ".join(self.vocabulary.written_out(label_words(label))), things, header=True).forms
        return [concept for form in forms for concept in self.vocabulary.concepts.evoked(form)]

    def unit(self, text: str) -> str:
        words = tuple(UNIT_WORDS.findall(folded(HUMPS.sub(" ", text))))
        return self.language.meaning(words[words[:1] == ("in",) :], "unit") or ""

    def label_and_unit(self, header: str) -> tuple[str, str]:
        """`Area (km²)`, `commute_miles`, `Milliseconds`. A rate, such as `price_per_kg`, is in no unit of these."""
        if found := BRACKETED.fullmatch(header):
            return (found[1], self.unit(found[2])) if self.unit(found[2]) else (header, "")
        words = [part for word in label_words(header) for part in self.vocabulary.parted(word)]
        for cut in range(max(0, len(words) - 3), len(words)):
            unit, label = self.unit(" ".join(words[cut:])), words[:cut]
            doubtful = words[-1] in self.sets["seldom_units"] or (not label and len(words[0]) < 3)
            if unit and "per" not in label and (not doubtful or self.is_measured_in(" ".join(label), unit)):
                return " ".join(label) if label and unit != "%" else header, unit
        return header, ""

    def is_measured_in(self, label: str, unit: str) -> bool:
        return bool(label) and any(unit in concept.measures for concept in self.concepts(label, things=False))

    def is_flag(self, header: str) -> bool | None:
        """Whether 0 and 1 under it are no and yes. None where its words leave that open."""
        words = label_words(header)
        if not words or self.is_identifier(header):
            return False
        if (
            len(words) > 1 and words[0] in self.sets["label_padding"] | self.sets["flag_starts"]
        ) or self.language.bases(words[-1], "past"):
            return True
        sides = {kind for concept in self.concepts(header, things=False) for kind in concept.sides[1]}
        return True if "boolean" in sides else False if sides or self.words(header)[-1] != words[-1] else None


@cache
def headers() -> Headers:
    return Headers()
