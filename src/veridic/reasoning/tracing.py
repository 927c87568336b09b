"""The events of one request, each with its parent: question, readings, verdicts, hops, facts and reply."""

from veridic.language.marks import Question
from veridic.language.phrasing import Phrasing
from veridic.language.sorts import Sorts
from veridic.reasoning.compiling.answers import Compiled, compile_reading
from veridic.reasoning.outcomes import Outcome
from veridic.reasoning.reader import Verdict
from veridic.reasoning.readings import Reading
from veridic.reasoning.replies import Event
from veridic.vm.printer import show
from veridic.vm.refusals import Refused

MOST_REJECTED = 6
FACTS_A_HOP = 5
ROOT = 1


class Trace:
    def __init__(self, asked: str, phrasing: Phrasing) -> None:
        self.phrasing = phrasing
        self.events = [Event(ROOT, None, "question", asked)]
        self.verdicts: dict[Reading | None, int] = {}

    def add(self, parent: int, kind: str, text: str) -> int:
        self.events.append(Event(len(self.events) + 1, parent, kind, text))
        return len(self.events)

    def judged(self, verdicts: list[Verdict], question: Question, sorts: Sorts) -> None:
        seen: dict[tuple[str, str], int] = {}
        for verdict in verdicts:
            judged = verdict.judged
            if isinstance(judged, Compiled):
                said = self.phrasing.words(judged.program), "accepted"
            elif len(seen) < MOST_REJECTED:
                said = (
                    self.rejected_words(verdict.reading, question, sorts),
                    f"rejected, {judged.reason}: {judged.text}",
                )
            else:
                continue
            if said not in seen:
                seen[said] = self.add(self.add(ROOT, "reading", said[0]), "verdict", said[1])
            self.verdicts[verdict.reading] = seen[said]

    def drafted(self, model: str, draft: str, objection: str) -> None:
        self.add(self.add(ROOT, "reading", f"drafted by {model}: {draft}"), "verdict", f"rejected: {objection}")

    def rejected_words(self, reading: Reading, question: Question, sorts: Sorts) -> str:
        try:
            return self.phrasing.words(compile_reading(reading, question, sorts).program)
        except Refused:
            return "a reading that no program expresses"

    def ran(self, reading: Reading | None, outcome: Outcome) -> None:
        """A program that was given has no reading but its own."""
        if reading is None:
            self.verdicts[None] = self.add(
                self.add(ROOT, "reading", self.phrasing.words(outcome.program)), "verdict", "verified"
            )
        result = outcome.result
        support = dict(result.first_facts(FACTS_A_HOP, each=True))
        for hop in result.hops:
            step = show(hop.node).removeprefix(show(hop.node.args[0]))
            event = self.add(self.verdicts[reading], "hop", f"{step} from {len(hop.starts):,}: {hop.facts:,} found")
            relation = result.view.relation(hop.node.word)
            for fact in result.view.cite(relation, support.pop(relation)) if relation in support else ():
                self.add(event, "fact", f"{fact.subject} | {fact.relation} | {fact.object}  ({fact.source})")

    def closed(self, text: str) -> list[Event]:
        self.add(ROOT, "reply", text)
        return self.events
