"""Putting tasks to a bare model, and counting what passes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from time import perf_counter

from msgspec import Struct

from veridic.errors import ModelFailure
from veridic.governance.evaluation import ALL, Capability, Miss, capabilities, capability, milliseconds, misses
from veridic.governance.models.tasks import Task
from veridic.governance.scoring import Tried
from veridic.learning.progress import Progress, watched
from veridic.models.adapter import Prompt, without_secrets
from veridic.models.guarding import Guarded
from veridic.reasoning.replies import Reply

CONSTANTS, KEPT_TEXT = 20, 2000


class TaskEvaluation(Struct, frozen=True):
    """A task that failed its check is `wrong`, and one that got no reply is `refused`."""

    model: str
    id: str
    total: Capability
    capabilities: list[Capability]
    score: int
    milliseconds: dict[str, float]
    misses: list[Miss]


def attempted(task: Task, model: Guarded | None) -> Tried:
    """With no model, nothing passes."""
    started = perf_counter()
    try:
        said = model.generate(Prompt(task.prompt)).strip() if model else None
    except ModelFailure as failure:
        return Tried(task.example, "refused", None, perf_counter() - started, str(failure))
    seconds, text = perf_counter() - started, without_secrets(said or "")[:KEPT_TEXT]
    reply = Reply(status="answered", question=task.prompt, text=text, snapshot="", brain="")
    if said is None:
        return Tried(task.example, "refused", reply, seconds)
    return Tried(task.example, "right" if task.check.passes(said) else "wrong", reply, seconds)


def attempts(tasks: Sequence[Task], model: Guarded | None, progress: Progress) -> list[Tried]:
    return [attempted(each, model) for each in watched(tasks, progress, f"Asking {model and model.name}", 0, 1)]


def measured(tasks: Sequence[Task], model: Guarded, progress: Progress) -> TaskEvaluation:
    every = attempts(tasks, model, progress)
    total = capability(ALL, every)
    return TaskEvaluation(
        model.name, model.identity, total, capabilities(every), total.right.count, milliseconds(every), misses(every)
    )


def trivially_passed(tasks: Sequence[Task], replies: Iterable[str]) -> list[bool]:
    """By an echo, or by the best constant among the commonest answers and the commonest of these replies."""
    answers = (answer for task in tasks for answer in task.example.answers or ())
    constants = {text for some in (answers, replies) for text, _ in Counter(some).most_common(CONSTANTS)}
    runs = [[task.check.passes(text) for task in tasks] for text in sorted(constants)]
    return max([[task.check.passes(task.prompt) for task in tasks], *runs], key=sum)
