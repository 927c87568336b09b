"""The quantities of a word problem or a sum: digits, number words, fractions, percentages, "twice" and "a dozen"."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

from msgspec import Struct

from veridic.language.grammar_words import language, listed

THINGS = "things"
DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,9}(?![0-9])|[0-9]{1,30})(?:\.[0-9]{1,30})?|\.[0-9]{1,30}"
NEXT_WORDS = re.compile(r"[ -]?([^\W\d]+|¢)(?: ([^\W\d]+))?")


class Amount(Struct, frozen=True):
    start: int
    end: int
    value: Fraction
    sort: str
    """Empty for a plain number; else %, part, times or dozen."""
    unit: str
    """A unit of measure or money, `THINGS` where it counts something, and empty where that is not known."""


@cache
def wordings() -> dict[str, Any]:
    return tomllib.loads((language().folder / "problems.toml").read_text("utf-8"))


@cache
def spelt() -> dict[str, int]:
    small = {word: at for at, word in enumerate(language().lists["numbers"])}
    return small | {word: 10 * at for at, word in enumerate(listed(wordings()["amounts"]["tens"]), 2)}


@cache
def pattern() -> re.Pattern[str]:
    own, small = wordings()["amounts"], f"(?:{'|'.join(sorted(spelt(), reverse=True))})\\b"
    scale, parts = f"(?:{'|'.join(language().multipliers)})\\b", "|".join(own["parts"])
    group = f"(?:(?:{'|'.join(listed(own['tens']))})[ -](?={small}))?{small}"
    words = f"(?:{group}|{own['one']}(?= {scale}))(?: {scale}(?:(?: {own['joiner']})? {group})?)*"
    over = r"(?<![0-9])(?P<over>[0-9]{1,9}/0*[1-9][0-9]{0,8})(?:th|rd)?s?(?![.,]?[0-9])"
    part = rf"-(?P<joined>{parts})s?\b| (?P<apart>{parts})s?(?= (?:{own['after_a_fraction']})\b|\W*$)"
    digits = rf"(?P<digits>{DIGITS})(?!(?:st|nd|rd|th)\b|[0-9])(?P<scales>(?: ?{scale})*)"
    forms = (
        f"(?:(?P<whole>[0-9]{{1,9}}) ?)??(?:{over}|(?P<sign>[¼-¾⅐-⅞]))",
        f"(?P<count>{small}|{own['one']}|[1-9])(?:{part})",
        f"(?:{digits}|(?P<words>{words}))(?P<half> {own['and_a_half']})?(?P<percent> ?(?:{own['percent']}))?",
        rf"(?P<word>{'|'.join(own['words'])})\b",
    )
    return re.compile(rf"(?<!\w)(?:{'|'.join(forms)})", re.IGNORECASE | re.ASCII)


def in_words(text: str) -> int:
    total = group = 0
    for word in re.findall(r"\w+", text.lower()):
        if (scale := language().multipliers.get(word, 0)) >= 1000:
            total, group = total + (group or 1) * scale, 0
        else:
            group = (group or 1) * scale if scale else group + (int(word) if word.isdigit() else spelt().get(word, 0))
    return total + group


def value_of(found: re.Match[str]) -> tuple[Fraction, str]:
    own = wordings()["amounts"]
    if found["word"]:
        value, sort = own["words"][found["word"].lower()]
        return Fraction(value), sort
    if found["over"] or found["sign"]:
        part = Fraction(
            found["over"] or unicodedata.normalize("NFKC", found["sign"]).replace("\N{FRACTION SLASH}", "/")
        )
        return int(found["whole"] or 0) + part, "" if found["whole"] else "part"
    if found["count"]:
        return Fraction(
            in_words(found["count"]) or 1, own["parts"][(found["joined"] or found["apart"]).lower()]
        ), "part"
    digits = Fraction((found["digits"] or "0").replace(",", "")) * (in_words(found["scales"] or "") or 1)
    value = (digits if found["digits"] else in_words(found["words"])) + Fraction(bool(found["half"]), 2)
    return (value / 100, "%") if found["percent"] else (value, "")


def unit_named(word: str) -> str:
    more = wordings()["amounts"]["units"]
    return language().meaning((word,), "unit") or next((unit for unit in more if word in listed(more[unit])), "")


def unit_of(text: str, start: int, end: int) -> str:
    own, sign = wordings()["amounts"], text[:start].rstrip()[-1:]
    if sign and unicodedata.category(sign) == "Sc":
        return unit_named(sign)
    words = [each.lower() for each in found.groups("")] if (found := NEXT_WORDS.match(text, end)) else ["", ""]
    word = words[words[0] in listed(own["skipped"])]
    is_plural = language().bases(word, "plural") and word not in listed(own["no_things"])
    return unit_named(word) or THINGS * bool(is_plural)


def amounts(text: str) -> Iterator[Amount]:
    for found in pattern().finditer(text):
        value, sort = value_of(found)
        yield Amount(*found.span(), value, sort, "" if sort else unit_of(text, *found.span()))
