"""From a teacher and lists of words to a word table."""

from collections import Counter
from itertools import chain

import numpy as np
from msgspec import Struct

from veridic.errors import BadInput
from veridic.learning.progress import Progress
from veridic.learning.words.attract_repel import attract_repel
from veridic.learning.words.generalising import generalised
from veridic.learning.words.teacher import Teacher
from veridic.learning.words.word_lists import Pair, kept
from veridic.vectors.ranking import Floats, unit
from veridic.vectors.spelling import INSIDE, words_of
from veridic.vectors.words import WordTable

BATCH = 256
COMMON = 5e-3
"""A word with this share of a corpus counts for half (smooth inverse frequency)."""


class Distilled(Struct, frozen=True):
    words: int
    pieces: int
    attracted: int
    repelled: int
    held_out: int
    """Pairs, as are the two above."""


def distil(
    teacher: Teacher,
    counts: Counter[str],
    attract: set[Pair],
    repel: set[Pair],
    *,
    generalise: bool = False,
    hold_out: float = 0,
    seed: int = 0,
    progress: Progress | None = None,
) -> tuple[WordTable, Distilled]:
    """The words of all pairs get a row, held out or not. A pair that is in both lists repels."""
    words = sorted({*counts, *chain(*attract, *repel)})
    inputs, uses = entries(teacher, words, counts)
    vectors = taught(teacher, list(inputs.values()), progress)
    vectors -= vectors.mean(axis=0)  # what all words share says nothing about any of them

    tuning, planes = np.random.default_rng(seed).spawn(2)  # apart, so that the pairs leave other words' codes alone
    rows = {entry: row for row, entry in enumerate(inputs)}
    near, far = (
        np.array([(rows[one], rows[other]) for one, other in kept(pairs, hold_out, seed)], np.intp)
        for pairs in (attract - repel, repel)
    )
    if generalise and not (len(near) and len(far)):
        raise BadInput("To generalise takes pairs of both kinds. Give --attract and --repel, and hold fewer out.")
    start = generalised(unit(vectors), near, far, tuning) if generalise else unit(vectors)
    tuned = attract_repel(start, near, far, tuning)

    shares = np.array([uses[entry] for entry in inputs], np.float32) / max(uses.total(), 1)
    lengths = np.linalg.norm(vectors, axis=1)  # the teacher gives a vague word a short vector
    table = WordTable.of(list(inputs), tuned, lengths / lengths.mean() * COMMON / (COMMON + shares), planes)
    held_out = len(attract | repel) - len(near) - len(far)
    return table, Distilled(len(words), len(inputs) - len(words), len(near), len(far), held_out)


def entries(teacher: Teacher, words: list[str], counts: Counter[str]) -> tuple[dict[str, list[int]], Counter[str]]:
    """The words and the pieces that the teacher spells them with: the teacher's input for each, and its count."""
    inputs, uses = {word: teacher.ids(word) for word in words}, counts.copy()
    for word in words:
        pieces = [(letters, ids) for letters, ids in teacher.pieces(word) if words_of(letters) == [letters]]
        for at, (letters, ids) in enumerate(pieces):
            inputs.setdefault(INSIDE + letters if at else letters, ids)
            if at:
                uses[INSIDE + letters] += counts[word]
    return inputs, uses


def taught(teacher: Teacher, inputs: list[list[int]], progress: Progress | None) -> Floats:
    """Inputs of a like length share a batch, so that little of it is padding."""
    order, batches = np.argsort([len(ids) for ids in inputs], kind="stable"), []
    for start in range(0, len(order), BATCH):
        batches.append(teacher.encode([inputs[row] for row in order[start : start + BATCH]]))
        if progress:
            progress("Distilling", start / len(order))
    return np.concatenate(batches)[np.argsort(order)]
