"""Learning replies to prompts: from the replies alone, or from which of two is preferred."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from msgspec import Struct
from msgspec.structs import replace
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from veridic.errors import BadInput
from veridic.models.native.files import Base, Model, Role, Stage, is_factor
from veridic.models.native.settings import Pair, Report, Settings
from veridic.models.native.tokens import Tokens
from veridic.models.specs import digest
from veridic.training.loop import Progress, drawn, fit, on_device
from veridic.training.starts import TrunkTask
from veridic.training.teams import own_share
from veridic.training.trunk import Trunk, low_rank

BATCH, EPOCHS, FEWEST_STEPS = 32, 6, 60
HELD_OUT, MOST_HELD_OUT = 20, 128
"""One prompt in so many is kept for validation, up to so many."""
BETA = 0.1
"""How far preference training may move from where it started: the less, the further."""


class Row(Struct, frozen=True):
    prompt: tuple[int, ...]
    reply: tuple[int, ...]


class Item(Struct, frozen=True):
    rows: tuple[Row, ...]
    """The reply to learn, and perhaps one that was rejected."""
    weight: float


def likelihoods(trunk: Trunk, rows: Sequence[Row]) -> Tensor:
    tokens = pad_sequence([torch.tensor(each.prompt + each.reply) for each in rows], batch_first=True)
    flags = [torch.arange(len(each.prompt + each.reply)) >= len(each.prompt) for each in rows]
    return trunk.likelihoods(tokens.to(trunk.device), pad_sequence(flags, batch_first=True).to(trunk.device))


class Tuning(TrunkTask):
    def __init__(self, start: Model, verb: str, pairs: Sequence[Pair], settings: Settings, folder: Path) -> None:
        super().__init__(start, Stage(verb, data=digest(pairs)), settings, folder)
        self.tokens = Tokens(start.card)
        prompts = sorted({each.prompt for each in pairs}, key=digest)
        held = set(prompts[: min(MOST_HELD_OUT, len(prompts) // HELD_OUT)])
        self.items, self.held = (
            [item for each in pairs if (each.prompt in held) == is_held for item in self.items_of(each)]
            for is_held in (False, True)
        )
        self.batch = settings.batch or min(len(self.items), BATCH // 4 if start.card.base else BATCH)
        self.steps = max(FEWEST_STEPS, EPOCHS * len(self.items) // self.batch)
        self.rate = 1e-3 if start.card.base else (0.1 if start.sha256 else 0.4) / start.card.shape.width

    def items_of(self, pair: Pair) -> list[Item]:
        return [Item((self.row(pair.prompt, pair.reply),), pair.weight)]

    def row(self, prompt: str, reply: str) -> Row:
        row = Row(tuple(self.tokens.prompt(prompt)), tuple(self.tokens.reply(reply)))
        if (size := len(row.prompt + row.reply)) > (longest := self.card.shape.context):
            raise BadInput(
                f"'{prompt[:40]}...' and its reply have {size:,} tokens, and this model takes {longest:,}. "
                "Shorten that record, or start from a larger model."
            )
        return row

    def losses(self, items: list[Item]) -> Tensor:
        """For each item, and scaled so that their mean is that of a token."""
        rows = [each.rows[0] for each in items]
        return -likelihoods(self.trunk, rows) / float(np.mean([len(each.reply) for each in rows]))

    def loss(self, step: int) -> Tensor:
        items = [self.items[at] for at, _ in drawn(len(self.items), self.batch, self.seed, step)]
        weights = torch.tensor([each.weight for each in own_share(items)], device=self.trunk.device)
        return (self.losses(own_share(items)) * weights).mean() / fmean(each.weight for each in items)

    def validation(self) -> float:
        """Where there are too few prompts to spare any, it is on those that are trained on."""
        items = (self.held or self.items)[:MOST_HELD_OUT]
        return (
            torch.cat([self.losses(items[at : at + self.batch]) for at in range(0, len(items), self.batch)])
            .mean()
            .item()
        )


class Preferring(Tuning):
    """Direct preference optimisation (Rafailov et al. 2023), against the model that it starts from."""

    def __init__(self, start: Model, verb: str, pairs: Sequence[Pair], settings: Settings, folder: Path) -> None:
        super().__init__(start, verb, pairs, settings, folder)
        first = on_device({name: start.weights[name] for name in self.learnt}, settings, lambda _: False)
        reference = Trunk(self.trunk.shape, self.trunk.weights | first, self.trunk.precision, self.trunk.lookup)
        self.first_lead = cache(lambda item: -likelihoods(reference, item.rows).diff())
        self.rate /= 5

    def items_of(self, pair: Pair) -> list[Item]:
        chosen = self.row(pair.prompt, pair.reply)
        return [Item((chosen, self.row(pair.prompt, each)), pair.weight) for each in pair.rejected]

    def losses(self, items: list[Item]) -> Tensor:
        """The reply's own loss is added. Else both replies can grow unlikely, so long as the gap widens."""
        chosen, rejected = likelihoods(self.trunk, [row for each in items for row in each.rows]).view(-1, 2).unbind(1)
        gain = chosen - rejected - torch.cat([self.first_lead(each) for each in items])
        lengths = chosen.new_tensor([len(each.rows[0].reply) for each in items])
        return -functional.logsigmoid(BETA * gain) - chosen / lengths


def adapted(base: Model, rank: int, seed: int) -> Model:
    """The base, with an adapter that changes nothing yet."""
    if any(map(is_factor, base.weights)):
        raise BadInput("That is an adapter already. Give its base, or go on with it by `train finetune`.")
    card = replace(base.card, base=Base(base.path, base.sha256))
    return replace(base, card=card, weights=base.weights | low_rank(card.shape, rank, seed))


def tune(
    start: Model, verb: str, role: Role, pairs: Sequence[Pair], settings: Settings, folder: Path, progress: Progress
) -> Report:
    if start.card.worlds:
        raise BadInput("That model generates its adapters. Go on with it by `train continual`.")
    seen = tuple(sorted({*start.card.seen, *(each.key for each in pairs if each.key)}))
    start = replace(start, card=replace(start.card, role=role, seen=seen))
    task = (Preferring if verb == "dpo" else Tuning)(start, verb, pairs, settings, folder)
    return task.report(fit(task, settings, folder, progress))
