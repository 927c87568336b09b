"""Facts that were admitted from sources. They lie in batches of their own, which only a second walk has in view."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec.structs import replace

from veridic.facts.building import build
from veridic.facts.compaction import tidy
from veridic.facts.drafts import Statement, draft_of
from veridic.facts.history import FETCHED, Batch, History, Origin
from veridic.facts.parts import Part
from veridic.facts.relations import Relation
from veridic.facts.retiring import retiring
from veridic.facts.store import Store
from veridic.facts.values import Array

Places = list[tuple[Part, Array]]


def has_fetched(relation: Relation) -> bool:
    return any(batch.trust == FETCHED for part in relation.parts for batch in part.batches)


def fetched_at(part: Part, at: Array) -> Array:
    """Those of these positions that hold a fetched fact."""
    numbers = [batch.number for batch in part.batches if batch.trust == FETCHED]
    return at[np.isin(part.origins(at)[0], numbers)] if numbers and len(at) else at[:0]


def commit_fetched(store: Store, world: str, documents: Mapping[str, Sequence[Statement]], gone: Places) -> None:
    """Within a turn of writing: add what each document says, and retire the facts at these places."""
    segments, batches = store.segments(), list[Batch]()
    for number, (name, statements) in enumerate(documents.items(), store.history.next_batch):
        segments.append(store.stage(build(draft_of(statements), number, segments)))
        batches.append(Batch(number, name, segments[-1].digest, len(statements), number, FETCHED, world))
    change = replace(retiring(gone), added=tuple(batches), fetched=True)
    counts = sum(each.facts for each in batches), sum(len(at) for _, at in gone)
    summary = f"{', '.join(list(documents)[:3]) or 'sources'}: {counts[0]:,} facts fetched, {counts[1]:,} retired"
    store.commit("add", summary, segments, change, {each.number: Origin((), each.content) for each in batches})
    tidy(store)


def sources_at(places: Places) -> set[str]:
    """The names of the sources of these fetched facts."""
    names = {each.number: each.source for part, _ in places for each in part.batches}
    return {names[number].partition("/")[0] for part, at in places for number in part.origins(at)[0]}


def retired_by_order(history: History) -> set[tuple[str, int]]:
    """The relation and each end of the fetched facts that the user has retired, while their source is there."""
    live = {each.lineage for each in history.latest.batches.values() if each.trust == FETCHED}
    orders = (each for step in history.steps if not step.change.fetched for each in step.change.retired)
    return {
        (each.shape.relation, term)
        for each in orders
        if each.lineage in live
        for term in (*each.subjects, *each.objects * each.shape.kind.is_term)
    }
