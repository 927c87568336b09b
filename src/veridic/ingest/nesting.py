"""Nested records to flat tables: an inner object adds columns, and a list becomes a table of its own."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import structs

from veridic.ingest.faults import check_extent
from veridic.ingest.grids import Column, DeclaredLink, Grid, told_apart
from veridic.ingest.values import column_of


class Record(dict[str, Any]):
    """An object that knows on which line of its file it begins."""

    __slots__ = ("line",)
    line: int


def unnested(grid: Grid, fields: Sequence[dict[str, Any]], taken: set[str]) -> list[Grid]:
    """The grid with these further fields for each row, then the tables of its lists. `taken` gathers their names."""
    taken.add(grid.name)
    plain: dict[str, list[Any]] = {}
    lists: dict[str, list[Any]] = {}
    for at, record in enumerate(fields):
        for header, value in flattened(record):
            if header not in plain:
                check_extent(grid.file, len(fields), len(plain) + 1)
                plain[header] = [None] * len(fields)
            plain[header][at] = value
            if isinstance(value, list):
                lists[header] = plain[header]
    # A null where other rows have an object is that object missing, not a column.
    outer = {header[:at] for header in plain for at, letter in enumerate(header) if letter == "."}
    columns = [
        column_of(header, values)
        for header, values in plain.items()
        if header not in lists and (header not in outer or any(value is not None for value in values))
    ]
    grid = structs.replace(grid, columns=[*grid.columns, *columns])
    if not lists:
        return [grid]
    grid, key = keyed(grid)
    return [grid, *(child for header, values in lists.items() for child in listed(grid, key, header, values, taken))]


def flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    pairs: list[tuple[str, Any]] = []
    for name, value in record.items():
        pairs += flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
    # A key with a point in it may spell the same header as an inner one.
    if len({header for header, _ in pairs}) < len(pairs):
        return zip(told_apart([header for header, _ in pairs]), (value for _, value in pairs), strict=True)
    return iter(pairs)


def keyed(grid: Grid) -> tuple[Grid, Column]:
    """The grid with a key for its lists to point at: its own id where that is sound, else a new count of its rows."""
    for column in grid.columns:
        if column.header.lower().strip("_") == "id":
            ids = {cell.strip() for cell in column.cells.to_pylist()} - {""}
            if len(ids) == len(grid.rows):
                return structs.replace(grid, key=(column.header,)), column
    header = told_apart([*(column.header for column in grid.columns), "id"])[-1]
    key = column_of(header, range(1, len(grid.rows) + 1))
    return structs.replace(grid, columns=[key, *grid.columns], key=(header,)), key


def listed(parent: Grid, key: Column, header: str, values: list[Any], taken: set[str]) -> list[Grid]:
    """The table of one field's lists. A lone value where others have a list is a list of one."""
    lists = (value if isinstance(value, list) else [value] for value in values)
    items = [(at, item) for at, members in enumerate(lists) for item in members if item is not None]
    if not items:
        return []
    name = header
    while name in taken:
        name = f"{parent.name}.{name}"
    fields = [item if isinstance(item, dict) else {header: item} for _, item in items]
    used = {field for record in fields for field in record}
    link = told_apart([*used, f"{parent.name} {key.header}"])[-1]
    owners = np.array([at for at, _ in items])
    rows = np.array([item.line if isinstance(item, Record) else parent.rows[at] for at, item in items])
    links = (DeclaredLink(link, parent.name, key.header),)
    child = Grid(parent.file, name, "", [Column(link, key.cells.take(owners), key.pointed)], rows, links=links)
    return unnested(child, fields, taken)
