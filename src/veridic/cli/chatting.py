"""`chat`."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from veridic.cli.edge import FILE, is_terminal, json_option, opened, print_json, read_text, store_option
from veridic.cli.text import SHOWN_FACTS, counted, dim, echo, inert, table, table_lines
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.api.tables import Table
    from veridic.conversation.turns import Turn

SHOWN_ROWS = 50
LEAVING = ("exit", "quit")
IMPORTED = ("question", "teaching", "clarification", "help", "small_talk")


@click.command()
@click.option("--conversation", default="default", metavar="NAME", help="Go on with this one, or begin it.")
@click.option("--import", "transcript", type=FILE, help="Go through what the user said in a transcript, and stop.")
@json_option
@store_option
def chat(conversation: str, transcript: Path | None, as_json: bool, store: Place) -> None:
    """Talk with your data, a line at a time. A conversation goes on where it left off. `exit` or Ctrl-D leaves."""
    from veridic.api.chatting import Chat
    from veridic.conversation.transcripts import said_by_user

    said = said_by_user(read_text(transcript)) if transcript else typed()
    with opened(store) as veridic:
        for text in said:
            turn = Chat(veridic.desk(), handlers=IMPORTED if transcript else None).say(text, conversation)
            if as_json:
                print_json(turn.fields())
            else:
                answers = veridic.table(turn.reply) if turn.reply and turn.reply.answers[1:] else None
                echoed = [f"> {inert(text)}"] * (bool(transcript) or not is_terminal())
                echo([*echoed, *turn_lines(turn, text, answers), ""])
            sys.stdout.flush()


def typed() -> Iterator[str]:
    if is_terminal():
        with suppress(ImportError):
            import readline  # noqa: F401 (it gives `input` its line editing)
        click.echo(dim('Ask about your data. "help" says what you can do, and "exit" leaves.'), err=True)
    with suppress(EOFError, KeyboardInterrupt):
        while (text := next_line()).lower() not in LEAVING:
            if text:
                yield text


def next_line() -> str:
    """Other chats have their commands after a slash."""
    text = input("> " if is_terminal() else "").strip().lstrip("\ufeff")
    return text[1:] if text.startswith("/") and text[1:].lower() in ("help", *LEAVING) else text


def turn_lines(turn: "Turn", said: str, answers: "Table | None") -> Iterator[str]:
    """A table or a long list is set out under its reading, in place of the sentence that would run it together."""
    from msgspec.structs import replace

    from veridic.language.phrasing import MOST_SPOKEN

    reply, text = turn.reply, turn.text
    if reply and reply.question and reply.question.rstrip("?") not in said:
        yield dim(f"Read as: {inert(reply.question)}")
    set_out: list[str] = []
    if reply and answers and (len(answers.columns) > 1 or len(reply.answers) > MOST_SPOKEN):
        text = text.replace(reply.text, f"{counted(len(reply.answers), 'answer')} for {reply.reading}:")
        shown = replace(answers, rows=answers.rows[:SHOWN_ROWS])
        set_out = list(table_lines(shown) if answers.columns[1:] else map(inert, reply.answers[:SHOWN_ROWS]))
        set_out += [dim(f"and {len(reply.answers) - SHOWN_ROWS:,} more")] * (len(reply.answers) > SHOWN_ROWS)
    refused = click.style(f"Refused ({reply.reason}). ", fg="yellow") if reply and reply.reason else ""
    yield refused + click.style(inert(text), bold=True)
    yield from (f"  {each}" for each in set_out)
    yield from (f"  {number}. {inert(each)}" for number, each in enumerate(turn.options, 1))
    if reply and reply.world:
        yield dim(f"  In the world {reply.world}")
    if reply and reply.answers:
        rows = [(each.subject, each.relation, each.object, each.source) for each in reply.facts[:SHOWN_FACTS]]
        yield from [""] * bool(set_out and rows)
        yield from (dim(f"  {line}") for line in table(rows))
        if reply.fact_count > len(rows):
            yield dim(f"  and {counted(reply.fact_count - len(rows), 'more fact')}")
        yield from (f"Taken to be, in {inert(each)}" for each in reply.taken_as)
        if reply.unchecked:
            yield click.style(f"The facts could not confirm: {inert(', '.join(reply.unchecked))}", fg="yellow")
