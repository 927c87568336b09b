"""Which of a source's items is which of the store's things.

A shared name resolves by the user's own facts and the claim that pointed to it, then by the hop that is needed, and
then by label over alias. What is left is in doubt, and stays apart.
"""

from collections import ChainMap, Counter
from collections.abc import Collection, Sequence

from veridic.facts.spelling import is_iri, skeleton
from veridic.facts.values import terms
from veridic.facts.view import View
from veridic.reasoning.fetching.agreement import Value, claimed, held, key_of, same, things_at
from veridic.reasoning.fetching.homes import MINTED, Homes, minted
from veridic.sources.claims import Item
from veridic.sources.findings import Binding, Findings
from veridic.sources.specs import SourceSpec
from veridic.sources.witnesses import Witness
from veridic.vm.refusals import Reason, Refused

MOST_CANDIDATES, MOST_POINTERS = 10, 3
SOME = slice(MOST_POINTERS)


class Doubt(Refused):
    def __init__(self, name: str, witness: Witness, items: Sequence[Item]) -> None:
        self.witness, self.items = witness, items[:MOST_CANDIDATES]
        listed = "; ".join(map(described, self.items)) + "; and more" * (len(items) > MOST_CANDIDATES)
        text = f"More than one thing in {witness.spec.name} is called '{name}': {listed}. Say which you mean."
        super().__init__(Reason.AMBIGUOUS_ENTITY, text)


def described(item: Item) -> str:
    return f"{item.name} ({item.description or item.key.strip('<>')})"


def labelled(items: Sequence[Item], name: str) -> list[Item]:
    return [each for each in items if skeleton(each.name) == skeleton(name)]


