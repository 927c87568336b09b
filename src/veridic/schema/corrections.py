"""`veridic.toml`: what the user says of the tables in its folder, where they were not understood."""

from pathlib import Path

import msgspec
from msgspec import Struct

from veridic.ingest.faults import quoted, unreadable
from veridic.ingest.files import opening
from veridic.ingest.folders import SETTINGS


class Correction(Struct, frozen=True, forbid_unknown_fields=True):
    """For one table. None leaves a matter to be worked out."""

    called: str | None = None
    key: str | None = None
    named_by: list[str] | None = None
    types: dict[str, str] = {}
    units: dict[str, str] = {}
    labels: dict[str, str] = {}
    links: dict[str, str] = {}
    things: dict[str, list[str]] | None = None

    def check(self, table: str, headers: list[str]) -> None:
        described = (header for group in (self.things or {}).values() for header in group)
        named = [self.key, *(self.named_by or ()), *self.types, *self.units, *self.labels, *self.links, *described]
        if unknown := next((header for header in named if header and header not in headers), None):
            raise unreadable(SETTINGS, f"{table} has no column {quoted(unknown)}. It has: {', '.join(headers[:30])}.")


def settings_beside(path: Path | None) -> bytes:
    file = path and path.parent / SETTINGS
    if not file or not file.is_file():
        return b""
    with opening(file):
        return file.read_bytes()


def corrections_in(settings: bytes) -> dict[str, Correction]:
    try:
        return msgspec.toml.decode(settings.decode("utf-8-sig"), type=dict[str, Correction])
    except (ValueError, RecursionError) as error:
        raise unreadable(SETTINGS, f"it cannot be used ({error}). Correct it.") from None
