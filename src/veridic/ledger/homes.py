"""All that differs between a store in a folder and a shared one."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Protocol

from veridic.ledger.blobs import Blobs
from veridic.ledger.database import Database
from veridic.ledger.keys import Signer
from veridic.ledger.places import Address, Place

KEY, POLICY = "key", "policy.toml"
HIDDEN_KEY = b"The private key is in the vault: it lies encrypted in store.sqlite.\n"
"""What the key's file then holds. It still shows that the folder is a store."""
UNSCRUBBED = "erasing"
"""This file stands from before an erasure or a change to the vault is committed until no old byte is left."""

Fill = Callable[[Database, Signer], None]
"""Writes the first state into an empty database, within a transaction."""


class Home(Protocol):
    """It serves one opening of a store, and prints as the store's place."""

    @property
    def folder(self) -> Path:
        """On this machine, for drafts and indexes."""

    def exists(self) -> bool: ...

    def make(self, fill: Fill, in_vault: bool) -> None:
        """Whole or not at all. Does nothing if there is a store."""

    def connect(self, read_only: bool) -> Database: ...

    def blobs(self, name: str) -> Blobs: ...

    def turn(self) -> AbstractContextManager[None]:
        """Waits until no other writer holds it. A holder that is killed lets go. Not re-entrant."""

    def read(self, name: str) -> bytes | None:
        """One of the store's few small files."""

    def write(self, name: str, content: bytes | None) -> None:
        """Durably, and in one step. None removes it."""


def home_at(place: Place) -> Home:
    if isinstance(place, Address):
        from veridic.ledger.cluster.shared import Shared

        return Shared(place)
    from veridic.ledger.folder import Folder

    return Folder(place)
