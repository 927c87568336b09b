"""One proposer's way through a problem: a step at a turn, with branches where its margin is low."""

from collections.abc import Iterator
from fractions import Fraction
from heapq import heappop, heappush

import numpy as np
from msgspec import Struct

from veridic.models.solver.proposers import Ranking
from veridic.models.solver.steps import MOST_STEPS, OPERATIONS, PASS, STOP, Path, Step
from veridic.reasoning.problems.menus import Menu
from veridic.vm.refusals import Reason, Refused

BRANCHES, LOW_MARGIN, CONSIDERED, MOST_TURNS, FAINTEST = 3, 0.98, 8, 20, 0.02
"""A branch is dropped where it is less than `FAINTEST` times as likely as the best finished path."""
BY_ZERO = Reason.NO_SUCH_FACT, "There is no answer, because it would divide by zero."
TOO_LONG = Reason.OVER_BUDGET, f"That takes more than {MOST_STEPS} steps, which is the limit. Ask it in parts."


class Found(Struct, frozen=True):
    value: Fraction
    path: Path
    """The likeliest of those that reach the value."""
    likelihood: float
    """Of them all."""


class Search:
    """What the host prunes keeps its share of the likelihood. So pruning can change a choice, but makes none surer."""

    def __init__(self, menu: Menu, ranking: Ranking, branches: int = BRANCHES) -> None:
        self.menu, self.ranking, self.branches = menu, ranking, branches
        self.obstacle: Refused | None = None
        """What stopped the proposer's own first choices."""
        self.own = Path()
        paths = sorted(self.finished(), reverse=True)
        found = {menu.value(path): path for _, path in reversed(paths)}
        totals = (Found(v, path, sum(p for p, each in paths if menu.value(each) == v)) for v, path in found.items())
        self.found = sorted(totals, key=lambda each: -each.likelihood)

    @property
    def margin(self) -> float:
        """Of its best value over the next."""
        first, second, *_ = *(each.likelihood for each in self.found), 0.0, 0.0
        return first - second

    def finished(self) -> Iterator[tuple[float, Path]]:
        waiting, best = [(-1.0, Path())], 0.0
        for _ in range(MOST_TURNS):
            if not waiting or -waiting[0][0] < FAINTEST * best:
                return
            before, path = heappop(waiting)
            for likelihood, step in self.choices(path):
                if step:
                    heappush(waiting, (before * likelihood, (*path, step)))
                else:
                    best = max(best, -before * likelihood)
                    yield -before * likelihood, path

    def choices(self, path: Path) -> Iterator[tuple[float, Step | None]]:
        """None is to stop."""
        ranked, slots = self.ranking(path), len(self.menu.slots[path])
        order = sorted(np.argpartition(-ranked, CONSIDERED)[:CONSIDERED].tolist(), key=lambda at: -ranked[at])
        left = self.branches if ranked[order[0]] - ranked[order[1]] < LOW_MARGIN else 1
        for at in order:
            if not (left and ranked[at]) or at - len(ranked) == PASS:
                continue
            stops = at - len(ranked) == STOP
            step = None if stops else Step(*map(int, np.unravel_index(at, (len(OPERATIONS), slots, slots))))
            if step and at == order[0] and path == self.own:
                self.follow(step)
            if len(path) < MOST_STEPS and self.menu.allows(path, step) if step else self.menu.may_stop(path):
                left -= 1
                yield float(ranked[at]), step

    def follow(self, step: Step) -> None:
        if len(self.own) == MOST_STEPS or self.menu.divides_by_zero(self.own, step):
            self.obstacle = Refused(*(TOO_LONG if len(self.own) == MOST_STEPS else BY_ZERO))
        self.own += (step,)
