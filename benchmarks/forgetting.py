"""Six tasks are learnt in turn, and each is measured after each.

    python benchmarks/forgetting.py linear
    python benchmarks/forgetting.py schemas --base MODEL SUITE...

A linear task's score is its R squared. A schema's is the share of held-out questions whose program comes out exactly.
A suite is a folder with `facts/`, and perhaps `examples.jsonl`. MODEL is what `veridic train pretrain` wrote.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from types import SimpleNamespace

import numpy as np
import torch
from msgspec.structs import replace

from figures import row
from veridic import Veridic
from veridic.governance import retention
from veridic.learning.pairs import readings
from veridic.learning.progress import unwatched
from veridic.learning.synthesis import synthetic
from veridic.models.native.files import load
from veridic.models.native.forward import State
from veridic.models.native.generated import CONTEXTS, IN, OUT, Speakers, factors
from veridic.models.native.settings import Settings
from veridic.models.native.shapes import DOWN, UP
from veridic.models.native.speaking import Speaker
from veridic.training import continuing, tuning
from veridic.training.loop import Run, device_for
from veridic.training.teams import Team
from veridic.vectors.ranking import unit
from veridic.vectors.words import word_table

TASKS, WIDTH, RANK = 6, 32, 4
Scores = dict[str, list[float]]
"""After one task: for each way to know the context, the score of each task so far."""


class Linear:
    """Each task is a random map of low rank, on inputs around a centre of its own."""

    def __init__(self, settings: Settings) -> None:
        self.random, self.settings = np.random.default_rng(0), settings
        self.centres, self.contexts = 0.8 * self.drawn(TASKS, WIDTH), unit(self.drawn(TASKS, 160) + self.drawn(160))
        self.maps = self.drawn(TASKS, WIDTH, RANK) @ self.drawn(TASKS, RANK, WIDTH) / (RANK * WIDTH) ** 0.5
        self.tests, self.means = ([self.batch(at, 2000) for at in range(TASKS)] for _ in range(2))
        self.router = np.array([x.mean(0) for x, _ in self.means])
        self.start = {DOWN: self.drawn(2 * RANK, WIDTH) / WIDTH**0.5, UP: np.zeros((WIDTH, 2 * RANK), np.float32)}

    def drawn(self, *sizes: int) -> np.ndarray:
        return self.random.standard_normal(sizes, np.float32)

    def batch(self, task: int, size: int):
        x = self.centres[task] + self.drawn(size, WIDTH)
        return x, x @ self.maps[task].T

    def scores(self, known: int, matrix: Callable[[int], np.ndarray], routed: bool = False) -> list[float]:
        matrices, found = np.array([matrix(at) for at in range(known)]), []
        for task, (x, y) in enumerate(self.tests[:known]):
            nearest = np.square(x[:, None] - self.router[:known]).sum(2).argmin(1)
            said = np.einsum("noi,ni->no", matrices[nearest if routed else np.full(len(x), task)], x)
            found.append(max(0, 1 - np.square(said - y).mean() / np.square(y).mean()))
        return found

    def fit(self, task: int, learnt: dict, own: Callable[[], dict], rate: float, penalty=lambda: 0) -> None:
        def loss(_: int = 0) -> torch.Tensor:
            (x, y), weights = map(torch.tensor, self.batch(task, 64)), own()
            return (x @ weights[DOWN].T @ weights[UP].T - y).square().mean() + penalty()

        job = SimpleNamespace(identity="", learnt=learnt, memory={}, steps=600, rate=rate, loss=loss, keep=len)
        job.validation = lambda: loss().item()
        Run(job, self.settings, Path(mkdtemp()), Team(device_for(self.settings))).finish(unwatched)

    def plain(self, apart: bool) -> Iterator[Scores]:
        kept = []
        for task in range(TASKS):
            if apart or not task:
                learnt = {name: torch.tensor(each, requires_grad=True) for name, each in self.start.items()}
            self.fit(task, learnt, learnt.copy, 2e-2)
            kept.append((learnt[UP] @ learnt[DOWN]).numpy(force=True))
            yield {"": self.scores(task + 1, lambda at: kept[at if apart else -1])}

    def hebbian(self) -> Iterator[Scores]:
        """One matrix, to which each output is added against its input bound with the context."""
        keys, memory = unit(self.contexts - self.contexts.mean(0)), np.zeros((WIDTH, WIDTH, 160))
        for task, (x, y) in enumerate(self.means):
            memory += np.multiply.outer((y - y.mean(0)).T @ (x - x.mean(0)) / len(x), keys[task])
            yield {way: self.scores(task + 1, lambda at: memory @ keys[at], way == "inferred") for way in WAYS}  # noqa: B023

    def generated(self, hardening: float) -> Iterator[Scores]:
        start = self.start | continuing.first_generator(self.start, 160, 0)
        weights = {name: torch.tensor(each, requires_grad=name in (IN, OUT)) for name, each in start.items()}

        def matrix(task: int) -> np.ndarray:
            own = factors(weights, task)
            return (own[UP] @ own[DOWN]).numpy(force=True)

        for task in range(TASKS):
            weights[CONTEXTS] = torch.tensor(self.contexts[: task + 1])
            drift, learnt = continuing.Drift(weights, task), {name: weights[name] for name in (IN, OUT)}
            self.fit(task, learnt, lambda: factors(weights, -1), 1e-2, lambda drift=drift: hardening * drift())
            yield {way: self.scores(task + 1, matrix, way == "inferred") for way in WAYS}


class Schemas:
    def __init__(self, base: Path, suites: list[Path], settings: Settings) -> None:
        self.base, self.settings, self.tasks = load(base), settings, list(map(self.task, suites))

    def task(self, suite: Path) -> SimpleNamespace:
        with Veridic.open() as store:
            store.add(suite / "facts")
            pipeline = store._pipeline_in(None)
            pairs, (name, context) = (
                list(dict.fromkeys(readings(synthetic(pipeline, 0, 1000), pipeline))),
                retention.schema_of(pipeline.view),
            )
        learnt, held = retention.split([each for each in pairs if len(each.prompt + each.reply) < 200])
        print(f"{suite.name}: {len(learnt):,} questions, and {len(held)} held out", flush=True)
        return SimpleNamespace(name=name, context=context, learnt=learnt, held=held)

    def scores(self, known: int, speaker: Callable[[int, str], Speaker]) -> list[float]:
        def is_exact(own: Speaker, pair) -> bool:
            prompt, reply = own.tokens.prompt(pair.prompt), own.tokens.reply(pair.reply)
            hidden = own.forward.read(prompt + reply[:-1], State())[0][len(prompt) - 1 :]
            return own.forward.logits(hidden).argmax(1).tolist() == reply

        tasks = enumerate(self.tasks[:known])
        return [np.mean([is_exact(speaker(at, each.prompt), each) for each in task.held]) for at, task in tasks]

    def plain(self, apart: bool) -> Iterator[Scores]:
        first, found = tuning.adapted(self.base, continuing.RANK, 0), []
        model, settings = first, replace(self.settings, rate=1e-2)
        for at, task in enumerate(self.tasks):
            tuning.tune(
                first if apart else model, "lora", "emitter", task.learnt, settings, out := Path(mkdtemp()), unwatched
            )
            found.append(Speaker(model := load(out)))
            yield {"": self.scores(at + 1, lambda at, _: found[at if apart else -1])}

    def hebbian(self) -> Iterator[Scores]:
        """Each program has a row, to which the codes of its questions are added. The context is not used."""
        memory, table = {}, word_table()
        for at, task in enumerate(self.tasks):
            for each in task.learnt:
                memory[each.reply] = memory.get(each.reply, 0) + unit(table.encode(each.prompt))
            replies, rows = list(memory), unit(np.array(list(memory.values())))
            right = ([replies[(rows @ table.encode(e.prompt)).argmax()] == e.reply for e in t.held] for t in self.tasks)
            yield {"": list(map(np.mean, right))[: at + 1]}

    def generated(self, hardening: float) -> Iterator[Scores]:
        model = self.base
        for at, task in enumerate(self.tasks):
            start = continuing.with_world(model, task.name, task.context, task.learnt, None, 0)
            continuing.continued(
                start, task.name, hardening, task.learnt, self.settings, out := Path(mkdtemp()), unwatched
            )
            own = Speakers(model := load(out))
            given, inferred = (lambda at, _, own=own: own.of(at)), (lambda _, prompt, own=own: own.to(prompt))
            yield {"given": self.scores(at + 1, given), "inferred": self.scores(at + 1, inferred)}


WAYS = ("given", "inferred")


def main(options: argparse.Namespace) -> None:
    """For each method, a row after each task, with the score of each task so far."""
    settings = Settings(steps=options.steps, batch=options.batch)
    tasks = Linear(settings) if options.kind == "linear" else Schemas(options.base, options.suites, settings)
    methods = {
        "separate": lambda: tasks.plain(apart=True),
        "plain": lambda: tasks.plain(apart=False),
        "hebbian": tasks.hebbian,
        "unhardened": lambda: tasks.generated(0),
        "hardened": lambda: tasks.generated(options.hardening),
    }
    for name in options.methods or methods:
        turns = list(methods[name]())
        for way in turns[0]:
            for turn in turns:
                print(row(f"{name} {way}", *(f"{each:.3f}" for each in turn[way])))
            learnt, kept = np.mean([turn[way][-1] for turn in turns]), np.mean(turns[-1][way])
            print(row(f"{name} {way}", f"just learnt {learnt:.3f}", f"after all {kept:.3f}"), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["linear", "schemas"])
    parser.add_argument("suites", type=Path, nargs="*")
    parser.add_argument("--base", type=Path)
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--batch", type=int, default=16)
    parser.add_argument("--hardening", type=float, default=continuing.HARDENING)
    parser.add_argument("--methods", nargs="+")
    with TemporaryDirectory() as tempfile.tempdir:
        main(parser.parse_intermixed_args())
