"""Parquet files, Arrow tables and data frames."""

from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from veridic.errors import BadInput
from veridic.ingest.faults import check_extent, check_size, quoted, unreadable
from veridic.ingest.files import contents, unpacked_name
from veridic.ingest.grids import Column, Grid, told_apart
from veridic.ingest.nesting import unnested
from veridic.ingest.values import column_of


def identified(item: object) -> tuple[str, pa.Table, str]:
    """A frame's name, contents and digest. A bare frame is named by its digest, so that it replaces no other."""
    name, frame = item if isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str) else ("", item)
    table = arrow_table(name or "the data frame", frame).combine_chunks()
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    digest = sha256(sink.getvalue()).hexdigest()
    return name or f"table-{digest[:12]}", table, digest


def arrow_table(name: str, frame: object) -> pa.Table:
    if not hasattr(frame, "__arrow_c_stream__"):
        raise BadInput(
            f"A {type(frame).__name__} cannot be added. Give a path, an Arrow table, a data frame, "
            "or a pair of a name and a frame. Nothing was added."
        )
    try:
        return pa.RecordBatchReader.from_stream(frame).read_all()
    except (pa.ArrowException, TypeError, ValueError) as error:
        raise unreadable(name, f"it cannot be read as a table ({error}). Give each column one type.") from None


def read_frame(name: str, frame: object) -> list[Grid]:
    return grids_of(name, name, arrow_table(name, frame))


def read_parquet(path: Path) -> list[Grid]:
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(contents(path)))
        about = file.metadata
        check_extent(path.name, about.num_rows, about.num_columns)
        check_size(path.name, sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups)))
        table = file.read()
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise unreadable(path.name, f"it is not Parquet, or is damaged ({error}). Export it again.") from None
    return grids_of(path.name, unpacked_name(path).stem, table)


def grids_of(file: str, name: str, table: pa.Table) -> list[Grid]:
    while any(map(types.is_struct, table.schema.types)):
        table = table.flatten()
    columns, notes = [], []
    lists: dict[str, list[Any]] = {}
    for header, values in zip(told_apart(table.column_names), table.columns, strict=True):
        try:
            if types.is_nested(values.type):
                lists[header] = values.to_pylist(maps_as_pydicts="strict")
            else:
                columns.append(spelled_out(header, values))
        except (pa.ArrowException, KeyError, ValueError, OverflowError):
            notes.append(f"{file}: {quoted(header)} was left out, since its {values.type} values cannot be stored.")
    grid = Grid(file, name, "", columns, np.arange(1, len(table) + 1), notes=tuple(notes))
    return unnested(grid, [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)], set())


def spelled_out(header: str, values: pa.ChunkedArray) -> Column:
    """As text, so that a frame is typed by the same rules as a file."""
    if types.is_dictionary(values.type):
        values = values.cast(values.type.value_type)
    kind = values.type
    if types.is_duration(kind) or isinstance(kind, pa.BaseExtensionType):
        return column_of(header, values.to_pylist())
    if types.is_timestamp(kind) and kind.tz:
        texts = pc.utf8_replace_slice(values.cast(pa.timestamp(kind.unit)).cast(pa.string()), 64, 64, "Z")
    else:
        texts = values.cast(pa.large_string())
    if types.is_decimal(kind):
        texts = pc.replace_substring(texts, "E", "e")
    return Column(header, texts.fill_null(""), types.is_floating(kind) or types.is_decimal(kind))
