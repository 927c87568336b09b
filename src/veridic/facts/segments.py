"""The segment: an immutable block of terms and facts that is read in place, from a memory map or from bytes.

Layout: the magic line, the header's length, a MessagePack header, then little-endian arrays on 8-byte boundaries.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from mmap import mmap

import msgspec
import numpy as np
from msgspec import Struct

from veridic.errors import Damaged
from veridic.facts.indexing import matching
from veridic.facts.layouts import NONE, Heading, Layout
from veridic.facts.values import ALL, Array, Index, Kind, Values, values_of

MAGIC = b"veridic segment 1\n".ljust(24, b"\0")
Place = tuple[str, int, int]
"""An array's type, offset and length."""


class Shape(Struct, frozen=True, array_like=True):
    """What the facts of one column have in common."""

    relation: str
    kind: Kind
    scale: int = 0
    """Numbers are stored as integers: the value times ten to this power."""
    unit: str = ""


class ColumnHeader(Struct, array_like=True):
    shape: Shape
    batches: dict[int, int]
    """How many of the facts each batch brought."""
    arrays: dict[str, Place]


class SheetHeader(Struct, array_like=True):
    batch: int
    number: int
    """Among the sheets of its batch."""
    layout: Layout
    arrays: dict[str, Place]
    fields: list[dict[str, Place]]


class Header(Struct):
    first_term: int
    term_count: int
    arrays: dict[str, Place]
    columns: list[ColumnHeader]
    sheets: list[SheetHeader]


class Column:
    """The facts of one relation, sorted by subject and object.

    `subjects`, `objects` and `rows` run in step, as does `batches` where there are several. Where the objects are
    terms, `by_object` lists the positions in their order, and `sorted_objects` the objects in that order.
    """

    def __init__(self, segment: "Segment", header: ColumnHeader) -> None:
        self.segment, self.header, self.shape = segment, header, header.shape

    def __len__(self) -> int:
        return self.header.arrays["objects"][2]

    @cached_property
    def arrays(self) -> dict[str, Array]:
        arrays = self.segment.mapped(self.header.arrays)
        if "batches" not in arrays:
            arrays["batches"] = np.broadcast_to(np.int32(next(iter(self.header.batches))), len(self))
        return arrays


class Field:
    """A table's column: `data` has one item a row, as have `present` where some are blank, and `scales` where the
    numbers share no scale that fits 64 bits."""

    def __init__(self, sheet: "Sheet", number: int, heading: Heading) -> None:
        self.sheet, self.number, self.heading = sheet, number, heading

    @cached_property
    def arrays(self) -> dict[str, Array]:
        return self.sheet.segment.mapped(self.sheet.header.fields[self.number])

    @property
    def present(self) -> Array | None:
        return self.arrays.get("present") if "present" in self.sheet.header.fields[self.number] else None

    @cached_property
    def filled(self) -> Index:
        return ALL if self.present is None else np.flatnonzero(self.present)

    def values(self, at: Index) -> Values:
        data, scale = self.arrays["data"][at], self.heading.scale
        if "scales" in self.arrays:
            data = data.astype(object) * 10 ** (scale - self.arrays["scales"][at].astype(object))
        return values_of(self.heading.kind, data, scale)


class Sheet:
    """One table of one source. `lines` has the row to cite for each, and `present` leaves out any that was erased."""

    def __init__(self, segment: "Segment", header: SheetHeader) -> None:
        self.segment, self.header, self.layout = segment, header, header.layout
        self.batch, self.number, self.size = header.batch, header.number, header.arrays["lines"][2]
        self.fields = [Field(self, number, heading) for number, heading in enumerate(header.layout.headings)]
        self.arrays = segment.mapped(header.arrays)
        self.lines, self.present = self.arrays["lines"], self.arrays.get("present")

    def field(self, number: int) -> Field | None:
        return None if number == NONE else self.fields[number]

    def count_facts(self) -> int:
        fields = (field for field in self.fields if field.heading.of != NONE)
        return sum(self.size if field.present is None else int(np.count_nonzero(field.present)) for field in fields)


