"""Which files a text source has, and the marks by which a change to one shows."""

from pathlib import Path

from msgspec import Struct

from veridic.facts.spelling import printable
from veridic.ingest.faults import unreadable
from veridic.ingest.files import Format, opening, suffix_of
from veridic.ingest.folders import entries

MARKDOWN = (".md", ".markdown", ".mdown", ".mkd")
SUFFIXES = (".txt", ".text", *MARKDOWN, *Format.JSON_LINES.value)
FRAMES = "frames.toml"


class File(Struct, frozen=True):
    path: Path
    stamp: str


class Listing(Struct, frozen=True):
    files: dict[str, File]
    """By relative path."""
    frames: File | None
    notes: list[str]


def listing_of(path: Path) -> Listing:
    kinds = f"Those end in {', '.join(SUFFIXES)}."
    with opening(path):
        if not path.exists():
            raise unreadable(str(path), "there is no such file or folder. Check the path.")
        if not path.is_dir():
            if not is_document(path):
                raise unreadable(str(path), f"this is not a document that can be read. {kinds}")
            return Listing({printable(path.name): stamped(path)}, None, [])
        depth = len(path.parts)
        found = {printable("/".join(file.parts[depth:])): file for file in entries(path)}
        frames = found.pop(FRAMES, None)
        files = {name: stamped(file) for name, file in found.items() if is_document(file)}
        notes = [f"{name}: passed over, since it is not a document that can be read." for name in found.keys() - files]
        return Listing(files, stamped(frames) if frames else None, sorted(notes))


def is_document(file: Path) -> bool:
    return suffix_of(file) in SUFFIXES and file.is_file()


def stamped(file: Path) -> File:
    status = file.stat()
    return File(file, f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}")
