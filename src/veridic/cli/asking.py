"""`ask` and `run`."""

import json
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from veridic.cli import text
from veridic.cli.edge import (
    DEFAULT_STORE,
    FAILED,
    FILE,
    as_of_option,
    from_option,
    is_terminal,
    json_option,
    opened,
    print_json,
    read_text,
    store_option,
)
from veridic.cli.keeping import added
from veridic.cli.proving import check_destination, write_certificate
from veridic.cli.teaching import learnt_lines
from veridic.errors import BadInput, NoStore, StoreUnavailable
from veridic.ledger.places import Place

if TYPE_CHECKING:
    from veridic.api.veridic import Veridic
    from veridic.reasoning.replies import Reply


@dataclass(frozen=True)
class Options:
    store: Place
    sources: tuple[Path, ...]
    batch: Path | None
    as_of: str | None
    certificate: Path | None
    no_receipt: bool
    no_fetch: bool
    explain: bool
    format: str | None
    as_json: bool
    choice: int | None = None
    remember: bool = False

    @property
    def keeps(self) -> bool:
        return not (self.sources or self.no_receipt or self.as_of)

    @property
    def request(self) -> dict[str, Any]:
        from veridic.vm.manifest import Manifest

        return {"as_of": self.as_of, "explain": self.explain, "manifest": Manifest(fetch=not self.no_fetch)}

    @property
    def converses(self) -> bool:
        return is_terminal() and sys.stdout.isatty() and not (self.batch or self.as_json or self.format)


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    options = (
        from_option,
        click.option(
            "--batch",
            type=click.Path(allow_dash=True, dir_okay=False, path_type=Path),
            help="One a line, as plain text or JSON; - is standard input.",
        ),
        as_of_option,
        click.option("--certificate", type=FILE, help="Write the reply's signed certificate here."),
        click.option("--no-receipt", is_flag=True, help="Only read the store, and record nothing."),
        click.option("--no-fetch", is_flag=True, help="Use only your own facts, and ask no source."),
        click.option("--explain", is_flag=True, help="Show each step, as a tree."),
        click.option("--format", type=click.Choice(["table", "csv", "json"]), help="Print the answers in columns."),
        json_option,
        store_option,
    )
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@click.argument("question", nargs=-1)
@click.option("--choose", "choice", type=int, metavar="N", help="If it is refused, go on with the Nth suggestion.")
@click.option("--remember", is_flag=True, help="Confirm the answer, and remember what a choice supposed.")
@click.option("--model", metavar="NAME", help="Have this model propose a reading, where the grammar has none.")
@click.option("--talk", metavar="NAME", help="Have this model word the answer.")
@shared_options
def ask(question: tuple[str, ...], model: str | None, talk: str | None, **given: Any) -> None:
    """Answer a question from the facts, or refuse and say why. In a terminal, a refusal offers a choice."""
    options = Options(**given)
    if (options.choice is not None or options.remember) and options.batch:
        raise click.UsageError("--choose and --remember are for a single question.")
    if options.remember and not options.keeps:
        raise click.UsageError("--remember writes to the store: leave out --from, --no-receipt and --as-of.")
    texts = requests(" ".join(question) if question else None, "question", options)
    seats: dict[str, Any] = {"model": model, "talk": talk}
    if options.sources and (model or talk):
        with opened(options.store, read_only=True) as keeper:
            seats = {seat: keeper.models.adapter(name) for seat, name in seats.items() if name}
    respond(options, lambda v: v.ask_many(texts, **options.request, **seats), lambda: any(map(needs_no_facts, texts)))


def needs_no_facts(question: str) -> bool:
    from veridic.reasoning.problems.posing import is_plain_sum, posed_in
    from veridic.reasoning.requests import LONGEST_QUESTION

    return len(question) <= LONGEST_QUESTION and (bool(posed_in(question)) or is_plain_sum(question))


def is_arithmetic(program: str) -> bool:
    from veridic.vm.parser import parse
    from veridic.vm.refusals import Refused

    try:
        return all(node.args or node.op in ("number", "step") for node in parse(program).walk())
    except Refused:
        return False


@click.command()
@click.argument("program", required=False)
@click.option(
    "--choose",
    "choices",
    type=int,
    multiple=True,
    metavar="N",
    help="Go on from an `ask` with its Nth candidate. Repeatable.",
)
@shared_options
def run(program: str | None, choices: tuple[int, ...], **given: Any) -> None:
    """Run a program, such as one that a reply gives or suggests."""
    options = Options(**given)
    if choices and options.batch:
        raise click.UsageError("--choose is for a single program.")
    texts = requests(program, "program", options)
    if choices:
        respond(options, lambda v: iter([v.run(texts[0], choices=choices, **options.request)]), bool)
    else:
        respond(options, lambda v: v.run_many(texts, **options.request), lambda: any(map(is_arithmetic, texts)))


