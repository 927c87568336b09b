"""Starting a server."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryDirectory

import msgspec
import uvicorn
from uvicorn.supervisors import Multiprocess

from veridic.api.veridic import Veridic
from veridic.errors import BadInput
from veridic.ledger.homes import home_at
from veridic.ledger.places import place_of
from veridic.server.settings import COUNTS, TOKEN, VARIABLE, Settings


def check_tokens(settings: Settings) -> None:
    """Where a token is needed, somebody must have one."""
    users = None
    if home_at(place_of(settings.store)).exists():
        with Veridic.open(settings.store, create=False) as veridic:
            users = veridic.users.by_hash()
    is_open = settings.is_local and users is None
    if not (is_open or os.environ.get(TOKEN, "").strip() or users):
        raise BadInput(f"This server needs a token. Set {TOKEN}, or make one with `veridic user add NAME`.")


def serve(settings: Settings, port: int, workers: int, ready: Callable[[str], None]) -> None:
    """`ready` is given the URL, once connections are taken. Port 0 is any that is free."""
    check_tokens(settings)
    try:
        family, _, _, _, address = socket.getaddrinfo(settings.host, port, type=socket.SOCK_STREAM)[0]
        listening = socket.create_server(address, family=family, backlog=2048)
    except (OSError, UnicodeError) as error:
        raise BadInput(f"Cannot listen on {settings.host}, port {port}: {error}. Try another --port.") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        "veridic.server.app:from_environment",
        factory=True,
        workers=workers,
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=2,
        timeout_worker_healthcheck=60,
    )
    os.environ[VARIABLE] = msgspec.json.encode(settings).decode()
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    with listening, suppress(KeyboardInterrupt):
        Veridic.open(settings.store, world=settings.world).close()
        ready(f"http://{host}:{listening.getsockname()[1]}")
        if workers == 1:
            uvicorn.Server(config).run([listening])
        else:
            with TemporaryDirectory() as counts:
                os.environ[COUNTS] = counts
                Multiprocess(config, sockets=[listening]).run()
