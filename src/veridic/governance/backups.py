"""A whole store as one signed file, and back. The file holds the private key. In the vault, it is encrypted."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from msgspec import Struct
from msgspec.structs import asdict

from veridic.errors import BadInput, Damaged
from veridic.facts.audit import audit
from veridic.facts.shelves import kept_bundles, shelf_of
from veridic.facts.store import DRAFTS, Store
from veridic.governance import policy
from veridic.governance.archives import BLOCK, Archive, write_archive
from veridic.ledger import disk, streams
from veridic.ledger.folder import DATABASE, HIDDEN_KEY, KEY
from veridic.ledger.keys import PublicKey
from veridic.ledger.log import Ledger
from veridic.version import VERSION

TYPE = "backup"


class Copied(Struct, frozen=True):
    key: str
    receipts: int
    snapshot: str
    brain: str


def back_up(store: Store, ledger: Ledger, file: IO[bytes]) -> Copied:
    """Within a writer's turn, in which no segment or bundle goes. Replies need not wait."""
    assert store.folder and store.blobs and store.bundles
    if problems := audit(store, ledger):
        raise Damaged(f"The store is damaged, and was not backed up. {problems[0]}")
    with TemporaryDirectory(dir=store.folder, prefix=DRAFTS) as drafts:
        ledger.database.execute("VACUUM INTO ?", (str(Path(drafts, DATABASE)),))
        with closing(Ledger.open(Path(drafts))) as copy:
            copied = Copied(str(ledger.public_key), copy.size, store.history.latest.hash, shelf_of(copy).live)
        blobs = [
            *(store.blobs.folder / digest for digest in store.history.segments),
            *(store.bundles.folder / digest for digest in kept_bundles(ledger)),
        ]
        kept = filter(Path.exists, [store.folder / KEY, store.folder / policy.FILE, *blobs])
        files = {DATABASE: Path(drafts, DATABASE)} | {path.relative_to(store.folder).as_posix(): path for path in kept}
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


def restore(archive: Archive, folder: Path, key: PublicKey | None, passphrase: str | None = None) -> Copied:
    """The store appears only once it is whole, and has passed its check. With no key, the backup's own is taken."""
    if archive.manifest.type != TYPE:
        raise BadInput("That is not a backup. `veridic backup` writes one, and `brain import` reads a bundle.")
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
