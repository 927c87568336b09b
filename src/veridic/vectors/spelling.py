"""How a text is cut into words, and a word into the pieces that a table has."""

import re
import unicodedata
from collections.abc import Container, Iterator

WORD = re.compile(r"[^\W_]+")
ACCENTS = re.compile("[\u0300-\u036f]")
INSIDE = "-"
"""Stands before a piece that does not start its word."""
LONGEST = 24
"""No word of a table has more letters."""
DROPPED, SHORTEST_STEM = "ey", 4
"""An ending can take the place of these last letters: invoic-ing, quantit-ies."""


def words_of(text: str) -> list[str]:
    """In lower case, without accents."""
    return WORD.findall(
        text.lower() if text.isascii() else ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    )


def pieces_of(word: str, known: Container[str]) -> Iterator[str]:
    """The longest known piece each time. A letter that starts none is a piece by itself."""
    start = 0
    while start < len(word):
        piece, start = next((piece, end) for piece, end in guesses(word, start) if piece in known or end == start + 1)
        yield piece


def guesses(word: str, start: int) -> Iterator[tuple[str, int]]:
    """The pieces that could begin here, the longest first, each with where it ends."""
    for end in range(min(len(word), start + LONGEST), start, -1):
        yield (INSIDE if start else "") + word[start:end], end
        if not start and end >= SHORTEST_STEM:
            yield from ((word[:end] + letter, end) for letter in DROPPED)
