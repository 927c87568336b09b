"""A limit on time for work that has none of its own."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from veridic.models.adapter import TooSlow

Outcome = TypeVar("Outcome")


def in_time(work: Callable[[], Outcome], seconds: float) -> Outcome:
    """Raises `TimeoutError`. A thread cannot be stopped, so late work is left to finish unheard."""
    outcome = Future[Outcome]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome.result(seconds)


def too_slow(seconds: float) -> TooSlow:
    return TooSlow(f"it gave no reply within {seconds:g} s")
