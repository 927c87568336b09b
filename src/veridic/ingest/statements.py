"""The statements of an N-Triples or Turtle file, with each term in its canonical N-Triples spelling."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from msgspec import Struct
from pyoxigraph import RdfFormat, parse, serialize

from veridic.facts.heaps import bytes_of
from veridic.facts.values import Array
from veridic.ingest.faults import quoted, unreadable
from veridic.ingest.files import Format, Progress, format_of, unpacked_name
from veridic.ingest.scanning import cut, offsets_of
from veridic.ingest.strings import as_numpy, blocks_of, encoded, in_parallel

EVERY = 1 << 14
"""How many statements are split together, or parsed between two reports of progress."""


class Statements(Struct, frozen=True):
    terms: pa.Array
    subjects: Array
    objects: Array
    predicates: pa.Array
    relations: Array
    """Places in `predicates`, as subjects and objects are in `terms`."""
    rows: Array


class Lines(io.RawIOBase):
    """Gives the parser a line at a time, since it does not say where it found a statement."""

    def __init__(self, data: bytes) -> None:
        self.file, self.number, self.ended = io.BytesIO(data), 0, True

    def read(self, size: int = -1) -> bytes:
        line = self.file.readline(size)
        self.number += self.ended and bool(line)
        self.ended = line.endswith(b"\n")
        return line


def statements_in(path: Path, data: bytes, progress: Progress) -> Statements:
    data = data.removeprefix(b"\xef\xbb\xbf")
    if format_of(path) is Format.N_TRIPLES and (statements := already_canonical(data)):
        return statements
    return parsed(path, data, progress)


def parsed(path: Path, data: bytes, progress: Progress) -> Statements:
    form = RdfFormat.TURTLE if format_of(path) is Format.TURTLE else RdfFormat.N_TRIPLES
    lines, texts, rows = Lines(data), [], list[int]()
    try:
        for quad in parse(lines, form, base_iri=f"file:///{quote(unpacked_name(path).name, errors='replace')}"):  # type: ignore[arg-type]
            texts.append(str(quad))
            rows.append(lines.number)
            if len(rows) % EVERY == 0:
                progress(lines.file.tell() / len(data))
    except (SyntaxError, MemoryError) as error:
        cause = quoted(re.sub(r"^Parser error .*?: ", "", str(error.args[0])), 200)
        line = getattr(error, "lineno", None) or lines.number
        raise unreadable(path.name, f"this is not valid {form.name}: {cause}. Correct the line.", line) from None
    statements = numbered([split(pa.array(texts, pa.large_string()))], np.array(rows, int))
    nested = as_numpy(pc.starts_with(statements.terms, "<<"))[statements.objects]
    if nested.any():
        cause = "a statement about a statement (RDF 1.2) cannot be stored. Give it an IRI of its own."
        raise unreadable(path.name, cause, rows[nested.argmax()])
    return statements


def split(texts: pa.Array) -> list[pa.Array]:
    """Subjects, predicates and objects."""
    parts = pc.split_pattern(texts, " ", max_splits=2)
    return [pc.list_element(parts, at) for at in range(3)]


def numbered(blocks: Sequence[list[pa.Array]], rows: Array) -> Statements:
    places, terms = encoded(*(block[side] for side in (0, 2) for block in blocks))
    relations, predicates = encoded(*(block[1] for block in blocks))
    return Statements(terms, places[: len(rows)], places[len(rows) :], predicates, relations, rows)


def stated(lines: pa.Array) -> tuple[list[pa.Array], Array]:
    """The split statements, and a mask of the lines that have one. Raises ArrowInvalid unless the rest say nothing."""
    lines = pc.ascii_rtrim(lines, "\r\n")
    kept = pc.ends_with(lines, " .")
    others = lines.filter(pc.invert(kept))
    if pc.match_substring_regex(others, r"^(?:#[^\r]*)?$").false_count:
        raise pa.ArrowInvalid("a line is not canonical")
    texts = pc.binary_slice((lines.filter(kept) if len(others) else lines).view(pa.large_binary()), 0, -2)
    return split(texts.view(pa.large_string())), as_numpy(kept)


def already_canonical(data: bytes) -> Statements | None:
    """Programs mostly write canonical lines. Then the parser need only vouch for each distinct term, once."""
    ends = np.concatenate([[0], offsets_of(data, b"\n") + 1, [len(data)]])
    try:
        blocks, kept = zip(*in_parallel(stated, blocks_of(cut(data, ends), EVERY)), strict=True)
        found = numbered(blocks, np.flatnonzero(np.concatenate(kept)) + 1)
        terms = pa.concat_arrays([found.terms, found.predicates])
        before, after, between = (pa.scalar(text, terms.type) for text in ("_:s <p:> ", " .\n", ""))
        sample = bytes_of(pc.binary_join_element_wise(before, terms, after, between))[1].tobytes()
        if serialize(parse(sample, RdfFormat.N_TRIPLES), format=RdfFormat.N_TRIPLES) != sample:
            return None
    except (pa.ArrowInvalid, SyntaxError, MemoryError):
        return None
    misplaced = (
        as_numpy(pc.starts_with(found.terms, '"'))[found.subjects].any()
        or pc.starts_with(found.predicates, "<").false_count
        or pc.starts_with(terms, "<<").true_count
    )
    return None if misplaced else found
