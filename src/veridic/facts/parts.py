"""The live facts of one stored column. A fact is known by its position there."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from veridic.facts.history import Batch, Retirement
from veridic.facts.indexing import Charge, Indexed, among, matching
from veridic.facts.segments import Column, Shape
from veridic.facts.values import ALL, ID, Array, Index, Kind, Values, aligned, values_of


class Part(ABC):
    shape: Shape
    batches: list[Batch]
    length: int
    whole: bool
    """Every position holds a live fact."""
    sheet = ""

    @abstractmethod
    def live(self, at: Array) -> Array:
        """A mask of these positions."""

    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def subjects(self, at: Index) -> Values: ...

    @abstractmethod
    def objects(self, at: Index) -> Values: ...

    @abstractmethod
    def origins(self, at: Array) -> tuple[list[int], list[int]]:
        """Each fact's batch, and its row in that source."""

    @abstractmethod
    def find(self, ids: Array, inverse: bool, charge: Charge | None = None) -> tuple[Index, Index]:
        """The live facts with these terms as subject, or as object: which term it is, and the fact's position."""

    def everything(self) -> Index:
        return ALL if self.whole else np.flatnonzero(self.live(np.arange(self.length)))


class Triples(Part):
    def __init__(self, column: Column, batches: dict[int, Batch], retired: Sequence[Retirement]) -> None:
        self.column, self.shape, self.length, self.retired = column, column.shape, len(column), retired
        self.batches = [batches[number] for number in column.header.batches if number in batches]
        self.whole = not retired and len(self.batches) == len(column.header.batches)

    @cached_property
    def dead(self) -> Array:
        """The positions of facts that were retired one by one."""
        arrays, found = self.column.arrays, [np.empty(0, np.intp)]
        for retired in self.retired:
            which, at = matching(arrays["subjects"], np.array(retired.subjects, ID))
            lineage = np.array([batch.number for batch in self.batches if batch.lineage == retired.lineage])
            found.append(at[is_retired(self.stored(at), retired, which) & among(arrays["batches"][at], lineage)])
        return np.concatenate(found)

    def live(self, at: Array) -> Array:
        numbers = np.array([batch.number for batch in self.batches])
        return np.asarray(among(self.column.arrays["batches"][at], numbers) & ~among(at, self.dead))

    def size(self) -> int:
        return sum(self.column.header.batches[batch.number] for batch in self.batches) - len(self.dead)

    def stored(self, at: Index) -> Values:
        return values_of(self.shape.kind, self.column.arrays["objects"][at], self.shape.scale)

    def subjects(self, at: Index) -> Values:
        return Values(Kind.THING, self.column.arrays["subjects"][at])

    def objects(self, at: Index) -> Values:
        kind, arrays = self.shape.kind, self.column.arrays
        if not kind.is_term:
            return self.stored(at)
        if at is ALL:
            return Indexed(kind, arrays["objects"], ordered=arrays["sorted_objects"])
        return Values(kind, arrays["objects"][at])

    def origins(self, at: Array) -> tuple[list[int], list[int]]:
        return self.column.arrays["batches"][at].tolist(), self.column.arrays["rows"][at].tolist()

    def find(self, ids: Array, inverse: bool, charge: Charge | None = None) -> tuple[Array, Array]:
        arrays = self.column.arrays
        which, at = matching(arrays["sorted_objects" if inverse else "subjects"], ids, charge)
        if inverse:
            at = arrays["by_object"][at].astype(np.intp)
        if self.whole:
            return which, at
        keep = self.live(at)
        return which[keep], at[keep]

    def some_subjects(self, objects: Array, limit: int) -> Array:
        """The subjects of a few of the facts with each of these objects."""
        ordered, ids = self.column.arrays["sorted_objects"], [np.empty(0, ID)]
        starts, ends = ordered.searchsorted(objects).tolist(), ordered.searchsorted(objects, "right").tolist()
        for start, end in zip(starts, ends, strict=True):
            at = self.column.arrays["by_object"][start : end : -(-(end - start) // limit) or 1]
            ids.append(self.subjects(at if self.whole else at[self.live(at)]).data)
        return np.concatenate(ids)

    def retirements(self, at: Array) -> list[Retirement]:
        subjects, objects, batches = (self.column.arrays[name] for name in ("subjects", "objects", "batches"))
        return [
            Retirement(batch.lineage, self.shape, subjects[own].tolist(), objects[own].astype(int).tolist())
            for batch in self.batches
            if len(own := at[batches[at] == batch.number])
        ]


def is_retired(stored: Values, retired: Retirement, which: Index) -> Array:
    """Whether each value is the one that was retired. A later version of a file may hold it at another scale."""
    named = values_of(retired.shape.kind, np.array(retired.objects)[which], retired.shape.scale)
    (ours, theirs), _ = aligned([stored, named])
    return np.asarray(ours == theirs, bool)
