"""The commands that keep brains and whole stores: `brain`, `backup` and `restore`."""

from pathlib import Path

import click

from veridic.cli.decisions import conclude
from veridic.cli.edge import (
    FILE,
    Commands,
    ask_passphrase,
    json_option,
    opened,
    progress_bar,
    read_text,
    say,
    store_option,
)
from veridic.cli.improving import policy_option
from veridic.cli.text import inert, table
from veridic.ledger.places import Place

key_option = click.option("--key", type=FILE, help="A file with the public key of the signer that you trust.")


@click.group(cls=Commands)
def brain() -> None:
    """List, move, gate and roll back brains. The first few characters of an id are enough."""


@brain.command("list")
@json_option
@store_option
def list_brains(as_json: bool, store: Place) -> None:
    """List the brains that are kept, and which is live."""
    with opened(store, read_only=True) as veridic:
        listed = veridic.brains.list()
    rows = (
        (e.id[:12], "live" * e.live, e.status, e.receipt or "", e.time[:19] + "Z" if e.time else "") for e in listed
    )
    say(listed, "\n".join(table(rows, ("brain", "", "status", "receipt", "time"), right={3})), as_json)


@brain.command()
@click.argument("id", required=False)
@json_option
@store_option
def show(id: str | None, as_json: bool, store: Place) -> None:
    """Show the card of a brain, or of the live one."""
    with opened(store, read_only=True) as veridic:
        shown = veridic.brains.show(id)
    say(shown, inert(shown.card.rstrip(), lines=True), as_json)


@brain.command()
@click.argument("id")
@click.argument("file", type=FILE)
@json_option
@store_option
def export(id: str, file: Path, as_json: bool, store: Place) -> None:
    """Write a brain's bundle. It has the examples in it, and their answers."""
    with opened(store, read_only=True) as veridic:
        id = veridic.brains.export(id, file)
    say({"id": id}, f"Brain {id[:12]} written to {inert(str(file))}", as_json)


@brain.command("import")
@click.argument("file", type=FILE)
@key_option
@json_option
@store_option
def import_brain(file: Path, key: Path | None, as_json: bool, store: Place) -> None:
    """Keep the brain in a bundle. It goes live only through `brain gate`."""
    with opened(store) as veridic:
        listed = veridic.brains.import_(file, read_text(key) if key else None)
    onward = "It is live already." if listed.live else f"`veridic brain gate {listed.id[:12]}` tries it."
    say(listed, f"Brain {listed.id[:12]} is kept. {onward}", as_json)


@brain.command()
@click.argument("id")
@click.option("--suite", type=FILE, help="Gold questions; else those held out here and in the bundle.")
@policy_option
@json_option
@store_option
def gate(id: str, suite: Path | None, policy: Path | None, as_json: bool, store: Place) -> None:
    """Put a kept brain through the gate, against the live one."""
    with opened(store) as veridic, progress_bar() as progress:
        decision = veridic.brains.gate(id, suite, policy=policy, progress=progress)
    conclude(decision, as_json)


@brain.command()
@click.argument("id", required=False)
@json_option
@store_option
def rollback(id: str | None, as_json: bool, store: Place) -> None:
    """Go back to the brain before the live one, or to any that was promoted here."""
    with opened(store) as veridic:
        listed = veridic.brains.rollback(id)
    say(listed, f"Brain {listed.id[:12]} is live.", as_json)


@click.command()
@click.argument("file", type=FILE)
@json_option
@store_option
def backup(file: Path, as_json: bool, store: Place) -> None:
    """Write the whole store as one signed file. It has the private key in it, and only the vault encrypts it."""
    with opened(store) as veridic:
        copied = veridic.backup(file)
    say(copied, f"Backed up to {inert(str(file))}, as far as receipt {copied.receipts}.", as_json)


@click.command()
@click.argument("file", type=FILE)
@key_option
@json_option
@store_option
def restore(file: Path, key: Path | None, as_json: bool, store: Place) -> None:
    """Make a store from a backup, in a new or empty folder, or in a database that has none."""
    from veridic.api import zips

    ask_passphrase(file)
    copied = zips.restore(file, store, read_text(key) if key else None)
    say(
        copied,
        f"Restored to {inert(str(store))}, as far as receipt {copied.receipts}. Its key is {copied.key}",
        as_json,
    )
