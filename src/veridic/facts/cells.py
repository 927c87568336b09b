"""A table's column as facts. A fact's position is its row, so nothing is sorted until a hop runs backwards."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from veridic.facts.history import Batch
from veridic.facts.indexing import Charge, Indexed, among, chained, marked, matching, paired, positions
from veridic.facts.parts import Part
from veridic.facts.segments import Field, Shape
from veridic.facts.tables import Member
from veridic.facts.values import ALL, ID, Array, Index, Kind, Values


class Cells(Part):
    def __init__(
        self,
        key: str,
        member: Member,
        field: Field | None,
        batch: Batch,
        retired: list[int],
        link: Callable[[], Array] | None = None,
    ) -> None:
        """With no `field`, the facts say that each row's thing is in the table. `link` gives each cell's target."""
        self.member, self.field, self.link, self.batches = member, field, link, [batch]
        self.length, self.sheet = member.sheet.size, member.sheet.layout.sheet
        self.retired = retired
        heading = field and field.heading
        self.stored_shape = Shape(key, heading.kind, heading.scale, heading.unit) if heading else Shape(key, Kind.TEXT)
        self.shape = Shape(key, Kind.THING) if link else self.stored_shape
        self.blanks = field.present if field else member.sheet.present
        self.whole = self.blanks is None and member.by is None and not self.retired

    @cached_property
    def mask(self) -> Array:
        by = self.member.by
        mask = np.ones(self.length, bool) if self.blanks is None else self.blanks.copy()
        if by is not None and by.present is not None:
            mask &= by.present
        mask[self.retired] = False
        if by is not None and self.retired:  # another row may say the same of the same thing
            facts = paired(self.member.ids, self.objects(ALL))
            mask &= ~among(facts, facts[self.retired])
        if by is None or not self.member.repeats:
            return mask
        at = np.flatnonzero(mask)  # what several rows say of one thing is one fact
        return marked(at[np.unique(paired(self.member.ids[at], self.objects(at)), return_index=True)[1]], self.length)

    @cached_property
    def kept(self) -> Index:
        return ALL if self.whole else np.flatnonzero(self.mask)

    @cached_property
    def targets(self) -> Array:
        assert self.link
        return self.link()

    def everything(self) -> Index:
        return self.kept

    def live(self, at: Array) -> Array:
        return np.asarray(self.mask[at])

    def size(self) -> int:
        return self.length if self.whole else int(np.count_nonzero(self.mask))

    def subjects(self, at: Index) -> Values:
        if self.member.by is None and not isinstance(at, slice):
            return Values(Kind.THING, np.add(at, self.member.start, dtype=ID))
        return Values(Kind.THING, self.member.ids[at])

    @cached_property
    def column(self) -> Indexed:
        values = self.read(self.kept)
        return Indexed(values.kind, values.data, values.denominator)

    def objects(self, at: Index) -> Values:
        return self.column if at is vars(self).get("kept") else self.read(at)

    def read(self, at: Index) -> Values:
        if self.link:
            return Values(Kind.THING, self.targets[at])
        if self.field:
            return self.field.values(at)
        table = self.member.table
        return Values(Kind.TEXT, np.broadcast_to(ID(table.terms.intern(table.name)), self.length)[at])

    def origins(self, at: Array) -> tuple[list[int], list[int]]:
        return [self.batches[0].number] * len(at), self.member.sheet.lines[at].tolist()

    def find(self, ids: Array, inverse: bool, charge: Charge | None = None) -> tuple[Index, Index]:
        if not inverse and self.member.by is None:
            found = self.own_rows(ids)
        elif inverse and len(ids) == 1:
            at = chained(self.kept, np.flatnonzero(self.column.data == ids[0]))
            found = np.zeros(len(positions(at, 0)), np.intp), at
        elif inverse and (owners := self.owners_among(ids)) is not None:
            found = owners, self.kept
        else:
            ordered, order = self.by_object if inverse else self.by_subject
            which, at = matching(ordered, ids, charge)
            return which, order[at]
        if charge:
            charge(len(ids) if isinstance(found[0], slice) else len(found[0]))
        return found

    def own_rows(self, ids: Array) -> tuple[Index, Index]:
        if len(ids) == self.length and ids.base is not None and ids.base is vars(self.member).get("own_ids"):
            return self.kept, self.kept  # the whole table, in order
        at = np.subtract(ids, self.member.start, dtype=np.intp)
        inside = at.view(np.uintp) < self.length
        if not self.whole:
            inside &= self.mask.take(at, mode="clip")
        return (ALL, at) if inside.all() else (np.flatnonzero(inside), at[inside])

    def owners_among(self, ids: Array) -> Array | None:
        """Which of the ids each cell holds, if they are in order and leave no cell out. That needs no search."""
        distinct, places = self.column.groups
        if len(ids) < len(distinct) or not (ids[1:] > ids[:-1]).all():
            return None
        at = ids.searchsorted(distinct) if len(ids) > len(distinct) else np.arange(len(ids))
        if not (ids.take(at, mode="clip") == distinct).all():
            return None
        return places if len(ids) == len(distinct) else at.take(places)

    @cached_property
    def by_subject(self) -> tuple[Array, Array]:
        return self.index(self.subjects(self.kept).data)

    @cached_property
    def by_object(self) -> tuple[Array, Array]:
        return self.index(self.column.data)

    def index(self, ids: Array) -> tuple[Array, Array]:
        both = ids.astype(np.int64) << 32 | positions(self.kept, self.length)
        both.sort()
        return (both >> 32).astype(ID), both & 0xFFFFFFFF
