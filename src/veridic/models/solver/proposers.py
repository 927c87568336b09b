"""Trained proposers, run with numpy."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from pathlib import Path as File

import numpy as np

from veridic.errors import ModelFailure
from veridic.models.adapter import Prompt
from veridic.models.native.files import Array, Weights
from veridic.models.native.forward import log_softmax
from veridic.models.native.tokens import parsed
from veridic.models.solver.files import BUILT_IN, Origin, Solver, load
from veridic.models.solver.network import Marked, Network, laid_out
from veridic.models.solver.steps import MARK, Path
from veridic.models.specs import Spec, Specified

LONGEST = 320
"""In tokens."""
Ranking = Callable[[Path], Array]
"""For one problem: after these steps, how likely each choice is. The steps come first, by operation, left and right."""


class Numpy:
    def array(self, values: np.ndarray) -> np.ndarray:
        return values

    def linear(self, x: Array, matrix: Array, bias: Array) -> Array:
        return np.asarray((x.reshape(-1, x.shape[-1]) @ matrix.T + bias).reshape(*x.shape[:-1], len(bias)))

    def norm(self, x: Array, scale: Array, bias: Array) -> Array:
        x = x - x.mean(-1, keepdims=True)
        return np.asarray(x / np.sqrt(np.vecdot(x, x)[..., None] / len(scale) + 1e-12) * scale + bias)

    def gelu(self, x: Array) -> Array:
        return np.asarray(0.5 * x * (1 + np.tanh(x * (0.7978845608 + 0.0356774081 * x * x))))

    def dropout(self, x: Array) -> Array:
        return x

    def attention(self, queries: Array, keys: Array, values: Array, mask: Array) -> Array:
        scores = queries @ keys.swapaxes(-1, -2) * queries.shape[-1] ** -0.5 + mask
        weights = np.exp(scores - scores.max(-1, keepdims=True))
        return np.asarray(weights @ values / weights.sum(-1, keepdims=True))

    def joined(self, parts: Sequence[Array], axis: int) -> Array:
        return np.concatenate(parts, axis)


class Marker:
    def __init__(self, tokenizer: str) -> None:
        self.tokenizer = parsed(tokenizer)
        self.tokenizer.encode_special_tokens = True
        self.mark = self.tokenizer.token_to_id(MARK)

    def marked(self, texts: Sequence[str]) -> list[Marked]:
        found = (each.ids for each in self.tokenizer.encode_batch_fast(texts))
        return [Marked(ids, [at for at, each in enumerate(ids) if each == self.mark]) for ids in found]


class Proposer:
    def __init__(self, weights: Weights, origin: Origin) -> None:
        self.network, self.temperature = Network(weights, origin.head, Numpy()), origin.temperature

    def ranking(self, problem: Marked) -> Ranking:
        read = self.network.read([problem])
        return lambda path: np.exp(
            log_softmax(self.network.scores(read, laid_out([path], read))[0, -1] / self.temperature)
        )


class Panel:
    """A solver that is ready to run."""

    def __init__(self, solver: Solver) -> None:
        self.card, self.sha256, self.marker = solver.card, solver.sha256, Marker(solver.card.tokenizer)
        self.proposers = [*map(Proposer, solver.weights, solver.card.proposers)]


@cache
def built_in() -> Panel | None:
    """An install may leave the weights out."""
    return Panel(load(BUILT_IN)) if BUILT_IN.exists() else None


class Solving(Specified):
    """A solver as a registered model."""

    def __init__(self, spec: Spec, file: Callable[[], File]) -> None:
        super().__init__(spec)
        self.file = file

    @cached_property
    def panel(self) -> Panel:
        return Panel(load(self.file()))

    def generate(self, prompt: Prompt) -> str:
        raise ModelFailure("it is a solver, which ranks steps and writes nothing")

    def score(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        return [0.0] * len(options)

    def health(self) -> None:
        self.panel.marker.marked([""])
