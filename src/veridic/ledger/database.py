"""What the ledger needs of a database. Its SQL is written once, in SQLite's dialect."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from threading import RLock
from typing import Any

PATIENCE_SECONDS = 120.0
Rows = list[tuple[Any, ...]]


class Database(ABC):
    """One connection. A thread has it to itself for the whole of a `transaction` or a `reading`."""

    def __init__(self) -> None:
        self._lock = RLock()
        self._in_block = False
        self._writing = False

    def execute(self, sql: str, params: Sequence[object] = ()) -> Rows:
        with self._lock:
            return self._execute(sql, params)

    def executemany(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._lock, nullcontext() if self._writing else self.transaction():
            self._execute_many(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and durable when the outermost block ends. An inner block that fails undoes only itself."""
        with self._lock:
            if self._writing:
                yield from self._savepoint()
            elif self._in_block:
                # SQLite would allow it only until another process wrote first, which would fail at random.
                raise RuntimeError("A transaction cannot begin inside reading(). Begin it first, or afterwards.")
            else:
                yield from self._outermost(writing=True)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Every query in the block sees the database as it was when the block began."""
        with self._lock:
            if self._in_block:
                yield
            else:
                yield from self._outermost(writing=False)

    @abstractmethod
    def scrub(self, patience: float = PATIENCE_SECONDS) -> None:
        """Leaves no byte of what was deleted in the tables' files. Waits for those who still read the old state."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _execute(self, sql: str, params: Sequence[object]) -> Rows: ...

    @abstractmethod
    def _execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    @abstractmethod
    def _begin(self, writing: bool) -> None:
        """A writer waits until no other is left."""

    @property
    @abstractmethod
    def _in_transaction(self) -> bool: ...

    def _outermost(self, writing: bool) -> Iterator[None]:
        try:
            self._begin(writing)
            self._in_block, self._writing = True, writing
            yield
            if writing:
                self.execute("COMMIT")
        finally:
            self._in_block = self._writing = False
            if self._in_transaction:
                self.execute("ROLLBACK")

    def _savepoint(self) -> Iterator[None]:
        self.execute("SAVEPOINT nested")
        try:
            yield
        except BaseException:
            if self._in_transaction:
                self.execute("ROLLBACK TO nested")
                self.execute("RELEASE nested")
            raise
        self.execute("RELEASE nested")
