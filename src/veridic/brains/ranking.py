"""The ranker: a linear model of how likely each plan is, given a question's words. It never sees the facts."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from veridic.brains.brain import Ranker
from veridic.vm.printer import show
from veridic.vm.syntax import Node, thing

SLOT = thing("")
SCALE = 100


def parts_of(plan: Node) -> list[str]:
    """Plans that share a part share what was learnt of it."""
    inner = (f"{node.op} {node.word}" for node in plan.walk() if node.args or node.op == "all")
    return list(dict.fromkeys([show(plan), *inner]))


def likelihoods(ranker: Ranker, features: Iterable[str], plans: Mapping[str, Sequence[str]]) -> dict[str, float]:
    """How likely each plan is, given its parts. The rest of 1 is the likelihood that none fits."""
    weights: Counter[str] = Counter()
    for feature in features:
        weights.update(ranker.weights.get(feature, {}))
    scores = {plan: sum(weights[part] for part in parts) / SCALE for plan, parts in plans.items()}
    top = max(0.0, *scores.values(), 0.0)
    total = math.exp(-top) + sum(math.exp(score - top) for score in scores.values())
    return {plan: math.exp(score - top) / total for plan, score in scores.items()}
