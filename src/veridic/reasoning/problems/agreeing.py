"""The VM checks the arithmetic, and not the choice of steps. So two proposers must reach one value, each by itself."""

from itertools import combinations

from veridic.language.problems import Problem
from veridic.models.solver.proposers import LONGEST, Panel
from veridic.reasoning.problems.menus import Menu
from veridic.reasoning.problems.search import Found, Search
from veridic.reasoning.problems.slots import Compute, slotted
from veridic.vm.refusals import Reason, Refused

MOST_UNUSED = 3


class Hearing:
    def __init__(self, problem: Problem, panel: Panel, compute: Compute) -> None:
        """Raises `Refused`."""
        marked = panel.marker.marked([slotted(problem.text, problem.amounts)])[0]
        if (size := len(marked.tokens)) > LONGEST or len(marked.places) != len(problem.amounts):
            raise Refused(Reason.OVER_BUDGET, f"The problem has {size} words and signs, and the limit is {LONGEST}.")
        self.menu = Menu(problem, compute)
        self.searches = [Search(self.menu, each.ranking(marked)) for each in panel.proposers]

    @property
    def paths(self) -> list[Found]:
        """One for each value that any proposer reached, the likeliest first."""
        every = sorted((found for each in self.searches for found in each.found), key=lambda each: each.likelihood)
        totals = {found.value: sum(e.likelihood for e in every if e.value == found.value) for found in every}
        return sorted({each.value: each for each in every}.values(), key=lambda each: -totals[each.value])

    @property
    def agreed(self) -> tuple[float, Found | None]:
        """The best that two agree on, with the lesser of their margins."""
        if self.menu.problem.asks_for_the_unstated:
            return 0.0, None
        pairs = combinations((each for each in self.searches if each.found), 2)
        found = (
            (min(one.margin, other.margin), one.found[0])
            for one, other in pairs
            if one.found[0].value == other.found[0].value and len(self.menu.unused(one.found[0].path)) <= MOST_UNUSED
        )
        return max(found, key=lambda each: each[0], default=(0.0, None))
