import random

import numpy as np
import pytest
from msgspec.structs import replace

from veridic.api import training
from veridic.models.native.shapes import GRAMS, PRESETS, Shape
from veridic.training.starts import untrained

TOY = Shape(vocabulary=330, width=32, layers=3, heads=4, kv_heads=2, hidden=64, context=64, window=8)


@pytest.fixture(scope="session", autouse=True)
def toy_preset():
    PRESETS["toy"] = TOY
    yield
    del PRESETS["toy"]


@pytest.fixture(scope="session")
def story(tmp_path_factory):
    draw, path = random.Random(0), tmp_path_factory.mktemp("text") / "story.txt"
    parts = ["Zoë", "Ivo", "Ulla", "Omar"], ["mends", "paints", "sells"], ["the boat", "a red kite", "12 drums"]
    path.write_text("".join(" ".join(map(draw.choice, parts)) + ".\n" for _ in range(1500)), "utf-8")
    return path


@pytest.fixture(scope="session")
def pretrained(story, tmp_path_factory):
    """Tests share it, so they must not change it."""
    training.pretrain(story, folder := tmp_path_factory.mktemp("model"), preset="toy", steps=80)
    return folder


@pytest.fixture(scope="session")
def drawn(story):
    """Makes a model whose every weight matters."""

    def model(**changes):
        start, draw = untrained(replace(TOY, **changes), [story.read_text("utf-8")], 0), np.random.default_rng(1)
        noise = {name: draw.standard_normal(each.shape, np.float32) for name, each in start.weights.items()}
        return replace(
            start, weights={name: each + noise[name] / 10 * (name != GRAMS) for name, each in start.weights.items()}
        )

    return model
