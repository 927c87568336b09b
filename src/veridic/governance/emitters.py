"""The neural part of a round: an emitter, trained from nothing on the round's records and on more synthetic ones."""

from collections.abc import Container
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from msgspec.structs import replace

from veridic.brains.brain import Emitter
from veridic.errors import BadInput
from veridic.facts.view import View
from veridic.learning.pairs import readings, varied
from veridic.learning.progress import Progress, within
from veridic.learning.synthesis import synthetic
from veridic.learning.training import Trained
from veridic.models.native.files import content_of, load
from veridic.models.native.settings import Settings
from veridic.models.native.shapes import PRESETS
from veridic.reasoning.pipeline import Pipeline
from veridic.training.starts import untrained
from veridic.training.tuning import tune

SHAPE = replace(PRESETS["tiny"], layers=3, hidden=256, context=512)
CHAINS, LONGEST_RECORD = 1000, 480


def with_emitter(trained: Trained, held: Container[str], view: View, settings: Settings, progress: Progress) -> Trained:
    progress("Wording more chains of facts", 0)
    pipeline = Pipeline(view, trained.brain)
    made = (each for each in synthetic(pipeline, settings.seed, CHAINS) if each.key not in held)
    found = readings([*trained.records, *made], pipeline)
    pairs = [each for each in dict.fromkeys(found) if len((each.prompt + each.reply).encode()) <= LONGEST_RECORD]
    if not pairs:
        raise BadInput("No example or fact gives a program for an emitter to learn. Add some, or leave out --neural.")
    start = untrained(SHAPE, (text for each in pairs for text in (each.prompt.lower(), each.reply)), settings.seed)
    with TemporaryDirectory() as folder:
        lessons = [replace(each, key="") for each in varied(pairs, settings.seed)]
        tune(start, "finetune", "emitter", lessons, settings, Path(folder), within(progress, 0.1, 1))
        weights = content_of(load(folder), np.float16)
    prompts = tuple(sorted({each.prompt for each in pairs if each.key}))
    emitter = Emitter(sha256(weights).hexdigest(), prompts, max(len(each.prompt.split()) for each in pairs))
    return replace(trained, brain=replace(trained.brain, emitter=emitter, weights=weights))
