"""What a run gives: the answers as text, and the facts that support them."""

import math
from functools import cached_property
from itertools import product

import numpy as np
from msgspec import Struct

from veridic.facts.indexing import FEW, HANDFUL, Charge, marked, positions, unique
from veridic.facts.relations import Relation
from veridic.facts.values import ALL, Array, Index, Values
from veridic.facts.view import Fact, View
from veridic.vm.bags import Bag, in_first_order
from veridic.vm.signatures import Type
from veridic.vm.syntax import Node


class Hop(Struct, frozen=True):
    node: Node
    starts: Values
    facts: int
    shared: bool
    """Made once, rather than for each member of a set."""


class Result:
    def __init__(self, view: View, bag: Bag, type_: Type, hops: list[Hop], charge: Charge) -> None:
        self.view, self.type, self.hops, self.charge = view, type_, hops, charge
        self.bag = bag if bag.cells else in_first_order(bag)
        self.values = self.bag.values
        self.answers = list(map(" | ".join, self.rows)) if bag.cells else view.show(self.values)

    @cached_property
    def rows(self) -> list[tuple[str, ...]]:
        """The answers, cell by cell. A member has a row for each combination of values, and a blank for none."""
        if not self.bag.cells:
            return [(answer,) for answer in self.answers]
        cells: list[list[list[str]]] = [[[] for _ in self.bag.cells] for _ in range(len(self.bag))]
        for place, column in enumerate(self.bag.cells):
            for row, text in zip(column.owner_array().tolist(), self.view.show(column.values), strict=True):
                cells[row][place].append(text)
        self.charge(len(self.bag.cells) * sum(math.prod(len(cell) or 1 for cell in row) for row in cells))
        return [texts for row in cells for texts in product(*(cell or [""] for cell in row))]

    @cached_property
    def support(self) -> dict[Relation, Index]:
        """Each supporting fact once, with the relations in the order that the program reached them."""
        found: dict[Relation, list[Index]] = {}
        for relation, facts in self.bag.why(ALL) if len(self.bag) else ():
            if isinstance(facts, slice) or len(facts):
                found.setdefault(relation, []).append(facts)
        tables = self.view.tables
        for owner in {each.owner for each in found if each.owner and each is not tables[each.owner].rows}:
            found.pop(tables[owner].rows, None)  # a cell already says that its row is in the table
        return {relation: united(parts, relation.offsets[-1]) for relation, parts in found.items()}

    @cached_property
    def counts(self) -> list[int]:
        return [r.offsets[-1] if isinstance(facts, slice) else len(facts) for r, facts in self.support.items()]

    @property
    def fact_count(self) -> int:
        return sum(self.counts)

    def first_facts(self, limit: int, each: bool = False) -> list[tuple[Relation, Array]]:
        """The first supporting facts: `limit` in all, shared among the relations, or with `each` so many of each."""
        sizes = [min(count, limit) for count in self.counts] if each else shares(self.counts, limit)
        return [
            (r, positions(facts, size)[:size]) for (r, facts), size in zip(self.support.items(), sizes, strict=True)
        ]

    def facts(self, limit: int) -> list[Fact]:
        return [fact for relation, at in self.first_facts(limit) if len(at) for fact in self.view.cite(relation, at)]


def shares(counts: list[int], limit: int) -> list[int]:
    """The limit, split as evenly as it can be with no share over its count."""
    given = list(counts)
    for done, at in enumerate(sorted(range(len(counts)), key=counts.__getitem__)):
        given[at] = min(counts[at], limit // (len(counts) - done))
        limit -= given[at]
    return given


def united(parts: list[Index], size: int) -> Index:
    arrays = [part for part in parts if not isinstance(part, slice)]
    if len(arrays) < len(parts):
        return ALL
    facts = np.concatenate(arrays) if len(arrays) > 1 else arrays[0]
    if len(facts) < 2 or (len(facts) > HANDFUL and (facts[1:] > facts[:-1]).all()):
        return facts
    return np.flatnonzero(marked(facts, size)) if len(facts) > FEW else unique(facts)
