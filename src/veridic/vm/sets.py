"""Operations on sets: combining them, and those that evaluate an argument for each member."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from veridic.facts.indexing import among, chained, factorized, paired, positions
from veridic.facts.values import Array, Index, Values, aligned, joined
from veridic.vm.aggregates import extreme
from veridic.vm.bags import Bag, Frame, Support, affirmed, distinct, grouped, spread, voided
from veridic.vm.syntax import Node


def comparable(left: Bag, right: Bag) -> list[Array]:
    """Both sides as keys that are equal where the value is, and the owner too unless `right` is shared."""
    if right.owners is None:
        return aligned([left.values, right.values])[0]
    pairs = paired(np.concatenate([left.owner_array(), right.owner_array()]), joined([left.values, right.values]))
    return np.split(pairs, [len(left)])


def union(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    shared = left.owners is None and right.owners is None
    if not shared:
        left, right = spread(left, frame), spread(right, frame)

    def why(chosen: Index) -> Iterator[Support]:
        at = positions(chosen, len(left) + len(right))
        yield from left.why(at[at < len(left)])
        yield from right.why(at[at >= len(left)] - len(left))

    owners = None if shared else np.concatenate([left.owner_array(), right.owner_array()])
    return distinct(Bag(joined([left.values, right.values]), owners, why, void=left.void and right.void))


def intersect(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    if left.owners is None and right.owners is not None:
        left, right = right, left
    left = distinct(left)
    ours, theirs = comparable(left, right)
    both = left.take(among(ours, theirs).nonzero()[0], lambda at: right.why(among(theirs, ours[at]).nonzero()[0]))
    return replace(both, void=left.void or right.void, members=None)


def without(node: Node, frame: Frame, left: Bag, right: Bag) -> Bag:
    left = distinct(left if right.owners is None else spread(left, frame))
    if right.void:  # what to leave out is not known
        return voided(left)
    return left.take((~among(*comparable(left, right))).nonzero()[0])


def where(node: Node, frame: Frame, source: Bag, condition: Bag) -> Bag:
    return source.take(affirmed(condition, len(source)).nonzero()[0], condition.why_for(len(source)))


def rank(node: Node, frame: Frame, source: Bag, key: Bag) -> Bag:
    """The members with the best keys, best first. Every tie for the last place is kept."""
    wanted, highest = int(node.args[1].word) if len(node.args) == 3 else 1, node.op in ("highest", "top")
    keys = extreme(highest, Frame(frame.charge, len(source)), key)
    members, data = keys.owned, keys.values.data
    if source.owners is None:
        best = contenders(data, wanted, highest)
        owners = np.zeros(len(best), np.intp)
    else:
        best, owners = np.arange(len(data)), source.owner_array()[members]
    places = factorized(data[best])[1]
    order = paired(owners, Values(keys.values.kind, -places if highest else places))
    ordered = np.sort(order)
    ahead = ordered.searchsorted(order) - ordered.searchsorted(owners << 32)
    kept = np.flatnonzero(ahead < wanted)
    return source.take(chained(members, best[kept[order[kept].argsort(kind="stable")]]), keys.why_for(len(source)))


def contenders(data: Array, wanted: int, highest: bool) -> Array:
    """The positions of the best, with every tie. A sample sets a first bar, so that few are looked at twice."""

    def clearing(values: Array, sample: Array) -> Array:
        if len(sample) <= wanted:
            return np.arange(len(values))
        place = -wanted if highest else wanted - 1
        bar = np.partition(sample, place)[place]
        return np.flatnonzero(values >= bar if highest else values <= bar)

    near = clearing(data, data[:: max(1, len(data) // (2048 + 32 * wanted))])
    return np.asarray(near[clearing(data[near], data[near])])


def each(node: Node, frame: Frame, source: Bag, value: Bag) -> Bag:
    members = value.owned

    def why(chosen: Index) -> Iterator[Support]:
        yield from source.why(chained(members, chosen))
        yield from value.why(chosen)

    return Bag(value.values, source.owners_at(members), why, void=source.void)


def by(node: Node, frame: Frame, source: Bag, key: Bag) -> Bag:
    key = distinct(key)
    groups, places = grouped(each(node, frame, source, key))
    members = source.take(key.owned)
    return replace(groups, members=Bag(members.values, places, members.why, source.distinct))


def rows(node: Node, frame: Frame, source: Bag, *cells: Bag) -> Bag:
    columns = tuple(map(distinct, cells))

    def why(chosen: Index) -> Iterator[Support]:
        yield from source.why(chosen)
        for column in columns:
            yield from column.why_for(len(source))(chosen)

    return replace(source, why=why, cells=columns)
