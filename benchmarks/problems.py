"""Word problems: what each part of the solver adds, and the time that a problem takes.

    python benchmarks/problems.py QUESTIONS SOLVER [--unschooled DIR]

QUESTIONS is a suite, whose kinds are reported apart. `--unschooled` is a solver that was trained with `--problems 0`.
Run it with OMP_NUM_THREADS=1, for the time on one core.
"""

import argparse
from collections import Counter
from contextlib import suppress
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from unittest import mock

import numpy as np

from figures import row
from veridic import Veridic
from veridic.language.problems import problem_in
from veridic.learning.gold import is_right
from veridic.learning.suites import read_suite
from veridic.models.solver.files import load
from veridic.models.solver.network import laid_out
from veridic.models.solver.proposers import Panel
from veridic.models.solver.steps import CONSTANTS, MOST_STEPS, OPERATIONS, Step
from veridic.reasoning.problems import solving
from veridic.reasoning.problems.agreeing import Hearing
from veridic.reasoning.problems.menus import Menu
from veridic.reasoning.problems.search import Search
from veridic.reasoning.problems.slots import program_of, slotted, without_facts
from veridic.vm.refusals import Refused

COMPUTE = without_facts()


def at_once(panel: Panel, problem):
    """Every turn is chosen in one pass, in which no slot is written back: each earlier step is a stand-in."""
    network, marked = panel.proposers[0].network, panel.marker.marked([slotted(problem.text, problem.amounts)])
    read, first, path = network.read(marked), len(CONSTANTS), []
    scores = network.scores(read, laid_out([(Step.of("*", 0, first),) * MOST_STEPS], read))[0]
    sizes = len(OPERATIONS), *[first + len(problem.amounts) + MOST_STEPS] * 2
    for choice in scores[:MOST_STEPS].argmax(-1):
        if choice >= np.prod(sizes):
            break
        path.append(Step(*map(int, np.unravel_index(choice, sizes))))
    return tuple(path)


def alone(pruning: bool, branches: int):
    def best(panel: Panel, problem):
        marked = panel.marker.marked([slotted(problem.text, problem.amounts)])[0]
        found = Search(Menu(problem, COMPUTE, pruning), panel.proposers[0].ranking(marked), branches).found
        return found and found[0].path

    return best


def pooled(panel: Panel, problem):
    return next((each.path for each in Hearing(problem, panel, COMPUTE).paths), None)


def agreed(panel: Panel, problem):
    found = Hearing(problem, panel, COMPUTE).agreed[1]
    return found and found.path


def answers(way, panel: Panel, question: str) -> list[str]:
    with suppress(Refused):
        if (problem := problem_in(question)).amounts and (path := way(panel, problem)):
            return COMPUTE(program_of(path, [each.value for each in problem.amounts])).answers
    return []


def report(name: str, suite, found: list[list[str]]) -> None:
    sizes, right, wrong = Counter(each.kind for each in suite), Counter(), Counter()
    for example, given in zip(suite, found, strict=True):
        (right if is_right(given, example) else wrong)[example.kind] += bool(given)
    print(
        row(name, *(f"{kind}: {right[kind] / n:.1%}, {wrong[kind] / n:.1%}" for kind, n in sizes.items())), flush=True
    )


def main(options: argparse.Namespace) -> None:
    suite, panel = read_suite(options.questions), Panel(load(options.solver))
    first = Panel(load(options.unschooled)) if options.unschooled else panel
    ways = [
        ("The whole program at once", at_once, first),
        ("Step by step", alone(False, 1), first),
        ("The menu's pruning", alone(True, 1), first),
        ("Branching", alone(True, 3), first),
        *[("The school", alone(True, 3), panel)] * bool(options.unschooled),
        ("Both proposers' best path", pooled, panel),
        ("Agreement", agreed, panel),
    ]
    print(row("With", "Right, wrong"))
    for name, way, own in ways:
        report(name, suite, [answers(way, own, each.question) for each in suite])
    with Veridic.open() as store, mock.patch.object(solving, "built_in", lambda: panel):
        replies, times = [], {}
        for each in suite:
            started = perf_counter()
            replies.append(store.ask(each.question).answers)
            times.setdefault(each.kind, []).append(1000 * (perf_counter() - started))
    report("The margin, as served", suite, replies)
    print(row("Median, p95", *(f"{median(e):.0f} ms, {quantiles(e, n=20)[-1]:.0f} ms" for e in times.values())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("solver", type=Path)
    parser.add_argument("--unschooled", type=Path)
    main(parser.parse_args())
