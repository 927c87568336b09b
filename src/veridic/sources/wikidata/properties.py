"""The common properties, and more from a user's file or a dump."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.sources.claims import Property
from veridic.sources.common import Listing, listings
from veridic.sources.wikidata.terms import terms
from veridic.sources.wikidata.unpacking import lines_of


class Described(Struct, frozen=True):
    id: str
    label: str | None
    datatype: str


class Table:
    """Only the labels of further properties count: Wikidata's own aliases are often narrower, broader or reversed."""

    def __init__(self, further: Iterable[Described] = ()) -> None:
        listed = {each.id for each in listings().values()}
        added = {
            each.id: Property(" ".join(each.label.lower().split()), terms().kinds[each.datatype])
            for each in further
            if each.label and each.datatype in terms().kinds and each.id not in listed
        }
        uses = Counter([*listings(), *(each.label for each in added.values())])
        self.listings = {each.label: Listing(id, each) for id, each in added.items() if uses[each.label] == 1}
        for label, listing in listings().items():
            aliases = tuple(alias for alias in listing.property.aliases if alias not in uses)
            self.listings[label] = replace(listing, property=replace(listing.property, aliases=aliases))
        self.properties: Mapping[str, Property] = {label: each.property for label, each in self.listings.items()}

    def among(self, relations: Collection[str]) -> list[Listing]:
        return [self.listings[label] for label in dict.fromkeys(relations) if label in self.listings]


def described_in(path: Path) -> list[Described]:
    found = []
    for number, line, _ in lines_of(path):
        try:
            found.append(msgspec.json.decode(line, type=Described))
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path}:{number}: this is not a property with id, label and datatype ({error}).") from None
    return found
