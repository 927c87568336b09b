"""Changing the facts, and copying the store."""

from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from veridic.api.verbs.opened import Opened
from veridic.facts.view import Scope
from veridic.facts.worlds import AUTO, world_name

if TYPE_CHECKING:
    from veridic.api.erasing import Erased
    from veridic.facts.adding import Added, Source
    from veridic.facts.retiring import Retired
    from veridic.governance.backups import Copied


class KeepingVerbs(Opened):
    def add(
        self,
        *items: object,
        world: str | None = None,
        skip_bad_rows: bool = False,
        readmit: bool = False,
        progress: Callable[[str, float], None] | None = None,
    ) -> "Added":
        """Take in files, folders, Arrow tables or frames: all, or none. A changed file replaces its old facts.

        The `world` "auto" is the one that they fit, or else a new one.
        """
        from veridic.schema.sources import sources

        return self._add(items, *sources(items, progress, skip_bad_rows), world, readmit)

    def _add(
        self, items: Sequence[object], found: list["Source"], notes: list[str], world: str | None, readmit: bool
    ) -> "Added":
        from veridic.api.uploads import tying
        from veridic.facts.adding import add

        with self._turn() as store:
            if world == AUTO:
                from veridic.api.worlds import placed

                found, world = placed(store, found, items)
            added = add(store, found, tying(store), readmit, None if world is None else world_name(world))
            return replace(added, notes=tuple(notes))

    def retire(
        self,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        *,
        source: str | None = None,
        world: str | None = None,
    ) -> "Retired":
        """Retire the facts that match all that is given. They stay in earlier snapshots."""
        from veridic.api.picking import one_world
        from veridic.api.uploads import tying
        from veridic.facts.retiring import retire

        with self._turn() as store:
            if source is None or world or store.world:  # a source's name alone tells its world
                world = one_world(store, scope=Scope(world=world))
            return retire(store, subject, relation, object, source, tying(store), world)

    def erase(
        self,
        thing: str | None = None,
        *,
        source: str | None = None,
        receipt: int | None = None,
        confirm: "bool | Callable[[Erased], bool]",
    ) -> "Erased":
        """Remove one of the three for good. `confirm` may be a function that is shown what would go."""
        from veridic.api.erasing import erase

        with self._turn():
            try:
                return erase(self._store, thing, source, receipt, confirm if callable(confirm) else lambda _: confirm)
            finally:
                self._start_afresh()

    def compact(self) -> int | None:
        """Merge all segments into one. Returns the receipt, or None where there was nothing to merge."""
        from veridic.facts.compaction import compact

        with self._turn():
            return compact(self._store)

    def backup(self, path: str | PathLike[str]) -> "Copied":
        """Write the whole store, its private key included, as one signed file. `veridic.restore` reads it."""
        from veridic.api.zips import writing
        from veridic.governance import backups

        with self._turn() as store, store.writing(), writing(Path(path), backups.TYPE) as file:
            return backups.back_up(store, self._ledger, file)
