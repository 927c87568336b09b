"""The event stream. It follows the ledger, so it has what other workers and processes do too."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from time import monotonic

import msgspec
from starlette.responses import Response, StreamingResponse
from starlette.types import Receive, Scope, Send

from veridic.api.desks import ENTRIES_AT_ONCE
from veridic.errors import VeridicError
from veridic.server.calls import Call, whole
from veridic.server.guards import TurnedAway
from veridic.server.settings import MOST_STREAMS

POLL, HEARTBEAT = 0.2, 15


class Stream(StreamingResponse):
    """It takes one of its user's places from when it is made until it is over, however it ends."""

    def __init__(self, call: Call, after: int) -> None:
        super().__init__(lines(call, after), media_type="text/event-stream")
        self.streams, self.user = call.site.streams, call.desk.user.id
        if self.streams[self.user] >= MOST_STREAMS:
            raise TurnedAway(429, f"You have the limit of {MOST_STREAMS} event streams.")
        self.streams[self.user] += 1

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self.streams[self.user] -= 1


async def lines(call: Call, after: int) -> AsyncIterator[bytes]:
    """Until the token is withdrawn, the store cannot be read, or the server stops."""
    site, due = call.site, 0.0
    with suppress(TurnedAway, VeridicError):
        while not site.stopping and call.request.method != "HEAD":
            end, entries = site.watcher.desk(await site.guard.user(call.request.headers)).entries_after(after)
            found = b"".join(b"id: %d\ndata: %b\n\n" % (each.receipt, msgspec.json.encode(each)) for each in entries)
            if found or monotonic() > due:
                due = monotonic() + HEARTBEAT
                yield found or b"id: %d\n\n" % end
            await asyncio.sleep(POLL if end - after < ENTRIES_AT_ONCE else POLL / 20)
            after = end


async def events(call: Call) -> Response:
    """Server-sent events, one for each new ledger entry that you may see. `Last-Event-ID` or `after` resumes."""
    if last := call.request.headers.get("last-event-id"):
        return Stream(call, whole("Last-Event-ID", last))
    return Stream(call, call.count("after", call.site.watcher.desk(call.desk.user).entries_after(None)[0]))
