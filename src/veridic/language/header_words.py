"""The single words of table headers. People reorder, inflect and drop them: "egg date" for `Date Egg`."""

import re
from functools import lru_cache

from veridic.facts.spelling import label_words
from veridic.language.grammar_words import Wording
from veridic.language.vocabulary import Vocabulary

PIECES = re.compile(r"\d+|\D+")
SHORTEST_STEM, LONGEST_SHORT = 3, 4


class HeaderWords:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.language = vocabulary, vocabulary.language
        self.headers: dict[str, Wording] = {}
        """The content words of each column."""
        self.whole_only: set[str] = set()
        """Columns of whose header no word may be left out."""
        self.by_start: dict[Wording, list[str]] = {}
        """The columns whose header is these words and one more."""
        self.flags: set[str] = set()
        self.by_stem: dict[str, set[tuple[str, str]]] = {}
        self.short: dict[str, set[tuple[str, str]]] = {}
        """Words that are not in the vocabulary, and so may be the start or the initials of ones that are."""
        self.stems = lru_cache(1 << 14)(self.find_stems)

    def add(self, relation: str, label: str) -> Wording:
        raw = [piece for word in label_words(label) for piece in PIECES.findall(word)]
        written = self.vocabulary.written_out(raw)
        words = [word for word in written if not self.is_idle(word)] or written
        self.headers[relation] = tuple(dict.fromkeys(words))
        self.by_start.setdefault(self.headers[relation][:-1], []).append(relation)
        for word in words:
            for stem in self.stems(word):
                self.by_stem.setdefault(stem, set()).add((relation, word))
            if word.isalpha() and word not in self.vocabulary.words:
                self.short.setdefault(word, set()).add((relation, word))
        return self.headers[relation]

    def allow(self, relation: str, word: str) -> None:
        """A word that may be said with the header, and need not: its unit."""
        for stem in self.stems(word):
            self.by_stem.setdefault(stem, set()).add((relation, word))

    def is_idle(self, word: str) -> bool:
        return len(word) > 1 and self.language.is_function_word(word)

    def find_stems(self, word: str) -> frozenset[str]:
        """`survived`, `survivor` and `survival` have one in common."""
        word = self.vocabulary.same_words.get(word, word)
        forms = {word, *(base for form in ("plural", "past", "ing") for base in self.language.bases(word, form))}
        cut = {form.removesuffix(ending) for form in forms for ending in self.language.lists["derived_endings"]}
        return frozenset(forms | {stem for stem in cut if len(stem) > SHORTEST_STEM})

    def matches(self, words: Wording) -> dict[str, set[str]]:
        """For each column, those of its words that these say."""
        if adjective := self.language.meaning(words, "periodic"):
            return self.matches((adjective,))
        if len(words) > 1:
            initials = "".join(word[0] for word in words) if self.vocabulary.is_noun_for_relation(words) else ""
            glued = () if words[-1] in self.language.sets["derived_endings"] else self.stems("".join(words))
            pairs = {*self.short.get(initials, ()), *(pair for stem in glued for pair in self.by_stem.get(stem, ()))}
            numbered = any(map(str.isdigit, words)) and not all(map(str.isdigit, words))
            pairs = pairs or self.shortened(words)
            return gathered([pairs]) or gathered([self.matching(word) for word in words if numbered])
        pieces = self.vocabulary.written_out(PIECES.findall(words[0]))
        return gathered([self.matching(piece) for piece in pieces if len(pieces) == 1 or not self.is_idle(piece)])

    def shortened(self, words: Wording) -> set[tuple[str, str]]:
        """Headers that have these very words, some in full and some cut too short to stand alone: `total_pr`."""
        full = [{name for stem in self.stems(word) for name, _ in self.by_stem.get(stem, ())} for word in words]
        names = (name for name in set().union(*full) if len(self.headers[name]) == len(words) and not all(full))
        return {
            (name, own)
            for name in names
            if all(
                name in holding if holding else self.is_short_for(own, word, words)
                for own, word, holding in zip(self.headers[name], words, full, strict=True)
            )
            for own in self.headers[name]
        }

    def is_short_for(self, short: str, word: str, phrase: Wording) -> bool:
        """Its start will do. So will some of its letters, or a start that is a word, in a phrase that is well known."""
        letters = iter(word)
        spelt = 1 < len(short) < len(word) - 1 and short[0] == word[0] and all(each in letters for each in short)
        plain = word.startswith(short) and (len(short) < SHORTEST_STEM or not self.vocabulary.is_word(short))
        plain = plain and self.vocabulary.is_plain_word(word) and not self.language.is_function_word(short)
        return spelt and (plain or self.vocabulary.is_noun_for_relation(phrase))

    def matching(self, word: str) -> set[tuple[str, str]]:
        found = {pair for stem in self.stems(word) for pair in self.by_stem.get(stem, ())}
        if not found and not self.stems(word).isdisjoint(self.vocabulary.words):
            found = {pair for cut in range(SHORTEST_STEM, len(word) - 1) for pair in self.short.get(word[:cut], ())}
        if not found and len(word) > LONGEST_SHORT + 1:  # `turnoutho`, whose last letters mean nothing
            ends = ((glued.removeprefix(word), pairs) for glued, pairs in self.short.items() if glued.startswith(word))
            found = {
                pair
                for end, pairs in ends
                if len(end) < SHORTEST_STEM and not self.vocabulary.is_word(end)
                for pair in pairs
            }
        return found

    def may_leave_out(self, relation: str, said: set[str]) -> bool:
        """Whether these words can stand for the whole header: "flipper" can, but "manager" is no `manager_salary`."""
        words, sets = self.headers[relation], self.language.sets
        missing = set(words) - said
        if all(len(self.by_stem.get(word, ())) == 1 for word in said):  # the only price is the price, even if a mean
            missing -= {word for word in missing if self.language.meaning((word,), "aggregate") == "average"}
        if not missing:
            return True
        if (
            relation in self.whole_only
            or missing & sets["selecting"]
            or not any(word.isalpha() and (len(word) > 2 or word in self.short) and len(word) > 1 for word in said)
        ):
            return False
        if missing == {"name"} and said.isdisjoint(sets["selecting"]):
            return True
        if said <= sets["empty_nouns"] | sets["identifying"] | sets["selecting"] | sets["periodic"]:
            return False
        known = all(
            self.vocabulary.is_noun_for_relation((word,)) or (word,) in self.vocabulary.kind_nouns for word in said
        )
        if relation in self.flags:  # a `wildcard_win` is not just any win
            had = all(self.stems(word) & sets["neutral_verbs"] for word in missing)  # `received_callback`
            return words[0] in said or had or missing <= sets["empty_nouns"]
        if missing <= sets["empty_nouns"] | sets["identifying"]:
            return True
        if any(word in self.short and len(word) < LONGEST_SHORT for word in said) and words[-1] not in said:
            return False  # `pro` may be short for protein, but that does not make `pro_factor` the protein
        head = words[words.index("per") - 1] if "per" in words else words[-1]
        return head in said or not known or missing <= self.short.keys()


def gathered(each_piece: list[set[tuple[str, str]]]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for relation, word in (pair for pairs in each_piece for pair in pairs):
        found.setdefault(relation, set()).add(word)
    return {name: words for name, words in found.items() if all(any(r == name for r, _ in p) for p in each_piece)}
