"""One language's grammar words and inflections, read from its data file."""

import tomllib
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path

Wording = tuple[str, ...]
FOLDER = Path(__file__).parent


def listed(text: str) -> list[str]:
    return list(filter(None, map(str.strip, " ".join(text.split()).split(","))))


def prefixes(*wordings: Wording) -> set[Wording]:
    """The shorter wordings that these begin with."""
    return {wording[:cut] for wording in wordings for cut in range(1, len(wording))}


class Language:
    def __init__(self, code: str) -> None:
        self.folder = FOLDER / code
        data = tomllib.loads((self.folder / "grammar.toml").read_text("utf-8"))
        self.function_tags = frozenset(data["function"])
        self.lists = {name: listed(text) for name, text in data["lists"].items()}
        self.sets = {name: frozenset(words) for name, words in self.lists.items()}
        self.quantity_starts = {word[:3] for word in self.lists["months"] + self.lists["numbers"] + self.lists["one"]}
        self.quantity_starts |= {word[:3] for text in data["meanings"]["quarter"].values() for word in listed(text)}
        self.multipliers: dict[str, int] = data["multipliers"]
        self.rival_units = [{unit: Fraction(size) for unit, size in each.items()} for each in data["rivals"].values()]
        self.measure_nouns = {
            unit: frozenset(listed(data["measures"].get(name, "")))
            for name, each in data["rivals"].items()
            for unit in each
        }
        self.patterns: dict[str, str] = data["patterns"]
        self.contractions: dict[str, str] = data["contractions"]

        meanings = {tag: {"": text} for tag, text in (data["function"] | data["operators"]).items()}
        meanings |= data["meanings"] | {"unit": data["units"]}
        meanings |= {name: {"": data["lists"][name]} for name in ("sole", "vague")}
        meanings["empty"] = {"": ",".join(f"{noun},{noun}s" for noun in self.lists["empty_words"])}
        self.phrases: dict[Wording, list[tuple[str, str]]] = {}
        """Each phrase's tags, with what it stands for under each."""
        for tag, table in meanings.items():
            for meaning, text in table.items():
                for phrase in listed(text):
                    self.phrases.setdefault(tuple(phrase.split()), []).append((tag, meaning))
        self.articles = self.words_tagged("the", "a")
        self.function_words = self.articles | self.words_tagged("be", "do", "have", "prep")

        self.endings = {form: [rule.split(">") for rule in listed(text)] for form, text in data["endings"].items()}
        self.irregular = {
            form: {word: base for base, *words in map(str.split, listed(text)) for word in words}
            for form, text in data["irregular"].items()
        }
        self.all_endings = tuple({ending for rules in self.endings.values() for ending, _ in rules})
        self.all_irregular = {word for words in self.irregular.values() for word in words}
        self.simple_pasts = {forms[1] for forms in map(str.split, listed(data["irregular"]["past"])) if len(forms) > 2}
        self.plurals = [rule.split(">") for rule in listed(data["plurals"]["endings"])]
        self.bases = lru_cache(1 << 16)(self.find_bases)

    def words_tagged(self, *tags: str) -> frozenset[str]:
        single = ((words[0], own) for words, own in self.phrases.items() if len(words) == 1)
        return frozenset(word for word, own in single for tag, _ in own if tag in tags)

    def meaning(self, words: Wording, tag: str) -> str | None:
        for found, meaning in self.phrases.get(words, ()):
            if found == tag:
                return meaning
        return None

    def may_be_inflected(self, word: str) -> bool:
        """Else it has no bases, in any form."""
        return word.endswith(self.all_endings) or word in self.all_irregular

    def is_function_word(self, word: str) -> bool:
        return word in self.function_words

    def is_idle(self, words: Iterable[str]) -> bool:
        """Whether they are all function words."""
        return self.function_words.issuperset(words)

    def is_article(self, word: str) -> bool:
        return word in self.articles

    def plural(self, noun: str) -> str:
        words = noun.split() or [noun]
        at = next((at - 1 for at, word in enumerate(words) if at and self.meaning((word,), "prep")), len(words) - 1)
        at -= at > 0 and at == len(words) - 1 and words[at] in self.sets["after_their_noun"]
        regular = next(words[at].removesuffix(old) + new for old, new in self.plurals if words[at].endswith(old))
        words[at] = next((form for form, base in self.irregular["plural"].items() if base == words[at]), regular)
        return " ".join(words)

    def find_bases(self, word: str, form: str) -> tuple[str, ...]:
        """The words of which this could be that form. Those that are no words match nothing, and do no harm."""
        if base := self.irregular.get(form, {}).get(word):
            return (base,)
        bases = []
        for ending, replacement in self.endings[form]:
            stem = word.removesuffix(ending)
            if stem == word or len(stem + replacement) < 2 + (form != "past") or (ending == "s" and stem[-1] == "s"):
                continue
            bases.append(stem + replacement)
            if not replacement and form != "plural" and stem[-1] == stem[-2]:
                bases.append(stem[:-1])
        return tuple(bases)


@cache
def language(code: str = "en") -> Language:
    return Language(code)
