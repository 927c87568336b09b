"""From the records of an index to items and claims."""

import sqlite3
from collections.abc import Sequence

from veridic.facts.spelling import folded, skeleton
from veridic.facts.values import Kind
from veridic.sources.claims import TYPE, Claim, Item, Property
from veridic.sources.text.index import Record, keys_of, records_of

WITHIN = ("country", "located in the administrative territorial entity")
PLACED = (
    "place of birth",
    "place of death",
    "headquarters location",
    "residence",
    *WITHIN,
    "capital",
)
NOUNS = (TYPE, "occupation")
"""Their values are common nouns, which no article's title stands for."""


def item_of(key: str, records: Sequence[Record]) -> Item:
    return Item(key, records[0].name, records[0].description)


def bearers_of(database: sqlite3.Connection, name: str) -> dict[str, list[Record]]:
    """The subjects that a mention could mean. "Lima" alone is not taken for "Lima, Ohio"."""
    found = {key: records_of(database, key) for key in keys_of(database, skeleton(name))}
    return {
        key: records
        for key, records in found.items()
        if " " in name or any(skeleton(record.name) == skeleton(name) for record in records)
    }


def claims_of(database: sqlite3.Connection, subject: Item, properties: Sequence[Property]) -> list[Claim]:
    records = records_of(database, subject.key)
    if not records and subject.key == subject.name and len(bearers := bearers_of(database, subject.name)) == 1:
        (records,) = bearers.values()
    claims = []
    for wanted in properties:
        said = [(value, row, each) for each in records for label, value, row in each.facts if label == wanted.label]
        if not wanted.single and not all(value for value, _, _ in said):
            continue
        values = [value for value, _, _ in said if value]
        seen: set[str] = set()
        for value, row, record in said:
            if value and folded(value) not in seen and not any(refines(other, value, wanted) for other in values):
                seen.add(folded(value))
                found = named(database, value, wanted.label, record) if wanted.kind == Kind.THING else value
                claims.append(Claim(subject, wanted.label, found, record.document, row, quote=record.quotes[row]))
    return claims


def refines(finer: str, value: str, wanted: Property) -> bool:
    """It says the same and more: a day of that year, that town with its country, or a town in that country."""
    if wanted.kind == Kind.DATE:
        return finer.startswith(f"{value}-")
    if wanted.label not in PLACED:
        return False
    within, places = folded(finer).split(", "), folded(value).split(", ")
    return set(places) < set(within)


def named(database: sqlite3.Connection, value: str, label: str, record: Record) -> Item:
    """The one subject that bears the name, or else an item that is only a name."""
    if label in NOUNS:
        return Item(value, value)
    if label in PLACED and ", " in value:
        return placed(database, value)
    bearers = bearers_of(database, value)
    if len(bearers) == 1:
        return item_of(*bearers.popitem())
    if value in bearers:
        where = f"named in {record.document}"
        return Item(f"{value} ({where})", value, where)
    return Item(value, value)


def placed(database: sqlite3.Connection, value: str) -> Item:
    """ "Paris, Texas" is the subject of that name, or the one Paris that its own document puts in Texas."""
    name, *around = value.split(", ")
    fitting = [
        item_of(key, records)
        for key in keys_of(database, skeleton(name)) or keys_of(database, skeleton(f"{name} {around[0]}"))
        if not holders(records := records_of(database, key)).isdisjoint(around[:1] if ", " in key else around)
    ]
    return fitting[0] if len(fitting) == 1 else Item(value, name, ", ".join(around))


def holders(records: Sequence[Record]) -> set[str]:
    """The places that are said to hold it."""
    lists = [value for each in records for label, value, _ in each.facts if label in WITHIN]
    return {place for each in (*lists, records[0].description, records[0].name) for place in each.split(", ")}
