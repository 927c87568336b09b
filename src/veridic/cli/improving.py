"""The commands of the governed loop: `improve`, `harvest` and `eval`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from veridic.cli.decisions import conclude
from veridic.cli.edge import FILE, from_option, json_option, opened, print_json, progress_bar, store_option
from veridic.cli.keeping import added
from veridic.cli.text import counted, dim, echo, inert, table
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.governance.evaluation import Evaluation, Miss, Share
    from veridic.governance.models.measuring import TaskEvaluation

examples_option = click.option("--examples", type=FILE, help="Questions with their answers: JSON Lines, or a CSV.")
seed_option = click.option("--seed", type=click.IntRange(0), default=0, help="The same seed gives the same brain.")
policy_option = click.option("--policy", type=FILE, help="The gate's thresholds; else policy.toml in the store.")


@click.command()
@examples_option
@seed_option
@click.option("--rounds", type=int, default=1, metavar="N", help="Train with N seeds, and promote only if all would.")
@click.option("--neural", is_flag=True, help="Train a small emitter too. This needs the extra `train`.")
@click.option("--steps", type=int, metavar="N", help="How long the emitter is trained; else by the number of records.")
@policy_option
@json_option
@store_option
def improve(examples: Path | None, as_json: bool, store: Place, **given: Any) -> None:
    """Train a brain on examples and confirmed replies. It goes live only if the gate finds it better."""
    with opened(store) as veridic, progress_bar() as progress:
        decision = veridic.improve(examples, progress=progress, **given)
    conclude(decision, as_json)


@click.command()
@examples_option
@seed_option
@store_option
def harvest(examples: Path | None, seed: int, store: Place) -> None:
    """Print the records that a round would train on, as JSON Lines."""
    from msgspec import to_builtins

    with opened(store, read_only=True, private=True) as veridic:
        for record in veridic.harvest(examples, seed=seed):
            print_json(to_builtins(record) | {"source": record.source, "weight": record.weight})


@click.command("eval")
@click.argument("suite", type=click.Path(path_type=Path))
@click.option("--brain", metavar="ID", help="Measure this brain, in place of the live one.")
@click.option("--model", metavar="NAME", help="On tasks, measure this model. On questions, have it as the emitter.")
@click.option("--show", type=click.Choice(["wrong", "refused"]), help="List those questions too.")
@from_option
@json_option
@store_option
def evaluate(
    suite: Path,
    brain: str | None,
    model: str | None,
    show: str | None,
    sources: tuple[Path, ...],
    as_json: bool,
    store: Place,
) -> None:
    """Count what is right, wrong and refused on a suite of questions with gold answers, or of tasks for a model.

    `veridic eval starter --model NAME` runs the tasks that are built in.
    """
    if model and (brain or sources):
        raise click.UsageError("--model goes with the store and its live brain: leave out --brain and --from.")
    with opened(None) if sources else opened(store, read_only=True) as veridic:
        if sources:
            added(veridic.add, sources)
        with progress_bar() as progress:
            report = (
                veridic.models.evaluate(model, suite, progress=progress)
                if model
                else veridic.evaluate(suite, brain=brain, progress=progress)
            )
    if as_json:
        print_json(report)
    else:
        echo([*miss_lines([each for each in report.misses if each.verdict == show]), *report_lines(report)])


def miss_lines(misses: list["Miss"]) -> Iterator[str]:
    if misses:
        rows = (
            (each.question, "a refusal" if each.gold is None else ", ".join(each.gold), each.text) for each in misses
        )
        yield from table(rows, ("question", "gold", "reply"))
        yield ""


def share(part: "Share") -> str:
    return f"{part.count / part.of:.1%} ({part.interval[0]:.1%} to {part.interval[1]:.1%})" if part.of else "none"


def report_lines(report: "Evaluation | TaskEvaluation") -> Iterator[str]:
    from veridic.governance.evaluation import Evaluation

    shown = [*report.capabilities * (len(report.capabilities) > 1), report.total]
    rows = ((each.kind, f"{each.questions:,}", *map(share, (each.right, each.wrong, each.refused))) for each in shown)
    yield from table(rows, ("capability", "questions", "right", "wrong", "refused"), right={1, 2, 3, 4})
    yield ""
    times = ", ".join(f"{name} {value:g} ms" for name, value in report.milliseconds.items())
    if isinstance(report, Evaluation):
        yield from figure_lines(report, times)
        return
    yield from table([("Latency", times), ("Score", f"{report.score:,} of {report.total.questions:,}")], widest=None)
    yield from islice((inert(each.text) for each in report.misses if each.verdict == "refused"), 1)
    yield dim(f"Model {report.model}, {report.id[:12]}. Intervals are at 95%. A task with no reply counts as refused.")


def figure_lines(report: "Evaluation", times: str) -> Iterator[str]:
    figures = [("Precision", f"{share(report.precision)} of {counted(report.precision.of, 'answer')}")]
    for band in report.calibration:
        basis = f"{band.basis}, at {band.confidence:.0%}" if band.confidence else band.basis
        figures.append((f"  {basis}", f"{share(band.right)} of {band.right.of:,}"))
    figures.append(("Stability", f"{share(report.stability)} of {counted(report.stability.of, 'rewording')}"))
    if report.fitting_reasons.of:
        figures.append(("Fitting reasons", f"{share(report.fitting_reasons)} of {report.fitting_reasons.of:,}"))
    yield from table([*figures, ("Latency", times), ("Score", f"{report.score:,}")], widest=None)
    yield dim(f"Brain {report.brain[:12]}. Intervals are at 95%. To refuse what has no answer is right.")
