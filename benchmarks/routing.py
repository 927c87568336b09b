"""Loads each suite's `facts` as a world of one store, and counts where each suite's questions are sent."""

import sys
from collections import Counter
from pathlib import Path
from time import process_time

import click

from veridic import Veridic
from veridic.learning.suites import read_suite
from veridic.vm.manifest import Manifest

LEAST_ROUTED, LEAST_RIGHT = 0.9, 0.99
COLUMNS = ("questions", "routed", "to the right world", "answered by another")


def counted(store: Veridic, world: str, questions: list[str]) -> Counter[str]:
    counts = Counter[str]()
    for reply in store.ask_many(questions, manifest=Manifest(fetch=False)):
        is_astray = bool(reply.world) and reply.world != world
        found = (True, bool(reply.world), reply.world == world, is_astray and bool(reply.answers))
        counts.update(name for name, holds in zip(COLUMNS, found, strict=True) if holds)
    return counts


def row(name: str, counts: Counter[str]) -> str:
    return f"| {name} | {' | '.join(f'{counts[each]:,}' for each in COLUMNS)} |"


@click.command(help=__doc__)
@click.argument("suites", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--file", default="questions.jsonl", show_default=True, help="The questions in each suite's folder.")
def main(suites: tuple[Path, ...], file: str) -> None:
    total = Counter[str]()
    with Veridic.open() as store:
        for suite in suites:
            store.add(suite / "facts", world=suite.name)
        click.echo(f"| Suite | {' | '.join(COLUMNS)} |\n|---|{'---|' * len(COLUMNS)}")
        started = process_time()
        for suite in (each for each in suites if (each / file).exists()):
            total += (counts := counted(store, suite.name, [each.question for each in read_suite(suite / file)]))
            click.echo(row(suite.name, counts))
    asked = max(1, total["questions"])
    routed, right = total["routed"] / asked, total["to the right world"] / max(1, total["routed"])
    click.echo(row("all", total))
    click.echo(
        f"\n{routed:.1%} routed, {right:.1%} of those rightly; {(process_time() - started) / asked * 1e3:.1f} ms each."
    )
    sys.exit(routed < LEAST_ROUTED or right < LEAST_RIGHT)


if __name__ == "__main__":
    main()
