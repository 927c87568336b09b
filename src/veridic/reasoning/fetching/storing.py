"""From accepted claims to the statements that the store takes, each in the document that it cites."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Context, Decimal
from typing import Any

from veridic.facts import dates
from veridic.facts.drafts import Statement, scaled
from veridic.facts.reserved import ALIAS, LABELS
from veridic.facts.spelling import is_iri, skeleton
from veridic.facts.values import Kind
from veridic.facts.view import View
from veridic.language.meanings import holds_years
from veridic.reasoning.fetching.admission import Offer
from veridic.reasoning.fetching.agreement import Value, amount, things_at
from veridic.reasoning.fetching.homes import Homes
from veridic.sources.specs import SourceSpec

MOST_DOCUMENTS = 64
"""Each is a batch. Past so many in one change, facts cite only the source, and their admission has the rest."""
DIGITS = Context(prec=15)


def fitted(value: Value, key: str, view: View, units: dict[str, str]) -> Value | None:
    """As the relation holds its values: in its unit, or as a year. None where it cannot be had so."""
    relation = view.by_key.get(key)
    if value.kind is Kind.DATE and relation and relation.kind is Kind.NUMBER and holds_years(relation):
        return Value(value.text[: len("YYYY")], Kind.NUMBER)
    if value.kind is not Kind.NUMBER:
        return value if stored(value) is not None else None
    unit = relation.unit if relation else units.setdefault(key, value.unit)
    if (exact := amount(value, unit)) is None:
        return None
    text = value.text if unit == value.unit else f"{DIGITS.divide(exact.numerator, exact.denominator):f}"
    return Value(text, Kind.NUMBER, unit) if scaled(Decimal(text)) else None


def stored(value: Value) -> Any:
    match value.kind:
        case Kind.NUMBER:
            return scaled(Decimal(value.text))
        case Kind.DATE:
            return dates.parse(value.text)
        case Kind.BOOLEAN:
            return {"yes": True, "no": False}.get(value.text)
    return (value.names[0] if value.names else value.text) or None


def documents(
    accepted: Sequence[tuple[SourceSpec, Offer]], homes: Homes, view: View, own: View
) -> dict[str, list[Statement]]:
    """Each has the labels of its own things, so that it outlasts the removal of another source."""
    found = defaultdict[str, dict[Statement, None]](dict)
    few = len({(spec.name, offer.claim.document) for spec, offer in accepted}) <= MOST_DOCUMENTS
    for row, (spec, offer) in enumerate(accepted, 1):
        claim, home = offer.claim, homes[offer.claim.relation]
        ends = (stored(offer.object), offer.subject) if home.turned else (offer.subject, stored(offer.object))
        relation = view.by_key.get(home.key)
        kind = relation.kind if relation and relation.kind.is_term else offer.object.kind
        fact = Statement(ends[0], home.key, kind, ends[1], claim.row if few else row, offer.object.unit)
        names = {offer.subject: claim.subject.name} | dict.fromkeys(offer.object.names[:1], offer.object.text)
        labels = [
            Statement(key, LABELS[0], Kind.TEXT, name)
            for key, name in names.items()
            if is_iri(key) and not things_at(own, key)
        ]
        name = f"{spec.name}/{claim.document}" if few else f"{spec.name}/"
        found[name] |= dict.fromkeys([fact, *labels, *wordings(claim.relation, homes, view)])
    return {name: list(statements) for name, statements in found.items()}


def wordings(label: str, homes: Homes, view: View) -> Iterator[Statement]:
    home = homes[label]
    known = view.relation_names(view.by_key[home.key]) if home.key in view.by_key else []
    for text in () if home.turned else (*[label] * bool(home.own), *homes.properties[label].aliases):
        if text not in known:
            yield Statement(home.key, ALIAS, Kind.TEXT, text)


def aliases(typed: Mapping[str, str], names: Mapping[str, str], view: View) -> list[Statement]:
    """For things that were found by a name which the store does not know them by."""
    known = {
        key: [names[key], *(name for term in things_at(view, key) for name in view.other_names(term))] for key in typed
    }
    new = ((key, name) for key, name in typed.items() if skeleton(name) not in map(skeleton, known[key]))
    return [Statement(key, ALIAS, Kind.TEXT, name) for key, name in new]
