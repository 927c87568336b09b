"""Running the candidate and the incumbent on the same gold questions, on one pinned snapshot."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from veridic.brains.brain import Brain, read_brain
from veridic.facts.history import Snapshot
from veridic.facts.view import View
from veridic.governance.scoring import Ask, Tried, asking, tried
from veridic.governance.withholding import withheld
from veridic.learning.examples import Example, key_of
from veridic.learning.gold import is_right
from veridic.learning.harvest import answers_of
from veridic.learning.progress import Progress, watched
from veridic.models.guarding import Guarded
from veridic.reasoning.pipeline import Pipeline


class Entrant(Struct, frozen=True):
    """What the gate is told of a candidate."""

    id: str = ""
    trained_on: frozenset[str] = frozenset()
    """The keys of the questions that it has seen."""
    promotable: bool = True


class Contestant(Entrant, frozen=True, kw_only=True):
    serve: Callable[[View], Ask]


class Pair(Struct, frozen=True):
    example: Example
    incumbent: Tried
    candidate: Tried


def contestant(
    brain: Brain,
    suite: Sequence[Example],
    records: Sequence[Example] = (),
    emitter: Guarded | None = None,
    suggesting: bool = False,
) -> Contestant:
    """It runs from the bytes that would be served. Neither side is helped by the episodes of the questions asked."""
    served, asked = read_brain(brain.content, lambda: brain.weights), {each.key for each in suite}

    def serve(view: View) -> Ask:
        taught = [each for each in view.lessons if each.kind != "episode" or key_of(each.wording) not in asked]
        return asking(Pipeline(view, served, taught), emitter, suggesting)

    return Contestant(brain.id, frozenset(each.key for each in records), serve=serve)


def contest(
    incumbent: Contestant,
    candidate: Contestant,
    suite: Sequence[Example],
    view: View,
    snapshot: Snapshot,
    progress: Progress,
) -> list[Pair]:
    judge = Pipeline(view, taught=())
    gold = list(pairs(incumbent, candidate, watched(suite, progress, "Asking held-out questions", 0, 0.8), judge))
    gold = [replace(each, example=with_program(each)) for each in gold]
    lacking = withheld([each.example for each in gold], judge, snapshot)
    asked = watched(lacking.cases, progress, "Asking with facts withheld", 0.8, 1)
    answers = {each.example.question: each.example for each in gold}
    refusals = pairs(incumbent, candidate, asked, lacking.pipeline) if lacking.cases else ()
    return gold + [
        each for each in refusals if not is_still_answered(each, answers[each.example.question], lacking.pipeline)
    ]


def pairs(incumbent: Contestant, candidate: Contestant, suite: Iterator[Example], judge: Pipeline) -> Iterator[Pair]:
    asks = incumbent.serve(judge.view), candidate.serve(judge.view)
    return (Pair(each, *(replayed(tried(each, ask), judge) for ask in asks)) for each in suite)


def replayed(result: Tried, judge: Pipeline) -> Tried:
    """An answer that its own program does not give is wrong, whatever the gold says."""
    if result.verdict == "refused" and result.reply and result.reply.suggestions:
        answers = answers_of(result.reply.suggestions[0].program, judge)
        return replace(result, suggested=bool(answers) and is_right(answers, result.example))
    return replace(result, verdict="wrong") if result.answers and not is_proved(result, judge) else result


def is_proved(result: Tried, judge: Pipeline) -> bool:
    program = result.reply and result.reply.program
    return bool(program) and sorted(answers_of(program or "", judge)) == sorted(result.answers)


def with_program(pair: Pair) -> Example:
    right = (each.reply.program for each in (pair.incumbent, pair.candidate) if each.verdict == "right" and each.reply)
    return replace(pair.example, program=pair.example.program or next(filter(None, right), ""))


def is_still_answered(pair: Pair, gold: Example, judge: Pipeline) -> bool:
    """Other facts, which were not withheld, may give the gold answers too."""
    return any(is_right(each.answers, gold) and is_proved(each, judge) for each in (pair.incumbent, pair.candidate))
