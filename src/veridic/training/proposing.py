"""Training a proposer of steps, on worked examples and in the school."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path as Folder
from typing import Protocol

import numpy as np
import torch
from msgspec.structs import replace
from torch import Tensor
from torch.nn import functional

from veridic.models.native.files import Weights
from veridic.models.native.settings import Point, Settings
from veridic.models.solver.files import Origin
from veridic.models.solver.network import Marked, Network, Read, laid_out
from veridic.models.solver.proposers import Marker
from veridic.models.solver.steps import CONSTANTS, MOST_STEPS, OPERATIONS, PASS, STOP, Lesson, Path, Step
from veridic.models.specs import digest
from veridic.training.loop import Progress, as_arrays, device_for, drawn, fit, on_device, precision_for
from veridic.training.teams import own_share

BATCH, STEPS, RATE, DROPOUT, HIDDEN = 128, 10_000, 2e-4, 0.1, 0.06
"""`HIDDEN` is the share of a lesson's words that are masked."""
EXAMPLES_EVERY, TERM = 4, 40
"""One batch in so many is of worked examples. The school marks the learner's work after so many."""
ON_A_CPU, IGNORED, MOST_CHECKED = 8, -100, 200
TEMPERATURES = (1, 1.25, 1.5, 1.75, 2, 2.5, 3)


class School(Protocol):
    lessons: Sequence[Lesson]
    memory: dict[str, list[int]]

    def sheet(self, count: int, random: np.random.Generator) -> list[tuple[int, int]]: ...

    def mark(self, tried: Iterable[tuple[int, int, Path]], share: float) -> None: ...


@cache
def long_mask(dtype: torch.dtype) -> Tensor:
    return torch.from_numpy((np.random.default_rng(0).random(1 << 23) >= DROPOUT) / (1 - DROPOUT)).to(dtype)


