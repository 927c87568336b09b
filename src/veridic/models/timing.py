"""A limit on time for work that has none of its own."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from threading import Thread
from typing import TypeVar

from veridic.models.adapter import TooSlow

Outcome = TypeVar("Outcome")


def in_time(work: Callable[[], Outcome], seconds: float) -> Outcome:
    """A thread cannot be stopped, so late work is left to finish unheard. It does not keep the process from ending."""
    outcome = Future[Outcome]()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    if not wait([outcome], seconds).done:
        raise too_slow(seconds)
    return outcome.result()


def too_slow(seconds: float) -> TooSlow:
    return TooSlow(f"it gave no reply within {seconds:g} s")
