"""Episodes from examples: shapes of question for which a reading that the disposer accepts, but not first, is right."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice

from veridic.brains.ranking import SLOT
from veridic.facts.lessons import Lesson, Trust
from veridic.learning.attempts import LEAST_SUPPORT, Attempt, support, yields
from veridic.learning.inducing import SOURCE
from veridic.reasoning.compiling.answers import Compiled
from veridic.reasoning.learnt.episodes import code_of, plan_of, shape
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.printer import show
from veridic.vm.refusals import Refused
from veridic.vm.syntax import Node

MOST_READINGS = 12


def episodes(attempts: Sequence[Attempt], pipeline: Pipeline) -> Iterator[Lesson]:
    """An episode keeps the shape of its questions, and none of their names."""
    alike: dict[str, list[Attempt]] = {}
    for each in attempts:
        alike.setdefault(" ".join(shape(each.question, pipeline.view)), []).append(each)
    for wording, own in sorted(alike.items()):
        missed = [each for each in own if each.missed]
        if support(each.example for each in missed) < LEAST_SUPPORT or 2 * len(missed) < len(own):
            continue
        plans = [right_readings(each, pipeline) for each in missed]
        for plan in [plan for plan in plans[0] if all(plan in each for each in plans)][:1]:
            program = plans[0][plan]
            names = [node for node in program.walk() if node.op == "thing"]
            nameless = reduce(lambda whole, name: whole.with_node(name, SLOT), names, program)
            meaning = pipeline.phrasing.words(program, dict.fromkeys(names, "X"))
            code = code_of(missed[0].question, pipeline.view)
            yield Lesson("episode", wording, meaning, Trust.RELATIONSHIP, (), show(nameless), code=code, source=SOURCE)


def right_readings(attempt: Attempt, pipeline: Pipeline) -> dict[Node, Node]:
    """The accepted readings that yield the gold answers, by their plans."""
    found: dict[Node, Node] = {}
    with suppress(Refused):
        for verdict in islice(pipeline.reader.every_accepted(attempt.question), MOST_READINGS):
            if isinstance(verdict.judged, Compiled) and yields(verdict.judged.program, attempt.example, pipeline):
                found.setdefault(plan_of(verdict.judged.program), verdict.judged.program)
    return found
