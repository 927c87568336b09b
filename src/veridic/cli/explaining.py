"""`schema`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from veridic.cli.edge import as_of_option, from_option, json_option, opened, print_json, store_option
from veridic.cli.keeping import added, footer
from veridic.cli.text import counted, dim, echo, inert, table
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.api.schemas import RelationReport, Schema, TableReport

WIDEST = 44


@click.command()
@from_option
@as_of_option
@json_option
@store_option
def schema(sources: tuple[Path, ...], as_of: str | None, as_json: bool, store: Place) -> None:
    """Show the sources, tables and relations, and how each was understood."""
    with opened(None) if sources else opened(store, read_only=True) as veridic:
        if sources:
            added(veridic.add, sources)
        found = veridic.schema(as_of=as_of)
    if as_json:
        print_json(found)
    else:
        echo(schema_lines(found))


def schema_lines(found: "Schema") -> Iterator[str]:
    sources = ((each.name, f"{each.facts:,}", each.added[:19] + "Z") for each in found.sources)
    yield from table(sources, ("source", "facts", "added"), right={1})
    for each in found.tables:
        yield ""
        yield from table_lines(each, [relation for relation in found.relations if relation.table == each.name])
    if found.classes:
        yield ""
        yield from table(((each.name, f"{each.things:,}") for each in found.classes), ("class", "things"), right={1})
    if rows := [triple_row(each) for each in found.relations if not each.table]:
        yield ""
        yield from table(rows, ("relation", "joins", "facts", "some wordings", "example"), WIDEST, right={2})
    yield ""
    if found.tables:
        yield "To correct a table, put a veridic.toml beside its file and add the file again. See docs/tables.md."
    yield footer(None, found.snapshot)


def table_lines(found: "TableReport", columns: list["RelationReport"]) -> Iterator[str]:
    labels = {each.name: each.column for each in columns}
    sources = ", ".join(found.sources)
    parts = [
        f"{counted(found.rows, 'thing')} that {sources} describes"
        if found.implied
        else f"{counted(found.rows, 'row')} of {sources}"
    ]
    parts += [f"key {labels[found.key]}"] if found.key else []
    parts += [f"named by {' + '.join(labels[name] for name in found.named_by)}"] if found.named_by else []
    yield click.style(inert(found.name), bold=True) + inert(f": {'; '.join(parts)}")
    rows = [
        (
            each.name,
            holds(each),
            f"{each.facts:,}",
            each.label * (each.label != each.column),
            each.example.object if each.example else "",
        )
        for each in columns
    ]
    if rows:
        yield from (
            f"  {line}" for line in table(rows, ("relation", "holds", "facts", "read as", "example"), WIDEST, {2})
        )
    yield from (dim(f"  Note: {inert(note)}") for note in found.notes)


def holds(relation: "RelationReport") -> str:
    if relation.target:
        return f"{'several of' if relation.joins else 'one of'} {relation.target}"
    return with_unit(relation.kind, relation.unit)


def with_unit(kind: str, unit: str) -> str:
    return f"{kind} ({unit})" if unit else kind


def triple_row(each: "RelationReport") -> tuple[str, ...]:
    joins = f"{' '.join(each.subjects) or 'thing'} -> {with_unit(' '.join(each.objects) or each.kind, each.unit)}"
    example = f"{each.example.subject}: {each.example.object}" if each.example else ""
    return each.name, joins, f"{each.facts:,}", ", ".join(each.wordings[:4]), example
