"""`erase`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from veridic.cli.edge import is_terminal, json_option, opened, picked_world, say, store_option
from veridic.cli.text import SHOWN_FACTS, counted, dim, inert, table
from veridic.errors import BadInput
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.api.erasing import Erased


@click.command()
@click.argument("thing", required=False)
@click.option("--source", metavar="NAME", help="Every version of this source.")
@click.option("--receipt", type=int, metavar="N", help="The text of this reply.")
@click.option("--yes", is_flag=True, help="Do not ask first. Needed where there is no terminal.")
@json_option
@store_option
def erase(thing: str | None, source: str | None, receipt: int | None, yes: bool, as_json: bool, store: Place) -> None:
    """Remove a thing, a source or a receipt's text for good.

    THING is a name or a key. It goes from every snapshot, with the links to it and the receipts that name it.
    """

    def confirm(plan: "Erased") -> bool:
        click.echo("\n".join(plan_lines(plan)), err=True)
        return yes or (is_terminal() and click.confirm("This cannot be undone. Erase?", err=True))

    with opened(store) as veridic:
        result = veridic.erase(thing, source=source, receipt=receipt, confirm=confirm)
    if not result.done:
        raise BadInput("Nothing was erased." + " Add --yes to confirm." * (not is_terminal()))
    text = "Erased. Your own files, backups and certificates are as they were."
    say(result, f"{text}\n{dim(f'Receipt {result.receipt}')}", as_json)


def plan_lines(plan: "Erased") -> Iterator[str]:
    yield f"To be erased: {inert(plan.what)}" + f", in the world {plan.world}" * bool(plan.elsewhere or picked_world())
    rows = [(source, f"{counted(count, 'fact')}, over all versions") for source, count in plan.facts.items()]
    rows += [(old, f"is renamed {new}") for old, new in plan.renamed.items()]
    rows += [(f"taught entry {at}", f"'{words}'") for at, words in zip(plan.lessons, plan.wordings, strict=True)]
    rows += [("the ledger", f"the text of {counted(len(plan.replies), 'receipt')}")] if plan.replies else []
    rows += [("feedback", counted(len(plan.feedback), "item"))] if plan.feedback else []
    rows += [(f"brain {brain[:12]}", "names it, and is withdrawn") for brain in plan.brains]
    yield from (f"  {line}" for line in table(rows))
    if plan.elsewhere:
        yield f"The name stays in: {', '.join(plan.elsewhere)}. If that is the same thing, erase it there too."
    if plan.remaining:
        yield "These have the name in them, but belong to something else, and stay. Each text can be erased too:"
        yield from (f"  {line}" for line in table(([text] for text in plan.remaining[:SHOWN_FACTS]), widest=200))
        if len(plan.remaining) > SHOWN_FACTS:
            yield dim("  and more")
