"""Cutting a text into pieces, each with its senses: names, figures, phrases of the glossary, and unknown words."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from veridic.language.glossing.glossary import Glossary, Sense
from veridic.language.glossing.items import Item
from veridic.language.glossing.rules import Row

Span = tuple[int, int]
WORD = r"[^\W_]+|[^\s\w.;:!?'\"“”„«»()\[\]{}/\\\-‐–—…]"
LONGEST_PHRASE, MOST_ROWS = 8, 48
NAME, UNKNOWN, UNREAD, NUMERAL = "name", "unknown", "unread", "numeral"


class Word(Struct, frozen=True):
    text: str
    start: int
    end: int
    fixed: Sense | None = None
    """For a name, a figure or a sign, which is not looked up."""


class Piece(Struct, frozen=True):
    start: int
    end: int
    senses: list[Sense]

    def is_only(self, *classes: str) -> bool:
        return all(sense.word_class in classes for sense in self.senses)


def plain(text: str, *tags: str) -> Sense:
    return Sense(Item(text, frozenset(tags)), tags[0])


def words_of(text: str, glossary: Glossary, names: Sequence[Span] = ()) -> Iterator[Word]:
    at = 0
    for start, end in [*sorted(names), (len(text), len(text))]:
        yield from free_words(text, at, start, glossary)
        if start < end:
            yield Word(text[start:end], start, end, plain(re.sub(r"«\s*|\s*»", '"', text[start:end]), NAME))
        at = end


def free_words(text: str, at: int, end: int, glossary: Glossary) -> Iterator[Word]:
    """At each place, the language's own spellings of numbers, dates and clitics are tried first."""
    while at < end:
        for pattern, (english, tags) in glossary.grammar["spellings"].items():
            if match := re.compile(pattern, re.IGNORECASE).match(text, at, end):
                written = "".join(match.expand(english).split())
                yield from [Word(match[0], *match.span(), plain(written, *tags.split()))] if tags else ()
                break
        else:
            if match := re.compile(WORD).match(text, at, end):
                sign = None if match[0].isalnum() else plain(match[0], "comma" if match[0] == "," else "sign")
                yield from (Word(part, *match.span(), sign) for part in glossary.expanded(match[0].lower()))
        at = match.end() if match else at + 1


def pieces_of(text: str, glossary: Glossary, names: Sequence[Span] = ()) -> list[Piece]:
    words, pieces, at = list(words_of(text, glossary, names)), [], 0
    while at < len(words):
        ahead = [each.text if not each.fixed else "" for each in words[at : at + LONGEST_PHRASE]]
        word, (length, senses) = words[at], glossary.longest(ahead, not text.isascii())
        unknown = word.fixed or plain(text[word.start : word.end], UNKNOWN)
        at += length or 1
        pieces.append(Piece(word.start, words[at - 1].end, senses or [unknown]))
    runs = groupby(pieces, lambda piece: any(sense.word_class == NUMERAL for sense in piece.senses))
    return [piece for numeral, run in runs for piece in (added_up(list(run)) if numeral else run)]


def added_up(run: list[Piece]) -> list[Piece]:
    """Number words as one number: each multiplies the smaller ones before it, and is added to the larger."""
    if len(run) == 1:
        return run
    parts: list[int] = []
    for piece in run:
        value = next(int(sense.item.base) for sense in piece.senses if sense.word_class == NUMERAL)
        smaller = [part for part in parts if part < value]
        parts = [*(part for part in parts if part >= value), (sum(smaller) or 1) * value]
    return [Piece(run[0].start, run[-1].end, [plain(str(sum(parts)), "number")])]


def rows_of(pieces: Sequence[Piece], apart: Sequence[Sequence[str]]) -> list[tuple[int, Row]]:
    """The cheapest few ways to take one sense of each piece. `apart` has the tags that never follow one another."""
    rows: list[tuple[int, Row]] = [(0, ())]
    for piece in pieces:
        longer = dict.fromkeys(
            (cost + sense.rank, (*row, sense.item))
            for cost, row in rows
            for sense in piece.senses
            if not (row and any(row[-1].has(first) and sense.item.has(second) for first, second in apart))
        )
        rows = sorted(longer, key=lambda each: each[0])[:MOST_ROWS]
    return rows
