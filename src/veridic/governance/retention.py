"""Retention as a capability: each schema that an emitter learns leaves tasks, on which the gate then holds it."""

from collections.abc import Sequence
from pathlib import Path

from veridic.facts.view import View
from veridic.governance.models import tasks
from veridic.governance.models.tasks import Check, Task
from veridic.learning.examples import as_lines, key_of
from veridic.models.native.files import Array, write_whole
from veridic.models.native.settings import Pair, leads
from veridic.vectors.words import word_table

FILE, HELD_OUT, MOST_HELD_OUT = "retention.jsonl", 8, 200


def schema_of(view: View) -> tuple[str, Array]:
    """Its name and its context. The name changes with its words, since many stores have a world called main."""
    words = sorted({*view.tables, *view.relations})
    return f"{view.world}-{key_of(' '.join(words))[:6]}", word_table().context(words)


def split(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Those to learn, and those for the gate."""
    keys = sorted({key_of(each.prompt) for each in pairs})
    held = set(keys[: min(MOST_HELD_OUT, len(keys) // HELD_OUT)])
    kept = {key_of(each.prompt): each for each in pairs if key_of(each.prompt) in held}
    return [each for each in pairs if key_of(each.prompt) not in held], list(kept.values())


def write_suite(name: str, held: Sequence[Pair], base: Path, out: Path) -> None:
    """With the tasks of all the schemas that came before."""
    earlier, kind = tasks.tasks_of(tasks.records_in(base / FILE)) if (base / FILE).exists() else [], f"retention {name}"
    own = [Task(prompt=each.prompt, kind=kind, check=Check(exact=[each.reply])) for each in held]
    if leads():
        write_whole(out / FILE, as_lines([*(each for each in earlier if each.kind != kind), *own]))
