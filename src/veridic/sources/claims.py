"""What every source offers: its properties, the items that go by a name, and its claims about them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from veridic.facts.values import Kind

TYPE = "instance of"
"""The label of the property that puts an item in a class, in every source."""


class Property(Struct, frozen=True, omit_defaults=True):
    label: str
    """English words in lower case. Sources that use the same label speak of the same relation."""
    kind: Kind
    aliases: tuple[str, ...] = ()
    """Other wordings that mean just this, and run the same way."""
    single: bool = False
    """A subject has one value at most."""
    approximates: str = ""
    """The label of the property for which it gives a value that the source itself calls rough."""


class Item(Struct, frozen=True, omit_defaults=True):
    key: str
    """An IRI in angle brackets or, where the source has only names, the name."""
    name: str
    description: str = ""
    """What tells it from its namesakes."""


class Claim(Struct, frozen=True, omit_defaults=True):
    subject: Item
    relation: str
    """A property's label."""
    object: Item | str
    """An item, or as the property's kind says: a text, a plain decimal, an ISO date at its precision, yes or no."""
    document: str
    """Within the source: a file, an entry or an item's id."""
    row: int
    """The number of the sentence or the statement there, from 1."""
    unit: str = ""
    quote: str = ""

    @property
    def items(self) -> tuple[Item, ...]:
        return (self.subject, self.object) if isinstance(self.object, Item) else (self.subject,)


class Source(Protocol):
    """Each call ends by its `deadline`, a time of `monotonic`, or raises `SourceUnavailable`.

    For one item and one relation it gives every current value that it has, or none: never some of them.
    """

    def properties(self, deadline: float) -> Mapping[str, Property]:
        """By label."""

    def find(self, name: str, deadline: float) -> list[Item]:
        """All that have just this label or alias, whatever its case and accents."""

    def claims(self, subjects: Sequence[Item], relations: Collection[str], deadline: float) -> list[Claim]:
        """Items and relations that it does not know give nothing."""

    def claims_to(self, objects: Sequence[Item] | None, relation: str, deadline: float) -> list[Claim] | None:
        """All that lead to these items or, given None, to anything. None where it cannot tell that it has them all."""
