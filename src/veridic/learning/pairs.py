"""What a neural model is taught for each seat: prompts with slots in them, and replies that the host vouches for."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random

from msgspec.structs import replace

from veridic.errors import ModelFailure
from veridic.learning.attempts import yields
from veridic.learning.examples import Example
from veridic.learning.progress import Progress, watched
from veridic.models.guarding import Guarded
from veridic.models.native.settings import Pair
from veridic.reasoning.emitting.briefing import Briefing
from veridic.reasoning.emitting.emitter import program_in
from veridic.reasoning.emitting.slots import Slots
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.requests import LONGEST_QUESTION
from veridic.reasoning.talking import Talker, Telling
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Refused

COPIES, DROPPED = 5, 0.15


def slots_of(record: Example, pipeline: Pipeline) -> Slots:
    return Slots(pipeline.reader.marker.mark(record.question[:LONGEST_QUESTION]), pipeline.view)


def written(program: str, slots: Slots) -> str | None:
    with suppress(Refused):
        return slots.written(parse(program))
    return None


def readings(records: Iterable[Example], pipeline: Pipeline) -> Iterator[Pair]:
    """A record whose program names something that its question does not is left out."""
    for each in (each for each in records if each.program):
        slots = slots_of(each, pipeline)
        if reply := written(each.program, slots):
            rejected = dict.fromkeys(written(program, slots) for program in each.rejected)
            others = tuple(program for program in rejected if program and program != reply)
            yield Pair(slots.asked, reply, others, each.weight, "" if each.source == "synthetic" else each.key)


def certified(records: Sequence[Example], teacher: Guarded, pipeline: Pipeline, progress: Progress) -> Iterator[Pair]:
    """The teacher's drafts that the verifier passes, and that the VM runs to the gold answers."""
    for each in watched([each for each in records if each.answers], progress, "Asking the teacher", 0, 1):
        slots = slots_of(each, pipeline)
        with suppress(Refused, ModelFailure, RecursionError):
            draft = slots.parsed(program_in(teacher.generate(Briefing(slots, pipeline, Manifest()).prompt())))
            if any(yields(program, each, pipeline) for program in slots.filled(draft, Manifest())):
                yield Pair(slots.asked, show(draft), weight=each.weight, key=each.key)


def tellings(records: Sequence[Example], teacher: Guarded, pipeline: Pipeline, progress: Progress) -> Iterator[Pair]:
    """The teacher's templates that read back as the program which gave the gold answers."""
    talker = Talker(teacher)
    for each in watched([each for each in records if each.program], progress, "Asking the teacher", 0, 1):
        with suppress(Refused, ModelFailure):
            telling = Telling(parse(each.program), pipeline, Manifest())
            for statement in filter(telling.can_be_worded, telling.statements()):
                plain = telling.plain(statement)
                sound = (line for line in talker.templates((plain,)) if telling.holds(line, statement, plain))
                yield from (Pair(plain, line) for line in list(sound)[:1])


def varied(pairs: Iterable[Pair], seed: int) -> Iterator[Pair]:
    """Each pair and, for an example, copies with words left out or put in. No one word can then be leant on."""
    pairs, random = list(pairs), Random(seed)
    words = [word for each in pairs for word in each.prompt.partition("\n")[0].split() if word.isalpha()]
    for pair in pairs:
        yield pair
        question, end, rest = pair.prompt.partition("\n")
        for _ in range(COPIES if pair.key and words else 0):
            kept = [word for word in question.split() if not word.isalpha() or random.random() > DROPPED]
            for _ in range(random.randrange(3)):
                kept.insert(random.randint(0, len(kept)), random.choice(words)[:: random.choice((1, -1))])
            yield replace(pair, prompt=" ".join(kept) + end + rest)
