"""The learnt proposer. It speaks where a brain's examples license every word, and its ranker is sure enough."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from veridic.brains.brain import Brain, Plan
from veridic.brains.ranking import SLOT, likelihoods, parts_of
from veridic.facts.view import View
from veridic.language.marks import WORDINGS, Question
from veridic.reasoning.learnt.topics import Topic, topics
from veridic.reasoning.outcomes import Outcome
from veridic.vm.parser import parse
from veridic.vm.results import Result
from veridic.vm.syntax import Node, thing


class Proposal(Struct, frozen=True):
    plan: Plan
    question: Question
    topic: Topic
    likelihood: float


def is_licensed(plan: Plan, topic: Topic) -> bool:
    """Every word was seen with the plan, none is missing that it has always had, and there are no more of them."""
    return 0 < len(topic.content) <= plan.longest and plan.core <= topic.words <= plan.words


def unchecked(question: Question, topic: Topic, program: Node) -> list[str]:
    """The nouns, adjectives and names that the program does nothing about, by the lexicon."""
    used = {node.word for node in program.walk()}
    marks = [mark for mark in question.all(*WORDINGS, "column") if mark.start in topic.content]
    worded = [mark for mark in marks if used & {*mark.value.classes, *mark.value.relations}]
    done = {at for mark in (*worded, *question.all("verb")) for at in range(mark.start, mark.end)}
    return [question.tokens[at].text for at in topic.content if at not in done | question.operator_words]


class Planner:
    def __init__(self, brain: Brain, view: View) -> None:
        self.brain, self.view = brain, view
        self.programs = {plan.program: parse(plan.program) for plan in brain.plans}
        self.parts = {text: parts_of(program) for text, program in self.programs.items()}

    def proposals(self, question: Question) -> list[Proposal]:
        """The likeliest first. What users have taught comes before all that was learnt."""
        taught = any(lesson.number > 0 for _, lesson in question.lessons)
        found = (
            [] if taught else [each for topic in topics(question, self.view) for each in self.ranked(question, topic)]
        )
        return sorted(found, key=lambda each: -each.likelihood)

    def ranked(self, question: Question, topic: Topic) -> Iterator[Proposal]:
        fitting = [plan for plan in self.brain.plans if plan.sort in topic.things]
        if licensed := [plan for plan in fitting if is_licensed(plan, topic)]:
            found = likelihoods(self.brain.ranker, topic.features, {p.program: self.parts[p.program] for p in fitting})
            sure = (plan for plan in licensed if found[plan.program] >= self.brain.ranker.margin)
            yield from (Proposal(plan, question, topic, found[plan.program]) for plan in sure)

    def outcome(self, proposals: list[Proposal], read: str, run: Callable[[Node], Result | None]) -> Outcome | None:
        """All that are over the margin tie. Empty ones drop out, and the rest must agree."""
        bound = ((each, program) for each in proposals if read in each.plan.follows for program in self.bound(each))
        spoken = [(each, program, result) for each, program in bound if (result := run(program))]
        if len({frozenset(result.answers) for _, _, result in spoken}) != 1:
            return None
        proposal, program, result = spoken[0]
        return Outcome(
            program,
            result,
            unchecked(proposal.question, proposal.topic, program),
            basis="ranked",
            induced=[f"this reading of these words, from {proposal.plan.supports:,} examples"],
            confidence=proposal.likelihood,
        )

    def bound(self, proposal: Proposal) -> list[Node]:
        plan, things = self.programs[proposal.plan.program], proposal.topic.things[proposal.plan.sort]
        return [plan.with_node(SLOT, thing(self.view.key(term))) for term in things] or [plan]