class Identities:
    def __init__(self, own: View, homes: Homes, findings: Findings, witnesses: Sequence[Witness]) -> None:
        self.own, self.homes, self.witnesses = own, homes, witnesses
        self.keys, self.items = ChainMap({}, findings.keys), ChainMap({}, findings.items)
        self.names: dict[str, str] = {}
        """Those of the things that were met, by key."""
        self.resolved: dict[str, str] = {}
        """The things that the question's names could mean, each with its name as typed."""
        self.strangers: list[str] = []
        """Why an item with the right name was passed over."""
        self.pointed: set[str] = set()
        """The keys of the items that this search's claims lead to."""

    def bind(self, witness: Witness, item: Item, key: str) -> str:
        self.keys[witness.spec.id, item.key], self.items[witness.spec.id, key] = key, item
        self.names.setdefault(key, item.name)
        return key

    def is_bound(self, thing: int) -> bool:
        """Of one of the user's things."""
        return bool(self.items_of(key_of(self.own, thing)))

    def binding(self, source: SourceSpec, item: Item) -> Binding:
        return Binding(source.id, item, self.keys[source.id, item.key])

    def items_of(self, key: str) -> list[tuple[str, Item]]:
        """Each with its source's name."""
        found = ((each.spec.name, self.items.get((each.spec.id, key))) for each in self.witnesses)
        return [(source, item) for source, item in found if item]

    def apart(self, witness: Witness, item: Item) -> str:
        """The key that it has had, or else one that is its own."""
        own = item.key if is_iri(item.key) or item.key == item.name else minted(f"{witness.spec.name} {item.key}")
        return self.bind(witness, item, self.keys.get((witness.spec.id, item.key), own))

    def resolve(self, name: str, relations: Collection[str]) -> list[str]:
        """What a name that is not the user's could mean. The sources' sole items are one thing."""
        found = {each: self.singled_out(each, name, relations) for each in self.witnesses if each.knows_names}
        sure = {each: items[0] for each, items in found.items() if len(items) == 1}
        doubtful = [self.apart(each, item) for each, items in found.items() if len(items) > 1 for item in items]
        if doubtful or not sure:
            return list(dict.fromkeys([*doubtful, *(self.apart(*each) for each in sure.items())]))
        known = (self.keys.get((each.spec.id, item.key)) for each, item in sure.items())
        key = next(filter(None, known), None) or self.apart(*next(iter(sure.items())))
        for witness, item in sure.items():
            self.bind(witness, self.items.get((witness.spec.id, key), item), key)
        return [key]

    def key_for(self, witness: Witness, item: Item, beside: Sequence[Value] = ()) -> str:
        """For an item that a claim leads to. `beside` is what the user's facts have in the very same place."""
        if (witness.spec.id, item.key) in self.keys or things_at(self.own, item.key):
            return self.apart(witness, item)
        twins = [each.names[0] for each in beside if each.text == item.name and each.names]
        free = [
            key
            for term in self.own.thing(item.name)
            if (witness.spec.id, key := key_of(self.own, term)) not in self.items
        ]
        if len(free) == 1 and (twins or self.singled_out(witness, item.name, (), free[0]) == [item]):
            return self.bind(witness, item, free[0])
        return self.apart(witness, item)

    def item_for(self, witness: Witness, key: str, relations: Collection[str]) -> Item | None:
        """None where the source does not have the thing. Raises `Refused` where it may, but that is in doubt."""
        if item := self.items.get((witness.spec.id, key)):
            return item
        name, own = self.names[key], things_at(self.own, key)
        if is_iri(key) and not key.startswith(MINTED) and witness.claims([Item(key, name)], relations):
            found = [Item(key, name)]
        else:
            found = self.singled_out(witness, name, relations, key) if len(own) < 2 else []
            found = found if found and (own or key in self.resolved or self.is_sole_bearer(key)) else []
        found = [each for each in found if self.keys.get((witness.spec.id, each.key), each.key) in (each.key, key)]
        if len(found) > 1:
            raise Doubt(name, witness, found)
        if found:
            self.bind(witness, found[0], key)
        return next(iter(found), None)

    def is_sole_bearer(self, key: str) -> bool:
        """Only then does its name tell another source which thing it is."""
        homes = (each for each in self.witnesses if (each.spec.id, key) in self.items)
        return all(len(labelled(each.find(self.names[key]), self.names[key])) < 2 for each in homes)

    def singled_out(self, witness: Witness, name: str, relations: Collection[str], key: str = "") -> list[Item]:
        """`key` is that of the thing which they could be."""
        items = list(witness.find(name))
        if items and witness.spec.trusted and (own := things_at(self.own, key)):
            items = self.borne_out(witness, items, own[0])
            self.strangers += [f"The {name} in {witness.spec.name} contradicts your facts, and so is another."] * (
                not items
            )
        if len(items) > 1:
            items = [each for each in items if each.key in self.pointed] or with_hop(witness, items, relations) or items
        return labelled(items, name) or items

    def borne_out(self, witness: Witness, items: list[Item], thing: int) -> list[Item]:
        """Those that agree best with the user's facts. One that they mostly contradict is somebody else."""
        merits, sides = Counter[str](), {label: self.homes[label].own for label in witness.properties}
        said = {label: [v for role in roles for v in held(self.own, [thing], role)] for label, roles in sides.items()}
        found: dict[tuple[str, str], list[Value]] = {}
        for claim in witness.claims(items, [label for label, values in said.items() if values]):
            value = claimed(claim, self.homes.properties[claim.relation].kind)
            found.setdefault((claim.subject.key, claim.relation), []).append(value)
        for (item, label), values in found.items():
            agrees = any(same(one, other) for one in values for other in said[label])
            merits[item] += 1 if agrees else -self.homes.properties[label].single
        if len(items) > 1 and max(merits[each.key] for each in items) < 1:
            merits.update(self.pointers(witness, thing))
        best = max(0, *(merits[each.key] for each in items))
        return [each for each in items if merits[each.key] == best]

    def pointers(self, witness: Witness, thing: int) -> set[str]:
        """The items that the source has where a few of the user's facts have this thing as their object."""
        facts = [
            (label, subject)
            for label in witness.properties
            for name, turned in self.homes[label].own
            if (name, not turned) in self.own.roles(thing)
            for subject in self.own.show(self.own.relations[name].follow(terms([thing]), not turned).values.take(SOME))
        ]
        claims = (each for label, name in facts[:MOST_POINTERS] for each in witness.claims(witness.find(name), [label]))
        return {each.object.key for each in claims if isinstance(each.object, Item)}


def with_hop(witness: Witness, items: list[Item], relations: Collection[str]) -> list[Item]:
    subjects = {claim.subject.key for claim in witness.claims(items, relations)}
    if subjects or len(items) > MOST_CANDIDATES:
        return [each for each in items if each.key in subjects]
    return [each for each in items if any(witness.claims_to(each, label) for label in relations)]
