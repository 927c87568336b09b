"""Reading a ledger entry's payload as the record that it should be."""

from typing import TypeVar

import msgspec

from veridic.errors import Damaged
from veridic.ledger.log import Entry

Shape = TypeVar("Shape")


def payload_of(entry: Entry, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(entry.payload or b"", type=shape)
    except (ValueError, RecursionError) as error:
        raise Damaged(
            f"Ledger entry {entry.number} cannot be read ({error}). Restore the store from a backup."
        ) from None
