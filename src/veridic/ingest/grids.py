"""What every reader of tables hands on: named columns of cells that are still text."""

from collections import Counter
from collections.abc import Sequence

import pyarrow as pa
from msgspec import Struct, structs

from veridic.facts.values import Array
from veridic.ingest.strings import Strings


class DeclaredLink(Struct, frozen=True):
    column: str
    table: str
    target_column: str


class Column(Struct, frozen=True):
    header: str
    cells: Strings
    """Never null: a missing cell is empty."""
    pointed: bool = False
    """The file stored its numbers as numbers, so a point in them is known to be a decimal point."""
    declared: str = ""
    """The type that it must be read as."""


class Grid(Struct, frozen=True):
    file: str
    name: str
    sheet: str
    columns: list[Column]
    rows: Array
    habits: frozenset[str] = frozenset()
    """What the file's form says of how it writes numbers."""
    key: tuple[str, ...] = ()
    links: tuple[DeclaredLink, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return f"{self.file}[{self.sheet}]" if self.sheet else self.file

    def keeping(self, kept: Array, *notes: str) -> "Grid":
        """Only the rows in this mask."""
        grid = structs.replace(self, notes=(*self.notes, *notes))
        if kept.all():
            return grid
        first, count = int(kept.argmax()), int(kept.sum())
        # One unbroken run of rows is cut out without a copy.
        if kept[run := slice(first, first + count)].all():
            rows, cells = self.rows[run], [column.cells[run] for column in self.columns]
        else:
            mask = pa.array(kept)
            rows, cells = self.rows[kept], [column.cells.filter(mask) for column in self.columns]
        columns = [structs.replace(column, cells=own) for column, own in zip(self.columns, cells, strict=True)]
        return structs.replace(grid, columns=columns, rows=rows)


class Fetched(Struct, frozen=True):
    """The tables of a database server. Its digest is known only once they are read."""

    name: str
    location: str
    grids: list[Grid]
    digest: str
    notes: list[str]


def told_apart(names: Sequence[str]) -> list[str]:
    """A repeated name is numbered from its second use on."""
    taken, uses, result = set(names), Counter[str](), []
    for name in names:
        uses[name] += 1
        while uses[name] > 1 and f"{name} {uses[name]}" in taken:
            uses[name] += 1
        result.append(f"{name} {uses[name]}" if uses[name] > 1 else name)
    return result
