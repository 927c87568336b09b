"""The lines of a file of any size: plain, gzip or bzip2."""

import bz2
import gzip
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial
from io import BufferedIOBase, BufferedReader
from pathlib import Path

from veridic.errors import BadInput

LONGEST_LINE = 32 << 20


def lines_of(path: Path) -> Iterator[tuple[int, bytes, float]]:
    """Each that is not blank: its number, its text, and the share of the file that has been read."""
    try:
        with path.open("rb") as packed, unpacked(packed) as file:
            size = max(1, path.stat().st_size)
            for number, line in enumerate(iter(partial(file.readline, LONGEST_LINE + 1), b""), 1):
                if len(line) > LONGEST_LINE:
                    raise BadInput(
                        f"{path}:{number}: this line is over {LONGEST_LINE >> 20} MB. Put one entity on each."
                    )
                if text := line.removeprefix(BOM_UTF8).strip():
                    yield number, text, packed.tell() / size
    except (OSError, EOFError, zlib.error) as error:
        raise BadInput(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def unpacked(file: BufferedReader) -> BufferedIOBase:
    if file.peek().startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=file)
    return bz2.BZ2File(file) if file.peek().startswith(b"BZh") else file
