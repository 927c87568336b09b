"""What `terms.toml` holds."""

from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from veridic.facts.values import Kind


class Terms(Struct, frozen=True):
    pages: tuple[str, ...]
    endings: tuple[str, ...]
    start: str
    end: str
    moment: str
    ended: frozenset[str]
    narrowing: frozenset[str]
    doubting: frozenset[str]
    gregorian: str
    julian: str
    earth: str
    unitless: frozenset[str]
    kinds: dict[str, Kind]
    units: dict[str, list[str]]


@cache
def terms() -> Terms:
    return msgspec.toml.decode(Path(__file__).with_name("terms.toml").read_bytes(), type=Terms)


@cache
def symbols() -> dict[str, str]:
    """By a unit's id or label."""
    return {name: symbol for symbol, names in terms().units.items() for name in names}
