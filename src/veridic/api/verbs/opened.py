"""What all verbs share: the open store, the lock that makes threads take turns, and its pipelines."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from threading import RLock
from typing import TYPE_CHECKING, Self

from veridic.errors import StoreUnavailable
from veridic.facts.store import Store
from veridic.facts.worlds import world_name
from veridic.ledger.log import Ledger
from veridic.ledger.places import Address, place_of
from veridic.vm.manifest import Manifest

if TYPE_CHECKING:
    from veridic.api.answering import Answering
    from veridic.reasoning.pipeline import Pipeline

EVERYTHING = Manifest()


class Opened:
    def __init__(self, store: Store) -> None:
        self._opened: Store | None = store
        self._lock = RLock()
        self._answerer: Answering | None = None

    @classmethod
    def open(
        cls,
        path: str | PathLike[str] | Address | None = None,
        *,
        create: bool = True,
        read_only: bool = False,
        passphrase: str | None = None,
        world: str | None = None,
    ) -> Self:
        """With no path, nothing is kept on disk. Then, and in a `read_only` store, replies have no receipt.

        A path that begins `postgresql://` is a shared store. With a `world`, all that is added, taught or asked
        stays in that one.
        """
        world = None if world is None else world_name(world)
        store = Store() if path is None else Store.open(place_of(path), create, read_only, passphrase)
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
            self._opened = None
            self._start_afresh()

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

    @property
    def _answering(self) -> "Answering":
        """It is made on first use, so that `add` does not import the reader."""
        if not self._answerer:
            from veridic.api.answering import Answering

            with self._lock:
                self._answerer = self._answerer or Answering(self._store, self._out_of_turn)
        return self._answerer

    def _pipeline(self, as_of: str | None, manifest: Manifest) -> "Pipeline":
        return self._answering.picked(as_of, manifest).pipeline

    def _pipeline_in(self, world: str | None) -> "Pipeline":
        return self._pipeline(None, Manifest(world=world))

    def _start_afresh(self) -> None:
        self._answerer = None
