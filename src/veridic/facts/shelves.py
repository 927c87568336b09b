"""Which bundles a store keeps, and whose brain is live. The newest ledger entry about brains says it all."""

import msgspec
from msgspec import Struct

from veridic.ledger.log import Ledger

KIND = "brain"
BUILT_IN = "built-in"


class Shelf(Struct, frozen=True, kw_only=True):
    live: str = BUILT_IN
    bundles: dict[str, str] = {}
    """The digest of each kept brain's bundle."""


def shelf_of(ledger: Ledger | None) -> Shelf:
    for entry in ledger.entries([KIND], newest_first=True, limit=1) if ledger else ():
        return msgspec.json.decode(entry.payload or b"", type=Shelf)
    return Shelf()
