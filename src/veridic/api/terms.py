"""The lexicon as users see it: each entry with its trust, where it came from, and whether it holds."""

from collections.abc import Iterator

from msgspec import Struct

from veridic.errors import BadInput
from veridic.facts.history import History
from veridic.facts.lessons import Lesson, Trust
from veridic.language.entries import Path
from veridic.language.forms import Rank
from veridic.language.marks import WORDINGS
from veridic.reasoning.learnt.episodes import is_superseded
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Reason

ORIGINS = {
    Rank.LABEL: ("schema", Trust.CANONICAL),
    Rank.ALIAS: ("data", Trust.ALIAS),
    Rank.SYNONYM: ("vocabulary", Trust.RELATIONSHIP),
    Rank.LOOSE: ("vocabulary", Trust.RELATIONSHIP),
}


class Term(Struct, frozen=True):
    number: int | None
    """None for an entry that comes of the schema, the data or the general vocabulary."""
    kind: str
    wording: str
    meaning: str
    trust: int
    source: str
    status: str = "holds"
    """Or `overruled`, `dormant` (its meaning is gone), `stale` (built on what has changed), `shelved` or `retired`."""
    clashes: list[str] = []
    """The other meanings that the wording has been given."""
    program: str = ""
    turn: int | None = None
    receipt: int | None = None
    time: str | None = None
    overruled_by: list[int] = []
    matches: int | None = None
    """How many things a definition picks out now."""


class Terms:
    def __init__(self, pipeline: Pipeline, history: History) -> None:
        self.pipeline, self.history, self.taught = pipeline, history, pipeline.lexicon.taught
        self.steps = {lesson.number: step for step in history.steps for lesson in step.change.taught}

    def taught_ones(self, retired: bool) -> list[Term]:
        lessons = (lesson for step in self.history.steps for lesson in step.change.taught)
        own = (each for each in lessons if each.world == self.pipeline.view.world)
        return [term for term in map(self.of_lesson, own) if retired or term.status != "retired"]

    def explaining(self, wording: str) -> list[Term]:
        """All that the words mean here or were ever given to mean, the most trusted first."""
        if not isinstance(wording, str):
            raise BadInput(f"A wording is a text, and this is {type(wording).__name__}.")
        words = self.taught.words(wording)
        forms = {words, *self.taught.forms(words)}
        own = [
            each
            for each in self.taught_ones(retired=True)
            if forms & {self.taught.words(each.wording), *self.taught.forms(self.taught.words(each.wording))}
        ]
        return sorted([*own, *self.built_in(wording)], key=lambda term: -term.trust)

    def of_lesson(self, lesson: Lesson) -> Term:
        step, status = self.steps[lesson.number], self.status(lesson)
        live = self.taught.by_number.get(lesson.number) if status in ("holds", "overruled") else None
        return Term(
            lesson.number,
            lesson.kind,
            lesson.wording,
            lesson.said,
            lesson.trust,
            lesson.source + f", for {lesson.owner} alone" * bool(lesson.owner),
            status,
            self.clashes(live, status) if live else [],
            lesson.program,
            lesson.turn,
            step.receipt or None,
            step.time,
            [each.number for each in self.taught.overruling(live)] if live else [],
            self.matches(live) if live and live.program else None,
        )

    def clashes(self, lesson: Lesson, status: str) -> list[str]:
        rivals = (each for each in self.taught.called_up(self.taught.head(lesson)) if self.taught.clash(lesson, each))
        own = {relations_in(target.path) for target in lesson.targets if lesson.kind != "denial"}
        others = (each for each in self.built_in(lesson.wording) if each.meaning not in own)
        return [
            *(f"{each.said} (entry {each.number})" for each in rivals),
            *(f"{each.meaning} ({each.source})" for each in others if each.status != "holds" or status != "holds"),
        ]

    def matches(self, definition: Lesson) -> int | None:
        reply = self.pipeline.run(show(parse(definition.program).then("count")), Manifest())
        return int(reply.answers[0]) if reply.answers else 0 if reply.reason is Reason.NO_SUCH_FACT else None

    def status(self, lesson: Lesson) -> str:
        latest = self.history.latest
        if lesson.number not in latest.lessons or lesson.number in latest.shelved:
            return "shelved" if lesson.number in latest.lessons else "retired"
        if lesson.owner and lesson not in self.pipeline.lessons:
            return "holds"
        question = self.pipeline.reader.marker.mark(lesson.wording)
        if lesson.kind == "episode":
            return "stale" if self.taught.is_stale(lesson) or is_superseded(lesson, question) else "holds"
        if lesson.number not in self.taught.by_number:
            return "dormant"
        if any(each.number == lesson.number for _, each in question.lessons):
            return "holds"
        return "stale" if self.taught.is_stale(lesson) else "overruled"

    def built_in(self, wording: str) -> list[Term]:
        """The meanings that the wording has without any lesson."""
        before, now = (dict(meanings_of(wording, each)) for each in (self.pipeline.untaught, self.pipeline))
        return [
            Term(None, kind, wording, meaning, trust, source, "holds" if meaning in now else "overruled")
            for meaning, (kind, source, trust) in before.items()
        ]


def meanings_of(wording: str, pipeline: Pipeline) -> Iterator[tuple[str, tuple[str, str, int]]]:
    """Each meaning with its kind, source and trust. Of two entries for one meaning, the closer comes last."""
    question, view = pipeline.reader.marker.mark(wording), pipeline.view
    whole = [
        mark for mark in question.all(*WORDINGS, "column", "name") if mark.end - mark.start == len(question.tokens)
    ]
    senses = [mark.value for mark in whole if mark.tag != "name"]
    for entry in sorted((entry for sense in senses for entry in sense.entries), key=lambda entry: -entry.rank):
        origin = ORIGINS[Rank.LABEL if entry.form.frame == "header" else entry.rank]
        yield relations_in(entry.path), ("wording", *origin)
    for key in (key for sense in senses for key in sense.classes):
        yield f"one of {view.class_name(key)}", ("wording", *ORIGINS[Rank.LABEL])
    for term in (term for mark in whole if mark.tag == "name" for term in mark.value.things):
        yield view.name(term), ("name", "data", Trust.CANONICAL)


def relations_in(path: Path) -> str:
    return ", then ".join(name for name, _ in path)
