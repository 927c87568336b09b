"""What the readers of triples share: making a draft's columns, and keeping only the terms that they use."""

import numpy as np
import pyarrow as pa

from veridic.facts.drafts import Draft, DraftColumn, number_columns
from veridic.facts.segments import Shape
from veridic.facts.values import ID, Array


def columns_of(shape: Shape, subjects: Array, objects: Array, scales: Array | None, rows: Array) -> list[DraftColumn]:
    if scales is None or not scales.any():
        return [DraftColumn(shape, subjects, objects, rows)]
    return number_columns(shape, subjects, objects, scales.astype(np.int64), rows)


def gathered(keys: pa.Array, columns: list[DraftColumn], notes: list[str]) -> Draft:
    """A draft with only the keys that its facts use. The spelling of a number or a date is not among them."""
    used = np.zeros(len(keys), bool)
    for column in columns:
        used[column.subjects] = True
        if column.shape.kind.is_term:
            used[column.objects] = True
    places = (used.cumsum() - 1).astype(ID)
    columns = [
        DraftColumn(c.shape, places[c.subjects], places[c.objects] if c.shape.kind.is_term else c.objects, c.rows)
        for c in columns
    ]
    return Draft(keys.filter(used), columns, tuple(notes))
