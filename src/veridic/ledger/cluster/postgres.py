"""The ledger's tables in PostgreSQL, in the schema `veridic`. Text is kept as bytes, which no locale can reorder."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from threading import Lock
from typing import NoReturn

from veridic.errors import Damaged, StoreUnavailable, VeridicError
from veridic.ledger.cluster.connections import Connection, Error, cause_of, connect
from veridic.ledger.database import PATIENCE_SECONDS, Database, Rows
from veridic.ledger.places import Address

SCHEMA = "veridic"
GROUNDWORK = (
    "CREATE DOMAIN blob AS bytea",
    "CREATE FUNCTION typeof(blob) RETURNS name LANGUAGE sql IMMUTABLE AS $$ SELECT 'text'::name $$",
    "CREATE TABLE version (format INTEGER NOT NULL)",
    "INSERT INTO version VALUES (0)",
)
"""With this and the rewrites, it runs SQLite's SQL."""
_REWRITES = (
    (r"^PRAGMA user_version = ", "UPDATE version SET format = "),
    (r"^PRAGMA user_version$", "SELECT format FROM version"),
    (r"(?s)^(PRAGMA|CREATE TRIGGER|DROP TRIGGER) .*", ""),
    (r"\bINTEGER\b", "BIGINT"),
    (r"\bTEXT\b", "BLOB"),
    (r"\?", "%s"),
)

# A node that falls silent loses its locks. A commit is durable whatever the server's own setting.
_SESSION = f"""SET search_path = {SCHEMA}; SET lock_timeout = '{PATIENCE_SECONDS:.0f}s';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_user_timeout = '30s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"""
_COMMITS, _WRITERS = (f"{int.from_bytes(b'vrdc')}, {each}" for each in (1, 2))
"""The keys of two advisory locks."""
_TABLES = f"""SELECT quote_ident(tablename), pg_has_role(tableowner, 'USAGE')
    FROM pg_tables WHERE schemaname = '{SCHEMA}'"""
_OLD_READERS = """SELECT 1 WHERE pg_snapshot_xmin(pg_current_snapshot()) <= '{0}' OR EXISTS (
    SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND age(backend_xmin) >= age(xid('{0}'::xid8)))"""
"""VACUUM keeps what an older snapshot may see. An older writer in any database makes its own snapshot one."""

_FIXES = {
    "25006": "It is read-only.",
    "42501": f"Its user needs to own the schema `{SCHEMA}`, or the right to make it.",
    "53100": "Free some space on its disk and try again.",
    "55P03": "Another process has kept it locked. Try again when that one has finished.",
}
_DAMAGE = ("42P01", "42703", "42704", "42883", "XX001", "XX002")


@cache
def _rewritten(sql: str) -> bytes:
    for pattern, replacement in _REWRITES:
        sql = re.sub(pattern, replacement, sql)
    return sql.encode()


def _bound(params: Sequence[object]) -> list[object]:
    return [each.encode() if isinstance(each, str) else each for each in params]


class Postgres(Database):
    """A lost connection is made again, though never within a transaction or a turn, whose lock went with it."""

    def __init__(self, address: Address, read_only: bool = False) -> None:
        super().__init__()
        self._address, self._read_only = address, read_only
        self._turn, self._in_turn = Lock(), False
        self._failure: VeridicError | None = None
        """What undid the transaction. PostgreSQL would then take a COMMIT for a ROLLBACK, and report no error."""
        try:
            self._connection = self._connected()
        except Error as error:
            self._explain(error)

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._turn:
            try:
                while not self._took_turn():
                    time.sleep(0.02)
                yield
            finally:
                self._in_turn = False
                with suppress(StoreUnavailable):
                    self.execute(f"SELECT pg_advisory_unlock({_WRITERS})")

    def scrub(self, patience: float = PATIENCE_SECONDS) -> None:
        """The server's write-ahead log is beyond its reach."""
        started, [(now,)] = time.monotonic(), self.execute("SELECT pg_current_xact_id()")
        while self.execute(_OLD_READERS.format(int(now))):
            if time.monotonic() - started > patience:
                raise StoreUnavailable(
                    f"{self._address} still has erased bytes in it, because an older transaction is still open. "
                    "The next command that writes to the store clears them."
                )
            time.sleep(0.02)
        for table, is_own in self.execute(_TABLES):
            if not is_own:  # VACUUM would pass it over, with only a warning
                raise StoreUnavailable(f"{self._address} still has erased bytes in it. Only its owner can clear them.")
            self.execute(f"VACUUM FULL {table}")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def __del__(self) -> None:
        if hasattr(self, "_connection"):
            self._connection.close()

    def _connected(self) -> Connection:
        connection = connect(self._address, target_session_attrs="any" if self._read_only else "read-write")
        connection.execute(_SESSION + "; SET default_transaction_read_only = on" * self._read_only)
        self._cursor = connection.cursor()
        return connection

    def _took_turn(self) -> bool:
        with self._lock:
            [(is_standby, took)] = self.execute(f"SELECT pg_is_in_recovery(), pg_try_advisory_lock({_WRITERS})")
            if is_standby:  # its locks are its own, and a sweep by its ledger would take the primary's segments
                raise StoreUnavailable(f"{self._address} is a standby, and read-only. Give the primary's address.")
            self._in_turn = bool(took)
        return self._in_turn

    def _execute(self, sql: str, params: Sequence[object]) -> Rows:
        if sql.startswith("ROLLBACK"):
            self._failure = None
        self._attempt(lambda: self._cursor.execute(_rewritten(sql), _bound(params) or None))
        return self._cursor.fetchall() if self._cursor.rownumber is not None else []

    def _execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._attempt(lambda: self._cursor.executemany(_rewritten(sql), map(_bound, rows)))

    def _attempt(self, send: Callable[[], object]) -> None:
        if self._in_block and self._failure:
            raise self._failure
        try:
            try:
                send()
            except Error:
                if self._in_block or self._in_turn or not self._connection.broken:
                    raise
                self._connection = self._connected()
                send()
        except Error as error:
            self._explain(error)

    def _begin(self, writing: bool) -> None:
        self._failure = None
        if writing:
            self.execute(f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({_COMMITS})")
        else:
            self.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT")

    @property
    def _in_transaction(self) -> bool:
        return self._connection.info.transaction_status.name in ("INTRANS", "INERROR")

    def _explain(self, error: Error) -> NoReturn:
        state, cause = error.sqlstate or "", cause_of(error)
        if state in _DAMAGE:
            self._failure = Damaged(f"{self._address} is damaged ({cause}). Restore the store from a backup.")
        else:
            fix = _FIXES.get(state, "Check its address, and that its server is up.")
            self._failure = StoreUnavailable(f"The store at {self._address} cannot be used ({cause}). {fix}")
        raise self._failure from None
