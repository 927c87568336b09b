"""Times Veridic beside its peers, and prints a Markdown table.

A ratio under 1 means that Veridic took less time. A question has two figures: in English / given its program.
"""

from compileall import compile_dir
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click

import graphs
import scale
import tables
import veridic
from engines import Missing
from features import features
from figures import HEADING
from ledgers import ledgers
from plots import plot
from replicas import shared
from rounds import rounds
from scans import hamming
from seats import seated
from serving import served
from starts import starts

JOBS = (
    *("load", "scans", "growth", "hops", "served", "features"),
    *("triples", "starts", "csv", "aggregates", "ledger", "rounds", "seated", "shared", "hamming"),
)


@click.command(help=__doc__)
@click.argument("jobs", nargs=-1, type=click.Choice(JOBS))
@click.option("--runs", default=3, show_default=True, help="Most figures are the best of at least so many.")
@click.option("--rows", default=1_000_000, show_default=True, help="Of the CSV.")
@click.option("--facts", default=5_500_000, show_default=True, help="Of the large graph.")
@click.option("--plot", "picture", type=click.Path(dir_okay=False, path_type=Path), help="Draw the targets, as SVG.")
@click.option(
    "--metaqa",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder with facts/facts.tsv.gz and chains.jsonl, in place of the generated films.",
)
def main(jobs: tuple[str, ...], runs: int, rows: int, facts: int, picture: Path | None, metaqa: Path | None) -> None:
    compile_dir(Path(veridic.__file__).parent, quiet=1)  # as an install does
    click.echo(HEADING)
    with TemporaryDirectory() as name:
        folder, taken = Path(name), []
        large = scale.Large(folder, facts)
        figures = {
            "load": scale.loads(large, runs),
            "scans": scale.scans(large, runs),
            "growth": scale.growth(large, runs),
            "served": served(folder, metaqa),
            "features": features(folder, min(runs, 2), facts // 10),
            "triples": graphs.loads(folder, runs),
            "hops": graphs.hops(folder, runs, metaqa),
            "starts": starts(folder, runs),
            "csv": tables.loads(folder, runs, rows),
            "aggregates": tables.aggregates(folder, runs, rows),
            "ledger": ledgers(folder, runs),
            "rounds": rounds(folder),
            "seated": seated(folder, runs),
            "shared": shared(folder, runs),
            "hamming": hamming(),
        }
        for job in jobs or JOBS:
            start = perf_counter()
            try:
                for figure in figures[job]:
                    click.echo(figure)
                    taken.append(figure)
            except Missing as missing:
                click.echo(f"{job} was skipped: {missing}", err=True)
            click.echo(f"{job} took {perf_counter() - start:.0f} s", err=True)
    if picture:
        picture.write_text(plot(taken), "utf-8")


if __name__ == "__main__":
    main()
