"""The properties that people commonly ask about, under Wikidata's labels, so that sources agree on their names."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

from msgspec import Struct

from veridic.facts.values import Kind
from veridic.sources.claims import Property


class Listing(Struct, frozen=True):
    id: str
    """Wikidata's."""
    property: Property
    lasting: bool = False
    """A value stays true after its end time, as a school that one went to does."""


@cache
def listings() -> Mapping[str, Listing]:
    """By label."""
    lines = Path(__file__).with_name("common.txt").read_text("utf-8").splitlines()
    found = [listing_in(line) for line in lines if line and not line.startswith("#")]
    return {each.property.label: each for each in found}


@cache
def common() -> Mapping[str, Property]:
    """By label."""
    return {label: each.property for label, each in listings().items()}


def listing_in(line: str) -> Listing:
    id, label, traits, *rest = line.split(" | ")
    kind, *marks = traits.split()
    aliases = tuple(rest[0].split(", ")) if rest else ()
    return Listing(id, Property(label, Kind(kind), aliases, "single" in marks), "lasting" in marks)
