"""The lexicon as users see it: each entry with its trust, where it came from, and whether it holds."""

from collections.abc import Iterator

from msgspec import Struct

from veridic.facts.history import History
from veridic.facts.lessons import Lesson, Trust
from veridic.language.entries import Entry
from veridic.language.marks import WORDINGS
from veridic.language.vocabulary import Rank
from veridic.reasoning.pipeline import Pipeline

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
    """Or `overruled`, `dormant` (what it means is not in the facts now), `shelved` or `retired`."""
    clashes: list[str] = []
    """The other meanings that the wording has been given."""
    program: str = ""
    turn: int | None = None
    receipt: int | None = None
    time: str | None = None


class Terms:
    def __init__(self, pipeline: Pipeline, history: History) -> None:
        self.pipeline, self.history, self.taught = pipeline, history, pipeline.lexicon.taught
        self.steps = {lesson.number: step for step in history.steps for lesson in step.change.taught}

    def taught_ones(self, retired: bool) -> list[Term]:
        lessons = (lesson for step in self.history.steps for lesson in step.change.taught)
        return [term for term in map(self.of_lesson, lessons) if retired or term.status != "retired"]

    def explaining(self, wording: str) -> list[Term]:
        """All that the words mean here or were ever given to mean, the most trusted first."""
        words = self.taught.words(wording)
        forms = {words, *self.taught.forms(words)}
        own = [
            each
            for each in self.taught_ones(retired=True)
            if forms & {self.taught.words(each.wording), *self.taught.forms(self.taught.words(each.wording))}
        ]
        return sorted([*own, *self.built_in(wording)], key=lambda term: -term.trust)

    def of_lesson(self, lesson: Lesson) -> Term:
        step, status, clashes = self.steps[lesson.number], self.status(lesson), list[str]()
        if status in ("holds", "overruled") and lesson.kind != "episode":
            rivals = self.taught.called_up(self.taught.words(lesson.wording))
            clashes = [
                f"{each.said} (entry {each.number})"
                for each in rivals
                if self.taught.clash(self.taught.by_number[lesson.number], each)
            ]
            clashes += [
                f"{each.meaning} ({each.source})"
                for each in self.built_in(lesson.wording)
                if each.status != "holds" or status != "holds"
            ]
        return Term(
            lesson.number,
            lesson.kind,
            lesson.wording,
            lesson.said,
            lesson.trust,
            lesson.source,
            status,
            clashes,
            lesson.program,
            lesson.turn,
            step.receipt or None,
            step.time,
        )

    def status(self, lesson: Lesson) -> str:
        latest = self.history.latest
        if lesson.number not in latest.lessons or lesson.number in latest.shelved:
            return "shelved" if lesson.number in latest.lessons else "retired"
        if lesson.kind == "episode":
            return "holds"
        if lesson.number not in self.taught.by_number:
            return "dormant"
        used = any(each.number == lesson.number for _, each in self.pipeline.reader.marker.mark(lesson.wording).lessons)
        return "holds" if used else "overruled"

    def built_in(self, wording: str) -> list[Term]:
        """Those that it has without any lesson."""
        before, now = (dict(meanings_of(wording, each)) for each in (self.pipeline.untaught, self.pipeline))
        return [
            Term(None, kind, wording, meaning, trust, source, "holds" if meaning in now else "overruled")
            for meaning, (kind, source, trust) in before.items()
        ]


def meanings_of(wording: str, pipeline: Pipeline) -> Iterator[tuple[str, tuple[str, str, int]]]:
    """Each with its kind, source and trust. A closer one comes after a looser one of the same meaning."""
    question, view = pipeline.reader.marker.mark(wording), pipeline.view
    whole = [
        mark for mark in question.all(*WORDINGS, "column", "name") if mark.end - mark.start == len(question.tokens)
    ]
    senses = [mark.value for mark in whole if mark.tag != "name"]
    for entry in sorted((entry for sense in senses for entry in sense.entries), key=lambda entry: -entry.rank):
        origin = ORIGINS[Rank.LABEL if entry.form.frame == "header" else entry.rank]
        yield relations_in(entry), ("wording", *origin)
    for key in (key for sense in senses for key in sense.classes):
        yield f"one of {view.class_name(key)}", ("wording", *ORIGINS[Rank.LABEL])
    for term in (term for mark in whole if mark.tag == "name" for term in mark.value.things):
        yield view.name(term), ("name", "data", Trust.CANONICAL)


def relations_in(entry: Entry) -> str:
    return ", then ".join(name for name, _ in entry.path)
