"""From examples to a brain. The same examples, facts and seed give the same brain."""

from collections import Counter
from collections.abc import Container, Sequence
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from veridic.brains.brain import Brain
from veridic.facts.lessons import Lesson
from veridic.facts.view import View
from veridic.learning import composing, plans
from veridic.learning.attempts import LEAST_SUPPORT, WRONG_COST, Attempt, attempt
from veridic.learning.defining import definitions
from veridic.learning.examples import Example, merged
from veridic.learning.explaining import explanations, given
from veridic.learning.inducing import wordings
from veridic.learning.preferences import preferences
from veridic.learning.progress import Progress, unwatched, watched
from veridic.learning.recalling import episodes
from veridic.learning.searching import Found, Search
from veridic.learning.synthesis import synthetic
from veridic.reasoning.learnt.kinship import pair_in
from veridic.reasoning.learnt.topics import topics
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.parser import parse
from veridic.vm.printer import show
from veridic.vm.refusals import Refused

PATIENCE = 6


class Trained(Struct, frozen=True):
    brain: Brain
    records: list[Example]
    """All that it was trained on, each with the program that explains it, if one does."""


class Trainer:
    """Users' own episodes are set aside, so that what they confirmed is learnt in a form that carries over."""

    def __init__(
        self, view: View, seed: int = 0, progress: Progress = unwatched, proposed: Sequence[Lesson] = ()
    ) -> None:
        """`proposed` are wordings that a model drafted. One example is enough to bear one out."""
        self.view, self.seed, self.progress, self.proposed = view, seed, progress, list(proposed)
        self.taught = [each for each in view.lessons if each.kind != "episode"]
        self.pipeline = Pipeline(view, taught=self.taught)
        self.searched, self.failures = cache(self.search), Counter[frozenset[str]]()

    def train(self, examples: Sequence[Example], held_out: Container[str] = ()) -> Trained:
        """No synthetic record has one of the keys that are held out."""
        kin = {each: pair for each in examples if (pair := self.pair(each))}
        others = [each for each in examples if each not in kin]
        attempts = [
            attempt(each, self.pipeline) for each in watched(others, self.progress, "Reading the examples", 0, 0.5)
        ]
        self.progress("Inducing wordings", 0.5)
        attempts = self.try_out(self.proposed, attempts, least=1)
        attempts = self.try_out(definitions(missed(attempts), self.pipeline), attempts)
        attempts = self.try_out(wordings(missed(attempts), self.searched, self.pipeline), attempts)
        preferred = preferences(attempts)
        attempts = self.try_out(list(episodes(attempts, self.pipeline)), attempts)

        self.progress("Wording chains of facts", 0.6)
        made = merged([*(each for each in synthetic(self.pipeline, self.seed) if each.key not in held_out), *examples])
        attempts += [attempt(each, self.pipeline) for each in made if each.source == "synthetic"]
        searching = watched(attempts, self.progress, "Searching for programs", 0.65, 0.85)
        explained = explanations({each: self.candidates(each) for each in searching})

        self.progress("Fitting the ranker", 0.85)
        brain = replace(
            plans.learnt(attempts, explained, self.pipeline, self.seed),
            lessons=self.pipeline.brain.lessons,
            preferences=preferred,
            rules=composing.rules([case for each, pair in kin.items() for case in self.cases(each, pair)]),
        )
        return Trained(brain, merged([*kin, *(record(each, explained.get(each)) for each in attempts)]))

    def search(self, each: Attempt) -> list[Found]:
        """It gives up on a wording for which it keeps finding nothing."""
        wording = topics(each.question, self.view)[0].words
        found = Search(each, self.pipeline).found() if self.failures[wording] < PATIENCE else []
        self.failures[wording] += -1 if found else 1
        return found

    def pair(self, example: Example) -> tuple[int, int] | None:
        try:
            return pair_in(example.question, self.pipeline.reader.marker.mark, self.pipeline.sorts)
        except Refused:
            return None

    def cases(self, example: Example, pair: tuple[int, int]) -> list[composing.Case]:
        """An example that must be refused is a counterexample to every rule for its chain."""
        gives = " ".join(example.answers or ()).casefold()
        return [(chain, gives) for chain in sorted(composing.chains_between(*pair, self.view)) if len(chain) > 1]

    def candidates(self, each: Attempt) -> list[Found]:
        if known := each.example.program or (each.program if each.right else ""):
            return given(each, parse(known), self.view)
        return self.searched(each) if each.missed else []

    def try_out(self, lessons: list[Lesson], attempts: list[Attempt], least: int = LEAST_SUPPORT) -> list[Attempt]:
        """Keeps the lessons that gain on the examples they bear on. Returns the attempts as they then stand."""
        kept = self.pipeline.brain.lessons
        lessons = [
            replace(each, number=-at)
            for at, each in enumerate(lessons, 1 - min((each.number for each in kept), default=0))
        ]
        while lessons:
            pipeline = Pipeline(self.view, Brain(lessons=(*kept, *lessons)), self.taught)
            bearing = {each: numbers for each in attempts if (numbers := bearing_on(each, lessons, pipeline))}
            again = {each: attempt(each.example, pipeline) for each in bearing}
            good = [
                lesson
                for lesson in lessons
                if is_gain(
                    [(each, again[each]) for each, numbers in bearing.items() if lesson.number in numbers], least
                )
            ]
            if good == lessons:
                self.pipeline = pipeline
                return [again.get(each, each) for each in attempts]
            lessons = good
        return attempts


def missed(attempts: list[Attempt]) -> list[Attempt]:
    return [each for each in attempts if each.missed]


def bearing_on(each: Attempt, lessons: list[Lesson], pipeline: Pipeline) -> set[int]:
    question = pipeline.reader.marker.mark(each.example.question)
    recalled = [episode.lesson for episode in pipeline.memory.recall(question)] if pipeline.memory else []
    found = {lesson.number for lesson in (*recalled, *(lesson for _, lesson in question.lessons))}
    return found.intersection(lesson.number for lesson in lessons)


def is_gain(changes: list[tuple[Attempt, Attempt]], least: int) -> bool:
    won = sum(after.example.weight for before, after in changes if after.right and not before.right)
    return won >= least and won > sum(after.example.weight * loss(before, after) for before, after in changes)


def loss(before: Attempt, after: Attempt) -> int:
    if after.wrong and not before.wrong:
        return WRONG_COST
    return int(before.right and not after.right)


def record(each: Attempt, found: Found | None) -> Example:
    """The reader's own program counts only because it gave the gold answers. Where it did not, it is rejected."""
    program = each.example.program or (each.program if each.right else show(found.program) if found else "")
    rejected = tuple(dict.fromkeys([*each.example.rejected, *[each.program] * each.wrong]))
    return replace(each.example, program=program, rejected=rejected)
