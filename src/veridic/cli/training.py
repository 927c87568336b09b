"""The `train` command."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from veridic.cli.edge import FILE, Commands, json_option, opened, progress_bar, say, store_option, world_option
from veridic.cli.improving import examples_option
from veridic.cli.text import counted, inert
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.api.tuning import Tuning
    from veridic.models.native.settings import Report

Decorator = Callable[[Any], Any]
PATH = click.Path(path_type=Path)
BASE = "A folder that `train` wrote, or a Llama-layout model of Hugging Face's, by its folder or name."


def options(*each: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(each), command)


out_option = click.option("--out", type=PATH, required=True, metavar="DIR", help="The folder to write the model to.")
seed_option = click.option("--seed", type=click.IntRange(0), default=0, metavar="N", help="Fixes every draw.")
preset_option = click.option("--preset", metavar="NAME", help="A new model: tiny (the default), small, base or 450m.")
role_option = click.option("--role", type=click.Choice(["emitter", "talk", "chat"]), help="The seat that it is for.")
rank_option = click.option("--rank", type=int, metavar="N", help="Train only an adapter, of this rank.")
records_option = click.option("--records", type=FILE, help="Prompts and replies, or a harvest; else the store's own.")
no_store = options(json_option, click.option("--store", hidden=True, expose_value=False))
in_store = options(examples_option, json_option, store_option, world_option)
loop_options = options(
    out_option,
    click.option("--steps", type=int, metavar="N", help="How long to train; else a few passes over the data."),
    click.option("--minutes", type=float, metavar="N", help="Train for this long, in place of --steps."),
    click.option("--batch", type=int, metavar="N", help="Sequences in a step."),
    click.option("--rate", type=float, metavar="X", help="The highest learning rate."),
    click.option("--optimizer", type=click.Choice(["muon", "adamw"]), help="By default Muon, with AdamW for the rest."),
    click.option("--precision", type=click.Choice(["float32", "bfloat16"]), help="By default the faster here."),
    click.option("--device", type=click.Choice(["cpu", "cuda"]), help="By default a GPU, if torch finds one."),
    seed_option,
)


@click.group(cls=Commands)
def train() -> None:
    """Train, grow and export your own small models. A run that was stopped goes on when it is given again."""


def tell(report: "Report", as_json: bool) -> None:
    from veridic.models.native.settings import leads

    if not leads():
        return
    for note in report.notes:
        click.echo(inert(note), err=True)
    text = f"Wrote {counted(report.parameters, 'parameter')} to {inert(report.folder)}, as {report.sha256[:12]}."
    if points := report.points:
        bits = f" ({report.bits_per_byte:.2f} bits a byte)" if report.bits_per_byte else ""
        text += (
            f"\nIn {counted(points[-1].step, 'step')} and {points[-1].seconds:,.0f} s, the validation loss went from "
            f"{points[0].validation:.3f} to {report.loss:.3f}{bits}. The plot is loss.png."
        )
    say(report, text, as_json)


def tune(verb: Callable[["Tuning"], Callable[..., "Report"]], as_json: bool, store: Place, **given: Any) -> None:
    """A file of records needs no store, unless its questions are to get slots."""
    from veridic.ledger.homes import home_at

    kept = store if home_at(store).exists() or not given.get("records") else None
    with opened(kept, read_only=bool(kept), private=True) as veridic, progress_bar() as progress:
        report = verb(veridic.tuning)(progress=progress, **given)
    tell(report, as_json)


@train.command()
@click.option("--text", type=PATH, multiple=True, required=True, help="A file, or a folder of texts. Repeatable.")
@preset_option
@click.option("--kind", type=click.Choice(["attention", "hybrid"]), help="The layers of a new model; else attention.")
@click.option("--ngrams", default=0, metavar="ROWS", help="Give a new model a gated n-gram memory.")
@click.option("--retrieval-head", is_flag=True, help="Have a new model score tokens by their codes.")
@click.option("--base", metavar="DIR|NAME", help=BASE)
@click.option("--tokenizer", type=FILE, help="Use this tokenizer.json, and learn none.")
@click.option("--validation", type=PATH, multiple=True, help="Validate on this; else on the end of the text.")
@loop_options
@no_store
def pretrain(as_json: bool, **given: Any) -> None:
    """Train a model to continue your text."""
    from veridic.api import training

    with progress_bar() as progress:
        report = training.pretrain(progress=progress, **given)
    tell(report, as_json)


@train.command()
@options(click.option("--base", metavar="DIR|NAME", help=BASE), preset_option, role_option, records_option)
@loop_options
@in_store
def finetune(**given: Any) -> None:
    """Train all of a model's weights on the store's harvest, or on records."""
    tune(lambda tuning: tuning.finetune, **given)


@train.command()
@click.option("--base", required=True, metavar="DIR|NAME", help=BASE)
@options(click.option("--rank", default=8, show_default=True, help="Of the adapter."), role_option, records_option)
@loop_options
@in_store
def lora(**given: Any) -> None:
    """Train a small adapter, and leave its base as it is. One base can have an adapter for each seat."""
    tune(lambda tuning: tuning.finetune, **given)


@train.command()
@click.option("--teacher", required=True, metavar="NAME", help="A registered model.")
@options(click.option("--base", metavar="DIR|NAME", help=BASE), preset_option, rank_option, role_option)
@loop_options
@in_store
def distil(**given: Any) -> None:
    """Train on those of a teacher's replies that are certified against gold answers."""
    tune(lambda tuning: tuning.finetune, **given)


