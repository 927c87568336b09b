"""Quote marks in delimited text. Arrow's parser forgives a stray one and so swallows rows; here each is checked."""

import re

import numpy as np

from veridic.facts.values import Array
from veridic.ingest.scanning import offsets_of

QUOTED = rb'"(?:[^"]++|"")*+"'


def are_regular(data: bytes, quotes: Array, separator: bytes) -> bool:
    """Every quote mark opens a cell, closes one, or is doubled inside one. The data ends with a line end."""
    view, edges = np.frombuffer(data, np.uint8), np.zeros(256, bool)
    edges[list(b'"\n' + separator)] = True
    return len(quotes) % 2 == 0 and bool(edges[view[quotes[::2] - 1]].all() and edges[view[quotes[1::2] + 1]].all())


def tabs_are_quoted(data: bytes, quotes: Array) -> bool:
    """Whether a spreadsheet put the quote marks in a TSV file. If not, they are part of the names."""
    if not len(quotes) or not are_regular(data, quotes, b"\t"):
        return False
    tabs, line_ends, commas = (
        np.diff(offsets_of(data, byte).searchsorted(quotes))[::2] for byte in (b"\t", b"\n", b",")
    )
    if ((tabs > 0) & (line_ends > 0)).any():
        return False
    doubled = quotes[1:-1:2] + 1 == quotes[2::2]
    needed = tabs.any() or line_ends.any() or commas.any() or doubled.any()
    return bool(needed or quotes[0] < data.index(b"\n") or len(quotes) >= 2 * (data.count(b"\n") - 1) > 4)


def regularised(data: bytes, separator: bytes) -> tuple[bytes, list[int]]:
    """The same cells with regular quoting, and the lines on which a quote is opened and never closed."""
    inner = b"[^\n" + re.escape(separator) + b"]"
    plain = b'[^"' + inner[2:]
    unclosed = []

    def requoted(cell: re.Match[bytes]) -> bytes:
        if cell[1]:
            return cell[1]
        if cell[0].lstrip().startswith(b'"') and cell[0].count(b'"') % 2:
            unclosed.append(cell.start())
        return b'"' + cell[0].replace(b'"', b'""') + b'"'

    regular = re.sub(rb'(?<!%b)(?: *+(%b) *+(?!%b)|%b*+"%b*+)' % (inner, QUOTED, inner, plain, inner), requoted, data)
    return regular, (offsets_of(data, b"\n").searchsorted(unclosed) + 1).tolist()
