"""Deciding what kind of value some cells hold. The decision is made over all of them, and a doubt leaves them text."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct

from veridic.facts import dates
from veridic.facts.values import Array, Index, Kind
from veridic.ingest import calendars, numerals
from veridic.ingest.calendars import Dates
from veridic.ingest.numerals import Numbers
from veridic.ingest.outlines import Outlines
from veridic.ingest.strings import Strings, among

MARKS = ("decimal-point", "decimal-comma")
ORDERS = ("day-first", "month-first")
TYPES = ("text", "number", "date", *ORDERS, *MARKS)

MISSING = frozenset(("", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "NaN", r"\N"))
"""No value, even among texts. Case matters: Na, Null and Nan are names."""
ERRORS = frozenset(("#div/9!", "#value!", "#ref!", "#name?", "#num!", "#null!"))
"""What a spreadsheet's failed formulas leave, as outlines."""
PLACEHOLDERS = ERRORS | {*map(str.lower, MISSING), "-", "–", "—", "?", "none", "nat", "n.a.", "<na>"}
"""No value among numbers and dates, in any case. Among texts these may mean something."""
YES, NO = frozenset(("true", "yes", "y", "oui", "vrai")), frozenset(("false", "no", "n", "non", "faux"))


class Typed(Struct, frozen=True):
    kind: Kind
    data: Array
    scales: Array | None = None
    unit: str = ""
    proves: str = ""
    """The decimal mark or order of day and month that alone fits the cells."""
    assumes: str = ""
    """The one that was taken from the rest of the file, since both fit."""


class Doubt(Struct, frozen=True):
    """Why cells that look like numbers or dates are not read so."""

    at: int
    """The cell that shows it."""
    cause: str
    choices: tuple[str, ...] = ()
    """The types that would settle it."""


class Spellings:
    """Every way to read some cells, each worked out once and only when asked for."""

    def __init__(self, cells: Strings, forced: str = "") -> None:
        self.outlines, self.forced = Outlines(cells), forced
        self.words = pc.utf8_lower(self.outlines.texts)

    def spelled(self, words: frozenset[str]) -> Array:
        return self.outlines.spread(among(self.words, words))

    @cached_property
    def missing(self) -> Array:
        return self.spelled(PLACEHOLDERS)

    @cached_property
    def booleans(self) -> tuple[Array, Array]:
        """Which cells are booleans, and which of those are true."""
        return self.spelled(YES | NO), self.spelled(YES)

    @cached_property
    def numeric(self) -> Array:
        return self.outlines.fit(numerals.PATTERN)

    @cached_property
    def dated(self) -> Array:
        return self.outlines.fit("|".join(calendars.PATTERNS))

    @cached_property
    def years(self) -> Array:
        return self.outlines.fit(calendars.BARE_YEAR)

    @cached_property
    def plausible(self) -> Array:
        """The cells that might be something other than text."""
        return np.asarray(self.missing | self.numeric | self.dated | self.booleans[0])

    @cached_property
    def numbers(self) -> dict[str, Numbers]:
        texts = self.outlines.texts
        # Without a comma or a point before three digits, a decimal comma can read nothing that a point cannot.
        commas = pc.match_substring_regex(texts, r",|\.999(?:[^9]|$)").true_count
        names = [self.forced] if self.forced in MARKS else MARKS[: 2 if commas else 1]
        marks = dict(zip(MARKS, ".,", strict=True))
        return {name: numerals.read_numbers(self.outlines, marks[name], bool(self.forced)) for name in names}

    @cached_property
    def dates(self) -> dict[str, Dates]:
        both = dict(zip(ORDERS, calendars.read_dates(self.outlines, bool(self.forced)), strict=True))
        return {self.forced: both[self.forced]} if self.forced in ORDERS else both


def without_prose(cells: Strings) -> Strings:
    """With one stand-in for all the trimmed cells that can only be text, which spares `Spellings` most names."""
    short = pc.less_equal(pc.binary_length(cells), max(len(word.encode()) for word in PLACEHOLDERS | YES | NO))
    return pc.if_else(pc.or_(short, pc.match_substring_regex(cells, "[0-9０-９]")), cells, "text")


