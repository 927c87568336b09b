"""A JSON dump, streamed once into SQLite: each entity, its names, and what its statements lead to."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from veridic.errors import BadInput
from veridic.facts.spelling import folded
from veridic.facts.values import Kind
from veridic.ledger.disk import make_folder, rename
from veridic.sources.wikidata.entities import ITEM_ID, Entity
from veridic.sources.wikidata.unpacking import lines_of
from veridic.sources.wikidata.values import value_in

FORMAT = 1
TABLES = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE stamp (stamp TEXT);
    CREATE TABLE properties (id TEXT, label TEXT, datatype TEXT);
    CREATE TABLE entities (id TEXT, labelled BLOB, whole BLOB);
    CREATE TABLE names (name TEXT, id TEXT);
    CREATE TABLE links (property TEXT, object TEXT, id TEXT);
"""
INDEXES = """
    CREATE UNIQUE INDEX by_id ON entities (id);
    CREATE INDEX by_name ON names (name, id);
    CREATE INDEX by_object ON links (property, object, id);
"""


def stamp_of(dump: Path) -> str:
    try:
        status = dump.stat()
    except OSError as error:
        raise BadInput(f"{dump} cannot be read: {error.strerror}.") from None
    return f"{FORMAT} {status.st_size} {status.st_mtime_ns}"


def build(dump: Path, index: Path, progress: Callable[[float], None]) -> None:
    """The index appears whole, or not at all."""
    stamp = stamp_of(dump)
    try:
        make_folder(index.parent)
        with TemporaryDirectory(prefix=f"{index.name}.", dir=index.parent) as folder:
            with closing(sqlite3.connect(draft := Path(folder, index.name))) as database:
                database.executescript(TABLES)
                for entity in entities_in(dump, progress):
                    enter(entity, database)
                if not database.total_changes:
                    raise BadInput(f"{dump} holds no Wikidata entities.")
                database.execute("INSERT INTO stamp VALUES (?)", (stamp,))
                database.executescript(INDEXES)
            rename(draft, index)
    except sqlite3.IntegrityError:
        raise BadInput(f"{dump} has some entity twice. Keep one line for each.") from None
    except (OSError, sqlite3.Error) as error:
        raise BadInput(f"{index} cannot be written: {getattr(error, 'strerror', None) or error}.") from None


def entities_in(dump: Path, progress: Callable[[float], None]) -> Iterator[Entity]:
    """One a line, with or without an array around them."""
    decoder, is_open = msgspec.json.Decoder(Entity), False
    for number, line, share in lines_of(dump):
        progress(share)
        if line in (b"[", b"]"):
            is_open = line == b"["
            continue
        try:
            yield decoder.decode(line.removesuffix(b","))
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{dump}:{number}: this line is not one Wikidata entity ({error}).") from None
    if is_open:
        raise BadInput(f"{dump} is cut off before its closing bracket. Copy it again.")


def enter(entity: Entity, database: sqlite3.Connection) -> None:
    if entity.datatype:
        database.execute("INSERT INTO properties VALUES (?, ?, ?)", (entity.id, entity.label, entity.datatype))
    if not ITEM_ID.fullmatch(entity.id):
        return
    links = {
        (property, value.text if (value := value_in(each.mainsnak, Kind.THING)) else "", entity.id)
        for property, statements in dict(entity.claims).items()
        for each in statements
        if each.rank != "deprecated"
    }
    forms = map(msgspec.json.encode, (Entity(entity.id, entity.labels, entity.descriptions), entity))
    database.execute("INSERT INTO entities VALUES (?, ?, ?)", (entity.id, *forms))
    database.executemany("INSERT INTO names VALUES (?, ?)", {(name_key(name), entity.id) for name in entity.names})
    database.executemany("INSERT INTO links VALUES (?, ?, ?)", links)


def name_key(name: str) -> str:
    return folded(" ".join(name.split())).encode(errors="replace").decode()
