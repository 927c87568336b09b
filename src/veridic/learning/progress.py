"""Telling how far a long piece of work has come."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Progress = Callable[[str, float], None]
"""Takes the present stage, and the share of the work that is done."""


def unwatched(stage: str, share: float) -> None:
    """The progress of work that nobody follows."""


def within(progress: Progress, start: float, end: float) -> Progress:
    """For a part of the work."""
    return lambda stage, share: progress(stage, start + (end - start) * share)


def watched(items: Sequence[Item], progress: Progress, stage: str, start: float, end: float) -> Iterator[Item]:
    for at, item in enumerate(items):
        within(progress, start, end)(stage, at / len(items))
        yield item
