"""What every kind of file is brought to, and how a paragraph falls into sentences."""

import re
from collections.abc import Sequence

from msgspec import Struct

from veridic.sources.text.grammar import Grammar

LONGEST = 2_000
"""Characters in a sentence that is read."""
MARKS = str.maketrans({"’": "'", "“": '"', "”": '"', "«": '"', "»": '"', "—": "–", "‒": "–", "−": "–", "‑": "-"})
ODD_MARKS = re.compile("[’“”«»—‒−‑]")
FOOTNOTE = re.compile(r"\[(?:\d{1,3}|[a-z])\]")
PUNCTUATION = bytes.maketrans(b",;:.()\"'", b" " * 8)
FIELD = re.compile(r"[^\W\d][\w ]{0,24}: ")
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
    words = text[:120].split()
    return max(grammars, key=lambda grammar: len(grammar.words["cues"].intersection(words)))


def sentences_of(text: str, grammar: Grammar) -> list[str]:
    sentences, start = [], 0
    # A pattern that starts with one letter is found several times faster than one with a choice.
    for stop in grammar.pattern("stop").finditer(text.replace("?", ".").replace("!", ".")):
        sentences.append(text[start : stop.end()].rstrip())
        start = stop.end()
    return [*sentences, text[start:]] if start < len(text) else sentences


def starts_anew(before: str, line: str, grammars: Sequence[Grammar]) -> bool:
    """Whether a line is a field, or one of several statements that stand a line each with no full stop."""
    if FIELD.match(line):
        return True
    return ". " not in before and any(all(map(each.pattern("statement").match, (line, before))) for each in grammars)


def spaced(text: str) -> str:
    """With plain, single spaces."""
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def bare_words(text: str) -> list[str]:
    return text.lower().encode().translate(PUNCTUATION).decode().split()


def tidied(sentence: str) -> str:
    """With one kind of quote and of dash, and without footnote marks or the spaces that a tokenizer leaves."""
    if not sentence.isascii() and ODD_MARKS.search(sentence):
        sentence = sentence.replace("« ", "«").replace(" »", "»").translate(MARKS)
    if "[" in sentence:
        sentence = FOOTNOTE.sub("", sentence)
    if "- " in sentence or "--" in sentence:
        sentence = LOOSE_HYPHEN.sub("-", sentence.replace("--", "–"))
    if "`" in sentence or "'" in sentence:
        sentence = sentence.replace("''", '"').replace("``", '"')
    return sentence.replace("( ", "(").replace(" ,", ",").replace(" .", ".")


def casts_doubt(text: str, grammars: Sequence[Grammar]) -> bool:
    words = bare_words(text)
    return any(not grammar.words[name].isdisjoint(words) for grammar in grammars for name in ("doubts", "untrue"))
