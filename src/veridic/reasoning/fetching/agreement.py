"""Whether two sources, or a source and the user, say the same."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from msgspec import Struct

from veridic.facts.spelling import skeleton
from veridic.facts.values import Kind, Values, terms
from veridic.facts.view import Role, View
from veridic.sources.claims import Claim, Item
from veridic.vm.units import conversion


class Value(Struct, frozen=True):
    text: str
    """As it is shown."""
    kind: Kind
    unit: str = ""
    names: tuple[str, ...] = ()
    """A thing's key, and its other names."""

    def __str__(self) -> str:
        return f"{self.text} {self.unit}".rstrip()


def key_of(view: View, term: int) -> str:
    """In triples, a row goes by its name."""
    return view.name(term) if view.table_of(term) else view.key(term)


def things_at(view: View, key: str) -> list[int]:
    return [term for term in view.thing(key) if key_of(view, term) == key]


def of_item(item: Item) -> Value:
    return Value(item.name, Kind.THING, names=(item.key,))


def claimed(claim: Claim, kind: Kind) -> Value:
    return of_item(claim.object) if isinstance(claim.object, Item) else Value(claim.object, kind, claim.unit)


def held(view: View, things: Sequence[int], role: Role, most: int | None = None) -> list[Value]:
    """What the view's facts give for these things."""
    if not ((relation := view.relation(role[0])) and things):
        return []
    return values_of(view, relation.follow(terms(things), role[1]).values.take(slice(most)), relation.unit)


def values_of(view: View, found: Values, unit: str) -> list[Value]:
    if not found.kind.is_term:
        return [Value(text, found.kind, unit) for text in view.show(found)]
    return [Value(view.name(t), Kind.THING, names=(key_of(view, t), *view.other_names(t))) for t in found.data.tolist()]


def amount(value: Value, unit: str) -> Fraction | None:
    """None where it is no number, or cannot be had in this unit."""
    try:
        factors = conversion(value.unit, unit)
        return Fraction(Decimal(value.text)) * factors[0] + factors[1] if factors else None
    except (InvalidOperation, ValueError, OverflowError):
        return None


def same(one: Value, other: Value) -> bool:
    """A date agrees with one that lies within it, and "Oslo, Norway" with Oslo."""
    if Kind.DATE in (one.kind, other.kind):
        coarse, fine = sorted((one.text, other.text), key=len)
        return len(coarse) >= len("YYYY") and fine.startswith(coarse)
    if one.kind is other.kind is Kind.NUMBER:
        return amount(one, other.unit) == amount(other, other.unit)
    if one.names and other.names and one.names[0] == other.names[0]:
        return True
    ours, theirs = ({skeleton(name) for name in (each.text, *each.names[1:])} for each in (one, other))
    fronts = [skeleton(each.text.partition(", ")[0]) for each in (one, other)]
    return not ours.isdisjoint(theirs) or fronts[0] in theirs or fronts[1] in ours


def found_among(some: Iterable[Value], others: Sequence[Value]) -> Iterator[bool]:
    shown = {(each.text, each.unit) for each in others}
    return ((one.text, one.unit) in shown or any(same(one, other) for other in others) for one in some)


def within(some: Sequence[Value], others: Sequence[Value]) -> bool:
    return all(found_among(some, others))


def agree(some: Sequence[Value], others: Sequence[Value]) -> bool:
    return within(some, others) and within(others, some)
