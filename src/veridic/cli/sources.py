"""`source`: where missing facts may be fetched."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from veridic.cli.edge import Commands, json_option, opened, progress_bar, say, store_option, world_option
from veridic.cli.text import dim, inert, table
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.sources.specs import SourceKind

SENT = "When your facts fall short, names from questions and from your facts are sent to {}."
contact_option = click.option("--contact", help="An email address or a URL, sent in the User-Agent.")
hours_option = click.option("--keep", "hours_kept", type=float, metavar="HOURS", help="How long what it says is kept.")
untrusted_option = click.option("--untrusted", is_flag=True, help="Speak its facts only once another source agrees.")


@click.group(cls=Commands)
def source() -> None:
    """Where missing facts may be fetched. There is none until you add one."""


@source.group(cls=Commands)
def add() -> None:
    """Add a source to a world. It makes the store if there is none, and sends nothing yet."""


def adding(command: Callable[..., None]) -> click.Command:
    for option in (
        store_option,
        json_option,
        world_option,
        click.option("--name", help="What its citations begin with."),
    ):
        command = option(command)
    return add.command()(command)


def enrol(
    kind: "SourceKind", location: str | Path | None, store: Place, as_json: bool, untrusted: bool = False, **rest: Any
) -> None:
    from veridic.api.sources import located

    located(kind, location, rest.get("contact"))  # before a store is made for it
    with opened(store, create=kind != "model") as veridic, progress_bar() as progress:
        added = veridic.sources.add(kind, location, trusted=not untrusted, progress=progress, **rest)
    lines = [f"The source {added.name} was added.", *added.notes]
    lines += [] if kind in ("text", "dump") else [SENT.format(added.location)]
    lines += [] if added.trusted else ["What it says is spoken only once an independent source agrees."]
    say(added, "\n".join([*map(inert, lines), dim(f"Receipt {added.receipt}")]), as_json)


@adding
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@untrusted_option
def text(path: Path, **given: Any) -> None:
    """Documents: a folder, one file, or JSON Lines with `title` and `text`. Nothing leaves the machine."""
    enrol("text", path, **given)


@adding
@click.option("--url", help="The api.php of a mirror, or of another Wikibase with Wikidata's properties.")
@click.option(
    "--dump", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A JSON dump, in place of the API."
)
@click.option("--properties", type=click.Path(exists=True, dir_okay=False), help="More properties, as JSON Lines.")
@contact_option
@hours_option
@untrusted_option
def wikidata(url: str | None, dump: Path | None, **given: Any) -> None:
    """Wikidata: live, or from a dump."""
    if dump and (url or given["properties"]):
        raise click.UsageError("--dump takes the place of --url and --properties.")
    enrol("dump" if dump else "wikidata", dump or url, **given)


@adding
@click.argument("url")
@contact_option
@hours_option
@untrusted_option
def sparql(url: str, **given: Any) -> None:
    """Any SPARQL 1.1 endpoint."""
    enrol("sparql", url, **given)


@adding
@click.argument("model")
@hours_option
def model(model: str, **given: Any) -> None:
    """A model from `veridic model add`. It is never trusted."""
    enrol("model", model, **given)


@source.command("list")
@json_option
@store_option
def list_(as_json: bool, store: Place) -> None:
    """List the sources."""
    with opened(store, read_only=True) as veridic:
        found = veridic.sources.list()
    rows = ((each.name, each.kind, each.world, "yes" if each.trusted else "no", each.location) for each in found)
    lines = table(rows, ("name", "kind", "world", "trusted", "location"), widest=None)
    say(found, "\n".join(lines) if found else "There are no sources. `veridic source add` adds one.", as_json)


@source.command()
@click.argument("name")
@json_option
@store_option
def remove(name: str, as_json: bool, store: Place) -> None:
    """Remove a source, and retire the facts that came from it."""
    with opened(store) as veridic:
        removed = veridic.sources.remove(name)
    say(
        removed,
        f"The source {inert(name)} was removed, and its facts retired.\n{dim(f'Receipt {removed.receipt}')}",
        as_json,
    )


@source.command()
@click.argument("name")
@json_option
@store_option
def refresh(name: str, as_json: bool, store: Place) -> None:
    """Retire a source's facts and forget what it said, so that it is asked again."""
    with opened(store) as veridic, progress_bar() as progress:
        fresh = veridic.sources.refresh(name, progress)
    say(fresh, f"The source {inert(name)} will be asked afresh.\n{dim(f'Receipt {fresh.receipt}')}", as_json)


@source.command()
@click.option(
    "--limit", "-n", type=click.IntRange(0), default=20, show_default=True, help="How many of the newest; 0 for all."
)
@json_option
@store_option
def log(limit: int, as_json: bool, store: Place) -> None:
    """Show what became of each claim: accepted, duplicate, contradiction, ill-typed or latent."""
    with opened(store, read_only=True, private=True) as veridic:
        found = veridic.sources.admissions(limit or None)
    rows = ((e.receipt, e.verdict, e.subject, e.relation, e.object, e.source, e.cause or e.quote) for e in found)
    lines = table(rows, ("receipt", "verdict", "subject", "relation", "object", "source", "why"), right={0})
    say(found, "\n".join(lines) if found else "No source has made a claim yet.", as_json)