def requests(single: str | None, field: str, options: Options) -> list[str]:
    if (single is None) == (options.batch is None):
        raise click.UsageError(f"Give either a {field} or --batch FILE.")
    if options.certificate and (options.batch or options.sources or options.no_receipt):
        raise click.UsageError(
            "A certificate is for one reply with a receipt: leave out --batch, --from and --no-receipt."
        )
    if options.certificate:
        check_destination(options.certificate)
    if options.format in ("table", "csv") and (options.batch or options.as_json or options.explain):
        raise click.UsageError(f"--format {options.format} is for one reply: leave out --batch, --json and --explain.")
    if options.sources and options.as_of:
        raise click.UsageError("--as-of needs a store, and --from keeps none.")
    if options.batch is None:
        return [single or ""]
    lines = enumerate(read_text(options.batch).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
    return [batch_line(line.strip(), field, f"{options.batch}:{number}") for number, line in lines if line.strip()]


def batch_line(line: str, field: str, place: str) -> str:
    if not line.startswith("{"):
        return line
    try:
        value = json.loads(line).get(field)
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{place}: this line is not valid JSON ({getattr(error, 'msg', 'too large')}). Nothing was asked."
        ) from None
    if not isinstance(value, str):
        raise BadInput(f'{place}: this line has no "{field}" text. Nothing was asked.')
    return value


def store_for(options: Options, stands_alone: Callable[[], bool]) -> "Veridic":
    """What needs no facts needs no store. One is made for it only where it was named, or a certificate is wanted."""
    try:
        return opened(None) if options.sources else opened(options.store, read_only=options.no_receipt)
    except NoStore:
        if options.as_of or not stands_alone():
            raise
    is_wanted = options.certificate or options.store != Path(DEFAULT_STORE)
    return opened(options.store, create=True) if is_wanted and not options.no_receipt else opened(None)


def respond(
    options: Options, replies: Callable[["Veridic"], Iterator["Reply"]], stands_alone: Callable[[], bool]
) -> None:
    try:
        with store_for(options, stands_alone) as veridic:
            if options.sources:
                added(veridic.add, options.sources)
            for first in replies(veridic):
                reply = clarified(first, veridic, options)
                if options.certificate and reply.receipt:
                    write_certificate(veridic, reply.receipt, options.certificate)
                if not options.batch and reply.status == "refused":
                    sys.exit(FAILED)
    except StoreUnavailable as error:
        if options.no_receipt or "read-only" not in str(error):
            raise
        raise StoreUnavailable(f"{error} --no-receipt answers without writing to the store.") from None


def clarified(reply: "Reply", veridic: "Veridic", options: Options) -> "Reply":
    """Present the reply, or the one that a choice among its suggestions leads to."""
    approve: Callable[[list[str]], bool] | None = (lambda _: True) if options.remember else None
    if options.choice is not None and reply.status == "refused":
        reply = veridic.choose(reply, options.choice)
    present(reply, veridic, options)
    if reply.suggestions and options.converses and (choice := picked(len(reply.suggestions))):
        reply = veridic.choose(reply, choice)
        present(reply, veridic, options)
        approve = approve or (wanted if options.keeps and reply.question and not reply.fetched else None)
    if approve and reply.answers and (learnt := veridic.confirm(reply, approve)).terms:
        click.echo("\n".join(learnt_lines(learnt)), err=True)
    return reply


def picked(most: int) -> int:
    return int(
        click.prompt(
            "\nWhich did you mean? (0 for none)", 0, show_default=False, type=click.IntRange(0, most), err=True
        )
    )


def wanted(lessons: list[str]) -> bool:
    """The last is the question itself, which goes without saying beside a wording."""
    return click.confirm(f"\nRemember that {text.inert(' and '.join(lessons[:-1] or lessons))}?", err=True)


def present(reply: "Reply", veridic: "Veridic", options: Options) -> None:
    answered = reply.status == "answered"
    if options.format == "json" and answered:
        table = veridic.table(reply)
        print_json(reply.fields() | {"columns": table.columns, "rows": table.rows})
    elif options.as_json or options.format == "json":
        print_json(reply.fields())
    elif options.format and not answered:
        click.echo("\n".join(text.reply_lines(reply)), err=True)
    elif options.format == "csv":
        sys.stdout.buffer.write(text.as_csv(veridic.table(reply)).encode())
    elif options.format == "table":
        text.echo(text.table_lines(veridic.table(reply)))
    else:
        heading = [f"\n> {text.inert(reply.question)}"] if options.batch and reply.question else []
        in_columns = len(reply.answers) > 1 and " | " in reply.answers[0]
        text.echo([*heading, *text.reply_lines(reply, veridic.table(reply) if in_columns else None)])
