"""Whether some answers are the gold ones, however the gold is spelt."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from math import isclose

from veridic.learning.examples import Example

NUMBER = re.compile(r"[-+]?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?")
DATES = ("%Y-%m-%d %H:%M:%S", "%d %B %Y", "%B %d, %Y")
TOLERANCE = 1e-6
Row = tuple[str | float, ...]


def cell(text: str) -> str | float:
    plain = " ".join(unicodedata.normalize("NFKC", text).replace("_", " ").split())
    if NUMBER.fullmatch(plain):
        return float(plain.replace(",", ""))
    for form in DATES if re.search(r"\d{4}", plain) and " " in plain else ():
        with suppress(ValueError):
            return datetime.strptime(plain, form).isoformat().removesuffix("T00:00:00").casefold()
    return plain.casefold()


@lru_cache(1 << 16)
def row(text: str) -> Row:
    return tuple(map(cell, text.split(" | ")))


def rows(texts: Iterable[str]) -> set[Row]:
    return set(map(row, texts))


def is_near(one: Row, other: Row) -> bool:
    """Whole numbers must be equal. Others may have been rounded."""

    def near(a: str | float, b: str | float) -> bool:
        rounded = isinstance(a, float) and isinstance(b, float) and bool(a % 1 or b % 1)
        return isclose(float(a), float(b), rel_tol=TOLERANCE) if rounded else a == b

    return len(one) == len(other) and all(map(near, one, other))


def covers(some: set[Row], others: set[Row]) -> bool:
    return all(any(is_near(one, other) for one in some) for other in others - some)


def is_right(answers: Sequence[str], example: Example) -> bool:
    """No answers is a refusal."""
    if not (answers and example.answers):
        return not answers and not example.answers
    given, gold = rows(answers), rows(example.answers)
    return covers(given, gold) and covers(gold | rows(example.optional), given)
