"""From a grid's columns of text to typed columns."""

import json
import re
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from msgspec import Struct, structs

from veridic.facts.spelling import label_words
from veridic.facts.values import ALL, ID, Array, Kind
from veridic.ingest.faults import quoted, unreadable
from veridic.ingest.grids import Column, Grid
from veridic.ingest.kinds import MISSING, Spellings, Typed, decide
from veridic.ingest.numerals import on_one_scale
from veridic.ingest.strings import TRIAL, among, distinct, encoded, in_parallel, matching

SAMPLE = 500
DATED = frozenset(("date", "datum", "fecha", "day", "born", "birthday", "dob", "hired", "created", "updated", "since"))
BLANK = frozenset([""])


class Cells(Struct, frozen=True):
    header: str
    kind: Kind
    data: Array
    """One entry a row: a place in `texts`, an integer to divide by 10**scales, a date code or a boolean."""
    present: Array | None
    """A mask of the rows that have a value, or None where all do. `data` is 0 in the others."""
    texts: pa.Array | None = None
    scales: Array | int = 0
    unit: str = ""


class Outcome(Struct, frozen=True):
    cells: Cells
    notes: tuple[str, ...] = ()
    proves: str = ""
    """A way to write numbers or dates that this column shows the file to have."""
    open: bool = False
    """What the other columns prove may change it."""


def typed_columns(grid: Grid, types: Mapping[str, str], insist: bool) -> tuple[list[Cells], list[str]]:
    """Each column by itself first; then those left in doubt again, with what the others proved.

    With `insist`, a cell that does not fit its column's given type is refused; without, the column is text.
    """

    def outcome_of(column: Column, habits: frozenset[str] = frozenset()) -> Outcome:
        return typed_column(grid, column, types[column.header], habits, insist)

    outcomes = in_parallel(outcome_of, grid.columns)
    proved = frozenset(outcome.proves for outcome in outcomes)
    habits = proved if "decimal-comma" in proved else proved | grid.habits
    outcomes = [
        outcome_of(column, habits) if outcome.open else outcome
        for column, outcome in zip(grid.columns, outcomes, strict=True)
    ]
    return [outcome.cells for outcome in outcomes], [note for outcome in outcomes for note in outcome.notes]


def typed_column(grid: Grid, column: Column, forced: str, habits: frozenset[str], insist: bool) -> Outcome:
    if forced == "text":
        return Outcome(text_cells(column.header, *distinct(column.cells), BLANK))
    if not forced and len(column.cells) > SAMPLE and Spellings(column.cells[:SAMPLE]).plausible.mean() < 0.5:
        return Outcome(plain_text(column))
    places, texts = encoded(column.cells) if is_repetitive(column) else (None, column.cells)
    spellings = Spellings(texts, forced)
    present = ~spellings.missing
    if not present.any():
        return Outcome(plain_text(column))
    at = ALL if present.all() else np.flatnonzero(present)
    found = decide(spellings, at, frozenset(["decimal-point"]) if column.pointed else habits)
    if found is None:
        return Outcome(plain_text(column))
    if isinstance(found, Typed):
        notes = []
        if found.assumes and found.assumes not in grid.habits and not column.pointed:
            notes.append(
                f"{grid.place}: {quoted(column.header)} was read as {found.assumes}, like the rest of the file. "
                f"If that is wrong, give its type under {section(grid)} in veridic.toml."
            )
        cells = value_cells(column.header, found, None if at is ALL else present)
        if not forced and look_like_serials(column.header, found):
            notes.append(
                f"{grid.place}: {quoted(column.header)} was read as numbers, but may hold a spreadsheet's dates. "
                f"{settling(grid, column, ['date']).strip()}"
            )
        cells = cells if places is None else taken(cells, places)
        return Outcome(cells, tuple(notes), "" if column.pointed else found.proves)

    place = int(np.flatnonzero(present)[found.at])
    place = place if places is None else int((places == place).argmax())
    cause = f"{quoted(column.cells[place].as_py().strip())} in {quoted(column.header)} {found.cause}"
    if insist and forced and not found.choices:
        raise unreadable(grid.place, f'{cause}. Correct it, or take out the type "{forced}".', grid.rows[place])
    note = f"{grid.place}:{grid.rows[place]}: {cause}, so the column is kept as text."
    note += settling(grid, column, found.choices)
    return Outcome(plain_text(column), (note,), open=bool(found.choices))


def settling(grid: Grid, column: Column, choices: Sequence[str]) -> str:
    lines = " or ".join(f'{json.dumps(column.header, ensure_ascii=False)} = "{choice}"' for choice in choices)
    return f" To settle it, write {lines} under {section(grid)} in veridic.toml." if lines else ""


def look_like_serials(header: str, typed: Typed) -> bool:
    """Whole numbers under a header that speaks of dates, which as counts of days lie between 1927 and 2064."""
    if typed.scales is None or typed.unit or DATED.isdisjoint(label_words(header)):
        return False
    return bool(not typed.scales.any() and typed.data.min() >= 10_000 and typed.data.max() < 60_000)


def is_repetitive(column: Column) -> bool:
    """Whether it pays to read each distinct cell only once."""
    return len(column.cells) > TRIAL and len(column.cells[:TRIAL].unique()) < TRIAL * 0.8


def taken(cells: Cells, places: Array) -> Cells:
    present = None if cells.present is None else cells.present.take(places)
    scales = cells.scales if isinstance(cells.scales, int) else cells.scales.take(places)
    return structs.replace(cells, data=cells.data.take(places), present=present, scales=scales)


def section(grid: Grid) -> str:
    name = grid.name if re.fullmatch(r"[A-Za-z0-9_-]+", grid.name) else json.dumps(grid.name, ensure_ascii=False)
    return f"[{name}.types]"


def value_cells(header: str, typed: Typed, present: Array | None) -> Cells:
    def spread(values: Array) -> Array:
        if present is None:
            return values
        every = np.zeros(len(present), values.dtype)
        every[present] = values
        return every

    data, scales = (typed.data, 0) if typed.scales is None else on_one_scale(typed.data, typed.scales)
    scales = scales if isinstance(scales, int) else spread(scales).astype(np.int64)
    return Cells(header, typed.kind, spread(data), present, None, scales, typed.unit)


def plain_text(column: Column) -> Cells:
    """The column as text. `NA` is a blank, unless most of the other cells are two-letter codes."""
    places, texts = distinct(column.cells)
    missing = MISSING
    if among(texts, frozenset(["NA"])).any():
        codes = matching(texts, "[A-Z]{2}")[~among(texts, MISSING)]
        missing = MISSING - {"NA"} if codes.sum() * 2 > len(codes) else MISSING
    return text_cells(column.header, places, texts, missing)


def text_cells(header: str, places: Array, texts: pa.Array, missing: frozenset[str]) -> Cells:
    kept = ~among(texts, missing)
    if kept.all():
        return Cells(header, Kind.TEXT, places, None, texts)
    renumbered = np.where(kept, kept.cumsum() - 1, 0).astype(ID)
    return Cells(header, Kind.TEXT, renumbered[places], kept[places], texts.filter(kept))
