"""The one path from a question or a program to a reply, on one pinned view."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from veridic.brains.brain import EMPTY, Brain
from veridic.certificates.receipts import Taught
from veridic.facts.lessons import Lesson
from veridic.facts.view import View
from veridic.language.grammar_words import language
from veridic.language.lexicon import Lexicon
from veridic.language.marks import Question
from veridic.language.phrasing import Phrasing
from veridic.language.sorts import Sorts
from veridic.language.taught import runs
from veridic.reasoning.conflicts import check_agreement
from veridic.reasoning.effort import Effort
from veridic.reasoning.outcomes import Outcome
from veridic.reasoning.reader import Reader
from veridic.reasoning.replies import LISTED_FACTS, Guess, Reply
from veridic.reasoning.requests import LONGEST_QUESTION, Declined, Request
from veridic.reasoning.watching import Watch
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Reason, Refused
from veridic.vm.relating import Rules

if TYPE_CHECKING:
    from veridic.reasoning.learnt.episodes import Memory
    from veridic.reasoning.learnt.planning import Planner
    from veridic.reasoning.refusing.likeness import Likeness


class Pipeline:
    """What is worked out once for a view, and serves every request on it."""

    def __init__(self, view: View, brain: Brain = EMPTY, taught: Sequence[Lesson] | None = None) -> None:
        """`taught` takes the place of what users have taught in this view."""
        self.view, self.brain = view, brain
        self.is_whole = view.is_whole
        self.lessons = list(map(self.discreet, (*brain.lessons, *(view.lessons if taught is None else taught))))
        self.lexicon = Lexicon(view, language(), self.lessons)
        self.sorts = Sorts(self.lexicon)
        self.phrasing = Phrasing(self.sorts)
        self.watch: Watch | None = None

    def mark(self, text: str) -> Question:
        question = self.reader.marker.mark(text)
        return self.watch.narrowed(question) if self.watch else question

    def seen(self, outcome: Outcome) -> Outcome:
        if self.watch:
            self.watch.outcomes.append(outcome)
        return outcome

    def discreet(self, lesson: Lesson) -> Lesson:
        """Whoever gave a thing another name may have picked it out by what this view hides."""
        if self.is_whole or lesson.owner or lesson.kind != "name":
            return lesson
        things = (term for target in lesson.targets for term in self.view.thing(target.key))
        return replace(lesson, meaning=", ".join(map(self.view.name, things)))

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.sorts)

    @cached_property
    def untaught(self) -> "Pipeline":
        return Pipeline(self.view, taught=()) if self.lessons else self

    @cached_property
    def likeness(self) -> "Likeness":
        from veridic.reasoning.refusing.likeness import Likeness

        return Likeness(self.lexicon)

    @cached_property
    def memory(self) -> "Memory | None":
        episodes = (each for each in self.lessons if each.kind == "episode" and not self.lexicon.taught.is_stale(each))
        if shown := [each for each in episodes if self.is_whole or self.may_quote(each)]:
            from veridic.reasoning.learnt.episodes import Memory

            return Memory(self.view, shown)
        return None

    def may_quote(self, episode: Lesson) -> bool:
        """Not where the view hides what it was about, or a name in the question that someone confirmed."""
        from veridic.reasoning.learnt.episodes import code_of

        if not runs(episode.program, self.view):
            return False
        is_anothers = episode.number > 0 and not episode.owner
        return not is_anothers or episode.code == code_of(self.reader.marker.mark(episode.wording), self.view)

    @cached_property
    def planner(self) -> "Planner | None":
        if not self.brain.plans:
            return None
        from veridic.reasoning.learnt.planning import Planner

        return Planner(self.brain, self.view)

    @cached_property
    def rules(self) -> Rules:
        """A rule answers with the name of a relation, which may be a hidden one."""
        shown = (each for each in self.brain.rules if self.is_whole or self.view.relation(each.gives))
        return {(rule.first, rule.second): rule.gives for rule in shown}

    def ask(
        self, text: str, manifest: Manifest, explain: bool = False, suggesting: bool = True, whole: Effort | None = None
    ) -> Reply:
        request = Request(self, manifest, text, explain, suggesting)
        request.effort.whole = whole
        return self.planned(request) or self.read(request)

    def read(self, request: Request) -> Reply:
        try:
            return self.answered(request, request.read())
        except RecursionError:
            return self.refused(
                request, Refused(Reason.OVER_BUDGET, "The question is nested too deeply. Ask it in smaller parts.")
            )
        except Refused as refused:
            return self.refused(request, refused)

    def planned(self, asked: Request) -> Reply | None:
        """The reader goes first. A plan speaks only after such a refusal as the plan's examples had."""
        if not self.planner or len(asked.question or "") > LONGEST_QUESTION:
            return None
        if not (proposals := self.planner.proposals(asked.marked)):
            return None
        if (reply := self.read(request := asked.without_suggestions())).answers:
            return reply
        with suppress(Refused):
            if outcome := self.planner.outcome(proposals, request.standing(reply), request.yielded):
                return self.answered(request, request.traced(outcome))
        return None

    def run(
        self,
        text: str,
        manifest: Manifest,
        choices: Sequence[int] = (),
        explain: bool = False,
        question: str | None = None,
    ) -> Reply:
        """`question` is the one for which this program was chosen."""
        request = Request(self, manifest, question, explain)
        try:
            return self.answered(request, replace(request.resumed(parse(text), list(choices)), basis="chosen"))
        except Refused as refused:
            return self.refused(request, refused)

    def confirmed(self, text: str, manifest: Manifest) -> Reply | None:
        """The answer of the program that was confirmed for these very words, if there is one."""
        request = Request(self, manifest, text, explain=False)
        outcome = self.memory and request.confirmed(self.reader.marker.mark(text))
        return self.answered(request, outcome) if outcome else None

    def outcome(self, text: str) -> Outcome:
        """What a question comes to, though that be nothing. Raises `Refused`."""
        request = Request(self, Manifest(), text, explain=False)
        return request.understand(self.reader.marker.mark(text))

    def lessons_for(self, text: str, program: str) -> tuple[Lesson, ...]:
        """What would make a refused question read as this one of its suggestions, or as a model's."""
        from veridic.reasoning.refusing.diagnosis import guessed_at, lessons_behind

        request = Request(self, Manifest(), text, explain=False)
        with suppress(Refused):
            request.read()
        drafted = [Guess(parse(program), supposed=guessed_at(request.marked))] * (request.rejected is not None)
        guess = next((guess for guess in (*request.offered, *drafted) if show(guess.program) == program), None)
        return lessons_behind(guess, request.marked, self) if guess else ()

    def answered(self, request: Request, outcome: Outcome) -> Reply:
        result = self.seen(outcome).result
        if not result.answers:
            raise request.nothing_found(outcome)
        check_agreement(result, self.lexicon)
        reading = self.phrasing.words(outcome.program, several=len(result.answers) > 1)
        text = self.phrasing.sentence(outcome.program, reading, result)
        return Reply(
            status="answered",
            question=request.question,
            answers=result.answers,
            text=text,
            reading=reading,
            program=show(outcome.program),
            facts=result.facts(LISTED_FACTS),
            fact_count=result.fact_count,
            unchecked=outcome.unchecked,
            basis=outcome.basis,
            taught=[Taught(each.number, each.wording, each.said) for each in outcome.lessons if each.number > 0],
            induced=[f"'{each.wording}' means {each.said}" for each in outcome.lessons if each.number < 0]
            + outcome.induced,
            confidence=outcome.confidence and round(outcome.confidence, 3),
            snapshot=self.view.snapshot,
            brain=self.brain.id,
            events=request.trace.closed(text) if request.trace else [],
        )

    def refused(self, request: Request, refused: Refused) -> Reply:
        return Reply(
            status="refused",
            question=request.question,
            reason=refused.reason,
            text=refused.text,
            suggestions=refused.suggestions if isinstance(refused, Declined) else [],
            snapshot=self.view.snapshot,
            brain=self.brain.id,
            events=request.trace.closed(f"{refused.reason}: {refused.text}") if request.trace else [],
        )
