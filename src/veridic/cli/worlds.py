"""`world`: the worlds of a store."""

import sys

import click

from veridic.cli.edge import FAILED, Commands, json_option, opened, say, store_option, world_option
from veridic.cli.text import inert, table
from veridic.ledger.places import Place


@click.group(cls=Commands)
def world() -> None:
    """Worlds keep facts apart in one store. `add --world NAME` starts one."""


@world.command("list")
@json_option
@store_option
def list_(as_json: bool, store: Place) -> None:
    """List the worlds that have facts."""
    with opened(store, read_only=True) as veridic:
        found = veridic.worlds.list()
    rows = ((each.name, f"{each.facts:,}", ", ".join(each.files)) for each in found)
    say(
        found,
        "\n".join(table(rows, ("world", "facts", "files"), right={1})) if found else "There are no facts.",
        as_json,
    )


@world.command()
@click.argument("subject")
@click.argument("relation")
@click.argument("object")
@world_option
@json_option
@store_option
def possible(subject: str, relation: str, object: str, as_json: bool, store: Place) -> None:
    """Say whether a world could hold this fact, by its relation's domain, range and cardinality."""
    with opened(store, read_only=True) as veridic:
        found = veridic.worlds.possible(subject, relation, object)
    say(found, inert(f"{'Possible' if found.possible else f'Impossible ({found.rule})'}. {found.text}"), as_json)
    sys.exit(0 if found.possible else FAILED)
