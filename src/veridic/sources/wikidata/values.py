"""What a statement's main value is, as a property's kind has it."""

import re
from collections.abc import Callable
from decimal import Decimal

import msgspec
from msgspec import Struct, field

from veridic.facts.values import Kind
from veridic.sources.wikidata.entities import ITEM_ID, Snak, last_part
from veridic.sources.wikidata.terms import terms
from veridic.sources.wikidata.times import time_in

AMOUNT = re.compile(r"[-+]?[0-9]{1,127}(\.[0-9]{1,127})?")


class Value(Struct, frozen=True):
    text: str
    """For a thing, its id."""
    unit: str = ""
    """An id."""
    language: str = ""


class Link(Struct):
    id: str = ""
    number: int = field(default=0, name="numeric-id")
    sort: str = field(default="item", name="entity-type")


class Quantity(Struct):
    amount: str
    unit: str = "1"


class Words(Struct):
    text: str
    language: str = ""


class Place(Struct):
    latitude: float
    longitude: float
    globe: str | None = None


def value_in(snak: Snak, kind: Kind) -> Value | None:
    """None where it is unknown, of another kind, or cannot be said truly."""
    try:
        return READERS[kind](snak)
    except msgspec.ValidationError:
        return None


def thing_in(snak: Snak) -> Value | None:
    link = msgspec.convert(snak.value, Link)
    id = link.id or f"Q{link.number}"
    return Value(id) if link.sort == "item" and ITEM_ID.fullmatch(id) else None


def number_in(snak: Snak) -> Value | None:
    quantity = msgspec.convert(snak.value, Quantity)
    unit = "" if (id := last_part(quantity.unit)) in terms().unitless else id
    is_sound = AMOUNT.fullmatch(quantity.amount) and (not unit or ITEM_ID.fullmatch(unit))
    return Value(plain(quantity.amount), unit) if is_sound else None


def date_in(snak: Snak) -> Value | None:
    time = time_in(snak)
    return Value(iso) if time and (iso := time.iso()) else None


def text_in(snak: Snak) -> Value | None:
    if isinstance(snak.value, dict) and "latitude" in snak.value:
        place = msgspec.convert(snak.value, Place)
        on_earth = not place.globe or last_part(place.globe) == terms().earth
        return Value(f"{plain(repr(place.latitude))}, {plain(repr(place.longitude))}") if on_earth else None
    words = Words(snak.value) if isinstance(snak.value, str) else msgspec.convert(snak.value, Words)
    return Value(words.text, language=words.language) if words.text.strip() else None


def plain(amount: str) -> str:
    text = f"{Decimal(amount):f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


READERS: dict[Kind, Callable[[Snak], Value | None]] = {
    Kind.THING: thing_in,
    Kind.NUMBER: number_in,
    Kind.DATE: date_in,
    Kind.TEXT: text_in,
}
