"""From entities to claims, wherever the entities come from."""

from collections.abc import Callable, Collection, Iterable, Mapping
from datetime import UTC, datetime

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.sources.claims import Claim, Item
from veridic.sources.common import Listing
from veridic.sources.wikidata.choosing import values_held
from veridic.sources.wikidata.entities import Entity, id_of
from veridic.sources.wikidata.terms import symbols, terms
from veridic.sources.wikidata.values import Value

Fetch = Callable[[Collection[str]], Mapping[str, Entity]]
"""The entities that there are, by the ids asked for."""


class Held(Struct, frozen=True):
    """What one subject has of one property."""

    subject: Item
    document: str
    listing: Listing
    values: dict[int, Value]

    def unnamed(self) -> set[str]:
        """The ids whose labels are needed."""
        if self.listing.property.kind is Kind.THING:
            return {each.text for each in self.values.values()}
        return {each.unit for each in self.values.values() if each.unit and each.unit not in symbols()}

    def claims(self, named: Mapping[str, Entity]) -> list[Claim] | None:
        """None where a value or its unit has no name."""
        items = {id: named[id].item() for id in self.unnamed() if id in named and named[id].label}
        if len(items) < len(self.unnamed()):
            return None
        property, found = self.listing.property, dict[tuple[Item | str, str], Claim]()
        for number, value in self.values.items():
            object = items[value.text] if property.kind is Kind.THING else value.text
            unit = items[value.unit].name if value.unit in items else value.unit
            claim = Claim(self.subject, property.label, object, self.document, number, symbols().get(unit, unit))
            found.setdefault((object, claim.unit), claim)
        return list(found.values())


def held_by(subject: Item, entity: Entity, listing: Listing) -> Held | None:
    now = datetime.now(UTC)
    values = values_held(entity, listing, (now.year, now.month, now.day))
    return None if values is None else Held(subject, entity.id, listing, values)


def claims_of(subjects: Iterable[Item], listings: Collection[Listing], whole: Fetch, labelled: Fetch) -> list[Claim]:
    """`labelled` need not give statements."""
    ids = {id: subject for subject in subjects if (id := id_of(subject))}
    found = [
        held
        for id, entity in (whole(ids) if listings else {}).items()
        for listing in listings
        if (held := held_by(ids[id], entity, listing))
    ]
    named = labelled(sorted({id for held in found for id in held.unnamed()}))
    return [claim for held in found for claim in held.claims(named) or ()]


def claims_leading(
    entities: Iterable[Entity], listing: Listing, objects: Collection[str] | None, labelled: Fetch
) -> list[Claim] | None:
    """Those of these entities' claims that lead to these ids, or to anything. None where one may be missing."""
    found: list[Claim] = []
    for entity in entities:
        if (held := held_by(entity.item(), entity, listing)) is None:
            return None
        values = {number: each for number, each in held.values.items() if objects is None or each.text in objects}
        held = replace(held, values=values)
        if (claims := held.claims(labelled(held.unnamed()))) is None or (claims and not entity.label):
            return None
        found += claims
    return found


def is_thing(item: Item) -> bool:
    return not item.description.startswith(terms().pages)
