"""Context-conditioned weights: a small network gives each world's adapter, and a frozen router picks the world.

The network is written once, for numpy and for torch.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import prod
from typing import Any

import numpy as np
from msgspec.structs import replace

from veridic.models.native.files import GENERATOR, Array, Model
from veridic.models.native.shapes import DOWN, UP
from veridic.models.native.speaking import Speaker

IN, OUT, CONTEXTS, ROUTER = (GENERATOR + part for part in ("in", "out", "contexts", "router"))
SMOOTHING = 0.05
Tensor = Any


def changes(weights: Mapping[str, Tensor], contexts: Tensor) -> Tensor:
    """For each context, all that is added to the adapter's factors, in one row."""
    hidden = contexts @ weights[IN].T
    hidden = hidden * (hidden > 0)
    return hidden / ((hidden * hidden).sum(-1)[..., None] + 1e-9) ** 0.5 @ weights[OUT].T


def factors(weights: Mapping[str, Tensor], world: int) -> dict[str, Tensor]:
    row, start, found = changes(weights, weights[CONTEXTS][world]), 0, {}
    for name in sorted(name for name in weights if name.endswith((DOWN, UP))):
        size = prod(sizes := weights[name].shape)
        found[name], start = weights[name] + row[start : start + size].reshape(sizes), start + size
    return found


def route_of(prompts: Iterable[Sequence[int]], vocabulary: int) -> Array:
    """A world's row of the router, for naive Bayes: the logarithm of each token's share. It is counted once."""
    counts = np.bincount([token for each in prompts for token in set(each)], minlength=vocabulary)
    return np.asarray(np.log((counts / counts.sum() + SMOOTHING / vocabulary) / (1 + SMOOTHING)), np.float32)


class Speakers:
    """One for each world, or the only one where the model generates no adapters."""

    def __init__(self, model: Model) -> None:
        self.model, self.of = model, cache(self.speaker)

    def speaker(self, world: int) -> Speaker:
        model = self.model
        return Speaker(
            replace(model, weights=model.weights | factors(model.weights, world)) if model.card.worlds else model
        )

    def world_of(self, prompt: str) -> int:
        if not self.model.card.worlds:
            return 0
        return int(self.model.weights[ROUTER][:, list(set(self.of(0).tokens.prompt(prompt)))].sum(1).argmax())

    def to(self, prompt: str) -> Speaker:
        return self.of(self.world_of(prompt))
