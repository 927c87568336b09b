"""Setting a claim beside the world: whose it is, what the user says of that, and whether it is possible there."""

from collections.abc import Iterable, Sequence
from functools import cache

from veridic.facts.values import Kind
from veridic.facts.view import View
from veridic.language.sorts import Sorts
from veridic.reasoning.fetching.admission import Offer
from veridic.reasoning.fetching.agreement import Value, claimed, held, things_at, within
from veridic.reasoning.fetching.identities import Identities
from veridic.reasoning.fetching.storing import fitted
from veridic.reasoning.worlds.possibility import Edge, domain, is_single, range_
from veridic.sources.claims import Claim, Item
from veridic.sources.findings import Want
from veridic.sources.witnesses import Witness


class Weighing:
    """`sorts` are of the user's own facts, and `view` has the fetched ones too."""

    def __init__(self, sorts: Sorts, view: View, identities: Identities) -> None:
        self.sorts, self.view, self.identities, self.homes = sorts, view, identities, identities.homes
        self.units: dict[str, str] = {}
        """Of each relation that is new to the world: that of its first number."""
        self.own, self.held = cache(self.find_own), cache(self.find_held)

    def find_own(self, key: str, label: str, inverse: bool = False) -> list[Value]:
        """The user's word on a thing goes for a namesake too, unless that is known to be another."""
        own, identities = self.sorts.view, self.identities
        namesakes = (each for each in own.thing(identities.names[key]) if not identities.is_bound(each))
        things = things_at(own, key) or list(namesakes)
        return [each for name, turned in self.homes[label].own for each in held(own, things, (name, turned != inverse))]

    def find_held(self, key: str, label: str) -> list[Value]:
        home = self.homes[label]
        return held(self.view, things_at(self.view, key), (home.key, home.turned))

    def is_settled(self, want: Want) -> bool:
        """Where the user's facts give a subject a value, no source adds to it."""
        key = want.thing or ""
        return not want.inverse and bool(things_at(self.sorts.view, key) and self.own(key, want.relation))

    def is_single(self, want: Want, witnesses: Iterable[Witness]) -> bool:
        """By the world's own relation, or by the word of one of these sources."""
        own = (is_single(name, self.sorts) for name, turned in self.homes[want.relation].own if not turned)
        return not want.inverse and (any(each.properties[want.relation].single for each in witnesses) or any(own))

    def offer(self, claim: Claim, witness: Witness, want: Want) -> Offer:
        label, home = claim.relation, self.homes[claim.relation]
        beside: Sequence[Value] = self.own(want.thing, label, want.inverse) if want.thing else ()
        subject = self.identities.key_for(witness, claim.subject, beside if want.inverse else ())
        said = claimed(claim, witness.properties[label].kind)
        if isinstance(claim.object, Item):
            key = self.identities.key_for(witness, claim.object, self.own(subject, label))
            said = Value(said.text, Kind.THING, names=(key,))
        value = fitted(said, home.key, self.view, self.units)
        objection = self.objection(subject, value, label) if value else f"'{said}' is no value that '{label}' can take."
        far = Value(claim.subject.name, Kind.THING, names=(subject,)) if want.inverse else value or said
        known = things_at(self.sorts.view, subject) and self.own(subject, label)
        is_held = within([value or said], known or self.held(subject, label))
        return Offer(claim, subject, value or said, far, self.own(subject, label), is_held, objection)

    def objection(self, subject: str, value: Value, label: str) -> str | None:
        home = self.homes[label]
        if relation := self.sorts.view.by_key.get(home.key):
            ends = subject, value.names[0] if value.names else value.text
            edge = Edge(ends[home.turned], relation.name, ends[not home.turned], value.kind)
            return domain(edge, self.sorts) or range_(edge, self.sorts)
        kind = self.homes.properties[label].kind
        return None if value.kind is kind or (value.kind.is_term and kind.is_term) else f"'{label}' takes a {kind}."
