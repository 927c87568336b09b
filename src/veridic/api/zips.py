"""Bundles and backups as files of the user's."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from os import PathLike
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from typing import IO

from msgspec import Struct

from veridic.errors import BadInput, Damaged
from veridic.governance import backups, bundles
from veridic.governance.archives import Archive
from veridic.ledger import disk, streams
from veridic.ledger.keys import PublicKey
from veridic.ledger.places import Address, place_of


class Vouched(Struct, frozen=True):
    ok: bool
    checked: str | None
    """`bundle`, `model` or `backup`; None where the check failed."""
    text: str
    brain: str | None = None
    """Its id, or that of the model."""


@contextmanager
def as_bad_input(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None


@contextmanager
def reading(path: Path, passphrase: str | None = None, scratch: Path | None = None) -> Iterator[Archive]:
    """An encrypted backup is first decrypted into a file with no name, in `scratch` or the temporary folder."""
    with ExitStack() as files:
        with as_bad_input(path):
            file: IO[bytes] = files.enter_context(path.open("rb"))
            if streams.is_encrypted(file):
                encrypted, file = file, files.enter_context(TemporaryFile(dir=scratch))
                streams.decrypt(encrypted, file, passphrase)
        yield Archive(file)


@contextmanager
def writing(path: Path, kind: str) -> Iterator[IO[bytes]]:
    """It appears whole or not at all, readable only by its owner. It replaces only another of its type."""
    with as_bad_input(path):
        if path.exists() and path.stat().st_size:
            check_replaceable(path, kind)
        with NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}-", delete=False) as file:
            try:
                yield file
                file.flush()
                os.fsync(file.fileno())
                file.close()
                disk.rename(Path(file.name), path)
            finally:
                Path(file.name).unlink(missing_ok=True)


def check_replaceable(path: Path, kind: str) -> None:
    with suppress(Damaged), path.open("rb") as file:
        if kind == (backups.TYPE if streams.is_encrypted(file) else Archive(file).manifest.type):
            return
    raise BadInput(f"{path} exists, and is not a {kind}. Name another file.")


def verify_bundle(path: str | PathLike[str], key: str, *, passphrase: str | None = None) -> Vouched:
    """Check a bundle or a backup with a public key that you trust."""
    trusted = PublicKey.parse(key)
    try:
        with reading(Path(path), passphrase) as archive:
            if archive.manifest.type == bundles.TYPE:
                brain = bundles.unsealed(archive, trusted).brain.id
            else:
                archive.verify(trusted, max(Path(path).stat().st_size, bundles.LARGEST))
                brain = str(archive.manifest.about.get("brain") or archive.manifest.about.get("model"))
    except Damaged as fault:
        return Vouched(False, None, str(fault))
    return Vouched(True, archive.manifest.type, f"Every byte is as {trusted.name} signed it.", brain)


def restore(
    backup: str | PathLike[str],
    path: str | PathLike[str] | Address,
    key: str | None = None,
    *,
    passphrase: str | None = None,
) -> backups.Copied:
    """Make a store at a new path from a backup. With a public key, only a backup that it signed is taken."""
    parents = place.absolute().parents if isinstance(place := place_of(path), Path) else ()
    nearest = next(filter(os.path.isdir, parents), None)  # the disk that will hold the facts
    with reading(Path(backup), passphrase, nearest) as archive:
        return backups.restore(archive, place, PublicKey.parse(key) if key else None, passphrase)
