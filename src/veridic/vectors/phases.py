"""Block codes read as quantised phases (qFHRR): a block's place is an angle, in 128ths of a turn.

Binding is the same sum under both readings. Read as phases, near places count as nearly the same.
"""

import numpy as np
from numpy.typing import NDArray

from veridic.vectors.blocks import BLOCKS, Code
from veridic.vectors.engines.plain import PLACES
from veridic.vectors.ranking import Floats

WIDTH = 2 * BLOCKS
PHASORS = np.exp(2j * np.pi * np.arange(PLACES) / PLACES).astype(np.complex64)


def quantised(vectors: Floats, random: np.random.Generator) -> Code:
    """Projects the rows on 80 random planes, and keeps the angle in each. Rows that were near stay near."""
    size = vectors.shape[1]
    axes = np.linalg.qr(random.standard_normal((max(size, WIDTH), WIDTH))).Q[:size]
    return angles((vectors @ axes).view(np.complex128))


def angles(points: NDArray[np.complexfloating]) -> Code:
    turns = np.angle(points) / (2 * np.pi)
    codes: Code = (np.rint(turns * PLACES) % PLACES).astype(np.uint8)
    return codes


def phasors(codes: Code) -> Floats:
    """The cosine and sine of each phase, side by side. These can be weighted and added."""
    return PHASORS.take(codes, mode="wrap").view(np.float32)
