"""A solver's file: its proposers in 8 bits, their tokenizer, and the margin at which they may speak."""

from hashlib import sha256
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct
from safetensors import numpy as safetensors

from veridic.models.native.files import Weights, card_in, packed, reading

FILE = "solver.safetensors"
BUILT_IN = Path(__file__).with_name(FILE)
SCALE = ".scale"


class Origin(Struct, frozen=True):
    """Of one proposer."""

    encoder: str
    head: int
    temperature: float = 1


class Card(Struct, frozen=True, tag_field="format", tag="solver 1"):
    tokenizer: str
    proposers: tuple[Origin, ...]
    margin: float = 1
    precision: float = 0
    """Of the answers over that margin, on held-out examples."""
    seen: tuple[str, ...] = ()
    """The key of each example that it was trained on."""


class Solver(Struct, frozen=True):
    card: Card
    weights: list[Weights]
    sha256: str = ""


def content_of(solver: Solver) -> bytes:
    """Each row of a matrix has a scale of its own."""
    tensors: dict[str, np.ndarray] = {}
    for at, weights in enumerate(solver.weights):
        for name, values in weights.items():
            if values.ndim > 1:
                scale = tensors[f"{at}/{name}{SCALE}"] = np.abs(values).max(1, keepdims=True, initial=1e-9) / 127
                values = (values / scale).round().astype(np.int8)
            tensors[f"{at}/{name}"] = values
    return packed(solver.card, tensors)


def solver_in(content: bytes, name: str = FILE) -> Solver:
    with reading(name):
        card, tensors = msgspec.json.decode(card_in(content), type=Card), safetensors.load(content)
        weights: list[Weights] = [{} for _ in card.proposers]
        for key in (key for key in tensors if not key.endswith(SCALE)):
            at, _, own = key.partition("/")
            weights[int(at)][own] = tensors[key] * tensors.get(key + SCALE, np.float32(1))
    return Solver(card, weights, sha256(content).hexdigest())


def load(path: Path) -> Solver:
    file = path / FILE if path.is_dir() else path
    with reading(file):
        return solver_in(file.read_bytes(), str(file))
