"""What every kind of file is brought to, and how a paragraph falls into sentences."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from veridic.sources.text.grammar import Grammar

LONGEST = 2_000
"""Characters in a sentence that is read."""
MARKS = str.maketrans({"’": "'", "“": '"', "”": '"', "«": '"', "»": '"', "—": "–", "‒": "–", "−": "–", "‑": "-"})
ODD_MARKS = re.compile("[’“”«»—‒−‑]")
FOOTNOTE = re.compile(r"\[(?:\d{1,3}|[a-z])\]")
PUNCTUATION = re.compile(r"[,;:.()\"']")
LOOSE_HYPHEN = re.compile(r"- (?<=[^\W\d]- )(?!\d)")


class Passage(Struct, frozen=True):
    text: str
    heading: str | None = None
    """Of the section that starts here."""
    depth: int = 0
    """That heading's level."""
    quoted: bool = False
    """Someone else's words, which are counted but not read."""
    detached: bool = False
    """It may be about whatever came just before it, so nothing in it refers back."""


class Document(Struct, frozen=True):
    title: str
    passages: Sequence[Passage]
    entry: bool = False
    """It is one of many in its file."""
    headword: str = ""
    """The title as the text spells it."""


def grammar_of(text: str, grammars: Sequence[Grammar]) -> Grammar:
    words = text[:240].split()
    return max(grammars, key=lambda grammar: len(grammar.words["cues"].intersection(words)))


def sentences_of(text: str, grammar: Grammar) -> Iterator[str]:
    start = 0
    for stop in grammar.pattern("stop").finditer(text):
        yield text[start : stop.end()].rstrip()
        start = stop.end()
    if start < len(text):
        yield text[start:]


def tidied(sentence: str) -> str:
    """With one kind of quote and of dash, and without footnote marks or the spaces that a tokenizer leaves."""
    if not sentence.isascii() and ODD_MARKS.search(sentence):
        sentence = sentence.replace("« ", "«").replace(" »", "»").translate(MARKS)
    if "[" in sentence:
        sentence = FOOTNOTE.sub("", sentence)
    if "- " in sentence:
        sentence = LOOSE_HYPHEN.sub("-", sentence.replace("--", "–"))
    return sentence.replace("( ", "(").replace(" ,", ",").replace("--", "–").replace("''", '"').replace("``", '"')


def casts_doubt(text: str, grammars: Sequence[Grammar]) -> bool:
    words = PUNCTUATION.sub(" ", text).lower().split()
    return any(not grammar.words[name].isdisjoint(words) for grammar in grammars for name in ("doubts", "untrue"))
