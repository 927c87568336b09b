"""What an expression comes to: values, whom each is for, and a lazy way back to the facts behind them.

The argument of `where` and its kin is evaluated once for all members of the set together. Each value in it then has
an owner: the position of the member that it was computed for.
"""

from collections.abc import Callable, Iterator

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.indexing import (
    HANDFUL,
    Charge,
    among,
    chained,
    factorized,
    groups_of,
    marked,
    paired,
    positions,
    run_starts,
    unique_of,
)
from veridic.facts.relations import Relation
from veridic.facts.values import ALL, Array, Index, Values
from veridic.vm.refusals import Reason, Refused

Support = tuple[Relation, Index]
Why = Callable[[Index], Iterator[Support]]


def unsupported(chosen: Index) -> Iterator[Support]:
    return iter(())


class Bag(Struct, frozen=True):
    values: Values
    owners: Index | None = None
    """None where the values are the same for every member, and `ALL` where each member has exactly one."""
    why: Why = unsupported
    """The facts behind the values at these positions."""
    distinct: bool = False
    void: bool = False
    """Empty because an earlier fact is missing, so that not even its count is known."""
    members: "Bag | None" = None
    """After `by`: the members of the groups, each owned by its group."""
    cells: tuple["Bag", ...] = ()
    """After `rows`: the columns, each value owned by its row."""

    def __len__(self) -> int:
        return len(self.values.data)

    @property
    def missing(self) -> bool:
        """It has no value for anyone, so nothing can be computed from it."""
        return self.void or (self.owners is None and not len(self))

    def owners_at(self, index: Index) -> Index | None:
        return None if self.owners is None else chained(self.owners, index)

    @property
    def owned(self) -> Index:
        """The owners of a bag that is known to have them."""
        assert self.owners is not None
        return self.owners

    def owner_array(self) -> Array:
        return np.zeros(len(self), np.intp) if self.owners is None else positions(self.owners, len(self))

    def with_values(self, values: Values) -> "Bag":
        return Bag(values, self.owners, self.why, void=self.void)

    def take(self, index: Index, also: Why = unsupported) -> "Bag":
        """The values at these positions. `also` gives more facts for positions in this bag."""

        def why(chosen: Index) -> Iterator[Support]:
            at = chained(index, chosen)
            yield from self.why(at)
            yield from also(at)

        members = None if self.members is None else regrouped(self.members, index, len(self))
        return Bag(self.values.take(index), self.owners_at(index), why, self.distinct, self.void, members)

    def why_for(self, size: int) -> Why:
        """As `why`, but given owners, of which there are `size`: the facts behind all of their values."""

        def why(owners: Index) -> Iterator[Support]:
            if self.owners is None or isinstance(owners, slice):
                return self.why(ALL) if isinstance(owners, slice) or len(owners) else iter(())
            if isinstance(self.owners, slice):
                return self.why(owners)
            return self.why(np.flatnonzero(marked(owners, size)[self.owners]))

        return why


class Frame(Struct, frozen=True):
    """Where an expression stands: how many members it is evaluated for, and the budget that it draws on."""

    charge: Charge
    size: int = 1
    it: Bag | None = None
    members: Bag | None = None

    def span(self, *bags: Bag) -> int:
        """How many owners a result made from these bags has."""
        return 1 if all(bag.owners is None for bag in bags) else self.size


def regrouped(members: Bag, groups: Index, size: int) -> Bag:
    """The members of some of the `size` groups, each now owned by its group's place among those."""
    places = np.full(size, -1)
    places[groups] = np.arange(len(places[groups]))
    owners = members.owner_array()
    at = (places >= 0).take(owners).nonzero()[0]
    kept = members.take(at)
    return Bag(kept.values, places.take(owners.take(at)), kept.why, members.distinct)


def distinct(bag: Bag) -> Bag:
    """Each value once for each owner. The facts behind every repeat still count as its support."""
    data = bag.values.data
    if bag.distinct or isinstance(bag.owners, slice):
        return bag
    if len(data) <= HANDFUL and len(set(data.tolist())) == len(data):
        return bag
    return reduced(bag, unique_of(bag.values)) if bag.owners is None else grouped(bag)[0]


def reduced(bag: Bag, data: Array) -> Bag:
    """A shared bag with just these, its distinct values. Their repeats are looked for only if support is wanted."""

    def why(chosen: Index) -> Iterator[Support]:
        return bag.why(ALL if isinstance(chosen, slice) else among(bag.values.data, data[chosen]).nonzero()[0])

    return Bag(Values(bag.values.kind, data, bag.values.denominator), None, why, True, bag.void)


