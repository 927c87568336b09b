"""The segment: an immutable block of terms and facts that is read in place, from a memory map or from bytes.

Layout: the magic line, the header's length, a MessagePack header, then little-endian arrays on 8-byte boundaries.
"""

from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from mmap import mmap

import msgspec
import numpy as np
from msgspec import Struct

from veridic.errors import Damaged
from veridic.facts.indexing import matching
from veridic.facts.values import Array, Kind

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


class Header(Struct):
    first_term: int
    term_count: int
    arrays: dict[str, Place]
    columns: list[ColumnHeader]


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


class Segment:
    """Terms with consecutive ids, the index of their names, the columns, and the roles that each term has in them.

    A role is a column's number times two, plus one for its object side.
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
        except ValueError as error:
            raise self.damaged(error) from None
        self.first_term = self.header.first_term
        self.end_term = self.first_term + self.header.term_count
        self.arrays = self.mapped(self.header.arrays)
        self.columns = [Column(self, header) for header in self.header.columns]
        self.offsets, self.heap = self.arrays["offsets"].data, self.arrays["heap"].data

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
        except (ValueError, TypeError) as error:
            raise self.damaged(error) from None

    def key(self, term: int) -> str:
        place = term - self.first_term
        return str(self.heap[self.offsets[place] : self.offsets[place + 1]], "utf-8", "replace")

    def named(self, hashes: Array) -> tuple[Array, Array]:
        """The terms whose name has one of these hashes: which hash it is, and the term."""
        which, found = matching(self.arrays["name_hashes"], hashes)
        return which, self.arrays["name_terms"][found]

    def roles(self, terms: Array) -> tuple[Array, Array]:
        """The roles of these terms here: which term it is, and the role."""
        which, found = matching(self.arrays["role_terms"], terms)
        return which, self.arrays["roles"][found]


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
