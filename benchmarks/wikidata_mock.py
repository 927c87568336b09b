"""A stand-in for Wikidata's Action API on loopback, for tests and benchmarks. It refuses what the real one would.

python benchmarks/wikidata_mock.py FOLDER [--port N]

FOLDER holds `entities.tsv.gz` (id, label, description, aliases), `facts_ids.tsv.gz` (subject, property, object) and
`literals.tsv.gz` (id, label, property, its label, value, XSD type, unit or part), each under a header.
"""

import argparse
import gzip
import json
import re
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import takewhile
from pathlib import Path
from threading import Event, Thread
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl, urlsplit

from veridic.facts.spelling import folded

Json = dict[str, Any]
ENTITY = "http://www.wikidata.org/entity/"
GREGORIAN, JULIAN = "Q1985727", "Q1985786"
UNKNOWN, NO_VALUE = {"snaktype": "somevalue"}, {"snaktype": "novalue"}
LIMIT = 50
PROPS = "info|sitelinks|aliases|labels|descriptions|claims|datatype"


def snak(type: str, value: object) -> Json:
    return {"snaktype": "value", "datavalue": {"value": value, "type": type}}


def link(id: str) -> Json:
    return snak("wikibase-entityid", {"entity-type": "item", "numeric-id": int(id[1:]), "id": id})


def amount(number: object, unit: str = "") -> Json:
    return snak("quantity", {"amount": f"{Decimal(str(number)):+f}", "unit": ENTITY + unit if unit else "1"})


def time(day: str, precision: int | None = None, calendar: str = GREGORIAN) -> Json:
    """From `1952`, `1952-03` or `1952-03-11`, with `-` in front for a year before the common era."""
    parts = day.lstrip("-").split("-")
    written = f"{'-' if day[0] == '-' else '+'}{'-'.join([*parts, '00', '00'][:3])}T00:00:00Z"
    rest = {"timezone": 0, "before": 0, "after": 0, "calendarmodel": ENTITY + calendar}
    return snak("time", {"time": written, "precision": precision or 8 + len(parts)} | rest)


def text(words: str, language: str = "") -> Json:
    return snak("monolingualtext", {"text": words, "language": language}) if language else snak("string", words)


def place(latitude: float, longitude: float, globe: str = "Q2") -> Json:
    return snak("globecoordinate", {"latitude": latitude, "longitude": longitude, "globe": ENTITY + globe})


def statement(value: Json | str, rank: str = "normal", **qualifiers: Json | str) -> Json:
    """A value is a snak, or an item's id."""
    snaks = {id: [snak_of(each) | {"property": id}] for id, each in qualifiers.items()}
    return {"mainsnak": snak_of(value), "type": "statement", "rank": rank} | ({"qualifiers": snaks} if snaks else {})


def snak_of(value: Json | str) -> Json:
    return link(value) if isinstance(value, str) else value


def entity(
    id: str, label: str = "", description: str = "", aliases: Iterable[str] = (), language: str = "en", **claims: Any
) -> Json:
    """Each property has a value, a statement, or a list of those."""

    def said(words: str) -> Json:
        return {"language": language, "value": words}

    def stated(property: str, value: Any) -> Json:
        whole = value if isinstance(value, dict) and "mainsnak" in value else statement(value)
        return whole | {"mainsnak": whole["mainsnak"] | {"property": property}}

    return {
        "type": "item" if id[0] == "Q" else "property",
        "id": id,
        "labels": {language: said(label)} if label else {},
        "descriptions": {language: said(description)} if description else {},
        "aliases": {language: list(map(said, aliases))} if aliases else {},
        "claims": {
            property: [stated(property, each) for each in (values if isinstance(values, list) else [values])]
            for property, values in claims.items()
        },
    }


class Reply(NamedTuple):
    body: Json | bytes
    status: int = 200
    headers: Mapping[str, str] = {}
    delay: float = 0
    """Seconds before the reply starts."""
    drip: float = 0
    """Seconds between its bytes."""


