"""The ledger: an append-only log in which every commit signs all that came before it."""

import heapq
import os
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property, partial
from io import BytesIO
from itertools import islice
from typing import TypeVar

from msgspec import Struct, json
from msgspec.structs import replace

from veridic.errors import BadInput, Damaged, StoreUnavailable
from veridic.ledger import merkle, passphrases, tables, vault
from veridic.ledger.checkpoints import Checkpoint, Fingerprint
from veridic.ledger.database import Database
from veridic.ledger.homes import KEY, Home, home_at
from veridic.ledger.keys import PublicKey, Signer
from veridic.ledger.leaves import SALT_SIZE, entry_hash, salted_digest
from veridic.ledger.places import Place
from veridic.ledger.proofs import Proof
from veridic.ledger.vault import Keeper, Keys

Shape = TypeVar("Shape")


class Entry(Struct, frozen=True):
    number: int
    kind: str
    time: str
    payload: bytes | None
    """None where it was erased, or is `unopened`."""
    unopened: bool = False
    """It is encrypted, and there is no passphrase."""

    def read(self, shape: type[Shape]) -> Shape:
        """The payload, as the record that it should be."""
        try:
            return json.decode(self.payload or b"", type=shape)
        except (ValueError, RecursionError) as error:
            cause = f"Ledger entry {self.number} cannot be read ({error})."
            raise Damaged(f"{cause} Restore the store from a backup.") from None


class _Tip(Struct, frozen=True):
    """A signed checkpoint, with the peaks that give its root."""

    note: str
    signed: Checkpoint
    peaks: tuple[bytes, ...] = ()
    time: str = ""
    last: tuple[object, ...] = ()
    """The last row, as this process wrote it."""


