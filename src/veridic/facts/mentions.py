"""Finding names in other texts: as whole words, whatever their case, accents, spaces or punctuation."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from veridic.facts.spelling import skeleton

BLOT = "[erased]"
UNSPACED = "\u0e00-\u0eff\u2e80-\u9fff\uac00-\ud7af"
WORD = re.compile(f"[{UNSPACED}]|[^\\W_{UNSPACED}]+")
"""In scripts that put no space after a name, each character counts as a word."""
MOST_WORDS = 12
"""A longer text is known by its beginning."""


class Mentions:
    def __init__(self, names: Iterable[str]) -> None:
        short = (name if len(name) <= MOST_WORDS else "".join(WORD.findall(name)[:MOST_WORDS]) for name in names)
        self.sought = set(map(skeleton, short)) - {b""}

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        words = [(skeleton(word[0]), *word.span()) for word in WORD.finditer(text)] if self.sought else []
        for at, (_, start, _) in enumerate(words):
            run = b""
            for word, _, end in words[at : at + MOST_WORDS]:
                run += word
                if run in self.sought or (len(run) > 4 and run.removesuffix(b"s") in self.sought):
                    yield start, end

    def are_in(self, *texts: str | None) -> bool:
        return any(any(self.spans(unicodedata.normalize("NFC", text))) for text in texts if text)

    def blotted(self, text: str) -> str:
        composed, pieces, done = unicodedata.normalize("NFC", text), list[str](), 0
        for start, end in self.spans(composed):
            if start >= done:
                pieces += composed[done:start], BLOT
            done = max(done, end)
        return "".join([*pieces, composed[done:]]) if pieces else text

    def among(self, texts: Sequence[str]) -> list[str]:
        """Fast for a few names in very many texts."""
        bones = skeleton("\0".join(text.replace("\0", "") for text in texts)).split(b"\0")
        likely = {at for name in self.sought for at, bone in enumerate(bones) if name in bone}
        return [texts[at] for at in sorted(likely) if self.are_in(texts[at])]
