"""A second walk is watched: its words mean only what the search allows, and all that it runs is kept."""

from collections.abc import Callable, Set

from msgspec import Struct, field
from msgspec.structs import replace

from veridic.language.marks import WORDINGS, Mark, Question
from veridic.reasoning.outcomes import Outcome


class Watch(Struct):
    may_mean: Callable[[int], bool]
    """Of a thing."""
    hidden: Set[str]
    """The relations that no word means."""
    outcomes: list[Outcome] = field(default_factory=list)

    def narrowed(self, question: Question) -> Question:
        for here in question.marks:
            for tag in here.keys() & {"name", *WORDINGS}:
                if kept := list(filter(None, map(self.name if tag == "name" else self.wording, here.pop(tag)))):
                    here[tag] = kept
        return question

    def name(self, mark: Mark) -> Mark | None:
        things = {term: closeness for term, closeness in mark.value.things.items() if self.may_mean(term)}
        return replace(mark, value=replace(mark.value, things=things)) if things else None

    def wording(self, mark: Mark) -> Mark:
        entries = tuple(each for each in mark.value.entries if self.hidden.isdisjoint(name for name, _ in each.path))
        return mark if entries == mark.value.entries else replace(mark, value=replace(mark.value, entries=entries))
