"""From a file of tables to a draft: triples where a table holds them, and sheets for the rest."""

from pathlib import Path

import numpy as np

from veridic.facts.drafts import Draft
from veridic.ingest.files import Progress
from veridic.ingest.strings import encoded, united
from veridic.ingest.tables import read_tables
from veridic.ingest.triples import draft_of_triples
from veridic.schema.corrections import Correction, corrections_in


def draft_of_file(
    name: str, item: Path | tuple[str, object], settings: bytes, skip_bad_rows: bool, progress: Progress
) -> Draft:
    corrections = corrections_in(settings)
    types = {
        f"{table}.{header}": "number" if kind == "flag" else kind
        for table, correction in corrections.items()
        for header, kind in correction.types.items()
    }
    tables = read_tables(item, types, skip_bad_rows, progress)
    triples = [table for table in tables if table.holds_triples]
    if triples and len(triples) == len(tables):
        return draft_of_triples(name, triples)
    from veridic.schema.sheets import Understanding  # with the vocabulary, which triples do not need

    understood = [Understanding(t, corrections.get(t.name, Correction())) for t in tables if not t.holds_triples]
    first = draft_of_triples(name, triples) if triples else Draft(encoded()[1], [])
    columns = sorted((c for each in understood for c in each.columns if c.is_text), key=lambda c: c.distinct)
    texts = [first.terms, *(column.texts for column in columns)]
    places, terms = united(*texts)
    own = dict(zip(columns, np.split(places, np.cumsum(list(map(len, texts))))[1:], strict=False))
    sheets = [each.sheet(list(map(own.get, each.columns))) for each in understood]
    notes = (*first.notes, *(note for sheet in sheets for note in sheet.layout.notes))
    return Draft(terms, first.columns, notes, sheets)
