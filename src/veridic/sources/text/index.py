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
    "CREATE TABLE state (edition TEXT, properties BLOB)",
)
INDEXES = (
    "CREATE INDEX IF NOT EXISTS records_by_key ON records (key)",
    "CREATE INDEX IF NOT EXISTS records_by_file ON records (file)",
    "CREATE INDEX IF NOT EXISTS names_by_name ON names (name)",
    "CREATE INDEX IF NOT EXISTS names_by_file ON names (file)",
)


class Record(Struct, frozen=True, array_like=True):
    """What one document says of one subject."""

    name: str
    description: str
    sort: str
    document: str
    facts: list[tuple[str, str, int]]
    """Label, value and sentence. An empty value withholds the property."""
    quotes: dict[int, str]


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


def keys_of(database: sqlite3.Connection, name: bytes) -> list[str]:
    return [key for (key,) in database.execute("SELECT DISTINCT key FROM names WHERE name = ? ORDER BY key", [name])]