def decide(spellings: Spellings, at: Index, habits: frozenset[str]) -> Typed | Doubt | None:
    """What the chosen cells hold; None for plain text. None of them is missing, and there is at least one.

    `habits` are the decimal marks and orders of day and month that the rest of the file shows.
    """
    if spellings.forced:
        return (as_dates if spellings.forced in ("date", *ORDERS) else as_numbers)(spellings, at, habits)
    numeric, dated = spellings.numeric[at], spellings.dated[at]
    # Years alone are numbers, but among dates they are dates.
    dated = dated | spellings.years[at] if dated.any() else dated
    if dated.all():
        return as_dates(spellings, at, habits)
    if numeric.all():
        return as_numbers(spellings, at, habits)
    if spellings.booleans[0][at].all():
        return as_booleans(spellings, at)
    fitting, noun = (dated, "date") if dated.sum() >= numeric.sum() else (numeric, "number")
    return Doubt(int(fitting.argmin()), f"is not a {noun}, though most others are") if fitting.mean() > 0.5 else None


def as_booleans(spellings: Spellings, at: Index) -> Typed | None:
    """A column of nothing but N, Y or NO may as well hold a code."""
    truths, first = spellings.booleans[1][at], spellings.outlines.texts[spellings.outlines.places[at][0]].as_py()
    return None if truths.all() == truths.any() and first in ("N", "Y", "NO") else Typed(Kind.BOOLEAN, truths)


def as_numbers(spellings: Spellings, at: Index, habits: frozenset[str]) -> Typed | Doubt | None:
    readings = spellings.numbers
    valid = {name: numbers.valid[at] for name, numbers in readings.items()}
    if not (spellings.forced or any(mask.all() for mask in valid.values())) and is_codes(spellings, at, valid):
        return None
    choice = choose(valid, {name: numbers.scales[at] for name, numbers in readings.items()}, habits, "number")
    if isinstance(choice, Doubt):
        return choice
    name, proves, assumes = choice
    data, scales, units = readings[name].data[at], readings[name].scales[at], readings[name].units[at]
    unit = units.max()
    # A bare amount among prices is a price, but a bare 0.5 among percentages may be a half.
    odd = (units != unit) & ((units != 0) | ((numerals.UNITS[unit] == "%") & (data != 0)))
    if odd.any():
        return Doubt(int(odd.argmax()), f"is not in {numerals.UNITS[unit]} as others are, and units are not converted")
    if len(readings) == 1 and scales.any():
        proves = name
    return Typed(Kind.NUMBER, data, scales, numerals.UNITS[unit], proves, assumes)


def is_codes(spellings: Spellings, at: Index, valid: dict[str, Array]) -> bool:
    """Runs of digits that are no numbers are codes, which needs no remark; so are cells of which none is a number."""
    unread = ~np.logical_or.reduce(list(valid.values()))
    outlines = spellings.outlines.texts.take(np.unique(spellings.outlines.places[at][unread]))
    return bool(unread.all() or (unread.any() and pc.ascii_is_decimal(outlines).false_count == 0))


def as_dates(spellings: Spellings, at: Index, habits: frozenset[str]) -> Typed | Doubt | None:
    readings = spellings.dates
    valid = {name: reading.valid[at] for name, reading in readings.items()}
    if not spellings.forced and max(mask.mean() for mask in valid.values()) < 0.5:
        return None
    codes = {name: reading.data[at] for name, reading in readings.items()}
    choice = choose(valid, codes, habits, "date")
    if isinstance(choice, Doubt):
        return choice
    name, proves, assumes = choice
    if not spellings.forced:
        if (short := readings[name].short[at]).any():
            return Doubt(int(short.argmax()), "does not give its century", (proves,) if proves else ORDERS)
        if are_seasons(codes[name]):
            return Doubt(0, "may be a month or a span of two years", ("date",))
    return Typed(Kind.DATE, codes[name], proves=proves, assumes=assumes)


def are_seasons(codes: Array) -> bool:
    """As `2010-11`, `2011-12`."""
    if (codes & 7 != dates.Precision.MONTH).any():
        return False
    return bool(((dates.part(codes, dates.Precision.YEAR) + 1) % 100 == dates.part(codes, dates.Precision.MONTH)).all())


def choose(
    valid: dict[str, Array], values: dict[str, Array], habits: frozenset[str], noun: str
) -> tuple[str, str, str] | Doubt:
    """The convention to read by, and what a `Typed` then `proves` and `assumes`."""
    fitting = [name for name, mask in valid.items() if mask.all()]
    if not fitting:
        best = max(valid.values(), key=np.count_nonzero)
        return Doubt(int(best.argmin()), f"is not a {noun} as the others are written")
    if len(fitting) == 1:
        return fitting[0], fitting[0] if len(valid) > 1 else "", ""
    differing = values[fitting[0]] != values[fitting[1]]
    if not differing.any():
        return fitting[0], "", ""
    if len(usual := habits.intersection(fitting)) == 1:
        return min(usual), "", min(usual)
    return Doubt(int(differing.argmax()), f"may be {' or '.join(fitting)}, and nothing tells which", tuple(fitting))