class Ledger:
    """Reads check an entry against its own leaf. Only a proof or an audit ties that leaf to the signature."""

    def __init__(self, home: Home, database: Database, passphrase: str | None = None) -> None:
        self.home = home
        self.database = database
        self.keeper = Keeper(home, database, passphrase)
        self._lookup = partial(tables.read_node, database)
        # Both are good only while the stored note is theirs: a rollback or another writer changes it.
        self._tip: _Tip | None = None
        self._opened: tuple[str, Checkpoint] | None = None
        self._erased: set[int] = set()

    @classmethod
    def create(cls, place: Place, schema: Sequence[str], passphrase: str | None = None) -> "Ledger":
        """Opens the store for appending, after making it, with the tables in `schema`, if there is none.

        One that is made while a passphrase is at hand starts in the vault.
        """
        first = passphrases.at_hand(passphrase)
        home_at(place).make(partial(_fill, schema, first), in_vault=bool(first))
        ledger = cls.open(place, passphrase=passphrase)
        try:
            with ledger.database.reading():
                ledger._checked_end()
        except BaseException:
            ledger.close()
            raise
        return ledger

    @classmethod
    def open(cls, place: Place, read_only: bool = False, passphrase: str | None = None) -> "Ledger":
        """Reads none of the log, so that a damaged one can still be audited."""
        database = (home := home_at(place)).connect(read_only)
        try:
            _check_format(home, database.execute("PRAGMA user_version")[0][0])
        except BaseException:
            database.close()
            raise
        return cls(home, database, passphrase)

    def close(self) -> None:
        self.database.close()

    @cached_property
    def public_key(self) -> PublicKey:
        return tables.read_public_key(self.database)

    def sign(self, message: bytes) -> bytes:
        """Signs with the key that signs checkpoints, so `message` needs a fixed prefix of the caller's own."""
        return self.signer.sign(message)

    @property
    def signer(self) -> Signer:
        keys = self.keys()
        return keys.signer if keys else self._plain_signer

    @property
    def fingerprint(self) -> Fingerprint | None:
        """None unless the log is in the vault."""
        return self._signed()[1].vault

    def keys(self, needed: bool = True) -> Keys | None:
        """None outside the vault. Raises `Locked` for a wrong passphrase, and for a missing one if they are needed."""
        with self.database.reading():
            signed = self.fingerprint
            return self.keeper.keys(signed) if signed and (needed or self.keeper.can_open(signed)) else None

    @property
    def unopened(self) -> int:
        """How many payloads cannot be read for want of the passphrase."""
        return tables.count_encrypted(self.database) if self.fingerprint and not self.keys(needed=False) else 0

    @property
    def size(self) -> int:
        return self._signed()[1].size

    def checkpoint(self) -> str:
        return self._signed()[0]

    def append(self, kind: str, payloads: Sequence[bytes]) -> range:
        """Returns the receipts. They, and proofs of them, are final only once the outermost transaction commits."""
        if not kind or "\n" in kind:
            raise BadInput(f"The kind of an entry is one line of text, not {kind!r}.")
        with self.database.transaction():
            tip = self._checked_end()
            if payloads:
                keys = self.keeper.keys(tip.signed.vault) if tip.signed.vault else None
                signer = keys.signer if keys else self._plain_signer
                self._tip = _extend(self.database, signer, tip, kind, payloads, keys)
        return range(tip.signed.size + 1, tip.signed.size + 1 + len(payloads))

    def amend(self, kind: str, payload: bytes, change: Callable[[Fingerprint | None], Fingerprint | None]) -> int:
        """Changes how earlier entries are stored, and records that. `change` returns the fingerprint that it leaves."""
        with self.database.transaction():
            tip, signer = self._checked_end(), self.signer
            signed = replace(tip.signed, vault=change(tip.signed.vault))
            self._tip = _extend(self.database, signer, replace(tip, signed=signed), kind, [payload])
        return signed.size + 1

    def erase(self, numbers: Collection[int], summary: str) -> int:
        """Drops these entries' payloads and salts, and returns the receipt that vouches for that."""

        def drop(signed: Fingerprint | None) -> Fingerprint | None:
            if signed and signed.chain != vault.chain_of(self.database):  # or the new chain would vouch for the change
                raise _damaged(vault.CHANGED_PAYLOADS)
            sql = "UPDATE ledger_entries SET payload = NULL, salt = NULL WHERE number = ?"
            self.database.executemany(sql, [(number,) for number in numbers])
            return signed and replace(signed, chain=vault.chain_of(self.database))

        return self.amend(tables.ERASE, json.encode(tables.Erasure(summary, sorted(numbers))), drop)

    def entry(self, number: int) -> Entry:
        return self._entry(self._decrypted(self._row(number)))

    def entries(
        self,
        kinds: Collection[str] | None = None,
        newest_first: bool = False,
        limit: int | None = None,
        unopened: bool = False,
    ) -> Iterator[Entry]:
        """The entries that the log has now. Later ones are left out, however slowly these are read.

        With no passphrase, an encrypted one raises `Locked`, unless the caller takes it `unopened`.
        """
        size = self.size
        if kinds is None:
            rows = _unbroken(tables.read_rows(self.database, 1, size, None, newest_first), size, newest_first)
        else:
            by_kind = [tables.read_rows(self.database, 1, size, kind, newest_first) for kind in set(kinds)]
            rows = iter(heapq.merge(*by_kind, key=lambda row: row.number, reverse=newest_first))
        return (self._entry(self._decrypted(row, needed=not unopened)) for row in islice(rows, limit))

    def kinds(self, prefix: str) -> list[str]:
        """Those that begin so. A series of entries, such as a conversation's turns, is a kind of its own."""
        return tables.read_kinds(self.database, prefix)

    def prove(self, number: int) -> Proof:
        with self.database.reading():
            row = self._decrypted(self._row(number))
            entry = self._entry(row)
            note, signed = self._signed()
            path = merkle.inclusion_proof(self._lookup, number - 1, signed.size)
        if not merkle.proves_inclusion(path, row.node(0), number - 1, signed.size, signed.root):
            raise _damaged(f"Entry {number} cannot be proved: the stored tree does not lead to the signed root.")
        return Proof(number, entry.kind, entry.time, row.salt, tuple(path), note)

    def holds(self, proof: Proof, payload: bytes) -> bool:
        """Whether this very entry is in this log. A copy of the store that went its own way has the same key."""
        if not 1 <= proof.number <= self.size:
            return False
        with self.database.reading():
            row = self._row(proof.number)
            entry = self._entry(row)
        return (entry.kind, entry.time, row.digest) == (proof.kind, proof.time, salted_digest(proof.salt, payload))

    @cached_property
    def _plain_signer(self) -> Signer:
        if (content := self.home.read(KEY)) is None:
            raise StoreUnavailable(f"The store at {self.home} has no private key, so it can only be read.")
        if (signer := Signer.parse(content, self.home)).public != self.public_key:
            raise _damaged(f"The key of the store at {self.home} was swapped: it is not the one that signs this log.")
        return signer

    def _decrypted(self, row: tables.Row, needed: bool = True) -> tables.Row:
        if row.encrypted and self.keeper.held:
            row = self.keeper.held.decrypted(row)
        if not row.encrypted:
            return row
        with self.database.reading():  # afresh, since another process may have unlocked the log, or locked it anew
            row = tables.read_row(self.database, row.number)
            if row.encrypted and (keys := self.keys(needed)) and (row := keys.decrypted(row)).encrypted:
                raise _damaged(f"Entry {row.number} was changed: its payload does not decrypt.")
        return row

    def _entry(self, row: tables.Row) -> Entry:
        """A row that is still encrypted gives an unopened one."""
        if row.payload is None and row.number not in self._erased:
            self._erased = tables.read_erased(self.database)
        unopened = row.encrypted and bool(self.fingerprint)
        if fault := row.leaf_fault() if unopened else row.fault(self._erased):
            raise _damaged(fault)
        kind, time = row.kind.decode(errors="replace"), row.time.decode(errors="replace")
        return Entry(row.number, kind, time, None if unopened else row.payload, unopened)

    def _row(self, number: int) -> tables.Row:
        size = self.size
        if not 1 <= number <= size:
            raise BadInput(f"There is no receipt {number}. This store's receipts run from 1 to {size}.")
        return tables.read_row(self.database, number)

    def _signed(self) -> tuple[str, Checkpoint]:
        note, opened = tables.read_note(self.database), self._opened
        if self._tip and self._tip.note == note:  # this process signed it
            return note, self._tip.signed
        if opened is None or opened[0] != note:
            opened = self._opened = note, Checkpoint.open(note, self.public_key)
        return opened

    def _checked_end(self) -> _Tip:
        """Signing on from an end that was tampered with would make the tampering valid."""
        if self._tip and self._tip.last and tables.ends_with(self.database, self._tip.last, self._tip.note):
            return self._tip
        if (last := tables.read_last_row(self.database)) is None:
            raise _damaged("The log was emptied.")
        note, signed = self._signed()
        if fault := tables.length_fault(last.number, signed.size):
            raise _damaged(fault)
        peaks = merkle.peaks_of(self._lookup, 0, signed.size)
        if merkle.root_of(peaks) != signed.root:
            raise _damaged(f"The log up to entry {signed.size} does not match its signed checkpoint.")
        if not self._ends_in(last, peaks[-1]):
            raise _damaged(f"Entry {last.number} does not match the signed checkpoint.")
        return _Tip(note, signed, tuple(peaks), self._entry(last).time)

    def _ends_in(self, last: tables.Row, peak: bytes) -> bool:
        """Whether the last leaf leads up to the last peak."""
        node = last.node(0)
        for level in range(merkle.last_level(last.number)):
            node = merkle.node_hash(self._lookup(level, last.number - (1 << level)), node)
        return node == peak


