"""What all verbs share: the open store, the lock that makes threads take turns, and its pipelines."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Self

from veridic.api.answering import Answering, worlds_with_sources
from veridic.errors import BadInput, StoreUnavailable
from veridic.facts.store import Store
from veridic.facts.worlds import MAIN, world_name
from veridic.ledger.log import Ledger
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.manifest import Manifest

if TYPE_CHECKING:
    pass

EVERYTHING = Manifest()


class Opened:
    def __init__(self, store: Store) -> None:
        self._opened: Store | None = store
        self._lock = RLock()
        self._start_afresh()

    @classmethod
    def open(
        cls,
        path: str | PathLike[str] | None = None,
        *,
        create: bool = True,
        read_only: bool = False,
        passphrase: str | None = None,
        world: str | None = None,
    ) -> Self:
        """With no path, nothing is kept on disk. Then, and in a `read_only` store, replies have no receipt.

        With a `world`, all that is added, taught or asked stays in that one.
        """
        world = None if world is None else world_name(world)
        store = Store() if path is None else Store.open(Path(path), create, read_only, passphrase)
        store.world = world
        return cls(store)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._opened:
                self._opened.close()
            self._opened, self._answering.interpreters = None, {}

    @property
    def _store(self) -> Store:
        if not self._opened:
            raise StoreUnavailable("This store was closed. Open it again with `Veridic.open`.")
        return self._opened

    @property
    def _ledger(self) -> Ledger:
        if not self._store.ledger:
            raise StoreUnavailable("No store is kept, so there is no ledger. Open one with a path.")
        return self._store.ledger

    @contextmanager
    def _turn(self) -> Iterator[Store]:
        """Segments are read in place and unhashed. Where reading goes wrong, their hashes tell damage from a bug."""
        with self._lock:
            try:
                yield self._store
            except (IndexError, KeyError, ValueError):
                for segment in self._store.opened.values():
                    segment.verify()
                raise

    @contextmanager
    def _out_of_turn(self) -> Iterator[None]:
        """Other threads need not wait for a model or a source."""
        self._lock.release()
        try:
            yield
        finally:
            self._lock.acquire()

    def _interpreter(self, as_of: str | None, manifest: Manifest) -> Interpreter:
        """For work within one world, which must be there."""
        snapshot = self._store.snapshot(as_of)
        worlds, world = snapshot.worlds, manifest.world or self._store.usual_world(snapshot)
        if not manifest.world and world not in (worlds or [MAIN]) and world not in worlds_with_sources(self._store):
            cause = f"No world is called '{world}'" if self._store.world else "The store has several worlds"
            raise BadInput(f"{cause}. Pick one with --world: {', '.join(worlds) or MAIN}.")
        return self._answering.interpreter(as_of, manifest)

    def _pipeline(self, as_of: str | None, manifest: Manifest) -> Pipeline:
        return self._interpreter(as_of, manifest).pipeline

    def _pipeline_in(self, world: str | None) -> Pipeline:
        return self._pipeline(None, Manifest(world=world))

    def _start_afresh(self) -> None:
        self._answering = Answering(self._store, self._out_of_turn)
