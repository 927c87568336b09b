"""Dates that remember their precision, packed into one integer so that they sort and lie in arrays.

A date is the stretch of time that it names: `1960` is the whole year. Its code is its first microsecond since 1970,
shifted left by three bits that hold the precision.
"""

import re
from datetime import UTC, datetime, timedelta
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.int64]

DAY = 86_400_000_000
EPOCH = datetime(1970, 1, 1)
COARSE = re.compile(r"(\d{4})(?:-(\d\d))?")
FINE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")


class Precision(IntEnum):
    YEAR = 0
    MONTH = 1
    DAY = 2
    TIME = 3
    UTC_TIME = 4


def encode(moment: datetime, precision: Precision | None = None) -> int:
    """Without a stated precision, a local midnight stands for its whole day."""
    if moment.tzinfo:
        moment, precision = moment.astimezone(UTC).replace(tzinfo=None), Precision.UTC_TIME
    start = (moment - EPOCH) // timedelta(microseconds=1)
    if precision is None:
        precision = Precision.TIME if start % DAY else Precision.DAY
    return start << 3 | precision


def parse(text: str) -> int | None:
    """The code of an ISO 8601 date of any precision, or None for any other text."""
    try:
        if coarse := COARSE.fullmatch(text):
            year, month = coarse.groups()
            return encode(datetime(int(year), int(month or 1), 1), Precision.MONTH if month else Precision.YEAR)
        return encode(datetime.fromisoformat(text)) if FINE.fullmatch(text) else None
    except (ValueError, OverflowError):
        return None


def show(code: int) -> str:
    text = (EPOCH + timedelta(microseconds=code >> 3)).isoformat()
    return (text[:4], text[:7], text[:10], text, text + "Z")[code & 7]


def starts(codes: Codes) -> Codes:
    return codes >> 3


def ends(codes: Codes) -> Codes:
    """The first microsecond after each date."""
    precision, start = codes & 7, starts(codes)
    end: Codes = start + np.array([0, 0, DAY, 1, 1])[precision]
    for coarse, unit in ((Precision.YEAR, "M8[Y]"), (Precision.MONTH, "M8[M]")):
        chosen = np.flatnonzero(precision == coarse)
        following = start[chosen].view("M8[us]").astype(unit).view(np.int64) + 1
        end[chosen] = following.view(unit).astype("M8[us]").view(np.int64)
    return end


def part(codes: Codes, precision: Precision) -> Codes:
    """The number of the year, of the month in its year, or of the day in its month."""
    moments = starts(codes).view("M8[us]")
    months: Codes = moments.astype("M8[M]").view(np.int64)
    if precision is Precision.DAY:
        days: Codes = (moments.astype("M8[D]") - months.view("M8[M]")).view(np.int64)
        return days + 1
    return months // 12 + 1970 if precision is Precision.YEAR else months % 12 + 1