class Torch:
    def __init__(self, device: torch.device) -> None:
        self.device = device

    def array(self, values: np.ndarray) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(values)).to(self.device, non_blocking=True)

    def linear(self, x: Tensor, matrix: Tensor, bias: Tensor) -> Tensor:
        return functional.linear(x, matrix, bias)

    def norm(self, x: Tensor, scale: Tensor, bias: Tensor) -> Tensor:
        return functional.layer_norm(x.float(), scale.shape, scale, bias, 1e-12)

    def gelu(self, x: Tensor) -> Tensor:
        """In 16 bits the two forms round alike, and a CPU has a fast kernel only for the exact one."""
        return functional.gelu(x, approximate="none" if x.dtype == torch.bfloat16 else "tanh")

    def dropout(self, x: Tensor) -> Tensor:
        """On a CPU, drawing each mask afresh is slow. So it is cut from one long one."""
        if not (x.is_cpu and torch.is_grad_enabled() and x.numel() <= len(mask := long_mask(x.dtype)) // 2):
            return functional.dropout(x, DROPOUT, torch.is_grad_enabled())
        start = int(torch.randint(len(mask) // 2, ()))
        return x * mask[start : start + x.numel()].view_as(x)

    def attention(self, queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor) -> Tensor:
        """On a CPU, the fused kernel's gradient in 16 bits takes as long as all the other products."""
        if queries.is_cpu:
            return torch.softmax(queries @ keys.mT * queries.shape[-1] ** -0.5 + mask, -1) @ values
        return functional.scaled_dot_product_attention(queries, keys, values, mask.to(queries.dtype))

    def joined(self, parts: Sequence[Tensor], axis: int) -> Tensor:
        return torch.cat(list(parts), axis)


def targets_of(paths: Sequence[Path], steps: np.ndarray, slots: int) -> np.ndarray:
    """The place of each right choice on its menu. A path that is too long is followed to the limit, and never stops."""
    found = np.pad(np.ravel_multi_index(tuple(steps.T), (len(OPERATIONS), slots, slots), "clip").T, ((0, 0), (0, 1)))
    for at, path in enumerate(paths):
        found[at, len(path) :] = IGNORED
        found[at, len(path)] = len(OPERATIONS) * slots**2 + 2 + (STOP if path else PASS)
    return np.asarray(found[:, : MOST_STEPS + 1])


class Proposing:
    def __init__(
        self,
        network: tuple[Weights, Origin],
        marker: Marker,
        lessons: tuple[Sequence[Lesson], Sequence[Lesson]],
        school: School | None,
        settings: Settings,
    ) -> None:
        """`lessons` are the worked examples, and those to validate on."""
        (weights, self.origin), (self.examples, self.held), self.school = network, lessons, school
        self.identity = digest((self.origin, [*weights], lessons, school and school.lessons[::97]))
        self.learnt, self.device = on_device(weights, settings, lambda _: True), device_for(settings)
        self.network = Network(self.learnt, self.origin.head, Torch(self.device))
        self.marker, self.marks, self.mask = marker, dict[str, Marked](), marker.tokenizer.token_to_id("[MASK]") or 0
        self.precision, self.seed, self.batch = precision_for(settings), settings.seed, settings.batch or BATCH
        self.steps, self.rate = settings.steps or STEPS, RATE
        self.memory = school.memory if school else {}
        self.memory["handed"] = []

    def marked(self, lessons: Sequence[Lesson]) -> list[Marked]:
        new = [each.text for each in lessons if each.text not in self.marks]
        self.marks.update(zip(new, self.marker.marked(new), strict=True))
        return [self.marks[each.text] for each in lessons]

    def masked(self, problem: Marked, random: np.random.Generator) -> Marked:
        hidden = random.random(len(problem.tokens)) < HIDDEN
        hidden[[0, *problem.places]] = False
        return replace(problem, tokens=np.where(hidden, self.mask, problem.tokens).tolist())

    def parts(self, lessons: Sequence[Lesson]) -> Iterator[list[int]]:
        """On a CPU, lessons of like length go together, since padding costs there what words do."""
        order = sorted(range(len(lessons)), key=lambda at: len(lessons[at].text))
        size = ON_A_CPU if self.device.type == "cpu" else 1024
        return (order[at : at + size] for at in range(0, len(order), size))

    def casting(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, self.precision == torch.bfloat16)

    def losses(
        self, lessons: Sequence[Lesson], random: np.random.Generator | None = None, temperature: float = 1
    ) -> Tensor:
        """The mean over lessons of the whole path's."""
        total = torch.zeros((), device=self.device)
        for part in self.parts(lessons):
            problems, paths = self.marked([lessons[at] for at in part]), [lessons[at].path for at in part]
            with self.casting():
                read = self.network.read([self.masked(each, random) for each in problems] if random else problems)
                steps = laid_out(paths, read)
                scores = self.network.scores(read, steps[:, :MOST_STEPS]).float() / temperature
            slots = read.slots.shape[1] + min(steps.shape[1], MOST_STEPS)
            targets = self.network.library.array(targets_of(paths, steps, slots))
            total = total + functional.cross_entropy(scores.flatten(0, 1), targets.flatten(), reduction="sum")
        return total / len(lessons)

    def loss(self, step: int) -> Tensor:
        random, school = np.random.default_rng([self.seed, step]), self.school
        if school and step % TERM == 0 and step:
            self.hand_in(school, step / self.steps)
        if not school or (self.examples and step % EXAMPLES_EVERY == 0):
            turn = step // EXAMPLES_EVERY if school else step
            found = drawn(len(self.examples), self.batch, self.seed, turn)
            return self.losses(own_share([self.examples[at] for at, _ in found]), random)
        sheet = school.sheet(self.batch, random)
        self.memory["handed"] += [number for each in sheet for number in each]
        return self.losses(own_share([school.lessons[at] for at, _ in sheet]), random)

    def hand_in(self, school: School, share: float) -> None:
        """The learner now tries the term's lessons by itself."""
        handed, self.memory["handed"] = self.memory["handed"], []
        with torch.no_grad():
            paths = self.attempts([school.lessons[at] for at in handed[::2]])
        school.mark(zip(handed[::2], handed[1::2], paths, strict=True), share)

    def attempts(self, lessons: Sequence[Lesson]) -> list[Path]:
        """With the likeliest choice at each turn."""
        found: dict[int, Path] = {}
        for part in self.parts(lessons):
            with self.casting():
                found.update(
                    zip(part, self.walked(self.network.read(self.marked([lessons[at] for at in part]))), strict=True)
                )
        return [found[at] for at in range(len(lessons))]

    def walked(self, read: Read) -> list[Path]:
        paths, rows, first = [Path()] * len(read.counts), np.arange(len(read.counts)), read.slots.shape[1]
        for turn in range(MOST_STEPS + 1):
            at = self.network.library.array(rows)
            own = Read(read.text[at], read.mask[rows], read.slots[at], read.counts[rows])
            best = (
                self.network.scores(own, laid_out([paths[row] for row in rows], own))[:, -1]
                .argmax(-1)
                .numpy(force=True)
            )
            sizes = len(OPERATIONS), first + turn, first + turn
            for row, choice in zip(rows, best - np.prod(sizes) - 2, strict=True):
                if choice < STOP:
                    operation, *slots = map(int, np.unravel_index(choice + np.prod(sizes) + 2, sizes))
                    gap = first - len(CONSTANTS) - int(read.counts[row])
                    paths[row] += (Step(operation, *(each - gap * (each >= first) for each in slots)),)
                elif choice == PASS:
                    paths[row] = ()
            if not len(rows := rows[best < np.prod(sizes)]):
                break
        return paths

    def validation(self) -> float:
        return self.losses(self.held[:: 1 + len(self.held) // MOST_CHECKED]).item()

    def keep(self, points: list[Point]) -> None:
        """The checkpoint is all that there is, until both proposers are done."""


def trained(task: Proposing, settings: Settings, folder: Folder, progress: Progress) -> tuple[Weights, Origin]:
    """With the temperature at which its likelihoods fit the held-out lessons best."""
    fit(task, replace(settings, optimizer="adamw"), folder, progress)
    with torch.no_grad():
        temperature = min(TEMPERATURES, key=lambda each: task.losses(task.held, temperature=each).item())
    return as_arrays(task.learnt), replace(task.origin, temperature=temperature)
