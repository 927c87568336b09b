"""All that a run needs to go on as if it had never stopped, in one file that is replaced whole."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import torch
from msgspec import Struct
from safetensors.torch import load
from torch import Tensor
from torch.optim import Optimizer

from veridic.errors import BadInput
from veridic.models.native.files import FILE, card_in, packed, reading, write_whole
from veridic.models.native.settings import Point

CHECKPOINT = "checkpoint.safetensors"


class Standing(Struct, tag_field="format", tag=1):
    """How far a run has come. Its batches follow from the seed and the step."""

    run: str
    """A hash of its data and its start."""
    step: int = 0
    seconds: float = 0
    losses: list[float] = []
    """Since the last point."""
    points: list[Point] = []
    memory: dict[str, list[int]] = {}


def save(folder: Path, standing: Standing, weights: dict[str, Tensor], optimizers: Sequence[Optimizer]) -> None:
    tensors = {f"weights/{name}": each for name, each in weights.items()}
    for at, optimizer in enumerate(optimizers):
        for number, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{at}/{number}/{key}": each for key, each in state.items()}
    write_whole(folder / CHECKPOINT, packed(standing, {key: each.numpy(force=True) for key, each in tensors.items()}))


def resumed(folder: Path, run: str, weights: dict[str, Tensor], optimizers: Sequence[Optimizer]) -> Standing:
    """Fills the weights and the optimizers from the folder's checkpoint, if it has one."""
    if not (path := folder / CHECKPOINT).exists():
        if (folder / FILE).exists():
            raise BadInput(f"{folder} already holds a model. Give another --out.")
        return Standing(run)
    with reading(path):
        content = path.read_bytes()
        standing, tensors = msgspec.json.decode(card_in(content), type=Standing), load(content)
    if standing.run != run:
        raise BadInput(
            f"{folder} holds a run with other data, or another start, tokenizer, optimizer or seed. Give another --out."
        )
    with torch.no_grad():
        for name, each in weights.items():
            each.copy_(tensors.pop(f"weights/{name}"))
    states = [each.state_dict() for each in optimizers]
    for key, each in tensors.items():
        at, number, part = key.split("/")
        states[int(at)]["state"].setdefault(int(number), {})[part] = each
    for optimizer, state in zip(optimizers, states, strict=True):
        optimizer.load_state_dict(state)
    return standing
