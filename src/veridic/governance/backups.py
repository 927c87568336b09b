"""A whole store as one signed file, and back. The file holds the private key. In the vault, it is encrypted."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from mmap import mmap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from msgspec import Struct
from msgspec.structs import asdict

from veridic.errors import BadInput, Damaged
from veridic.facts.audit import audit
from veridic.facts.shelves import kept_bundles, shelf_of
from veridic.facts.store import BUNDLES, DRAFTS, SCHEMA, SEGMENTS, Store
from veridic.governance.archives import BLOCK, Archive, write_archive
from veridic.ledger import copying, disk, streams
from veridic.ledger.blobs import Blobs
from veridic.ledger.folder import DATABASE
from veridic.ledger.homes import HIDDEN_KEY, KEY, POLICY
from veridic.ledger.keys import PublicKey
from veridic.ledger.log import Ledger
from veridic.ledger.places import Address, Place
from veridic.version import VERSION

TYPE = "backup"


class Copied(Struct, frozen=True):
    key: str
    receipts: int
    snapshot: str
    brain: str


def small_files(ledger: Ledger) -> dict[str, bytes]:
    return {name: content for name in (KEY, POLICY) if (content := ledger.home.read(name)) is not None}


def blobs_of(store: Store) -> Iterator[tuple[str, Blobs, str]]:
    """Each that is a file, with the name of its folder."""
    assert store.blobs and store.bundles
    yield from ((SEGMENTS, store.blobs, each.digest) for each in store.segments() if isinstance(each.content, mmap))
    yield from ((BUNDLES, store.bundles, digest) for digest in kept_bundles(store.ledger))


def back_up(store: Store, ledger: Ledger, file: IO[bytes]) -> Copied:
    """Within a writer's turn, in which no segment or bundle goes. Replies need not wait."""
    assert store.folder
    if problems := audit(store, ledger):
        raise Damaged(f"The store is damaged, and was not backed up. {problems[0]}")
    with TemporaryDirectory(dir=store.folder, prefix=DRAFTS) as drafts:
        copying.save(ledger.database, SCHEMA, Path(drafts, DATABASE))
        with closing(Ledger.open(Path(drafts))) as copy:
            copied = Copied(str(ledger.public_key), copy.size, store.history.latest.hash, shelf_of(copy).live)
        files: dict[str, bytes | Path] = {DATABASE: Path(drafts, DATABASE), **small_files(ledger)}
        for name, blobs, digest in blobs_of(store):
            files[f"{name}/{digest}"] = blobs.file(digest)
        about = {**asdict(copied), "version": VERSION}
        if keys := ledger.keys():
            # Signing a zip means reading it back. This draft shows no more than the store around it.
            with Path(drafts, TYPE).open("x+b") as draft:
                write_archive(draft, TYPE, about, {**files, KEY: HIDDEN_KEY}, ledger)
                draft.seek(0)
                streams.encrypt(draft, file, keys)
        else:
            write_archive(file, TYPE, about, files, ledger)
    return copied


def restore(archive: Archive, folder: Place, key: PublicKey | None, passphrase: str | None = None) -> Copied:
    """The store appears only once it is whole, and has passed its check. With no key, the backup's own is taken."""
    if archive.manifest.type != TYPE:
        raise BadInput("That is not a backup. `veridic backup` writes one, and `brain import` reads a bundle.")
    if isinstance(folder, Address):
        with TemporaryDirectory() as scratch:
            copied = restore(archive, Path(scratch, "store"), key, passphrase)
            share(Path(scratch, "store"), folder)
        return copied
    with disk.using(folder):
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise BadInput(f"{folder} is not empty. Restore into a new folder, with --store. Nothing was changed.")
        disk.make_folder(folder.absolute().parent)
        archive.verify(
            key or PublicKey.parse(archive.manifest.signer), shutil.disk_usage(folder.absolute().parent).free
        )
        with drafting(folder) as drafts:
            draft = drafts / "store"
            disk.make_folder(draft)
            for name in archive.manifest.files:
                disk.make_folder((draft / name).parent)
                with archive.zip.open(name) as content:
                    disk.write_private(draft / name, iter(partial(content.read, BLOCK), b""))
                disk.sync_folder((draft / name).parent)
            copied = checked(draft, passphrase)
            disk.rename(draft, folder)
    return copied


def share(folder: Path, address: Address) -> None:
    from veridic.ledger.cluster.shared import Shared

    home = Shared(address)
    with closing(Store.open(folder, read_only=True)) as store, home.founding() as database:
        assert store.ledger
        if not database:
            raise BadInput(f"There is a store at {address}. Restore into a database with none. Nothing was changed.")
        copying.copy(store.ledger.database, SCHEMA, database)
        for name, content in small_files(store.ledger).items():
            home.write(name, content)
        for name, blobs, digest in blobs_of(store):
            with blobs.opened(digest) as file:
                home.blobs(name).put(iter(partial(file.read, BLOCK), b""))


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """A hidden scratch folder beside `folder`. Any that a killed restore left holds a private key, and is removed."""
    parent, prefix = folder.absolute().parent, f".{folder.name}-{DRAFTS}"
    stale = [path for path in parent.glob(f"{glob.escape(prefix)}{'?' * 8}") if path.is_dir()]
    with TemporaryDirectory(dir=parent, prefix=prefix) as drafts:
        for path in stale:
            with suppress(OSError):
                path.rename(Path(drafts, path.name))  # in one step, so that a restore still at work there fails whole
        yield Path(drafts)


def checked(folder: Path, passphrase: str | None) -> Copied:
    with closing(Store.open(folder, create=False, passphrase=passphrase)) as store:
        assert store.ledger
        if problems := audit(store, store.ledger):
            raise Damaged(f"The backup holds a damaged store, and nothing was restored. {problems[0]}")
        return Copied(
            str(store.ledger.public_key), store.ledger.size, store.history.latest.hash, shelf_of(store.ledger).live
        )
