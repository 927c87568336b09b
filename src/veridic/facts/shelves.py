"""Which bundles a store keeps, and whose brain is live. The newest ledger entry of each kind says it all."""

from typing import TypeVar

from msgspec import Struct

from veridic.facts.worlds import MAIN
from veridic.ledger.log import Ledger

KIND, MODELS = "brain", "model"
BUILT_IN = "built-in"


class Keeping(Struct, frozen=True, kw_only=True):
    bundles: dict[str, str] = {}
    """The digest of each blob that it keeps."""


class Shelf(Keeping, frozen=True, kw_only=True):
    """Each world has its own brains. Bundles lie under their `brain_key`."""

    live: str = BUILT_IN
    """In the main world."""
    others: dict[str, str] = {}
    """The live brain of each other world that has had one."""

    def live_in(self, world: str) -> str:
        return self.live if world == MAIN else self.others.get(world, BUILT_IN)

    def within(self, world: str) -> "Shelf":
        """What one world has, with its bundles under their brains' ids."""
        ids = {key: key.rpartition("/")[2] for key in self.bundles}
        own = {brain: self.bundles[key] for key, brain in ids.items() if key == brain_key(world, brain)}
        return Shelf(live=self.live_in(world), bundles=own)


def brain_key(world: str, brain: str) -> str:
    """Two worlds may learn the same brain, each from records of its own."""
    return brain if world == MAIN or brain == BUILT_IN else f"{world}/{brain}"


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
