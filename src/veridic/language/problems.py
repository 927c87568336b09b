"""A word problem's parts: what it states, what it asks, and its quantities."""

import re

from msgspec import Struct

from veridic.language.amounts import Amount, amounts, unit_named, wordings
from veridic.language.grammar_words import language, listed

STEM = 5


class Problem(Struct, frozen=True):
    text: str
    amounts: list[Amount]
    premises: str
    question: str
    """Empty where it asks nothing."""

    @property
    def counts(self) -> bool:
        """It asks for a number of whole things."""
        noun = found[1].lower() if (found := sought("counting", self.question)) else ""
        is_measure = unit_named(noun) or noun in listed(wordings()["problems"]["measures"])
        is_whole = all(each.sort or each.value.denominator == 1 for each in self.amounts)
        return bool(noun) and is_whole and not (is_measure or sought("averaging", self.question))

    @property
    def asks_for_the_unstated(self) -> bool:
        """Whatever the proposers say, umbrellas sold give no count of raincoats, and a ferry's load not its age."""
        own, stated = wordings(), {each[:STEM] for each in singulars(self.premises)}
        for asked, needed in own["dimensions"].items():
            if re.search(asked, self.question, re.IGNORECASE) and not re.search(needed, self.premises, re.IGNORECASE):
                return True
        words = found[1].lower().replace(",", " ").split() if (found := sought("counted", self.question)) else []
        general = {*listed(own["problems"]["collective"]), *listed(own["problems"]["measures"])}
        nouns = [each for each in words if language().bases(each, "plural") or each in general]
        is_known = any(each in general or unit_named(each) for each in nouns)
        return bool(nouns) and not is_known and stated.isdisjoint(each[:STEM] for each in singulars(" ".join(nouns)))


def singulars(text: str) -> set[str]:
    return {
        base for word in re.findall(r"[^\W\d]+", text.lower()) for base in (word, *language().bases(word, "plural"))
    }


def sought(name: str, text: str) -> re.Match[str] | None:
    return re.search(wordings()["problems"][name], text, re.IGNORECASE)


def problem_in(text: str) -> Problem:
    """The question runs from its first word to a condition, or to the end of its sentence."""
    own = wordings()["problems"]
    starts = [each.start() for each in re.finditer(own["asking"], text, re.IGNORECASE)]
    start = starts[-1] if starts else len(text)
    end = start + found.start() if (found := sought("supposing", text[start:])) else len(text)
    return Problem(text, list(amounts(text)), f"{text[:start]} {text[end:]}".strip(), text[start:end])
