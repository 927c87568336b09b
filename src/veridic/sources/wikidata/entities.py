"""An entity in Wikibase's JSON, less what is never read: references, site links and other languages.

PHP writes an empty map as `[]`, so a map may be `()` here.
"""

import re
from typing import Any, Literal

from msgspec import Struct

from veridic.sources.claims import Item

ENTITY = "http://www.wikidata.org/entity/"
ITEM_ID = re.compile(r"Q[1-9][0-9]{0,9}")


class Term(Struct, frozen=True):
    value: str


class Said(Struct, frozen=True, omit_defaults=True):
    en: Term | None = None
    mul: Term | None = None


class Aliases(Struct, frozen=True, omit_defaults=True):
    en: tuple[Term, ...] = ()
    mul: tuple[Term, ...] = ()


class DataValue(Struct, frozen=True):
    value: Any = None


class Snak(Struct, frozen=True, omit_defaults=True):
    snaktype: Literal["value", "somevalue", "novalue"] = "value"
    datavalue: DataValue | None = None

    @property
    def value(self) -> Any:
        return self.datavalue.value if self.datavalue and self.snaktype == "value" else None


class Statement(Struct, frozen=True, omit_defaults=True):
    mainsnak: Snak
    rank: Literal["preferred", "normal", "deprecated"] = "normal"
    qualifiers: dict[str, list[Snak]] | tuple[()] = ()

    def qualified(self, property: str) -> list[Snak]:
        """Those that say more than that there is no value."""
        return [snak for snak in dict(self.qualifiers).get(property, ()) if snak.snaktype != "novalue"]


class Entity(Struct, frozen=True, omit_defaults=True):
    id: str = ""
    labels: Said | tuple[()] = ()
    descriptions: Said | tuple[()] = ()
    aliases: Aliases | tuple[()] = ()
    claims: dict[str, list[Statement]] | tuple[()] = ()
    datatype: str = ""

    @property
    def label(self) -> str:
        return in_english(self.labels)

    @property
    def names(self) -> list[str]:
        labels, aliases = self.labels or Said(), self.aliases or Aliases()
        return [term.value for term in (labels.en, labels.mul, *aliases.en, *aliases.mul) if term]

    def item(self, otherwise: str = "") -> Item:
        """Under its label, if it has one."""
        return Item(key_of(self.id), self.label or otherwise, in_english(self.descriptions))

    def statements(self, property: str) -> dict[int, Statement]:
        """By their numbers among all of the entity's, from 1."""
        first = 1
        for id, statements in dict(self.claims).items():
            if id == property:
                return dict(enumerate(statements, first))
            first += len(statements)
        return {}


def in_english(said: Said | tuple[()]) -> str:
    term = said and (said.en or said.mul)
    return term.value.strip() if term else ""


def key_of(id: str) -> str:
    return f"<{ENTITY}{id}>"


def id_of(item: Item) -> str | None:
    id = item.key.removeprefix(f"<{ENTITY}").removesuffix(">")
    return id if item.key == key_of(id) and ITEM_ID.fullmatch(id) else None


def last_part(iri: str) -> str:
    return iri.rpartition("/")[2]
