"""The player's world in a store. Each thing that it learns is one commit, with a receipt."""

from collections.abc import Iterable

from msgspec.structs import replace

from veridic.facts.building import build
from veridic.facts.compaction import tidy
from veridic.facts.drafts import Statement, draft_of
from veridic.facts.history import OWN_FILE, Batch, Change, Origin
from veridic.facts.store import Store
from veridic.facts.view import Scope, View

WORLD = "maze"
ORIGIN = ("game:maze",)
"""No file comes from here, so it tells a game's facts from a user's."""


def is_game(store: Store, batch: Batch) -> bool:
    return store.history.origins[batch.number].locations == ORIGIN


class Journal:
    """Used within a turn of writing. A fact's citation is the move that taught it."""

    def __init__(self, store: Store, world: str) -> None:
        self._store, self._world = store, world
        self._written: dict[Statement, int] = {}

    def view(self) -> View:
        return self._store.view(scope=Scope(world=self._world))

    def write(self, move: int, summary: str, facts: Iterable[Statement], afresh: bool = False) -> int | None:
        """Returns the receipt, or None where nothing was new. `afresh` retires all earlier batches of games.

        What this journal wrote is then written again, as one source.
        """
        new = dict.fromkeys((each for each in facts if each not in self._written), move)
        self._written |= new
        if not (rows := self._written if afresh else new):
            return None
        store, number = self._store, self._store.history.next_batch
        segments = store.segments()
        segment = store.stage(build(draft_of(replace(each, row=row) for each, row in rows.items()), number, segments))
        batch = Batch(number, f"{self._world}/moves", segment.digest, len(rows), number, OWN_FILE, self._world)
        earlier = store.history.latest.within(self._world).batches.values() if afresh else ()
        change = Change((batch,), tuple(each.number for each in earlier if is_game(store, each)))
        receipt = store.commit("add", summary, [*segments, segment], change, {number: Origin(ORIGIN, segment.digest)})
        tidy(store)
        return receipt
