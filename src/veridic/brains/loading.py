"""The brain that a store serves, or any other that it keeps."""

from functools import lru_cache
from io import BytesIO

from veridic.brains.brain import EMPTY, Brain, read_brain
from veridic.errors import Damaged
from veridic.facts.shelves import BUILT_IN, shelf_of
from veridic.facts.store import Store

FILE, WEIGHTS = "brain.json", "emitter.safetensors"


class Loader:
    def __init__(self, store: Store) -> None:
        self.store, self.kept = store, lru_cache(2)(self.read)

    def read(self, brain: str) -> Brain:
        if brain == BUILT_IN:
            return EMPTY
        from zipfile import ZipFile

        with ZipFile(BytesIO(self.bundle(brain))) as bundle:
            return read_brain(bundle.read(FILE), lambda: bundle.read(WEIGHTS))

    def bundle(self, brain: str) -> bytes:
        """Its bytes. An erasure may seal it anew while it is being read, and then the new one is read."""
        while self.store.bundles and (digest := shelf_of(self.store.ledger).bundles.get(brain)):
            try:
                return self.store.bundles.read(digest)
            except Damaged as damage:
                if shelf_of(self.store.ledger).bundles.get(brain) == digest:
                    raise Damaged(
                        f"{damage} It holds brain {brain[:12]}: `veridic brain rollback` leaves that."
                    ) from None
        raise Damaged(f"Brain {brain[:12]} is no longer kept.")
