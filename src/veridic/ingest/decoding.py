"""From a file's bytes to text."""

from codecs import BOM_UTF8
from pathlib import Path

from veridic.ingest.faults import unreadable
from veridic.ingest.files import contents
from veridic.ingest.scanning import is_utf8

EXAMINED = 1 << 22
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp932", "cp949", "gb18030", "big5"),
)
"""What spreadsheets save. Each rarer one would make a short file likelier to be mistaken."""


def text_of(path: Path) -> tuple[bytes, list[str]]:
    """The file as UTF-8 with plain line ends, and a note where its encoding had to be inferred."""
    data, encoding = contents(path), "utf-8"
    if b"\0" in data[:EXAMINED] or not is_utf8(data):
        data, encoding = decoded(path.name, data)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    note = f"{path.name}: it is not UTF-8, and was read as {encoding}. If letters look wrong, save it as UTF-8."
    return data.removeprefix(BOM_UTF8), [] if encoding.startswith("utf") else [note]


def decoded(file: str, data: bytes) -> tuple[bytes, str]:
    import chardet

    guesses = chardet.detect_all(data, True, max_bytes=EXAMINED, include_encodings=ENCODINGS, compat_names=False)
    # Where a few letters are all the evidence, the commonest code page has the benefit of the doubt.
    encoding = max(guesses, key=lambda guess: guess["confidence"] * (1 + (guess["encoding"] == "cp1252")))["encoding"]
    if encoding is None:
        raise unreadable(file, "it holds bytes that are not text. Save it again as UTF-8 text.")
    # ASCII is known only of the part that was examined; UTF-8 reads that the same.
    encoding = encoding.replace("ascii", "utf-8")
    try:
        return data.decode(encoding).encode(), encoding
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise unreadable(file, "this line is not in the file's encoding. Save it as UTF-8.", line) from None
