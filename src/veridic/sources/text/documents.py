"""The documents in a file."""

import gzip
import io
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO
from unicodedata import normalize

import msgspec
from msgspec import Struct

from veridic.facts.spelling import folded, printable
from veridic.ingest.faults import unreadable
from veridic.ingest.files import Format, Progress, is_gzipped, opening, suffix_of, unpacked_name
from veridic.sources.text.folder import MARKDOWN
from veridic.sources.text.grammar import Grammar
from veridic.sources.text.pages import plain
from veridic.sources.text.prose import Document, spaced

WHOLE = 1 << 18
"""JSON Lines of more bytes than this are streamed, and so must be UTF-8."""
LONGEST_LINE = 1 << 24
OPENING = 300
"""Characters in which a text is looked at for its name."""
WORD = re.compile(r"[^\W_]+")
SLUG = re.compile(r"[^\W\d_]+(?:[- '’][^\W\d_]+)*")


class Entry(Struct):
    title: str | int | None
    text: str | None


ENTRY = msgspec.json.Decoder(Entry)


def documents_of(path: Path, grammars: Sequence[Grammar], notes: list[str], progress: Progress) -> Iterator[Document]:
    if suffix_of(path) in Format.JSON_LINES.value:
        for entry in entries_of(path, notes, progress):
            title = spaced(normalize("NFC", str(entry.title or "")))
            yield from plain(normalize("NFC", entry.text or ""), title, grammars, entry=True)
        return
    text = normalize("NFC", decoded(path, notes).decode())
    title = spelled(normalize("NFC", printable(unpacked_name(path).stem)).replace("_", " "), text)
    if suffix_of(path) in MARKDOWN:
        from veridic.sources.text.markdown import marked_up

        yield marked_up(text, title, grammars)
    else:
        yield from plain(text, title, grammars, entry=False)


def spelled(stem: str, text: str) -> str:
    """A file's name, such as "helene-vasseur", as the start of its text writes it, or else with capitals."""
    if not SLUG.fullmatch(stem):
        return stem
    wanted, words = WORD.findall(folded(stem)), list(WORD.finditer(text, 0, OPENING))
    said = [folded(word[0]) for word in words]
    for at, word in enumerate(words):
        if said[at : at + len(wanted)] == wanted and word[0].istitle():
            written = text[word.start() : words[at + len(wanted) - 1].end()]
            if SLUG.fullmatch(written) and not written.isupper():
                return written
    return stem.replace("-", " ").title() if stem.islower() else stem


def decoded(path: Path, notes: list[str]) -> bytes:
    from veridic.ingest.decoding import text_of

    data, said = text_of(path)
    notes += said
    return data


def entries_of(path: Path, notes: list[str], progress: Progress) -> Iterator[Entry]:
    with opening(path), path.open("rb") as file:
        size = path.stat().st_size
        lines: IO[bytes] | gzip.GzipFile = gzip.open(file) if is_gzipped(path) else file  # noqa: SIM115
        if size <= WHOLE:
            lines = io.BytesIO(decoded(path, notes))
        for number, line in enumerate(iter(lambda: lines.readline(LONGEST_LINE), b""), 1):
            if len(line) == LONGEST_LINE:
                raise unreadable(path.name, f"this line is past the limit of {LONGEST_LINE >> 20} MiB.", number)
            if number % 1000 == 0:
                progress(file.tell() / size)
            if line.isspace():
                continue
            try:
                yield ENTRY.decode(line.removeprefix(b"\xef\xbb\xbf"))
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                cause = f'each line must be a JSON object in UTF-8, with "title" and "text" ({error}).'
                raise unreadable(path.name, cause, number) from None
