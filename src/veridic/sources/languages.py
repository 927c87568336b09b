"""Which of a source's texts are wanted, where it has them in several languages."""

from collections.abc import Callable, Collection
from typing import TypeVar

Text = TypeVar("Text")
LANGUAGES = ("en", "mul")
"""`mul` tags a name that is the same in many languages, often in place of an English one."""


def is_english(tag: str) -> bool:
    """A text with no tag may be."""
    return not tag or tag.lower().partition("-")[0] in LANGUAGES


def in_one_language(texts: Collection[Text], tag_of: Callable[[Text], str]) -> list[Text] | None:
    """The others are translations. None where there are several languages, and no English."""
    english = [each for each in texts if is_english(tag_of(each))]
    return english or (list(texts) if len(set(map(tag_of, texts))) < 2 else None)
