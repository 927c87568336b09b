"""A draft never runs as an answer. It only picks out a reading that the disposer accepts, and that has no rival."""

from contextlib import suppress
from functools import cached_property
from itertools import islice

from veridic.reasoning.checks.cases import Objection
from veridic.reasoning.compounds import answering_all
from veridic.reasoning.emitting.accounting import mismatch, relations_of, unworded
from veridic.reasoning.emitting.arranging import accepted, arranged
from veridic.reasoning.emitting.ordering import Ordering
from veridic.reasoning.emitting.slots import Slots
from veridic.reasoning.outcomes import Outcome
from veridic.reasoning.reader import Verdict
from veridic.reasoning.refusing.diagnosis import guessed_at, programs, troubled_spans
from veridic.reasoning.refusing.suggesting import Suggester
from veridic.reasoning.replies import Guess, Suggestion
from veridic.reasoning.requests import Request
from veridic.vm.printer import show
from veridic.vm.refusals import Refused
from veridic.vm.syntax import Node

MOST_COMPARED = 60
UNSHOWN = "The question's words do not show that this is what it asks."


class Judge:
    """What the drafts for one question come to."""

    def __init__(self, request: Request) -> None:
        self.request, self.pipeline, self.view = request, request.pipeline, request.view
        self.question, self.slots = request.marked, Slots(request.marked, request.view)
        self.unknown = troubled_spans(self.question)
        self.likely: list[Guess] = []
        """Drafts that the disposer would accept, but for an unknown word, a rival or the order of the words."""
        self.doubtful: list[Guess] = []
        """Drafts that speak of the right relations, and are no reading."""

    def judged(self, written: str) -> Outcome | str | None:
        """The outcome; or an objection; or None where no revision could do better.

        An objection is about the question and the schema. What the draft comes to on the facts is never told.
        """
        try:
            draft = self.slots.parsed(written)
            filled = self.slots.filled(draft, self.request.manifest)
        except Refused as refused:
            return refused.text
        if objection := mismatch(draft, filled[0], self.slots):
            return objection
        rivals = accepted(self.verdicts)
        same = [each.program for each in rivals if any(self.agree(each.program, other) for other in filled)]
        in_order = (Ordering(each.reading.root, self.question).is_kept for each in self.sound)
        if same and len(rivals) == 1 and any(in_order):
            if self.request.trace:
                self.request.trace.judged(self.sound, self.question, self.pipeline.sorts)
            with suppress(Refused):
                return answering_all(self.question, self.request.decide(self.question, self.sound))
        self.likely = self.supposing(filled) if self.unknown else list(map(Guess, same))
        if self.likely:
            return None
        self.doubtful += (Guess(each, supposed=guessed_at(self.question)) for each in filled)
        return self.objection_to(filled[0])

    @cached_property
    def verdicts(self) -> list[Verdict]:
        with suppress(Refused):
            return [] if self.unknown else arranged(self.question, self.pipeline.reader)
        return []

    @property
    def sound(self) -> list[Verdict]:
        return [each for each in self.verdicts if not isinstance(each.judged, Objection)]

    def agree(self, one: Node, other: Node) -> bool:
        """They follow the same relations to the same answers, however each is spelt."""
        if one == other or relations_of(one, self.view) != relations_of(other, self.view):
            return one == other
        first, second = map(self.request.yielded, (one, other))
        return bool(first and second and sorted(first.answers) == sorted(second.answers))

    def supposing(self, filled: list[Node]) -> list[Guess]:
        """The readings that the draft would be, if the unknown words meant what it takes them for."""
        suggester = Suggester(self.question, self.pipeline.reader, lambda: self.pipeline.likeness)
        meant = unworded(filled[0], self.question, self.view) or sorted(relations_of(filled[0], self.view))
        guesses = suggester.as_wordings(self.unknown, meant)
        return next(([each] for each in guesses if any(self.agree(each.program, other) for other in filled)), [])

    def objection_to(self, program: Node) -> str:
        """The disposer's, to a reading with the same relations."""
        relations = relations_of(program, self.view)
        for verdict in [*(self.request.rejected or ()), *self.verdicts][:MOST_COMPARED]:
            if isinstance(verdict.judged, Objection) and not verdict.judged.quotes_facts:
                compiled = programs(self.question, self.pipeline.reader, [verdict.reading])
                if any(relations_of(each.program, self.view) == relations for each in compiled):
                    return self.slots.without_names(verdict.judged.text)
        return UNSHOWN

    def offered(self, guesses: list[Guess]) -> dict[str, Suggestion]:
        """The first that runs and gives something, by its program."""
        sound = (each for each in guesses if self.request.may_offer(each) and self.request.yielded(each.program))
        return {show(each.program): self.request.suggestion(each.program, each.supposed) for each in islice(sound, 1)}
