"""The ASGI application: guards, then a route, then its response or its error."""

import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import cache
from inspect import iscoroutinefunction
from pathlib import Path
from time import perf_counter
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from veridic.errors import BadInput, Forbidden, NotFound, StoreUnavailable, VeridicError
from veridic.server import completions, playing, routes
from veridic.server.calls import Call, Operation, Site, as_json
from veridic.server.guards import TurnedAway, limited
from veridic.server.openapi import document
from veridic.server.settings import MOST_WAITING, TOKEN, VARIABLE, Settings
from veridic.server.stopping import follow_supervisor, heed_signals

PANEL = Path(__file__).with_name("panel")
STATUSES = ((NotFound, 404), (Forbidden, 403), (BadInput, 400), (StoreUnavailable, 503), (VeridicError, 500))
UNUSABLE = "The store cannot be used now. An administrator can see why."
ADVICE = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class Whole(IntegerConvertor):
    """Starlette's own `int` raises on thousands of digits."""

    regex = "[0-9]{1,18}"


register_url_convertor("whole", Whole())


def error(status: int, text: str, headers: Mapping[str, str] | None = None) -> Response:
    """In the form that OpenAI's clients read."""
    kind = "invalid_request_error" if status < 500 else "server_error"
    return as_json({"error": {"message": text, "type": kind, "code": status}}, status, headers or ADVICE.get(status))


@cache
def described() -> dict[str, Any]:
    return document(OPERATIONS)


async def openapi(call: Call) -> dict[str, Any]:
    """This document."""
    return described()


OPERATIONS = (
    *routes.OPERATIONS,
    *completions.OPERATIONS,
    *playing.OPERATIONS,
    Operation("GET", "/openapi.json", openapi),
)


async def outcome(site: Site, operation: Operation, request: Request) -> Response:
    is_full = site.waiting > MOST_WAITING
    try:
        site.guard.check_rate(user := await site.guard.user(request.headers))
    except VeridicError:
        raise TurnedAway(503, UNUSABLE) from None
    if is_full:
        raise TurnedAway(429, f"Too many requests are waiting: the limit is {MOST_WAITING:,}.")
    largest = operation.largest or site.settings.upload_megabytes << 20
    request = Request(request.scope, limited(request.receive, request.headers, largest))
    bodies: list[object] = []
    try:
        if operation.body:
            bodies.append(msgspec.json.decode(await request.body() or b"{}", type=operation.body))
    except (ValueError, RecursionError) as fault:
        raise BadInput(f"The body is not the JSON that {operation.path} takes: {fault}. See /openapi.json.") from None
    desk = site.veridic.desk(user, request.query_params.get("world"))
    for body in bodies:
        desk = desk.within(getattr(body, "world", None))
    given = Call(site, request, desk), *bodies
    try:
        handler: Any = operation.handler
        result = await (handler(*given) if iscoroutinefunction(handler) else run_in_threadpool(handler, *given))
    except VeridicError as fault:
        if user.admin or isinstance(fault, BadInput | Forbidden):
            raise
        raise type(fault)(UNUSABLE) from None
    return result if isinstance(result, Response) else as_json(result)


def endpoint(site: Site, operation: Operation) -> Callable[[Request], Awaitable[Response]]:
    async def respond(request: Request) -> Response:
        started = perf_counter()
        site.waiting += 1
        try:
            response = await outcome(site, operation, request)
        except TurnedAway as turned:
            response = error(turned.status, str(turned))
        except HTTPException as fault:
            response = error(fault.status_code, fault.detail)
        except VeridicError as fault:
            response = error(next(status for kind, status in STATUSES if isinstance(fault, kind)), str(fault))
        except ClientDisconnect:
            response = error(400, "The body was cut off.")
        finally:
            site.waiting -= 1
        site.metrics.served(operation.handler.__name__, response.status_code, perf_counter() - started)
        return response

    return respond


def guarded(app: ASGIApp, site: Site) -> ASGIApp:
    async def call(scope: Scope, receive: Receive, send: Send) -> None:
        async def sending(message: Message) -> None:
            await send({**message, "headers": [*message["headers"], *HEADERS]} if "status" in message else message)

        try:
            if scope["type"] == "http":
                site.guard.check_site(Headers(scope=scope))
        except TurnedAway as turned:
            await error(turned.status, str(turned))(scope, receive, sending)
        else:
            await app(scope, receive, sending)

    return call


def application(settings: Settings, token: str = "") -> ASGIApp:
    site = Site(settings, token)

    async def health(request: Request) -> Response:
        try:
            site.watcher.checkpoint()
        except VeridicError:
            return error(503, "The store cannot be read.")
        return as_json({"status": "ok"})

    async def panel(request: Request) -> Response:
        return FileResponse(PANEL / "index.html")

    async def unrouted(request: Request, fault: Exception) -> Response:
        if not isinstance(fault, HTTPException):
            return error(500, "Something went wrong.")
        return error(fault.status_code, f"{fault.detail}. /openapi.json lists the routes.", fault.headers)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        heed_signals(site)
        follow_supervisor()
        yield
        site.close()

    own = [Route(each.path, endpoint(site, each), methods=[each.method]) for each in OPERATIONS]
    public = [Route("/health", health), Route("/", panel), Mount("/static", StaticFiles(directory=PANEL))]
    handlers = {HTTPException: unrouted, Exception: unrouted}
    return guarded(Starlette(routes=[*own, *public], exception_handlers=handlers, lifespan=lifespan), site)


def from_environment() -> ASGIApp:
    logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # a bad form is told to its sender
    return application(msgspec.json.decode(os.environ[VARIABLE], type=Settings), os.environ.get(TOKEN, "").strip())
