"""The vault: a store whose private parts are encrypted under a passphrase."""

from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from msgspec import Struct

from veridic.api.access import Access, ledger_of
from veridic.errors import BadInput, VeridicError
from veridic.ledger import locking, streams, tables
from veridic.ledger.log import Ledger
from veridic.ledger.passphrases import NEW_VARIABLE, VARIABLE, at_hand
from veridic.ledger.places import Place

PRIVATE = (
    "the private signing key",
    "replies: their questions, programs and answers",
    "feedback, proposed wordings and conversation turns",
    "what sources were asked and said, and the admissions",
    "users' token hashes and grants",
    "backups, as a whole",
)
NEVER_ENCRYPTED = (
    "the facts, with the names and paths of their sources",
    "what was taught, and the questions that were confirmed or remembered",
    "brains and models: their bundles, the examples in them, and the questions that a decision quotes",
    "every entry's number, kind, time and length",
    "certificates, exported bundles, and backups that were made outside the vault",
)


class VaultStatus(Struct, frozen=True):
    locked: bool
    """Whether the store is in the vault."""
    payloads: int
    """How many entries have an encrypted one."""
    encrypted: list[str]
    not_encrypted: list[str]
    unfinished: bool
    """A change has not been cleared away yet, so plain bytes may be left. The next writer finishes it."""


class Vault:
    """Each change leaves a receipt, and no byte of what it replaced."""

    def __init__(self, turn: Access) -> None:
        self._turn = turn

    def status(self) -> VaultStatus:
        """It takes no passphrase."""
        with self._turn() as store:
            ledger = ledger_of(store)
            if not ledger.fingerprint:
                return VaultStatus(False, 0, [], [*PRIVATE, *NEVER_ENCRYPTED], False)
            payloads, unfinished = tables.count_encrypted(ledger.database), store.is_unscrubbed
            return VaultStatus(True, payloads, [*PRIVATE], [*NEVER_ENCRYPTED], unfinished)

    def lock(self, passphrase: str | None = None) -> int:
        """Put the store in the vault, with what it already holds. By default, under the one it was opened with."""
        with self._turn() as store:
            given = ledger_of(store).keeper.passphrase if passphrase is None else passphrase
            if not (chosen := at_hand(given) or at_hand(None, NEW_VARIABLE)):
                raise BadInput(f"The vault needs a passphrase. Set {VARIABLE}. Nothing was changed.")
            return self._change(partial(locking.lock, passphrase=chosen))

    def change_passphrase(self, new: str | None = None) -> int:
        """Earlier backups keep the old one."""
        if not (chosen := at_hand(new, NEW_VARIABLE)):
            raise BadInput(f"There is no new passphrase. Set {NEW_VARIABLE}. Nothing was changed.")
        return self._change(partial(locking.change_passphrase, passphrase=chosen))

    def unlock(self) -> int:
        """Decrypt all of it, for good."""
        return self._change(locking.unlock)

    def _change(self, change: Callable[[Ledger], int]) -> int:
        with self._turn() as store:
            ledger = ledger_of(store)
            with store.writing(), store.erasing():
                return change(ledger)


def is_locked(path: Place) -> bool:
    """Whether this store or backup is in the vault. What cannot be read is left for its reader to explain."""
    with suppress(OSError, VeridicError):
        if isinstance(path, Path) and path.is_file():
            with path.open("rb") as file:
                return streams.is_encrypted(file)
        with closing(Ledger.open(path, read_only=True)) as ledger:
            return bool(ledger.fingerprint)
    return False
