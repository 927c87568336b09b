"""From the words in a slot to its values."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal

from veridic.facts.values import Kind
from veridic.sources.text.grammar import Grammar

PARTS = re.compile(r"\d+|[^\W\d]+")


def dates(text: str, grammar: Grammar) -> list[str]:
    """None where the calendar has no such day, or it could be either of two."""
    if text.isdigit():
        return [f"{int(text):04}"] if int(text) else []
    parts = PARTS.findall(text.lower())
    numbers = [int(part) for part in parts if part.isdigit()]
    months = [grammar.months[part] for part in parts if part in grammar.months]
    found = [numbers[-1], *months, *numbers[:-1]] if months else numbers
    if len(numbers) == 3 and len(parts[0]) < 3:
        day, month, year = numbers
        if not grammar.data["day_first"] and day != month and max(day, month) <= 12:
            return []
        found = [year, month, day] if grammar.data["day_first"] or day > 12 else [year, day, month]
    try:
        return [date(*[*found, 1, 1][:3]).isoformat()[: 1 + 3 * len(found)]]
    except ValueError:
        return []


def numbers(text: str, grammar: Grammar) -> list[str]:
    digits = grammar.pattern("thousands").sub("", text)
    return [f"{Decimal(digits.replace(',', '.')):f}"]


def people(text: str, grammar: Grammar) -> list[str]:
    """None for "her father is Irish American"."""
    names = grammar.pattern("listed").findall(text)
    return [] if any(is_adjective(name, grammar) for name in names) else names


def relatives(text: str, grammar: Grammar) -> list[str]:
    return [] if is_adjective(text, grammar) else [text]


def is_adjective(name: str, grammar: Grammar) -> bool:
    words = name.replace("-", " ").split()
    return words[-1] in grammar.demonyms and not any(words[0] in grammar.words[each] for each in ("men", "women"))


def in_full(listed: list[str], earlier: list[str]) -> list[str]:
    """With a surname as the name that it repeats. None for "Joel and Ethan Coen", where a name is not whole."""
    whole = [next((full for full in earlier if full.endswith(f" {name}")), name) for name in listed]
    return [] if any(" " not in name for name in whole[:-1]) and " " in whole[-1] else whole


def places(text: str, grammar: Grammar) -> list[str]:
    """The place, then after commas those that hold it."""
    return [", ".join(grammar.pattern("listed_place").findall(text))]


def names(text: str, grammar: Grammar) -> list[str]:
    return [grammar.pattern("article").sub("", text)]


def texts(text: str, grammar: Grammar) -> list[str]:
    return [text]


READERS: dict[str, tuple[Kind, Callable[[str, Grammar], list[str]]]] = {
    "date": (Kind.DATE, dates),
    "day": (Kind.DATE, dates),
    "about": (Kind.DATE, dates),
    "number": (Kind.NUMBER, numbers),
    "headcount": (Kind.NUMBER, numbers),
    "people": (Kind.THING, people),
    "individual": (Kind.THING, people),
    "possessor": (Kind.THING, texts),
    "nothing": (Kind.THING, texts),
    "kin": (Kind.THING, relatives),
    "place": (Kind.THING, places),
    "country": (Kind.THING, names),
    "body": (Kind.THING, names),
    "text": (Kind.TEXT, texts),
}
"""By shape."""
