"""Numbers as people write them, read exactly."""

import re
from decimal import Decimal

import numpy as np
from msgspec import Struct

from veridic.facts.drafts import scaled
from veridic.facts.values import SAFE, Array, magnitude
from veridic.ingest.outlines import Form, Outlines, integers

SIGNS = dict(
    zip(
        ("€", "£", "₹", "₩", "₽", "₺", "₪", "₫", "₴", "₦", "฿", "zł", "Kč", "US$", "R$", "A$", "CA$", "NZ$", "HK$"),
        "EUR GBP INR KRW RUB TRY ILS VND UAH NGN THB PLN CZK USD BRL AUD CAD NZD HKD".split(),  # noqa: SIM905
        strict=True,
    )
)
CODES = ("CHF", "JPY", "CNY", "SEK", "NOK", "DKK", "HUF", "MXN", "ZAR", "AED", "SGD", *SIGNS.values())
UNITS = ("", "%", "$", "¥", "kr", *CODES)

SPACE = "[ \u00a0\u202f\u2009]"
MINUS = "[-−–]"
UNIT = "|".join(map(re.escape, [*UNITS[1:], *SIGNS]))
PATTERN = (
    rf"(?P<open>\()?(?P<sign>{MINUS}|\+)?(?:(?P<before>{UNIT}){SPACE}?)?(?P<inner>\(|{MINUS})?"
    rf"(?P<body>[.,]?9(?:9|[.,'’]9|{SPACE}9)*\.?)(?:[eE](?P<direction>[-+]?)(?P<exponent>9{{1,3}}))?"
    rf"(?P<trailing>{MINUS})?(?:{SPACE}?(?P<after>{UNIT}))?(?P<close>\))?"
)
PHONE_DIGITS = 10
MOST_DIGITS = 18


class Numbers(Struct, frozen=True):
    """One entry for each cell. A number is its integer divided by ten to the power of its scale."""

    valid: Array
    data: Array
    scales: Array
    units: Array
    """Places in `UNITS`."""


def read_numbers(outlines: Outlines, mark: str, codes_too: bool = False) -> Numbers:
    """The cells as numbers with this decimal mark. `0171` and the like are codes, and no numbers unless asked."""
    numbers = Numbers(*(np.zeros(len(outlines), dtype) for dtype in (bool, np.int64, np.int16, np.int8)))
    for form in outlines.forms(PATTERN):
        whole, _, fraction = form["body"].partition(mark)
        sign = sign_of(form)
        if not sign or fraction.strip("9") or not is_grouped(whole, mark) or (form["before"] and form["after"]):
            continue
        valid, data, scales = magnitudes(form.digits_of("body"))
        scales = scales + len(fraction)
        if form["exponent"]:
            scales = scales + form.integers("exponent") * (1 if form["direction"] == "-" else -1)
            valid &= np.abs(scales) <= 400
        # `0,123` has no thousands, whatever else is allowed.
        if len(whole) > 1 and (whole.strip("9") or not codes_too):
            valid &= form.digits[0] != 0
        unit = form["before"] or form["after"]
        numbers.valid[form.at] = valid & (codes_too or not is_code(form))
        numbers.data[form.at], numbers.scales[form.at] = data * sign, scales
        numbers.units[form.at] = UNITS.index(SIGNS.get(unit, unit))
    return numbers


def sign_of(form: Form) -> int:
    """1 or -1; or 0 where the marks make no sense together. Accounts put negatives in brackets."""
    marks = "".join(form[group] for group in ("open", "sign", "inner", "trailing", "close"))
    return {"": 1, "+": 1, "-": -1, "−": -1, "–": -1, "()": -1}.get(marks, 0)


def is_grouped(whole: str, mark: str) -> bool:
    """Bare digits, or groups of three under one separator, or lakhs and crores."""
    lakhs = r"|99?(,99)+,999" if mark == "." else ""
    return bool(re.fullmatch(rf"9*|9{{1,3}}([^9])999(\1[9]{{3}})*{lakhs}", whole))


def is_code(form: Form) -> bool:
    """A telephone number, or a label such as `12E3`."""
    bare = not form["body"].strip("9 ")
    dialled = form["sign"] == "+" and len(form.digits) >= PHONE_DIGITS
    return bare and (dialled or "9E9" in form.match.string)


def magnitudes(digits: Array) -> tuple[Array, Array, Array | int]:
    """Which runs of digits can be held exactly, their integers, and the scales that make up for dropped zeros."""
    if len(digits) <= MOST_DIGITS:
        return np.ones(digits.shape[1], bool), integers(digits), 0
    pairs = [scaled(Decimal((0, run, 0))) for run in digits.T.tolist()]
    data, scales = np.array([pair or (0, 0) for pair in pairs], np.int64).T
    return np.array([pair is not None for pair in pairs]), data, scales


def on_one_scale(data: Array, scales: Array) -> tuple[Array, Array | int]:
    """The same numbers on the least scale that holds them all, where one fits 64 bits."""
    common, least = int(scales.max(initial=0)), int(scales.min(initial=400))
    if least < common:
        if common - least > MOST_DIGITS:
            return data, scales
        factors = (10 ** np.arange(MOST_DIGITS + 1))[common - scales]
        if magnitude(data) * 10 ** (common - least) >= SAFE and (np.abs(data) >= SAFE // factors).any():
            return data, scales
        data = data * factors
    while common and not (data[:64] % 10).any() and not (data % 10).any():
        data, common = data // 10, common - 1
    return data, common
