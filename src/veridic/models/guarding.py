"""What stands between the host and every model, so that whatever goes wrong in one is a `ModelFailure` and no more."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from time import monotonic
from typing import TypeVar

import msgspec

from veridic.errors import ModelFailure
from veridic.models.adapter import LONGEST_OUTPUT, Adapter, Prompt, TooSlow, as_cause
from veridic.models.specs import TIMEOUT, Specified
from veridic.models.timing import in_time, too_slow

Outcome = TypeVar("Outcome")
Waiting = Callable[[], AbstractContextManager[object]]
PATIENCE, REST = 3, 300
"""After so many time-outs in a row, a model is left alone for so many seconds. Else a batch would wait for each."""


class Guarded:
    def __init__(self, name: str, inner: Adapter, waiting: Waiting = nullcontext) -> None:
        """Each call is made within `waiting`."""
        self.name, self.inner, self.waiting = name, inner, waiting
        self.identity, self.promotable = inner.identity, inner.promotable
        self.time_outs, self.last_time_out = 0, 0.0
        self.failures, self.last_failure = 0, ""

    @property
    def label(self) -> str:
        return f"{self.name}@{self.identity[:12]}"

    @property
    def is_solver(self) -> bool:
        return isinstance(self.inner, Specified) and self.inner.spec.kind == "solver"

    def generate(self, prompt: Prompt) -> str:
        reply = self.call(lambda: msgspec.convert(self.inner.generate(prompt), str))
        return reply.encode(errors="replace")[:LONGEST_OUTPUT].decode(errors="ignore")

    def score(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        scores = self.call(lambda: msgspec.convert(self.inner.score(prompt, options), list[float]))
        if len(scores) != len(options) or not all(0 <= each <= 1 for each in scores):
            raise self.failure("it did not give each option a score from 0 to 1")
        return scores

    def health(self) -> None:
        self.call(self.inner.health)

    def call(self, work: Callable[[], Outcome]) -> Outcome:
        if self.time_outs >= PATIENCE and monotonic() < self.last_time_out + REST:
            raise self.failure(f"it timed out {PATIENCE} times in a row, and is not asked for {REST // 60} minutes")
        try:
            with self.waiting():
                outcome = self.timed(work)
        except TooSlow as failure:
            self.time_outs, self.last_time_out = self.time_outs + 1, monotonic()
            raise self.failure(str(failure)) from None
        except ModelFailure as failure:
            raise self.failure(str(failure)) from None
        except Exception as error:  # an adapter may be the user's own code
            raise self.failure(as_cause(f"{type(error).__name__}: {error}")) from None
        self.time_outs = 0
        return outcome

    def timed(self, work: Callable[[], Outcome]) -> Outcome:
        """Veridic's own adapters keep the limits in their specs. A user's may say its limit, as `timeout`."""
        if isinstance(self.inner, Specified):
            return work()
        seconds = getattr(self.inner, "timeout", None) or TIMEOUT
        try:
            return in_time(work, seconds)
        except TimeoutError:
            raise too_slow(seconds) from None

    def failure(self, cause: str) -> ModelFailure:
        self.failures, self.last_failure = self.failures + 1, f"The model {self.name} failed: {cause.rstrip('.')}."
        return ModelFailure(self.last_failure)
