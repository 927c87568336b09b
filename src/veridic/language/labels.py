"""What a relation's own label says about how to word it: `edited_by` gives "edit" and "editor"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from veridic.facts.spelling import label_words
from veridic.language.forms import AGENT, PATIENT, SUBJECT, Form
from veridic.language.grammar_words import Wording
from veridic.language.marking.quantities import YEAR
from veridic.language.vocabulary import Vocabulary

ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
SLASH = re.compile(r" / |/(?=[a-z]{3})")
SPAN = re.compile(r"\d+ ?([a-z]+)")
TRANSITIVE = (AGENT, PATIENT)
REMEMBERED = 1 << 15
"""So many labels are kept from one view to the next."""


class Label(Struct):
    words: Wording
    forms: list[Form] = []
    """What the label says outright."""
    derived: list[Form] = []
    """What follows from it: the verb behind a noun, the noun behind a verb."""
    heads: list[Form] = []
    """A part that may stand for the whole: "rating" for `imdb_rating`."""
    unsure: list[Form] = []
    """Wordings whose direction the label leaves open."""
    kinds: list[str] = []
    """What it says that its objects are."""
    subject_kinds: list[str] = []
    narrow: bool = False
    """By a noun such as "performer", which is no proof that they are people."""
    verbal: bool = False
    passive: bool = False
    """It reads after "is": `located_in`."""
    ends_in_preposition: bool = False


class LabelReader:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.language = vocabulary, vocabulary.language
        self.preposition = lru_cache(1 << 14)(self.find_preposition)
        self.read, self.roots = lru_cache(REMEMBERED)(self.find_label), lru_cache(REMEMBERED)(self.find_roots)
        self.variants = lru_cache(REMEMBERED)(self.find_variants)

    def find_variants(self, text: str) -> tuple[Wording, tuple[str, ...]]:
        """Its words written out; and the label as it stands, written out, and without its year or its unit."""
        words = self.vocabulary.written_out(typed := label_words(text))
        others = [words] if words != typed else []
        others += [words[:at] for at in range(1, len(words)) if self.is_a_measure(words[at:])][:1]
        if len(words) > 1 and YEAR.fullmatch(words[0]):
            others.append(words[1:])
        return tuple(words), (text, *map(" ".join, others))

    def is_a_measure(self, words: list[str]) -> bool:
        """The end of `viewers_7day`, `sales_2020` or `latitude_deg`."""
        text = " ".join(words)
        span = SPAN.fullmatch(text)
        timed = YEAR.fullmatch(text) or (span and self.language.meaning((span[1],), "unit"))
        return bool(timed) or text in self.language.sets["idle_units"]

    def find_roots(self, text: str) -> frozenset[str]:
        """Every word that a wording made of this label can begin with. It costs far less than to read the label."""
        words = label_words(text)
        roots = {*words, *self.vocabulary.written_out(words)}
        for word in list(roots):
            if self.language.may_be_inflected(word):
                stems = [each for form in ("past", "plural", "ing") for each in self.bases((word,), form)]
                deeds = [verb for noun in self.nouns((word,)) for verb in self.bases(noun.wording, "doer")]
                roots.update(*stems, *deeds, *(noun.wording for noun in self.doers(stems, inverse=False)))
            if word in self.language.function_words:
                roots.add(self.preposition(word) or word)
        return frozenset(roots)

    def find_label(self, text: str, things: bool, header: bool = False) -> Label:
        """`things` says whether the objects are things or texts, rather than numbers, dates or booleans.

        A table's `header` is a noun even where it could be a verb.
        """
        whole, bare = tuple(label_words(text)), ASIDE.sub(" ", text)
        plain = whole if bare == text else tuple(label_words(bare))
        label = Label(self.unpadded(plain or whole))
        choices = [tuple(label_words(part)) for part in SLASH.split(bare)] if "/" in bare else []
        joiners = ("or", "and") if header and things else ("or",)
        if len(label.words) == 3 and any(self.language.meaning(label.words[1:2], each) is not None for each in joiners):
            choices = [label.words[:1], label.words[2:]]
        for words in dict.fromkeys([plain, *choices]):
            self.read_words(label, unpadded := self.unpadded(words), things and unpadded == words, things)
        label.ends_in_preposition = not header and bool(label.words and self.preposition(label.words[-1]))
        if not (things or header) and (measure := self.without_unit(label.words)):
            self.read_words(label, measure, False, things)
        if header:
            label.forms += self.nouns(label.words)
            label.verbal = label.verbal and label.passive and len(label.words) > 1
        if whole != label.words:
            label.forms += self.nouns(whole)
        return label

    def without_unit(self, words: Wording) -> Wording:
        """`length_m` is a length. The last word of `opening_year` is no unit."""
        unit = self.language.meaning(words[-1:], "unit") and words[-1] not in self.language.sets["seldom_units"]
        return words[:-1] if unit else ()

    def unpadded(self, words: Wording) -> Wording:
        while len(words) > 1 and words[0] in self.language.sets["label_padding"]:
            words = words[1:]
        return words[:1] + tuple(word for word in words[1:] if not self.language.is_article(word) or len(word) == 1)

    def find_preposition(self, word: str) -> str | None:
        return self.language.meaning((word,), "prep")

    def read_words(self, label: Label, words: Wording, may_be_verb: bool, things: bool) -> None:
        if not (words := self.unpadded(words)):
            return
        first, last = self.preposition(words[0]), self.preposition(words[-1])
        if things and self.is_sentence(words):
            label.subject_kinds = self.kinds_named(words[:1])
            label.derived += self.nouns(words[:1], inverse=True)
            self.read_words(label, words[1:], True, things)
        elif first and len(words) == 1:
            label.forms.append(Form("prep", (first,)))
        elif first and not last:
            label.derived.append(Form("prep", (first,)))
            self.read_noun(label, words[1:], things)
        elif last and not first:
            self.read_prepositional(label, words[:-1], last)
        elif not first:
            verbal = self.read_verb(label, words, may_be_verb)
            if not verbal or len(words) > 1:
                self.read_noun(label, words, things)

    def is_sentence(self, words: Wording) -> bool:
        """`city_in_state`, `drug_treats_disease`: it names its subjects as well as its objects."""
        if len(words) < 3 or not (self.kinds_named(words[:1]) and self.kinds_named(words[-1:])):
            return False
        verbs = self.bases(words[1:2], "past") + [
            verb for verb in self.bases(words[1:2], "plural") if not self.is_noun(verb)
        ]
        return (
            self.preposition(words[1]) not in (None, "of")
            or bool(verbs)
            or words[1] in self.language.sets["label_padding"]
        )

    def read_prepositional(self, label: Label, words: Wording, preposition: str) -> None:
        past = self.bases(words, "past")
        label.verbal = preposition != "of" or bool(past)
        label.passive = not self.bases(words, "plural")
        if preposition == "by" and past:
            label.forms += [Form("verb", verb, TRANSITIVE, True) for verb in past]
            label.derived += self.doers(past, inverse=False)
            return
        verbs = [*past, *self.bases(words, "plural"), *self.bases(words, "ing"), words]
        label.forms += [Form("verb", verb, (SUBJECT, preposition)) for verb in verbs]
        if not past and preposition in ("of", "by", "for"):
            label.forms += self.nouns(words, inverse=preposition != "by")
        if preposition == "of" and len(words) == 1:
            label.subject_kinds = [kind for kind, some in self.vocabulary.kind_nouns.get(words, {}).items() if not some]
            label.derived += [Form("verb", verb, TRANSITIVE) for verb in self.bases(words, "doer")]

    def read_verb(self, label: Label, words: Wording, may_be_verb: bool) -> bool:
        """`treats`, `wrote`, `visited_sites`, `located_in_zone`. Says whether the label can only be a verb."""
        verbs = self.bases(words[:1], "past")
        if may_be_verb and not verbs:
            verbs = self.bases(words[:1], "plural")
            noun = any(self.is_noun(verb) for verb in verbs)
            verbs = [] if noun and (len(words) > 1 or not self.is_verb(verbs)) else verbs
        if not verbs or (self.is_noun(words) and not self.is_verb(verbs)) or self.is_no_verb_alone(words):
            return False
        label.verbal = len(words) == 1 or self.is_verb(verbs)
        rest = words[1:]
        preposition = self.preposition(rest[0]) if rest else None
        slots = (SUBJECT, preposition) if preposition else TRANSITIVE
        if not rest:
            label.forms += [Form("verb", verb, slots) for verb in verbs]
            label.derived += self.doers(verbs, inverse=True)
            label.unsure += self.nouns(words)
            label.derived += self.nouns(words) * (not may_be_verb)
            return True
        label.derived += [Form("verb", verb, slots) for verb in verbs]
        label.derived += [Form("verb", verb + rest, TRANSITIVE) for verb in verbs]
        if preposition or self.is_noun(self.nouns(rest)[-1].wording):
            label.heads += self.nouns(rest[bool(preposition) :])
            label.kinds = (
                self.kinds_named(self.nouns(rest[bool(preposition) :])[-1].wording)
                if len(rest) > bool(preposition)
                else []
            )
            label.narrow = True
        return False

    def read_noun(self, label: Label, words: Wording, things: bool) -> None:
        label.forms += self.nouns(words)
        cut = next(
            (
                at
                for at, word in enumerate(words)
                if at and (self.preposition(word) or self.language.meaning((word,), "per") is not None)
            ),
            len(words),
        )
        if cut == len(words) - 2 and self.preposition(words[cut]) == "of":
            words, cut = words[-1:] + words[:cut], cut + 1
            label.forms += self.nouns(words)
        elif len(words) == 2:
            label.derived.append(Form("noun", (words[1], "of", words[0])))
        if len(words) == 2 and (verbs := self.bases(words[1:], "past")):
            label.derived += [Form("verb", verb, TRANSITIVE) for verb in verbs] + self.nouns(words[:1])
            label.derived += [Form("verb", verb, (SUBJECT, "in"), True) for verb in verbs if things]
            return
        for start in range(cut):
            heads = self.nouns(words[start:cut])
            named = {k: some for head in heads for k, some in self.vocabulary.kind_nouns.get(head.wording, {}).items()}
            if named and not label.kinds:
                label.kinds, label.narrow = list(named), all(named.values())
            dropped = {*words[:start], *words[cut:]}
            if dropped and not dropped & self.language.sets["selecting"]:
                label.heads += heads
        if len(words) == 1 and things:
            singular = self.nouns(words)[-1].wording
            label.derived += [Form("verb", verb, TRANSITIVE, True) for verb in self.bases(singular, "doer")]
            label.unsure.append(Form("verb", singular, TRANSITIVE))
        elif len(words) == 1:
            label.derived += [
                Form("verb", verb, TRANSITIVE)
                for verb in (*self.bases(words, "ing"), *self.bases(words, "plural"), words)
            ]
        elif len(words) == 2 and self.is_setting(label.kinds):
            verbs = [*self.bases(words[:1], "past"), *self.bases(words[:1], "ing"), words[:1]]
            label.derived += [Form("verb", verb, (SUBJECT, "in")) for verb in verbs]

    def bases(self, words: Wording, form: str) -> list[Wording]:
        """The wording with its first word uninflected."""
        return [(base, *words[1:]) for base in self.language.bases(words[0], form)]

    def nouns(self, words: Wording, inverse: bool = False) -> list[Form]:
        singular = self.language.bases(words[-1], "plural") if words else ()
        return [Form("noun", (*words[:-1], last), inverse=inverse) for last in (*words[-1:], *singular)]

    def doers(self, verbs: list[Wording], inverse: bool) -> Iterator[Form]:
        for verb in (verb[0] for verb in verbs if len(verb) == 1):
            for ending, stands_for in self.language.endings["doer"]:
                if verb.endswith(stands_for):
                    yield Form("noun", (verb.removesuffix(stands_for) + ending,), inverse=inverse)

    def is_noun(self, wording: Wording) -> bool:
        return wording in self.vocabulary.kind_nouns or self.vocabulary.is_noun_for_relation(wording)

    def is_no_verb_alone(self, words: Wording) -> bool:
        """A known noun that only looks like "it does so", since that verb takes no object: `headquarters`."""
        forms = [Form("verb", verb, TRANSITIVE, side) for verb in self.bases(words, "plural") for side in (False, True)]
        return bool(forms) and self.is_noun(words) and not any(self.vocabulary.concepts.evoked(form) for form in forms)

    def is_verb(self, wordings: list[Wording]) -> bool:
        return any(map(self.vocabulary.concepts.is_verb, wordings))

    def kinds_named(self, wording: Wording) -> list[str]:
        return list(self.vocabulary.kind_nouns.get(wording, ()))

    def is_setting(self, kinds: list[str]) -> bool:
        return any(self.vocabulary.is_a(kind, wider) for kind in kinds for wider in ("place", "time"))


label_reader = lru_cache(8)(LabelReader)
