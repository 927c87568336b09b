"""What all commands share: the store option, exit statuses, and errors that become one line."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from veridic.cli.text import inert
from veridic.errors import BadInput, Damaged, Diverged, ModelFailure, VeridicError
from veridic.ledger.places import Place, place_of
from veridic.version import VERSION

if TYPE_CHECKING:
    from veridic.api.veridic import Veridic

FAILED, BAD_INPUT = 1, 2
DEFAULT_STORE = ".veridic"
LARGEST_TEXT = 256 << 20
RAW_CONTROLS = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]")
"""JSON lets these stand unescaped, but a terminal acts on them, and some readers end a line there."""

FILE = click.Path(dir_okay=False, path_type=Path)


class Located(click.Path):
    """A path, or the address of a database."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return Path(str(super().convert(place, param, ctx))) if isinstance(place := place_of(value), Path) else place


store_option = click.option(
    "--store",
    type=Located(),
    envvar="VERIDIC_STORE",
    default=DEFAULT_STORE,
    metavar="DIR",
    help="The store's folder or postgresql:// address; else VERIDIC_STORE, else ./.veridic.",
)
from_option = click.option(
    "--from",
    "sources",
    type=Located(),
    multiple=True,
    help="Use this file, folder or database, and keep no store. Repeatable.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
world_option = click.option(
    "--world",
    envvar="VERIDIC_WORLD",
    metavar="NAME",
    expose_value=False,
    callback=lambda context, _, name: context.meta.update(world=name),
    help="Keep to this world; else VERIDIC_WORLD.",
)
as_of_option = click.option("--as-of", metavar="SNAPSHOT|DATE", help="Use the facts as they were then (UTC).")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except VeridicError as error:
            click.echo(inert(str(error), lines=True), err=True)
            sys.exit(FAILED if isinstance(error, Damaged | Diverged | ModelFailure) else BAD_INPUT)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EPIPE):
                raise
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again as it exits
            if error.errno == errno.ENOSPC:
                click.echo(f"The output could not be written: {error.strerror}.", err=True)
            sys.exit(FAILED)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="veridic")
def veridic() -> None:
    """Ask your own data a question. Get an answer with its proof, or a refusal with its reason.

    Exit status: 0 done or answered; 1 refused, not promoted, or a check failed; 2 bad input, with nothing changed.
    """


def picked_world() -> str | None:
    world: str | None = click.get_current_context().meta.get("world")
    return world


def opened(store: Place | None, read_only: bool = False, private: bool = False, create: bool = False) -> "Veridic":
    """A command that writes, or reads `private` entries, needs the passphrase of a store in the vault."""
    from veridic.api.veridic import Veridic

    if store and (private or not read_only):
        ask_passphrase(store)
    return Veridic.open(store, create=create, read_only=read_only, world=picked_world() if store else None)


def ask_passphrase(path: Place) -> None:
    """For a store or a backup in the vault. What is typed goes into the variable, where child processes find it."""
    from veridic.api.vault import is_locked
    from veridic.ledger.passphrases import VARIABLE

    if is_terminal() and is_locked(path) and (typed := prompted("Passphrase", VARIABLE)):
        os.environ[VARIABLE] = typed


def prompted(label: str, *variables: str, twice: bool = False) -> str | None:
    """None where one of the variables is set, or there is no terminal."""
    if not is_terminal() or any(map(os.environ.get, variables)):
        return None
    return str(click.prompt(label, hide_input=True, confirmation_prompt=twice, err=True))


def print_json(value: object) -> None:
    import msgspec

    encoded = RAW_CONTROLS.sub(lambda found: b"\\u%04x" % ord(found[0].decode()), msgspec.json.encode(value))
    sys.stdout.buffer.write(encoded + b"\n")


def say(result: object, text: str, as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        click.echo(text)


def read_text(path: Path) -> str:
    """UTF-8, or whatever its byte-order mark says. `-` is standard input."""
    import json

    try:
        with click.open_file(str(path), "rb") as file:
            data = file.read(LARGEST_TEXT + 1)
        if len(data) > LARGEST_TEXT:
            raise BadInput(f"{path} is larger than the limit of {LARGEST_TEXT >> 20} MB.")
        return str(data, json.detect_encoding(data))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise BadInput(f"{path}:{line}: this is not UTF-8 text. Save it as UTF-8.") from None


@contextmanager
def progress_bar() -> Iterator[Callable[[str, float], None] | None]:
    """On a terminal only. It is gone again when the work is done."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Reading", total=1)
        yield lambda name, share: bar.update(task, description=inert(name), completed=min(share, 0.99))


def is_terminal() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty()
