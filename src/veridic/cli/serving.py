"""`serve`, `mcp` and `user`."""

from typing import TYPE_CHECKING, Any

import click

from veridic.cli.edge import Commands, ask_passphrase, json_option, opened, picked_world, say, store_option
from veridic.cli.text import table
from veridic.ledger.places import Place, spelled

if TYPE_CHECKING:
    from veridic.api.desks import Desk
    from veridic.api.users import User


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any that is free."
)
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs a token.")
@click.option("--allow-host", "allowed_hosts", multiple=True, metavar="NAME", help="Another name for it. Repeatable.")
@click.option("--workers", type=click.IntRange(1, 256), default=1, show_default=True, help="Processes.")
@click.option(
    "--rate",
    type=click.FloatRange(0.001, 1e9),
    default=2000,
    show_default=True,
    help="Requests a second, for each user.",
)
@click.option("--conversations", type=click.IntRange(1), default=1024, show_default=True, help="Live, for each user.")
@click.option("--upload-megabytes", type=click.IntRange(1), default=256, show_default=True, help="Of one file.")
@store_option
def serve(port: int, workers: int, store: Place, **given: Any) -> None:
    """Serve the control panel, the HTTP routes and OpenAI-compatible chat. Makes the store if there is none.

    Where VERIDIC_TOKEN is set, or the store has users, every request needs a bearer token.
    """
    from veridic.server.serving import serve
    from veridic.server.settings import Settings

    ask_passphrase(store)
    serve(
        Settings(spelled(store), world=picked_world(), **given),
        port,
        workers,
        lambda url: click.echo(f"Serving at {url}", err=True),
    )


@click.command()
@click.option("--user", metavar="NAME", help="Give the agent only what this user may read.")
@store_option
def mcp(user: str | None, store: Place) -> None:
    """Serve read-only tools to an agent, by the Model Context Protocol on standard input and output."""
    from veridic.server.tools import tools

    with opened(store) as veridic:

        def desk() -> "Desk":
            return veridic.desk(None if user is None else veridic.users.named(user))

        desk().worlds()  # an unknown user or world shows at once
        tools(desk).run()


@click.group(cls=Commands)
def user() -> None:
    """Say who may use the server, and for what."""


@user.command()
@click.argument("name")
@click.option("--source", "sources", multiple=True, metavar="NAME", help="Only these sources. Repeatable.")
@click.option("--relation", "relations", multiple=True, metavar="NAME", help="Only these relations. Repeatable.")
@click.option("--teach", "may_teach", is_flag=True, help="They may teach wordings, for themselves.")
@click.option("--add", "may_add", is_flag=True, help="They may add files and facts.")
@click.option("--admin", is_flag=True, help="They may do everything, and see the ledger and the brains.")
@json_option
@store_option
def add(
    name: str, sources: tuple[str, ...], relations: tuple[str, ...], as_json: bool, store: Place, **given: bool
) -> None:
    """Print a new token for a user. It is shown only now, and any earlier one of theirs ends."""
    with opened(store) as veridic:
        token = veridic.users.add(name, sources=sources or None, relations=relations or None, **given)
    say({"name": name, "token": token}, token, as_json)


def rights(user: "User") -> str:
    return "administer" if user.admin else ", ".join(["read", *["teach"] * user.may_teach, *["add"] * user.may_add])


@user.command("list")
@json_option
@store_option
def list_users(as_json: bool, store: Place) -> None:
    """List the users and their grants."""
    with opened(store, read_only=True, private=True) as veridic:
        users = veridic.users.list()
    rows = (
        (e.name, rights(e), *(", ".join(each) if each is not None else "all" for each in (e.sources, e.relations)))
        for e in users
    )
    say(
        users,
        "\n".join(table(rows, ("user", "may", "sources", "relations"))) if users else "There are no users.",
        as_json,
    )


@user.command()
@click.argument("name")
@json_option
@store_option
def remove(name: str, as_json: bool, store: Place) -> None:
    """End a user's token at once."""
    with opened(store) as veridic:
        veridic.users.remove(name)
    say({"removed": name}, f"{name} is removed.", as_json)
