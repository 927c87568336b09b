"""Attract-Repel (Mrkšić et al. 2017): synonyms are drawn together, and antonyms and rival names pushed apart.

Only the words of the pairs move. Negative examples come from the whole vocabulary rather than from the batch, so that
a handful of pairs is enough.
"""

import numpy as np
from numpy.typing import NDArray

from veridic.vectors.ranking import Floats, unit

Pairs = NDArray[np.intp]
"""Two row numbers a pair."""

ATTRACT, REPEL = 1, -1
MARGINS = {ATTRACT: 0.6, REPEL: 0.0}
EPOCHS, BATCH, NEGATIVES = 10, 128, 64
RATE = 0.1
PRESERVATION = 2.0
"""How hard a word is pulled back to where the teacher put it."""


def attract_repel(vectors: Floats, attract: Pairs, repel: Pairs, random: np.random.Generator) -> Floats:
    """Unit vectors in, unit vectors out."""
    tuned = vectors.copy()
    signed = [(*pair, sign) for sign, pairs in ((ATTRACT, attract), (REPEL, repel)) for pair in pairs.tolist()]
    moves = np.array([*signed, *((right, left, sign) for left, right, sign in signed)], np.intp)
    for _ in range(EPOCHS):
        random.shuffle(moves)
        for start in range(0, len(moves), BATCH):
            words, partners, signs = moves[start : start + BATCH].T
            negatives = random.integers(len(vectors), size=NEGATIVES)
            pull = PRESERVATION * (vectors[words] - tuned[words])
            tuned[words] = unit(tuned[words] + RATE * (pull + push(tuned, words, partners, signs, negatives)))
    return tuned


def push(vectors: Floats, words: Pairs, partners: Pairs, signs: Pairs, negatives: Pairs) -> Floats:
    """Downhill on the hinge: a synonym should be nearer than the nearest negative, an antonym beyond the farthest."""
    scores = signs[:, None] * (vectors[words] @ vectors[negatives].T)
    scores[(negatives == words[:, None]) | (negatives == partners[:, None])] = -np.inf
    towards = signs[:, None] * (vectors[partners] - vectors[negatives[scores.argmax(1)]])
    margins = np.where(signs == ATTRACT, MARGINS[ATTRACT], MARGINS[REPEL])
    unmet = np.einsum("ij,ij->i", vectors[words], towards) < margins
    return np.where(unmet[:, None], towards, 0).astype(np.float32)
