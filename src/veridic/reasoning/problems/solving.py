"""A word problem's reply: the steps that proposers agree on, or a refusal that offers theirs."""

from msgspec.structs import replace

from veridic.errors import ModelFailure
from veridic.language.problems import problem_in
from veridic.models.guarding import Guarded
from veridic.models.solver.proposers import Panel, Solving, built_in
from veridic.models.solver.steps import CONSTANTS, Path
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.problems.agreeing import Hearing
from veridic.reasoning.problems.menus import Menu
from veridic.reasoning.problems.outside import ranking_by
from veridic.reasoning.problems.search import Found, Search
from veridic.reasoning.problems.slots import program_of
from veridic.reasoning.replies import Reply, Suggestion
from veridic.reasoning.requests import MOST_SUGGESTIONS, Declined, Request
from veridic.vm.manifest import Manifest
from veridic.vm.printer import show
from veridic.vm.refusals import Refused
from veridic.vm.syntax import Node, literal

SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
NO_SOLVER = "That is a word problem, and no solver is seated. `veridic train solver` makes one."
TOLD = "{}, so the answer is {}. Two proposers agree on these steps; only the arithmetic is proved."


def solved(refusal: Reply, pipeline: Pipeline, manifest: Manifest, seated: Guarded | None) -> Reply:
    """A seated solver takes the built-in one's place. Any other model is one more proposer."""
    request = Request(pipeline, manifest, refusal.question, bool(refusal.events))
    own = seated.inner if seated and isinstance(seated.inner, Solving) else None
    try:
        panel = seated.call(lambda: own.panel) if seated and own else built_in()
        if not panel:
            return replace(refusal, text=NO_SOLVER)
        solution = Solution(request, panel, f"{seated.name if seated and own else 'solver'}@{panel.sha256[:12]}")
        return solution.reply(refusal, None if own else seated)
    except ModelFailure as failure:
        return replace(refusal, text=f"{refusal.text} {failure}")
    except Refused as refused:
        return pipeline.refused(request, refused)


class Solution:
    def __init__(self, request: Request, panel: Panel, label: str) -> None:
        self.request, self.panel, self.label = request, panel, label
        self.hearing = Hearing(problem_in(request.question or ""), panel, request.result_of)
        self.menu: Menu = self.hearing.menu

    def reply(self, refusal: Reply, outside: Guarded | None) -> Reply:
        """Raises `Refused`."""
        obstacles = [each.obstacle for each in self.hearing.searches]
        if obstacles[0] and all(obstacles):
            raise obstacles[0]
        margin, found = self.hearing.agreed
        if found and margin >= self.panel.card.margin:
            return self.answered(found, self.label)
        if outside and (found := self.seconded(outside)):
            return self.answered(found, f"{self.label} and {outside.label}")
        programs = [self.program(each.path) for each in self.hearing.paths[:MOST_SUGGESTIONS]]
        assert refusal.reason
        offered = [Suggestion(self.request.phrasing.words(each), show(each)) for each in programs]
        raise Declined(refusal.reason, refusal.text, offered)

    def seconded(self, outside: Guarded) -> Found | None:
        """The value of the one proposer that is sure, if the outside model reaches it too."""
        sure = [each.found[0] for each in self.hearing.searches if each.margin >= self.panel.card.margin]
        if len(sure) != 1 or self.menu.problem.asks_for_the_unstated:
            return None
        reached = Search(self.menu, ranking_by(outside, self.menu.problem)).found
        return sure[0] if reached and reached[0].value == sure[0].value else None

    def program(self, path: Path) -> Node:
        return program_of(path, [each.value for each in self.menu.problem.amounts])

    def steps(self, path: Path) -> list[str]:
        problem, request = self.menu.problem, self.request
        said = [request.result_of(literal(each.value)).answers[0] for each in self.menu.slots[path]]
        for at, each in enumerate(problem.amounts, len(CONSTANTS)):
            said[at] = problem.text[each.start : each.end] if each.sort in ("%", "part") else said[at]
        results = said[-len(path) :]
        return [f"{said[e.left]} {SIGNS[e.sign]} {said[e.right]} = {r}" for e, r in zip(path, results, strict=True)]

    def answered(self, found: Found, label: str) -> Reply:
        request, steps = self.request, self.steps(found.path)
        outcome = request.given(self.program(found.path))
        reply = request.pipeline.answered(request, replace(outcome, basis="agreement"))
        return replace(reply, text=TOLD.format("; ".join(steps), reply.answers[0]), steps=steps, emitter=label)
