"""SQLite files, opened read-only, with the keys that they declare."""

import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import numpy as np

from veridic.ingest.faults import binary_note, check_extent, unlinked_note, unreadable
from veridic.ingest.files import contents, is_gzipped
from veridic.ingest.grids import DeclaredLink, Grid
from veridic.ingest.values import column_of

TABLES = """
    select name from sqlite_master as own where type = 'table' and name not like 'sqlite\\_%' escape '\\'
    and not exists (
        select 1 from sqlite_master as virtual where virtual.sql like 'create virtual table%'
        and substr(own.name, length(virtual.name) + 1) in ('', '_data', '_idx', '_content', '_docsize', '_config',
            '_segments', '_segdir', '_stat', '_node', '_parent', '_rowid')
        and substr(own.name, 1, length(virtual.name)) = virtual.name
    ) order by name
"""
"""Views, and search indexes with the tables behind them, only repeat what other tables hold."""


def read_sqlite(path: Path) -> list[Grid]:
    try:
        with closing(connected(path)) as database:
            # One transaction, so that all the tables are of one moment.
            database.execute("begin")
            names = [name for (name,) in database.execute(TABLES)]
            grids = [grid_of(path.name, database, name, names) for name in names]
    except (sqlite3.Error, UnicodeError) as error:
        raise unreadable(path.name, f"it cannot be read as a SQLite database ({error}). Export it again.") from None
    if not grids:
        raise unreadable(path.name, "this database has no tables.")
    return grids


def connected(path: Path) -> sqlite3.Connection:
    if not is_gzipped(path):
        return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    database, image = sqlite3.connect(":memory:"), bytearray(contents(path))
    # These two bytes say that there is no write-ahead log, which a database in memory cannot have.
    image[18:20] = b"\1\1"
    database.deserialize(image)
    return database


def grid_of(file: str, database: sqlite3.Connection, name: str, names: list[str]) -> Grid:
    headers, table = headers_of(database, name), '"' + name.replace('"', '""') + '"'
    check_extent(file, database.execute(f"select count(*) from {table}").fetchone()[0], len(headers))
    try:
        records = database.execute(f"select _rowid_, * from {table} order by 1").fetchall()
    except sqlite3.OperationalError:
        records = database.execute(f"select null, * from {table}").fetchall()
    ids, *fields = zip(*records, strict=True) if records else [()] * (len(headers) + 1)
    citable = all(isinstance(row, int) and 0 <= row < 2**32 for row in ids)
    rows = np.array(ids, int) if citable else np.arange(1, len(records) + 1)

    columns, notes = [], []
    for header, values in zip(headers, fields, strict=True):
        if bytes in set(map(type, values)):
            notes.append(binary_note(f"{file}[{name}]", header))
        else:
            columns.append(column_of(header, values))
    kept, key = {column.header for column in columns}, key_of(database, name)
    links, compound = links_of(database, name, names)
    if compound or any(link.column not in kept for link in links):
        notes.append(unlinked_note(f"{file}[{name}]"))
    links = [link for link in links if link.column in kept]
    return Grid(file, name, name, columns, rows, key=key * (kept >= set(key)), links=tuple(links), notes=tuple(notes))


def headers_of(database: sqlite3.Connection, table: str) -> list[str]:
    return [name for (name,) in database.execute("select name from pragma_table_xinfo(?)", [table])]


def key_of(database: sqlite3.Connection, table: str) -> tuple[str, ...]:
    return tuple(
        name for (name,) in database.execute("select name from pragma_table_info(?) where pk order by pk", [table])
    )


def links_of(database: sqlite3.Connection, table: str, tables: list[str]) -> tuple[list[DeclaredLink], bool]:
    """The foreign keys of one column whose targets exist, and whether there are others of several columns."""
    parts = database.execute('select id, "from", "table", "to" from pragma_foreign_key_list(?)', [table]).fetchall()
    sizes, links = Counter(part[0] for part in parts), []
    # A reference may spell its names in any case, and leave out the column to mean the primary key.
    for number, column, target, to in reversed(parts):
        for other in (other for other in tables if other.lower() == target.lower() and sizes[number] == 1):
            named = [name for name in headers_of(database, other) if to and name.lower() == to.lower()]
            if len(columns := named if to else key_of(database, other)) == 1:
                links.append(DeclaredLink(column, other, columns[0]))
    return links, any(size > 1 for size in sizes.values())
