"""The lists that a word table is distilled from: words with their counts, and pairs of words."""

from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b

from veridic.errors import BadInput
from veridic.vectors.spelling import LONGEST, words_of

Pair = tuple[str, str]


def parse_counts(text: str, source: str) -> Counter[str]:
    """A word a line, and after it, if known, how often it occurs in some corpus."""
    counts: Counter[str] = Counter()
    for place, (word, *rest) in lines(text, source):
        count = " ".join(rest) or "0"
        if not count.isdecimal() or len(count) > 18:
            raise BadInput(f'{place}: "{count}" is not a count. Write one word a line, as in "river" or "river 120".')
        counts[one_word(word, place)] += int(count)
    if len(counts) < 2:
        raise BadInput(f'{source} has fewer than two words. Write one word a line, as in "river" or "river 120".')
    return counts


def parse_pairs(text: str, source: str) -> set[Pair]:
    """Two words a line, in either order."""
    pairs = set()
    for place, cells in lines(text, source):
        words = sorted(one_word(cell, place) for cell in cells)
        if len(words) != 2 or words[0] == words[1]:
            raise BadInput(f'{place}: this is not a pair. Write two different words a line, as in "hot cold".')
        pairs.add((words[0], words[1]))
    return pairs


def lines(text: str, source: str) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(text.split("\n"), 1):
        if cells := line.partition("#")[0].split():
            yield f"{source}:{number}", cells


def one_word(cell: str, place: str) -> str:
    words = words_of(cell)
    if len(words) != 1 or len(words[0]) > LONGEST:
        raise BadInput(f'{place}: "{cell}" is not one word of up to {LONGEST} letters or digits. Split it or drop it.')
    return words[0]


def is_held_out(word: str, share: float, seed: int) -> bool:
    """Depends on nothing else, so that a measurement can tell later which words no pair has moved."""
    return int.from_bytes(blake2b(f"{seed} {word}".encode(), digest_size=6).digest()) < share * 2**48


def kept(pairs: set[Pair], share: float, seed: int) -> list[Pair]:
    """The pairs with no held-out word, in a fixed order."""
    return sorted(pair for pair in pairs if not any(is_held_out(word, share, seed) for word in pair))
