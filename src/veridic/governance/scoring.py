"""Putting gold questions to whatever answers them, and counting what comes of it."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import sqrt
from time import perf_counter
from typing import Literal

from msgspec import Struct

from veridic.errors import VeridicError
from veridic.learning.attempts import WRONG_COST
from veridic.learning.examples import Example
from veridic.learning.gold import is_right
from veridic.models.guarding import Guarded
from veridic.reasoning.interpreting import Interpreter, Seats
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply
from veridic.vm.manifest import Manifest

Ask = Callable[[str], Reply]
Verdict = Literal["right", "wrong", "refused"]
"""To refuse what has no answer is right."""
POINTS: dict[Verdict, int] = {"right": 1, "refused": 0, "wrong": -WRONG_COST}
Z = 1.96


class Tried(Struct, frozen=True):
    example: Example
    verdict: Verdict
    reply: Reply | None
    """None after a crash."""
    seconds: float
    failure: str = "It crashed."
    suggested: bool = False
    """It was refused, and its first suggestion gives the gold answers."""

    @property
    def said(self) -> str:
        return self.reply.text if self.reply else self.failure

    @property
    def answers(self) -> list[str]:
        return self.reply.answers if self.reply else []


class Tally(Struct, frozen=True):
    right: int
    wrong: int
    refused: int

    @classmethod
    def of(cls, verdicts: Iterable[Verdict]) -> "Tally":
        counts = Counter(verdicts)
        return cls(counts["right"], counts["wrong"], counts["refused"])

    @property
    def questions(self) -> int:
        return self.right + self.wrong + self.refused

    @property
    def rate(self) -> float:
        return self.right / max(1, self.questions)


def asking(pipeline: Pipeline, model: Guarded | None, suggesting: bool) -> Ask:
    """As the store's owner, with this model in the emitter's seat and the solver's. It leaves no receipts."""
    interpreter, manifest = Interpreter(pipeline), Manifest()
    seats = Seats(lambda: None if model and model.is_solver else model, solver=lambda: model)
    return lambda question: interpreter.seated(
        interpreter.ask(question, manifest, suggesting=suggesting), manifest, seats
    )


def tried(example: Example, ask: Ask) -> Tried:
    """A fault of the store is not the answerer's, and stops the run."""
    started = perf_counter()
    try:
        reply = ask(example.question)
    except VeridicError:
        raise
    except Exception:
        return Tried(example, "refused", None, perf_counter() - started)
    seconds = perf_counter() - started
    if is_right(reply.answers, example):
        return Tried(example, "right", reply, seconds)
    return Tried(example, "wrong" if reply.answers else "refused", reply, seconds)


def interval(count: int, total: int) -> tuple[float, float]:
    """Wilson's 95% interval for the share."""
    if not total:
        return 0.0, 1.0
    middle, reach = count + Z * Z / 2, Z * sqrt(count * (total - count) / total + Z * Z / 4)
    return max(0.0, round((middle - reach) / (total + Z * Z), 4)), round((middle + reach) / (total + Z * Z), 4)
