"""Python's values as cells, for the readers whose libraries give them one at a time."""

from collections.abc import Sequence

import pyarrow as pa

from veridic.ingest.grids import Column


class Numeral(str):
    """A number that the file stored as one, in its own digits."""


def column_of(header: str, values: Sequence[object]) -> Column:
    texts = [value if isinstance(value, str) else "" if value is None else spelled(value) for value in values]
    # A typed-in `1,234` among stored numbers is as doubtful as it is in a text file.
    pointed = any(isinstance(value, float | Numeral) for value in values) and not any("," in text for text in texts)
    return Column(header, pa.array(texts, pa.large_string()), pointed)


def spelled(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
