"""The one path from a question or a program to a reply, on one pinned view."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from veridic.facts.values import Kind
from veridic.facts.view import View
from veridic.language.grammar_words import language
from veridic.language.lexicon import Lexicon
from veridic.language.marks import Question
from veridic.language.phrasing import Phrasing
from veridic.language.sorts import Sorts
from veridic.reasoning.compiling.answers import Compiled
from veridic.reasoning.conflicts import check_agreement, rival_sources
from veridic.reasoning.outcomes import Namesakes, Outcome, Trial
from veridic.reasoning.reader import Reader, Verdict
from veridic.reasoning.replies import LISTED_FACTS, Reply, Suggestion
from veridic.reasoning.tracing import Trace
from veridic.vm import machine
from veridic.vm.machine import Suspension
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Reason, Refused
from veridic.vm.results import Result
from veridic.vm.syntax import Node

LONGEST_QUESTION = 2000
MOST_SUGGESTIONS = 3
MOST_CANDIDATES = 10


class Declined(Refused):
    """A refusal with readings to offer."""

    def __init__(self, reason: Reason, text: str, suggestions: Sequence[Suggestion]) -> None:
        super().__init__(reason, text)
        self.suggestions = list(suggestions)


class Pipeline:
    """What is worked out once for a view, and serves every request on it."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.lexicon = Lexicon(view, language())
        self.sorts = Sorts(self.lexicon)
        self.phrasing = Phrasing(self.sorts)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.sorts)

    def ask(self, text: str, manifest: Manifest, explain: bool = False) -> Reply:
        request = Request(self, manifest, text, explain)
        try:
            return request.answered(request.read(), "unique")
        except Refused as refused:
            return request.refused(refused)

    def run(self, text: str, manifest: Manifest, choices: Sequence[int] = (), explain: bool = False) -> Reply:
        request = Request(self, manifest, None, explain)
        try:
            return request.answered(request.resumed(parse(text), list(choices)), "chosen")
        except Refused as refused:
            return request.refused(refused)


