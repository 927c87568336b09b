"""How the log lies in a database.

An entry's row also holds the tree nodes that the entry completes, so a commit writes one row for each entry
and the checkpoint. Only the newest checkpoint is kept: older ones would each vouch for a log cut off there.
"""

from collections.abc import Container, Iterator
from typing import NamedTuple

from msgspec import Struct, json

from veridic.errors import BadInput, Damaged
from veridic.ledger.database import Database
from veridic.ledger.keys import PublicKey
from veridic.ledger.leaves import entry_hash, salted_digest
from veridic.ledger.merkle import HASH_SIZE

FORMAT = 1
VAULT_FORMAT = 2
"""That of a store for as long as it is in the vault, so that a version without one refuses it."""
ERASE = "erase"

_PRIVATE_KINDS, _PRIVATE_PREFIX = (b"reply", b"feedback", b"proposal", b"user", b"hearing", b"admission"), b"turn:"

# Nearly every entry is a reply. Leaving replies out of the index of kinds saves each question a page write.
_COMMON_KIND = "reply"
_IS_RARE = f"kind <> '{_COMMON_KIND}'"

SCHEMA = (
    """CREATE TABLE ledger_entries (
        number INTEGER PRIMARY KEY, kind TEXT NOT NULL, time TEXT NOT NULL,
        digest BLOB NOT NULL, nodes BLOB NOT NULL, salt BLOB, payload BLOB)""",
    f"CREATE INDEX ledger_rare_kinds ON ledger_entries (kind, number) WHERE {_IS_RARE}",
    "CREATE TABLE ledger_checkpoint (note TEXT NOT NULL)",
    "CREATE TABLE ledger_key (public_key TEXT NOT NULL)",
    f"PRAGMA user_version = {FORMAT}",
)

# The trigger stops a version without a vault that had the store open already.
INTO_VAULT = (
    "CREATE TABLE ledger_vault (keyring BLOB NOT NULL)",
    """CREATE TRIGGER ledger_stays_in_vault BEFORE UPDATE ON ledger_checkpoint
        WHEN NOT instr(NEW.note, char(10) || 'vault ')
        BEGIN SELECT RAISE(ABORT, 'The store was put in the vault. Upgrade Veridic.'); END""",
    f"PRAGMA user_version = {VAULT_FORMAT}",
)
OUT_OF_VAULT = (
    "DROP TABLE ledger_vault",
    "DROP TRIGGER IF EXISTS ledger_stays_in_vault",
    f"PRAGMA user_version = {FORMAT}",
)

# SQLite lets any cell hold any type. Read as bytes, a damaged cell is a mismatch in a named entry, not a crash.
# A kind that is no longer text is one too, because a listing by kind would pass it over.
_SELECT_ROWS = """SELECT CAST(coalesce(number, 0) AS INTEGER),
    CAST(CASE typeof(kind) WHEN 'text' THEN kind ELSE '' END AS BLOB),
    CAST(coalesce(time, '') AS BLOB), CAST(coalesce(digest, '') AS BLOB), CAST(coalesce(nodes, '') AS BLOB),
    CAST(coalesce(salt, '') AS BLOB), CAST(payload AS BLOB) FROM ledger_entries"""

_HAS_NO_SALT = "payload IS NOT NULL AND length(CAST(coalesce(salt, '') AS BLOB)) = 0"

_ROWS_PER_PAGE = 128
ANY_NUMBER = (-(2**63), 2**63 - 1)


def is_private(kind: bytes) -> bool:
    """Whether the vault encrypts the payloads of this kind."""
    return kind in _PRIVATE_KINDS or kind.startswith(_PRIVATE_PREFIX)


class Row(NamedTuple):
    """An entry as it was found, not yet trusted."""

    number: int
    kind: bytes
    time: bytes
    digest: bytes
    nodes: bytes
    salt: bytes
    payload: bytes | None

    def node(self, level: int) -> bytes:
        return self.nodes[level * HASH_SIZE : (level + 1) * HASH_SIZE]

    @property
    def encrypted(self) -> bool:
        """Its salt then lies within its payload. Only the checkpoint says whether it has a right to look so."""
        return not self.salt and self.payload is not None and is_private(self.kind)

    def leaf_fault(self) -> str | None:
        if entry_hash(self.number, self.kind, self.time, self.digest) != self.node(0):
            return f"Entry {self.number} was changed: its number, kind, time or digest does not match its leaf."
        return None

    def fault(self, erased: Container[int] = ()) -> str | None:
        if fault := self.leaf_fault():
            return fault
        if self.payload is None:
            return None if self.number in erased else f"Entry {self.number} has lost its payload."
        if salted_digest(self.salt, self.payload) != self.digest:
            return f"Entry {self.number} was changed: its payload does not match its leaf."
        return None


