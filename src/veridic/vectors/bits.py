"""Dense codes of 10,240 bits, packed. XOR binds them, and the majority bundles them."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import shake_128

import numpy as np

from veridic.vectors.blocks import BLOCKS, Code
from veridic.vectors.engines.plain import PLACES, Packed

BITS = BLOCKS * PLACES
ARCS = np.packbits((np.arange(PLACES) - np.arange(PLACES)[:, None]) % PLACES < PLACES // 2, axis=1)


@lru_cache(1 << 12)
def bits_of(name: str) -> Packed:
    """The same on every machine, and unrelated to those of any other name."""
    return np.frombuffer(shake_128(name.encode(errors="surrogatepass")).digest(BITS // 8), np.uint8)


def spread(codes: Code) -> Packed:
    """Each place becomes the half of its block that follows it. So the bits that differ measure the angles between."""
    return ARCS[codes].reshape(*codes.shape[:-1], BITS // 8)


def majority(members: Sequence[Packed]) -> Packed:
    """An even number of them gets one more, which settles ties. Each may be a batch."""
    members = [*members, *[bits_of(f"tie of {len(members)}")] * (1 - len(members) % 2)]
    over = np.zeros((len(members) // 2 + 1, *members[0].shape), np.uint8)  # set in more than 0, 1, 2... so far
    for member in members:
        over[1:] |= over[:-1] & member
        over[0] |= member
    return np.asarray(over[-1])
