"""Sources that come as bytes and not as paths: files that were sent, and facts that were said."""

import csv
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import repeat
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import IO

from msgspec.structs import replace

from veridic.errors import BadInput
from veridic.facts.adding import Added, Source, Tying, add, placed
from veridic.facts.drafts import Draft
from veridic.facts.indexing import positions
from veridic.facts.layouts import Tie
from veridic.facts.relations import Relation
from veridic.facts.segments import Segment, Sheet
from veridic.facts.store import Store
from veridic.facts.view import Scope, View, adder_of
from veridic.schema.sources import sources, ties

LONGEST_NAME = 200
REMEMBERED = "remembered.csv"


@contextmanager
def scratch() -> Iterator[Path]:
    """No message names it."""
    with TemporaryDirectory() as folder:
        try:
            yield Path(folder)
        except BadInput as error:
            raise BadInput(str(error).replace(folder + os.sep, "")) from None


def tying(store: Store, prefix: str = "") -> Tying:
    """A user's sheets may be tied to the store's own, but have no say in how any other's are tied or named.

    `prefix` is that of the sources being added.
    """

    def ties_apart(sheets: Sequence[Sheet], segments: Sequence[Segment]) -> tuple[Tie, ...]:
        batches, by_adder = store.history.batches, defaultdict(list)
        for sheet in sheets:
            by_adder[adder_of(batches[sheet.batch].source) if sheet.batch in batches else prefix].append(sheet)
        common = by_adder.pop("", [])
        found = list(ties(common, segments)) if common else []
        guests = {(tie.source.batch, tie.source.sheet, tie.source.things) for tie in found if tie.kind != "link"}
        for own in by_adder.values():
            numbers = {sheet.batch for sheet in own}
            for tie in ties([*common, *own], segments):
                if (
                    tie.source.batch in numbers
                    and (tie.target.batch, tie.target.sheet, tie.target.things) not in guests
                ):
                    found.append(tie if tie.kind == "link" or tie.target.batch in numbers else replace(tie, label=""))
        return tuple(found)

    return ties_apart


def add_upload(
    turn: Callable[[], AbstractContextManager[Store]], world: str, prefix: str, name: str, content: IO[bytes]
) -> Added:
    """The name only labels the bytes, and says their format. It replaces the source that has it.

    It is read before the turn is taken, so that no question waits for that.
    """
    if (
        not (0 < len(name.encode(errors="replace")) <= LONGEST_NAME and name.isprintable())
        or {*name} & {*"/\\:"}
        or name[0] in ".@"
    ):
        raise BadInput("A file's name is a plain one, such as staff.csv, with no folder. Nothing was added.")
    with scratch() as folder:
        with (folder / name).open("wb") as file:
            copyfileobj(content, file)
        (found,), _ = sources([folder / name])
        source = replace(found, name=prefix + name, path=None, read=[found.read()].pop, by_name=True)
        with turn() as store:
            return add(store, [source], tying(store, prefix), world=world)


def add_said(store: Store, world: str, prefix: str, fact: tuple[str, str, str]) -> Added:
    """All that one user has said is one source. Its new version is made within the writer's turn."""
    name = prefix + REMEMBERED

    def read() -> Draft:
        view = store.view(scope=Scope(sources=frozenset([placed(name, world)]), world=world))
        rows = [row for relation in view.relations.values() for row in rows_of(relation, view)]
        with scratch() as folder:
            with (folder / REMEMBERED).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("subject", "relation", "object"), *rows, fact])
            return sources([folder / REMEMBERED])[0][0].read()

    source = Source(name, None, os.urandom(32).hex(), read, by_name=True, afresh=True)
    return add(store, [source], tying(store, prefix), world=world)


def rows_of(relation: Relation, view: View) -> Iterator[tuple[str, str, str]]:
    """By their keys, as they were written."""
    for part in relation.parts:
        at = positions(part.everything(), part.length)
        yield from zip(view.keys(part.subjects(at)), repeat(relation.key), view.keys(part.objects(at)))
