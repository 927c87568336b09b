"""Finding the table on a sheet: its header, and which rows below it are data."""

import re

import numpy as np
import pyarrow.compute as pc
from msgspec import structs

from veridic.facts.indexing import marked
from veridic.facts.values import Array
from veridic.ingest.faults import quoted, skipped
from veridic.ingest.grids import Grid
from veridic.ingest.headers import Row, filled, gives_units, header_at, is_figure, names_in
from veridic.ingest.kinds import PLACEHOLDERS
from veridic.ingest.strings import as_numpy, trimmed

EDGE = 40
"""How many rows at the top and at the foot are looked at one by one."""
REMARK = re.compile(
    r"(?i)[#*©†] |\*|```$|\(\d+ rows?\b|(sources?|notes?) ?:|(generated|exported|printed) (on|at|by|from)\b"
)


def laid_out(sheet: Grid, widths: Array | None = None, separator: str = "", skip_bad_rows: bool = False) -> Grid | None:
    """The table on a sheet whose columns have no headers yet. In a text file, `widths` counts each row's cells."""
    kept = ~rows_like(sheet, [""] * len(sheet.columns))
    if not kept.any():
        return None
    first = int(kept.argmax())
    top = rows_of(sheet, first, first + EDGE)
    at = header_at(top)
    header, notes = top[at], []
    if at:
        notes.append(
            f"{sheet.place}:{sheet.rows[first + at]}: this row was read as the header; those above are not data."
        )
    elif sum(map(is_figure, header)) * 2 >= filled(header):
        notes.append(f"{sheet.place}:{sheet.rows[first]}: this row was read as the header. If it is data, add one.")
    names, below = names_in(header, top[at - 1] if at else []), top[at + 1 :]
    at += first
    kept[: at + 1] = False
    if gives_units(below):
        kept[at + 1] = False
        notes.append(f"{sheet.place}:{sheet.rows[at + 1]}: this row was read as the units of the columns.")
        names = [
            name if unit.lower() in PLACEHOLDERS else f"{name} ({unit.strip('()[]')})"
            for name, unit in zip(names, below[0], strict=True)
        ]

    if filled(header) > 1:
        footer = footer_at(sheet, kept, widths)
        for dropped, what in (
            (kept & rows_like(sheet, header), "repeats the header"),
            (kept & marked(slice(footer, None), len(kept)), "is a footer"),
        ):
            notes += [f"{sheet.place}:{row}: this row {what}, and was left out." for row in sheet.rows[dropped][:EDGE]]
            kept &= ~dropped
    if widths is not None:
        ragged = ragged_rows(sheet, kept, widths, at)
        notes += skipped(
            sheet.place,
            sheet.rows[ragged].tolist(),
            lambda which: wrong_width(sheet, int(ragged[which]), widths, at, separator),
            skip_bad_rows,
        )
        kept[ragged] = False
    columns = [structs.replace(column, header=name) for column, name in zip(sheet.columns, names, strict=True)]
    return structs.replace(sheet, columns=columns).keeping(kept, *notes)


def rows_of(sheet: Grid, start: int, stop: int) -> list[Row]:
    columns = (column.cells[start:stop].to_pylist() for column in sheet.columns)
    return [[cell.strip() for cell in row] for row in zip(*columns, strict=True)]


def rows_like(sheet: Grid, row: Row) -> Array:
    """A mask of the rows with just these cells. Each column looks only at the rows that are still in question."""
    alike = np.ones(len(sheet.rows), bool)
    for column, cell in zip(sheet.columns, row, strict=True):
        if not alike.any():
            break
        cells = column.cells if alike.all() else column.cells.filter(alike)
        alike[alike] = as_numpy(pc.equal(trimmed(cells), cell))
    return alike


def footer_at(sheet: Grid, kept: Array, widths: Array | None) -> int:
    """Where the closing remarks begin: rows of one cell each, set off by a gap or worded as remarks are."""
    body = np.flatnonzero(kept)
    footer = len(kept)
    for at in body[:0:-1][:EDGE].tolist():
        cells = [cell for cell in rows_of(sheet, at, at + 1)[0] if cell]
        if len(cells) > 1 and not cells[0].startswith("# "):
            break
        unparted = widths is not None and widths[at] == 1
        sentence = len(cells[0].split()) > 2 or (unparted and len(cells[0].split()) > 1)
        if REMARK.match(cells[0]) or (sentence and not kept[at - 1]):
            footer = at
    return footer


def ragged_rows(sheet: Grid, kept: Array, widths: Array, header: int) -> Array:
    """Rows not as wide as the header. It is no fault if all of them, or it alone, end in empty cells."""
    ragged = np.flatnonzero(kept & (widths != widths[header]))
    if len(ragged) and len(ragged) == kept.sum() and np.ptp(widths[ragged]) == 0:
        spare = structs.replace(sheet, columns=sheet.columns[min(widths[header], widths[ragged[0]]) :])
        if rows_like(spare, [""] * len(spare.columns))[[header, *ragged]].all():
            return ragged[:0]
    return ragged


def wrong_width(sheet: Grid, at: int, widths: Array, header: int, separator: str) -> str:
    cause = f"this row has {widths[at]} cell{'s' * int(widths[at] > 1)}, but the header has {widths[header]}."
    name = {",": "comma", ";": "semicolon", "\t": "tab"}.get(separator, "bar")
    if widths[at] < widths[header]:
        return f"{cause} Add a {name} for each cell that is empty."
    cells = [column.cells[at].as_py() for column in sheet.columns[: widths[at]]]
    # In running text a space follows the mark, and between cells none does.
    split = next((place for place in range(1, len(cells)) if cells[place].startswith(" ")), 0)
    where = quoted(separator.join(cells[split - 1 : split + 1])) if split else "a cell"
    return f"{cause} A {name} in {where} may need quotes."
