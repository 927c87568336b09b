"""Learning world after world with generated adapters, held to what they were (von Oswald et al. 2020)."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor

from veridic.errors import BadInput
from veridic.models.native.files import Array, Model, Weights, is_factor
from veridic.models.native.generated import CONTEXTS, IN, OUT, ROUTER, changes, factors, route_of
from veridic.models.native.settings import Pair, Report, Settings
from veridic.models.native.tokens import Tokens
from veridic.training.loop import Progress, fit
from veridic.training.tuning import Item, Tuning, adapted

HIDDEN, RANK, HARDENING, RATE = 32, 8, 0.03, 2e-3
MOST_WORLDS = HIDDEN // 2


def first_generator(start: Weights, context: int, seed: int) -> Weights:
    """It starts by changing nothing."""
    size = sum(each.size for name, each in start.items() if is_factor(name))
    inner = np.random.default_rng(seed).standard_normal((HIDDEN, context), np.float32)
    return {IN: inner, OUT: np.zeros((size, HIDDEN), np.float32), CONTEXTS: np.zeros((0, context), np.float32)}


class Drift:
    """How far the adapters of all other worlds have moved since this one began."""

    def __init__(self, weights: Mapping[str, Tensor], world: int) -> None:
        contexts = weights[CONTEXTS]
        self.weights, self.others = weights, torch.cat([contexts[:world], contexts[world + 1 :]])
        self.before = changes(weights, self.others).detach()

    def __call__(self) -> Tensor:
        found: Tensor = (changes(self.weights, self.others) - self.before).square().sum()
        return found


class Continuing(Tuning):
    def __init__(
        self, start: Model, world: int, hardening: float, pairs: Sequence[Pair], settings: Settings, folder: Path
    ) -> None:
        super().__init__(start, "continual", pairs, settings, folder)
        self.world, self.hardening, self.drift, self.rate = world, hardening, Drift(self.weights, world), RATE

    def learns(self, name: str) -> bool:
        return name in (IN, OUT)

    def losses(self, items: list[Item]) -> Tensor:
        self.trunk.weights |= factors(self.weights, self.world)
        return super().losses(items)

    def loss(self, step: int) -> Tensor:
        return super().loss(step) + self.hardening * self.drift()


def with_world(start: Model, name: str, context: Array, pairs: Sequence[Pair], rank: int | None, seed: int) -> Model:
    """A world that it has already is learnt again, in its place."""
    if not start.card.worlds:
        start = adapted(start, rank or RANK, seed)
        router = np.zeros((0, start.card.shape.vocabulary), np.float32)
        start.weights.update(first_generator(start.weights, len(context), seed) | {ROUTER: router})
    elif rank:
        raise BadInput("That model's adapters have their rank already. Leave out --rank.")
    if len(worlds := tuple(dict.fromkeys((*start.card.worlds, name)))) > MOST_WORLDS:
        raise BadInput(f"One model learns up to {MOST_WORLDS} schemas. Start another from its base.")
    seen = tuple(sorted({*start.card.seen, *(each.key for each in pairs if each.key)}))
    card, at = replace(start.card, role="emitter", worlds=worlds, seen=seen), worlds.index(name)
    route = route_of(map(Tokens(card).prompt, (each.prompt for each in pairs)), card.shape.vocabulary)
    rows = {
        key: np.concatenate([start.weights[key][:at], row[None], start.weights[key][at + 1 :]])
        for key, row in ((CONTEXTS, context), (ROUTER, route))
    }
    return replace(start, card=card, weights=start.weights | rows)


def continued(
    start: Model, name: str, hardening: float, pairs: Sequence[Pair], settings: Settings, out: Path, progress: Progress
) -> Report:
    task = Continuing(start, start.card.worlds.index(name), hardening, pairs, settings, out)
    return task.report(fit(task, settings, out, progress))
