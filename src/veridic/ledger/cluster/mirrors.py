"""Blobs that lie in a bucket, with a copy on each node that reads them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from io import BufferedReader
from pathlib import Path

from veridic.errors import Damaged, StoreUnavailable
from veridic.ledger import disk
from veridic.ledger.blobs import DIGEST, Blobs
from veridic.ledger.cluster.buckets import Bucket
from veridic.ledger.database import Database
from veridic.ledger.sqlite import exclusive


class Mirror(Blobs):
    """A copy is hashed as it arrives. The node's processes share the copies, and take turns to change them."""

    def __init__(self, folder: Path, bucket: Bucket, database: Database) -> None:
        super().__init__(folder)
        self._bucket, self._database = bucket, database

    def put(self, chunks: Iterable[bytes | memoryview]) -> str:
        with self._changing():
            digest = super().put(chunks)
            self._bucket.write(self._name(digest), self._path(digest))
        return digest

    def opened(self, digest: str) -> BufferedReader:
        with suppress(OSError):
            return super().opened(digest)
        with self._changing():
            if not self._path(digest).exists():
                self._bucket.confirm()
                if digest in self._bucket.names(self.folder.name):
                    super().put(self._checked(digest))
            return super().opened(digest)

    def read(self, digest: str) -> bytes:
        with suppress(Damaged):
            return super().read(digest)
        self._path(digest).unlink(missing_ok=True)
        return super().read(digest)

    def intact(self, digest: str) -> bool:
        """Of the bucket's. A damaged copy is dropped, and is fetched again when it is next opened."""
        if self._path(digest).exists() and not super().intact(digest):
            self._path(digest).unlink(missing_ok=True)
        self._bucket.confirm()
        try:
            for _ in self._checked(digest):
                pass
        except Damaged:
            return False
        return True

    def sweep(self, keep: Collection[str], durably: bool = False) -> None:
        for name in self._bucket.names(self.folder.name):
            if DIGEST.fullmatch(name) and name not in keep:
                self._database.execute("SELECT 1")  # the turn is still this one's, so that is no later writer's blob
                self._bucket.remove(self._name(name))
        with self._changing():
            super().sweep(keep, durably)

    def evict(self, keep: Callable[[], Collection[str]]) -> None:
        kept = keep()
        if any(DIGEST.fullmatch(each.name) and each.name not in kept for each in self.folder.glob("*")):
            with suppress(StoreUnavailable), self._changing():
                super().sweep(kept)

    def _name(self, digest: str) -> str:
        return f"{self.folder.name}/{digest}"

    def _checked(self, digest: str) -> Iterator[bytes]:
        hasher = sha256()
        with suppress(FileNotFoundError):
            for block in self._bucket.blocks(self._name(digest)):
                hasher.update(block)
                yield block
        if hasher.hexdigest() != digest:
            raise Damaged(
                f"{self._name(digest[:12])} in {self._bucket} does not match its hash, and was refused. "
                "Restore it from a backup."
            )

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with disk.using(self.folder):
            disk.make_folder(self.folder.parent)
        with exclusive(self.folder.with_suffix(".lock")):
            yield
