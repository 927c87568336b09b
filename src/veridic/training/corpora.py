"""From files to the text that a model is trained on, and the text that it is validated on."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from itertools import islice
from pathlib import Path

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from veridic.errors import BadInput
from veridic.ingest.decoding import text_of
from veridic.ingest.files import opening, suffix_of
from veridic.ingest.folders import entries
from veridic.models.native.tokens import Tokens

SUFFIXES = (".txt", ".md")
LARGEST, SHORTEST = 1 << 30, 200
HELD_OUT, MOST_HELD_OUT = 0.05, 200_000
UNITS = (re.compile(r"(?s:.+?)(?:\n[ \t]*\n|\Z)"), re.compile(r".*\n|.+"))
"""Paragraphs, and then lines."""
TELLING = 40
"""A unit with fewer letters, such as a heading, recurs by nature."""
PIECE = re.compile(r"(?s:.{1,20000}(?:\Z|(?=\n))|.{1,20000})")
NOT_LETTERS = re.compile(r"[\W_]+")


class Corpus(Struct, frozen=True):
    training: list[str]
    validation: list[str]
    notes: list[str]


def texts_at(paths: Sequence[Path], notes: list[str]) -> Iterator[str]:
    size = 0
    for path in paths:
        with opening(path):
            files = [each for each in entries(path) if suffix_of(each) in SUFFIXES] if path.is_dir() else [path]
        for content, own in map(text_of, files):
            notes += own
            if (size := size + len(content)) > LARGEST:
                raise BadInput(f"The text is larger than the limit of {LARGEST >> 30} GB. Train on a part at a time.")
            yield content.decode()


def without_repeats(texts: Iterable[str], seen: set[bytes]) -> list[str]:
    """Two units are the same whatever their case, spaces and punctuation."""

    def if_new(found: re.Match[str], salt: bytes) -> str:
        if len(letters := NOT_LETTERS.sub("", found[0]).casefold()) >= TELLING:
            if (key := blake2b(letters.encode(), digest_size=8, salt=salt).digest()) in seen:
                return ""
            seen.add(key)
        return found[0]

    paragraphs, lines = UNITS
    kept = (lines.sub(lambda x: if_new(x, b"line"), paragraphs.sub(lambda x: if_new(x, b""), each)) for each in texts)
    return [each for each in kept if each.strip()]


def corpus_of(training: Sequence[Path], validation: Sequence[Path]) -> Corpus:
    """What is in the validation text is not trained on. With none given, it is the end of the training text."""
    notes, seen = list[str](), set[bytes]()
    held = without_repeats(texts_at(validation, notes), seen)
    given = list(texts_at(training, notes))
    kept = without_repeats(given, seen)
    whole, size = (sum(map(len, each)) for each in (given, kept))
    if size < SHORTEST or (validation and sum(map(len, held)) < SHORTEST):
        raise BadInput(
            f"There is too little text to {'train' if size < SHORTEST else 'validate'} on: it takes {SHORTEST} "
            f"characters that are not repeats. Give a text file, or a folder of {' and '.join(SUFFIXES)} files."
        )
    if size < whole:
        notes.append(f"Repeated paragraphs and lines were left out: {whole - size:,} of {whole:,} characters.")
    wanted = 0 if held else min(MOST_HELD_OUT, max(SHORTEST // 5, int(size * HELD_OUT)))
    while wanted > 0:
        last = kept.pop()
        held.insert(0, last[-wanted:])
        kept += filter(None, [last[:-wanted]])
        wanted -= len(last)
    return Corpus(kept, held, notes)


def pieces_of(texts: Iterable[str]) -> Iterator[str]:
    """The tokenizer's memory grows with the longest text that it is given."""
    return (found[0] for text in texts for found in PIECE.finditer(text))


def tokens_of(texts: Iterable[str], tokens: Tokens) -> NDArray[np.int32]:
    """Each text comes after the token that ends one."""
    found = []
    for text in texts:
        found.append(np.array([tokens.end], np.int32))
        pieces = pieces_of([text])
        while batch := list(islice(pieces, 64)):
            encoded = tokens.tokenizer.encode_batch_fast(batch, add_special_tokens=False)
            found += [np.array(each.ids, np.int32) for each in encoded]
    return np.concatenate(found)
