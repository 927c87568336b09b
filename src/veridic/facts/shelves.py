"""Which bundles a store keeps, and whose brain is live. The newest ledger entry of each kind says it all."""

from typing import TypeVar

from msgspec import Struct

from veridic.ledger.log import Ledger

KIND, MODELS = "brain", "model"
BUILT_IN = "built-in"


class Keeping(Struct, frozen=True, kw_only=True):
    bundles: dict[str, str] = {}
    """The digest of each blob that it keeps."""


class Shelf(Keeping, frozen=True, kw_only=True):
    live: str = BUILT_IN


Kept = TypeVar("Kept", bound=Keeping)


def newest(ledger: Ledger | None, kind: str, shape: type[Kept]) -> Kept:
    for entry in ledger.entries([kind], newest_first=True, limit=1) if ledger else ():
        return entry.read(shape)
    return shape()


def shelf_of(ledger: Ledger | None) -> Shelf:
    return newest(ledger, KIND, Shelf)


def kept_bundles(ledger: Ledger | None) -> dict[str, str]:
    """Whose each is, by its digest."""
    kept = ((kind, newest(ledger, kind, Keeping).bundles) for kind in (KIND, MODELS))
    return {digest: f"{kind} {owner[:12]}" for kind, own in kept for owner, digest in own.items()}
