"""The one way that sources call out. No redirect is followed, so nothing goes to a host that the user did not name."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from http.client import HTTPException
from time import monotonic, sleep
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import unquote, urlencode, urlsplit

import msgspec
from msgspec import Struct

from veridic.errors import BadInput, SourceUnavailable
from veridic.models.adapter import TooSlow
from veridic.models.timing import in_time
from veridic.version import VERSION

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse, PoolManager

Shape = TypeVar("Shape")
LARGEST_REPLY = 32 << 20
LONGEST_URL = 2000
LONGEST_CAUSE = 200
BUSY, TRIES = (429, 503), 4
FIRST_PAUSE = 0.25
"""Seconds, where a busy server does not say how long to wait. It doubles with each try."""


class Reply(Struct, frozen=True):
    status: int
    headers: Mapping[str, str]
    body: bytes


def shown(url: str) -> str:
    """Without the user, the password and the query, which may hold a key."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def is_web(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and url.isprintable()
    return False


class Site:
    """One URL that answers in JSON. A user and a password in it are sent as basic authentication."""

    def __init__(self, url: str, contact: str | None = None, accept: str = "application/json") -> None:
        if not is_web(url):
            raise BadInput("A source's URL must be like https://host/path, with http or https.")
        if contact and not (contact.isascii() and contact.isprintable()):
            raise BadInput("A contact must be one line of ASCII, such as an email address or a URL.")
        self.parts, self.name = urlsplit(url), shown(url)
        self.headers = {"Accept": accept, "User-Agent": f"Veridic/{VERSION}" + f" ({contact})" * bool(contact)}

    def ask(
        self,
        fields: Mapping[str, str],
        shape: type[Shape],
        deadline: float,
        may_post: bool = False,
        is_busy: Callable[[Shape], bool] = lambda content: False,
    ) -> Shape:
        """By GET or, where that is allowed and the URL would be long, as a form. `is_busy` reads a reply of 200."""
        for tries in range(TRIES):
            reply = self.exchange(urlencode(fields, errors="replace"), may_post, deadline)
            if reply.status not in BUSY and not is_busy(content := self.decoded(reply, shape)):
                return content
            wait = max(wait_asked(reply), FIRST_PAUSE * 2**tries)
            if tries == TRIES - 1 or monotonic() + wait >= deadline:
                break
            sleep(wait)
        asked = f", and asks for a wait of {seconds:,.0f} s" if (seconds := wait_asked(reply)) >= 1 else ""
        raise self.failure(("is limiting the rate of calls" if reply.status == 429 else "is too busy") + asked)

    def failure(self, cause: str, said: str = "") -> SourceUnavailable:
        """What a server or a library `said` may quote the URL."""
        for secret in filter(None, (self.parts.password, unquote(self.parts.password or ""), self.parts.query)):
            said = said.replace(secret, "***")
        said = "".join(filter(str.isprintable, " ".join(said.split())[:LONGEST_CAUSE]))
        return SourceUnavailable(f"{self.name} {cause}" + f" ({said})" * bool(said))

    def decoded(self, reply: Reply, shape: type[Shape]) -> Shape:
        if reply.status in range(300, 400):
            raise self.failure("redirects, so give the URL that it leads to", reply.headers.get("Location", ""))
        if reply.status != 200:  # what a server says of a bad password may quote it
            is_plain = reply.headers.get("Content-Type", "").startswith("text/plain") and reply.status not in (401, 403)
            raise self.failure(f"answered {reply.status}", reply.body.decode(errors="replace") * is_plain)
        if "X-SQL-State" in reply.headers:  # how Virtuoso tells that it ran out of time, under a status of 200
            raise self.failure("gave only a part of its results", reply.headers.get("X-SQL-Message", ""))
        try:
            return msgspec.json.decode(reply.body, type=shape)
        except (ValueError, RecursionError):
            raise self.failure("sent a reply that is not the JSON expected of it") from None

    def exchange(self, form: str, may_post: bool, deadline: float) -> Reply:
        from urllib3.exceptions import HTTPError

        try:
            return in_time(lambda: self.fetched(form, may_post, deadline), deadline - monotonic())
        except (TooSlow, OSError, HTTPError, HTTPException, ValueError) as error:
            if isinstance(error, TooSlow | TimeoutError) or monotonic() >= deadline:
                raise self.failure("gave no whole reply in time") from None
            cause = getattr(error.__cause__, "strerror", None) or str(error)
            raise self.failure("could not be reached", cause) from None

    def fetched(self, form: str, may_post: bool, deadline: float) -> Reply:
        from urllib3 import make_headers

        if (seconds := deadline - monotonic()) <= 0:
            raise TimeoutError
        user = self.parts.username and unquote(f"{self.parts.username}:{self.parts.password or ''}")
        headers = self.headers | make_headers(accept_encoding="gzip", basic_auth=user or None)
        posts = may_post and len(form) > LONGEST_URL
        if posts:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        query = "&".join(filter(None, (self.parts.query, "" if posts else form)))
        response = self.connections.urlopen(
            "POST" if posts else "GET",
            self.name + f"?{query}" * bool(query),
            body=form if posts else None,
            headers=headers,
            timeout=seconds,
            retries=False,
            redirect=False,
            preload_content=False,
        )
        with response:
            return Reply(response.status, response.headers, self.body_of(response, deadline))

    def body_of(self, response: "BaseHTTPResponse", deadline: float) -> bytes:
        body = bytearray()
        while piece := response.read1(1 << 20, decode_content=True):
            body += piece
            if monotonic() > deadline:
                raise TimeoutError
            if len(body) > LARGEST_REPLY:
                raise self.failure(f"sent more than {LARGEST_REPLY >> 20} MB")
        return bytes(body)

    @cached_property
    def connections(self) -> "PoolManager":
        from urllib.request import getproxies, proxy_bypass

        from urllib3 import PoolManager, ProxyManager, make_headers

        from veridic.models.served import LOOPBACK

        host, proxy = self.parts.hostname or "", getproxies().get(self.parts.scheme)
        if not proxy or host in LOOPBACK or proxy_bypass(host):
            return PoolManager()
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        user = unquote(urlsplit(proxy).netloc.rpartition("@")[0])
        return ProxyManager(shown(proxy), proxy_headers=make_headers(proxy_basic_auth=user or None))


def wait_asked(reply: Reply) -> float:
    """`Retry-After`, as seconds or as a date."""
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    with suppress(InvalidHeader, ValueError):
        return Retry().parse_retry_after(reply.headers.get("Retry-After", "0"))
    return 0
