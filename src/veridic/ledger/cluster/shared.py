"""A shared store's home. It has a random id, which names its part of the bucket and its cache on each node."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from veridic.errors import Damaged, NoStore
from veridic.ledger import disk
from veridic.ledger.cluster.buckets import Bucket
from veridic.ledger.cluster.mirrors import Mirror
from veridic.ledger.cluster.postgres import GROUNDWORK, SCHEMA, Postgres
from veridic.ledger.homes import HIDDEN_KEY, KEY, POLICY, Fill
from veridic.ledger.keys import Signer
from veridic.ledger.places import Address, own_folder

_FILES, _ID = "CREATE TABLE files (name TEXT PRIMARY KEY, content BLOB NOT NULL)", "id"
_EXISTS = f"SELECT 1 FROM pg_tables WHERE schemaname = '{SCHEMA}'"
_UNSAMPLED = f"""SELECT 'ALTER TABLE ' || table_name || ' ALTER ' || column_name || ' SET STATISTICS 0'
    FROM information_schema.columns WHERE table_schema = '{SCHEMA}' AND column_name !~ '^(number|kind)$'"""
"""Or the planner's statistics would keep samples of what is erased."""


class Shared:
    """Its small files are rows of a table. The policy, which its owner writes, lies in the bucket."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self._database: Postgres

    def __str__(self) -> str:
        return str(self._address)

    @cached_property
    def folder(self) -> Path:
        with disk.using(folder := own_folder() / "cache" / self._id):
            disk.make_folder(folder)
        return folder

    def exists(self) -> bool:
        with closing(Postgres(self._address)) as database:
            return bool(database.execute(_EXISTS))

    def make(self, fill: Fill, in_vault: bool) -> None:
        with self.founding() as database:
            if database:
                fill(database, signer := Signer.generate())
                self.write(KEY, HIDDEN_KEY if in_vault else signer.written)

    @contextmanager
    def founding(self) -> Iterator[Postgres | None]:
        """The store appears as the block ends. None where there is one already."""
        with closing(database := Postgres(self._address)), database.transaction():
            if database.execute(_EXISTS):
                yield None
                return
            self._database = database
            if not database.execute(f"SELECT 1 FROM pg_namespace WHERE nspname = '{SCHEMA}'"):
                database.execute(f"CREATE SCHEMA {SCHEMA}")  # IF NOT EXISTS would need the right all the same
            for statement in (*GROUNDWORK, _FILES):
                database.execute(statement)
            self.write(_ID, os.urandom(12).hex().encode())
            self._bucket.claim()
            try:
                yield database
                for (statement,) in database.execute(_UNSAMPLED):
                    database.execute(statement)
            except BaseException:
                self._bucket.discard()
                raise

    def connect(self, read_only: bool) -> Postgres:
        self._database = Postgres(self._address, read_only)
        if not self._database.execute(_EXISTS):
            raise NoStore(f"There is no store at {self}. Run `veridic add` first.")
        return self._database

    def blobs(self, name: str) -> Mirror:
        return Mirror(self.folder / name, self._bucket, self._database)

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._bucket.confirm()
        with self._database.turn():
            yield

    def read(self, name: str) -> bytes | None:
        if name == POLICY:
            return self._bucket.read(name)
        found = self._database.execute("SELECT content FROM files WHERE name = ?", (name,))
        return bytes(found[0][0]) if found else None

    def write(self, name: str, content: bytes | None) -> None:
        if content is None:
            self._database.execute("DELETE FROM files WHERE name = ?", (name,))
        elif name == POLICY:
            self._bucket.write(name, content)
        else:
            sql = "INSERT INTO files VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET content = excluded.content"
            self._database.execute(sql, (name, content))

    @cached_property
    def _id(self) -> str:
        if not (found := self.read(_ID) or b"").isalnum():
            raise Damaged(f"The store at {self} has lost its id. Restore it from a backup.")
        return found.decode()

    @cached_property
    def _bucket(self) -> Bucket:
        return Bucket(self._id)
