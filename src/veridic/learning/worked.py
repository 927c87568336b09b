"""Reading worked word problems."""

from fractions import Fraction
from pathlib import Path

import msgspec
from msgspec import Struct

from veridic.errors import BadInput
from veridic.ingest.decoding import text_of
from veridic.learning.examples import Example, key_of
from veridic.learning.suites import json_lines
from veridic.learning.working import lesson_of
from veridic.models.solver.steps import Lesson

SHAPE = 'A line looks like {"question": "...", "answers": ["8"], "equation": "3 + 5"}, or has "steps": ["3+5=8"].'


class Worked(Struct, frozen=True):
    question: str
    answers: tuple[str] | None
    kind: str = "worked"
    equation: str = ""
    steps: tuple[str, ...] = ()

    @property
    def example(self) -> Example:
        return Example(self.question, self.answers, kind=self.kind)

    @property
    def lesson(self) -> Lesson:
        worked = [each.partition("=")[0] for each in (self.equation, *self.steps) if each]
        answer = Fraction(self.answers[0].replace(",", "")) if self.answers else Fraction()
        return lesson_of(self.question, worked * bool(self.answers), answer)


def worked_in(path: Path) -> dict[Worked, Lesson]:
    """A folder stands for the `examples.jsonl` in it."""
    path, found = path / "examples.jsonl" if path.is_dir() else path, {}
    for line, record in json_lines(text_of(path)[0].decode(), path, SHAPE):
        try:
            each = msgspec.convert(record, Worked)
            found[key_of(each.question)] = each, each.lesson
        except (ValueError, ZeroDivisionError) as error:
            raise BadInput(f"{path.name}:{line}: {error}. {SHAPE}") from None
    if not any(lesson.path for _, lesson in found.values()):
        raise BadInput(f"{path.name} has no problem whose steps lead to its answer. {SHAPE}")
    return dict(found.values())
