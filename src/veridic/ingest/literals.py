"""RDF literals to values. One that is ill-formed, or cannot be held exactly, stays text."""

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct

from veridic.facts.values import Array, Kind
from veridic.ingest.calendars import read_dates
from veridic.ingest.numerals import read_numbers
from veridic.ingest.outlines import Outlines
from veridic.ingest.strings import as_numpy, encoded, groups, matching

KINDS = list(Kind)
XSD = "^^<http://www.w3.org/2001/XMLSchema#"
INTEGER = r"[-+]?\d+"
DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)"
ZONE = r"(?:Z|[-+]\d\d:\d\d)"
MOMENT = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?"
INTEGERS = ("integer", "long", "int", "short", "byte", "negativeInteger", "nonPositiveInteger")
NATURALS = ("nonNegativeInteger", "positiveInteger", "unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte")
DATATYPES = {
    **dict.fromkeys(INTEGERS, (Kind.NUMBER, INTEGER)),
    **dict.fromkeys(NATURALS, (Kind.NUMBER, r"\+?\d+")),
    **dict.fromkeys(("double", "float"), (Kind.NUMBER, rf"{DECIMAL}(?:[eE]{INTEGER})?")),
    "decimal": (Kind.NUMBER, DECIMAL),
    "boolean": (Kind.BOOLEAN, "true|false|1|0"),
    "gYear": (Kind.DATE, rf"\d{{4}}{ZONE}?"),
    "gYearMonth": (Kind.DATE, rf"\d{{4}}-\d\d{ZONE}?"),
    "date": (Kind.DATE, rf"\d{{4}}-\d\d-\d\d{ZONE}?"),
    "dateTime": (Kind.DATE, f"{MOMENT}{ZONE}?"),
    "dateTimeStamp": (Kind.DATE, MOMENT + ZONE),
}


class Literals(Struct, frozen=True):
    """One entry for each literal."""

    texts: pa.Array
    kinds: Array
    """Places in `KINDS`."""
    data: Array
    scales: Array
    foreign: Array
    """It is in a language other than English."""


def read_literals(terms: pa.Array) -> Literals:
    parts = pc.split_pattern(terms, '"', max_splits=1, reverse=True)
    texts = unescaped(pc.utf8_replace_slice(pc.list_element(parts, 0), 0, 1, ""))
    places, tags = encoded(pc.list_element(parts, 1))
    foreign = as_numpy(pc.starts_with(tags, "@")) & ~matching(tags, "@en(?:-.*)?")
    kinds = np.full(len(terms), KINDS.index(Kind.TEXT))
    data, scales = np.zeros((2, len(terms)), np.int64)
    for tag, at in groups(places):
        if datatype := DATATYPES.get(tags[tag].as_py().removeprefix(XSD).removesuffix(">")):
            kind, pattern = datatype
            at = at[matching(texts.take(at), pattern)]
            valid, data[at], scales[at] = values_of(texts.take(at), kind)
            kinds[at[valid]] = KINDS.index(kind)
    return Literals(texts, kinds, data, scales, foreign[places])


def unescaped(texts: pa.Array) -> pa.Array:
    """The escapes of canonical N-Triples are those of JSON."""
    escaped = pc.match_substring(texts, "\\")
    plain = [msgspec.json.decode(f'"{text}"') for text in texts.filter(escaped).to_pylist()]
    return pc.replace_with_mask(texts, escaped, pa.array(plain, texts.type)) if plain else texts


def values_of(texts: pa.Array, kind: Kind) -> tuple[Array, Array, Array | int]:
    """Which can be held, their data, and their scales."""
    if kind is Kind.BOOLEAN:
        return np.ones(len(texts), bool), matching(texts, "true|1"), 0
    if kind is Kind.NUMBER:
        numbers = read_numbers(Outlines(texts), ".", codes_too=True)
        return numbers.valid, numbers.data, numbers.scales
    # A zone does not move a whole day, month or year.
    dates = read_dates(Outlines(pc.replace_substring_regex(texts, rf"^([^T]*?){ZONE}$", r"\1")))[0]
    return dates.valid, dates.data, 0
