"""Where the store is the reason for a refusal, its sources get their turn."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from veridic.certificates.evidence import replay
from veridic.errors import BadInput, Damaged, SourceUnavailable
from veridic.facts.fetched import commit_fetched
from veridic.facts.history import FETCHED
from veridic.facts.store import Store
from veridic.facts.view import View
from veridic.ledger.passphrases import Locked
from veridic.reasoning.fetching.homes import Homes
from veridic.reasoning.fetching.learner import Learner
from veridic.reasoning.fetching.overruling import overruled
from veridic.reasoning.fetching.searching import Search
from veridic.reasoning.fetching.wants import UNBOUNDED
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.replies import Reply
from veridic.reasoning.requests import Declined
from veridic.sources.claims import Property, Source
from veridic.sources.connecting import connect
from veridic.sources.findings import HEARING, Findings, Hearing
from veridic.sources.specs import SourceSpec
from veridic.sources.witnesses import Unrecorded, Witness
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.refusals import Reason, Refused

if TYPE_CHECKING:
    from veridic.api.seating import Seating

SECONDS = 20
"""All the calls for one question end within so long."""
PATIENCE, REST = 3, 60
"""After so many failures in a row, a source is left alone for so many seconds. Else a batch would wait for each."""
LACKING = (
    *(Reason.NO_SUCH_FACT, Reason.FALSE_PREMISE, Reason.TYPE_MISMATCH, Reason.AMBIGUOUS_READING),
    *(Reason.UNKNOWN_ENTITY, Reason.UNKNOWN_RELATION, Reason.UNEXPLAINED_WORDS),
)
"""More facts could cure these."""
UNASKED = "Sources are not asked about an earlier snapshot, or from a store that is only read."

Walk = Callable[[Interpreter, Manifest], Reply]


class Fetching:
    """Used within a turn, which it gives up while it waits for a source."""

    def __init__(
        self, store: Store, interpreter: Callable[[str | None, Manifest], Interpreter], seating: "Seating"
    ) -> None:
        assert store.ledger
        self.store, self.interpreter, self.seating = store, interpreter, seating
        self.findings, self.erasure = Findings(store.ledger), store.history.last_erasure
        self.connections: dict[SourceSpec, Source] = {}
        self.failures: dict[SourceSpec, tuple[int, float, str]] = {}
        self.homes: dict[object, Homes] = {}

    def reply(
        self, first: Reply, walk: Walk, asked: bool, specs: Sequence[SourceSpec], as_of: str | None, manifest: Manifest
    ) -> Reply:
        """`first` came of the user's own facts alone. `asked` tells a question from a program."""
        until = self.store.history.end_of(first.snapshot) if as_of else None
        as_of = as_of if until else None
        if not (first.reason in LACKING or (first.answers and self.is_changed(first, as_of, manifest))):
            return first
        calling, wide = partial(self.call, monotonic() + SECONDS), replace(manifest, fetched=True)
        findings = self.findings_until(until)
        witnesses = [Witness(each, findings, calling, not (as_of or self.store.read_only)) for each in specs]
        try:
            findings.catch_up()
            learner = self.learner(witnesses, as_of, manifest)
            if first.answers and not self.is_changed(first, as_of, manifest):
                return first
            own, widened = self.interpreter(as_of, manifest), partial(self.interpreter, as_of, wide)
            search = Search(learner, widened, lambda each: replace(walk(each, wide), fetched=True))
            reply = search.for_question(first, own) if asked else search.walked()
        except Refused as refused:
            reply = self.refusal(first, refused, as_of)
        except SourceUnavailable as error:
            text = f"{first.text * bool(first.reason)} {str(error).rstrip('.')}.".lstrip()
            return self.refusal(first, Declined(Reason.SOURCE_UNAVAILABLE, text, first.suggestions), as_of)
        except (Unrecorded, Locked):
            text = first.text if first.reason else "Fetched facts would change that, and they may not be all."
            return self.refusal(
                first, Declined(first.reason or Reason.NO_SUCH_FACT, f"{text} {UNASKED}", first.suggestions), as_of
            )
        self.record(witnesses)
        return reply

    def is_changed(self, first: Reply, as_of: str | None, manifest: Manifest) -> bool:
        """Whether the facts that were fetched earlier bear on an answer from the user's own."""
        batches = self.store.snapshot(as_of).batches.values()
        if not any(each.trust == FETCHED and each.world == manifest.world for each in batches):
            return False
        if any(node.op in UNBOUNDED for node in parse(first.program or "").walk()):
            return False
        try:
            result = replay(first.program or "", self.wide_view(as_of, manifest), manifest)
        except Damaged:
            return False
        return sorted(result.answers) != sorted(first.answers)

    def wide_view(self, as_of: str | None, manifest: Manifest) -> View:
        return self.store.view(as_of, replace(manifest.scope, fetched=True))

    def findings_until(self, until: int | None) -> Findings:
        if (self.erasure, self.findings.until) != (self.store.history.last_erasure, until):
            self.findings, self.erasure = Findings(self.findings.ledger, until), self.store.history.last_erasure
        return self.findings

    def learner(self, witnesses: list[Witness], as_of: str | None, manifest: Manifest) -> Learner:
        """Fetched facts that the user's own have overruled since are retired first."""
        properties: dict[str, Property] = {}
        for witness in sorted(witnesses, key=lambda each: (each.spec.trusted, each.spec.kind == "wikidata")):
            properties |= witness.properties
        own = self.interpreter(as_of, manifest).pipeline
        key = frozenset(properties.values()), tuple(own.view.batches), tuple(each.number for each in own.lessons)
        self.homes = {key: (homes := self.homes.get(key) or Homes(properties, own.lexicon))}
        if places := overruled(self.wide_view(as_of, manifest), own.view, homes):
            if not witnesses[0].may_record:
                raise Unrecorded
            with self.store.writing():
                commit_fetched(self.store, witnesses[0].spec.world, {}, places)
        return Learner(self.store, self.wide_view(as_of, manifest), own.sorts, homes, witnesses[0].findings, witnesses)

    def call(self, deadline: float, spec: SourceSpec, work: Callable[[Source, float], Any]) -> Any:
        failures, last, cause = self.failures.get(spec, (0, 0.0, ""))
        if failures >= PATIENCE and monotonic() < last + REST:
            raise SourceUnavailable(
                f"{cause.rstrip('.')}. It has failed {PATIENCE} times, and is left alone for a minute"
            )
        try:
            if spec not in self.connections or spec.kind == "model":
                assert self.store.folder
                self.connections[spec] = connect(spec, self.store.folder, self.seating.model)
            with self.seating.waiting() if spec.kind in ("wikidata", "sparql") else nullcontext():
                return work(self.connections[spec], deadline)
        except (SourceUnavailable, BadInput) as error:
            self.failures[spec] = failures + 1, monotonic(), str(error)
            raise SourceUnavailable(str(error)) from None

    def record(self, witnesses: Sequence[Witness]) -> None:
        """Only once the whole search has gone through."""
        for witness in (each for each in witnesses if each.fresh):
            self.failures.pop(witness.spec, None)
            if witness.may_record and (news := witness.news()):
                hearing = Hearing(f"{witness.spec.name} answered {len(news):,} queries", news)
                self.findings.ledger.append(HEARING, [msgspec.json.encode(hearing)])

    def refusal(self, first: Reply, refused: Refused, as_of: str | None) -> Reply:
        return Reply(
            status="refused",
            question=first.question,
            reason=refused.reason,
            text=refused.text,
            suggestions=refused.suggestions if isinstance(refused, Declined) else [],
            snapshot=self.store.snapshot(as_of).hash,
            brain=first.brain,
        )
