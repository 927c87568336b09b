"""A second walk is watched: its names mean only what the search has resolved them to, and all that it runs is kept."""

from collections.abc import Callable

from msgspec import Struct, field
from msgspec.structs import replace

from veridic.language.marks import Question
from veridic.reasoning.outcomes import Outcome


class Watch(Struct):
    may_mean: Callable[[int], bool]
    outcomes: list[Outcome] = field(default_factory=list)

    def narrowed(self, question: Question) -> Question:
        for here in (each for each in question.marks if "name" in each):
            kept = (
                (mark, {t: c for t, c in mark.value.things.items() if self.may_mean(t)}) for mark in here.pop("name")
            )
            if names := [replace(mark, value=replace(mark.value, things=things)) for mark, things in kept if things]:
                here["name"] = names
        return question
