"""Tasks for a bare model, and their checks. A check is on the whole reply, and scores 1 or 0."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from veridic.errors import BadInput
from veridic.ingest.decoding import text_of
from veridic.learning.examples import GENERAL, Example, Source
from veridic.learning.suites import json_lines, questions_file
from veridic.models.adapter import bare, letter_in, unfenced

STARTER = "starter"
MOST_TASKS, LONGEST_PROMPT, LONGEST_REPLY = 200_000, 200_000, 100_000
NUMBER = re.compile(r"[-+]?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.))(?:\.\d+)?", re.ASCII)
SHAPE = 'A line looks like {"prompt": "What is 2 + 2? Reply with the number.", "kind": "sums", "check": {"number": 4}}.'


class Check(Struct, frozen=True, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    exact: list[str] | str | None = None
    number: Decimal | None = None
    choice: str | None = None
    pattern: str | None = None
    json_schema: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if sum(value is not None for value in msgspec.structs.astuple(self)) != 1:
            raise ValueError(f"a check has exactly one of {', '.join(self.__struct_fields__)}")
        if self.choice is not None and not letter_in(self.choice):
            raise ValueError("a choice is one letter")
        if self.exact == []:
            raise ValueError("an exact check lists at least one text")
        if self.number is not None and not (self.number.is_finite() and abs(self.number.adjusted()) < LONGEST_REPLY):
            raise ValueError("a number is finite, and can be written out")
        self.passes("")

    @property
    def answers(self) -> list[str]:
        """Replies that pass, where the check names any."""
        named = self.exact or self.choice or ([] if self.number is None else f"{self.number:f}")
        return [named] if isinstance(named, str) else named

    def passes(self, reply: str) -> bool:
        if len(reply) > LONGEST_REPLY:
            return False
        if self.number is not None:
            number = NUMBER.fullmatch(bare(reply).replace("−", "-"))
            return bool(number and number[0].strip("+-") and Decimal(number[0].replace(",", "")) == self.number)
        if self.choice is not None:
            return letter_in(reply) == letter_in(self.choice)
        if self.pattern is not None:
            return bool(self.expression.fullmatch(reply.strip()))
        if self.json_schema is not None:
            return self.is_valid(reply)
        return (bare(reply) or reply.strip()).casefold() in {(bare(each) or each).casefold() for each in self.answers}

    @cached_property
    def expression(self) -> re.Pattern[str]:
        try:
            return re.compile(self.pattern or "")
        except (re.error, OverflowError) as error:
            raise ValueError(f"the pattern is no regular expression ({error})") from None

    @cached_property
    def is_valid(self) -> Callable[[str], bool]:
        """A `$ref` may point only within the schema, so nothing is ever fetched."""
        from jsonschema import Draft202012Validator, SchemaError, validators
        from referencing import Registry
        from referencing.exceptions import Unresolvable

        schema = self.json_schema or {}
        dialect = validators.validator_for({"$schema": str(schema.get("$schema"))}, Draft202012Validator)
        try:
            dialect.check_schema(schema)
        except SchemaError as error:
            raise ValueError(f"that is no JSON Schema ({error.message})") from None
        validator = dialect(schema, registry=Registry())

        def is_valid(reply: str) -> bool:
            try:
                with suppress(ValueError, RecursionError):
                    return validator.is_valid(msgspec.json.decode(unfenced(reply)))
            except Unresolvable as error:
                raise BadInput(f"A task's schema refers to {error.ref}, which is not within it.") from None
            return False

        return is_valid


class Task(Struct, frozen=True, omit_defaults=True):
    prompt: str
    check: Check
    kind: str = GENERAL
    id: str | int = ""
    reply: str = ""
    """A reply that passes the check. No model is shown it."""

    @property
    def example(self) -> Example:
        return Example(self.prompt, tuple(self.check.answers or filter(None, [self.reply])), kind=self.kind)


class Exemplar(Struct, frozen=True):
    """A training record: a prompt with its reply, or a question with its program, as `harvest` prints them."""

    prompt: str = ""
    reply: str = ""
    question: str = ""
    program: str = ""
    source: Source = "example"
    rejected: str | tuple[str, ...] = ()
    """Replies or programs to which this one is preferred."""

    @property
    def others(self) -> tuple[str, ...]:
        return (self.rejected,) if isinstance(self.rejected, str) else self.rejected

    @property
    def pair(self) -> tuple[str, str] | None:
        return (self.prompt, self.reply) if self.prompt and self.reply else None


def suite_file(path: Path) -> Path:
    if str(path) == STARTER and not path.is_file():
        return Path(__file__).with_name(f"{STARTER}.jsonl")
    return questions_file(path)


def records_in(path: Path, shape: str = SHAPE) -> list[tuple[str, object]]:
    """The JSON of each line, with its `file:line` for error messages."""
    lines = json_lines(text_of(path)[0].decode(), path, shape, json.loads)
    return [(f"{path.name}:{number}", record) for number, record in lines]


def has_tasks(path: Path) -> bool:
    """Whether the file holds tasks for a bare model, rather than questions."""
    text = text_of(path)[0].decode()
    with suppress(ValueError, RecursionError):
        return is_task(json.loads(text.lstrip().partition("\n")[0]))
    return '"prompt":' in text


def is_task(record: object) -> bool:
    return isinstance(record, Mapping) and ("check" in record or ("prompt" in record and "question" not in record))


def without_nulls(record: object) -> object:
    """A table that is saved as JSON has a null for each empty cell."""
    return {key: each for key, each in record.items() if each is not None} if isinstance(record, Mapping) else record


def tasks_of(records: list[tuple[str, object]]) -> list[Task]:
    """A task that is repeated counts once."""
    if len(records) > MOST_TASKS:
        raise BadInput(f"The suite has more than the limit of {MOST_TASKS:,} tasks.")
    tasks: dict[bytes, Task] = {}
    for place, record in records:
        try:
            task = msgspec.json.decode(msgspec.json.encode(without_nulls(record)), type=Task)
        except (ValueError, TypeError, RecursionError) as error:
            raise BadInput(f"{place}: {error}. {SHAPE}") from None
        if not 0 < len(task.prompt.strip()) <= LONGEST_PROMPT:
            raise BadInput(f"{place}: a prompt has from 1 to {LONGEST_PROMPT:,} characters.")
        if task.reply and not task.check.passes(task.reply):
            raise BadInput(f"{place}: the task's own reply does not pass its check.")
        tasks.setdefault(msgspec.json.encode((task.prompt, task.check)), task)
    return list(tasks.values())


def exemplars_in(path: Path) -> list[Exemplar]:
    shape = 'A line has a "prompt" and its "reply", or a "question" and its "program".'
    found = []
    for place, record in records_in(path, shape):
        try:
            found.append(msgspec.convert(without_nulls(record), Exemplar))
        except ValueError as error:
            raise BadInput(f"{place}: {error}. {shape}") from None
        if not (found[-1].pair or found[-1].question):
            raise BadInput(f"{place}: this is no training record. {shape}")
    if not (found := [each for each in found if each.pair or (each.question and each.program)]):
        raise BadInput(f"{path.name} has no training records. {shape}")
    return found
