"""Files that only their owner can read and that survive a power cut."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from veridic.errors import StoreUnavailable


@contextmanager
def using(path: Path) -> Iterator[None]:
    """Turns the operating system's refusals into `StoreUnavailable`."""
    try:
        yield
    except OSError as error:
        raise StoreUnavailable(
            f"{path} cannot be used: {error.strerror or error}. Check its permissions and the free space on its disk."
        ) from error


def write_private(path: Path, chunks: Iterable[bytes | memoryview]) -> None:
    """Makes a new file that is never, even briefly, readable by others."""
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.writelines(chunks)
        file.flush()
        os.fsync(file.fileno())


def write_by_draft(path: Path, draft: Path, content: bytes) -> None:
    """A kill or a full disk leaves what was there."""
    with using(path):
        draft.unlink(missing_ok=True)
        write_private(draft, [content])
        rename(draft, path)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        sync_folder(folder.parent)


def rename(source: Path, target: Path) -> None:
    source.replace(target)
    sync_folder(target.parent)


def sync_folder(folder: Path) -> None:
    """A new name is durable only once its folder is."""
    try:
        descriptor = os.open(folder, os.O_RDONLY)
    except PermissionError:  # Windows opens no folder, and elsewhere a parent may be closed to listing
        return
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
