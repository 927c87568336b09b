"""The one training loop. A task says what is learnt, and from what."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from math import cos, isfinite, pi
from pathlib import Path
from statistics import fmean
from time import monotonic
from typing import Protocol

import numpy as np
import torch
from filelock import FileLock, Timeout
from numpy.typing import NDArray
from torch import Tensor
from torch.optim import AdamW, Optimizer

from veridic.errors import BadInput, Diverged
from veridic.ledger.disk import make_folder, using
from veridic.models.native.files import Weights
from veridic.models.native.settings import Point, Settings, leads
from veridic.models.specs import digest
from veridic.training import checkpoints
from veridic.training.muon import Muon
from veridic.training.teams import Team, own_gpu

Progress = Callable[[str, float], None]
PLOT = "loss.png"
WARM_UP, LAST_RATE, CLIP, DECAY, BETAS = 0.05, 0.02, 1.0, 0.1, (0.9, 0.95)
CHECKS, SAVED_EVERY = 20, 60
"""Validations in a run, and the most seconds between checkpoints."""


class Task(Protocol):
    identity: str
    """It changes with the data, and with the weights that training starts from."""
    learnt: dict[str, Tensor]
    memory: dict[str, list[int]]
    """Whatever else its batches depend on. A checkpoint keeps it."""
    steps: int
    rate: float
    """These two hold where the settings give none."""

    def loss(self, step: int) -> Tensor:
        """On a batch that follows from the step, the seed and the memory."""

    def validation(self) -> float: ...

    def keep(self, points: list[Point]) -> None:
        """Called after each validation, to write the model."""


def device_for(settings: Settings) -> torch.device:
    if settings.device == "cuda" and not torch.cuda.is_available():
        raise BadInput("Torch finds no CUDA device. Install its CUDA build, or give --device cpu.")
    return own_gpu() if settings.device != "cpu" and torch.cuda.is_available() else torch.device("cpu")


def fastest(device: torch.device) -> torch.dtype:
    """Where 16-bit products are only emulated, they are slower."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


def precision_for(settings: Settings) -> torch.dtype:
    return {"float32": torch.float32, "bfloat16": torch.bfloat16}.get(settings.precision, fastest(device_for(settings)))


def on_device(weights: Weights, settings: Settings, learnt: Callable[[str], bool]) -> dict[str, Tensor]:
    device = device_for(settings)
    return {
        name: torch.tensor(each, device=device, requires_grad=learnt(name)) for name, each in sorted(weights.items())
    }


def as_arrays(tensors: dict[str, Tensor]) -> Weights:
    return {name: each.numpy(force=True) for name, each in tensors.items()}


@lru_cache(2)
def shuffled(count: int, seed: int, epoch: int) -> NDArray[np.int64]:
    return np.random.default_rng([seed, epoch]).permutation(count)


