"""The commands that keep the facts: `add`, `retire` and `compact`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

import click

from veridic.cli.edge import Located, ask_passphrase, json_option, opened, picked_world, progress_bar, say, store_option
from veridic.cli.text import SHOWN_FACTS, counted, dim, inert, table
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.facts.adding import Added, SourceReport


def added(add: Callable[..., "Added"], paths: Sequence[Place]) -> "Added":
    with progress_bar() as progress:
        result = add(*paths, progress=progress)
    for note in (*result.notes, *(note for source in result.sources for note in source.notes)):
        click.echo(inert(note, lines=True), err=True)
    return result


def change_in(source: "SourceReport") -> str:
    if source.added == source.facts and not source.retired:
        return f"{counted(source.facts, 'fact')} added"
    changes = f"{source.added:,} added, {source.retired:,} retired" if source.added or source.retired else "unchanged"
    return f"{counted(source.facts, 'fact')}: {changes}"


def footer(receipt: int | None, snapshot: str) -> str:
    return dim(f"Receipt {receipt}, snapshot {snapshot[:12]}" if receipt else f"Snapshot {snapshot[:12]}")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=Located(exists=True))
@click.option("--skip-bad-rows", is_flag=True, help="Load the other rows, and list those that were skipped.")
@click.option("--readmit", is_flag=True, help="Take in a file even though it says what was erased.")
@json_option
@store_option
def add(paths: tuple[Place, ...], skip_bad_rows: bool, readmit: bool, as_json: bool, store: Place) -> None:
    """Take in files, folders or a postgresql:// database. A changed one retires what it no longer says.

    With `--world auto` they go to the world that they fit, or else start a new one.
    """
    from veridic.api.veridic import add_to

    ask_passphrase(store)
    result = added(partial(add_to, store, world=picked_world(), skip_bad_rows=skip_bad_rows, readmit=readmit), paths)
    rows = table((source.source, change_in(source)) for source in result.sources)
    world = [f"In the world {inert(result.world)}."] * bool(picked_world())
    say(result, "\n".join([*rows, *world, footer(result.receipt, result.snapshot)]), as_json)


@click.command()
@click.argument("subject", required=False)
@click.argument("relation", required=False)
@click.argument("object", required=False)
@click.option("--source", metavar="NAME", help="Only this source's facts; alone, the whole source.")
@json_option
@store_option
def retire(
    subject: str | None, relation: str | None, object: str | None, source: str | None, as_json: bool, store: Place
) -> None:
    """Retire the facts that match. Earlier snapshots keep them."""
    with opened(store) as veridic:
        result = veridic.retire(subject, relation, object, source=source)
    rows = table((fact.subject, fact.relation, fact.object, fact.source) for fact in result.facts[:SHOWN_FACTS])
    lines = [f"{counted(result.fact_count, 'fact')} retired.", *(f"  {row}" for row in rows)]
    say(result, "\n".join([*lines, footer(result.receipt, result.snapshot)]), as_json)


@click.command()
@json_option
@store_option
def compact(as_json: bool, store: Place) -> None:
    """Merge all segments into one. No fact and no snapshot changes."""
    with opened(store) as veridic:
        receipt = veridic.compact()
    say({"receipt": receipt}, f"Merged. Receipt {receipt}." if receipt else "There is nothing to merge.", as_json)
