"""What a check is given, and what it may give."""

from collections.abc import Iterator

from msgspec import Struct

from veridic.language.marks import Mark, Question
from veridic.language.sorts import Sorts
from veridic.reasoning.grounding.bridges import Bridges
from veridic.reasoning.readings import Branch, Part, Reading
from veridic.vm.refusals import Reason


class Objection(Struct, frozen=True):
    reason: Reason
    text: str
    quotes_facts: bool = False
    """Then it is for the asker, and never sent to a model."""


class Case(Struct, frozen=True):
    """A reading, and all that it is judged against."""

    question: Question
    reading: Reading
    parts: list[Part]
    sorts: Sorts
    bridges: Bridges

    def words(self, mark: Mark) -> str:
        return self.question.words(mark.start, mark.end)

    def branches(self) -> Iterator[tuple[Part, Branch]]:
        return ((part, branch) for part in self.parts for branch in part.branches)
