"""CSV, TSV and their kin."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from veridic.facts.indexing import unique
from veridic.facts.values import Array
from veridic.ingest import quoting
from veridic.ingest.decoding import text_of
from veridic.ingest.faults import check_extent, skipped, unreadable
from veridic.ingest.files import suffix_of, unpacked_name
from veridic.ingest.grids import Column, Grid
from veridic.ingest.layout import laid_out
from veridic.ingest.scanning import offsets_of, outside
from veridic.ingest.strings import in_parallel

SEPARATORS = (b"\t", b";", b",", b"|")
"""Of two that fit a file equally well, the earlier is the less likely to be part of its cells."""
SAMPLE = 1 << 16
BLOCK = 1 << 22
UNCLOSED = 'a quote mark opens a cell here and none closes it. Close it, and write "" for a quote mark inside a cell.'


def read_delimited(path: Path, skip_bad_rows: bool) -> Grid:
    data, notes = text_of(path)
    data += b"" if data.endswith(b"\n") else b"\n"
    if hint := re.match(rb'"?sep=([\t;,|])"?[ \t;,]*(?=\n)', data):
        separator, data = hint[1], data[hint.end() :]
    else:
        separator = separator_of(data, b"\t" if suffix_of(path) in (".tsv", ".tab") else b",")

    quotes, unclosed = offsets_of(data, b'"'), list[int]()
    if separator == b"\t":
        quotes = quotes if quoting.tabs_are_quoted(data, quotes) else quotes[:0]
    elif not quoting.are_regular(data, quotes, separator):
        data, unclosed = quoting.regularised(data, separator)
        quotes = offsets_of(data, b'"')
    notes += skipped(path.name, unclosed, lambda _: UNCLOSED, skip_bad_rows)

    line_ends = offsets_of(data, b"\n")
    ends = outside(line_ends, quotes)
    rows = np.arange(1, len(ends) + 1)
    if wrapped := len(ends) < len(line_ends):
        rows[1:] = line_ends.searchsorted(ends[:-1]) + 2
    columns, widths = parsed(path.name, data, separator, quotes, ends, wrapped)
    # Where commas part the cells, they do not mark the decimals, unless a cell shows otherwise.
    habits = frozenset(["decimal-point"] if separator == b"," and len(columns) > 1 else [])
    grid = Grid(path.name, unpacked_name(path).stem, "", columns, rows, habits, notes=tuple(notes))
    if unclosed:
        closed = ~np.isin(rows, unclosed)
        grid, widths = grid.keeping(closed), widths[closed]
    found = laid_out(grid, widths, separator.decode(), skip_bad_rows)
    if found is None:
        raise unreadable(path.name, "it is empty. A table needs a header row.")
    return found


def separator_of(data: bytes, usual: bytes) -> bytes:
    """The one that parts the most lines, and into the same number of cells."""
    sample = re.sub(rb"(?<![^\n\t;,| ])%b(?![^\n\t;,| ])" % quoting.QUOTED, b"x", data[:SAMPLE])
    lines = [line for line in sample.split(b"\n") if line.strip()]

    def evenness(separator: bytes) -> int:
        counts = Counter(line.count(separator) for line in lines if separator in line)
        return counts.total() + max(counts.values(), default=0)

    best = max(SEPARATORS, key=evenness)
    return best if evenness(best) > len(lines) * (1.5 if usual == b"\t" and usual in sample else 0.8) else usual


def parsed(
    file: str, data: bytes, separator: bytes, quotes: Array, ends: Array, wrapped: bool
) -> tuple[list[Column], Array]:
    """Every row as cells, filled out to the widest; and how many cells each row had. `wrapped` cells span lines."""
    form = csv.ParseOptions(
        delimiter=separator.decode(),
        quote_char='"' if len(quotes) else False,
        newlines_in_values=wrapped,
        ignore_empty_lines=False,
    )
    try:
        width = len(outside(offsets_of(data[: ends[0]], separator), quotes)) + 1
        check_extent(file, len(ends), width)
        return columns_of(data, ends, width, form), np.broadcast_to(width, len(ends))
    except pa.ArrowInvalid:
        widths = np.diff(outside(offsets_of(data, separator), quotes).searchsorted(ends), prepend=0) + 1
    width = int(widths.max())
    check_extent(file, len(ends), width)
    try:
        padded = np.insert(np.frombuffer(data, np.uint8), ends.repeat(width - widths), separator[0])
        return columns_of(padded, ends + (width - widths).cumsum(), width, form), widths
    except pa.ArrowInvalid as error:
        raise unreadable(file, f"it is not a table of text ({error}). Save it again as CSV in UTF-8.") from None


def columns_of(text: bytes | Array, ends: Array, width: int, form: csv.ParseOptions) -> list[Column]:
    """Arrow gets a block of rows at a time. Given the whole file, it would hold a second copy of every cell."""
    buffer, names = pa.py_buffer(text), list(map(str, range(width)))
    as_texts = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)

    def read(block: pa.Buffer) -> pa.Table:
        whole = csv.ReadOptions(column_names=names, use_threads=False, block_size=min(len(block), 2**31 - 1))
        return csv.read_csv(pa.BufferReader(block), whole, form, as_texts)

    last_rows = ends.searchsorted([*range(BLOCK, ends[-1], BLOCK), ends[-1]])
    cuts = [0, *(unique(ends[last_rows]) + 1).tolist()]
    blocks = in_parallel(read, (buffer[start:end] for start, end in pairwise(cuts)))
    return [Column("", cells) for cells in pa.concat_tables(blocks).columns]
