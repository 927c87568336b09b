"""One durable SQLite connection that threads and processes can share, and a lock between processes."""

import os
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from math import inf
from pathlib import Path
from typing import NoReturn

from veridic.errors import Damaged, StoreUnavailable
from veridic.ledger.database import PATIENCE_SECONDS, Database, Rows

# Ctrl-C cannot interrupt SQLite's own wait for a lock, so that wait is short and is repeated from here.
_SQLITE_WAIT_SECONDS = 0.05

_FIXES = {
    sqlite3.SQLITE_BUSY: "Another process has kept it locked. Try again when that one has finished.",
    sqlite3.SQLITE_PROTOCOL: "Another process has kept it locked. Try again when that one has finished.",
    sqlite3.SQLITE_READONLY: "It is read-only. Make it and its folder writable, or work on a copy.",
    sqlite3.SQLITE_CANTOPEN: "Check that it exists, and that it and its folder are not read-only or closed to you.",
    sqlite3.SQLITE_PERM: "Check its permissions and those of its folder.",
    sqlite3.SQLITE_FULL: "Free some space on its disk and try again.",
    sqlite3.SQLITE_IOERR: "Check that its disk is working and has free space.",
}

# These forms of damage have no result code of their own.
_SIGNS_OF_DAMAGE = re.compile("no such (table|column|index)|has no column|unsupported file format|Could not decode")

_FAILURES = (sqlite3.Error, UnicodeDecodeError)  # the second, when SQLite's message quotes a garbled schema


class Sqlite(Database):
    """A file in WAL mode, or a database in memory if there is no path."""

    def __init__(self, path: Path | None, read_only: bool = False) -> None:
        super().__init__()
        self._path = path
        self._detached_at: list[tuple[int, int]] | None = None
        try:
            self._connection = self._connect_reader(path) if path and read_only else _connect_writer(path)
        except _FAILURES as error:
            _explain(error, path)

    def scrub(self, patience: float = PATIENCE_SECONDS) -> None:
        """Nor does it leave any in the WAL."""
        self.execute("VACUUM")
        started = time.monotonic()
        while self.execute("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            if time.monotonic() - started > patience:
                raise StoreUnavailable(
                    f"{self._path} still has erased bytes in it, because another process keeps reading it. "
                    "The next command that writes to the store clears them."
                )
            time.sleep(0.001)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _execute(self, sql: str, params: Sequence[object]) -> Rows:
        try:
            return _run(self._ready(), sql, params)
        except _FAILURES as error:
            _explain(error, self._path)

    def _execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self._ready().executemany(sql, rows)
        except _FAILURES as error:
            _explain(error, self._path)

    def _begin(self, writing: bool) -> None:
        self.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        if not writing:
            self.execute("PRAGMA schema_version")  # a plain BEGIN pins nothing until the first read

    @property
    def _in_transaction(self) -> bool:
        return self._connection.in_transaction

    def _ready(self) -> sqlite3.Connection:
        if self._in_block:
            # After a full disk SQLite may roll back by itself; the rest of the block must not commit piecemeal.
            if not self._connection.in_transaction:
                raise StoreUnavailable(f"{self._path}: an earlier error undid this transaction. Try again.")
        elif self._detached_at and self._path and not self._in_transaction and self._detached_at != _stamps(self._path):
            stale, self._connection = self._connection, self._connect_reader(self._path)
            stale.close()
        return self._connection

    def _connect_reader(self, path: Path) -> sqlite3.Connection:
        """Reads in step with any writers. That takes a shared index, so in a read-only or full folder it is detached.

        A detached connection is told of no commits, so `_ready` renews it whenever the files have changed.
        """
        probe = "PRAGMA schema_version"
        stamps = None
        try:
            connection = _connect(path, "mode=ro", [probe])
        except sqlite3.OperationalError as error:
            no_room = error.sqlite_errorcode in (sqlite3.SQLITE_IOERR_SHMOPEN, sqlite3.SQLITE_IOERR_SHMSIZE)
            if not no_room and _code(error) not in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                raise
            stamps = _stamps(path)
            if _wal(path).exists():
                # `immutable` would ignore the commits in the WAL. An exclusive connection indexes them in memory.
                lockless = "win32-none" if os.name == "nt" else "unix-none"
                connection = _connect(path, f"mode=ro&vfs={lockless}", ["PRAGMA locking_mode = EXCLUSIVE", probe])
            else:
                connection = _connect(path, "mode=ro&immutable=1", [probe])
        self._detached_at = stamps
        return connection


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Waits until no other process or thread holds `path`. A holder that is killed lets go. Not re-entrant."""
    try:
        connection = _connect(path, "mode=rwc", ["PRAGMA journal_mode = MEMORY", "BEGIN EXCLUSIVE"], patience=inf)
    except _FAILURES as error:
        _explain(error, path)
    with closing(connection):
        yield


def _connect_writer(path: Path | None) -> sqlite3.Connection:
    return _connect(path, "mode=rwc", ["PRAGMA journal_mode = WAL", "PRAGMA synchronous = FULL"])


def _connect(path: Path | None, options: str, setup: list[str], patience: float | None = None) -> sqlite3.Connection:
    address = f"{path.absolute().as_uri()}?{options}" if path else ":memory:"
    connection = sqlite3.connect(
        address, uri=True, timeout=_SQLITE_WAIT_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        for sql in setup:
            _run(connection, sql, (), patience)
    except BaseException:
        connection.close()
        raise
    return connection


def _run(connection: sqlite3.Connection, sql: str, params: Sequence[object], patience: float | None = None) -> Rows:
    started = time.monotonic()
    while True:
        try:
            return connection.execute(sql, params).fetchall()
        except sqlite3.OperationalError as error:
            busy = _code(error) == sqlite3.SQLITE_BUSY and error.sqlite_errorcode != sqlite3.SQLITE_BUSY_SNAPSHOT
            if not busy or time.monotonic() - started > (patience or PATIENCE_SECONDS):
                raise
        time.sleep(0.001)  # some clashes, such as two switches to WAL, fail without any wait


def _wal(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _stamps(path: Path) -> list[tuple[int, int]]:
    stamps = []
    for file in (path, _wal(path)):
        try:
            status = file.stat()
        except OSError:
            continue
        stamps.append((status.st_size, status.st_mtime_ns))
    return stamps


def _code(error: Exception) -> int:
    """SQLite's primary result code, or 0 for an error that Python's driver raised by itself."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explain(error: Exception, path: Path | None) -> NoReturn:
    """Raises the error in the user's terms. A mistake in the caller's own SQL is raised as it is."""
    where, code = path or "The database in memory", _code(error)
    if code in _FIXES:
        raise StoreUnavailable(f"{where} cannot be used ({error}). {_FIXES[code]}") from error
    garbled = code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or isinstance(error, UnicodeDecodeError)
    if garbled or _SIGNS_OF_DAMAGE.search(str(error)):
        cause = str(error).partition(" with text ")[0]  # the driver goes on to quote the whole of an undecodable cell
        raise Damaged(f"{where} is damaged ({cause}). Restore the store from a backup.") from error
    raise error