@train.command()
@options(click.option("--base", required=True, metavar="DIR|NAME", help=BASE), rank_option, records_option)
@loop_options
@in_store
def dpo(**given: Any) -> None:
    """Train a model to prefer each correction to what was rejected for it."""
    tune(lambda tuning: tuning.dpo, **given)


@train.command()
@click.option("--base", required=True, metavar="DIR|NAME", help="What this wrote last, or any base to start from.")
@click.option("--rank", type=int, metavar="N", help="Of the adapters, at the start; else 8.")
@click.option("--hardening", default=0.03, metavar="X", help="The penalty on drift in earlier worlds' adapters.")
@options(records_option, loop_options, in_store)
def continual(**given: Any) -> None:
    """Teach an emitter this world's schema, without forgetting those that it has."""
    tune(lambda tuning: tuning.continual, **given)


@train.command()
@click.argument("data", type=PATH)
@click.option("--encoder", "encoders", multiple=True, metavar="DIR|NAME", help="A BERT encoder, for each proposer.")
@click.option("--problems", type=int, metavar="N", help="How many the school generates for each; 0 for no school.")
@loop_options
@no_store
def solver(as_json: bool, **given: Any) -> None:
    """Train a solver of word problems, on the worked examples in DATA. The settings are for each proposer."""
    from veridic.api import training

    with progress_bar() as progress:
        report = training.solver(progress=progress, **given)
    tell(report, as_json)


@train.command()
@click.argument("model", metavar="DIR")
@click.option("--widen", default=1, metavar="TIMES", help="Multiply its width, heads and hidden units.")
@click.option("--deepen", default=0, metavar="N", help="Add so many layers.")
@options(out_option, seed_option, no_store)
def grow(as_json: bool, **given: Any) -> None:
    """Make a larger model that computes the same function. `--base` then trains it further."""
    from veridic.api import training

    tell(training.grow(**given), as_json)


@train.command()
@click.argument("model", metavar="DIR")
@click.argument("path", metavar="FILE.gguf", type=FILE)
@click.option("--half", is_flag=True, help="Write 16-bit matrices.")
@no_store
def export(model: str, path: Path, half: bool, as_json: bool) -> None:
    """Write a model of attention layers for llama.cpp, with its lineage."""
    from veridic.api import training

    source = training.export(model, path, half=half)
    say({"file": str(path), "model": source}, f"Wrote model {source[:12]} to {inert(str(path))}.", as_json)


@train.command()
@click.argument("model", metavar="DIR")
@click.argument("prompt")
@click.option("--tokens", type=click.IntRange(1), default=100, metavar="N", help="Write at most so many.")
@click.option("--temperature", type=click.FloatRange(0, 10), default=0, metavar="X", help="At 0, always the likeliest.")
@options(seed_option, no_store)
def sample(as_json: bool, **given: Any) -> None:
    """Show what a model writes after a prompt. Nothing checks it."""
    from veridic.api import training

    text = training.sample(**given)
    say({"text": text}, inert(text, lines=True), as_json)
