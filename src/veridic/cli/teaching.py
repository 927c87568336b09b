"""The commands that teach: `teach`, `confirm`, `terms` and `import-terms`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from veridic.cli.edge import json_option, opened, print_json, progress_bar, say, store_option
from veridic.cli.keeping import footer
from veridic.cli.reviewing import wording_lines
from veridic.cli.text import clipped, counted, dim, echo, inert, table
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.api.teaching import Learnt
    from veridic.api.terms import Term

SHOWN_TERMS = 20


@click.command()
@click.argument("sentence", nargs=-1, required=True)
@json_option
@store_option
def teach(sentence: tuple[str, ...], as_json: bool, store: Place) -> None:
    """Give a wording, a name or a definition in a plain sentence. It holds at once.

    \b
    boss means manager
    Bob Hale is also called Robert Hale
    a major city is a city with population over 150000
    hometown does not mean residence
    """
    with opened(store) as veridic:
        report(veridic.teach(" ".join(sentence)), as_json)


@click.command()
@click.argument("receipt", type=int)
@json_option
@store_option
def confirm(receipt: int, as_json: bool, store: Place) -> None:
    """Remember that the reply with this receipt is right."""
    with opened(store) as veridic:
        report(veridic.confirm(receipt), as_json)


@click.command()
@click.argument("wording", nargs=-1)
@click.option("--all", "retired", is_flag=True, help="List retired entries too.")
@click.option("--retire", "numbers", type=int, multiple=True, metavar="N", help="Retire this entry. Repeatable.")
@click.option("--consolidate", is_flag=True, help="Shelve the least useful episodes.")
@click.option("--model", metavar="NAME", help="For `terms propose`; else the emitter.")
@json_option
@store_option
def terms(
    wording: tuple[str, ...],
    retired: bool,
    numbers: tuple[int, ...],
    consolidate: bool,
    model: str | None,
    as_json: bool,
    store: Place,
) -> None:
    """List what was taught, explain what a wording means here, or retire entries.

    `veridic terms propose` has a model draft wordings for the schema. They wait for `review`, or for `improve`.
    """
    if model and wording != ("propose",):
        raise click.UsageError("--model is for `veridic terms propose`.")
    if sum(map(bool, (wording or retired, numbers, consolidate))) > 1:
        raise click.UsageError("Do one at a time: list or explain, --retire, or --consolidate.")
    if wording == ("propose",):
        propose(model, as_json, store)
        return
    with opened(store, read_only=not (numbers or consolidate)) as veridic:
        if numbers or consolidate:
            report(veridic.retire_terms(*numbers) if numbers else veridic.consolidate(), as_json)
            return
        found = veridic.terms(" ".join(wording) or None, retired=retired)
    if as_json:
        print_json(found)
    else:
        nothing = "That means nothing in this store." if wording else "Nothing has been taught."
        echo(listing(found) if found else [f"{nothing} `veridic teach` gives a word a meaning."])


@click.command("import-terms")
@click.argument("source", type=click.Choice(["wordnet", "wolf", "wikidata"]))
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@json_option
@store_option
def import_terms(source: str, paths: tuple[Path, ...], as_json: bool, store: Place) -> None:
    """Take wordings for the store's relations from your own copy of a thesaurus, at the lowest trust.

    \b
    wordnet FOLDER            the folder with index.noun and index.verb
    wolf FILE WORDNET_FOLDER  French words, keyed to WordNet 3.0
    wikidata FILE             properties, one JSON object a line
    """
    with opened(store) as veridic:
        report(veridic.import_terms(source, *paths), as_json)


def propose(model: str | None, as_json: bool, store: Place) -> None:
    with opened(store) as veridic, progress_bar() as progress:
        proposed = veridic.models.propose_terms(model, progress=progress)
    for failure in proposed.failures[:1]:
        click.echo(
            f"{inert(failure)} That leaves {counted(len(proposed.failures), 'part')} of the schema out.", err=True
        )
    onward = (
        "None holds yet. `veridic review --approve ID` lets one; `veridic improve` gates those that examples bear out."
    )
    lines = (
        [*wording_lines(proposed.wordings), "", onward]
        if proposed.wordings
        else ["The model drafted no wording that is new."]
    )
    say(proposed, "\n".join(lines), as_json)


def listing(found: list["Term"]) -> Iterator[str]:
    def origin(term: "Term") -> str:
        receipts = f", receipt {term.receipt}" * bool(term.receipt) + f", from reply {term.turn}" * bool(term.turn)
        return term.source + receipts + (f", {term.time[:10]}" if term.time else "")

    rows = (
        (
            term.number or "",
            term.wording,
            term.meaning,
            term.trust,
            term.status + " (clash)" * bool(term.clashes),
            origin(term),
        )
        for term in found
    )
    return table(rows, ("entry", "wording", "means", "trust", "status", "from"), widest=200, right={0, 3})


def report(learnt: "Learnt", as_json: bool) -> None:
    if as_json:
        print_json(learnt)
    else:
        echo(learnt_lines(learnt))


def warnings(term: "Term") -> Iterator[str]:
    if term.matches == 0:
        yield "Nothing fits it now."
    if term.status == "stale":
        yield "It was built on a meaning that has changed, and is not used. Teach it again."
    for clash in term.clashes:
        yield f"It {'overrules' if term.status == 'holds' else 'clashes with'} {inert(clash)}."
    if term.overruled_by:
        yield f"To let it hold: veridic terms {' '.join(f'--retire {number}' for number in term.overruled_by)}"


def learnt_lines(learnt: "Learnt") -> Iterator[str]:
    for term in learnt.terms[:SHOWN_TERMS]:
        status = "" if term.status == "holds" else f" ({term.status})"
        means, meaning = (
            ("does not mean", term.meaning.removeprefix("not ")) if term.kind == "denial" else ("means", term.meaning)
        )
        yield f"Entry {term.number}{status}: '{inert(term.wording)}' {means} {inert(meaning)}."
        if term.matches:
            yield f"  It fits {counted(term.matches, 'thing')} now."
        yield from (click.style(f"  {warning}", fg="yellow") for warning in warnings(term))
    if len(learnt.terms) > SHOWN_TERMS:
        yield dim(f"And {len(learnt.terms) - SHOWN_TERMS:,} more. `veridic terms` lists them.")
    if learnt.changed:
        yield f"This changes {counted(len(learnt.changed), 'confirmed answer')}:"
    for each in learnt.changed:
        before, after = (clipped(inert(", ".join(answers)), 60) or "refused" for answers in (each.before, each.after))
        yield f"  {inert(each.question)}\n    was: {before}\n    now: {after}"
    yield footer(learnt.receipt, learnt.snapshot) if learnt.receipt else "Nothing was changed."
