"""How a reader says that a file, or some of its rows, cannot be read."""

from collections.abc import Callable, Sequence

from veridic.errors import BadInput
from veridic.ingest import limits

EXPLAINED = 20


def unreadable(place: str, cause: str, line: int | None = None) -> BadInput:
    return BadInput(f"{place}{'' if line is None else f':{line}'}: {cause} Nothing was added.")


def skipped(place: str, lines: Sequence[int], cause: Callable[[int], str], skip_bad_rows: bool) -> list[str]:
    """Refuse the first bad row, or give notes that list them all. `cause` takes a position in `lines`."""
    if lines and not skip_bad_rows:
        others = f" To leave out all {len(lines):,} such rows, use --skip-bad-rows." if len(lines) > 1 else ""
        raise unreadable(place, cause(0) + others, lines[0])
    notes = [f"{place}:{line}: skipped, since {cause(which)}" for which, line in enumerate(lines[:EXPLAINED])]
    rest = ", ".join(map(str, lines[EXPLAINED:]))
    return [*notes, f"{place}: also skipped, for such reasons: rows {rest}."] if rest else notes


def check_extent(place: str, rows: int, columns: int) -> None:
    if columns > limits.COLUMNS:
        raise unreadable(place, f"it has {columns:,} columns, and the limit is {limits.COLUMNS:,}. Split it.")
    if rows * columns > limits.CELLS:
        raise unreadable(place, f"it spans {rows * columns:,} cells, and the limit is {limits.CELLS:,}. Split it.")


def check_size(place: str, size: int) -> None:
    if size > limits.BYTES:
        raise unreadable(place, f"it unpacks to more than the limit of {limits.BYTES >> 30} GiB. Split it.")


def quoted(text: str, most: int = 60) -> str:
    """A cell as a message shows it: short, on one line, and with nothing that a terminal would obey."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:most])
    return f'"{shown}{"…" * (len(text) > most)}"'


def binary_note(place: str, header: str) -> str:
    return f"{place}: {quoted(header)} was left out, since it holds binary data."


def unlinked_note(place: str) -> str:
    return f"{place}: a foreign key that is binary or spans several columns was not made a link."
