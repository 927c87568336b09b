"""The worlds of a store: what each holds, what it holds possible, and where new data belongs."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from decimal import Decimal, InvalidOperation
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.facts import dates
from veridic.facts.adding import Source, earlier_version, locations
from veridic.facts.history import OWN_FILE, Origin
from veridic.facts.layouts import Layout
from veridic.facts.store import Store
from veridic.facts.values import Kind
from veridic.facts.view import Scope
from veridic.facts.worlds import AUTO, LONGEST_NAME
from veridic.ledger.places import place_of
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.worlds.placing import world_of_data
from veridic.reasoning.worlds.possibility import Edge, Possibility, possibility
from veridic.schema.headers import headers
from veridic.schema.links import english_of
from veridic.schema.naming import is_for

Pipelines = Callable[[str | None], Pipeline]
"""That of a world, or of the usual one."""


class World(Struct, frozen=True):
    name: str
    facts: int
    fetched: int
    """How many more came from sources."""
    files: list[str]


class Worlds:
    def __init__(self, turn: Callable[[], AbstractContextManager[Store]], pipelines: Pipelines) -> None:
        self._turn, self._pipelines = turn, pipelines

    def possible(self, subject: str, relation: str, object: str) -> Possibility:
        """Whether the world that the store was opened in could hold this fact."""
        with self._turn():
            sorts = self._pipelines(None).sorts
            if not (found := sorts.view.relation(relation)):
                raise BadInput(f"No relation is called '{relation}'. `veridic schema` lists them.")
            return possibility(Edge(subject, found.name, object, kind_of(object, found.kind)), sorts)

    def list(self) -> list[World]:
        with self._turn() as store:
            snapshot, found = store.snapshot(), []
            for name in snapshot.worlds:
                own, facts = snapshot.within(name).batches.values(), Counter[bool]()
                for batch in snapshot.within(name, 0).batches.values():
                    facts[batch.trust == OWN_FILE] += batch.facts
                found.append(World(name, facts[True], facts[False], [each.source for each in own]))
            return found


def kind_of(text: str, wanted: Kind) -> Kind:
    """The wanted one, if the text can be read so."""
    try:
        number = Decimal(text).is_finite()
    except InvalidOperation:
        number = False
    fits = {Kind.NUMBER: number, Kind.DATE: dates.parse(text) is not None, Kind.BOOLEAN: text in ("yes", "no")}
    return wanted if fits.get(wanted, True) else Kind.TEXT


def points(own: Sequence[Layout], others: Sequence[Layout]) -> bool:
    known = headers()

    def has_table(stem: tuple[str, ...], layouts: Sequence[Layout]) -> bool:
        return any(is_for(stem, known.stem(english_of(each)[0])) for each in layouts)

    stems = {known.stem(header) for each in own for header in english_of(each)[1] if known.is_identifier(header)}
    return any(stem and has_table(stem, others) and not has_table(stem, own) for stem in stems)


def placed(store: Store, found: Sequence[Source], items: Sequence[object]) -> tuple[list[Source], str]:
    """The sources, now read, and their world: where they were before, else where they fit, else a new one."""
    snapshot, places = store.snapshot(), [Origin(locations(each, store.place), "") for each in found]
    before = [
        world
        for world in snapshot.worlds
        if any(earlier_version(each, snapshot.within(world), store.history.origins) for each in places)
    ]
    if len(before) > 1:
        raise BadInput(f"It is in the worlds {' and '.join(before)}. Name one with --world. Nothing was added.")
    if before:
        return list(found), before[0]
    drafts = [each.read() for each in found]
    world = world_of_data(drafts, {each: store.view(scope=Scope(world=each)) for each in snapshot.worlds}, points)
    read = [replace(each, read=[draft].pop) for each, draft in zip(found, drafts, strict=True)]
    first = place_of(items[0]) if items and isinstance(items[0], str | Path) else None
    title = first.resolve().name if isinstance(first, Path) else ""
    return read, world or new_name(title or (found[0].name if found else ""), snapshot.worlds)


def new_name(title: str, taken: Sequence[str]) -> str:
    stem = re.sub(r"\W+", "-", title.partition(".")[0]).strip("-")[: LONGEST_NAME - 4] or "world"
    names = (stem + f"-{copy}" * (copy > 1) for copy in range(1, len(taken) + 3))
    return next(name for name in names if name not in (*taken, AUTO))
