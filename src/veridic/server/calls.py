"""What a route is, and what it is given."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

import msgspec
from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from veridic.api.desks import Desk
from veridic.api.veridic import Veridic
from veridic.errors import BadInput
from veridic.server.batching import Batcher
from veridic.server.guards import Guard
from veridic.server.metrics import Metrics
from veridic.server.settings import LARGEST_BODY, Settings


class Site:
    """One worker's share of a server."""

    def __init__(self, settings: Settings, token: str) -> None:
        self.settings, self.veridic = settings, Veridic.open(settings.store, world=settings.world)
        self.watcher = Veridic.open(settings.store, read_only=True)
        """For the event loop, which must never wait for a writer's turn."""
        self.guard, self.metrics = Guard(settings, self.watcher.users, token), Metrics()
        self.batcher = Batcher(self.veridic.desk, self.watcher.desk().has_seated_models)
        self.waiting, self.streams, self.stopping = 0, Counter[str | None](), False

    def close(self) -> None:
        self.watcher.close()
        self.veridic.close()


class Call(Struct, frozen=True):
    site: Site
    request: Request
    desk: Desk

    def count(self, name: str, default: int) -> int:
        return whole(name, self.request.query_params.get(name, str(default)))


class Operation(Struct, frozen=True):
    method: str
    path: str
    handler: Callable[..., Awaitable[object] | object]
    """It takes the call, and the body if there is one. Its docstring and its annotations describe the route."""
    body: type | None = None
    largest: int | None = LARGEST_BODY
    """None for the limit on uploads."""
    query: tuple[str, ...] = ()


def whole(name: str, given: str) -> int:
    if not (given.isdecimal() and len(given) < 19):
        raise BadInput(f"'{name}' is a whole number.")
    return int(given)


def as_json(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(value), status, headers, "application/json")
