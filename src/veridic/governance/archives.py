"""A signed zip, as bundles and backups are.

Its first file is a manifest with the hash of every other, stored as plain text. The second signs the first.
The zip's comment signs every byte before it, so that not even a header can change unnoticed.
"""

import hashlib
import re
import shutil
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec
from msgspec import Struct

from veridic.errors import BadInput, Damaged
from veridic.ledger.keys import PublicKey
from veridic.ledger.log import Ledger

FORMAT = 1
MANIFEST, SIGNATURE = "manifest.json", "manifest.sig"
SIGNED_MANIFEST, SIGNED_ZIP = b"veridic manifest\n", b"veridic zip\n"
SIGNATURE_SIZE, LARGEST_MANIFEST, BLOCK = 128, 1 << 24, 1 << 20
SAFE_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?", re.ASCII)
PICKLE_NAMES = (".pkl", ".pickle", ".pt", ".pth", ".ckpt", ".joblib")
PICKLE_STARTS = tuple(bytes([128, protocol]) for protocol in range(2, 6))
UNREADABLE = (BadZipFile, zlib.error, struct.error, EOFError, NotImplementedError, OSError, RuntimeError, ValueError)


class Manifest(Struct, frozen=True):
    type: str
    """`bundle` or `backup`."""
    format: int
    signer: str
    """A hint. It is never trusted."""
    about: dict[str, Any]
    files: dict[str, str]


class Versioned(Struct, frozen=True):
    """What the manifest of every format has."""

    type: str
    format: int
    signer: str


def read_manifest(content: bytes) -> Manifest:
    """Of a newer format, only enough to check its signature and to say that it is newer."""
    found = msgspec.json.decode(content, type=Versioned)
    if found.format > FORMAT:
        return Manifest(found.type, found.format, found.signer, {}, {})
    return msgspec.json.decode(content, type=Manifest)


def write_archive(
    file: IO[bytes], kind: str, about: dict[str, Any], files: Mapping[str, bytes | Path], ledger: Ledger
) -> None:
    def opened(content: bytes | Path) -> IO[bytes]:
        return content.open("rb") if isinstance(content, Path) else BytesIO(content)

    hashes = {}
    for name, content in files.items():
        with opened(content) as source:
            hashes[name] = digest_of(source)
    manifest = msgspec.json.format(msgspec.json.encode(Manifest(kind, FORMAT, str(ledger.public_key), about, hashes)))
    with ZipFile(file, "w") as archive:
        archive.comment = bytes(SIGNATURE_SIZE)
        archive.writestr(ZipInfo(MANIFEST), manifest)
        archive.writestr(ZipInfo(SIGNATURE), ledger.sign(SIGNED_MANIFEST + manifest).hex())
        for name, content in files.items():
            member = ZipInfo(name)
            member.compress_type = ZIP_STORED if isinstance(content, Path) else ZIP_DEFLATED
            with opened(content) as source, archive.open(member, "w", force_zip64=isinstance(content, Path)) as target:
                shutil.copyfileobj(source, target, BLOCK)
    file.write(ledger.sign(whole(file)).hex().encode())


def digest_of(source: IO[bytes], size: int = 1 << 62) -> str:
    hasher = hashlib.sha256()
    while block := source.read(min(BLOCK, size)):
        hasher.update(block)
        size -= len(block)
    return hasher.hexdigest()


def whole(file: IO[bytes]) -> bytes:
    """What the comment signs. The file is left at the comment."""
    size = file.seek(0, 2) - SIGNATURE_SIZE
    file.seek(0)
    return SIGNED_ZIP + digest_of(file, size).encode()


def is_pickle(name: str, content: IO[bytes]) -> bool:
    """A safetensors file opens with its header's length, which may look like a pickle's first bytes."""
    start = content.read(9)
    return name.lower().endswith(PICKLE_NAMES) or (start[:2] in PICKLE_STARTS and start[4:] != b"\0\0\0\0{")


def is_signed(message: bytes, signature: bytes, key: PublicKey) -> bool:
    return bool(re.fullmatch(b"[0-9a-f]{128}", signature)) and key.verifies(message, bytes.fromhex(signature.decode()))


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except UNREADABLE as error:
        raise Damaged(f"{name} was changed, or cut off ({error}).") from None


class Archive:
    """Opening it checks every name. Nothing in it is to be believed before `verify`."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        with reading("The zip's directory"):
            self.zip = ZipFile(file)
        for member in self.zip.infolist():
            self.check_harmless(member)
        self.signed = self.read(MANIFEST, LARGEST_MANIFEST)
        with reading(MANIFEST):
            self.manifest = read_manifest(self.signed)

    def check_harmless(self, member: ZipInfo) -> None:
        name = member.filename
        if not SAFE_NAME.fullmatch(name):
            raise Damaged(f"{name[:200]} is a path outside the archive's own folder, or no plain name.")
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Damaged(f"{name} was changed: it is packed in a way that Veridic does not use.")
        with reading(name), self.zip.open(member) as content:
            if is_pickle(name, content):
                raise Damaged(f"{name} is a pickle, which could run code as it is loaded.")

    def read(self, name: str, limit: int) -> bytes:
        if name not in self.zip.namelist():
            raise Damaged(f"{name} is missing.")
        if self.zip.getinfo(name).file_size > limit:
            raise Damaged(f"{name} is larger than the limit of {limit >> 20:,} MB.")
        with reading(name), self.zip.open(name) as content:
            return content.read(limit + 1)

    def verify(self, key: PublicKey, largest: int) -> None:
        """Raises `Damaged`, naming the first file that is not as the holder of this key signed it."""
        if not is_signed(SIGNED_MANIFEST + self.signed, self.read(SIGNATURE, LARGEST_MANIFEST), key):
            if self.manifest.signer != str(key):
                signer = self.manifest.signer.partition("+")[0][:80]
                raise Damaged(f"Its signer, {signer}, is not trusted. If you trust it, give its public key with --key.")
            raise Damaged(f"{MANIFEST} or {SIGNATURE} was changed: the signature does not match.")
        if (found := self.manifest.format) > FORMAT:
            raise BadInput(
                f"The {self.manifest.type} has format {found}, and this version reads {FORMAT}. Upgrade Veridic."
            )
        for name in sorted(self.manifest.files.keys() ^ set(self.zip.namelist()[2:])):
            raise Damaged(f"{name} is missing." if name in self.manifest.files else f"{name} is not in the manifest.")
        for name, digest in self.manifest.files.items():
            with reading(name), self.zip.open(name) as content:
                if digest_of(content, largest) != digest:
                    raise Damaged(f"{name} was changed: it does not have the hash that the manifest gives.")
        if not is_signed(whole(self.file), self.file.read(), key):
            raise Damaged("The zip's own headers were changed, though every file in it is intact.")
