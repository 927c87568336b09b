"""Numbers and dates as people type them in a question."""

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from veridic.facts import dates
from veridic.language.grammar_words import Language
from veridic.language.tokens import Token

NUMBER = re.compile(r"(-?(?:[0-9]{1,3}(?:,[0-9]{3}){1,9}|[0-9]{0,30})(?:\.[0-9]{1,30})?)([a-z]*)")
YEAR = re.compile(r"1[0-9]{3}|2[01][0-9]{2}")
CLOCK = re.compile(r"([01]?[0-9]|2[0-3])(?::([0-5][0-9]))? ?([a-z. ]*)")
DECADE = re.compile(r"([12][0-9]{2}0)s")


class Quantity(Struct, frozen=True):
    """A year is both a number and a date. A decade runs from `date` to `until`."""

    number: str = ""
    date: str = ""
    unit: str = ""
    until: str = ""
    month: int = 0
    day: int = 0
    """With `month`, of no year in particular."""
    weekdays: str = ""
    """Each by its digit, from 1 for Monday."""
    minutes: int | None = None
    """Since midnight, for a time of day."""
    scale: int = 1
    """What a word such as "million" has multiplied it by."""
    from_today: bool = False
    ordinal: bool = False
    """It says which, and not how many: "10th"."""

    @property
    def recurs(self) -> bool:
        """It comes round each year, each week or each day."""
        return bool(self.month or self.weekdays) or self.minutes is not None

    @property
    def is_money(self) -> bool:
        return len(self.unit) == 3 and self.unit.isupper()

    @property
    def whole(self) -> int | None:
        return int(self.number) if self.number.isdigit() and not (self.unit or self.ordinal) else None


def quantities(tokens: list[Token], start: int, language: Language) -> Iterator[tuple[int, Quantity]]:
    """Each quantity that begins here, with where it ends."""
    words = [token.word for token in tokens[start : start + 6]]
    if decade := DECADE.fullmatch(words[0]):
        yield start + 1, Quantity(date=decade[1], until=str(int(decade[1]) + 9))
        return
    yield from ((start + length, part) for length, part in parts_of_a_year(words, language))
    yield from numeric_date(tokens, start)
    yield from time_of_day(tokens, start, language)
    for length, date in written_dates(words, language):
        yield start + length, date
    sign = language.meaning((words[0],), "unit") or "" if not words[0].isalnum() else ""
    for length, quantity in numbers(words[bool(sign) :], language, sign):
        yield start + length + bool(sign), quantity


def parts_of_a_year(words: list[str], language: Language) -> Iterator[tuple[int, Quantity]]:
    """Q1 2024; the second half of 2024."""
    months = language.meaning(tuple(words[:1]), "quarter") or language.meaning(tuple(words[:2]), "quarter")
    at = next((at for at, word in enumerate(words[:4]) if len(word) == 4 and word.isdigit()), 0)
    if months and at and all(map(language.is_function_word, words[1 + (len(words[0]) > 2) : at])):
        first, last = months.split()
        yield at + 1, Quantity(date=f"{words[at]}-{first}", until=f"{words[at]}-{last}")


def numbers(words: list[str], language: Language, unit: str) -> Iterator[tuple[int, Quantity]]:
    if not words:
        return
    match, spelt = NUMBER.fullmatch(words[0]), language.lists["numbers"]
    digits, rest = match.groups() if match and match[1].strip("-") else ("", "")
    if words[0] in spelt:
        digits = str(spelt.index(words[0]))
    if (
        words[0] in language.sets["one"]
        and words[1:]
        and (words[1] in language.multipliers or language.meaning((words[1],), "unit"))
    ):
        digits = "1"
    if not digits:
        return
    if rest in language.sets["ordinal_endings"] and digits.isdigit():
        yield 1, Quantity(digits, ordinal=True)
    value, after, length = Decimal(digits.replace(",", "")), [rest] * bool(rest) + words[1:], 1 - bool(rest)
    scale = 1
    while after and after[0] in language.multipliers:
        scale, after, length = scale * language.multipliers[after[0]], after[1:], length + 1
    number = f"{value * scale:f}"
    if length and (length > 1 or words[0] not in language.sets["one"]):
        yield (
            length,
            Quantity(
                number,
                number if YEAR.fullmatch(words[0]) and words[0] == number and not unit else "",
                unit,
                scale=scale,
            ),
        )
    for size in range(1, min(3, len(after)) + 1):
        if named := language.meaning(tuple(after[:size]), "unit"):
            yield length + size, Quantity(number, unit=named, scale=scale)


