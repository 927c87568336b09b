"""Immutable files, each named by the SHA-256 of its bytes."""

import hashlib
import mmap
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from io import BufferedReader
from pathlib import Path

from veridic.errors import Damaged
from veridic.ledger import disk

DIGEST = re.compile("[0-9a-f]{64}")
_DRAFT = "draft-"


class Blobs:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put(self, chunks: Iterable[bytes | memoryview]) -> str:
        """Returns the digest once the blob is durable. Putting the same bytes again mends a damaged blob."""
        hasher = hashlib.sha256()

        def hashed() -> Iterator[bytes | memoryview]:
            for chunk in chunks:
                hasher.update(chunk)
                yield chunk

        draft = self.folder / f"{_DRAFT}{os.urandom(8).hex()}"
        with disk.using(self.folder):
            disk.make_folder(self.folder)
            try:
                disk.write_private(draft, hashed())
                digest = hasher.hexdigest()
                if not Blobs.intact(self, digest):  # Windows cannot replace a file that a reader has mapped
                    draft.replace(self._path(digest))
            finally:
                draft.unlink(missing_ok=True)
            disk.sync_folder(self.folder)
        return digest

    def map(self, digest: str) -> mmap.mmap:
        """Does not hash the bytes, so that opening a blob costs the same at any size. `intact` does."""
        with self.opened(digest) as file:
            if os.fstat(file.fileno()).st_size == 0:
                raise Damaged(f"{file.name} is empty. Restore it from a backup.")
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def read(self, digest: str) -> bytes:
        """Whole, and checked against its name."""
        with suppress(FileNotFoundError), self.opened(digest) as file:
            if hashlib.sha256(content := file.read()).hexdigest() == digest:
                return content
        raise Damaged(f"{self._path(digest)} is missing, or was changed. Restore it from a backup.")

    def opened(self, digest: str) -> BufferedReader:
        return self._path(digest).open("rb")

    def file(self, digest: str) -> Path:
        """Where it lies on this machine, if there is such a blob."""
        with suppress(OSError):
            self.opened(digest).close()
        return self._path(digest)

    def intact(self, digest: str) -> bool:
        try:
            with self._path(digest).open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == digest
        except (OSError, Damaged):
            return False

    def sweep(self, keep: Collection[str], durably: bool = False) -> None:
        """Removes all other blobs, and drafts. The caller holds the writers' lock, so no draft is being written."""
        for path in self.folder.glob("*"):
            if path.name.startswith(_DRAFT) or (DIGEST.fullmatch(path.name) and path.name not in keep):
                with suppress(OSError):  # what cannot go now, such as a mapped file on Windows, goes in a later sweep
                    path.unlink()
        if durably and self.folder.is_dir():
            disk.sync_folder(self.folder)

    def evict(self, keep: Callable[[], Collection[str]]) -> None:
        """Drops this machine's copies of all other blobs. Here they are the only ones, and are left to a writer."""

    def _path(self, digest: str) -> Path:
        if not DIGEST.fullmatch(digest):
            raise Damaged(f"The store names a blob {digest!r}, which is not a digest. Restore it from a backup.")
        return self.folder / digest
