"""From a file's tables to its facts."""

from collections.abc import Sequence

from veridic.facts.drafts import Draft
from veridic.ingest.faults import unreadable
from veridic.ingest.tables import Table
from veridic.ingest.triples import draft_of_triples


def draft_of_tables(tables: Sequence[Table], file: str) -> Draft:
    if not all(table.holds_triples for table in tables):
        raise unreadable(file, "its header is not subject, relation, object. Put that line first.")
    return draft_of_triples(file, tables)
