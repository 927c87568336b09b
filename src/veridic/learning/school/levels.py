"""The school's order: a wrong answer is tried again, tries halve with mastery, and earlier levels are reviewed."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from fractions import Fraction
from itertools import repeat
from math import isclose

import numpy as np

from veridic.learning.school.stories import Story
from veridic.learning.school.telling import LEVELS, Teller
from veridic.learning.working import lesson_of
from veridic.models.solver.steps import Lesson, Path
from veridic.reasoning.problems.slots import program_of, without_facts
from veridic.vm.refusals import Refused

FIRST_TRIES, MASTERED, FEWEST_JUDGED = 8, 0.8, 20
RETRIED, NEWEST = 0.25, 0.5
"""The most of a batch that is tried again, and the share of the rest from a level that has just opened."""
LONGEST_STAY = 0.03
"""A level holds the learner for at most this share of the training."""


def lessons_from(story: Story, count: int, seed: int) -> list[Lesson]:
    told = Teller(story, seed).problems(count)
    found = ((e, lesson_of(e.text, [e.formula] if e.formula else [], e.answer, e.level)) for e in told)
    return [lesson for each, lesson in found if lesson.path or not each.formula]


def generated(stories: Sequence[Story], count: int, seed: int) -> list[Lesson]:
    """About so many."""
    with ProcessPoolExecutor() as workers:
        each = workers.map(lessons_from, stories, repeat(-(-count // max(1, len(stories)))), repeat(seed), chunksize=4)
        return [lesson for own in each for lesson in own]


class School:
    """All that changes is in `memory`, which a checkpoint keeps."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.lessons, self.compute = lessons, without_facts()
        self.levels = np.array([each.level for each in lessons])
        self.up_to = [np.flatnonzero(self.levels <= level) for level in range(len(LEVELS))]
        self.at = [np.flatnonzero(self.levels == level) for level in range(len(LEVELS))]
        self.memory = {"opened": [0], "tries": [FIRST_TRIES] * len(LEVELS), "again": [], "spent": []}

    def sheet(self, count: int, random: np.random.Generator) -> list[tuple[int, int]]:
        """Lessons, each with the tries that it has had."""
        memory, most = self.memory, int(count * RETRIED)
        again = list(zip(memory["again"][:most], memory["spent"][:most], strict=True))
        del memory["again"][:most], memory["spent"][:most]
        level = memory["opened"][0]
        newest = self.at[level] if level < len(LEVELS) else ()
        new = [*random.choice(newest, int((count - len(again)) * NEWEST))] if len(newest) else []
        known = next(each for each in self.up_to[min(level, len(LEVELS) - 1) :] if len(each))
        return again + [(int(each), 0) for each in [*new, *random.choice(known, count - len(again) - len(new))]]

    def is_right(self, lesson: Lesson, path: Path) -> bool:
        """By the VM, against the known answer. So another way to it counts too."""
        *quantities, answer = map(Fraction, lesson.values)
        with suppress(Refused):
            if path and lesson.path:
                return isclose(self.compute(program_of(path, quantities)).values.fractions()[0], answer)
        return not (path or lesson.path)

    def mark(self, tried: Iterable[tuple[int, int, Path]], share: float) -> None:
        """At the end of a term: each lesson, the tries that it had had, and the learner's own path."""
        memory, firsts = self.memory, [list[bool]() for _ in LEVELS]
        memory["again"], memory["spent"] = [], []
        for at, spent, path in tried:
            lesson = self.lessons[at]
            right = path == lesson.path or self.is_right(lesson, path)
            firsts[lesson.level] += [right] * (not spent)
            if not right and spent + 1 < memory["tries"][lesson.level]:
                memory["again"].append(at)
                memory["spent"].append(spent + 1)
        mastered = [len(own) >= FEWEST_JUDGED and sum(own) >= MASTERED * len(own) for own in firsts]
        memory["tries"] = [max(2, tries // (1 + own)) for tries, own in zip(memory["tries"], mastered, strict=True)]
        level = memory["opened"][0]
        if level < len(LEVELS) and (mastered[level] or share > LONGEST_STAY * (level + 1)):
            memory["opened"] = [level + 1]
