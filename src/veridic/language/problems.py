"""A word problem's parts: what it states, what it asks, and its quantities."""

import re

from msgspec import Struct

from veridic.language.amounts import Amount, amounts, unit_named, wordings
from veridic.language.grammar_words import listed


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


def sought(name: str, text: str) -> re.Match[str] | None:
    return re.search(wordings()["problems"][name], text, re.IGNORECASE)


def problem_in(text: str) -> Problem:
    """The question runs from its first word to a condition, or to the end of its sentence."""
    own = wordings()["problems"]
    starts = [each.start() for each in re.finditer(own["asking"], text, re.IGNORECASE)]
    start = starts[-1] if starts else len(text)
    end = start + found.start() if (found := sought("supposing", text[start:])) else len(text)
    return Problem(text, list(amounts(text)), f"{text[:start]} {text[end:]}".strip(), text[start:end])
