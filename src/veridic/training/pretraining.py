"""Learning to continue a text."""

from hashlib import sha256
from math import log
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor

from veridic.models.native.files import Model, Stage
from veridic.models.native.settings import Point, Report, Settings
from veridic.models.native.tokens import Tokens
from veridic.training.corpora import Corpus, tokens_of
from veridic.training.loop import Progress, drawn, fit
from veridic.training.starts import TrunkTask
from veridic.training.teams import own_share

BATCH, EPOCHS, LONGEST_WINDOW = 8, 4, 2048
RATE = 1.0
"""Over the width."""
CHECKED_WINDOWS = 64


class Pretraining(TrunkTask):
    def __init__(self, start: Model, corpus: Corpus, settings: Settings, folder: Path) -> None:
        tokens, shape = Tokens(start.card), start.card.shape
        self.tokens, self.held = (tokens_of(each, tokens) for each in (corpus.training, corpus.validation))
        super().__init__(start, Stage("pretrain", data=sha256(self.tokens.data).hexdigest()), settings, folder)
        self.batch = settings.batch or BATCH
        self.length = max(1, min(shape.context, LONGEST_WINDOW, len(self.tokens) // 2))
        self.windows = max(1, len(self.tokens) // self.length - 1)
        self.steps, self.rate = max(20, EPOCHS * self.windows // self.batch), RATE / shape.width

    def rows(self, step: int) -> Tensor:
        """Each epoch cuts the text at other places."""
        found = drawn(self.windows, self.batch, self.seed, step)
        starts = [at * self.length + epoch * 97 % self.length for at, epoch in found]
        return self.as_tensor([self.tokens[at : at + self.length + 1] for at in own_share(starts)])

    def as_tensor(self, rows: list[np.ndarray]) -> Tensor:
        return torch.tensor(np.stack(rows), dtype=torch.long, device=self.trunk.device)

    def loss(self, step: int) -> Tensor:
        return self.trunk.loss(self.rows(step))

    def validation(self, most: int = CHECKED_WINDOWS) -> float:
        """On so many windows at most, spread over the text."""
        starts = range(0, len(self.held) - 1, self.length)
        rows = [self.held[at : at + self.length + 1] for at in starts[:: -(-len(starts) // most)]]
        batches = [rows[:-1][at : at + self.batch] for at in range(0, len(rows) - 1, self.batch)] + [rows[-1:]]
        sizes = [len(each) * (len(each[0]) - 1) for each in batches]
        return float(np.average([self.trunk.loss(self.as_tensor(each)).item() for each in batches], weights=sizes))

    def keep(self, points: list[Point]) -> None:
        """A small corpus is soon learnt by heart, so the model is the one that validated best."""
        if points[-1].validation == min(each.validation for each in points[1:]):
            super().keep(points)


def pretrain(start: Model, corpus: Corpus, settings: Settings, folder: Path, progress: Progress) -> Report:
    task = Pretraining(start, corpus, settings, folder)
    report = task.report(fit(task, settings, folder, progress))
    bits = (report.loss or 0) / log(2) * (len(task.held) - 1) / sum(len(each.encode()) for each in corpus.validation)
    return replace(report, bits_per_byte=round(bits, 4), notes=corpus.notes)
