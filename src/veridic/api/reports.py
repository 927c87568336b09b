"""What `schema`, `log` and `check` report."""

from collections import Counter

import msgspec
from msgspec import Struct

from veridic.certificates.receipts import KIND, Receipt
from veridic.facts.history import KINDS, Record
from veridic.facts.indexing import positions
from veridic.facts.store import Store
from veridic.facts.view import Fact
from veridic.ledger.log import Entry
from veridic.reasoning.pipeline import Pipeline

MOST_CLASSES = 200


class RelationReport(Struct, frozen=True):
    name: str
    kind: str
    unit: str
    facts: int
    subjects: list[str]
    """What its subjects are taken to be, where anything shows it."""
    objects: list[str]
    wordings: list[str]
    example: Fact


class ClassReport(Struct, frozen=True):
    name: str
    things: int


class SourceEntry(Struct, frozen=True):
    name: str
    facts: int
    added: str
    trust: int


class Schema(Struct, frozen=True):
    snapshot: str
    sources: list[SourceEntry]
    classes: list[ClassReport]
    relations: list[RelationReport]


class LogEntry(Struct, frozen=True):
    receipt: int
    kind: str
    time: str
    summary: str
    snapshot: str | None = None


class Checked(Struct, frozen=True):
    ok: bool
    problems: list[str]


def schema_of(store: Store, pipeline: Pipeline) -> Schema:
    view, sorts = pipeline.view, pipeline.reader.sorts
    sources = [SourceEntry(b.source, b.facts, store.history.added_at[n], b.trust) for n, b in view.batches.items()]
    wordings = pipeline.lexicon.wordings()
    relations = []
    for name, relation in view.relations.items():
        subjects, objects = (
            [] if relation in view.naming else list(sorts.kinds((name, side)).names[:1]) for side in (False, True)
        )
        part = relation.parts[0]
        example = view.cite(relation, positions(part.everything(), 1)[:1])[0]
        relations.append(
            RelationReport(
                name, relation.kind, relation.unit, relation.size(), subjects, objects, wordings.get(name, []), example
            )
        )
    sizes = Counter(term for relation in view.types for term in relation.scan().values.data.tolist())
    classes = [ClassReport(view.name(term), size) for term, size in sizes.most_common(MOST_CLASSES)]
    return Schema(view.snapshot, sources, classes, relations)


def log_entry(entry: Entry) -> LogEntry:
    summary, snapshot = "the store was made", None
    if entry.kind in KINDS:
        record = msgspec.json.decode(entry.payload or b"", type=Record)
        summary, snapshot = record.summary, record.snapshot
    elif entry.kind == KIND:
        receipt = msgspec.json.decode(entry.payload or b"", type=Receipt)
        outcome = ", ".join(receipt.first_answers) or f"refused: {receipt.reason}"
        summary, snapshot = f"{receipt.question or receipt.reading or 'a program'} -> {outcome}", receipt.snapshot
    return LogEntry(entry.number, entry.kind, entry.time, summary, snapshot)
