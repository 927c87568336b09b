"""Bringing an index up to date: each new or changed file is streamed through the frames once."""

import sqlite3
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path

from msgspec import Struct, msgpack

from veridic.errors import BadInput
from veridic.facts.spelling import skeleton
from veridic.ingest.files import Progress
from veridic.sources.text.documents import documents_of
from veridic.sources.text.folder import Listing
from veridic.sources.text.grammar import LANGUAGES, Grammar
from veridic.sources.text.index import INDEXES, TABLES, Record, edition_of, stamps_of
from veridic.sources.text.properties import property_of
from veridic.sources.text.reading import read
from veridic.sources.text.slots import SHAPES, SHARED, SYMMETRIC
from veridic.sources.text.subjects import Subject
from veridic.sources.text.wordings import own_frames

BATCH = 500
NAMED = {label for label, shape in SHAPES.items() if shape in SHARED["bearers"] and shape != "country"}
"""The properties whose values can be found by name."""


class Summary(Struct):
    """Of one file."""

    documents: int = 0
    claims: int = 0
    labels: set[str] = set()
    notes: list[str] = []


def update(database: sqlite3.Connection, listing: Listing, edition: str, progress: Progress, strict: bool) -> None:
    """A file that cannot be read is passed over with a note, or if `strict` refused."""
    frames, own = own_frames(listing.frames.path if listing.frames else None)
    grammars = [Grammar(code, frames) if frames else plain_grammar(code) for code in LANGUAGES]
    database.execute("BEGIN IMMEDIATE")
    if edition_of(database) != edition:
        for table in TABLES:
            database.execute(f"DROP TABLE IF EXISTS {table.split()[2]}")
            database.execute(table)
    stamps = stamps_of(database)
    for name, stamp in stamps.items():
        if name not in listing.files or listing.files[name].stamp != stamp:
            forget(database, *database.execute("DELETE FROM files WHERE name = ? RETURNING id", [name]).fetchone())
    fresh = {name: file for name, file in listing.files.items() if stamps.get(name) != file.stamp}
    sizes = [int(file.stamp.split()[0]) + 1 for file in fresh.values()]
    total = sum(sizes)
    for (name, file), size, end in zip(fresh.items(), sizes, accumulate(sizes), strict=True):
        (number,) = database.execute("INSERT INTO files VALUES (NULL, ?, ?, NULL) RETURNING id", [name, file.stamp])
        report = part_of(progress, end - size, size, total)
        try:
            summary = add(database, number[0], name, file.path, grammars, report)
        except BadInput as error:
            if strict:
                raise
            forget(database, number[0])
            summary = Summary(notes=[str(error).replace("Nothing was added.", "It was passed over.")])
        database.execute("UPDATE files SET summary = ? WHERE id = ?", [msgpack.encode(summary), number[0]])
        report(1)
    labels = sorted({label for summary in summaries_of(database) for label in summary.labels})
    properties = msgpack.encode([own.get(label) or property_of(label) for label in labels])
    database.execute("DELETE FROM state")
    database.execute("INSERT INTO state VALUES (?, ?)", [edition, properties])
    for index in INDEXES:
        database.execute(index)
    database.execute("COMMIT")


@cache
def plain_grammar(code: str) -> Grammar:
    return Grammar(code, {})


def part_of(progress: Progress, start: int, size: int, total: int) -> Progress:
    return lambda share: progress((start + share * size) / total)


def summaries_of(database: sqlite3.Connection) -> Iterator[Summary]:
    return (
        msgpack.decode(each, type=Summary) for (each,) in database.execute("SELECT summary FROM files ORDER BY name")
    )


def forget(database: sqlite3.Connection, file: int) -> None:
    for table in ("records", "names", "mentions"):
        database.execute(f"DELETE FROM {table} WHERE file = ?", [file])


def add(
    database: sqlite3.Connection, file: int, name: str, path: Path, grammars: Sequence[Grammar], progress: Progress
) -> Summary:
    summary = Summary()
    records: list[tuple[int, str, bytes]] = []
    names: list[tuple[int, bytes, str]] = []
    mentions: set[tuple[str, str, str]] = set()

    def flush() -> None:
        database.executemany("INSERT INTO records VALUES (?, ?, ?)", records)
        database.executemany("INSERT INTO names VALUES (?, ?, ?)", names)
        database.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", mentioned(file, mentions))
        mentions.clear()
        records.clear()
        names.clear()

    for document in documents_of(path, grammars, summary.notes, progress):
        summary.documents += bool(document.passages)
        for subject in read(document, grammars):
            record = record_of(subject, f"{name}#{document.title}" if document.entry else name)
            labels = [label for label, value, _ in record.facts if value]
            summary.claims += len(labels)
            summary.labels.update(labels)
            records.append((file, subject.key, msgpack.encode(record)))
            if labels or subject.key == document.title:
                names += [(file, skeleton(each), subject.key) for each in {subject.key, subject.name, *subject.names}]
            for label, value, _ in record.facts:
                if label in NAMED and value:
                    mentions.add((label, value, subject.key if label in SYMMETRIC else ""))
        if len(records) >= BATCH:
            flush()
    flush()
    return summary


def mentioned(file: int, mentions: set[tuple[str, str, str]]) -> Iterator[tuple[int, bytes, str, str, str]]:
    for label, value, key in mentions:
        for name in {value, *value.split(", ")} if SHAPES[label] == "place" else [value]:
            yield file, skeleton(name), label, value, key


def record_of(subject: Subject, document: str) -> Record:
    facts = [(fact.label, fact.value, fact.row) for fact in subject.facts]
    quotes = {fact.row: fact.quote for fact in subject.facts}
    return Record(
        subject.name, subject.names, subject.description, subject.sort, document, facts, quotes, subject.renewed
    )
