"""A wider or deeper model that computes the same function, and whose new parts can learn apart from the old."""

import numpy as np
from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.models.native.files import Array, Model, Stage, merged
from veridic.models.native.shapes import EMBEDDING, HEAD, LAST_NORM, OUTPUTS
from veridic.training.trunk import initial

NOISE = 0.5
"""Beside the spread of the matrix that it is added to."""
MOST_PARAMETERS = 2 * 10**9


def grown(model: Model, times: int, layers: int, seed: int) -> Model:
    """`times` as wide, and with so many more `layers`, which start by adding nothing."""
    old, random = model.card.shape, np.random.default_rng(seed)
    if not (times >= 1 and 0 <= layers <= 256) or (times, layers) == (1, 0):
        raise BadInput("Say how it is to grow: --widen 2 or more, --deepen from 1 to 256, or both.")
    sizes = {name: times * getattr(old, name) for name in ("width", "heads", "kv_heads", "hidden")}
    shape = replace(old, layers=old.layers + layers, **sizes)
    if shape.parameters > MOST_PARAMETERS:
        raise BadInput(f"It would have {shape.parameters:,} parameters, and the limit is {MOST_PARAMETERS:,}.")
    new = {name: each * (not name.endswith(OUTPUTS)) for name, each in initial(shape, seed).items()}
    kept = {name: widened(name, each, times, random) for name, each in merged(model).weights.items()}
    lineage = (*model.card.lineage, Stage("grow", parent=model.sha256))
    return Model(replace(model.card, shape=shape, lineage=lineage, base=None), new | kept)


def widened(name: str, values: Array, times: int, random: np.random.Generator) -> Array:
    """Every activation is repeated. The weights from a unit's copies differ, and add up to the weight that it had."""
    if values.ndim == 1 or name in (EMBEDDING, HEAD):
        return np.tile(values, times) / np.float32(times if name == LAST_NORM else 1)
    rows = np.tile(values, (times, 1))[:, None] / times
    noise = random.standard_normal((len(rows), times, values.shape[1]), np.float32) * (NOISE * rows.std())
    shared: Array = rows + (noise - noise.mean(1, keepdims=True))
    return shared.reshape(len(rows), -1)
