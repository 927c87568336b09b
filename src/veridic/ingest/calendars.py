"""Dates as people write them, read to the codes of `facts.dates`."""

import numpy as np
from msgspec import Struct

from veridic.facts.dates import DAY, Precision
from veridic.facts.values import Array
from veridic.ingest.outlines import Form, Outlines, integers

MONTH_NAMES = (
    "january jan janvier janv januar enero ene",
    "february feb février févr februar febrero",
    "march mar mars märz mrz marzo",
    "april apr avril avr abril abr",
    "may mai mayo",
    "june jun juin juni junio",
    "july jul juillet juil juli julio",
    "august aug août agosto ago",
    "september sep sept septembre septiembre",
    "october oct octobre oktober okt octubre",
    "november nov novembre noviembre",
    "december dec décembre déc dezember dez diciembre dic",
)
MONTHS = {name: number for number, names in enumerate(MONTH_NAMES, 1) for name in names.split()}

NAME = rf"(?P<name>{'|'.join(MONTHS)})\.?"
NTH = r"(?P<day>99?)(?:st|nd|rd|th|er|\.)?"
WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?,? )?"
YEAR = r"(?P<year>9999|99)"
TIME = (
    r"(?:(?:t|,? +| at )(?P<hour>99?):(?P<minute>99)(?::(?P<second>99)(?:[.,](?P<fraction>9+))?)?"
    r" ?(?P<half>[ap]m)? ?(?P<zone>z|utc|gmt|(?P<side>[-+])(?P<hours>99)(?::?(?P<minutes>99))?)?)?"
)
BARE_YEAR = "(?P<year>9999)"
SERIAL = "(?P<serial>99999)"
"""A spreadsheet's count of days, which it leaves where a date loses its format."""
SERIAL_1970 = 25_569
PATTERNS = tuple(
    f"(?i:{pattern})"
    for pattern in (
        r"(?P<year>9999)-(?P<month>99)",
        r"(?P<month>99)/(?P<year>9999)",
        rf"(?P<year>9999)[-/.年](?P<month>99?)[-/.月](?P<day>99?)日?{TIME}",
        rf"(?P<first>99?)(?:[-/.]|\. )(?P<next>99?)(?:[-/.]|\. ){YEAR}{TIME}",
        rf"{WEEKDAY}{NTH}(?:[-/ ]| of | de )?{NAME}(?:[-/ ]|, | de )?{YEAR}{TIME}",
        rf"{WEEKDAY}{NAME}[- ]{NTH}(?:[- ]|, ?){YEAR}{TIME}",
        rf"{NAME}(?:[- ]|, )(?P<year>9999)",
    )
)
MINUTE = 60_000_000
PIVOT = 69
"""As in POSIX: a two-digit year from here up is in the 1900s."""


class Dates(Struct, frozen=True):
    """One entry for each cell."""

    valid: Array
    data: Array
    short: Array
    """The year has two digits, so its century is a guess."""


def read_dates(outlines: Outlines, serials_too: bool = False) -> tuple[Dates, Dates]:
    """The cells as dates, with the day first and with the month first where the spelling leaves that open."""
    size = len(outlines)
    short = np.zeros(size, bool)
    both = tuple(Dates(np.zeros(size, bool), np.zeros(size, np.int64), short) for _ in range(2))
    for form in (form for pattern in (BARE_YEAR, *PATTERNS) for form in outlines.forms(pattern)):
        short[form.at] = form["year"] == "99"
        if form["first"]:
            readings = [codes_of(form, "next", "first"), codes_of(form, "first", "next")]
        else:
            readings = [codes_of(form, "month", "day")] * 2
        for dates, (valid, codes) in zip(both, readings, strict=True):
            dates.valid[form.at], dates.data[form.at] = valid, codes
    for form in outlines.forms(SERIAL) if serials_too else ():
        for dates in both:
            dates.valid[form.at] = True
            dates.data[form.at] = (form.integers("serial") - SERIAL_1970) * DAY << 3 | Precision.DAY
    for dates in both:
        zoned = dates.data & 7 == Precision.UTC_TIME
        if zoned.any() and not ((dates.data[zoned] >> 3) % DAY).any():  # days, as an export writes them
            dates.data[zoned] += Precision.DAY - Precision.UTC_TIME
    return both[0], both[1]


def codes_of(form: Form, month_group: str, day_group: str) -> tuple[Array, Array]:
    year = form.integers("year")
    if form["year"] == "99":
        year += np.where(year < PIVOT, 2000, 1900)
    month = form.integers(month_group) if form[month_group] else MONTHS.get(form["name"].lower(), 1)
    day = form.integers(day_group) if form[day_group] else 1
    months = (year - 1970) * 12 + month - 1
    # The calendar is worked out once for each month in range, not for each cell.
    earliest = months.min()
    firsts = np.arange(earliest, months.max() + 2).view("M8[M]").astype("M8[D]").view(np.int64)
    months -= earliest
    valid = (year > 0) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= np.diff(firsts)[months])
    start = (firsts[months] + (day - 1)) * DAY
    if not form["hour"]:
        coarse = Precision.MONTH if form[month_group] or form["name"] else Precision.YEAR
        return valid, start << 3 | (Precision.DAY if form[day_group] else coarse)
    on_clock, elapsed = time_of_day(form)
    start += elapsed
    precision = Precision.UTC_TIME if form["zone"] else np.where(elapsed, Precision.TIME, Precision.DAY)
    first, last = np.array(["0001-01-01", "10000-01-01"], "M8[us]").view(np.int64)
    return valid & on_clock & (start >= first) & (start < last), start << 3 | precision


def time_of_day(form: Form) -> tuple[Array, Array]:
    """Which times exist, and their microseconds since midnight, which is that of UTC where a zone is given."""
    hour, minute, second = (form.integers(group) for group in ("hour", "minute", "second"))
    valid = (hour <= (12 if form["half"] else 23)) & (minute < 60) & (second < 60)
    if form["half"]:
        hour = hour % 12 + 12 * (form["half"].lower() == "pm")
    if form["side"]:
        ahead = form.integers("hours") * 60 + form.integers("minutes")
        valid &= ahead < 24 * 60
        minute -= ahead if form["side"] == "+" else -ahead
    fraction = form.digits_of("fraction")[:6]
    return valid, (hour * 60 + minute) * MINUTE + second * 10**6 + integers(fraction) * 10 ** (6 - len(fraction))