def grouped(bag: Bag) -> tuple[Bag, Array]:
    """The distinct values, and the place among them of each value of the bag."""
    if bag.owners is None:
        data, places = groups_of(bag.values)
        values, owners = Values(bag.values.kind, data, bag.values.denominator), None
    else:
        pairs, places = factorized(paired(bag.owner_array(), bag.values))
        one_of = np.empty(len(pairs), np.intp)
        one_of[places] = np.arange(len(places))
        values, owners = bag.values.take(one_of), chained(bag.owners, one_of)

    def why(chosen: Index) -> Iterator[Support]:
        return bag.why(ALL if isinstance(chosen, slice) else marked(chosen, len(values))[places].nonzero()[0])

    return Bag(values, owners, why, True, bag.void), places


def in_first_order(bag: Bag) -> Bag:
    """The distinct values of a shared bag, each where it first comes, so that a ranking stays one."""
    data = bag.values.data
    if bag.distinct:
        return bag
    if len(data) <= HANDFUL:
        firsts = dict.fromkeys(data.tolist())
        return bag if len(firsts) == len(data) else reduced(bag, np.array(list(firsts), data.dtype))
    items, places = groups_of(bag.values)
    first = np.full(len(items), len(data))
    np.minimum.at(first, places, np.arange(len(data)))
    return reduced(bag, items[first.argsort()])


def voided(bag: Bag) -> Bag:
    return replace(bag.take(np.arange(0)), void=True)


def as_set(bag: Bag) -> Bag:
    """A thing is one member however it was reached. A value counts once for each fact, so that sums are right."""
    return distinct(bag) if bag.values.kind.is_term else bag


def spread(bag: Bag, frame: Frame) -> Bag:
    """A copy of shared values for each owner."""
    if bag.owners is not None:
        return bag
    frame.charge(len(bag) * frame.size)
    copies = bag.take(np.tile(np.arange(len(bag)), frame.size))
    owners = ALL if len(bag) == 1 else np.arange(frame.size).repeat(len(bag))
    return Bag(copies.values, owners, copies.why, bag.distinct, bag.void)


def single(bag: Bag) -> Bag:
    """At most one value for each owner, as arithmetic and ordering need."""
    bag = distinct(bag)
    if len(bag) > 1 and not isinstance(bag.owners, slice) and not run_starts(np.sort(bag.owner_array())).all():
        raise Refused(
            Reason.CONFLICTING_FACTS, "One value is needed to compute or compare with, and there are several."
        )
    return bag


def met(left: Bag, right: Bag, frame: Frame) -> tuple[Bag, Values]:
    """The left values whose owner has a value on the right, with the facts of both, and those right values."""
    if left.missing or right.missing:
        return voided(left), right.values.take(np.arange(0))
    right = single(right)
    if right.owners is None:
        return left.take(ALL, right.why_for(1)), right.values
    left = spread(left, frame)
    if isinstance(right.owners, slice):
        at = left.owned
        return left.take(ALL, lambda chosen: right.why(chained(at, chosen))), right.values.take(at)
    places = np.full(frame.size, -1)
    places[right.owners] = np.arange(len(right))
    places = places[left.owner_array()]
    kept = np.flatnonzero(places >= 0)
    return left.take(kept, lambda chosen: right.why(places[chosen])), right.values.take(places[kept])


def per_owner(values: Values, known: Array | None, frame: Frame, *sources: Bag) -> Bag:
    """One value for each owner where it is known, supported by all that the owner has in the sources."""
    size = frame.span(*sources)
    owners: Index = ALL if known is None or known.all() else np.flatnonzero(known)

    def why(chosen: Index) -> Iterator[Support]:
        for source in sources:
            yield from source.why_for(size)(chained(owners, chosen))

    shared = all(source.owners is None for source in sources)
    values = values.take(owners)
    void = not len(values) and (shared or any(source.void for source in sources))
    return Bag(values, None if shared else owners, why, True, void)


def owning(bag: Bag, size: int, index: Index = ALL) -> Array:
    """A mask of the owners that have a value, or one at these positions."""
    if bag.owners is None:
        return np.full(size, len(bag.values.data[index]) > 0)
    return marked(chained(bag.owners, index), size)


def affirmed(bag: Bag, size: int) -> Array:
    """For each owner of a condition, whether it is yes."""
    return bag.values.data if isinstance(bag.owners, slice) else owning(bag, size, bag.values.data.nonzero()[0])


def verdicts(bag: Bag, size: int) -> tuple[Array, Array]:
    """For each owner of a condition: whether it is yes, and whether it is no."""
    yes = affirmed(bag, size)
    return yes, ~yes if isinstance(bag.owners, slice) else owning(bag, size) & ~yes
