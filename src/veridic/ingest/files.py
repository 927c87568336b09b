"""What a file's name says, and its bytes and text."""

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
EXAMINED = 1 << 22
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp932", "cp949", "gb18030", "big5"),
)
"""What spreadsheets save. Each rarer one would make a short file likelier to be mistaken."""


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


def text_of(path: Path) -> tuple[bytes, list[str]]:
    """The file as UTF-8 with plain line ends, and a note where its encoding had to be inferred."""
    import chardet

    data = contents(path)
    encoding = chardet.detect(data, max_bytes=EXAMINED, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise unreadable(path.name, "it holds bytes that are not text. Save it again as UTF-8 text.")
    try:
        # ASCII is only known of the part that was examined; UTF-8 reads that the same, and checks the rest.
        text = data.decode(encoding.replace("ascii", "utf-8"))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise unreadable(path.name, "this line is not in the file's encoding. Save it as UTF-8.", line) from None
    data = data if encoding in ("ascii", "utf-8") else text.encode()
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    note = f"{path.name}: it is not UTF-8, and was read as {encoding}. If letters look wrong, save it as UTF-8."
    return data, [] if encoding.startswith(("ascii", "utf")) else [note]
