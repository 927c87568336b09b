"""A relation as one snapshot sees it: the live facts of every column that holds it, read as one."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import accumulate

import numpy as np
from msgspec import Struct

from veridic.facts import dates
from veridic.facts.history import Batch, Retirement
from veridic.facts.indexing import Charge, among, factorized, matching, paired, positions
from veridic.facts.segments import Column
from veridic.facts.terms import Terms
from veridic.facts.values import ALL, ID, Array, Index, Kind, Values, aligned, joined, show_number, widened


class Part:
    """The facts of one column that are live in a snapshot."""

    def __init__(self, column: Column, batches: dict[int, Batch], retired: Sequence[Retirement]) -> None:
        self.column, self.shape, self.retired = column, column.shape, retired
        self.batches = [batches[number] for number in column.header.batches if number in batches]
        self.whole = not retired and len(self.batches) == len(column.header.batches)

    @cached_property
    def dead(self) -> Array:
        """The positions of facts that were retired one by one."""
        arrays, found = self.column.arrays, [np.empty(0, np.intp)]
        for retired in self.retired:
            which, at = matching(arrays["subjects"], np.array(retired.subjects, ID))
            same = values_of(retired.shape.kind, np.array(retired.objects)[which], retired.shape.scale)
            (stored, wanted), _ = aligned([self.objects(at), same])
            lineage = np.array([batch.number for batch in self.batches if batch.lineage == retired.lineage])
            found.append(at[(stored == wanted) & among(arrays["batches"][at], lineage)])
        return np.concatenate(found)

    def live(self, at: Array) -> Array:
        numbers = np.array([batch.number for batch in self.batches])
        return np.asarray(among(self.column.arrays["batches"][at], numbers) & ~among(at, self.dead))

    def everything(self) -> Index:
        return ALL if self.whole else np.flatnonzero(self.live(np.arange(len(self.column))))

    def size(self) -> int:
        return sum(self.column.header.batches[batch.number] for batch in self.batches) - len(self.dead)

    def subjects(self, at: Index) -> Values:
        return Values(Kind.THING, self.column.arrays["subjects"][at])

    def objects(self, at: Index) -> Values:
        return values_of(self.shape.kind, self.column.arrays["objects"][at], self.shape.scale)

    def batch_numbers(self, at: Array) -> list[int]:
        numbers: list[int] = self.column.arrays["batches"][at].tolist()
        return numbers

    def find(self, ids: Array, inverse: bool, charge: Charge | None = None) -> tuple[Array, Array]:
        """The live facts with these terms as subject, or as object: which term it is, and the fact's position."""
        arrays = self.column.arrays
        which, at = matching(arrays["sorted_objects" if inverse else "subjects"], ids, charge)
        if inverse:
            at = arrays["by_object"][at]
        if self.whole:
            return which, at
        keep = self.live(at)
        return which[keep], at[keep]


def values_of(kind: Kind, data: Array, scale: int) -> Values:
    return Values(kind, data, 10**scale) if scale >= 0 else Values(kind, widened(data, 10**-scale) * 10**-scale)


def show_plain(values: Values) -> list[str]:
    """Numbers, dates or booleans, as a reply gives them."""
    items = values.data.tolist()
    if values.kind is Kind.NUMBER:
        whole = values.denominator == 1 and values.data.dtype != object
        return [str(item) if whole else show_number(Fraction(item, values.denominator)) for item in items]
    return [dates.show(item) if values.kind is Kind.DATE else "yes" if item else "no" for item in items]


class Matches(Struct, frozen=True):
    """Facts that a hop found, in step: the value that each came from, the value that it leads to, and the fact."""

    sources: Index
    values: Values
    facts: Index


