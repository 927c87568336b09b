"""The files of a store, and making them so that a kill at any moment leaves nothing half made.

Both files are built under draft names. The key takes its real name first and the database last. So a
database is always a finished one, and a key with neither a database nor its draft means that one was lost.
"""

import os
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path

from veridic.errors import BadInput, Damaged, NoStore, StoreUnavailable, VeridicError
from veridic.ledger import disk
from veridic.ledger.blobs import Blobs
from veridic.ledger.homes import HIDDEN_KEY, KEY, Fill
from veridic.ledger.keys import Signer
from veridic.ledger.sqlite import Sqlite, exclusive

DATABASE = "store.sqlite"

_LOCK = "store.lock"
_DRAFT_KEY = f"draft-{KEY}"
_DRAFT_DATABASE = "draft-store.sqlite"
_DRAFTS = {_DRAFT_KEY, *(_DRAFT_DATABASE + suffix for suffix in ("", "-journal", "-wal", "-shm"))}
_HARMLESS = {_LOCK, ".DS_Store", "lost+found"}


class Folder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __str__(self) -> str:
        return str(self.folder)

    def exists(self) -> bool:
        return os.path.exists(self.folder / DATABASE)  # noqa: PTH110 (`Path.exists` raises on a name that is too long)

    def make(self, fill: Fill, in_vault: bool) -> None:
        make_store(self.folder, fill, in_vault)

    def connect(self, read_only: bool) -> Sqlite:
        return Sqlite(find_database(self.folder), read_only)

    def blobs(self, name: str) -> Blobs:
        return Blobs(self.folder / name)

    def turn(self) -> AbstractContextManager[None]:
        return exclusive(self.folder / "writers.lock")

    def read(self, name: str) -> bytes | None:
        with disk.using(self.folder / name), suppress(FileNotFoundError):
            return (self.folder / name).read_bytes()
        return None

    def write(self, name: str, content: bytes | None) -> None:
        path, draft = self.folder / name, self.folder / f"draft-{name}"
        if content is None:
            with disk.using(path):
                draft.unlink(missing_ok=True)
                path.unlink(missing_ok=True)
        else:
            disk.write_by_draft(path, draft, content)


def find_database(folder: Path) -> Path:
    path = folder / DATABASE
    with disk.using(folder):
        if not path.exists():
            # In the order in which a creator's renames change them, so that a store being made never looks lost.
            if _has_key(folder) and not (folder / _DRAFT_DATABASE).exists() and not path.exists():
                raise _lost(folder, "was deleted")
            raise NoStore(f"There is no store at {folder}. Run `veridic add` first.")
        if path.stat().st_size == 0:  # SQLite would take it for a new database, and throw its WAL away
            raise _lost(folder, "was truncated to zero bytes")
    return path


def make_store(folder: Path, fill: Fill, in_vault: bool) -> None:
    with disk.using(folder):
        if (folder / DATABASE).exists():
            return
        try:
            disk.make_folder(folder)
        except (FileExistsError, NotADirectoryError) as error:
            raise BadInput(f"{folder} is a file, or lies under one, but a store is a folder. Name another.") from error
        # The lock is a creator's first file. Without one, the folder is someone else's, and is left untouched.
        if _names(folder) - _HARMLESS and not (folder / _LOCK).exists() and not (folder / DATABASE).exists():
            raise _refusal(folder)
        with exclusive(folder / _LOCK):
            _finish(folder, fill, in_vault)


def _finish(folder: Path, fill: Fill, in_vault: bool) -> None:
    names = _names(folder)
    if DATABASE in names:
        return
    if not {KEY, _DRAFT_DATABASE} <= names:
        if names - _HARMLESS - _DRAFTS:
            raise _refusal(folder)
        for name in names & _DRAFTS:
            (folder / name).unlink()
        folder.chmod(0o700)
        signer = Signer.generate()
        disk.write_private(folder / _DRAFT_DATABASE, [])
        with closing(Sqlite(folder / _DRAFT_DATABASE)) as database, database.transaction():
            fill(database, signer)
        if (folder / f"{_DRAFT_DATABASE}-wal").exists():  # closing failed to fold it in, and it would not be renamed
            raise StoreUnavailable(f"The store at {folder} could not be written. Free some space and try again.")
        Folder(folder).write(KEY, HIDDEN_KEY if in_vault else signer.written)
    disk.rename(folder / _DRAFT_DATABASE, folder / DATABASE)


def _names(folder: Path) -> set[str]:
    return {path.name for path in folder.iterdir()}


def _has_key(folder: Path) -> bool:
    try:
        if (content := (folder / KEY).read_bytes()) != HIDDEN_KEY:
            Signer.parse(content, folder)
    except (OSError, VeridicError):
        return False
    return True


def _refusal(folder: Path) -> VeridicError:
    if _has_key(folder):
        return _lost(folder, "was deleted")
    return BadInput(f"{folder} has other files in it and is not a store. Name an empty folder, or a new one.")


def _lost(folder: Path, how: str) -> Damaged:
    return Damaged(
        f"{folder / DATABASE} {how}, and the store's log with it. "
        f"Restore it from a backup, or move {folder} away to start again."
    )
