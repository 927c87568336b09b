"""Copying a store's tables from one database to another, of either kind."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from veridic.ledger import tables
from veridic.ledger.database import Database
from veridic.ledger.sqlite import Sqlite

_ROWS_AT_ONCE = 512


def save(source: Database, schema: Sequence[str], path: Path) -> None:
    """As a new SQLite file."""
    if isinstance(source, Sqlite):
        source.execute("VACUUM INTO ?", (str(path),))
    else:
        with closing(Sqlite(path)) as target:
            copy(source, schema, target)


def copy(source: Database, schema: Sequence[str], target: Database) -> None:
    """As they were at one moment. `schema` has the tables beside the log's. A table's first column is its key."""
    with source.reading(), target.transaction(), closing(Sqlite(None)) as model:
        in_vault = source.execute("PRAGMA user_version") == [(tables.VAULT_FORMAT,)]
        for statement in (*tables.SCHEMA, *schema, *tables.INTO_VAULT * in_vault):
            target.execute(statement)
            model.execute(statement)
        for (table,) in model.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            names, types = zip(*model.execute("SELECT name, type FROM pragma_table_info(?)", (table,)), strict=True)
            select, page = f"SELECT {', '.join(names)} FROM {table}", f"ORDER BY 1 LIMIT {_ROWS_AT_ONCE}"
            insert = f"INSERT INTO {table} VALUES ({', '.join(f'CAST(? AS {each})' for each in types)})"
            rows = source.execute(f"{select} {page}")
            while rows:
                target.executemany(insert, rows)
                rows = source.execute(f"{select} WHERE {names[0]} > ? {page}", rows[-1][:1])
