"""The properties that frames give."""

from msgspec.structs import replace

from veridic.sources.claims import Property
from veridic.sources.common import common
from veridic.sources.text.slots import SHAPES, SHARED
from veridic.sources.text.values import READERS


def property_of(label: str) -> Property | None:
    """The common one of that label where there is one, so that sources can be compared."""
    known = common().get(label) or (Property(label, READERS[SHAPES[label]][0]) if label in SHAPES else None)
    if known and label in SHARED["properties"]["single"]:
        return replace(known, single=True, approximates=SHARED["approximates"].get(label, ""))
    return known
