"""Rows that sum up other rows. Counted as things, they would double every sum."""

import numpy as np
import pyarrow.compute as pc

from veridic.facts.heaps import bytes_of
from veridic.facts.values import Array, Kind
from veridic.ingest.cells import Cells
from veridic.ingest.grids import Grid
from veridic.ingest.strings import as_numpy, blocks_of

BEYOND_CHANCE = 3
"""With this many columns summed, and most of them, a labelled row is a total whatever the rest hold."""
STEMS = (b"tota", b"sum", b"gesamt")
LABEL = r"(?i)(?:^|\PL)(?:(?:sub)?total[es]?|totaal|totaux|sum|summe|(?:gesamt|zwischen)summe|(?:ins)?gesamt)(?:\PL|$)"


def totals_in(grid: Grid, columns: list[Cells]) -> tuple[Array, list[str]]:
    """A mask of the totals and subtotals, and notes on them."""
    size = len(grid.rows)
    totals = np.zeros(size, bool)
    numbers = [cells for cells in columns if cells.kind is Kind.NUMBER]
    if not numbers or size < 2:
        return totals, []
    labels = [(cells, labels_in(cells)) for cells in columns if cells.kind is not Kind.NUMBER]
    labelled = np.logical_or.reduce([totals, *(mask for _, mask in labels)])
    candidates = labelled & ~describes_a_thing(labels, labelled)
    candidates[-1] |= size > 2 and is_unlabelled(columns)

    rows = np.flatnonzero(candidates)
    if len(rows):
        found = rows[are_sums(numbers, rows, labelled[rows])]
        # One row amid the others that equals those above it is chance, not a subtotal.
        totals[found if len(found) > 1 else found[(found == 0) | (found == size - 1)]] = True
    notes = []
    if totals.any():
        lines = ", ".join(map(str, grid.rows[totals].tolist()))
        which = (
            f"rows {lines} sum up other rows, and were" if "," in lines else f"row {lines} sums up the others, and was"
        )
        notes.append(f"{grid.place}: {which} left out.")
    if labelled[-1] and not totals[-1] and labelled.sum() == totals.sum() + 1:
        notes.append(f"{grid.place}:{grid.rows[-1]}: this row is named like a total but is not one, so it was kept.")
    return totals, notes


def presence(cells: Cells) -> Array:
    return np.ones(len(cells.data), bool) if cells.present is None else cells.present


def labels_in(cells: Cells) -> Array:
    # A search of the bare bytes spares most columns the pattern.
    blocks = [] if cells.texts is None else blocks_of(cells.texts)
    heaps = (bytes_of(block)[1].tobytes().lower() for block in blocks)
    if not any(stem in heap for heap in heaps for stem in STEMS):
        return np.zeros(len(cells.data), bool)
    return np.asarray(as_numpy(pc.match_substring_regex(cells.texts, LABEL))[cells.data] & presence(cells))


def describes_a_thing(labels: list[tuple[Cells, Array]], labelled: Array) -> Array:
    """The labelled rows with a text or date of their own. A subtotal at most repeats the name of its group."""
    own, rows = np.zeros(len(labelled), bool), np.flatnonzero(labelled)
    for cells, label in labels if len(rows) else ():
        said = presence(cells) & ~label
        if cells.texts is not None and len(cells.texts):
            said &= as_numpy(pc.match_substring_regex(cells.texts, r"[\pL\pN]"))[cells.data]
        own[rows] |= said[rows] & (cells.data[rows] != cells.data[rows - 1])
    return own


def is_unlabelled(columns: list[Cells]) -> bool:
    """The last row has only numbers, and lacks something that most rows have."""
    lacking = [cells for cells in columns if cells.present is not None and not cells.present[-1]]
    others = sum(cells.kind is not Kind.NUMBER for cells in columns) - sum(c.kind is not Kind.NUMBER for c in lacking)
    return not others and any(presence(cells)[:-1].mean() > 0.5 for cells in lacking)


def are_sums(numbers: list[Cells], rows: Array, labelled: Array) -> Array:
    """Which of these rows sum up the rows since the last such row, or since the one before that, or all the others.

    A labelled row may hold averages or rates beside its sums, so there up to half may merely lie in the column's range.
    """
    sums, ranged, stated = (np.zeros((3, len(rows)), int) for _ in range(3))
    for cells in numbers:
        values = cells.data / 10.0 ** np.clip(cells.scales, -300, 300)
        claimed, ordinary = values[rows], presence(cells).copy()
        given = ordinary[rows] & (claimed != 0)
        ordinary[rows], values[rows] = False, 0
        running = values.cumsum()
        since = np.diff(running[rows], prepend=0)
        # A total of rounded amounts may be off in its last place.
        slack = np.abs(claimed) * 1e-12 + (
            1.5 * 10.0**-cells.scales if isinstance(cells.scales, int) and cells.scales else 0
        )
        slack = slack + np.abs(running[rows]) * 1e-14
        equal = np.abs(np.array([since, section_sums(since, rows), np.full(len(rows), running[-1])]) - claimed) <= slack
        low, high = values[ordinary].min(initial=np.inf), values[ordinary].max(initial=-np.inf)
        stated += given
        sums += given & equal
        ranged += given & ~equal & labelled & (low <= claimed) & (claimed <= high)
    explained = (sums > 0) & (sums >= ranged) & (sums + ranged == stated)
    return np.asarray((explained | (labelled & (sums >= BEYOND_CHANCE) & (sums * 2 > stated))).any(axis=0))


def section_sums(since: Array, rows: Array) -> Array:
    """For a total right under a subtotal: the sum since the last such total."""
    closing = np.flatnonzero(np.diff(rows, prepend=-2) == 1)
    sums = since.copy()
    sums[closing] = np.diff(since.cumsum()[closing], prepend=0)
    return sums