class Request:
    def __init__(self, pipeline: Pipeline, manifest: Manifest, question: str | None, explain: bool) -> None:
        self.pipeline, self.manifest, self.question = pipeline, manifest, question
        self.view, self.phrasing = pipeline.view, pipeline.phrasing
        self.trace = Trace(question or "a program", self.phrasing) if explain else None

    def execute(self, program: Node) -> Result:
        result = machine.run(program, self.view, self.manifest)
        assert isinstance(result, Result)
        return result

    def resumed(self, program: Node, choices: list[int]) -> Outcome:
        """Run a program, answering each `ask` in it with the next choice, counted from 1."""
        while isinstance(result := machine.run(program, self.view, self.manifest), Suspension):
            offered = [result.resume(candidate) for candidate in result.candidates]
            if not choices:
                things = all(candidate.op == "thing" for candidate in result.candidates)
                reason = Reason.AMBIGUOUS_ENTITY if things else Reason.AMBIGUOUS_READING
                raise Declined(
                    reason, "The program waits for a choice among these.", list(map(self.suggestion, offered))
                )
            if not 1 <= (choice := choices.pop(0)) <= len(offered):
                raise Refused(
                    Reason.INVALID_PROGRAM, f"There is no candidate {choice}: the program offers {len(offered)}."
                )
            program = offered[choice - 1]
        if choices:
            raise Refused(Reason.INVALID_PROGRAM, "There are more choices than the program asks for.")
        if self.trace:
            self.trace.ran(None, Outcome(program, result))
        return Outcome(program, result)

    def read(self) -> Outcome:
        text, reader = self.question or "", self.pipeline.reader
        if len(text) > LONGEST_QUESTION:
            raise Refused(
                Reason.OVER_BUDGET, f"The question has {len(text):,} characters, and the limit is {LONGEST_QUESTION:,}."
            )
        question = reader.marker.mark(text)
        try:
            verdicts = reader.read(question)
        except RecursionError:
            raise Refused(Reason.OVER_BUDGET, "The question is nested too deeply. Ask it in smaller parts.") from None
        if self.trace:
            self.trace.judged(verdicts, question, reader.sorts)
        if any(isinstance(verdict.judged, Compiled) for verdict in verdicts):
            return self.decide(question, verdicts)
        from veridic.reasoning.diagnosis import diagnose

        diagnosis = diagnose(question, reader, verdicts)
        raise Declined(diagnosis.reason, diagnosis.text, self.offers(diagnosis.programs))

    def decide(self, question: Question, verdicts: list[Verdict]) -> Outcome:
        """Only the readings that tie for first run. Empty ones drop out, and the rest must agree."""
        outcomes, refusals = [], []
        tied = {
            verdict.judged.program: verdict for verdict in reversed(verdicts) if isinstance(verdict.judged, Compiled)
        }
        for verdict in reversed(tied.values()):
            assert isinstance(verdict.judged, Compiled)
            try:
                outcome = Trial(question, verdict.reading, self.pipeline.reader.sorts, self.execute).outcome(
                    verdict.judged
                )
            except Namesakes as namesakes:
                raise self.tell_apart(namesakes) from None
            except Refused as refused:
                refusals.append(refused)
                continue
            outcomes.append(outcome)
            if self.trace:
                self.trace.ran(verdict.reading, outcome)
        spoken = [outcome for outcome in outcomes if outcome.result.answers]
        settled = [each for each in spoken if self.view.tables and each.result.type.kind is Kind.BOOLEAN]
        spoken = settled or [outcome for outcome in spoken if outcome.result.fact_count] or spoken
        grave = [
            refused
            for refused in refusals
            if refused.reason not in (Reason.FALSE_PREMISE, Reason.NO_SUCH_FACT, Reason.TYPE_MISMATCH)
        ]
        if grave or (refusals and not spoken):
            raise (grave or refusals)[0]
        if len(spoken) > 1 and len({frozenset(outcome.result.answers) for outcome in spoken}) > 1:
            if clash := rival_sources([outcome.result for outcome in spoken], self.pipeline.lexicon):
                raise clash
            offered = [self.suggestion(outcome.program) for outcome in spoken[:MOST_CANDIDATES]]
            named = [frozenset(node for node in each.program.walk() if node.op == "thing") for each in spoken]
            if len(set(named)) > 1:
                raise Declined(
                    Reason.AMBIGUOUS_ENTITY, "A name in that fits several things. Say which you mean.", offered
                )
            raise Declined(
                Reason.AMBIGUOUS_READING, "That can be read in more than one way, with different answers.", offered
            )
        return (spoken or outcomes)[0]

    def tell_apart(self, namesakes: Namesakes) -> Declined:
        shown = dict(list(namesakes.programs.items())[:MOST_CANDIDATES])
        marks = self.phrasing.distinguished(list(shown))
        offered = [Suggestion(self.phrasing.words(program, names=marks), show(program)) for program in shown.values()]
        text = f"More than one thing is called '{namesakes.text}': {'; '.join(marks.values())}. Say which you mean."
        return Declined(Reason.AMBIGUOUS_ENTITY, text, offered)

    def suggestion(self, program: Node) -> Suggestion:
        return Suggestion(self.phrasing.words(program), show(program))

    def offers(self, programs: Iterable[Node]) -> list[Suggestion]:
        """The first few that run and give something."""
        offered = []
        for program in dict.fromkeys(programs):
            try:
                offered += [self.suggestion(program)] if self.execute(program).answers else []
            except Refused:
                continue
            if len(offered) == MOST_SUGGESTIONS:
                break
        return offered

    def nothing_found(self, outcome: Outcome) -> Declined:
        """Name the first hop that found nothing, and offer the relations beside it."""
        from veridic.reasoning.diagnosis import neighbours

        gap = next((hop for hop in outcome.result.hops if hop.shared and hop.sources and not hop.facts), None)
        text = f"The facts do not record {self.phrasing.words(gap.node if gap else outcome.program)}."
        if outcome.result.type.kind is Kind.BOOLEAN and not gap:
            text = f"The facts do not settle whether {self.phrasing.words(outcome.program)}."
        source = list(self.view.thing(gap.node.args[0].word)) if gap and gap.node.args[0].op == "thing" else []
        nearby = neighbours(outcome.program, gap.node, source, self.pipeline.reader) if gap and source else ()
        return Declined(Reason.NO_SUCH_FACT, text, self.offers(nearby))

    def answered(self, outcome: Outcome, basis: str) -> Reply:
        result = outcome.result
        if not result.answers:
            raise self.nothing_found(outcome)
        check_agreement(result, self.pipeline.lexicon)
        reading = self.phrasing.words(outcome.program, several=len(result.answers) > 1)
        text = self.phrasing.sentence(outcome.program, reading, result)
        return Reply(
            status="answered",
            question=self.question,
            answers=result.answers,
            text=text,
            reading=reading,
            program=show(outcome.program),
            facts=result.facts(LISTED_FACTS),
            fact_count=result.fact_count,
            unchecked=outcome.unchecked,
            basis=basis,
            snapshot=self.view.snapshot,
            events=self.trace.closed(text) if self.trace else [],
        )

    def refused(self, refused: Refused) -> Reply:
        return Reply(
            status="refused",
            question=self.question,
            reason=refused.reason,
            text=refused.text,
            suggestions=refused.suggestions if isinstance(refused, Declined) else [],
            snapshot=self.view.snapshot,
            events=self.trace.closed(f"{refused.reason}: {refused.text}") if self.trace else [],
        )
