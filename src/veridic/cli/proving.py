"""The commands that prove things: `certificate`, `verify`, `key`, `log` and `check`."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from veridic.cli.edge import FAILED, FILE, ask_passphrase, json_option, opened, print_json, read_text, store_option
from veridic.cli.text import counted, echo, inert, table
from veridic.errors import BadInput, Damaged, StoreUnavailable
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.api.veridic import Veridic


def check_destination(path: Path) -> None:
    """A certificate may take the place of another, but never of a key or of the user's data."""
    try:
        if not path.parent.is_dir():
            raise BadInput(f"{path}: there is no such folder.")
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                if b'"payloadType"' not in file.read(64):
                    raise BadInput(f"{path} exists, and is not a certificate. Name another file.")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None


def write_certificate(veridic: "Veridic", receipt: int, path: Path) -> None:
    try:
        path.write_text(veridic.certificate(receipt), "utf-8")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}. `veridic certificate {receipt} FILE` writes it elsewhere.") from None
    click.echo(f"Certificate written to {inert(str(path))}", err=True)


@click.command()
@click.argument("receipt", type=int)
@click.argument("file", type=FILE)
@store_option
def certificate(receipt: int, file: Path, store: Place) -> None:
    """Write the certificate of an earlier reply."""
    check_destination(file)
    with opened(store, read_only=True, private=True) as veridic:
        write_certificate(veridic, receipt, file)


@click.command()
@click.argument("file", type=FILE)
@click.option("--key", type=FILE, help="A file with the store's public key. Then no store is needed.")
@json_option
@store_option
def verify(file: Path, key: Path | None, as_json: bool, store: Place) -> None:
    """Check a certificate, a bundle or a backup, against the store or with only its public key."""
    from veridic.api import veridic as api

    if is_zip(file):
        verify_zip(file, key, as_json, store)
    text = read_text(file)
    if key:
        result = api.verify(text, read_text(key))
    else:
        with verifier(store) as veridic:
            result = veridic.verify(text)
    if as_json:
        print_json(result)
    elif result.ok:
        rows = [
            ("question", result.question),
            ("reading", result.reading),
            ("answers", ", ".join(result.answers) or "refused"),
        ]
        rows += [("taught", f"'{each.wording}': {each.meaning} (entry {each.number})") for each in result.taught]
        rows.append(("receipt", f"{result.receipt}, at {result.time}"))
        heading = click.style(f"Verified ({result.checked}). ", fg="green", bold=True) + result.text
        echo([heading, *(f"  {line}" for line in table((row for row in rows if row[1]), widest=200))])
    else:
        click.echo(click.style("Not verified. ", fg="red", bold=True) + inert(result.text))
    sys.exit(0 if result.ok else FAILED)


def verifier(store: Place) -> "Veridic":
    try:
        return opened(store, read_only=True)
    except StoreUnavailable as error:
        raise StoreUnavailable(f"{error} With --key PUBLIC_KEY_FILE no store is needed.") from None


def is_zip(path: Path) -> bool:
    """By its start or by its end, since either may be what was changed. An encrypted one counts."""
    from zipfile import is_zipfile

    from veridic.ledger.streams import is_encrypted

    with suppress(OSError), path.open("rb") as file:
        return path.is_file() and (is_encrypted(file) or file.read(2) == b"PK" or is_zipfile(file))
    return False


def verify_zip(file: Path, key: Path | None, as_json: bool, store: Place) -> NoReturn:
    from veridic.api.zips import verify_bundle

    ask_passphrase(file)
    if key:
        result = verify_bundle(file, read_text(key))
    else:
        with verifier(store) as veridic:
            result = verify_bundle(file, veridic.key())
    if as_json:
        print_json(result)
    else:
        what = "bundle of model" if result.checked == "model" else f"{result.checked} of brain"
        heading = f"Verified ({what} {(result.brain or '')[:12]}). " if result.ok else "Not verified. "
        click.echo(click.style(inert(heading), fg="green" if result.ok else "red", bold=True) + inert(result.text))
    sys.exit(0 if result.ok else FAILED)


@click.command()
@json_option
@store_option
def key(as_json: bool, store: Place) -> None:
    """Print the store's public key."""
    with opened(store, read_only=True) as veridic:
        if as_json:
            print_json({"key": veridic.key()})
        else:
            click.echo(veridic.key())


@click.command()
@click.option(
    "--limit",
    "-n",
    type=click.IntRange(0),
    default=20,
    show_default=True,
    help="How many of the newest entries; 0 for all.",
)
@click.option("--changes", is_flag=True, help="Leave out the replies.")
@click.option("--checkpoint", is_flag=True, help="Print a signed checkpoint, to keep somewhere else.")
@json_option
@store_option
def log(limit: int, changes: bool, checkpoint: bool, as_json: bool, store: Place) -> None:
    """Show the store's history."""
    with opened(store, read_only=True) as veridic:
        if checkpoint and as_json:
            print_json({"checkpoint": veridic.checkpoint()})
        elif checkpoint:
            sys.stdout.buffer.write(veridic.checkpoint().encode())
        elif as_json:
            print_json(veridic.log(limit or None, changes=changes))
        else:
            entries = veridic.log(limit or None, changes=changes)
            rows = ((e.receipt, e.time[:19] + "Z", e.kind, (e.snapshot or "")[:12], e.summary) for e in entries)
            echo(table(rows, ("receipt", "time", "kind", "snapshot", "summary"), widest=100, right={0}))


@click.command()
@click.option("--checkpoint", type=FILE, help="Also prove that the ledger extends this checkpoint.")
@json_option
@store_option
def check(checkpoint: Path | None, as_json: bool, store: Place) -> None:
    """Verify the whole store: the ledger, and every segment and bundle."""
    try:
        with opened(store, read_only=True) as veridic:
            checked = veridic.check(read_text(checkpoint) if checkpoint else None)
        problems, unopened = checked.problems, checked.unopened
    except Damaged as damage:
        problems, unopened = [str(damage)], 0
    if as_json:
        print_json({"ok": not problems, "problems": problems} | ({"unopened": unopened} if unopened else {}))
    elif problems:
        echo(
            [
                click.style("The store is damaged.", fg="red", bold=True),
                *(f"  {inert(problem)}" for problem in problems),
            ]
        )
    else:
        click.echo(
            click.style("The store is intact", fg="green", bold=True)
            + (", and extends the checkpoint." if checkpoint else ".")
        )
    if unopened and not as_json:
        click.echo(f"{counted(unopened, 'encrypted payload')} could not be opened without VERIDIC_PASSPHRASE.")
    sys.exit(FAILED if problems else 0)