class Call(NamedTuple):
    method: str
    fields: dict[str, str]
    headers: Mapping[str, str]


Fault = Callable[[Reply], Reply]
"""What becomes of the right reply."""


def error(code: str, info: str, **more: object) -> Json:
    return {"error": {"code": code, "info": info} | more, "servedby": "mock"}


def slow(seconds: float = 60) -> Fault:
    return lambda reply: reply._replace(delay=seconds)


def dripping(seconds: float = 0.05) -> Fault:
    return lambda reply: reply._replace(drip=seconds)


def limited(wait: object = 0, status: int = 429) -> Fault:
    return lambda reply: Reply(b"Too many requests", status, {"Retry-After": str(wait)})


def lagging(wait: int = 0) -> Fault:
    body = error("maxlag", "Waiting for all: 7 seconds lagged.", host="all", lag=7)
    return lambda reply: Reply(body, 200, {"Retry-After": str(wait), "X-Database-Lag": "7"})


def rubbish(body: Json | bytes = b"<html>Try later</html>", status: int = 200, **headers: str) -> Fault:
    return lambda reply: Reply(body, status, {name.replace("_", "-"): value for name, value in headers.items()})


class Handler(BaseHTTPRequestHandler):
    server: "Server"
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self) -> None:
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        call = Call(self.command, dict(parse_qsl(f"{urlsplit(self.path).query}&{form}")), self.headers)
        self.server.calls.append(call)
        reply = (self.server.faults.popleft() if self.server.faults else self.server.always)(self.server.answer(call))
        body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.server.closing.wait(reply.delay)
        self.send_response(reply.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in [body[at : at + 1] for at in range(len(body))] if reply.drip else [body]:
            self.wfile.write(piece)
            self.server.closing.wait(reply.drip)

    do_POST = do_GET

    def handle(self) -> None:
        with suppress(ConnectionError):  # a client that gave up
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    """It serves inside `with`, and keeps its `calls`. Each of `faults` spoils one reply, and `always` the rest."""

    def __init__(self, answer: Callable[[Call], Reply], port: int = 0, path: str = "/") -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.answer, self.url, self.closing = answer, f"http://127.0.0.1:{self.server_port}{path}", Event()
        self.calls: list[Call] = []
        self.faults: deque[Fault] = deque()
        self.always: Fault = lambda reply: reply

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *failure: object) -> None:
        self.closing.set()
        self.shutdown()
        self.server_close()


