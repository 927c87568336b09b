"""A name in a triples file that exactly one row bears is that row."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from veridic.facts.history import Batch, Retirement
from veridic.facts.indexing import Charge, Finder, among
from veridic.facts.parts import Triples
from veridic.facts.segments import Column
from veridic.facts.tables import Member
from veridic.facts.values import ID, Array, Index, Kind, Values, terms


class Identities:
    def __init__(self, members: Sequence[Member], in_triples: Callable[[Array], Array]) -> None:
        """`in_triples` gives those of some terms that a triple has."""
        self.members, self.in_triples = members, in_triples

    @cached_property
    def pairs(self) -> tuple[Array, Array]:
        found = [np.empty((2, 0), ID)]
        for member in self.members:
            if member.shown and member.shown.heading.kind is Kind.TEXT:
                at = member.shown.filled
                names = member.shown.values(at).data
                found.append(np.stack([names, member.ids[at]])[:, among(names, self.in_triples(names))])
        names, rows = np.unique(np.concatenate(found, axis=1), axis=1)
        alone = np.ones(len(names), bool)
        for ids in (names, rows):
            _, places, counts = np.unique(ids, return_inverse=True, return_counts=True)
            alone &= counts[places] == 1
        return names[alone], rows[alone]

    @cached_property
    def finders(self) -> tuple[Finder, Finder]:
        names, rows = self.pairs
        return Finder(terms(names), rows), Finder(terms(rows), names)

    def as_rows(self, ids: Array) -> Array:
        return self.finders[0].find(terms(ids), ids)

    def as_names(self, ids: Array) -> Array:
        return self.finders[1].find(terms(ids), ids)


class TriplesAmongRows(Triples):
    def __init__(
        self, column: Column, batches: dict[int, Batch], retired: Sequence[Retirement], same: Identities
    ) -> None:
        super().__init__(column, batches, retired)
        self.same = same

    def subjects(self, at: Index) -> Values:
        return terms(self.same.as_rows(super().subjects(at).data))

    def objects(self, at: Index) -> Values:
        values = self.stored(at)
        return terms(self.same.as_rows(values.data)) if values.kind is Kind.THING else values

    def find(self, ids: Array, inverse: bool, charge: Charge | None = None) -> tuple[Array, Array]:
        return super().find(self.same.as_names(ids), inverse, charge)
