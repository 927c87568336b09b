"""Output for people. Whatever comes from the data is printed as inert text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from veridic.reasoning.replies import Event, Reply

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
SHOWN_FACTS = 8
WIDEST_CELL = 60


def inert(text: str, lines: bool = False) -> str:
    """With no character that a terminal would act on."""
    return CONTROLS.sub(lambda found: "\n" if lines and found[0] == "\n" else repr(found[0])[1:-1], text)


def dim(text: str) -> str:
    return click.style(text, dim=True)


def clipped(text: str, width: int = WIDEST_CELL) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def table(rows: Iterable[Sequence[object]], header: Sequence[str] = (), widest: int = WIDEST_CELL) -> Iterator[str]:
    cells = [[clipped(inert(str(cell)), widest) for cell in row] for row in ([header] if header else []) + list(rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for at, row in enumerate(cells):
        line = "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        yield dim(line) if header and not at else line


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def reply_lines(reply: "Reply") -> Iterator[str]:
    if reply.status == "refused":
        yield click.style(f"Refused ({reply.reason}). ", fg="yellow", bold=True) + inert(reply.text)
        if reply.suggestions:
            yield "\nYou could run one of these:"
        for number, suggestion in enumerate(reply.suggestions, 1):
            yield f"  {number}. {inert(suggestion.reading)}\n     {dim(inert(suggestion.program))}"
    else:
        yield from answer_lines(reply)
    if reply.receipt:
        yield dim(f"Receipt {reply.receipt}, snapshot {reply.snapshot[:12]}")
    if reply.events:
        yield ""
        yield from tree(reply.events, None)


def answer_lines(reply: "Reply") -> Iterator[str]:
    from veridic.language.phrasing import MOST_SPOKEN

    yield click.style(inert(reply.text), bold=True)
    if len(reply.answers) > MOST_SPOKEN:
        yield from (f"  - {inert(answer)}" for answer in reply.answers)
    yield ""
    rows = [(fact.subject, fact.relation, fact.object, fact.source) for fact in reply.facts[:SHOWN_FACTS]]
    yield from (f"  {line}" for line in table(rows))
    if reply.fact_count > len(rows):
        yield dim(f"  and {counted(reply.fact_count - len(rows), 'more fact')}")
    if rows:
        yield ""
    if reply.unchecked:
        yield click.style(f"The facts could not confirm: {inert(', '.join(reply.unchecked))}", fg="yellow")
    yield dim(f"Program: {inert(reply.program or '', lines=True)}")


def tree(events: list["Event"], parent: int | None, indent: str = "") -> Iterator[str]:
    children = [event for event in events if event.parent == parent]
    for event in children:
        branch, below = ("", "") if parent is None else ("└─ ", "   ") if event is children[-1] else ("├─ ", "│  ")
        yield f"{indent}{branch}{dim(event.kind)} {inert(event.text)}"
        yield from tree(events, event.id, indent + below)


def echo(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines))
