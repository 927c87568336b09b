"""A Wikidata JSON dump as a source, read through an index of it."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from time import monotonic

import msgspec

from veridic.errors import BadInput, SourceUnavailable
from veridic.sources.claims import Claim, Item, Property
from veridic.sources.wikidata.entities import Entity, id_of
from veridic.sources.wikidata.indexing import build, name_key, stamp_of
from veridic.sources.wikidata.properties import Described, Table
from veridic.sources.wikidata.reading import claims_leading, claims_of, is_thing

MOST_SUBJECTS = 20_000
Rows = Callable[..., Iterator[tuple[str, ...]]]
"""Runs a query with its parameters."""


class Dump:
    def __init__(self, path: Path, index: Path) -> None:
        self.path, self.index = path, index
        self.tables: dict[str, Table] = {}
        """That of the dump as last seen, by its stamp."""

    def prepare(self, progress: Callable[[float], None] = lambda share: None) -> None:
        """Builds the index, unless it is up to date. `progress` is told the share of the dump that has been read."""
        stamp = stamp_of(self.path)
        with suppress(sqlite3.Error), self.connect() as database:
            if database.execute("SELECT stamp FROM stamp").fetchall() == [(stamp,)]:
                return
        build(self.path, self.index, progress)

    def properties(self, deadline: float) -> Mapping[str, Property]:
        with self.opened(deadline) as rows:
            return self.table(rows).properties

    def find(self, name: str, deadline: float) -> list[Item]:
        with self.opened(deadline) as rows:
            ids = [id for (id,) in rows("SELECT id FROM names WHERE name = ?", name_key(name))]
            return [item for each in labelled(rows, ids).values() if is_thing(item := each.item(name))]

    def claims(self, subjects: Sequence[Item], relations: Collection[str], deadline: float) -> list[Claim]:
        with self.opened(deadline) as rows:
            return claims_of(subjects, self.table(rows).among(relations), partial(whole, rows), partial(labelled, rows))

    def claims_to(self, objects: Sequence[Item] | None, relation: str, deadline: float) -> list[Claim] | None:
        ids = None if objects is None else {id for each in objects if (id := id_of(each))}
        with self.opened(deadline) as rows:
            listing = self.table(rows).listings.get(relation)
            if not listing or (objects and not all(map(id_of, objects))):
                return None
            chosen = () if ids is None else (msgspec.json.encode(ids).decode(),)
            query = "SELECT DISTINCT id FROM links WHERE property = ?"
            query += " AND object IN (SELECT value FROM json_each(?))" * len(chosen)
            subjects = [id for (id,) in rows(f"{query} LIMIT {MOST_SUBJECTS + 1}", listing.id, *chosen)]
            if len(subjects) > MOST_SUBJECTS:
                return None
            entities = (entity for id in subjects for entity in whole(rows, [id]).values())
            return claims_leading(entities, listing, ids, partial(labelled, rows))

    def table(self, rows: Rows) -> Table:
        [(stamp,)] = rows("SELECT stamp FROM stamp")
        table = self.tables.get(stamp) or Table(Described(*row) for row in rows("SELECT * FROM properties"))
        self.tables = {stamp: table}
        return table

    def connect(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(f"{self.index.absolute().as_uri()}?mode=ro", uri=True))

    @contextmanager
    def opened(self, deadline: float) -> Iterator[Rows]:
        """A dump that has changed is indexed again first, if there is time."""

        def check_time(cause: str) -> None:
            if monotonic() > deadline:
                raise SourceUnavailable(f"{self.path} {cause}")

        def rows(query: str, *parameters: str) -> Iterator[tuple[str, ...]]:
            check_time("could not be read in time")
            return database.execute(query, parameters)

        try:
            self.prepare(lambda share: check_time("could not be indexed in time. Add the source again, to index it"))
            with self.connect() as database:
                yield rows
        except BadInput as error:
            raise SourceUnavailable(str(error).removesuffix(".")) from None
        except (sqlite3.Error, msgspec.DecodeError) as error:
            raise SourceUnavailable(f"{self.index} is damaged ({error}). Delete it, and it is built again") from None


def fetch(column: str, rows: Rows, ids: Collection[str]) -> dict[str, Entity]:
    return {
        id: msgspec.json.decode(entity, type=Entity)
        for id in ids
        for (entity,) in rows(f"SELECT {column} FROM entities WHERE id = ?", id)
    }


whole, labelled = partial(fetch, "whole"), partial(fetch, "labelled")
