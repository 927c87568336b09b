"""Output for people. Whatever comes from the data is printed as inert text."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from io import StringIO
from typing import TYPE_CHECKING
from unicodedata import combining, east_asian_width

import click

if TYPE_CHECKING:
    from veridic.api.tables import Table
    from veridic.reasoning.replies import Event, Reply

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@－＝＋＠])', re.MULTILINE)
"""Where a formula could begin. In many countries a spreadsheet also starts a cell after a semicolon."""
SHOWN_FACTS = 8
WIDEST_CELL = 60


def inert(text: str, lines: bool = False) -> str:
    """With no character that a terminal would act on."""
    return CONTROLS.sub(lambda found: "\n" if lines and found[0] == "\n" else repr(found[0])[1:-1], text)


def dim(text: str) -> str:
    return click.style(text, dim=True)


def clipped(text: str, widest: int | None) -> str:
    return text if widest is None or len(text) <= widest else text[: widest - 1] + "…"


def width(text: str) -> int:
    """How many of a terminal's cells it takes."""
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(letter) in "WF") for letter in text if not combining(letter))


def table(
    rows: Iterable[Sequence[object]],
    header: Sequence[str] = (),
    widest: int | None = WIDEST_CELL,
    right: Container[int] = (),
) -> Iterator[str]:
    """`right` has the columns that are set flush right."""
    cells = [[clipped(inert(str(cell)), widest) for cell in row] for row in ([header] if header else []) + list(rows)]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]
    for at, row in enumerate(cells):
        gaps = (" " * (full - width(cell)) for cell, full in zip(row, widths, strict=True))
        padded = (gap + row[place] if place in right else row[place] + gap for place, gap in enumerate(gaps))
        line = "  ".join(padded).rstrip()
        yield dim(line) if header and not at else line


def numeric(answers: "Table") -> set[int]:
    return {place for place, kind in enumerate(answers.kinds) if kind == "number"}


def table_lines(answers: "Table") -> Iterator[str]:
    return table(answers.rows, answers.columns, None, numeric(answers))


def as_csv(answers: "Table") -> str:
    """A text that a spreadsheet would take for a formula gets the apostrophe that marks it as text there."""
    import csv

    def guarded(cell: str) -> str:
        return FORMULA.sub(r"\1'", inert(cell, lines=True))

    numbers, file = numeric(answers), StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(guarded, answers.columns))
    writer.writerows([cell if at in numbers else guarded(cell) for at, cell in enumerate(row)] for row in answers.rows)
    return file.getvalue()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def reply_lines(reply: "Reply", columns: "Table | None" = None) -> Iterator[str]:
    if reply.status == "refused":
        yield click.style(f"Refused ({reply.reason}). ", fg="yellow", bold=True) + inert(reply.text)
        if reply.suggestions:
            yield "\nYou could run one of these:"
        for number, suggestion in enumerate(reply.suggestions, 1):
            yield f"  {number}. {inert(suggestion.reading)}\n     {dim(inert(suggestion.program))}"
    else:
        yield from answer_lines(reply, columns)
    if reply.receipt:
        yield dim(
            f"Receipt {reply.receipt}, snapshot {reply.snapshot[:12]}" + f", world {reply.world}" * bool(reply.world)
        )
    if reply.events:
        yield ""
        yield from tree(reply.events, None)


def answer_lines(reply: "Reply", columns: "Table | None") -> Iterator[str]:
    from veridic.language.phrasing import MOST_SPOKEN

    if not reply.talk and (columns or len(reply.answers) > MOST_SPOKEN):
        yield click.style(f"{counted(len(reply.answers), 'answer')} for {inert(reply.reading or '')}:", bold=True)
        yield from (f"  {line}" for line in (table_lines(columns) if columns else map(inert, reply.answers)))
    else:
        yield click.style(inert(reply.text), bold=True)
    yield ""
    rows = [(fact.subject, fact.relation, fact.object, fact.source) for fact in reply.facts[:SHOWN_FACTS]]
    yield from (f"  {line}" for line in table(rows))
    if reply.fact_count > len(rows):
        yield dim(f"  and {counted(reply.fact_count - len(rows), 'more fact')}")
    if rows:
        yield ""
    if reply.unchecked:
        yield click.style(f"The facts could not confirm: {inert(', '.join(reply.unchecked))}", fg="yellow")
    yield from (f"Taken to be, in {inert(each)}" for each in reply.taken_as)
    yield from (dim(f"Taught (entry {t.number}): '{inert(t.wording)}' means {inert(t.meaning)}") for t in reply.taught)
    yield from (dim(f"Learnt from examples: {inert(each)}") for each in reply.induced)
    yield from (
        dim(f"{job} by the model {inert(by)}")
        for job, by in (("Proposed", reply.emitter), ("Worded", reply.talk))
        if by
    )
    yield dim(f"Program: {inert(reply.program or '', lines=True)}")


def tree(events: list["Event"], parent: int | None, indent: str = "") -> Iterator[str]:
    children = [event for event in events if event.parent == parent]
    for event in children:
        branch, below = ("", "") if parent is None else ("└─ ", "   ") if event is children[-1] else ("├─ ", "│  ")
        yield f"{indent}{branch}{dim(event.kind)} {inert(event.text)}"
        yield from tree(events, event.id, indent + below)


def echo(lines: Iterable[str]) -> None:
    click.echo("\n".join(lines))
