"""From the records of an index to items and claims."""

import sqlite3
from collections.abc import Sequence

from msgspec.structs import replace

from veridic.facts.spelling import folded, skeleton
from veridic.facts.values import Kind
from veridic.sources.claims import TYPE, Claim, Item, Property
from veridic.sources.text.index import Record, keys_of, mentions_of, records_of
from veridic.sources.text.slots import SHAPES, SHARED, SYMMETRIC, UNKNOWN

WITHIN = ("country", "located in the administrative territorial entity")
NOUNS = (TYPE, "occupation")
"""Their values are common nouns, which no article's title stands for."""


def item_of(key: str, records: Sequence[Record]) -> Item:
    return Item(key, records[0].name, records[0].description)


def known_as(database: sqlite3.Connection, name: str) -> dict[str, list[Record]]:
    return {key: records_of(database, key) for key in keys_of(database, skeleton(name))}


def bearers_of(database: sqlite3.Connection, name: str) -> dict[str, list[Record]]:
    """The subjects that a mention could mean. "Lima" alone is not taken for "Lima, Ohio"."""
    found = known_as(database, name)
    return {key: each for key, each in found.items() if " " in name or skeleton(each[0].name) == skeleton(name)}


def items_called(database: sqlite3.Connection, name: str) -> list[Item]:
    """Its bearers or, where there is none, the one value of that name, unless that is a place that holds others."""
    if subjects := known_as(database, name):
        return [item_of(key, records) for key, records in subjects.items()]
    mentions = mentions_of(database, skeleton(name))
    for label, value, _ in mentions:
        if label in WITHIN or skeleton(name) not in (skeleton(value), skeleton(value.partition(", ")[0])):
            return []
    items = {named(database, value, label) for label, value, _ in mentions}
    return list(items) if len(items) == 1 else []


def claims_of(database: sqlite3.Connection, subject: Item, properties: Sequence[Property]) -> list[Claim]:
    key = subject.key
    if key == subject.name and not has_facts(records_of(database, key)):
        bearers = bearers_of(database, key)
        key = next(iter(bearers)) if len(bearers) == 1 else key
    records = [record for each in dict.fromkeys([key, subject.key]) for record in records_of(database, each)]
    claims = []
    for wanted in properties:
        own = stated(database, subject, records, wanted)
        others = mutual(database, subject, key, wanted) if wanted.label in SYMMETRIC else []
        if own is not None and others is not None:
            claims += own + [claim for claim in others if all(claim.object != each.object for each in own)]
    return claims


def has_facts(records: Sequence[Record]) -> bool:
    return any(value for record in records for _, value, _ in record.facts)


def stated(database: sqlite3.Connection, subject: Item, records: list[Record], wanted: Property) -> list[Claim] | None:
    """None where the property is withheld, or one document's "now" leaves out a value that another has."""
    said: dict[str, tuple[str, int, Record]] = {}
    for record in records:
        for label, value, row in record.facts:
            if label == wanted.label:
                said.setdefault(folded(value), (value, row, record))
    renewed = (record.facts for record in records if wanted.label in record.renewed)
    if "" in said or any(said.keys() - {folded(value) for _, value, _ in facts} for facts in renewed):
        return None
    claims = []
    for spelling, (value, row, record) in said.items():
        if not any(refines(other, spelling, wanted) for other in said):
            found = named(database, value, wanted.label) if wanted.kind == Kind.THING else value
            claims.append(Claim(subject, wanted.label, found, record.document, row, quote=record.quotes[row]))
    return claims


def mutual(database: sqlite3.Connection, subject: Item, key: str, wanted: Property) -> list[Claim] | None:
    """What others' documents say of it. None where one of them is withheld. The dead are nobody's present spouse."""
    known = [name for record in records_of(database, key) for name in (record.name, *record.names)]
    names = {skeleton(name) for name in (subject.name, *known)}
    claims = []
    for other in sorted({each for name in names for _, _, each in mentions_of(database, name) if each}):
        records = records_of(database, other)
        item = item_of(other, records)
        if (said := stated(database, item, records, wanted)) is None:
            return None
        if not any(label.endswith("of death") and value for each in records for label, value, _ in each.facts):
            ours = [claim for claim in said if isinstance(claim.object, Item) and claim.object.key == key]
            claims += [replace(claim, subject=subject, object=item) for claim in ours[:1]]
    return claims


def refines(finer: str, value: str, wanted: Property) -> bool:
    """It says the same and more: a day of that year, that town with its country, or a town in that country."""
    if wanted.kind == Kind.DATE:
        return finer.startswith(f"{value}-")
    return SHAPES.get(wanted.label) == "place" and set(value.split(", ")) < set(finer.split(", "))


def named(database: sqlite3.Connection, value: str, label: str) -> Item:
    """The one subject that bears the name and is of a fitting sort, or else an item that is only a name."""
    if label in NOUNS:
        return Item(value, value)
    shape = SHAPES.get(label, "")
    if shape == "place" and ", " in value:
        return placed(database, value)
    bearers = bearers_of(database, value)
    fitting = [item_of(key, records) for key, records in bearers.items() if fits(records, shape)]
    if len(fitting) == 1:
        return fitting[0]
    # Under its bare name it would be taken for a subject that it may not be.
    return Item(f"{value} (as {label})", value) if value in bearers or len(bearers) == 1 else Item(value, value)


def fits(records: Sequence[Record], shape: str) -> bool:
    """Nobody was born in the film Chicago."""
    sorts = {record.sort for record in records} - {UNKNOWN}
    if not sorts:
        return shape not in ("place", "country") or not records[0].description
    return not sorts.isdisjoint(SHARED["bearers"].get(shape, sorts))


def placed(database: sqlite3.Connection, value: str) -> Item:
    """The subject that "Paris, Texas" names, or the one Paris that its document puts there. Else it keeps its Texas."""
    name, *around = value.split(", ")
    found = known_as(database, name) | known_as(database, f"{name} {around[0]}")
    fitting = [
        item_of(key, records)
        for key, records in found.items()
        if fits(records, "place") and not holders(records).isdisjoint(around[:1] if ", " in key else around)
    ]
    return fitting[0] if len(fitting) == 1 else Item(value, f"{name}, {around[0]}", ", ".join(around[1:]))


def holders(records: Sequence[Record]) -> set[str]:
    """The places that are said to hold it."""
    lists = [value for each in records for label, value, _ in each.facts if label in WITHIN]
    return {place for each in (*lists, records[0].description, records[0].name) for place in each.split(", ")}
