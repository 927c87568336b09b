"""One request: from its words to the outcome of the one reading that holds, or to a refusal with readings to offer."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING

from msgspec.structs import replace

from veridic.brains.preferring import preferred
from veridic.facts.values import Kind
from veridic.language.marking.preambles import without_preamble
from veridic.language.marks import Question
from veridic.reasoning.compiling.answers import Compiled
from veridic.reasoning.compounds import answering_all, compounds
from veridic.reasoning.conflicts import rival_sources
from veridic.reasoning.effort import CHARACTER, Effort
from veridic.reasoning.learnt.kinship import pair_in, relating
from veridic.reasoning.outcomes import MOST_CANDIDATES, Namesakes, Outcome, Trial
from veridic.reasoning.reader import Verdict
from veridic.reasoning.replies import Guess, Reply, Suggestion
from veridic.reasoning.tracing import Trace
from veridic.vm import machine
from veridic.vm.machine import Suspension
from veridic.vm.manifest import Budget, Manifest
from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Reason, Refused
from veridic.vm.results import Result
from veridic.vm.syntax import Node

if TYPE_CHECKING:
    from veridic.reasoning.pipeline import Pipeline

LONGEST_QUESTION = 2000
MOST_SUGGESTIONS = 3
MOST_TRIED = 24
UNREAD = "unread"
SLIGHT = (Reason.FALSE_PREMISE, Reason.NO_SUCH_FACT, Reason.TYPE_MISMATCH)
"""A tied reading that is refused for one of these drops out of the tie."""


class Declined(Refused):
    """A refusal with readings to offer."""

    def __init__(self, reason: Reason, text: str, suggestions: Sequence[Suggestion]) -> None:
        super().__init__(reason, text)
        self.suggestions = list(suggestions)


class Unread(Refused):
    """The disposer accepted no reading."""

    def __init__(self, verdicts: list[Verdict]) -> None:
        first = next((verdict.judged for verdict in verdicts if not isinstance(verdict.judged, Compiled)), None)
        super().__init__(
            first.reason if first else Reason.UNEXPLAINED_WORDS,
            first.text if first else "I can't account for all of its words.",
        )
        self.verdicts = verdicts


class Doubted(Refused):
    """Readings were accepted, and something that they take for granted does not hold."""

    def __init__(self, reason: Reason, text: str, programs: list[Node]) -> None:
        super().__init__(reason, text)
        self.programs = programs


class Request:
    def __init__(
        self, pipeline: "Pipeline", manifest: Manifest, question: str | None, explain: bool, suggesting: bool = True
    ) -> None:
        self.tried = MOST_TRIED * suggesting
        self.pipeline, self.manifest, self.question = pipeline, manifest, question
        self.view, self.phrasing = pipeline.view, pipeline.phrasing
        self.trace = Trace(question or "a program", self.phrasing) if explain else None
        self.programs: list[Node] = []
        """Those of the readings that came first."""
        self.rivals: list[list[Outcome]] = []
        """What those came to, by their answers, where they differed."""
        self.rejected: list[Verdict] | None = None
        """The disposer's verdicts, where the question has no reading."""
        self.offered: list[Guess] = []
        self.most_offered = MOST_SUGGESTIONS
        self.effort = Effort()
        """For all of it: the question, its parts, and the suggestions."""

    @cached_property
    def whole(self) -> Question:
        return self.pipeline.mark(self.question or "")

    @cached_property
    def marked(self) -> Question:
        return without_preamble(self.whole, self.pipeline.mark)

    def mark(self, part: str) -> Question:
        self.effort.spend(CHARACTER * len(part))
        return self.pipeline.mark(part)

    def without_suggestions(self) -> "Request":
        other = Request(self.pipeline, self.manifest, self.question, bool(self.trace), suggesting=False)
        other.whole, other.marked = self.whole, self.marked
        return other

    def standing(self, reply: Reply) -> str:
        """Why the reader refused: the plan of its reading where that found nothing, and else that it had none."""
        from veridic.reasoning.learnt.episodes import plan_of

        empty = self.programs if reply.reason is Reason.NO_SUCH_FACT else ()
        return min((show(plan_of(each)) for each in empty), default=UNREAD)

    def execute(self, program: Node) -> Result:
        return self.pipeline.seen(Outcome(program, self.result_of(program))).result

    def result_of(self, program: Node) -> Result:
        result = machine.run(program, self.view, self.manifest)
        assert isinstance(result, Result)
        return result

    def yielded(self, program: Node) -> Result | None:
        """None where it is refused, or gives nothing."""
        try:
            result = self.result_of(program)
        except Refused:
            return None
        return result if result.answers else None

    def given(self, program: Node) -> Outcome:
        """Of a program that no reading stands behind."""
        return self.traced(Outcome(program, self.execute(program)))

    def traced(self, outcome: Outcome) -> Outcome:
        if self.trace:
            self.trace.ran(None, outcome)
        return outcome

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
        """As one question; failing that, as one that was confirmed, as a profile, as two, or as arithmetic."""
        text = self.question or ""
        if len(text) > LONGEST_QUESTION:
            raise Refused(
                Reason.OVER_BUDGET, f"The question has {len(text):,} characters, and the limit is {LONGEST_QUESTION:,}."
            )
        question, pipeline = self.marked, self.pipeline
        self.effort.spend(CHARACTER * len(text))
        if pair := pair_in(text, self.mark, pipeline.sorts):
            budget = Budget(self.manifest.row_budget(self.view.size))
            return relating(pair, pipeline.rules, pipeline.sorts, budget, self.given)
        if any("?" in token.gap for token in question.tokens) and (both := self.compound(question)):
            return both
        try:
            outcome = answering_all(question, self.understand(question))
        except Refused as refused:
            if found := (
                self.confirmed(self.whole)
                or (isinstance(refused, Unread) and self.profile(question))
                or self.compound(question)
                or self.calculated(isinstance(refused, Unread))
            ):
                return found
            raise self.posed() or self.explained(question, refused) from None
        if outcome.result.answers:
            return outcome
        if found := self.confirmed(self.whole) or self.profile(question) or self.calculated(False):
            return found
        raise self.nothing_found(outcome, self.chains(question))

    def understand(self, question: Question) -> Outcome:
        """An episode of the same shape proposes first. One of a like shape only settles a tie."""
        reader, memory = self.pipeline.reader, self.pipeline.memory
        verdicts = reader.read(question, self.effort)
        lesson, verdicts = memory.guided(question, verdicts, reader, self.effort) if memory else (None, verdicts)
        if self.trace:
            self.trace.judged(verdicts, question, reader.sorts)
        if not any(isinstance(verdict.judged, Compiled) for verdict in verdicts):
            raise Unread(verdicts)
        outcome = self.decide(question, verdicts)
        basis = "chosen" if lesson and lesson.number > 0 else "ranked"
        return replace(outcome, lessons=[*outcome.lessons, lesson], basis=basis) if lesson else outcome

    def confirmed(self, question: Question) -> Outcome | None:
        """The program that the user chose for these very words."""
        lesson = self.pipeline.memory and self.pipeline.memory.confirmed(question)
        try:
            outcome = lesson and self.given(parse(lesson.program))
        except Refused:
            return None
        return (
            replace(outcome, lessons=[lesson], basis="chosen")
            if lesson and outcome and outcome.result.answers
            else None
        )

    def profile(self, question: Question) -> Outcome | None:
        from veridic.reasoning.profiles import profiles

        name, programs = profiles(question, self.mark, self.pipeline.sorts)
        if len(programs) > 1:
            raise self.tell_apart(Namesakes(name, programs))
        outcome = next(map(self.given, programs.values()), None)
        aliases = [lesson for _, lesson in question.lessons if lesson.kind == "name"]
        return replace(outcome, lessons=aliases) if outcome and outcome.result.answers else None

    def calculated(self, over_facts: bool) -> Outcome | None:
        from veridic.reasoning.problems.calculating import calculated

        return calculated(self, over_facts)

    def posed(self) -> Refused | None:
        from veridic.reasoning.problems.posing import refusal_of

        return refusal_of(self.whole)

    def compound(self, question: Question) -> Outcome | None:
        found = dict(compounds(question, self.mark, self.understand, self.pipeline.sorts))
        if not found:
            return None
        self.effort.spend(0)  # a way to read it that was cut short might have disagreed
        outcome = self.agreed(list(map(self.given, found)))
        parts = found[outcome.program]
        unchecked, lessons = (
            [each for part in parts for each in getattr(part, field)] for field in ("unchecked", "lessons")
        )
        return replace(outcome, unchecked=unchecked, lessons=lessons)

    def decide(self, question: Question, verdicts: list[Verdict]) -> Outcome:
        """Only the readings that tie for first run. Empty ones drop out, and the rest must agree."""
        outcomes, refusals = [], []
        tied = {
            verdict.judged.program: verdict for verdict in reversed(verdicts) if isinstance(verdict.judged, Compiled)
        }
        self.programs = list(tied)
        for verdict in reversed(tied.values()):
            assert isinstance(verdict.judged, Compiled)
            try:
                outcome = Trial(question, verdict.reading, self.pipeline.sorts, self.execute).outcome(verdict.judged)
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
        grave = [refused for refused in refusals if refused.reason not in SLIGHT]
        if grave or (refusals and not spoken):
            first = (grave or refusals)[0]
            raise Doubted(first.reason, first.text, list(tied)) if first.reason is not Reason.OVER_BUDGET else first
        outcome = self.settled(spoken) or self.agreed(spoken or outcomes[:1])
        if any(each.gaps for each in outcome.lessons):
            from veridic.reasoning.learnt.gaps import check_decided

            check_decided(outcome, self.execute)
        return outcome

    def settled(self, spoken: list[Outcome]) -> Outcome | None:
        """By the brain's preferences, where readings that tie give different answers."""
        rivals: dict[frozenset[str], list[Outcome]] = {}
        for outcome in spoken:
            rivals.setdefault(frozenset(outcome.result.answers), []).append(outcome)
        self.rivals = list(rivals.values()) if len(rivals) > 1 else []
        found = preferred([[each.program for each in own] for own in self.rivals], self.pipeline.brain.preferences)
        if not found:
            return None
        induced = [f"this reading before the others that tie, from {found[1]:,} examples"]
        return replace(
            self.rivals[found[0]][0], basis="ranked", induced=induced, confidence=(found[1] + 1) / (found[1] + 2)
        )

    def agreed(self, spoken: list[Outcome]) -> Outcome:
        if len({frozenset(outcome.result.answers) for outcome in spoken}) == 1:
            return spoken[0]
        if clash := rival_sources([outcome.result for outcome in spoken], self.pipeline.lexicon):
            raise clash
        differing = {frozenset(outcome.result.answers): outcome for outcome in reversed(spoken)}
        programs = [each.program for each in spoken if each in differing.values()][:MOST_SUGGESTIONS]
        names = self.phrasing.by_table(programs)
        offered = [Suggestion(self.phrasing.words(each, names), show(each)) for each in programs]
        if len({frozenset(node for node in each.program.walk() if node.op == "thing") for each in spoken}) > 1:
            raise Declined(Reason.AMBIGUOUS_ENTITY, "A name in that fits several things. Say which you mean.", offered)
        raise Declined(
            Reason.AMBIGUOUS_READING, "That can be read in more than one way, with different answers.", offered
        )

    def tell_apart(self, namesakes: Namesakes) -> Declined:
        shown = dict(list(namesakes.programs.items())[:MOST_CANDIDATES])
        marks = self.phrasing.distinguished(list(shown))
        offered = [Suggestion(self.phrasing.words(program, names=marks), show(program)) for program in shown.values()]
        text = f"More than one thing is called '{namesakes.text}': {'; '.join(marks.values())}. Say which you mean."
        return Declined(Reason.AMBIGUOUS_ENTITY, text, offered)

    def explained(self, question: Question, refused: Refused) -> Refused:
        """With its true cause, and the way forward."""
        from veridic.reasoning.refusing.diagnosis import diagnose
        from veridic.reasoning.refusing.suggesting import Suggester

        if isinstance(refused, Doubted):
            return self.offering(
                refused.reason, refused.text, chain(map(Guess, refused.programs), self.chains(question))
            )
        if not isinstance(refused, Unread):
            return (
                refused
                if refused.reason is not Reason.OVER_BUDGET
                else self.offering(refused.reason, refused.text, self.chains(question))
            )
        suggester = Suggester(question, self.pipeline.reader, lambda: self.pipeline.likeness, self.effort)
        found = diagnose(question, refused.verdicts, suggester)
        if found.reason is Reason.NOT_A_QUESTION:
            return Refused(found.reason, found.text)
        self.rejected, guesses = refused.verdicts, iter(found.guesses)
        guesses = chain(islice(guesses, 1), self.chains(question), guesses)
        return self.offering(found.reason, found.text, filter(self.may_offer, guesses))

    def may_offer(self, guess: Guess) -> bool:
        """Not with a relation that one of the question's words was taught not to mean."""
        denials = (each for _, each in self.marked.lessons if each.kind == "denial")
        denied = {name for each in denials for target in each.targets for name, _ in target.path}
        return denied.isdisjoint(node.word for node in guess.program.walk())

    def chains(self, question: Question) -> Iterator[Guess]:
        if self.view.holders:
            from veridic.reasoning.refusing.diagnosis import guessed_at
            from veridic.reasoning.refusing.walking import chains

            found = chains(question, self.pipeline.sorts, self.pipeline.likeness)
            yield from (Guess(program, supposed=guessed_at(question)) for program in found)

    def suggestion(self, program: Node, supposed: Sequence[str] = ()) -> Suggestion:
        return Suggestion(self.phrasing.supposing(self.phrasing.words(program), supposed), show(program))

    def offering(self, reason: Reason, text: str, guesses: Iterable[Guess]) -> Declined:
        """The first few that run and give something, but not the same from the same relations twice."""
        offered: dict[object, Guess] = {}
        for guess in islice(guesses, self.tried):
            if result := self.yielded(guess.program):
                offered.setdefault((frozenset(result.answers), frozenset(result.support)), guess)
            if len(offered) == self.most_offered:
                break
        self.offered = list(offered.values())
        return Declined(reason, text, [self.suggestion(each.program, each.supposed) for each in self.offered])

    def nothing_found(self, outcome: Outcome, others: Iterable[Guess] = ()) -> Declined:
        """Name the first hop that found nothing, and offer the relations beside it."""
        from veridic.reasoning.refusing.suggesting import neighbours

        gap = next((hop for hop in outcome.result.hops if hop.shared and hop.starts and not hop.facts), None)
        text = f"The facts do not record {self.phrasing.words(gap.node if gap else outcome.program)}."
        if outcome.result.type.kind is Kind.BOOLEAN and not gap:
            text = f"The facts do not settle whether {self.phrasing.words(outcome.program)}."
        source = list(self.view.thing(gap.node.args[0].word)) if gap and gap.node.args[0].op == "thing" else []
        nearby = neighbours(outcome.program, gap.node, source, self.pipeline.reader) if gap and source else ()
        return self.offering(Reason.NO_SUCH_FACT, text, chain(map(Guess, nearby), others))
