"""What a check is given, and what it may give."""

from typing import TypeVar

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
    branches: list[tuple[Part, Branch]]
    sorts: Sorts
    bridges: Bridges

    def words(self, mark: Mark) -> str:
        return self.question.words(mark.start, mark.end)

    def named_tables(self) -> set[str]:
        """Those of the rows that the reading names, and "" if it names anything else."""
        return {table for part in self.parts if part.things for table in self.sorts.bearers(part.things).tables}

    def unaccounted(self, mark: Mark) -> Objection:
        return Objection(Reason.UNEXPLAINED_WORDS, f"I can't account for '{self.words(mark)}' here.")

    def unrecorded(self, mark: Mark) -> Objection:
        return Objection(Reason.UNKNOWN_RELATION, f"The facts say nothing of '{self.words(mark)}' here.")


ONE_KEY = "A table of groups has one key. Ask for one at a time."
UNRELATED = Objection(Reason.AMBIGUOUS_READING, "The question does not say how those two are related.")
NOTHING_ASKED = Objection(Reason.UNKNOWN_RELATION, "The question does not say what to find out.")

Check = TypeVar("Check")
OVER_TABLES: set[object] = set()


def over_tables(check: Check) -> Check:
    """Marks a check that can object only where the view has tables, so that it is not run over a graph."""
    OVER_TABLES.add(check)
    return check
