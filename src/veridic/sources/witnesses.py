"""A source as one search has it: asked only for what it has not lately said, and only until the search's deadline."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from veridic.errors import SourceUnavailable
from veridic.facts.spelling import folded
from veridic.sources.claims import Claim, Item, Property, Source
from veridic.sources.findings import Findings, Heard, Query
from veridic.sources.specs import SourceSpec

TABLED = ("wikidata", "model")
Said = TypeVar("Said")
Calling = Callable[[SourceSpec, Callable[[Source, float], Any]], Any]
"""Makes one call to a source, with the deadline. Raises `SourceUnavailable`."""


class Unrecorded(Exception):
    """A search that can record nothing would have to."""


class Witness:
    def __init__(self, spec: SourceSpec, findings: Findings, call: Calling, may_record: bool) -> None:
        self.spec, self.findings, self.calling, self.may_record = spec, findings, call, may_record
        self.is_live = not findings.until and (may_record or not spec.calls_out)
        """Otherwise it is known only by what it has said, however long ago."""
        self.fresh: dict[Query, Heard] = {}
        self.known: Mapping[str, Property] | None = None

    @property
    def knows_names(self) -> bool:
        """A model would say something of any words that it was given."""
        return self.spec.kind != "model"

    def call(self, work: Callable[[Source, float], Said], local: bool = False) -> Said:
        if not (self.is_live or local):
            raise Unrecorded
        try:
            said: Said = self.calling(self.spec, work)
        except SourceUnavailable as error:
            raise SourceUnavailable(f"The source {self.spec.name} is unavailable. {error}") from None
        return said

    def recalled(self, query: Query) -> Heard | None:
        if query in self.fresh or query not in self.findings.heard:
            return self.fresh.get(query)
        time, heard = self.findings.heard[query]
        return None if self.is_live and datetime.now(UTC) - time >= timedelta(hours=self.spec.hours_kept) else heard

    def news(self) -> list[Heard]:
        """What the ledger should keep. A file is read each time, and only a change in it is news."""
        known = self.findings.heard
        return [each for query, each in self.fresh.items() if self.spec.hours_kept or each not in known.get(query, ())]

    def heard(self, query: Query, ask: Callable[[], Heard]) -> Heard:
        return self.recalled(query) or self.fresh.setdefault(query, ask())

    @property
    def properties(self) -> Mapping[str, Property]:
        """Not a `cached_property`, whose lock would be held while the turn is given up."""
        self.known = self.find_properties() if self.known is None else self.known
        return self.known

    def find_properties(self) -> Mapping[str, Property]:
        """Wikidata's and a model's are in a local table."""
        if self.spec.kind in TABLED:
            return self.listed()
        query = Query(self.spec.id, "properties")
        heard = self.heard(query, lambda: Heard(query, properties=tuple(self.listed().values())))
        return {each.label: each for each in heard.properties}

    def listed(self) -> Mapping[str, Property]:
        return self.call(lambda source, deadline: source.properties(deadline), local=self.spec.kind in TABLED)

    def find(self, name: str) -> tuple[Item, ...]:
        query = Query(self.spec.id, "find", folded(name))
        return self.heard(query, lambda: Heard(query, items=tuple(self.call(lambda s, end: s.find(name, end))))).items

    def claims(self, items: Sequence[Item], relations: Collection[str]) -> list[Claim]:
        known = [each for each in relations if each in self.properties]
        queries = {Query(self.spec.id, "claims", item.key, relation): item for item in items for relation in known}
        if missing := {query: list[Claim]() for query in queries if not self.recalled(query)}:
            subjects, labels = list({queries[each] for each in missing}), {each.relation for each in missing}
            for claim in self.call(lambda source, deadline: source.claims(subjects, labels, deadline)):
                missing.get(Query(self.spec.id, "claims", claim.subject.key, claim.relation), []).append(claim)
            self.fresh |= {query: Heard(query, claims=tuple(claims)) for query, claims in missing.items()}
        return [claim for query in queries if (heard := self.recalled(query)) for claim in heard.claims or ()]

    def claims_to(self, item: Item | None, relation: str) -> tuple[Claim, ...] | None:
        query = Query(self.spec.id, "claims_to", item.key if item else "", relation)

        def ask() -> Heard:
            claims = self.call(lambda source, deadline: source.claims_to([item] if item else None, relation, deadline))
            return Heard(query, claims=None if claims is None else tuple(claims))

        return self.heard(query, ask).claims if relation in self.properties else None
