"""Cutting text into tokens. Punctuation lies between them; a symbol that can change a meaning is a token itself."""

import re
import unicodedata

from msgspec import Struct

from veridic.facts.spelling import folded
from veridic.language.grammar_words import Language

APOSTROPHES = str.maketrans("’‘ʼ`´−", "'''''-")
TOKEN = re.compile(
    r"""\d{4}-\d\d(?:-\d\d)?(?![\w-])
    | (?:(?<![^\s(=<>])-)? (?:\d+(?:[.,]\d+)+ | (?<![^\s$€£])\.\d+ | (?<=-)\d+(?!\w))
    | [^\W_]+(?=n't\b) | n't\b | (?<=[\w.!?)"”+\#])'(?:s|re|ve|d)\b | (?<=s)'(?=\s)
    | [^\W_]+
    | [^\s\w.,;:!?'"“”„«»()\[\]{}/\\\-‐–—…¿¡，。？、·\u200b-\u200f\ufeff]""",
    re.VERBOSE | re.IGNORECASE,
)
QUOTED = re.compile(r"""["“„«][^"“”„«»]+["”“»]|(?<!\w)'[^']+'(?!\w)""")


class Token(Struct, frozen=True):
    text: str
    word: str
    """Folded: lower case, without accents."""
    start: int
    end: int
    gap: str
    """The punctuation and space before it."""


def normal(text: str) -> str:
    return text if text.isascii() and "`" not in text else unicodedata.normalize("NFC", text).translate(APOSTROPHES)


def tokenize(text: str, language: Language) -> list[Token]:
    """`text` is already `normal`."""
    tokens, end = [], 0
    for match in TOKEN.finditer(text):
        word, start = folded(match[0]), match.start()
        if parts := language.contractions.get(word):
            first, second = parts.split()
            cut = start + len(first)
            tokens.append(Token(text[start:cut], first, start, cut, text[end:start]))
            word, start, end = second, cut, cut
        tokens.append(Token(text[start : match.end()], word, start, match.end(), text[end:start]))
        end = match.end()
    return tokens
