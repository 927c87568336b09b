"""What all commands share: the store option, exit statuses, and errors that become one line."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from veridic.cli.text import inert
from veridic.errors import BadInput, Damaged, VeridicError
from veridic.version import VERSION

if TYPE_CHECKING:
    from veridic.api.veridic import Veridic

FAILED, BAD_INPUT = 1, 2
LARGEST_TEXT = 256 << 20

FILE = click.Path(dir_okay=False, path_type=Path)
store_option = click.option(
    "--store",
    type=click.Path(path_type=Path),
    envvar="VERIDIC_STORE",
    default=".veridic",
    metavar="DIR",
    help="The store's folder; else VERIDIC_STORE, else ./.veridic.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
as_of_option = click.option("--as-of", metavar="SNAPSHOT|DATE", help="Use the facts as they were then (UTC).")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except VeridicError as error:
            click.echo(inert(str(error), lines=True), err=True)
            sys.exit(FAILED if isinstance(error, Damaged) else BAD_INPUT)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="veridic")
def veridic() -> None:
    """Ask your own data a question. Get an answer with its proof, or a refusal with its reason.

    Exit status: 0 done or answered; 1 refused, or a check failed; 2 bad input, with nothing changed.
    """


def opened(store: Path | None, create: bool = False, read_only: bool = False) -> "Veridic":
    from veridic.api.veridic import Veridic

    return Veridic.open(store, create=create, read_only=read_only)


def print_json(value: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")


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
