"""Tables of typed columns, from any file or data frame that holds them."""

import unicodedata
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct, structs

from veridic.errors import BadInput
from veridic.facts.indexing import marked
from veridic.facts.values import ALL, Array, Kind
from veridic.ingest import limits
from veridic.ingest.cells import Cells, typed_columns
from veridic.ingest.faults import check_extent, quoted, skipped, unreadable
from veridic.ingest.files import Format, Progress, format_of, unwatched
from veridic.ingest.grids import DeclaredLink, Fetched, Grid, told_apart
from veridic.ingest.kinds import TYPES
from veridic.ingest.strings import as_numpy, distinct
from veridic.ingest.totals import totals_in

__all__ = ["TRIPLE", "Cells", "DeclaredLink", "Table", "read_tables"]

TRIPLE = ("subject", "relation", "object")


class Table(Struct, frozen=True):
    name: str
    sheet: str
    """What a citation needs besides the file and the row."""
    columns: list[Cells]
    rows: Array
    """The line or spreadsheet row that a user would look at."""
    key: tuple[str, ...] = ()
    links: tuple[DeclaredLink, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def holds_triples(self) -> bool:
        """Its columns are then all text, and subjects and objects share their `texts`."""
        return tuple(cells.header for cells in self.columns) == TRIPLE


def read_tables(
    item: Path | tuple[str, object],
    types: Mapping[str, str] = {},
    skip_bad_rows: bool = False,
    progress: Progress = unwatched,
) -> list[Table]:
    """The tables of a file or a named frame. A key of `types` is a header, or `table.header` for one table's alone."""
    for header, name in types.items():
        if name not in TYPES:
            raise BadInput(f"{quoted(header)} cannot be {name!r}. The types are {', '.join(TYPES)}. Nothing was added.")
    grids, tables = [tidied(grid) for grid in grids_of(item, skip_bad_rows)], list[Table]()
    for grid in grids:
        progress((1 + len(tables) / len(grids)) / 2)
        roles = [column.header.lower().replace("predicate", "relation") for column in grid.columns]
        if sorted(role for role in roles if role in TRIPLE) == sorted(TRIPLE):
            tables.append(triples_table(only_triples(grid, roles), skip_bad_rows))
        else:
            tables.append(typed_table(grid, types))
    return [with_matching_links(table, grid, tables, types) for table, grid in zip(tables, grids, strict=True)]


def grids_of(item: Path | tuple[str, object], skip_bad_rows: bool) -> list[Grid]:
    if isinstance(item, tuple):
        from veridic.ingest.frames import read_frame

        return item[1].grids if isinstance(item[1], Fetched) else read_frame(*item)
    match format_of(item):
        case Format.DELIMITED:
            from veridic.ingest.delimited import read_delimited

            return [read_delimited(item, skip_bad_rows)]
        case Format.WORKBOOK:
            from veridic.ingest.workbooks import read_workbook

            return read_workbook(item)
        case Format.JSON | Format.JSON_LINES:
            from veridic.ingest.documents import read_json

            return read_json(item, skip_bad_rows)
        case Format.PARQUET:
            from veridic.ingest.frames import read_parquet

            return read_parquet(item)
        case Format.SQLITE:
            from veridic.ingest.databases import read_sqlite

            return read_sqlite(item)
    raise unreadable(item.name, "it is not a kind of file that holds tables.")


def tidy(header: str) -> str:
    return unicodedata.normalize("NFC", " ".join(header.split()))


def tidied(grid: Grid) -> Grid:
    """Within the limits, with a header of its own for each column, and without those that hold nothing at all."""
    check_extent(grid.place, len(grid.rows), len(grid.columns))
    columns = []
    for column in grid.columns:
        lengths = pc.binary_length(column.cells)
        if (pc.max(lengths).as_py() or 0) > limits.CELL_BYTES:
            cause = f"a cell is longer than the limit of {limits.CELL_BYTES >> 20} MiB. Shorten it, or close its quote."
            raise unreadable(grid.place, cause, grid.rows[as_numpy(lengths).argmax()])
        if tidy(column.header) or pc.any(pc.not_equal(pc.utf8_trim_whitespace(column.cells), "")).as_py():
            columns.append(column)
    headers = told_apart([tidy(column.header) or f"column {at}" for at, column in enumerate(columns, 1)])
    return structs.replace(
        grid,
        columns=[structs.replace(column, header=header) for column, header in zip(columns, headers, strict=True)],
        key=tuple(map(tidy, grid.key)),
        links=tuple(DeclaredLink(tidy(link.column), link.table, tidy(link.target_column)) for link in grid.links),
    )


def typed_table(grid: Grid, types: Mapping[str, str]) -> Table:
    declared = {column.header: column.declared for column in grid.columns}
    forced = {header: types.get(f"{grid.name}.{header}") or types.get(header, own) for header, own in declared.items()}
    # A label such as Total may stand in a column of dates, so types are insisted on only once those rows are gone.
    columns, notes = typed_columns(grid, forced, insist=False)
    totals, remarks = (np.zeros(len(grid.rows), bool), []) if grid.key or grid.links else totals_in(grid, columns)
    grid = grid.keeping(~totals, *remarks)
    if totals.any() or any(forced[cells.header] not in ("", "text") and cells.texts is not None for cells in columns):
        columns, notes = typed_columns(grid, forced, insist=True)
    return Table(grid.name, grid.sheet, columns, grid.rows, grid.key, grid.links, (*grid.notes, *notes))


def with_matching_links(table: Table, grid: Grid, tables: list[Table], types: Mapping[str, str]) -> Table:
    """A link to a column of codes holds codes too, even if the few that it uses look like numbers."""
    texts = {(other.name, cells.header) for other in tables for cells in other.columns if cells.kind is Kind.TEXT}
    coded = {
        f"{table.name}.{link.column}": "text"
        for link in table.links
        if (link.table, link.target_column) in texts and (table.name, link.column) not in texts
    }
    return typed_table(grid, {**types, **coded}) if coded else table


def only_triples(grid: Grid, roles: list[str]) -> Grid:
    notes = [
        f"{grid.place}: it holds triples, so {quoted(column.header)} was left out. To keep it, rename the others."
        for column, role in zip(grid.columns, roles, strict=True)
        if role not in TRIPLE
    ]
    columns = [grid.columns[roles.index(role)] for role in TRIPLE]
    return structs.replace(grid, columns=columns, notes=(*grid.notes, *notes))


def triples_table(grid: Grid, skip_bad_rows: bool) -> Table:
    places, names = distinct(grid.columns[0].cells, grid.columns[2].cells)
    relations, relation_names = distinct(grid.columns[1].cells)
    subjects, objects = np.split(places, 2)
    blank, no_relation = pc.index(names, "").as_py(), pc.index(relation_names, "").as_py()
    bad = np.flatnonzero((subjects == blank) | (relations == no_relation))

    def cause(which: int) -> str:
        return (
            f"the {'subject' if subjects[bad[which]] == blank else 'relation'} is blank. Fill it in, or remove the row."
        )

    notes = skipped(grid.place, grid.rows[bad].tolist(), cause, skip_bad_rows)
    kept = ~marked(bad, len(subjects)) if len(bad) else ALL
    subjects, relations, objects, rows = (part[kept] for part in (subjects, relations, objects, grid.rows))
    columns = [
        Cells("subject", Kind.TEXT, subjects, None, names),
        Cells("relation", Kind.TEXT, relations, None, relation_names),
        Cells("object", Kind.TEXT, objects, objects != blank if blank >= 0 else None, names),
    ]
    return Table(grid.name, grid.sheet, columns, rows, notes=(*grid.notes, *notes))
