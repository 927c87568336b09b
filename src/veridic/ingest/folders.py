"""Which files the user's paths stand for."""

from pathlib import Path

from veridic.ingest.faults import unreadable
from veridic.ingest.files import RDF, Format, format_of, opening, suffix_of

SUFFIXES = ", ".join(suffix for form in Format for suffix in form.value)
UNSEEN = (".", "~$", "__MACOSX")
"""Hidden files, and what Office and archivers leave beside a file."""
SETTINGS = "veridic.toml"


def files_at(path: Path) -> tuple[list[Path], list[str]]:
    """The file itself or a folder's readable files, and notes on those passed over."""
    with opening(path):
        if not path.exists():
            raise unreadable(str(path), "there is no such file or folder. Check the path.")
        if not path.is_dir():
            if not path.is_file() or format_of(path) is None:
                raise unreadable(str(path), f"this is not a file that can be read. Those end in {SUFFIXES}.")
            return [path], []
        reasons = {file: reason_to_pass(file) for file in entries(path)}
    files = [file for file, reason in reasons.items() if not reason]
    if not files:
        raise unreadable(str(path), f"this folder has no file that can be read. Those end in {SUFFIXES}.")
    return files, [f"{file}: passed over, since {reason}." for file, reason in reasons.items() if reason]


def entries(folder: Path) -> list[Path]:
    found = []
    for entry in sorted(folder.iterdir()):
        if not entry.name.startswith(UNSEEN) and entry.name != SETTINGS:
            found += entries(entry) if entry.is_dir() and not entry.is_symlink() else [entry]
    return found


def reason_to_pass(file: Path) -> str:
    if file.is_dir():
        return "it is a link to a folder; name it to have it read"
    if not file.is_file() or format_of(file) is None or file.name.lower() == "thumbs.db":
        return "it is not a kind of file that can be read"
    if suffix_of(file) == ".txt":
        return "a .txt file is seldom a table; name it to have it read"
    return "it is empty" if file.stat().st_size == 0 and format_of(file) not in RDF else ""
