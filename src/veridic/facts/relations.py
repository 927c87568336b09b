"""A relation as one snapshot sees it: the live facts of every column that holds it, read as one."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.cells import Cells
from veridic.facts.indexing import Charge, among, matching, occurrences, paired, positions, unique
from veridic.facts.parts import Part, Triples
from veridic.facts.spelling import own_name
from veridic.facts.terms import Terms
from veridic.facts.values import ID, Array, Index, Kind, Values, aligned, joined


class Matches(Struct, frozen=True):
    """Facts that a hop found, in step: the value that each came from, the value that it leads to, and the fact."""

    sources: Index
    values: Values
    facts: Index


class Relation:
    """A fact is known by its position in the parts, laid end to end.

    Where sources disagree on the kind or unit of the objects, all are read as text: no sum may skip some of them.
    """

    def __init__(self, key: str, name: str, parts: Sequence[Part], terms: Terms) -> None:
        self.key, self.name, self.parts, self.terms = key, name, parts, terms
        self.label = own_name(key)
        self.owner = self.target = ""
        """The table whose column it is, and the one that it links to."""
        self.joins = False
        """A link that gives each thing several others."""
        self.offsets = list(accumulate((part.length for part in parts), initial=0))
        kinds = {(part.shape.kind, part.shape.unit) for part in parts}
        self.kind, self.unit = min(kinds) if len(kinds) == 1 else (Kind.TEXT, "")
        if (Kind.THING, "") in kinds:
            self.kind = Kind.THING
        self.may_repeat = len(parts) > 1 or len(parts[0].batches) > 1
        self.functional = not self.may_repeat and isinstance(parts[0], Cells) and parts[0].member.by is None
        """Known to give no subject two objects."""

    def size(self) -> int:
        return sum(part.size() for part in self.parts)

    def objects(self, part: Part, at: Index) -> Values:
        values = part.objects(at)
        if values.kind is self.kind:
            return values
        return Values(self.kind, self.terms.as_texts(values, part.shape.unit).data)

    def follow(self, start: Values, inverse: bool = False, charge: Charge | None = None) -> Matches:
        """The facts about these things, or with `inverse` the facts whose objects are these values."""
        if not self.may_repeat:
            return self.follow_in(self.parts[0], start, inverse, charge)
        return self.united([self.follow_in(part, start, inverse, charge) for part in self.parts])

    def follow_in(self, part: Part, start: Values, inverse: bool, charge: Charge | None) -> Matches:
        scanned = inverse and not part.shape.kind.is_term
        which, at = self.scan_for(part, start, charge) if scanned else part.find(start.data, inverse, charge)
        return Matches(which, part.subjects(at) if inverse else self.objects(part, at), at)

    def degrees(self, start: Values, inverse: bool) -> Array | None:
        """How many facts `follow` would find for each, where the index alone tells."""
        part = self.parts[0]
        if self.may_repeat or type(part) is not Triples or not part.whole or (inverse and not self.kind.is_term):
            return None
        return occurrences(part.column.arrays["sorted_objects" if inverse else "subjects"], start.data)

    def scan_for(self, part: Part, wanted: Values, charge: Charge | None) -> tuple[Array, Array]:
        live = part.everything()
        (stored, sought), _ = aligned([self.objects(part, live), wanted])
        if charge:
            charge(len(stored))
        hits = np.flatnonzero(among(stored, sought))
        hits = hits[stored[hits].argsort(kind="stable")]
        which, at = matching(stored[hits], sought, charge)
        return which, positions(live, part.length)[hits[at]]

    def scan(self) -> Matches:
        """Every fact. The sources are the subjects' ids."""
        live = [(part, part.everything()) for part in self.parts]
        return self.united([Matches(part.subjects(at).data, self.objects(part, at), at) for part, at in live])

    def united(self, found: list[Matches]) -> Matches:
        """The matches of all parts. A fact that two sources state is one fact, cited from the older."""
        if not self.may_repeat:
            return found[0]
        part, *others = [number for number, each in enumerate(found) if len(each.values)] or [0]
        count = len(found[part].values)
        if not others and (count < 2 or len(self.parts[part].batches) == 1):
            return replace(found[part], facts=positions(found[part].facts, count) + self.offsets[part])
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
        """The subjects of a few of the triples with each of these objects."""
        parts = (part for part in self.parts if isinstance(part, Triples) and part.shape.kind.is_term)
        return np.concatenate([np.empty(0, ID), *(part.some_subjects(objects, limit) for part in parts)])

    def sample(self, inverse: bool, limit: int) -> Array:
        """Subjects, or objects that are terms, evenly spread over the relation. It costs the same at any size."""
        ids = [np.empty(0, ID)]
        for part in self.parts:
            at = np.arange(0, part.length, -(-part.length // limit) or 1)
            at = at if part.whole else at[part.live(at)]
            if not inverse or part.shape.kind.is_term:
                ids.append((part.objects(at) if inverse else part.subjects(at)).data)
        return unique(np.concatenate(ids))
