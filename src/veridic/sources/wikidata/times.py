"""Wikibase's times: as ISO dates to speak, and as stretches to compare."""

import re
from contextlib import suppress
from datetime import date

import msgspec
from msgspec import Struct

from veridic.sources.wikidata.entities import Snak, last_part
from veridic.sources.wikidata.terms import terms

YEAR, MONTH, DAY = 9, 10, 11
TIME = re.compile(r"([-+]?[0-9]{1,16})-([0-9]{2})-([0-9]{2})(?:T.*)?")
Day = tuple[int, int, int]


class Written(Struct, frozen=True):
    time: str
    precision: int
    calendarmodel: str = ""


class Time(Struct, frozen=True):
    year: int
    month: int
    day: int
    precision: int
    calendar: str

    @property
    def first(self) -> Day:
        return self.bound(-1, 1, 1)

    @property
    def last(self) -> Day:
        return self.bound(1, 12, 31)

    def bound(self, way: int, month: int, day: int) -> Day:
        """Any year of a decade or a century may stand for it."""
        slack: int = 10 ** (YEAR - max(0, self.precision)) if self.precision < YEAR else 0
        return (
            self.year + way * slack,
            self.month if self.precision >= MONTH else month,
            self.day if self.precision >= DAY else day,
        )

    def iso(self) -> str | None:
        """In the Gregorian calendar. None for what is coarser than a year, or outside the years 1 to 9999."""
        is_julian = self.calendar == terms().julian
        if self.precision < YEAR or not 1 <= self.year <= 9999 or not (is_julian or self.calendar == terms().gregorian):
            return None
        if self.precision == YEAR or (self.precision == MONTH and is_julian):  # a Julian month lies in two
            return f"{self.year:04}"
        with suppress(ValueError):
            if self.precision == MONTH:
                return date(self.year, self.month, 1).isoformat()[:7]
            return (from_julian if is_julian else date)(self.year, self.month, self.day).isoformat()
        return None


def time_in(snak: Snak) -> Time | None:
    with suppress(msgspec.ValidationError):
        written = msgspec.convert(snak.value, Written)
        if parts := TIME.fullmatch(written.time):
            year, month, day = map(int, parts.groups())
            precision = min(written.precision, YEAR if not month else MONTH if not day else DAY)
            return Time(year, month, day, precision, last_part(written.calendarmodel) or terms().gregorian)
    return None


def from_julian(year: int, month: int, day: int) -> date:
    like = date(2001 if year % 4 else 2004, month, day)
    before = (year - 1) * 365 + (year - 1) // 4
    return date.fromordinal(before + like.timetuple().tm_yday - 2)  # the Julian year 1 began two days sooner