class Relation:
    """A fact is known by its position in the parts, laid end to end.

    Where sources disagree on the kind or unit of the objects, all are read as text: no sum may skip some of them.
    """

    def __init__(self, key: str, name: str, parts: list[Part], terms: Terms) -> None:
        self.key, self.name, self.parts, self.terms = key, name, parts, terms
        self.offsets = list(accumulate((len(part.column) for part in parts), initial=0))
        kinds = {(part.shape.kind, part.shape.unit) for part in parts}
        self.kind, self.unit = min(kinds) if len(kinds) == 1 else (Kind.TEXT, "")
        if (Kind.THING, "") in kinds:
            self.kind = Kind.THING
        self.may_repeat = len(parts) > 1 or len(parts[0].batches) > 1

    def size(self) -> int:
        return sum(part.size() for part in self.parts)

    def objects(self, part: Part, at: Index) -> Values:
        values = part.objects(at)
        if values.kind.is_term or not self.kind.is_term:
            return values if values.kind is self.kind else Values(self.kind, values.data)
        distinct, places = factorized(values.data)
        texts = show_plain(Values(values.kind, distinct, values.denominator))
        ids = [self.terms.intern(f"{text} {part.shape.unit}".strip()) for text in texts]
        return Values(self.kind, np.array(ids, ID)[places])

    def follow(self, start: Values, inverse: bool = False, charge: Charge | None = None) -> Matches:
        """The facts about these things, or with `inverse` the facts whose objects are these values."""
        found = []
        for part in self.parts:
            scanned = inverse and not part.shape.kind.is_term
            which, at = self.scan_for(part, start, charge) if scanned else part.find(start.data, inverse, charge)
            found.append(Matches(which, part.subjects(at) if inverse else self.objects(part, at), at))
        return self.united(found)

    def scan_for(self, part: Part, wanted: Values, charge: Charge | None) -> tuple[Array, Array]:
        live = part.everything()
        (stored, sought), _ = aligned([self.objects(part, live), wanted])
        if charge:
            charge(len(stored))
        hits = np.flatnonzero(among(stored, sought))
        hits = hits[stored[hits].argsort(kind="stable")]
        which, at = matching(stored[hits], sought, charge)
        return which, positions(live, len(part.column))[hits[at]]

    def scan(self) -> Matches:
        """Every fact. The sources are the subjects' ids."""
        live = [(part, part.everything()) for part in self.parts]
        return self.united([Matches(part.subjects(at).data, self.objects(part, at), at) for part, at in live])

    def united(self, found: list[Matches]) -> Matches:
        """The matches of all parts. A fact that two sources state is one fact, cited from the older."""
        if not self.may_repeat:
            return found[0]
        sources = np.concatenate([positions(each.sources, len(each.values)) for each in found])
        values = joined([each.values for each in found])
        places = zip(found, self.offsets, strict=False)
        facts = np.concatenate([positions(each.facts, len(each.values)).astype(np.intp) + at for each, at in places])
        first = np.unique(paired(sources, values), return_index=True)[1]
        return Matches(sources[first], values.take(first), facts[first])

    def located(self, facts: Array) -> Iterator[tuple[Part, Array]]:
        if len(self.parts) == 1:
            yield self.parts[0], facts
            return
        for part, start, end in zip(self.parts, self.offsets, self.offsets[1:], strict=False):
            yield part, facts[(facts >= start) & (facts < end)] - start

    def some_subjects(self, objects: Array, limit: int) -> Array:
        """The subjects of the first few facts with each of these objects."""
        ids = [np.empty(0, ID)]
        for part in (part for part in self.parts if part.shape.kind.is_term):
            ordered = part.column.arrays["sorted_objects"]
            runs = zip(
                ordered.searchsorted(objects).tolist(), ordered.searchsorted(objects, "right").tolist(), strict=True
            )
            for start, end in runs:
                at = part.column.arrays["by_object"][start : end : -(-(end - start) // limit) or 1]
                ids.append(part.subjects(at if part.whole else at[part.live(at)]).data)
        return np.concatenate(ids)

    def sample(self, inverse: bool, limit: int) -> Array:
        """Subjects, or objects that are terms, evenly spread over the relation. It costs the same at any size."""
        ids = [np.empty(0, ID)]
        for part in self.parts:
            at = np.arange(0, len(part.column), -(-len(part.column) // limit))
            at = at if part.whole else at[part.live(at)]
            if not inverse or part.shape.kind.is_term:
                ids.append((part.objects(at) if inverse else part.subjects(at)).data)
        return factorized(np.concatenate(ids))[0]
