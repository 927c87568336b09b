"""`review`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from veridic.cli.edge import FILE, json_option, opened, say, store_option
from veridic.cli.text import table
from veridic.errors import BadInput
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.governance.review import Feedback, Proposal, Refusals

SHOWN = 20


@click.command()
@click.option("--add", "file", type=FILE, help="Queue the feedback in this file of JSON Lines.")
@click.option(
    "--approve", multiple=True, metavar="ID", help="Let this feedback reach training, or this wording hold. Repeatable."
)
@click.option("--dismiss", multiple=True, metavar="ID", help="Turn it down, or take an approval back. Repeatable.")
@click.option("--approve-wordings", "wholesale", is_flag=True, help="Approve every wording that waits.")
@json_option
@store_option
def review(
    file: Path | None, approve: tuple[str, ...], dismiss: tuple[str, ...], wholesale: bool, as_json: bool, store: Place
) -> None:
    """Show the feedback and the wordings that wait for approval, and the refusals that are most worth teaching."""
    if sum(map(bool, (file, approve, dismiss, wholesale))) > 1:
        raise click.UsageError("Do one at a time: --add, --approve, --approve-wordings or --dismiss.")
    with opened(store, read_only=not (file or approve or dismiss or wholesale), private=True) as veridic:
        wordings = [each for each in veridic.review.wordings() if each.status == "waiting"]
        if wholesale and not (approve := tuple(each.id for each in wordings)):
            raise BadInput("No wording waits for approval. `veridic terms propose` drafts some.")
        if file:
            result: object = (queued := veridic.review.add(file))
            lines = [f"{queued.added:,} queued, {queued.repeated:,} seen before. `veridic review` lists them."]
        elif approve or dismiss:
            receipt = veridic.review.approve(*approve) if approve else veridic.review.dismiss(*dismiss)
            result, lines = {"receipt": receipt}, [f"{'Approved' if approve else 'Dismissed'}. Receipt {receipt}."]
        else:
            waiting = [each for each in veridic.review.queue() if each.status == "waiting"]
            groups = veridic.review.refusals()
            result = {"feedback": waiting, "wordings": wordings, "refusals": groups}
            proposed = [*wording_lines(wordings), ""] if wordings else []
            lines = [*feedback_lines(waiting), "", *proposed, *refusal_lines(groups)]
    say(result, "\n".join(lines), as_json)


def feedback_lines(waiting: list["Feedback"]) -> Iterator[str]:
    yield click.style(f"Feedback that waits for approval: {len(waiting):,}", bold=True)
    examples = (each.example for each in waiting)
    rows = [(each.id, each.question, ", ".join(each.answers or [each.program or "a refusal"])) for each in examples]
    yield from table(rows, ("id", "question", "should be"), widest=None) if rows else ()


def refusal_lines(groups: list["Refusals"]) -> Iterator[str]:
    yield click.style(f"Kinds of refusal: {len(groups):,}", bold=True)
    rows = [(each.count, each.wording, each.reason, each.questions[0]) for each in groups[:SHOWN]]
    yield from table(rows, ("times", "wording", "reason", "such as"), right={0}) if rows else ()


def wording_lines(waiting: list["Proposal"]) -> Iterator[str]:
    yield click.style(f"Proposed wordings that wait: {len(waiting):,}", bold=True)
    rows = [(each.id, each.lesson.wording, each.lesson.meaning, each.lesson.source) for each in waiting]
    yield from table(rows, ("id", "wording", "would mean", "from")) if rows else ()