class Erasure(Struct, frozen=True):
    """The payload of an `erase` entry. It is never erased itself."""

    summary: str
    entries: list[int]
    """Those whose payload and salt were dropped."""


def read_erased(database: Database) -> set[int]:
    sound = (row for row in read_rows(database, 1, 2**63 - 1, ERASE) if not row.fault())
    return {number for row in sound for number in json.decode(row.payload or b"", type=Erasure).entries}


def read_public_key(database: Database) -> PublicKey:
    try:
        return PublicKey.parse(_only_text(database, "SELECT CAST(public_key AS BLOB) FROM ledger_key", "public key"))
    except BadInput as error:
        raise Damaged("The log's public key is garbled. Restore the store from a backup.") from error


def read_note(database: Database) -> str:
    return _only_text(database, "SELECT CAST(note AS BLOB) FROM ledger_checkpoint", "signed checkpoint")


def read_row(database: Database, number: int) -> Row:
    for found in database.execute(f"{_SELECT_ROWS} WHERE number = ?", (number,)):
        return Row(*found)
    raise Damaged(missing(number, number))


def read_last_row(database: Database) -> Row | None:
    found = database.execute(f"{_SELECT_ROWS} ORDER BY number DESC LIMIT 1")
    return Row(*found[0]) if found else None


def ends_with(database: Database, row: tuple[object, ...], note: str) -> bool:
    sql = """SELECT (number, kind, time, digest, nodes, salt, payload, note) = (?, ?, ?, ?, ?, ?, ?, ?)
        FROM ledger_entries, ledger_checkpoint WHERE number = (SELECT max(number) FROM ledger_entries)"""
    return database.execute(sql, (*row, note)) == [(1,)]


def read_kinds(database: Database, prefix: str) -> list[str]:
    sql = f"SELECT DISTINCT CAST(kind AS BLOB) FROM ledger_entries WHERE kind >= ? AND kind < ? AND {_IS_RARE}"
    return [kind.decode(errors="replace") for (kind,) in database.execute(sql, (prefix, prefix + "\U0010ffff"))]


def read_node(database: Database, level: int, end: int) -> bytes:
    return read_row(database, end).node(level)


def read_rows(
    database: Database, first: int, last: int, kind: str | None = None, newest_first: bool = False
) -> Iterator[Row]:
    of_kind = "" if kind is None else "AND kind = ?" if kind == _COMMON_KIND else f"AND kind = ? AND {_IS_RARE}"
    return _paged(database, first, last, of_kind, () if kind is None else (kind,), newest_first)


def read_encrypted(database: Database) -> Iterator[Row]:
    return (row for row in _paged(database, *ANY_NUMBER, f"AND {_HAS_NO_SALT}") if row.encrypted)


def count_encrypted(database: Database) -> int:
    return int(database.execute(f"SELECT count(*) FROM ledger_entries WHERE {_HAS_NO_SALT}")[0][0])


def _paged(
    database: Database, first: int, last: int, only: str, params: tuple[str, ...] = (), newest_first: bool = False
) -> Iterator[Row]:
    """Reads a page at a time, and holds no lock or cursor in between, so the caller may write as it goes.

    Pages start small, since most callers want only the newest row.
    """
    order, size = "DESC" if newest_first else "ASC", 2
    sql = f"{_SELECT_ROWS} WHERE number BETWEEN ? AND ? {only} ORDER BY number {order} LIMIT ?"
    while first <= last and (page := database.execute(sql, (first, last, *params, size))):
        for row in map(Row._make, page):
            if not first <= row.number <= last:  # on a damaged page, this could otherwise go round for ever
                raise Damaged(f"Entry {row.number} is out of order in the database. Restore the store from a backup.")
            first, last = (first, row.number - 1) if newest_first else (row.number + 1, last)
            yield row
        if len(page) < size:
            return
        size = min(4 * size, _ROWS_PER_PAGE)


def missing(first: int, last: int) -> str:
    return f"Entry {first} is missing." if first == last else f"Entries {first} to {last} are missing."


def length_fault(last: int, signed: int) -> str | None:
    """What is wrong with a log that ends at entry `last` when its checkpoint covers `signed` entries."""
    if last == 0:
        return f"The log was emptied. {missing(1, signed)}"
    if last < signed:
        return f"The log was cut off after entry {last}. {missing(last + 1, signed)}"
    if last > signed:
        return f"The log goes on to entry {last}, but its checkpoint signs only as far as entry {signed}."
    return None


def _only_text(database: Database, sql: str, what: str) -> str:
    match database.execute(sql):
        case [(bytes(text),)]:
            return text.decode(errors="replace")
        case []:
            raise Damaged(f"The log's {what} was removed. Restore the store from a backup.")
        case _:
            raise Damaged(f"The log's {what} was overwritten. Restore the store from a backup.")
