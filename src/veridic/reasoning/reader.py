"""The reader: from a question to the readings that the disposer accepts and that come first."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from veridic.language.marking.marker import Marker
from veridic.language.marks import Question
from veridic.language.sorts import Sorts
from veridic.reasoning.checks.cases import Objection
from veridic.reasoning.compiling.answers import Compiled
from veridic.reasoning.disposer import dispose
from veridic.reasoning.effort import Effort
from veridic.reasoning.grammar.questions import sketches
from veridic.reasoning.grounding.bridges import Bridges
from veridic.reasoning.grounding.grounder import Grounder
from veridic.reasoning.grounding.ways import Ways
from veridic.reasoning.preferences import NAMES, STRUCTURE, cost, structure
from veridic.reasoning.readings import Reading

MOST_JUDGED = 200
LEEWAYS = (0, 1, 5)
ANY_LEEWAY = 100
PLAIN_SEARCHES = 3
FAR_BEHIND = 5 * STRUCTURE
"""Over tables, a reading that is this much less plain than one that was rejected is only a way round the objection."""


class Verdict(Struct, frozen=True):
    reading: Reading
    cost: int
    judged: Compiled | Objection


def searches(question: Question) -> Iterator[tuple[Question, int]]:
    """A reading that breaks up a name, or needs a plain one, comes after all others."""
    if not question.is_covered():
        return
    strict = question.narrowed(strictly=True)
    leeways = (*LEEWAYS[:-1], LEEWAYS[-1] + len(question.tokens) // 8)
    yield from ((strict, leeway) for leeway in leeways)
    loose = question.narrowed(strictly=False)
    yield from ((loose, leeway) for leeway in leeways[1:] if loose.marks != strict.marks)


class Reader:
    def __init__(self, sorts: Sorts) -> None:
        self.sorts, self.lexicon = sorts, sorts.lexicon
        self.marker = Marker(self.sorts)
        self.bridges = Bridges(self.sorts)
        self.ways = Ways(self.sorts, self.bridges)

    def read(self, question: Question, effort: Effort, plainly: bool = False) -> list[Verdict]:
        """The plainest readings are tried first, and the search widens only until one is accepted."""
        verdicts: list[Verdict] = []
        for readings in islice(self.proposals(question, effort), PLAIN_SEARCHES if plainly else None):
            verdicts = list(self.judge(question, readings)) or verdicts
            if any(isinstance(verdict.judged, Compiled) for verdict in verdicts):
                break
        return verdicts

    def every_accepted(self, question: Question, effort: Effort | None = None) -> Iterator[Verdict]:
        """However far behind the best."""
        for readings in self.proposals(question, effort or Effort()):
            for reading in sorted(readings, key=cost)[:MOST_JUDGED]:
                if isinstance(judged := dispose(question, reading, self.bridges), Compiled):
                    yield Verdict(reading, cost(reading), judged)

    def proposals(self, question: Question, effort: Effort) -> Iterator[list[Reading]]:
        """Over tables, the mentions come right after the readings in which every hop has its word."""
        for at, (marked, leeway) in enumerate(searches(question)):
            yield self.propose(marked, leeway, effort)
            if not at and self.lexicon.view.tables:
                yield self.mentions(question, effort)

    def mentions(self, question: Question, effort: Effort) -> list[Reading]:
        from veridic.reasoning.mentions import proposer

        grounder = Grounder(question, self.ways, ANY_LEEWAY, True, effort)
        found = proposer.sketches(question, self.bridges, effort)
        return [Reading(root, each.whether) for each in found for root in grounder.parts(each.root)]

    def propose(self, question: Question, leeway: int, effort: Effort, sound_only: bool = True) -> list[Reading]:
        """The readings whose structure costs no more than the leeway."""
        grounder = Grounder(question, self.ways, leeway, sound_only, effort)
        readings = (
            Reading(root, each.whether)
            for each in sketches(question, leeway, effort)
            for root in grounder.parts(each.root)
        )
        return [reading for reading in readings if structure(cost(reading)) <= leeway]

    def judge(self, question: Question, readings: list[Reading]) -> Iterator[Verdict]:
        """Verdicts in order of preference, up to the last that ties with the first reading accepted."""
        best = first = None
        for price, _, reading in sorted((cost(reading), at, reading) for at, reading in enumerate(readings))[
            :MOST_JUDGED
        ]:
            first = price if first is None else first
            if (best is not None and price > best) or (
                self.lexicon.view.tables and FAR_BEHIND < price - first < NAMES // 2
            ):
                return
            verdict = Verdict(reading, price, dispose(question, reading, self.bridges))
            best = price if isinstance(verdict.judged, Compiled) else best
            yield verdict
