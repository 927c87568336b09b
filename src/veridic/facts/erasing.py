"""Erasing a thing or a source from every snapshot: the store as it would be without it, ready to be committed."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from veridic.errors import BadInput
from veridic.facts.adding import Tying, new_ties
from veridic.facts.heaps import keys_of
from veridic.facts.history import RESTATEMENT, Change, History, Snapshot, after
from veridic.facts.mentions import Mentions
from veridic.facts.restating import Restating
from veridic.facts.rewriting import Cuts, Remainder
from veridic.facts.segments import Segment
from veridic.facts.spelling import own_name
from veridic.facts.store import Store
from veridic.facts.tracing import Trace, versions
from veridic.facts.values import Array
from veridic.facts.view import View
from veridic.facts.worlds import source_in

SHORTEST_TEXT, SHORTEST_VALUE = 3, 5
"""A receipt that has a shorter text or number that was erased most likely has it by chance."""


class Erasure:
    """Made and committed within one turn of writing."""

    def __init__(self, store: Store, cuts: Cuts, names: Collection[str], own: Collection[str], tying: Tying) -> None:
        """`names` are all that the erased went by. Those that are its `own` are blotted out of files' names too."""
        store.verify()  # or the new segments would vouch for the damage
        self.world = cuts.world
        self.store, self.own, history, old = store, Mentions(own), store.history, store.segments()
        left = [Remainder(segment, cuts, Mentions(names), self.own) for segment in old]
        self.used = np.zeros(old[-1].end_term, bool)
        for ids in (ids for each in left for ids in each.used_terms()):
            self.used[ids] = True
        self.segments = [store.stage(new) if (new := each.packed(self.used)) else each.segment for each in left]

        lost = sum((each.lost for each in left), Counter({n: history.batches[n].facts for n in cuts.batches}))
        self.facts: Counter[str] = Counter()
        """How many each source loses, over all its versions."""
        for number, count in lost.items():
            self.facts[history.batches[number].source] += count
        texts = [own_name(text) for text in blanked(old, self.used) if len(text) >= SHORTEST_TEXT or not text.isascii()]
        values = [value for each in left for value in each.values if len(value) >= SHORTEST_VALUE]
        named, erased = Mentions([*names, *texts]), Mentions([*names, *texts, *values])
        taught = (each for step in history.steps for each in step.change.taught if each.world == cuts.world)
        self.lessons = [each for each in taught if (erased if each.kind == "episode" else named).are_in(*each.texts)]
        """A definition's threshold is nobody's value."""
        aliases = (each.wording for each in self.lessons if each.kind == "name")
        self.mentions = Mentions([*names, *texts, *values, *aliases])
        restating = Restating(history, cuts, lost, self.own, {each.number for each in self.lessons})
        self.steps, self.renamed = restating.steps(), restating.sources
        latest = after(Snapshot(), self.steps)
        ties = new_ties(self.segments, latest.batches, (), latest, tying) if cuts.batches else None
        self.change = Change(erased=True, ties=ties)

    def entries(self) -> list[int]:
        """The ledger's records of changes that no longer read as they did."""
        pairs = zip(self.store.history.steps, self.steps, strict=True)
        return [old.receipt for old, new in pairs if old != new or old.change.erased]

    def remaining(self) -> list[str]:
        """Other things' names and texts, and headers, that have one of its own names in them."""
        texts = [text for segment in self.segments if self.own.sought for text in keys_of(segment).to_pylist()]
        texts += [field.heading.header for segment in self.segments for field in segment.fields]
        texts += [column.shape.relation for segment in self.segments for column in segment.columns]
        found = list(dict.fromkeys(self.own.among(texts)))
        if all(each.world == self.world for each in self.store.history.batches.values()):
            return found
        views = versions(self.segments, self.trial().history, self.world)
        return [text for text in found if any(has_text(view, text) for view in views)]

    def trial(self) -> Store:
        """The outcome, in memory."""
        store = Store()
        store.history.latest = self.store.history.latest
        self.commit(store)
        return store

    def commit(self, store: Store) -> None:
        store.commit(
            RESTATEMENT, "the earlier changes, without what was erased", self.segments, self.change, None, self.steps
        )


def of_thing(store: Store, trace: Trace, tying: Tying) -> Erasure:
    return Erasure(store, trace.cuts, trace.names | trace.keys, trace.names - trace.shared, tying)


def of_source(store: Store, source: str, tying: Tying) -> Erasure:
    batches = versions_of(store.history, source, store.world)
    cuts = Cuts(store.history, store.history.batches[min(batches)].world)
    cuts.batches = batches
    sheets = (sheet for segment in store.segments() for sheet in segment.sheets if sheet.batch in cuts.batches)
    names = {store.history.batches[number].source for number in cuts.batches}
    return Erasure(store, cuts, names | {sheet.layout.things[0].name for sheet in sheets}, (), tying)


def has_text(view: View, text: str) -> bool:
    headers = (field.heading.header for sheet in view.sheets for field in sheet.fields)
    return bool(view.thing(text)) or text in view.by_key or text in headers


def versions_of(history: History, source: str, world: str | None) -> set[int]:
    """All that had this name, or were read from the same place into the same world."""
    sources = {number: batch.source for number, batch in history.batches.items() if world in (None, batch.world)}
    source = source_in(world, source, sources.values())
    named = {number for number, name in sources.items() if name == source}
    if not named:
        known = ", ".join(dict.fromkeys(sources.values())) or "none"
        raise BadInput(f"No source is called '{source}'. The sources are: {known}. Nothing was erased.")

    def places(number: int) -> set[tuple[str, str]]:
        return {(history.batches[number].world, place) for place in history.origins[number].locations}

    own = {place for number in named for place in places(number)}
    moved = {number for number in history.batches if not own.isdisjoint(places(number))}
    lineages = {history.batches[number].lineage for number in named | moved}
    return {number for number, batch in history.batches.items() if batch.lineage in lineages}


def blanked(segments: Sequence[Segment], used: Array) -> list[str]:
    """The terms that facts had until now."""
    had = np.zeros(len(used), bool)
    for segment in segments:
        had[segment.arrays["role_terms"]] = had[segment.arrays["cell_terms"]] = True
    gone = had & ~used
    return [
        text for each in segments for text in keys_of(each).filter(gone[each.first_term : each.end_term]).to_pylist()
    ]
