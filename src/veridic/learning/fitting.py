"""Fitting the ranker: a softmax over the plans that fit each question and "none of them", by Adagrad."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from veridic.brains.brain import Plan
from veridic.brains.ranking import SCALE, parts_of
from veridic.reasoning.learnt.topics import Topic
from veridic.vm.parser import parse

EPOCHS, RATE, DAMPING = 6, 0.4, 0.1


class Labelled(Struct, frozen=True):
    topic: Topic
    plan: int
    """Its place among the plans. One past the last is none of them."""
    weight: float


def weights(labelled: Sequence[Labelled], plans: Sequence[Plan], seed: int) -> dict[str, dict[str, int]]:
    """A feature has weights only for the parts that it was seen with, which keeps the ranker small."""
    seen = Counter(feature for each in labelled for feature in each.topic.features)
    features = {feature: at for at, feature in enumerate(sorted(each for each, count in seen.items() if count > 1))}
    own = [parts_of(parse(plan.program)) for plan in plans]
    parts = {part: at for at, part in enumerate(sorted({part for each in own for part in each}))}
    made_of = np.zeros((len(plans) + 1, len(parts)), np.float32)
    for at, some in enumerate(own):
        made_of[at, [parts[part] for part in some]] = 1
    rows = [np.array([features[f] for f in each.topic.features if f in features], np.intp) for each in labelled]
    sorts = {frozenset(each.topic.things) for each in labelled}
    barred = {each: np.array([0 if plan.sort in each else -np.inf for plan in plans] + [0]) for each in sorts}
    free = np.zeros((len(features), len(parts)), bool)
    for each, row in zip(labelled, rows, strict=True):
        free[row] |= made_of[each.plan] > 0
    free[features.get("", slice(0))] = True

    values, squares = np.zeros(free.shape, np.float32), np.full(free.shape, DAMPING, np.float32)
    random = np.random.default_rng(seed)
    for at in np.concatenate([random.permutation(len(rows)) for _ in range(EPOCHS)]).tolist():
        each, row = labelled[at], rows[at]
        scores = made_of @ values[row].sum(axis=0) + barred[frozenset(each.topic.things)]
        errors = np.exp(scores - np.logaddexp.reduce(scores))
        errors[each.plan] -= 1
        slopes = free[row] * (each.weight * errors @ made_of).astype(np.float32)
        squares[row] += slopes**2
        values[row] -= RATE * slopes / np.sqrt(squares[row])

    whole, names = np.rint(values * SCALE).astype(int), list(parts)
    found = {f: {names[at]: int(whole[row, at]) for at in np.flatnonzero(whole[row])} for f, row in features.items()}
    return {feature: each for feature, each in found.items() if each}