class Segment:
    """Terms with consecutive ids, the index of their names, the columns, and the roles that each term has in them.

    A role is a column's number times two, plus one for its object side. The cell index gives, for each text, the
    fields that hold it, numbered through all the sheets.
    """

    def __init__(self, digest: str, content: bytes | mmap) -> None:
        self.digest, self.content = digest, content
        start = len(MAGIC) + 8
        length = int.from_bytes(content[len(MAGIC) : start], "little")
        self.body = start + length + -length % 8
        try:
            if content[: len(MAGIC)] != MAGIC:
                raise ValueError("it does not begin as a segment does")
            self.header = msgspec.msgpack.decode(content[start : start + length], type=Header)
            self.arrays = self.mapped(self.header.arrays)
            self.columns = [Column(self, header) for header in self.header.columns]
            self.sheets = [Sheet(self, header) for header in self.header.sheets]
            self.offsets, self.heap = self.arrays["offsets"].data, self.arrays["heap"].data
        except (ValueError, LookupError, TypeError) as error:
            raise self.damaged(error) from None
        self.fields = [field for sheet in self.sheets for field in sheet.fields]
        self.first_term = self.header.first_term
        self.end_term = self.first_term + self.header.term_count

    def verify(self) -> None:
        if sha256(self.content).hexdigest() != self.digest:
            raise self.damaged("its bytes do not match the hash in the ledger")

    def damaged(self, cause: object) -> Damaged:
        return Damaged(f"Segment {self.digest[:12]} is damaged ({cause}). Restore the store from a copy.")

    def mapped(self, places: dict[str, Place]) -> dict[str, Array]:
        try:
            return {
                name: np.frombuffer(self.content, dtype, length, self.body + offset)
                for name, (dtype, offset, length) in places.items()
            }
        except (ValueError, TypeError, OverflowError, SyntaxError) as error:
            raise self.damaged(error) from None

    def key(self, term: int) -> str:
        place = term - self.first_term
        return str(self.heap[self.offsets[place] : self.offsets[place + 1]], "utf-8", "replace")

    def listed(self, index: str, entries: str, key: int) -> list[int]:
        """The entries under one key of an index. For one, `bisect` is several times quicker than numpy."""
        keys = self.arrays[index].data
        start = bisect_left(keys, key)
        return list(self.arrays[entries].data[start : bisect_right(keys, key, start)])

    def named(self, hashes: Array) -> tuple[Array, Array]:
        """The terms whose name has one of these hashes: which hash it is, and the term."""
        which, found = matching(self.arrays["name_hashes"], hashes)
        return which, self.arrays["name_terms"][found]

    def roles(self, terms: Array) -> tuple[Array, Array]:
        """The roles of these terms here: which term it is, and the role."""
        which, found = matching(self.arrays["role_terms"], terms)
        return which, self.arrays["roles"][found]

    def holding(self, terms: Array) -> Iterator[tuple[int, Field]]:
        """The fields with these texts in them: which term it is, and the field."""
        which, found = matching(self.arrays["cell_terms"], terms)
        return zip(which.tolist(), (self.fields[at] for at in self.arrays["cell_fields"][found].tolist()), strict=True)


class Packer:
    """Lays arrays out one after another, and then writes them behind their header."""

    def __init__(self) -> None:
        self.arrays: list[Array] = []
        self.size = 0

    def place(self, arrays: dict[str, Array]) -> dict[str, Place]:
        places = {}
        for name, array in arrays.items():
            places[name] = (array.dtype.str, self.size, len(array))
            self.arrays.append(np.ascontiguousarray(array))
            self.size += array.nbytes + -array.nbytes % 8
        return places

    def chunks(self, header: Header) -> Iterator[bytes | memoryview]:
        encoded = msgspec.msgpack.encode(header)
        yield MAGIC + len(encoded).to_bytes(8, "little") + encoded + bytes(-len(encoded) % 8)
        for array in self.arrays:
            yield array.view(np.uint8).data
            yield bytes(-array.nbytes % 8)
