"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from veridic.facts.values import Array
from veridic.ingest import limits
from veridic.ingest.decoding import text_of
from veridic.ingest.faults import quoted, skipped, unreadable
from veridic.ingest.files import Format, format_of, unpacked_name
from veridic.ingest.grids import Grid
from veridic.ingest.layout import laid_out
from veridic.ingest.nesting import Record, unnested
from veridic.ingest.scanning import offsets_of, outside
from veridic.ingest.values import Numeral, column_of

UNNAMED = ("data", "items", "records", "results", "rows", "value", "values")
SPACE = re.compile(r"\s*")


def read_json(path: Path, skip_bad_rows: bool) -> list[Grid]:
    data, notes = text_of(path)
    name = unpacked_name(path).stem
    if format_of(path) is Format.JSON:
        values, lines = whole_values(path.name, data)
    else:
        values, lines, faults = line_values(data)
        if faults and re.match(rb"\s*\[\s*\n", data):
            raise unreadable(path.name, "it is one list over several lines, not JSON Lines. End its name in .json.")
        notes += skipped(path.name, list(faults), list(faults.values()).__getitem__, skip_bad_rows)
    if not values:
        raise unreadable(path.name, "it is empty. It needs a list of objects.")
    parts = parts_of(name, values[0], lines[0]) if len(values) == 1 else {name: (values, lines)}
    try:
        taken = set(parts)
        grids = [grid for title, part in parts.items() for grid in grids_of(path.name, title, *part, taken)]
    except UnicodeEncodeError as error:
        cause = f"{quoted(error.object)} holds half of a \\u escape pair. Complete it, or take it out."
        raise unreadable(path.name, cause) from None
    return [structs.replace(grids[0], notes=(*notes, *grids[0].notes)), *grids[1:]]


def parts_of(name: str, value: Any, line: int) -> dict[str, tuple[list[Any], list[int]]]:
    """The rows of each table in one document, with their lines. An object that only wraps rows is not itself a row."""
    if isinstance(value, list):
        return {name: (value, [item.line if isinstance(item, Record) else line for item in value])}
    members = list(value.values()) if isinstance(value, dict) else []
    if members and all(isinstance(rows, list) and all(isinstance(row, dict) for row in rows) for rows in members):
        titles = [name if len(value) == 1 and title.lower() in UNNAMED else title for title in value]
        return {title: (rows, [row.line for row in rows]) for title, rows in zip(titles, members, strict=True)}
    if len(members) > 1 and all(isinstance(row, dict) and row.keys() & members[0].keys() for row in members):
        header = "key" if all("key" not in row for row in members) else f"{name} key"
        return {name: ([{header: key, **row} for key, row in value.items()], [row.line for row in members])}
    return {name: ([value], [line])}


def grids_of(file: str, name: str, values: list[Any], lines: list[int], taken: set[str]) -> list[Grid]:
    grid = Grid(file, name, "", [], np.array(lines, int))
    if values and all(is_plain_row(row) and len(row) == len(values[0]) for row in values):
        columns = [column_of("", cells) for cells in zip(*values, strict=True)]
        return [laid_out(structs.replace(grid, columns=columns)) or grid]
    return unnested(grid, [value if isinstance(value, dict) else {"value": value} for value in values], taken)


def is_plain_row(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, list | dict) for cell in value)


def decoder(lines: Iterator[int]) -> json.JSONDecoder:
    """One that keeps a number's digits, refuses to lose a repeated key, and gives each object the next line."""

    def record(pairs: list[tuple[str, Any]]) -> Record:
        found = Record(pairs)
        found.line = next(lines, 1)
        if len(found) < len(pairs):
            key = next(key for key, value in pairs if found[key] is not value or pairs.count((key, value)) > 1)
            raise json.JSONDecodeError(f"the key {quoted(key)} is given twice", "\n" * found.line, found.line - 1)
        return found

    return json.JSONDecoder(object_pairs_hook=record, parse_float=Numeral, parse_int=Numeral, parse_constant=str)


def invalid(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos : error.pos + 3]
    cause = error.msg.removesuffix(" at").removesuffix(" starting")
    if after.startswith(("//", "/*", "#", "```")):
        cause = "it has a comment or a code fence"
    elif before.endswith(",") and after[:1] in ("", "]", "}"):
        cause = "nothing follows a comma"
    return f"this is not valid JSON ({cause}). Correct the line."


TOO_DEEP = f"it nests deeper than the limit of {limits.JSON_DEPTH} levels. Flatten it."


def brackets(data: bytes) -> tuple[Array, Array, Array]:
    """The offset of each bracket outside the strings, its byte, and how deep it lies."""
    bare = data.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    offsets = np.sort(np.concatenate([offsets_of(bare, byte) for byte in (b"{", b"}", b"[", b"]")]))
    offsets = outside(offsets, offsets_of(bare, b'"'))
    marks = np.frombuffer(bare, np.uint8)[offsets]
    opens = (marks == ord("{")) | (marks == ord("["))
    return offsets, marks, np.where(opens, 1, -1).cumsum() + ~opens


def whole_values(file: str, data: bytes) -> tuple[list[Any], list[int]]:
    """The one value of a document, or several that follow one another, and the line where each begins."""
    offsets, marks, depths = brackets(data)
    rows = offsets_of(data, b"\n").searchsorted(offsets) + 1
    if (depths > limits.JSON_DEPTH).any():
        raise unreadable(file, TOO_DEEP, rows[(depths > limits.JSON_DEPTH).argmax()])
    # The decoder makes an object as it closes. Among brackets of one depth, each closing one follows its opening one.
    order = depths.argsort(kind="stable")
    partner = np.empty_like(order)
    partner[order] = np.roll(order, 1)
    decode = decoder(iter(rows[partner[marks == ord("}")]].tolist())).raw_decode

    text, values, lines, line, start, end = data.decode(), [], [], 1, 0, 0
    while (space := SPACE.match(text, end)) and space.end() < len(text):
        line, start = line + text.count("\n", start, space.end()), space.end()
        try:
            value, end = decode(text, start)
        except json.JSONDecodeError as error:
            raise unreadable(file, invalid(error), error.lineno) from None
        values.append(value)
        lines.append(line)
    return values, lines


def line_values(data: bytes) -> tuple[list[Any], list[int], dict[int, str]]:
    """A value for each line and those lines' numbers; then what is wrong with each of the others."""
    values, lines, faults, number = [], [], {}, 0
    decode = decoder(iter(lambda: number, None)).decode
    for number, line in enumerate(data.split(b"\n"), 1):
        if line.count(b"{") + line.count(b"[") > limits.JSON_DEPTH < brackets(line)[2].max(initial=0):
            faults[number] = TOO_DEEP
        elif line.strip():
            try:
                values.append(decode(line.decode()))
                lines.append(number)
            except json.JSONDecodeError as error:
                faults[number] = invalid(error)
    return values, lines, faults