def written_dates(words: list[str], language: Language) -> Iterator[tuple[int, Quantity]]:
    """ISO dates, and those that name their month."""
    if "-" in words[0][1:] and dates.parse(words[0]) is not None:
        yield 1, Quantity(date=words[0])
    parts: dict[str, int] = {}
    for length, word in enumerate(words[:4], 1):
        if "day" in parts and language.meaning((word,), "prep") == "of":
            continue
        name, value = date_part(word, language)
        if not name or name in parts:
            return
        parts[name] = value
        if name == "year":
            date = f"{value:04}-{parts.get('month', 0):02}" + (f"-{parts['day']:02}" if "day" in parts else "")
            if dates.parse(date) is not None:
                yield length, Quantity(date=date)
            return
        if "month" in parts and parts.get("day", 1) <= 31:
            yield length, Quantity(month=parts["month"], day=parts.get("day", 0))


def numeric_date(tokens: list[Token], start: int) -> Iterator[tuple[int, Quantity]]:
    """31.03.2024 and 3/31/2024. 04/05/2019 is not read, since it could be either way round."""
    three = tokens[start : start + 3]
    dotted = tokens[start].word.count(".") == 2
    parts = tokens[start].word.split(".") if dotted else [token.word for token in three]
    joined = dotted or (len(three) == 3 and three[1].gap == three[2].gap in ("/", "-"))
    if joined and all(part.isascii() and part.isdigit() and len(part) <= 4 for part in parts):
        a, b, c = (part.zfill(2) for part in parts)
        spellings = {f"{a}-{b}-{c}"} if len(a) == 4 else {f"{c}-{a}-{b}", f"{c}-{b}-{a}"}
        if len(valid := [each for each in spellings if dates.parse(each) is not None]) == 1:
            yield start + (1 if dotted else 3), Quantity(date=valid[0])


def time_of_day(tokens: list[Token], start: int, language: Language) -> Iterator[tuple[int, Quantity]]:
    """17:30, 09:00, 5 pm and 5:30pm. A bare 5:30 is not read, since it could be in either half of the day."""
    text = ""
    for end, token in enumerate(tokens[start : start + 4], start + 1):
        text += token.gap * bool(text) + token.word
        if not (found := CLOCK.fullmatch(text)):
            return
        hour, half = int(found[1]), language.meaning(tuple(found[3].replace(".", " ").split()), "half_day")
        if half and 0 < hour <= 12:
            yield end, Quantity(minutes=60 * (hour % 12 + int(half)) + int(found[2] or 0))
        elif found[2] and not found[3] and (hour >= 12 or len(found[1]) == 2):
            yield end, Quantity(minutes=60 * hour + int(found[2]))


def date_part(word: str, language: Language) -> tuple[str, int]:
    for number, month in enumerate(language.lists["months"], 1):
        if len(word) >= 3 and month.startswith(word) and (len(word) <= 4 or word == month):
            return "month", number
    digits = word[:-2] if word[-2:] in language.sets["ordinal_endings"] else word
    if digits.isascii() and digits.isdigit() and len(digits) in (1, 2, 4):
        return "year" if len(digits) == 4 else "day", int(digits)
    return "", 0