def _fill(schema: Sequence[str], passphrase: str | None, database: Database, signer: Signer) -> None:
    for statement in (*tables.SCHEMA, *schema):
        database.execute(statement)
    database.execute("INSERT INTO ledger_key VALUES (?)", (str(signer.public),))
    database.execute("INSERT INTO ledger_checkpoint VALUES ('')")
    payload = json.encode({"format": tables.FORMAT, "public_key": str(signer.public)})
    fingerprint = vault.install(database, Keys.generate(signer, passphrase)) if passphrase else None
    _extend(database, signer, _Tip("", Checkpoint(signer.public.name, 0, b"", fingerprint)), "created", [payload])


def _extend(
    database: Database, signer: Signer, tip: _Tip, kind: str, payloads: Sequence[bytes], keys: Keys | None = None
) -> _Tip:
    peaks, rows, time, fingerprint = list(tip.peaks), [], max(_now(), tip.time), tip.signed.vault
    salts = BytesIO(os.urandom(SALT_SIZE * len(payloads)))
    raw_kind, raw_time = kind.encode(), time.encode()
    for number, payload in enumerate(payloads, tip.signed.size + 1):
        salt = salts.read(SALT_SIZE)
        digest = salted_digest(salt, payload)
        nodes = merkle.grow(peaks, number - 1, entry_hash(number, raw_kind, raw_time, digest))
        if fingerprint and keys and tables.is_private(raw_kind):
            salt, payload = b"", keys.encrypted(nodes[0], salt, payload)
            fingerprint = Fingerprint(fingerprint.keyring, vault.chained(fingerprint.chain, number, payload))
        rows.append((number, kind, time, *map(bytearray, (digest, b"".join(nodes), salt, payload))))  # bound fastest
    signed = Checkpoint(signer.public.name, tip.signed.size + len(payloads), merkle.root_of(peaks), fingerprint)
    note = signed.sign(signer)
    database.executemany("INSERT INTO ledger_entries VALUES (?, ?, ?, ?, ?, ?, ?)", rows)
    database.execute("UPDATE ledger_checkpoint SET note = ?", (note,))
    return _Tip(note, signed, tuple(peaks), time, rows[-1])


def _now() -> str:
    """Of fixed width, so that times sort as text."""
    return datetime.now(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def _unbroken(rows: Iterator[tables.Row], size: int, newest_first: bool) -> Iterator[tables.Row]:
    for number in range(size, 0, -1) if newest_first else range(1, size + 1):
        row = next(rows, None)
        if row is None or row.number != number:
            raise _damaged(tables.missing(number, number))
        yield row


def _check_format(home: Home, found: int) -> None:
    if found > tables.VAULT_FORMAT:
        raise StoreUnavailable(
            f"The store at {home} has format {found}, and this version reads {tables.VAULT_FORMAT}. Upgrade Veridic."
        )
    if found < 1:
        raise Damaged(f"The database of {home} was emptied or replaced: it holds no log. Restore it from a backup.")


def _damaged(fault: str) -> Damaged:
    return Damaged(f"{fault} Run `veridic check` for the extent of the damage, and restore the store from a backup.")
