"""What every request passes first: its Host and Origin, its token, and the limits on rate and size."""

import asyncio
import socket
from collections import OrderedDict
from hmac import compare_digest
from time import monotonic
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import Message, Receive

from veridic.api.users import OWNER, User, Users, hash_of
from veridic.server.settings import CONVERSATION_SECONDS, Settings, is_address

LOOPBACK = ("localhost", "127.0.0.1", "::1")


class TurnedAway(Exception):
    """A request that gets this HTTP status, and goes no further."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status


class Guard:
    def __init__(self, settings: Settings, users: Users, token: str) -> None:
        self.settings, self.users, self.token = settings, users, hash_of(token) if token else ""
        self.reading: asyncio.Task[dict[str, User] | None] | None = None
        own = () if settings.is_loopback else (socket.gethostname(),)
        self.hosts = {each.lower() for each in (*LOOPBACK, settings.host, *own, *settings.allowed_hosts)}
        self.allowances: dict[str | None, tuple[float, float]] = {}
        self.conversations: dict[str | None, OrderedDict[str, float]] = {}

    def check_site(self, headers: Headers) -> None:
        """Against cross-site requests and DNS rebinding. A numeric address cannot be rebound, so needs no listing."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        try:
            name, site = urlsplit(f"//{host}").hostname or "", urlsplit(origin or "").netloc.lower()
        except ValueError:
            name = site = ""
        if "@" in host or not (name in self.hosts or (is_address(name) and not self.settings.is_loopback)):
            raise TurnedAway(403, "This server is not known by that Host. `serve --allow-host NAME` adds a name.")
        if origin is not None and site != host:
            raise TurnedAway(403, "Requests from another site's pages are refused.")

    async def register(self) -> dict[str, User] | None:
        """Requests that arrive together share one reading, which begins after the last of them."""

        async def read() -> dict[str, User] | None:
            self.reading = None
            return self.users.by_hash()

        self.reading = self.reading or asyncio.create_task(read())
        return await asyncio.shield(self.reading)

    async def user(self, headers: Headers) -> User:
        """On loopback, and until there is a token of any kind, whoever calls is the owner."""
        scheme, _, given = headers.get("authorization", "").partition(" ")
        users, hashed = await self.register(), hash_of(given.strip() * (scheme.lower() == "bearer"))
        is_open = self.settings.is_local and not self.token and users is None
        if is_open or (self.token and compare_digest(hashed, self.token)):
            return OWNER
        if users and hashed in users:
            return users[hashed]
        raise TurnedAway(401, "This needs a token, as in `Authorization: Bearer TOKEN`.")

    def check_rate(self, user: User) -> None:
        """Two seconds' worth may come at once."""
        rate, now = self.settings.rate, monotonic()
        left, then = self.allowances.get(user.id, (2 * rate + 1, now))
        left = min(max(1, 2 * rate), left + rate * (now - then))
        self.allowances[user.id] = left - (left >= 1), now
        if left < 1:
            raise TurnedAway(429, f"That is more than {rate:g} requests a second.")

    def check_conversation(self, user: User, name: str, before: str | None = None) -> None:
        """Limits a user's live conversations. `before` is the name that this one had until now."""
        live, now = self.conversations.setdefault(user.id, OrderedDict()), monotonic()
        while live and next(iter(live.values())) < now - CONVERSATION_SECONDS:
            live.popitem(last=False)
        live.pop(before or name, None)
        if name not in live and len(live) >= self.settings.conversations:
            raise TurnedAway(429, f"You have the limit of {self.settings.conversations:,} live conversations.")
        live.pop(name, None)
        live[name] = now


def limited(receive: Receive, headers: Headers, largest: int) -> Receive:
    """A body is refused by its stated length, and again as it comes."""
    refusal = TurnedAway(413, f"The body is larger than the limit of {largest >> 20:,} MB.")
    size, stated = 0, headers.get("content-length", "")
    if stated.isdecimal() and (len(stated) > 18 or int(stated) > largest):
        raise refusal

    async def receiving() -> Message:
        nonlocal size
        message = await receive()
        if (size := size + len(message.get("body", b""))) > largest:
            raise refusal
        return message

    return receiving
