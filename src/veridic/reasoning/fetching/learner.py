"""One search's dealings with the sources and the store: it asks for wants, admits what comes, and commits that."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from hashlib import sha256

import msgspec

from veridic.facts.fetched import Places, commit_fetched, fetched_at, retired_by_order, sources_at
from veridic.facts.indexing import positions
from veridic.facts.store import Store
from veridic.facts.values import terms
from veridic.facts.view import Scope, View
from veridic.language.sorts import Sorts
from veridic.reasoning.fetching import storing
from veridic.reasoning.fetching.admission import Decision, Offer, Offers, admit
from veridic.reasoning.fetching.agreement import found_among, things_at, values_of
from veridic.reasoning.fetching.homes import Homes
from veridic.reasoning.fetching.identities import Doubt, Identities
from veridic.reasoning.fetching.offers import Weighing
from veridic.sources.claims import Claim, Item
from veridic.sources.findings import ADMISSION, Admission, Findings, Verdict, Want
from veridic.sources.specs import SourceSpec
from veridic.sources.witnesses import Unrecorded, Witness
from veridic.vm.refusals import Reason, Refused


class Partial(Refused):
    """No source can tell that it has the whole list."""


class Learner:
    def __init__(
        self, store: Store, view: View, sorts: Sorts, homes: Homes, findings: Findings, witnesses: Sequence[Witness]
    ) -> None:
        """`view` has the fetched facts, and `sorts` are of the user's own."""
        self.store, self.homes, self.findings, self.witnesses = store, homes, findings, witnesses
        self.world, self.identities = view.scope.world or "", Identities(sorts.view, homes, findings, witnesses)
        self.weighing = Weighing(sorts, view, self.identities)
        self.decisions: dict[Want, Decision] = {}
        self.objections: dict[Want, Refused] = {}
        """Why nothing that rests on a want may be spoken."""
        self.admissions: list[Admission] = []
        self.accepted: list[tuple[SourceSpec, Offer]] = []
        self.outdated: Places = []

    def settle(self, wants: Iterable[Want]) -> None:
        """Each source is asked for all of them at once. Nothing is stored before `commit`."""
        fresh = [each for each in dict.fromkeys(wants) if each not in self.decisions]
        said = {witness: self.ask(witness, fresh) for witness in self.witnesses}
        for want in fresh:
            claims = {witness: own[want] for witness, own in said.items() if own.get(want) is not None}
            offers = {w.spec: [self.weighing.offer(each, w, want) for each in own or ()] for w, own in claims.items()}
            decision = self.decisions[want] = admit(offers, self.weighing.is_single(want, filter(claims.get, claims)))
            if objection := self.objection(want, decision, listed=any(each.trusted for each in offers)):
                self.objections.setdefault(want, objection)
            self.note(want, decision, offers)

    def ask(self, witness: Witness, wants: Sequence[Want]) -> dict[Want, Sequence[Claim] | None]:
        """None for a list of which it cannot tell that it is whole."""
        items = {want: item for want in wants if want.thing and (item := self.item(witness, want, wants))}
        forward = [want for want in items if not want.inverse]
        for labels in {frozenset(w.relation for w in forward if w.thing == want.thing) for want in forward}:
            subjects = [items[want] for want in forward if want.relation in labels]
            claims = witness.claims(subjects, labels)
            self.identities.pointed.update(each.object.key for each in claims if isinstance(each.object, Item))
        found: dict[Want, Sequence[Claim] | None] = {w: witness.claims([items[w]], [w.relation]) for w in forward}
        inverse = (want for want in wants if want.inverse and (want in items or not want.thing))
        return found | {want: witness.claims_to(items.get(want), want.relation) for want in inverse}

    def item(self, witness: Witness, want: Want, wants: Sequence[Want]) -> Item | None:
        assert want.thing
        if want.relation not in witness.properties:
            return None
        try:
            relations = {each.relation for each in wants if each.thing == want.thing}
            return self.identities.item_for(witness, want.thing, relations)
        except Doubt as doubt:
            if witness.spec.trusted:
                self.objections[want] = doubt
            return None

    def is_current(self, admission: Admission) -> bool:
        """None of its sources has been removed or refreshed since."""
        return {each.source for each in admission.bindings} <= {each.spec.id for each in self.witnesses}

    def said(self, want: Want) -> str:
        name = self.identities.names[want.thing] if want.thing else "anything"
        return f"what has {name} as its {want.relation}" if want.inverse else f"the {want.relation} of {name}"

    def objection(self, want: Want, decision: Decision, listed: bool) -> Refused | None:
        """`listed` says that a trusted source gave its whole list, though that be empty."""
        causes = {each.verdict: each for each in decision.testimonies}
        if decision.disputed:
            text = f"The sources disagree on {self.said(want)}: {causes[Verdict.CONTRADICTION].cause}."
            return Refused(Reason.CONFLICTING_FACTS, f"{text} Add the fact yourself, or remove the source that errs.")
        if decision.standing:
            return None
        trusted = {each.spec.name for each in self.witnesses if each.spec.trusted}
        if (ill := causes.get(Verdict.ILL_TYPED)) and ill.source in trusted:
            return Refused(Reason.TYPE_MISMATCH, f"{ill.source} gives {self.said(want)}, but {ill.cause}")
        if latent := causes.get(Verdict.LATENT):
            text = f"Only {latent.source} has anything on that, and it is not trusted. No independent source agrees."
            return Refused(Reason.UNATTESTED, text)
        return self.partial(want) if want.inverse and not listed else None

    def partial(self, want: Want) -> Partial:
        return Partial(Reason.NO_SUCH_FACT, f"No source can list {self.said(want)}, so an answer could be short.")

    def note(self, want: Want, decision: Decision, offers: Offers) -> None:
        """What must change for the store to hold just the standing list. A fact that the user retired stays so."""
        said = [(spec.id, [(each.claim, each.own) for each in own]) for spec, own in offers.items() if own]
        grounds = sha256(msgspec.json.encode((self.homes[want.relation].key, said))).hexdigest()
        earlier = self.findings.admissions.get((self.world, want))
        outdated = [] if want in self.objections else self.unlisted(want, decision)
        if want.inverse and not sources_at(outdated) <= {each.name for each in offers}:
            self.objections[want], outdated = self.partial(want), []
        is_known = earlier.grounds == grounds if earlier else not said
        accepted = [each for each in decision.accepted if not (is_known and self.was_retired(each[1]))]
        if is_known and not (accepted or outdated):
            return
        self.accepted, self.outdated = self.accepted + accepted, self.outdated + outdated
        for _, each in accepted:
            self.weighing.held(each.subject, want.relation).append(each.object)
        items = ((spec, item) for spec, own in offers.items() for each in own for item in each.claim.items)
        bindings = tuple(dict.fromkeys(self.identities.binding(spec, item) for spec, item in items))
        verdicts = ", ".join(f"{each.verdict} from {each.source}" for each in decision.testimonies) or "withdrawn"
        summary, testimonies = f"{self.said(want)}: {verdicts}", tuple(decision.testimonies)
        self.admissions.append(Admission(summary, self.world, want, grounds, testimonies, decision.disputed, bindings))

    @cached_property
    def retired(self) -> set[tuple[str, int]]:
        return retired_by_order(self.store.history)

    def was_retired(self, offer: Offer) -> bool:
        term = self.weighing.view.terms.find(offer.subject)
        return (self.homes[offer.claim.relation].key, term) in self.retired

    def unlisted(self, want: Want, decision: Decision) -> Places:
        """The fetched facts of a want that its standing list does not have."""
        view, home = self.weighing.view, self.homes[want.relation]
        relation, back = view.by_key.get(home.key), want.inverse != home.turned
        places, standing = [], [each.far for each in decision.standing]
        apart = [item.key for _, item in self.identities.items_of(want.thing or "")] * want.inverse
        things = terms(sorted({term for key in (want.thing, *apart) if key for term in things_at(view, key)})).data
        for part in relation.parts if relation else ():
            found = part.find(things, back)[1] if want.thing else part.everything()
            at = fetched_at(part, positions(found, part.length))
            ends = values_of(view, part.subjects(at) if back else part.objects(at), part.shape.unit)
            places.append((part, at.compress([not each for each in found_among(ends, standing)])))
        return [(part, at) for part, at in places if len(at)]

    def commit(self) -> bool:
        """Says whether the facts changed. They go in first: without its admission, a fact is only asked for again."""
        view, identities = self.weighing.view, self.identities
        documents = storing.documents(self.accepted, self.homes, view, identities.own)
        keys = {key for _, each in self.accepted for key in (each.subject, *each.object.names[:1])}
        typed = {key: name for key, name in identities.resolved.items() if key in keys or things_at(view, key)}
        for alias in storing.aliases(typed, identities.names, view):
            documents.setdefault(f"{identities.items_of(alias.subject)[0][0]}/", []).append(alias)
        changed = bool(documents or self.outdated)
        if changed or self.admissions:
            if not self.witnesses[0].may_record:
                raise Unrecorded
            with self.store.writing():
                if changed:
                    commit_fetched(self.store, self.world, documents, self.outdated)
                self.findings.ledger.append(ADMISSION, list(map(msgspec.json.encode, self.admissions)))
            self.findings.catch_up()
            view = self.store.view(scope=Scope(world=self.world, fetched=True))
            self.weighing = Weighing(self.weighing.sorts, view, identities)
        self.admissions, self.accepted, self.outdated = [], [], []
        return changed
