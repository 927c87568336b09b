"""Finding the header among a sheet's first rows."""

import re
from itertools import accumulate

from veridic.ingest.kinds import PLACEHOLDERS

Row = list[str]
FIGURE = re.compile(r"\W{0,3}\d[\d\W]*")
UNIT = re.compile(r"\D{1,8}[23]?")
YEAR = re.compile(r"[12]\d{3}")


def filled(row: Row) -> int:
    return sum(map(bool, row))


def is_figure(cell: str) -> bool:
    """A number or a date, roughly. Years are left out, since they often head columns."""
    return bool(FIGURE.fullmatch(cell)) and not YEAR.fullmatch(cell)


def could_head(row: Row) -> bool:
    """Figures may head columns, as in a cross table, but not the first."""
    cells = [cell for cell in row if cell]
    return bool(cells) and not is_figure(cells[0])


def is_over_figures(column: tuple[str, ...]) -> bool:
    below = [cell for cell in column[1:] if cell.lower() not in PLACEHOLDERS]
    return bool(below) and all(map(FIGURE.fullmatch, below[:5]))


def surely_heads(rows: list[Row]) -> bool:
    """The first row is all words, and one of them stands over figures."""
    if any(cell and (FIGURE.fullmatch(cell) or cell.lower() in PLACEHOLDERS) for cell in rows[0]):
        return False
    return any(column[0] and is_over_figures(column) for column in zip(*rows, strict=True))


def is_preamble(rows: list[Row]) -> bool:
    """Whether the first row is a title, a comment, a detail of the export, or the names of groups of columns."""
    row, count = rows[0], filled(rows[0])
    if not count or (row[0].startswith("# ") and len(row[0].split()) > 2 and count < max(map(filled, rows))):
        return True
    fuller = next((at for at, later in enumerate(rows) if filled(later) > count), None)
    if fuller is None or not could_head(rows[fuller]):
        return False
    below = [filled(later) > 1 for later in rows[fuller + 1 :] if any(later)]
    if not all(map(any, rows[:fuller])):
        return not any(map(is_figure, rows[fuller])) or (count == 1 and not any(rows[fuller - 1]))
    if count == 1 and (row[0] or filled(rows[fuller]) > 2):
        return sum(below) * 2 > len(below)
    return fuller == 1 and surely_heads(rows[1:])


def header_at(rows: list[Row]) -> int:
    return next((at for at in range(len(rows)) if not is_preamble(rows[at:])), 0)


def gives_units(rows: list[Row]) -> bool:
    """The first row has nothing but short words, such as `kg`, and each of them stands over figures."""
    columns = [column for column in zip(*rows, strict=True) if column[0].lower() not in PLACEHOLDERS]
    return (
        bool(columns)
        and len(rows[0]) > 1
        and all(UNIT.fullmatch(column[0]) and is_over_figures(column) for column in columns)
    )


def names_in(header: Row, above: Row) -> Row:
    """The names of the columns. A row of groups above them gives its names to those that need one."""
    if filled(above) < 2:
        return header
    groups = list(accumulate(above, lambda group, cell: str(cell or group)))
    return [
        f"{group} {name}" if name and header.count(name) > 1 else name or over
        for name, over, group in zip(header, above, groups, strict=True)
    ]
