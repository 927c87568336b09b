"""Which worlds a request may use. One of which nothing is granted is not there."""

from collections.abc import Iterable

from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.facts.history import Batch
from veridic.facts.store import WHOLE, Store
from veridic.facts.view import Scope
from veridic.facts.worlds import MAIN
from veridic.sources.specs import sources_of


def granted(store: Store, batches: Iterable[Batch], scope: Scope) -> list[str]:
    worlds = list(dict.fromkeys(each.world for each in batches if scope.has(each.source)))
    if scope.relations is None or len(worlds) < 2:
        return worlds
    return [each for each in worlds if store.view(scope=replace(scope, world=each)).sizes]


def worlds_with_sources(store: Store) -> set[str]:
    """Such a world is there before it has any facts."""
    return {each.world for each in sources_of(store.ledger)}


def worlds_in(store: Store, as_of: str | None, scope: Scope) -> list[str]:
    """Never none."""
    worlds = granted(store, store.snapshot(as_of).batches.values(), scope)
    sourced = sorted(worlds_with_sources(store)) if scope.sources is scope.relations is None else []
    return list(dict.fromkeys([*worlds, *sourced])) or [MAIN]


def candidates(store: Store, as_of: str | None, scope: Scope) -> list[str]:
    """The one that was picked, which may have no facts left, or none yet. Else all."""
    worlds, picked = worlds_in(store, as_of, scope), scope.world or store.world
    if not picked:
        return worlds
    is_whole = scope.sources is scope.relations is None
    if picked not in worlds + [MAIN] * is_whole and picked not in granted(store, store.history.batches.values(), scope):
        raise BadInput(f"No world is called '{picked}'. The worlds are: {', '.join(worlds)}.")
    return [picked]


def one_world(store: Store, as_of: str | None = None, scope: Scope = WHOLE) -> str:
    """For work that is not routed: the one that was picked, else the only one, else the main one."""
    worlds = candidates(store, as_of, scope)
    if len(worlds) > 1 and MAIN not in worlds:
        raise BadInput(f"The store has several worlds. Pick one with --world: {', '.join(worlds)}.")
    return MAIN if MAIN in worlds else worlds[0]
