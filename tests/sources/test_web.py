import gzip
import socket
from base64 import b64encode
from email.utils import formatdate
from time import monotonic, time

import pytest

from veridic.errors import BadInput, SourceUnavailable
from veridic.sources import web
from veridic.sources.web import Site
from wikidata_mock import Reply, Server, dripping, limited, rubbish, slow


@pytest.fixture
def echo():
    with Server(lambda call: Reply(call.fields)) as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(web, "sleep", (waits := []).append)
    return waits


def test_text_stays_text_and_the_urls_own_query_is_kept(echo, deadline):
    fields = {"name": "a&b=c #d\r\nHost: é"}
    assert Site(f"{echo.url}?key=7").ask(fields, dict, deadline) == fields | {"key": "7"}


def test_only_a_long_form_is_posted_and_only_where_allowed(echo, deadline):
    for size, may_post in (10, True), (3000, True), (3000, False):
        assert Site(echo.url).ask({"q": "x" * size}, dict, deadline, may_post) == {"q": "x" * size}
    assert [call.method for call in echo.calls] == ["GET", "POST", "GET"]


def test_a_connection_is_used_again(echo, deadline):
    site = Site(echo.url)
    for _ in range(3):
        site.ask({}, dict, deadline)
    assert site.connections.connection_from_url(echo.url).num_connections == 1


@pytest.mark.parametrize("fault", [slow(), dripping(0.1)])
def test_a_slow_server_does_not_outlast_the_deadline(echo, fault):
    echo.always = fault
    with pytest.raises(SourceUnavailable, match="no whole reply in time"):
        Site(echo.url).ask({"q": "x" * 500}, dict, monotonic() + 0.3)


def test_nothing_is_sent_after_the_deadline(echo):
    with pytest.raises(SourceUnavailable, match="in time"):
        Site(echo.url).ask({}, dict, monotonic() - 1)
    assert not echo.calls


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again_when_it_says(echo, deadline, waits, status):
    echo.faults += [limited(7, status), limited(formatdate(time() + 60, usegmt=True), status), limited("soon", status)]
    assert Site(echo.url).ask({"a": "b"}, dict, deadline) == {"a": "b"}
    assert waits == [7, pytest.approx(50, abs=10), 1]


def test_a_wait_past_the_deadline_is_not_begun(echo, deadline, waits):
    echo.always = limited(3600)
    with pytest.raises(SourceUnavailable, match="limiting the rate of calls, and asks for a wait of 3,600 s"):
        Site(echo.url).ask({}, dict, deadline)
    assert (len(echo.calls), waits) == (1, [])


def test_a_server_that_stays_busy_is_left_alone(echo, deadline, waits):
    echo.always = limited(0, 503)
    with pytest.raises(SourceUnavailable, match="too busy"):
        Site(echo.url).ask({}, dict, deadline)
    assert len(echo.calls) == web.TRIES


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (rubbish(), "not the JSON"),
        (rubbish(b""), "not the JSON"),
        (rubbish(b"[1]"), "not the JSON"),
        (rubbish(b'{"a": "\xff"}'), "not the JSON"),
        (rubbish(b'{"a":' + b"[" * 100_000), "not the JSON"),
        (rubbish(b"{}", Content_Encoding="gzip"), "could not be reached"),
        (rubbish(b"{}", Content_Length="9", Connection="close"), "could not be reached"),
        (rubbish(status=500), "answered 500$"),
        (rubbish(b"bad \x1b[2Jword hunter 2", 400, Content_Type="text/plain"), r"answered 400 \(bad \[2Jword \*\*\*\)"),
        (rubbish(status=302, Location="/elsewhere"), r"redirects.*\(/elsewhere\)"),
        (rubbish(b" " * 200_001), "sent more than"),
        (rubbish(gzip.compress(b" " * 5_000_000), Content_Encoding="gzip"), "sent more than"),
    ],
)
def test_a_failure_has_a_plain_cause_and_no_password(echo, deadline, monkeypatch, fault, cause):
    monkeypatch.setattr(web, "LARGEST_REPLY", 200_000)
    echo.always = fault
    with pytest.raises(SourceUnavailable, match=cause) as failure:
        Site(echo.url.replace("//", "//ada:hunter%202@")).ask({}, dict, deadline)
    assert str(failure.value).startswith(echo.url) and "hunter" not in str(failure.value)
    [call] = echo.calls
    assert call.headers["Authorization"] == f"Basic {b64encode(b'ada:hunter 2').decode()}"


def test_the_users_proxy_is_used_but_not_for_loopback(echo, deadline, monkeypatch):
    with Server(lambda call: Reply({"by": "proxy"})) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "")
        assert Site(echo.url).ask({}, dict, deadline) == {}
        monkeypatch.setattr("veridic.models.served.LOOPBACK", ())
        assert Site(echo.url).ask({}, dict, deadline) == {"by": "proxy"}


def test_a_server_that_is_down(deadline):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        with pytest.raises(SourceUnavailable, match=r"could not be reached \(Connection refused\)"):
            Site(f"http://127.0.0.1:{unheard.getsockname()[1]}/").ask({}, dict, deadline)


def test_only_a_web_url_and_a_plain_contact_are_taken(echo, tmp_path):
    for url in tmp_path.as_uri(), echo.url.replace("http", "ftp"), "", "http://", "http://[", f"{echo.url[:-1]}x/":
        with pytest.raises(BadInput, match="http or https"):
            Site(url)
    with pytest.raises(BadInput, match="one line"):
        Site(echo.url, "ada\r\nCookie: x")
