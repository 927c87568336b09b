from decimal import Decimal

import numpy as np
import pytest

from veridic.facts import dates
from veridic.facts.values import Kind
from veridic.ingest.tables import read_tables
from veridic.schema.sources import sources


def value(kind, datum, scale, texts):
    if kind is Kind.NUMBER:
        return Decimal(datum).scaleb(-scale)
    if kind is Kind.DATE:
        return ("date", dates.show(datum))
    return datum if kind is Kind.BOOLEAN else texts[datum].as_py()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def shown():
    """A table as plain values, by header."""

    def values(cells):
        scales = np.broadcast_to(cells.scales, len(cells.data)).tolist()
        return [
            value(cells.kind, datum, scales[at], cells.texts) if cells.present is None or cells.present[at] else None
            for at, datum in enumerate(cells.data.tolist())
        ]

    return lambda table: {cells.header: values(cells) for cells in table.columns}


@pytest.fixture
def table(write):
    def table(content, name="t.csv", **options):
        (only,) = read_tables(write(name, content), **options)
        return only

    return table


@pytest.fixture
def facts(write):
    """A file's facts as (row, subject, relation, kind, object), in the file's order."""

    def facts(name, content, **options):
        draft = sources([write(name, content)], **options)[0][0].read()
        assert len(set(draft.terms.to_pylist())) == len(draft.terms)
        found = [
            (
                row,
                draft.terms[subject].as_py(),
                shape.relation,
                shape.kind,
                value(shape.kind, datum, shape.scale, draft.terms),
            )
            for column in draft.columns
            for shape in [column.shape]
            for subject, datum, row in zip(
                column.subjects.tolist(), column.objects.tolist(), column.rows.tolist(), strict=True
            )
        ]
        return sorted(found, key=lambda fact: fact[0])

    return facts
