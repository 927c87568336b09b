"""The trunk: its speed beside the Llama of `transformers`, what its kinds learn in equal time, and its decoding.

python benchmarks/training.py speed TEXT VALIDATION [--steps N] [--precision float32|bfloat16] [--presets NAME...]
python benchmarks/training.py kinds TEXT VALIDATION [--seconds N]
python benchmarks/training.py decoding TEXT VALIDATION
"""

import argparse
from math import log
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import torch
from msgspec.structs import replace

from figures import row
from veridic.learning.progress import unwatched
from veridic.models import hub
from veridic.models.native.files import Model, load
from veridic.models.native.forward import Forward, State
from veridic.models.native.settings import Report, Settings
from veridic.models.native.shapes import PRESETS, Shape
from veridic.training.corpora import Corpus, corpus_of, pieces_of
from veridic.training.growing import grown
from veridic.training.loop import schedule
from veridic.training.pretraining import Pretraining, pretrain
from veridic.training.starts import untrained

PEERS_RATES = (1e-3, 3e-3)


def new(shape: Shape, corpus: Corpus) -> Model:
    return untrained(shape, pieces_of(corpus.training), 0)


def trained(start: Model, corpus: Corpus, settings: Settings) -> tuple[Model, Report]:
    with TemporaryDirectory() as folder:
        report = pretrain(start, corpus, settings, Path(folder), unwatched)
        return load(folder), report


def peer(start: Model, corpus: Corpus, settings: Settings) -> tuple[float, float]:
    """Its validation loss and its seconds, on the same batches and schedule, with fused AdamW."""
    from transformers import LlamaConfig, LlamaForCausalLM

    torch.manual_seed(0)
    sizes = {theirs: getattr(start.card.shape, ours) for ours, theirs in hub.SETTINGS.items()}
    model, task = LlamaForCausalLM(LlamaConfig(**sizes, use_cache=False)), Pretraining(start, corpus, settings, Path())
    optimizer = torch.optim.AdamW(model.parameters(), settings.rate, (0.9, 0.95), weight_decay=0.1, fused=True)

    def loss(tokens: torch.Tensor) -> torch.Tensor:
        with torch.autocast("cpu", enabled=settings.precision == "bfloat16"):
            return model(tokens[:, :-1], labels=tokens[:, :-1], shift_labels=tokens[:, 1:].contiguous()).loss

    task.trunk.loss, started = loss, perf_counter()
    for step in range(settings.steps):
        optimizer.param_groups[0]["lr"] = settings.rate * schedule((step + 0.5) / settings.steps)
        task.loss(step).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
    seconds = perf_counter() - started
    with torch.no_grad():
        return task.validation(), seconds


def speed(corpus: Corpus, options: argparse.Namespace) -> None:
    """The peer has the better of two learning rates, and the lesser of its two times. Veridic gets half of that."""
    print(row("Preset", "Tokens a second", "`transformers`", "Ratio", "Its loss", "Veridic's, in half the time"))
    for preset in options.presets:
        start, settings = new(PRESETS[preset], corpus), Settings(precision=options.precision, device="cpu")
        runs = [peer(start, corpus, replace(settings, steps=options.steps, rate=rate)) for rate in PEERS_RATES]
        loss, seconds = map(min, zip(*runs, strict=True))
        report = trained(start, corpus, replace(settings, minutes=seconds / 120))[1]
        tokens, last = 8 * start.card.shape.context, report.points[-1]
        ours, theirs = tokens * last.step / last.seconds, tokens * options.steps / seconds
        figures = f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}", f"{loss:.3f} in {seconds:.0f} s"
        print(row(preset, *figures, f"{report.loss:.3f} in {last.seconds:.0f} s"), flush=True)


def kinds(corpus: Corpus, options: argparse.Namespace) -> None:
    """The grown model spends a third of its time at half the width."""
    tiny, settings = PRESETS["tiny"], Settings(minutes=options.seconds / 60)
    narrow = new(replace(tiny, width=64, heads=2, kv_heads=2, hidden=192), corpus)
    early = trained(narrow, corpus, replace(settings, minutes=settings.minutes / 3))[0]
    starts = {
        "attention": (new(tiny, corpus), settings),
        "hybrid": (new(replace(tiny, kind="hybrid"), corpus), settings),
        "grown": (grown(early, 2, 0, 0), replace(settings, minutes=settings.minutes * 2 / 3)),
        "n-gram layer": (new(replace(tiny, ngrams=2048), corpus), settings),
        "retrieval head": (new(replace(tiny, retrieves=True), corpus), settings),
    }
    for name, (start, own) in starts.items():
        model, report = trained(start, corpus, own)
        task, size = Pretraining(model, corpus, own, Path()), sum(len(each.encode()) for each in corpus.validation)
        with torch.no_grad():
            bits = task.validation(most=len(task.held)) * (len(task.held) - 1) / size / log(2)
        print(row(name, f"{report.parameters:,}", report.points[-1].step, f"{bits:.3f}"), flush=True)


def decoding(corpus: Corpus, options: argparse.Namespace) -> None:
    """The median time for one more token, after so many."""
    for kind in ("attention", "hybrid"):
        forward, state, times = Forward(new(replace(PRESETS["tiny"], kind=kind), corpus)), State(), []
        for length in (256, 1024, 8192):
            state, taken = forward.read([1] * (length - state.position), state)[1], []
            for _ in range(500):
                started = perf_counter()
                forward.logits(forward.read([1], state)[0])
                taken.append(perf_counter() - started)
            times.append(f"{length:,}: {median(taken) * 1000:.2f} ms")
        print(row(kind, *times))


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (speed, kinds, decoding)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("text", type=Path)
    parser.add_argument("validation", type=Path)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=45)
    parser.add_argument("--precision", default="float32")
    parser.add_argument("--presets", nargs="+", default=["tiny", "small"])
    options = parser.parse_args()
    jobs[options.job](corpus_of([options.text], [options.validation]), options)
