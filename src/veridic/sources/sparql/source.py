"""The claims of an endpoint's default graph."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from time import monotonic

from veridic.facts.spelling import folded
from veridic.facts.values import Kind
from veridic.sources.claims import Claim, Item, Property
from veridic.sources.languages import in_one_language
from veridic.sources.sparql.endpoint import (
    MOST_ROWS,
    NAMELESS,
    Endpoint,
    Row,
    Term,
    batches,
    followable,
    is_sound,
    values,
)
from veridic.sources.sparql.literals import plain
from veridic.sources.sparql.naming import named, spelt_alike, spelt_exactly
from veridic.sources.sparql.vocabulary import Vocabulary, vocabulary_of
from veridic.sources.web import Site

KEPT_SECONDS = 300
LONGEST_NAME = 250


class Sparql:
    def __init__(self, url: str, contact: str | None = None) -> None:
        self.site = Site(url, contact, "application/sparql-results+json")
        self.kept: tuple[Vocabulary, float] | None = None

    def vocabulary(self, deadline: float) -> Vocabulary:
        if not self.kept or monotonic() > self.kept[1]:
            self.kept = vocabulary_of(Endpoint(self.site, deadline)), monotonic() + KEPT_SECONDS
        return self.kept[0]

    def properties(self, deadline: float) -> Mapping[str, Property]:
        return self.vocabulary(deadline).properties

    def find(self, name: str, deadline: float) -> list[Item]:
        name, endpoint = " ".join(name.split()), Endpoint(self.site, deadline)
        if not (folded(name) and len(name) <= LONGEST_NAME and name.isprintable()):
            return []
        vocabulary = self.vocabulary(deadline)

        def bearers(keys: set[str]) -> list[Item]:
            found = named(endpoint, sorted(keys - vocabulary.all_predicates)).values()
            return [each.item for each in found if folded(name) in each.names]

        if vocabulary.is_small:
            return bearers(spelt_alike(endpoint, name))
        return bearers(spelt_exactly(endpoint, name, vocabulary.namespaces))

    def claims(self, subjects: Sequence[Item], relations: Collection[str], deadline: float) -> list[Claim]:
        vocabulary, endpoint = self.vocabulary(deadline), Endpoint(self.site, deadline)
        items = {each.key: each for each in subjects if is_sound(each.key)}
        labels = vocabulary.predicates.keys() & relations
        asked = {vocabulary.predicates[label]: vocabulary.properties[label] for label in sorted(labels)}
        rest = f"?s ?p ?node FILTER(?p IN ({', '.join(asked)})) {followable('?node', '?o')}"
        rows = endpoint.all_for(items if asked else (), "?s ?p ?o", lambda some: f"{values('?s', some)} {rest}")
        return [claim for group in claims_in(endpoint, rows, asked, items) for claim in group or ()]

    def claims_to(self, objects: Sequence[Item] | None, relation: str, deadline: float) -> list[Claim] | None:
        vocabulary, endpoint = self.vocabulary(deadline), Endpoint(self.site, deadline)
        items = {each.key: each for each in objects or ()}
        if relation not in vocabulary.predicates or not all(map(is_sound, items)):
            return None
        predicate, rows = vocabulary.predicates[relation], list[Row]()
        ends = f"{followable('?thing', '?s')} {followable('?node', '?o')}"
        rest = f"?thing {predicate} ?node BIND({predicate} AS ?p) {ends}"
        for chosen in [""] if objects is None else [values("?node", some) for some in batches(items)]:
            more = endpoint.few("?s ?p ?o", f"{chosen} {rest}")
            if more is None or len(rows := rows + more) > MOST_ROWS:
                return None
        groups = claims_in(endpoint, rows, {predicate: vocabulary.properties[relation]}, items)
        return None if None in groups else [claim for group in groups for claim in group or ()]


def claims_in(
    endpoint: Endpoint, rows: list[Row], properties: dict[str, Property], known: dict[str, Item]
) -> list[list[Claim] | None]:
    """For each subject and predicate. None where one of its values cannot be given."""
    groups = defaultdict[tuple[str, str], list[Term]](list)
    for subject, predicate, object in rows:
        if not subject.key or predicate.key not in properties:
            raise endpoint.site.failure("sent rows that were not asked for")
        groups[subject.key, predicate.key].append(object)
    keys = {term.key for subject, _, object in rows for term in (subject, object)} - {"", NAMELESS}
    items = {key: each.item for key, each in named(endpoint, keys - known.keys()).items()} | known
    literals = plain({object for _, _, object in rows if not object.key})

    def claims_of(subject: str, property: Property, objects: list[Term]) -> list[Claim] | None:
        found = None if subject == NAMELESS else values_among(objects, property.kind, items, literals)
        if found is None:
            return None
        return [Claim(items[subject], property.label, each, subject[1:-1], row) for row, each in enumerate(found, 1)]

    return [claims_of(subject, properties[predicate], objects) for (subject, predicate), objects in groups.items()]


def values_among(
    objects: list[Term], kind: Kind, items: dict[str, Item], literals: dict[Term, tuple[Kind, str]]
) -> Collection[Item | str] | None:
    """Each once. None unless all are of this kind."""
    if kind is Kind.THING:
        return [items[each.key] for each in objects] if all(each.key in items for each in objects) else None
    if not all(each in literals and kind in (Kind.TEXT, literals[each][0]) for each in objects):
        return None
    wanted = in_one_language(objects, lambda each: each.language)
    return dict.fromkeys(literals[each][1] for each in wanted) if wanted else None
