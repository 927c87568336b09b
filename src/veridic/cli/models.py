"""The `model` command."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from veridic.cli.decisions import conclude
from veridic.cli.edge import FILE, Commands, ask_passphrase, json_option, opened, progress_bar, say, store_option
from veridic.cli.improving import policy_option
from veridic.cli.text import inert, table
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.api.models import Listed

suite_option = click.option(
    "--suite", required=True, type=click.Path(path_type=Path), help="Tasks, or questions; `starter` is built in."
)


@click.group(cls=Commands)
def model() -> None:
    """Add, seat, gate and roll back language models. `echo` and `heuristic` are built in, as baselines."""


def setting(text: str) -> tuple[str, object]:
    name, _, value = text.partition("=")
    if not (name and value):
        raise click.BadParameter("It looks like --set temperature=1")
    try:
        return name, json.loads(value)
    except (ValueError, RecursionError):
        return name, value


@model.command()
@click.argument("name")
@click.argument("command", nargs=-1)
@click.option("--url", help="An OpenAI-compatible server, such as http://127.0.0.1:8080/v1.")
@click.option("--model", metavar="ID", help="Which of the server's models.")
@click.option("--key-env", metavar="VARIABLE", help="The environment variable that has the server's key.")
@click.option("--set", "settings", multiple=True, metavar="FIELD=JSON", help="A field of each request; null drops it.")
@click.option("--exemplars", type=FILE, help="Reply from the nearest of these training records.")
@click.option("--native", type=click.Path(path_type=Path), metavar="DIR", help="A model that `train` wrote.")
@click.option("--revise", metavar="NAME", help="Wrap this model in draft, critique, revise.")
@click.option("--revisions", default=1, show_default=True, help="How many times at most.")
@click.option("--file", type=FILE, help="The model's weights, which identify it and go into its bundle.")
@click.option("--quantised-from", metavar="NAME", help="At the gate it must keep 95% of this model's score.")
@click.option("--timeout", default=60.0, show_default=True, help="Seconds for one reply.")
@click.option("--silence", default=30.0, show_default=True, help="Seconds for which a command may write nothing.")
@json_option
@store_option
def add(name: str, settings: tuple[str, ...], as_json: bool, store: Place, **given: Any) -> None:
    """Register a model, and make the store if there is none.

    \b
    veridic model add local --url http://127.0.0.1:8080/v1 --model smol
    veridic model add mine -- python reply.py    (the prompt is on standard input)
    """
    from veridic.api.veridic import Veridic
    from veridic.ledger.homes import home_at

    def add_to(path: Place) -> "Listed":
        with Veridic.open(path) as veridic:
            return veridic.models.add(name, settings=dict(map(setting, settings)), **given)

    if not home_at(store).exists():
        with TemporaryDirectory() as trial:  # bad input must leave no store behind
            add_to(Path(trial, "store"))
    ask_passphrase(store)
    listed = add_to(store)
    say(listed, f"Model {name} is added, as {listed.id[:12]}. `veridic model check {name}` tries it.", as_json)


def listing(models: Iterable["Listed"]) -> Iterator[str]:
    def standing(each: "Listed") -> str:
        suites = (f"incumbent of {suite}" for suite in each.incumbent_of)
        return ", ".join([*each.seats, *suites, *["not allowed here"] * (not each.allowed)])

    rows = ((each.name, each.id[:12], each.kind, standing(each), each.runs) for each in models)
    return table(rows, ("model", "id", "kind", "standing", "runs"), widest=None)


@model.command("list")
@json_option
@store_option
def list_models(as_json: bool, store: Place) -> None:
    """List the models, what each runs, and where it stands."""
    with opened(store, read_only=True) as veridic:
        listed = veridic.models.list()
    say(
        listed,
        "\n".join(listing(listed)) if listed else "No model has been added. `veridic model add` adds one.",
        as_json,
    )


@model.command()
@click.argument("name")
@json_option
@store_option
def check(name: str, as_json: bool, store: Place) -> None:
    """See whether a model can be reached, and replies."""
    with opened(store, read_only=True) as veridic:
        reply = veridic.models.check(name)
    said = f"replies: {inert(reply.strip()[:200])}" if reply else "runs."
    say({"ok": True, "reply": reply}, f"Model {inert(name)} {said}", as_json)


@model.command()
@click.argument("seat", type=click.Choice(["emitter", "talk", "solver"]))
@click.argument("name")
@json_option
@store_option
def seat(seat: Any, name: str, as_json: bool, store: Place) -> None:
    """Have a model propose readings, word replies or solve word problems. `none` empties the seat."""
    holder = None if name == "none" else name
    with opened(store) as veridic:
        veridic.models.seat(seat, holder)
    say({seat: holder}, f"Model {name} has the {seat} seat." if holder else f"The {seat} seat is empty.", as_json)


@model.command()
@click.argument("name")
@suite_option
@policy_option
@json_option
@store_option
def gate(name: str, suite: Path, policy: Path | None, as_json: bool, store: Place) -> None:
    """Put a model through the gate, against the suite's incumbent."""
    with opened(store) as veridic, progress_bar() as progress:
        decision = veridic.models.gate(name, suite, policy=policy, progress=progress)
    conclude(decision, as_json, f"suite {decision.suite}")


@model.command()
@click.argument("name", required=False)
@suite_option
@json_option
@store_option
def rollback(name: str | None, suite: Path, as_json: bool, store: Place) -> None:
    """Go back to a suite's incumbent before this one, or to any model that was promoted on it."""
    with opened(store) as veridic:
        listed = veridic.models.rollback(suite, name)
    text = f"The incumbent is {listed.name}, {listed.id[:12]}." if listed else "The suite has no incumbent."
    say(listed, text, as_json)


@model.command()
@click.argument("name")
@click.argument("file", type=FILE)
@json_option
@store_option
def export(name: str, file: Path, as_json: bool, store: Place) -> None:
    """Write the bundle of a model that was promoted or archived, with its file. An id will do for the name."""
    with opened(store, read_only=True) as veridic:
        id = veridic.models.export(name, file)
    say({"id": id}, f"Model {id[:12]} written to {inert(str(file))}", as_json)


@model.command()
@click.argument("name")
@json_option
@store_option
def allow(name: str, as_json: bool, store: Place) -> None:
    """Let a model that was added elsewhere run here, as you. `model list` shows what it would run."""
    with opened(store, read_only=True) as veridic:
        listed = veridic.models.allow(name)
    say(listed, "\n".join(listing(listed)), as_json)


@model.command()
@click.argument("name")
@json_option
@store_option
def remove(name: str, as_json: bool, store: Place) -> None:
    """Forget a model, and its archived bundles. Where it was promoted, it stays."""
    with opened(store) as veridic:
        veridic.models.remove(name)
    say({"removed": name}, f"Model {name} is removed.", as_json)


@model.command()
@click.argument("source")
@click.argument("file", type=FILE)
def convert(source: str, file: Path) -> None:
    """Write a Llama-layout model, from a folder or the Hugging Face Hub, as GGUF for llama.cpp."""
    from veridic.models.converting import convert

    convert(source, file)
    click.echo(f"Written to {inert(str(file))}")
