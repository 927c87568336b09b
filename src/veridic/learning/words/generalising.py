"""One linear map, learnt from the pairs, that moves every word as they would have it. So it helps words in no pair."""

import numpy as np

from veridic.learning.words.attract_repel import ATTRACT, REPEL, Pairs
from veridic.vectors.ranking import Floats, unit

COSINES = {ATTRACT: 0.6, REPEL: 0.3}
"""A pair is pressed until its cosine is past this."""
STEPS, BATCH, RATE, SHARPNESS, PRESERVATION = 1500, 128, 1e-3, 10, 1.0


def generalised(vectors: Floats, attract: Pairs, repel: Pairs, random: np.random.Generator) -> Floats:
    """Unit vectors in, unit vectors out. The map starts as the identity, and is fitted by RMSProp.

    Each of some random words also repels the nearest of the rest. Else the rare ones, which no pair has, fall together.
    """
    matrix, squares = np.eye(vectors.shape[1], dtype=np.float32), np.zeros(1, np.float32)
    for step in range(STEPS):
        others = vectors[random.integers(len(vectors), size=BATCH)]
        slope, moved = PRESERVATION * uphill(others, matrix, others), unit(others @ matrix)
        nearest = others[(moved @ moved.T - 2 * np.eye(BATCH)).argmax(1)]
        near, far = (vectors[random.permuted(random.choice(each, BATCH), axis=1).T] for each in (attract, repel))
        for sign, (words, partners) in ((ATTRACT, near), (REPEL, far), (REPEL, (others, nearest))):
            partners = unit(partners @ matrix)
            lead = sign * (np.einsum("ij,ij->i", unit(words @ matrix), partners) - COSINES[sign])
            slope += uphill(words, matrix, partners * (sign * SHARPNESS / (1 + np.exp(SHARPNESS * lead)))[:, None])
        squares = 0.99 * squares + 0.01 * slope**2
        matrix += RATE * (1 - step / STEPS) * slope / (np.sqrt(squares) + 1e-8)
    return unit(vectors @ matrix)


def uphill(words: Floats, matrix: Floats, targets: Floats) -> Floats:
    """The gradient of each mapped word's product with its target, once it is brought to length 1."""
    lengths = np.linalg.norm(moved := words @ matrix, axis=1, keepdims=True)
    along = (moved * targets).sum(1, keepdims=True) / lengths**2
    return np.asarray(words.T @ ((targets - along * moved) / lengths))
