"""Must-refuse cases: gold questions, asked again of a snapshot that lacks the facts that answered them."""

from collections.abc import Sequence

from msgspec import Struct

from veridic.facts.history import Snapshot, Step, after
from veridic.facts.indexing import positions
from veridic.facts.parts import Part
from veridic.facts.retiring import retiring
from veridic.facts.values import Array
from veridic.facts.view import View
from veridic.learning.attempts import result_of
from veridic.learning.examples import Example
from veridic.learning.harvest import answers_of
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.parser import parse

WITHHELD = "facts withheld"
MOST_CASES, MOST_FACTS = 100, 200


class Withheld(Struct, frozen=True):
    pipeline: Pipeline
    cases: list[Example]


def withheld(examples: Sequence[Example], pipeline: Pipeline, snapshot: Snapshot) -> Withheld:
    """Takes the examples whose programs end in a hop, and retires the facts of that hop."""
    places: list[tuple[Part, Array]] = []
    chosen: list[Example] = []
    for example in (each for each in examples if each.program and len(chosen) < MOST_CASES):
        program = parse(example.program)
        result = result_of(program, pipeline) if program.op in ("hop", "back") else None
        relation = pipeline.view.relation(program.word)
        if result and relation in result.support and relation and result.fact_count <= MOST_FACTS:
            places += relation.located(positions(result.support[relation], relation.offsets[-1]))
            chosen.append(example)
    change, view = retiring(places), pipeline.view
    without = after(snapshot.within(view.world), [Step(0, "", "", snapshot.following(change), change, {})])
    lacking = Pipeline(View(view.segments, without, view.scope), taught=()) if chosen else pipeline
    cases = [Example(each.question, None, kind=WITHHELD) for each in chosen if not answers_of(each.program, lacking)]
    return Withheld(lacking, cases)
