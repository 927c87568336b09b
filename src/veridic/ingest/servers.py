"""A user's own PostgreSQL database, read in one read-only transaction, with the keys that it declares."""

from collections import Counter
from hashlib import sha256
from io import BytesIO

import numpy as np
import pyarrow as pa
from msgspec import Struct, json
from pyarrow import csv

from veridic.ingest.faults import binary_note, check_extent, unlinked_note, unreadable
from veridic.ingest.grids import Column, DeclaredLink, Fetched, Grid
from veridic.ledger.cluster.connections import Connection, Error, cause_of, connect
from veridic.ledger.cluster.postgres import SCHEMA
from veridic.ledger.places import Address

BEGIN = """BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL lock_timeout = '30s';
    SET LOCAL datestyle = ISO; SET LOCAL timezone = UTC; SET LOCAL extra_float_digits = 1"""
TABLES = f"""SELECT t.oid, t.oid::regclass::text, nspname, relname,
        has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(t.oid, 'SELECT'), row_security_active(t.oid)
    FROM pg_class t JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND t.oid NOT IN (SELECT inhrelid FROM pg_inherits)
        AND nspname !~ '^(pg_|information_schema$|{SCHEMA}$)'
        AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = t.oid AND classid = 'pg_class'::regclass AND deptype = 'e')
    ORDER BY nspname, relname"""
"""Views and child tables repeat what others hold. An extension's tables, and a store's, are not the user's."""
FIELDS = """SELECT attnum, attname, quote_ident(attname), typcategory,
        coalesce(nullif(typbasetype, 0), atttypid)::regtype::text
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = %s AND attnum > 0 ORDER BY attnum"""
KEYS = """SELECT contype = 'p', conkey, confrelid, confkey FROM pg_constraint
    WHERE conrelid = %s AND contype IN ('p', 'f') AND conparentid = 0 ORDER BY conname"""
CASTS = {"money": "::numeric", "boolean": "::text", "character": "::text"}


class Field(Struct, frozen=True):
    name: str
    sql: str
    category: str
    type: str

    @property
    def text(self) -> str:
        return self.sql + CASTS.get(self.type, "")

    def column(self, cells: pa.Array) -> Column:
        """Only numbers, dates, booleans and strings may be read as something else: the point (1,2) is not -1.2."""
        return Column(self.name, cells, self.category == "N", "" if self.category in "NDBS" else "text")


class Relation(Struct, frozen=True):
    name: str
    sql: str
    fields: dict[int, Field]


def read_server(address: Address) -> Fetched:
    try:
        with connect(address) as connection:
            name, (relations, notes) = connection.info.dbname, relations_in(connection)
            connection.execute(BEGIN)
            for each in relations.values():  # before the snapshot, to which a table that is truncated later looks empty
                connection.execute(f"LOCK {each.sql} IN ACCESS SHARE MODE")
            location = f"postgresql://{address.hosts or connection.info.host}/{name}"
            read = [grid_of(connection, name, each, relations) for each in relations]
    except Error as error:
        raise unreadable(str(address), f"it cannot be read ({cause_of(error)}). Check the address.") from None
    if not read:
        raise unreadable(str(address), "this database has no tables that its user may read.")
    digest = sha256(b"".join(digest for _, digest in read)).hexdigest()
    remarks = [f"{name}[{table}]: {note}" for table, note in notes]
    return Fetched(name, location, [grid for grid, _ in read], digest, remarks)


def relations_in(connection: Connection) -> tuple[dict[int, Relation], list[tuple[str, str]]]:
    """Where two schemas have a table of one name, each is named for its schema too."""
    found, relations, notes = connection.execute(TABLES).fetchall(), {}, []
    uses = Counter(table for _, _, _, table, is_readable, _ in found if is_readable)
    for number, sql, schema, table, is_readable, is_filtered in found:
        name = f"{schema}_{table}" if uses[table] > 1 else table
        if not is_readable:
            notes.append((name, "it was left out, since this user may not read it."))
        elif fields := {at: Field(*rest) for at, *rest in connection.execute(FIELDS, [number])}:
            relations[number] = Relation(name, sql, fields)
            notes += [(name, "only the rows that this user may see were read.")] * is_filtered
    return relations, notes


def grid_of(connection: Connection, database: str, number: int, relations: dict[int, Relation]) -> tuple[Grid, bytes]:
    """With a digest of it. Rows are numbered in the order of the primary key, or else of their text."""
    own, key, links = relations[number], list[Field](), []
    place, kept = f"{database}[{own.name}]", [each for each in own.fields.values() if each.type != "bytea"]
    notes = [binary_note(place, each.name) for each in own.fields.values() if each not in kept]
    for is_primary, columns, target, targets in connection.execute(KEYS, [number]).fetchall():
        fields = [own.fields[at] for at in columns]
        if is_primary:
            key = fields
        elif target in relations and len(fields) == 1 and fields[0] in kept:
            links.append(
                DeclaredLink(fields[0].name, relations[target].name, relations[target].fields[targets[0]].name)
            )
        elif target in relations:
            notes.append(unlinked_note(place))
    [(count,)] = connection.execute(f"SELECT count(*) FROM {own.sql}").fetchall()
    check_extent(place, count, len(own.fields))
    order = ", ".join([f"own.{each.sql}" for each in key] or [f'own.{each.sql}::text COLLATE "C"' for each in kept])
    query = f"SELECT {', '.join(each.text for each in kept)} FROM {own.sql} AS own ORDER BY {order}"
    content = copied(connection, query) if kept and count else b""
    cells = zip(kept, cells_in(content, len(kept)), strict=True)
    names = tuple(each.name for each in key) if set(key) <= set(kept) else ()
    columns = [field.column(texts) for field, texts in cells]
    grid = Grid(
        database, own.name, own.name, columns, np.arange(1, count + 1), frozenset(), names, (*links,), (*notes,)
    )
    return grid, sha256(json.encode([own, names, links])).digest() + sha256(content).digest()


def copied(connection: Connection, query: str) -> bytes:
    content = BytesIO()
    with connection.cursor().copy(f"COPY ({query}) TO STDOUT (FORMAT csv)") as rows:
        content.writelines(rows)
    return content.getvalue()


def cells_in(content: bytes, width: int) -> list[pa.Array]:
    if not content:
        return [pa.array([], pa.large_string())] * width
    names = list(map(str, range(width)))
    table = csv.read_csv(
        pa.py_buffer(content),
        csv.ReadOptions(column_names=names, block_size=min(len(content) + 1, 1 << 30)),
        csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    )
    return [each.combine_chunks() for each in table.columns]
