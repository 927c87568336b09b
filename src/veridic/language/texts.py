"""What the texts in a column are like: lists of several items, or amounts that could not be read as numbers."""

import re

AMOUNT = re.compile(r"\W{0,3}\d")
SEPARATORS = re.compile(r"\s*(?:,(?!\d)|[|;\n])\s*")


def are_lists(texts: list[str]) -> bool:
    """Many cells have several items, and the items come up again in other company."""
    lists = [parts for parts in map(SEPARATORS.split, texts[:2000]) if len(parts) > 1]
    items = [part for parts in lists for part in parts]
    short = sum(map(len, items)) < 30 * len(items)
    return 5 * len(lists) >= min(len(texts), 2000) and short and len(set(items)) < 0.8 * len(items)


def are_amounts(texts: list[str]) -> bool:
    """Such as "4.5 million" and "1:02:33"."""
    return 2 * sum(map(bool, map(AMOUNT.match, texts))) > len(texts)


def are_full_names(texts: list[str]) -> bool:
    """Two or three words with capitals, and seldom the same twice."""
    named = {
        text for text in texts if 2 <= len(words := text.split()) <= 3 and all(word[0].isupper() for word in words)
    }
    return 3 * len(named) > 2 * len(texts) > 0
