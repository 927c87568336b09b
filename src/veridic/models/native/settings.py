"""How a model is to be trained, and what came of it. Neither needs torch."""

import os
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from veridic.errors import BadInput

Count = Annotated[int, Meta(ge=1, le=10**9)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """What is None is left to the task."""

    steps: Count | None = None
    minutes: Annotated[float, Meta(gt=0, le=1e6)] | None = None
    """In place of steps. The schedule then follows the clock, so two runs differ."""
    batch: Annotated[int, Meta(ge=1, le=1 << 16)] | None = None
    rate: Annotated[float, Meta(gt=0, le=1e9)] | None = None
    optimizer: Literal["muon", "adamw"] = "muon"
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    device: Literal["auto", "cpu", "cuda"] = "auto"
    seed: Annotated[int, Meta(ge=0, lt=1 << 32)] = 0


def settings_of(given: dict[str, Any]) -> Settings:
    try:
        settings = msgspec.convert({name: each for name, each in given.items() if each is not None}, Settings)
    except ValueError as error:
        raise BadInput(f"{error}. Training takes {', '.join(Settings.__struct_fields__)}.") from None
    if settings.steps and settings.minutes:
        raise BadInput("Give --steps or --minutes, and not both.")
    return settings


class Point(Struct, frozen=True):
    step: int
    seconds: float
    """Spent on training, without the checks."""
    training: float
    """The mean loss since the last point."""
    validation: float


class Pair(Struct, frozen=True):
    """A prompt, with the reply to learn."""

    prompt: str
    reply: str
    rejected: tuple[str, ...] = ()
    weight: float = 1
    key: str = ""
    """That of the question which it came from."""


class Report(Struct, frozen=True, omit_defaults=True):
    folder: str
    sha256: str
    parameters: int
    """Of an adapter, its own."""
    points: list[Point] = []
    loss: float | None = None
    """The validation loss of the weights that were kept."""
    bits_per_byte: float | None = None
    notes: list[str] = []


def place_in_team() -> tuple[int, int]:
    """This process's rank under `torchrun`, and the number of processes."""
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        return 0, 1
    return int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])


def leads() -> bool:
    """One process writes and reports for them all."""
    return place_in_team()[0] == 0
