"""The SQLite file in which a text source keeps what it has read. Each change to it is one transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
from msgspec import Struct

from veridic.errors import SourceUnavailable

TABLES = (
    "CREATE TABLE files (id INTEGER PRIMARY KEY, name TEXT UNIQUE, stamp TEXT, summary BLOB)",
    "CREATE TABLE records (file INTEGER, key TEXT, record BLOB)",
    "CREATE TABLE names (file INTEGER, name BLOB, key TEXT)",
    "CREATE TABLE mentions (file INTEGER, name BLOB, label TEXT, value TEXT, key TEXT)",
    "CREATE TABLE state (edition TEXT, properties BLOB)",
)
INDEXES = (
    "CREATE INDEX IF NOT EXISTS records_by_key ON records (key)",
    "CREATE INDEX IF NOT EXISTS records_by_file ON records (file)",
    "CREATE INDEX IF NOT EXISTS names_by_name ON names (name)",
    "CREATE INDEX IF NOT EXISTS names_by_file ON names (file)",
    "CREATE INDEX IF NOT EXISTS mentions_by_name ON mentions (name)",
    "CREATE INDEX IF NOT EXISTS mentions_by_file ON mentions (file)",
)


class Record(Struct, frozen=True, array_like=True):
    """What one document says of one subject."""

    name: str
    names: list[str]
    """Others that it goes by."""
    description: str
    sort: str
    document: str
    facts: list[tuple[str, str, int]]
    """Label, value and sentence. An empty value withholds the property."""
    quotes: dict[int, str]
    renewed: list[str]
    """The labels for which it says that its values have replaced others."""


RECORD = msgspec.msgpack.Decoder(Record)


@contextmanager
def connected(path: Path, patience: float) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, timeout=max(patience, 0), isolation_level=None)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        raise SourceUnavailable(f"{path}: the index cannot be used ({error}). Add the source again.") from error


def edition_of(database: sqlite3.Connection) -> str | None:
    """Of the frames that read it. None for a new file."""
    if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'state'").fetchone():
        return None
    return str(database.execute("SELECT edition FROM state").fetchone()[0])


def stamps_of(database: sqlite3.Connection) -> dict[str, str]:
    return dict(database.execute("SELECT name, stamp FROM files"))


def records_of(database: sqlite3.Connection, key: str) -> list[Record]:
    rows = database.execute("SELECT record FROM records WHERE key = ? ORDER BY rowid", [key])
    return [RECORD.decode(record) for (record,) in rows]


def mentions_of(database: sqlite3.Connection, name: bytes) -> list[tuple[str, str, str]]:
    """The label and the value of the facts whose value has this name, with their subject's key if they are mutual."""
    return list(database.execute("SELECT DISTINCT label, value, key FROM mentions WHERE name = ? ORDER BY key", [name]))


def keys_of(database: sqlite3.Connection, name: bytes) -> list[str]:
    return [key for (key,) in database.execute("SELECT DISTINCT key FROM names WHERE name = ? ORDER BY key", [name])]
