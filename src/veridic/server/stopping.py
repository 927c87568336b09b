"""How a worker learns that it is to stop."""

import signal
from collections.abc import Callable
from functools import partial
from multiprocessing import parent_process
from threading import Thread, current_thread, main_thread

from veridic.server.calls import Site


def heed_signals(site: Site) -> None:
    """Uvicorn waits for open responses before it tells the application to stop, and an event stream never ends."""

    def stop(uvicorns: Callable[..., object], *arguments: object) -> None:
        site.stopping = True
        uvicorns(*arguments)

    for number in (signal.SIGINT, signal.SIGTERM):
        if callable(handler := signal.getsignal(number)) and current_thread() is main_thread():
            signal.signal(number, partial(stop, handler))


def follow_supervisor() -> None:
    """A worker stops when its supervisor dies. One that is killed cannot stop them, and they would keep the port."""

    def follow() -> None:
        if supervisor := parent_process():
            supervisor.join()
            signal.raise_signal(signal.SIGTERM)

    Thread(target=follow, daemon=True).start()
