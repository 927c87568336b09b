"""Spreadsheets: a table from each sheet that has one."""

import io
import re
import zipfile
import zlib
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum

from veridic.ingest.faults import check_extent, check_size, unreadable
from veridic.ingest.files import contents, unpacked_name
from veridic.ingest.grids import Grid, told_apart
from veridic.ingest.layout import laid_out
from veridic.ingest.percentages import column_number, percent_cells
from veridic.ingest.values import Numeral, column_of

DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, ParseError)
UNNAMED = re.compile(r"(?i)(sheet|table|data|feuil(le)?|tabelle|blatt|hoja|foglio|blad|planilha|лист)\s*\d*")
SPAN = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')


def read_workbook(path: Path) -> list[Grid]:
    data, stem = contents(path), unpacked_name(path).stem
    try:
        check_archive(path.name, data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            titles = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            names = told_apart([stem if UNNAMED.fullmatch(title) else title.strip() for title in titles])
            read, percent = partial(book.get_sheet_by_name, load_merged_cells=True), percent_cells(data)
            sheets = [
                laid_out(cells_of(path.name, name, read(title), percent.get(title, [])))
                for name, title in zip(names, titles, strict=True)
            ]
    except (*DAMAGE, RuntimeError, OSError, EOFError, ValueError, KeyError) as error:
        cause = f"it is not a workbook, or is damaged or has a password ({error}). Save it again as plain xlsx."
        raise unreadable(path.name, cause) from None
    if not any(sheets):
        raise unreadable(path.name, "all its sheets are empty. A table needs a header row.")
    return [sheet for sheet in sheets if sheet]


def check_archive(file: str, data: bytes) -> None:
    """A sheet is unpacked whole, with a place for every cell up to its farthest, so the limits are checked first."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(file, sum(part.file_size for part in archive.infolist()))
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            with archive.open(name) as part:
                if span := SPAN.search(part.read(4096)):
                    check_extent(file, int(span[2]), column_number(span[1]))


def cells_of(file: str, name: str, sheet: CalamineSheet, percent: list[tuple[int, int]]) -> Grid:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    # A label merged down several rows holds for each. An amount does not: it would be summed several times.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        if top < len(rows) and left < len(rows[top]) and not isinstance(rows[top][left], int | float):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left] if any(cell != "" for cell in row) else ""
    for down, across in percent:
        if down < len(rows) and across < len(rows[down]) and type(rows[down][across]) in (int, float):
            rows[down][across] = Numeral(f"{rows[down][across] * 100:.15g}%")
    # Spreadsheets keep 15 digits; any more are the noise of binary fractions.
    columns = [
        column_of("", [Numeral(f"{cell:.15g}") if isinstance(cell, float) and cell % 1 else cell for cell in cells])
        for cells in zip(*rows, strict=True)
    ]
    return Grid(file, name, sheet.name, columns, np.arange(1, len(rows) + 1))
