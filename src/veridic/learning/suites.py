"""Reading suites, examples and feedback: JSON Lines, or a table of questions and answers."""

import json
from collections.abc import Callable, Iterator
from io import StringIO
from pathlib import Path
from typing import Any

import msgspec

from veridic.errors import BadInput
from veridic.ingest.decoding import text_of
from veridic.ingest.files import Format, format_of
from veridic.learning.examples import Example
from veridic.reasoning.requests import LONGEST_QUESTION

MOST_EXAMPLES = 200_000
FIELDS = ("question", "answers", "optional", "kind", "id", "reasons", "from", "program")
SHAPE = 'A line looks like {"question": "Who runs Acme?", "answers": ["Ada Park"]}, with null for a refusal.'


def questions_file(path: Path) -> Path:
    """A folder stands for the `questions.jsonl` in it."""
    return path / "questions.jsonl" if path.is_dir() else path


def read_suite(path: Path) -> list[Example]:
    path = questions_file(path)
    text = text_of(path)[0].decode()
    in_table = format_of(path) is Format.DELIMITED and not text.lstrip().startswith("{")
    examples: list[Example] = []
    for line, fields in table_rows(text, path) if in_table else json_lines(text, path):
        if len(examples) == MOST_EXAMPLES:
            raise BadInput(f"{path.name} has more than the limit of {MOST_EXAMPLES:,} questions.")
        examples.append(example_of(fields, f"{path.name}:{line}"))
    if not examples:
        raise BadInput(f"{path.name} has no questions. {SHAPE}")
    return examples


def as_written(line: str) -> object:
    """Numbers are kept as text."""
    return json.loads(line, parse_int=str, parse_float=str)


def json_lines(
    text: str, path: Path, shape: str = SHAPE, read: Callable[[str], object] = as_written
) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield number, read(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise BadInput(f"{path.name}:{number}: this line is not valid JSON ({cause}). {shape}") from None


def table_rows(text: str, path: Path) -> Iterator[tuple[int, object]]:
    """A question has a row for each of its answers. A blank answer is a refusal."""
    rows = list(rows_in(text, path))
    at = next((at for at, (_, cells) in enumerate(rows) if "question" in map(heading, cells)), None)
    header = ["question", "answer"] if at is None else list(map(heading, rows[at][1]))
    if len(header) == 2:
        header[1 - header.index("question")] = "answer"
    found: dict[str, tuple[int, dict[str, Any]]] = {}
    for line, cells in rows[0 if at is None else at + 1 :]:
        row = dict(zip(header, cells, strict=False))
        if any(cells[len(header) :]) or not row.keys() >= {"question", "answer"}:
            cause = f"this row has {len(cells)} cells, and needs a question and an answer"
            raise BadInput(f"{path.name}:{line}: {cause}. A comma within a cell needs quotes.")
        given = {name: row[name] for name in ("question", "kind", "id") if row.get(name)}
        _, fields = found.setdefault(row["question"], (line, {**given, "answers": []}))
        if row["answer"]:
            fields["answers"].append(row["answer"])
    return iter(found.values())


def heading(cell: str) -> str:
    return cell.casefold().removesuffix("s")


def rows_in(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not blank, each with its line."""
    import csv

    from veridic.ingest.delimited import separator_of

    text = text.removeprefix(text.partition("\n")[0]) if text.startswith("sep=") else text
    separator = separator_of(text.encode() + b"\n", b",").decode()
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        yield from ((reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip())
    except csv.Error as error:
        raise BadInput(f"{path.name}:{reader.line_num}: {error}. Check its quote marks.") from None


def example_of(given: object, place: str) -> Example:
    if isinstance(given, dict) and "prompt" in given and "question" not in given:
        raise BadInput(
            f"{place}: this is a task for a language model, and no question. `eval --model NAME` runs those."
        )
    if not isinstance(given, dict) or "question" not in given or given.keys().isdisjoint(("answers", "program")):
        raise BadInput(f'{place}: this line needs a "question" and its "answers". {SHAPE}')
    fields: dict[str, Any] = {name: given[name] for name in FIELDS if given.get(name) is not None}
    for name in fields.keys() & {"answers", "optional"}:
        fields[name] = list(map(as_text, fields[name] if isinstance(fields[name], list | tuple) else [fields[name]]))
    try:
        example = msgspec.json.decode(
            msgspec.json.encode(fields | {"answers": fields.get("answers") or None}), type=Example
        )
    except (ValueError, TypeError, RecursionError) as error:
        raise BadInput(f"{place}: {error}. {SHAPE}") from None
    if not 0 < len(example.question.strip()) <= LONGEST_QUESTION:
        raise BadInput(f"{place}: a question has from 1 to {LONGEST_QUESTION:,} characters.")
    return example


def as_text(answer: object) -> object:
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    return str(answer) if isinstance(answer, int | float) else answer
