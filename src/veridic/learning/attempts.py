"""What the reader makes of an example, which is where all learning starts."""

from collections.abc import Iterable

from msgspec import Struct

from veridic.language.marks import Question
from veridic.learning.examples import Example
from veridic.learning.gold import is_right, rows
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.requests import Request
from veridic.vm.manifest import Manifest
from veridic.vm.results import Result
from veridic.vm.syntax import Node

LEAST_SUPPORT = 2
WRONG_COST = 10
EASY_TO_HIT = rows(["yes", "no", *map(str, range(20))])
"""An example with such an answer counts for a third."""


class Attempt(Struct, frozen=True, eq=False):
    example: Example
    question: Question
    right: bool
    program: str
    """Empty where it was refused."""
    standing: str
    rivals: list[tuple[Node, bool]]
    """Programs that tied and differed, each with whether it is right."""

    @property
    def missed(self) -> bool:
        return bool(self.example.answers) and not self.right

    @property
    def wrong(self) -> bool:
        return bool(self.program) and not self.right


def attempt(example: Example, pipeline: Pipeline) -> Attempt:
    request = Request(pipeline, Manifest(), example.question, explain=False, suggesting=False)
    reply = pipeline.read(request)
    rivals = [(each.program, is_right(each.result.answers, example)) for own in request.rivals for each in own]
    return Attempt(
        example, request.marked, is_right(reply.answers, example), reply.program or "", request.standing(reply), rivals
    )


def result_of(program: Node, pipeline: Pipeline, rows: int | None = None) -> Result | None:
    return Request(pipeline, Manifest(rows=rows), None, explain=False).yielded(program)


def yields(program: Node, example: Example, pipeline: Pipeline) -> bool:
    result = result_of(program, pipeline)
    return bool(result and is_right(result.answers, example))


def support(examples: Iterable[Example]) -> float:
    """Examples with the same answers may all be explained by one piece of luck, so further ones count for half."""
    alike: dict[object, list[float]] = {}
    for each in examples:
        gold = frozenset(rows(each.answers or ()))
        alike.setdefault(gold, []).append(each.weight / (3 if gold <= EASY_TO_HIT and not each.program else 1))
    return sum((max(weights) + sum(weights)) / 2 for weights in alike.values())