def drawn(count: int, batch: int, seed: int, step: int) -> Iterator[tuple[int, int]]:
    """A step's share of the items, each with its epoch. An epoch has each item once."""
    for at in range(step * batch, (step + 1) * batch):
        yield int(shuffled(count, seed, at // count)[at % count]), at // count


def schedule(share: float) -> float:
    return min(share / WARM_UP, LAST_RATE + (1 - LAST_RATE) * (1 + cos(pi * min(share, 1))) / 2)


def optimizers_for(learnt: dict[str, Tensor], settings: Settings) -> list[Optimizer]:
    """Muon takes the layers' own matrices, and AdamW all else."""
    inner = [name for name in learnt if name.endswith("_proj.weight") and settings.optimizer == "muon"]
    rest = [each for name, each in learnt.items() if name not in inner]
    groups = [
        {"params": [each for each in rest if (each.ndim > 1) == decays], "weight_decay": DECAY * decays}
        for decays in (True, False)
    ]
    muon = [Muon(map(learnt.__getitem__, inner), DECAY, fastest(device_for(settings)))] if inner else []
    return [AdamW(groups, betas=BETAS, fused=True), *muon]


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    try:
        with using(folder):
            make_folder(folder)
        with FileLock(folder / ".lock", blocking=False):
            yield
    except Timeout:
        raise BadInput(f"Another run is writing to {folder}. Wait for it, or give another --out.") from None
    except torch.OutOfMemoryError:
        raise BadInput("The device has too little memory. Give a smaller --batch, or --device cpu.") from None


def fit(task: Task, settings: Settings, folder: Path, progress: Progress) -> list[Point]:
    """Where the folder holds a checkpoint of this run, it goes on from there."""
    from veridic.training.plotting import plot

    team = Team(device_for(settings))
    if leads():
        with alone_in(folder):
            run = Run(task, settings, folder, team)
            team.meet()
            try:
                run.finish(progress)
            finally:
                plot(run.standing.points, folder / PLOT)
    else:
        team.meet()  # the others start from the first one's checkpoint
        if not (folder / checkpoints.CHECKPOINT).exists():
            raise BadInput(f"{folder} is not the folder that the first process writes. Give an --out that all share.")
        (run := Run(task, settings, folder, team)).finish(progress)
    team.meet()
    return run.standing.points


class Run:
    def __init__(self, task: Task, settings: Settings, folder: Path, team: Team) -> None:
        self.task, self.settings, self.folder, self.team = task, settings, folder, team
        self.steps, self.rate = settings.steps or task.steps, settings.rate or task.rate
        self.optimizers = optimizers_for(task.learnt, settings)
        identity = digest((task.identity, settings.optimizer, settings.seed))
        self.standing = checkpoints.resumed(folder, identity, task.learnt, self.optimizers)
        task.memory.update(self.standing.memory)
        self.standing.memory = task.memory
        self.saved = self.standing.step, monotonic()
        if not self.standing.points:
            first = self.validation()
            self.standing.points.append(Point(0, 0, first, first))
            self.save()

    @property
    def share(self) -> float:
        minutes = self.settings.minutes
        return self.standing.seconds / (60 * minutes) if minutes else self.standing.step / self.steps

    def finish(self, progress: Progress) -> None:
        standing = self.standing
        while (before := self.share) < 1:
            progress(f"Step {standing.step:,}, validation loss {standing.points[-1].validation:.3f}", before)
            self.advance()
            if int(self.share * CHECKS) > int(before * CHECKS):
                self.check()
            elif monotonic() > self.saved[1] + SAVED_EVERY:
                self.save()

    def advance(self) -> None:
        standing, started = self.standing, monotonic()
        torch.manual_seed(self.settings.seed << 32 | standing.step)
        loss = self.task.loss(standing.step)
        loss.backward()  # type: ignore[no-untyped-call]
        self.team.average_gradients(self.task.learnt.values())
        size = torch.nn.utils.clip_grad_norm_(self.task.learnt.values(), CLIP, foreach=True)
        standing.losses.append(self.sound(self.team.mean(loss.item()) if isfinite(size) else float(size)))
        rate = self.rate * schedule(self.share if self.settings.minutes else self.share + 0.5 / self.steps)
        for optimizer in self.optimizers:
            for group in optimizer.param_groups:
                group["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
        standing.step, standing.seconds = standing.step + 1, standing.seconds + self.team.mean(monotonic() - started)

    def validation(self) -> float:
        with torch.no_grad():
            return self.task.validation()

    def check(self) -> None:
        standing, loss = self.standing, self.sound(self.validation())
        standing.points.append(Point(standing.step, standing.seconds, fmean(standing.losses), loss))
        standing.losses.clear()
        if leads():
            self.task.keep(standing.points)
        self.save()

    def sound(self, loss: float) -> float:
        """A loss that is far above the one before any training has diverged."""
        if not loss < 3 * self.standing.points[0].validation + 5:
            raise Diverged(
                f"The loss diverged at step {self.standing.step + 1:,}, where it was {loss:.3g}. The checkpoint of "
                f"step {self.saved[0]:,} stays in {self.folder}: run this again with a --rate well under {self.rate:g}."
            )
        return loss

    def save(self) -> None:
        if leads():
            checkpoints.save(self.folder, self.standing, self.task.learnt, self.optimizers)
        self.saved = self.standing.step, monotonic()
