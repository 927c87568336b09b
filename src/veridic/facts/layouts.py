"""What was understood of a table when it was added. It is stored, so a snapshot means the same in every release."""

from typing import Literal

from msgspec import Struct

from veridic.facts.values import Kind

NONE = -1
"""In place of a column's number."""


class Heading(Struct, frozen=True, omit_defaults=True):
    """One column."""

    header: str
    label: str
    """The header without its unit."""
    kind: Kind
    scale: int = 0
    unit: str = ""
    of: int = 0
    """Which of the sheet's `things` it describes. `NONE` for full names, which no file holds in one cell."""
    unique: bool = False
    """Known to hold no value twice."""
    link: str | None = None
    """The `table` or `table.column` that the file or the user says it points at. Empty for "none"."""


class Things(Struct, frozen=True, omit_defaults=True):
    """A class that a sheet speaks of. Columns go by their numbers."""

    name: str
    by: int = NONE
    """Rows with the same value here are about one thing. Without it, each row is a thing."""
    key: int = NONE
    shown: int = NONE
    named_by: tuple[int, ...] = ()


class Layout(Struct, frozen=True, omit_defaults=True):
    sheet: str
    """What a citation needs besides the file and the row."""
    things: tuple[Things, ...]
    """The class of its rows, then any that only some of its columns describe."""
    headings: tuple[Heading, ...]
    notes: tuple[str, ...] = ()


class Spot(Struct, frozen=True, array_like=True):
    """A column of a stored sheet or, where `column` is `NONE`, one of the sheet's classes."""

    batch: int
    sheet: int
    things: int
    column: int


class Tie(Struct, frozen=True, array_like=True):
    """What one sheet has to do with another, or with itself.

    - `link`: the source column's values point at the target's things.
    - `same`: the source's rows describe the target's things, and this column says which.
    - `join`: as `same`, with several rows to a thing.
    - `more`: as `same`, and a row that matches none of them is a further thing of the class.
    """

    kind: Literal["link", "same", "join", "more"]
    source: Spot
    target: Spot
    label: str = ""
    """What a link is called, or the class that `more` makes."""
