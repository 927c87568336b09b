"""What a file's name says, and its bytes."""

import gzip
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path

from veridic.ingest.faults import check_size, unreadable

Progress = Callable[[float], None]
"""Takes the share of the work that is done."""

BLOCK = 1 << 24


class Format(Enum):
    DELIMITED = (".csv", ".tsv", ".tab", ".psv", ".txt")
    WORKBOOK = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
    JSON = (".json",)
    JSON_LINES = (".jsonl", ".ndjson")
    PARQUET = (".parquet",)
    SQLITE = (".sqlite", ".sqlite3", ".db")
    N_TRIPLES = (".nt",)
    TURTLE = (".ttl",)


RDF = (Format.N_TRIPLES, Format.TURTLE)


def unpacked_name(path: Path) -> Path:
    return Path(path.stem if path.suffix.lower() == ".gz" else path.name)


def suffix_of(path: Path) -> str:
    return unpacked_name(path).suffix.lower()


def format_of(path: Path) -> Format | None:
    return next((form for form in Format if suffix_of(path) in form.value), None)


def unwatched(share: float) -> None:
    """The progress of a read that nobody follows."""


@contextmanager
def opening(path: Path) -> Iterator[None]:
    try:
        yield
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise unreadable(path.name, f"its gzip data is damaged or cut off ({error}). Copy it again.") from None
    except OSError as error:
        raise unreadable(str(path), f"it cannot be read ({error.strerror or error}).") from None


def is_gzipped(path: Path) -> bool:
    with opening(path), path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def contents(path: Path) -> bytes:
    with opening(path):
        if not is_gzipped(path):
            check_size(path.name, path.stat().st_size)
            return path.read_bytes()
        blocks = []
        with gzip.open(path) as file:
            while block := file.read(BLOCK):
                blocks.append(block)
                check_size(path.name, file.tell())
        return b"".join(blocks)
