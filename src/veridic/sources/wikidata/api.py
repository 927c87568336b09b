"""Wikidata, or a mirror of it, through the Action API's `wbsearchentities` and `wbgetentities`."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from threading import Lock
from typing import Any
from urllib.parse import urlsplit

from cachetools import TTLCache
from msgspec import UNSET, Struct, UnsetType, field

from veridic.facts.spelling import folded
from veridic.sources.claims import Claim, Item, Property
from veridic.sources.languages import LANGUAGES, is_english
from veridic.sources.web import Site
from veridic.sources.wikidata.entities import ITEM_ID, Entity, key_of
from veridic.sources.wikidata.properties import Table, described_in
from veridic.sources.wikidata.reading import claims_of, is_thing

PUBLIC = "https://www.wikidata.org/w/api.php"
WIKIMEDIA = (".wikidata.org",)
AT_ONCE = 50
"""The API's limit on ids in a call, and on results in a page."""
MOST_RESULTS = 500
LONGEST_NAME = 250
"""Wikidata's limit on a label or an alias."""
CACHED_STATEMENTS, CACHED_SECONDS = 100_000, 300
LABELLED, WHOLE = "labels|descriptions", "labels|descriptions|claims"


class Match(Struct):
    type: str = ""
    language: str = ""
    text: str = ""


class Hit(Struct):
    id: str
    label: str | None = None
    description: str | None = None
    aliases: list[str] = []
    match: Match = field(default_factory=Match)

    def bears(self, name: str) -> bool:
        """The search also finds prefixes, ids, and names in other languages."""
        is_term = self.match.type != "entityId" and is_english(self.match.language)
        names = [self.label or "", *([self.match.text, *self.aliases] if is_term else [])]
        return bool(ITEM_ID.fullmatch(self.id)) and folded(name) in map(folded, names)

    @property
    def item(self) -> Item:
        return Item(key_of(self.id), self.label or self.match.text or self.aliases[0], self.description or "")


class Redirect(Struct):
    source: str = field(name="from")
    to: str


class Fetched(Entity, frozen=True):
    missing: Any | UnsetType = UNSET
    redirects: Redirect | None = None


class Error(Struct):
    code: str = ""
    info: str = ""


class Reply(Struct):
    error: Error | None = None
    warnings: dict[str, Any] | list[Any] = {}
    entities: dict[str, Fetched] | tuple[()] | None = None
    search: list[Hit] | None = None
    next: int | str | None = field(default=None, name="search-continue")

    def failed_with(self, *codes: str) -> bool:
        return self.error is not None and self.error.code in codes


def needs_contact(url: str) -> bool:
    """Wikimedia's User-Agent policy asks every client for a way to reach whoever runs it."""
    return f".{urlsplit(url).hostname}".rstrip(".").endswith(WIKIMEDIA)


class Wikidata:
    def __init__(self, url: str = PUBLIC, contact: str | None = None, properties: Path | None = None) -> None:
        self.site, self.table = Site(url, contact), Table(described_in(properties) if properties else ())
        self.lacks_contact = not contact and needs_contact(url)
        self.cache: TTLCache[tuple[str, str], Entity] = TTLCache(CACHED_STATEMENTS, CACHED_SECONDS, getsizeof=weight)
        self.lock = Lock()

    def properties(self, deadline: float) -> Mapping[str, Property]:
        return self.table.properties

    def find(self, name: str, deadline: float) -> list[Item]:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME:
            return []
        hits, is_whole = self.search(name, deadline)
        items = {hit.id: hit.item for hit in hits if hit.bears(name) and is_thing(hit.item)}
        # The search weighs a whole name above a prefix, so a last page without one is taken to end them.
        if is_whole or not any(hit.bears(name) for hit in hits[-AT_ONCE:]):
            return list(items.values())
        raise self.site.failure(f"has too many things called '{name}' to list them all")

    def claims(self, subjects: Sequence[Item], relations: Collection[str], deadline: float) -> list[Claim]:
        return claims_of(
            subjects,
            self.table.among(relations),
            lambda ids: self.entities(ids, WHOLE, deadline),
            lambda ids: self.entities(ids, LABELLED, deadline),
        )

    def claims_to(self, objects: Sequence[Item] | None, relation: str, deadline: float) -> None:
        """The API cannot go backwards, and nothing keeps a property in step with its inverse."""

    def search(self, name: str, deadline: float) -> tuple[list[Hit], bool]:
        """The results, and whether they are all."""
        asked = {"action": "wbsearchentities", "search": name, "language": "en", "type": "item", "limit": str(AT_ONCE)}
        hits: list[Hit] = []
        while len(hits) < MOST_RESULTS:
            reply = self.call(asked, deadline)
            if reply.search is None or is_cut(reply) or (reply.next and not reply.search):
                raise self.site.failure("sent no list of results")
            hits += reply.search
            if not reply.next:  # some versions offer no third page, whatever is left
                return hits, len(hits) != 2 * AT_ONCE
            asked["continue"] = str(reply.next)
        return hits, False

    def entities(self, ids: Collection[str], props: str, deadline: float) -> dict[str, Entity]:
        with self.lock:
            found = {id: kept for id in ids if (kept := self.cache.get((id, WHOLE)) or self.cache.get((id, props)))}
        wanted = [id for id in ids if id not in found]
        for start in range(0, len(wanted), AT_ONCE):
            fetched = self.fetch(wanted[start : start + AT_ONCE], props, deadline)
            with self.lock:
                self.cache.update({(id, props): each for id, each in fetched.items()})
            found |= fetched
        return {id: found[id] for id in ids if id in found}

    def fetch(self, ids: list[str], props: str, deadline: float) -> dict[str, Entity]:
        """One bad id fails a whole call, and a large reply is cut short. Each half is then asked for alone."""
        asked = {"action": "wbgetentities", "ids": "|".join(ids), "props": props, "languages": "|".join(LANGUAGES)}
        reply = self.call(asked, deadline, "no-such-entity")
        if (reply.error or is_cut(reply)) and (half := len(ids) // 2):
            return self.fetch(ids[:half], props, deadline) | self.fetch(ids[half:], props, deadline)
        if reply.error:
            return {}
        sent = dict(reply.entities or ())
        sent |= {each.redirects.source: each for each in sent.values() if each.redirects}
        if is_cut(reply) or not all(id in sent and (sent[id].id or sent[id].missing is not UNSET) for id in ids):
            raise self.site.failure("left out some of what was asked for")
        return {id: sent[id] for id in ids if sent[id].missing is UNSET}

    def call(self, fields: dict[str, str], deadline: float, *expected: str) -> Reply:
        """The API's errors come with a status of 200."""
        if self.lacks_contact:
            raise self.site.failure("asks for a way to reach its callers. Add the source with --contact EMAIL_OR_URL")
        fields = fields | {"format": "json", "maxlag": "5"}
        reply = self.site.ask(fields, Reply, deadline, is_busy=lambda each: each.failed_with("maxlag", "ratelimited"))
        if reply.error and not reply.failed_with(*expected):
            raise self.site.failure("refused the call", f"{reply.error.code}: {reply.error.info}")
        return reply


def is_cut(reply: Reply) -> bool:
    """The warning of a reply that passed the server's size limit. Others leave its meaning whole."""
    return "result" in reply.warnings


def weight(entity: Entity) -> int:
    return min(CACHED_STATEMENTS, 1 + sum(map(len, dict(entity.claims).values())))