class MockWikidata(Server):
    def __init__(self, entities: Iterable[Json] = (), port: int = 0) -> None:
        super().__init__(self.reply_to, port, "/w/api.php")
        self.entities: dict[str, Json] = {}
        self.redirects: dict[str, str] = {}
        self.page = LIMIT
        self.names: list[tuple[str, str, str, str, str]] = []
        self.add(*entities)

    def add(self, *entities: Json) -> None:
        self.entities |= {each["id"]: each for each in entities}
        self.names = sorted(
            (folded(term["value"]), id, type, term["language"], term["value"])
            for id, each in self.entities.items()
            for type, terms in [("label", each["labels"].values()), *(("alias", t) for t in each["aliases"].values())]
            for term in terms
            if each["type"] == "item"
        )

    def reply_to(self, call: Call) -> Reply:
        if call.headers.get("User-Agent", "python").lower().startswith("python"):
            return Reply(b"Please set a user-agent.", 403)
        if call.fields.get("format") != "json":
            return Reply(b"<html>The result, for people to read</html>", 200, {"Content-Type": "text/html"})
        action = {"wbsearchentities": self.search, "wbgetentities": self.get}.get(call.fields.get("action", ""))
        return Reply(action(call.fields) if action else error("badvalue", 'Unrecognized value for parameter "action".'))

    def search(self, fields: dict[str, str]) -> Json:
        """By prefix, with whole names first, and each entity once."""
        if not {"search", "language"} <= fields.keys():
            return error("missingparam", 'The "search" and "language" parameters must be set.')
        sought, start = folded(fields["search"]), int(fields.get("continue", 0))
        end = start + min(int(fields.get("limit", 7)), self.page)
        after = (self.names[at] for at in range(bisect_left(self.names, (sought,)), len(self.names)))
        matches: dict[str, Json] = {}
        for _, id, type, language, words in takewhile(lambda name: name[0].startswith(sought), after):
            matches.setdefault(id, {"type": type, "language": language, "text": words})
        hits = [self.hit(id, match) for id, match in list(matches.items())[start:end]]
        more = {"search-continue": end} if len(matches) > end else {}
        return {"searchinfo": {"search": fields["search"]}, "search": hits, **more, "success": 1}

    def hit(self, id: str, match: Json) -> Json:
        found = {"id": id, "title": id, "concepturi": ENTITY + id, "match": match}
        for part in ("label", "description"):
            terms = self.entities[id][f"{part}s"]
            found |= {part: term["value"]} if (term := terms.get("en") or terms.get("mul")) else {}
        return found | ({} if found.get("label") == match["text"] else {"aliases": [match["text"]]})

    def get(self, fields: dict[str, str]) -> Json:
        ids = fields.get("ids", "").split("|")
        if len(ids) > LIMIT:
            return error("toomanyvalues", f'Too many values supplied for parameter "ids". The limit is {LIMIT}.')
        for id in ids:
            if not re.fullmatch(r"[QP][1-9]\d*", id) or int(id[1:]) >= 2**31:
                return error("no-such-entity", f'Could not find an entity with the ID "{id}".', id=id)
        return {"entities": {id: self.shown(id, fields) for id in ids}, "success": 1}

    def shown(self, id: str, fields: dict[str, str]) -> Json:
        target = self.redirects.get(id, id)
        if target not in self.entities:
            return {"id": id, "missing": ""}
        props, languages = ["type", "id", *fields.get("props", PROPS).split("|")], fields.get("languages", "")
        found = {part: content for part, content in self.entities[target].items() if part in props}
        for part in found.keys() & {"labels", "descriptions", "aliases"} if languages else ():
            found[part] = {code: terms for code, terms in found[part].items() if code in languages.split("|")}
        return found | ({} if target == id else {"redirects": {"from": id, "to": target}})


def rows_of(path: Path) -> Iterator[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        next(file)
        for line in file:
            yield re.sub(r"\\u([0-9a-fA-F]{4})", lambda code: chr(int(code[1], 16)), line.rstrip("\r\n")).split("\t")


def entities_in(folder: Path) -> Iterator[Json]:
    claims: dict[str, dict[str, list[Json | str]]] = defaultdict(lambda: defaultdict(list))
    for subject, property, object in rows_of(folder / "facts_ids.tsv.gz"):
        claims[subject][property].append(object)
    degrees: dict[tuple[str, str], dict[bool, float]] = defaultdict(dict)
    for id, _, property, _, value, type, unit in rows_of(folder / "literals.tsv.gz"):
        if type == "double":
            degrees[id, property][unit == "Latitude"] = float(value)
        else:
            claims[id][property].append(time(value.partition("T")[0]) if type == "dateTime" else amount(value, unit))
    for (id, property), parts in degrees.items():
        claims[id][property] += [place(parts[True], parts[False])] if len(parts) == 2 else []
    for id, label, description, aliases in rows_of(folder / "entities.tsv.gz"):
        yield entity(id, label, description, aliases.split(", ") if aliases else (), **claims[id])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--port", type=int, default=0)
    options = parser.parse_args()
    with MockWikidata(entities_in(options.folder), options.port) as mock, suppress(KeyboardInterrupt):
        print(mock.url, flush=True)
        mock.closing.wait()
