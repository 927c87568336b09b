"""From a file's bytes to text."""

from pathlib import Path

import chardet

from veridic.ingest.faults import unreadable
from veridic.ingest.files import contents
from veridic.ingest.strings import is_utf8

EXAMINED = 1 << 22
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp932", "cp949", "gb18030", "big5"),
)
"""What spreadsheets save. Each rarer one would make a short file likelier to be mistaken."""


def text_of(path: Path) -> tuple[bytes, list[str]]:
    """The file as UTF-8 with plain line ends, and a note where its encoding had to be inferred."""
    data = contents(path)
    encoding = chardet.detect(data, max_bytes=EXAMINED, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise unreadable(path.name, "it holds bytes that are not text. Save it again as UTF-8 text.")
    # ASCII is known only of the part that was examined; UTF-8 reads that the same.
    encoding = encoding.replace("ascii", "utf-8")
    try:
        data = data if encoding == "utf-8" and is_utf8(data) else data.decode(encoding).encode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise unreadable(path.name, "this line is not in the file's encoding. Save it as UTF-8.", line) from None
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    note = f"{path.name}: it is not UTF-8, and was read as {encoding}. If letters look wrong, save it as UTF-8."
    return data, [] if encoding.startswith("utf") else [note]
