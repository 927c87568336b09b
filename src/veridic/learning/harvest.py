"""What people have vouched for. A reply that merely ran is never among it."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from veridic.facts.lessons import Trust
from veridic.learning.attempts import result_of
from veridic.learning.examples import Example
from veridic.learning.gold import is_right
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.refusals import Refused


def confirmed(pipeline: Pipeline) -> Iterator[Example]:
    """A choice among suggestions is a correction, and is preferred to the others that were on offer."""
    for lesson in (each for each in pipeline.view.lessons if each.kind == "episode"):
        if not (answers := answers_of(lesson.program, pipeline)):
            continue
        example = Example(lesson.wording, answers, source="confirmation", program=lesson.program)
        if lesson.trust == Trust.CORRECTION:
            offered = (each.program for each in pipeline.untaught.ask(lesson.wording, Manifest()).suggestions)
            others = (each for each in offered if not is_right(answers_of(each, pipeline), example))
            example = replace(example, source="correction", rejected=tuple(others))
        yield example


def with_answers(examples: Iterable[Example], pipeline: Pipeline) -> Iterator[Example]:
    """A program stands in for answers that are not given, and is dropped where it does not yield those that are."""
    for each in examples:
        if not (each.program and each.answers):
            yield from as_they_stand([each], pipeline)
        else:
            yield each if is_right(answers_of(each.program, pipeline), each) else replace(each, program="")


def as_they_stand(examples: Iterable[Example], pipeline: Pipeline) -> Iterator[Example]:
    """The facts change. Where an example's program is known, its answers are what that gives now."""
    for example in examples:
        answers = answers_of(example.program, pipeline) if example.program else ()
        if not example.program or (answers and is_right(answers, example)):
            yield example
        elif answers:
            yield replace(example, answers=answers, optional=())


def answers_of(program: str, pipeline: Pipeline) -> tuple[str, ...]:
    try:
        result = result_of(parse(program), pipeline)
    except Refused:
        return ()
    return tuple(result.answers) if result else ()
