"""Episodic memory: confirmed readings, recalled by the shape of their question and rebound to new names.

An episode never gives a program by itself. It picks, from the readings of the new question that the disposer accepts,
the one that has its plan.
"""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache

from msgspec import Struct

from veridic.facts.lessons import Lesson
from veridic.facts.view import View
from veridic.language.marks import Mark, Question
from veridic.language.tokens import normal, tokenize
from veridic.reasoning.compiling.answers import Compiled
from veridic.reasoning.effort import Effort
from veridic.reasoning.reader import Reader, Verdict
from veridic.vectors.frames import Fillers, Frame
from veridic.vectors.shapes import Recall, shape_code
from veridic.vm.parser import parse
from veridic.vm.syntax import Node

NEAR = 0.4
RECALLED, KEPT_PLANS = 8, 4096
LITERALS = ("thing", "number", "date", "text")


class Episode(Struct, frozen=True):
    lesson: Lesson
    plan: Node | None
    """None where its frame does not give it back surely."""
    same_shape: bool

    def fits(self, verdict: Verdict) -> bool:
        return isinstance(verdict.judged, Compiled) and plan_of(verdict.judged.program) == self.plan


def plan_of(program: Node) -> Node:
    """Without its names and amounts."""
    return (
        Node(program.op)
        if program.op in LITERALS
        else Node(program.op, tuple(map(plan_of, program.args)), program.word)
    )


def symbols_of(plan: Node) -> list[str]:
    return [f"{node.op} {len(node.args)} {node.word}" for node in plan.walk()]


def rebuilt(symbols: Iterator[str]) -> Node:
    op, count, word = next(symbols).split(" ", 2)
    return Node(op, tuple(rebuilt(symbols) for _ in range(int(count))), word)


def placeholder(mark: Mark, view: View) -> str:
    """A name stands for its sorts, since one that could be a city or a state asks another question than a city's."""
    if mark.tag == "quantity":
        return "<date>" if mark.value.date or mark.value.recurs else "<number>"
    rows = {view.table_of(term) for term in mark.value.things}
    cells = {name for term in mark.value.things for name, _ in view.roles(term) if not view.table_of(term)}
    return f"<{' '.join(sorted(rows | {name for name in cells if view.relations[name].owner}))}>"


def shape(question: Question, view: View) -> Iterator[str]:
    at = 0
    while at < len(question.tokens):
        here = question.marks[at]
        slots = [*(mark for mark in here.get("name", ()) if not mark.value.plain), *here.get("quantity", ())]
        slot = max(slots, key=lambda mark: mark.end, default=None)
        yield placeholder(slot, view) if slot else question.tokens[at].word
        at = slot.end if slot else at + 1


def code_of(question: Question, view: View) -> str:
    return shape_code(list(shape(question, view))).hex()


def is_superseded(episode: Lesson, question: Question) -> bool:
    """Something has since been taught of the question's words."""
    return any(lesson.number > episode.number for _, lesson in question.lessons)


class Memory:
    def __init__(self, view: View, episodes: list[Lesson]) -> None:
        self.view, self.lessons = view, {lesson.number: lesson for lesson in reversed(episodes)}
        self.codes = Recall({number: bytes.fromhex(lesson.code) for number, lesson in self.lessons.items()})
        self.plan = lru_cache(KEPT_PLANS)(self.recovered)

    @cached_property
    def fillers(self) -> Fillers:
        plans = {each.program for each in self.lessons.values()}
        return Fillers(symbol for each in plans for symbol in symbols_of(plan_of(parse(each))))

    def recovered(self, program: str) -> Node | None:
        """Its plan, as that comes back from the role-bound frame which holds it."""
        symbols = self.fillers.recovered(Frame(symbols_of(plan_of(parse(program)))))
        return rebuilt(iter(symbols)) if symbols else None

    def recall(self, question: Question) -> list[Episode]:
        """The nearest first, and of those the latest."""
        found = self.codes.nearest(bytes.fromhex(code_of(question, self.view)), RECALLED)
        near = ((self.lessons[number], likeness) for number, likeness in found if likeness >= NEAR)
        return [Episode(lesson, self.plan(lesson.program), likeness == 1) for lesson, likeness in near]

    def guided(
        self, question: Question, verdicts: list[Verdict], reader: Reader, effort: Effort
    ) -> tuple[Lesson | None, list[Verdict]]:
        """The verdicts to go on with, and the episode that changed them, if one did."""
        tied = [verdict for verdict in verdicts if isinstance(verdict.judged, Compiled)]
        accepted = cache(lambda: list(reader.every_accepted(question, effort)))
        for episode in self.recall(question):
            found = list(filter(episode.fits, tied))
            if found and len(found) == len(tied):
                break
            if not found and episode.same_shape:
                found = list(filter(episode.fits, accepted()))
            if found:
                return episode.lesson, [verdict for verdict in found if verdict.cost == found[0].cost]
        return None, verdicts

    def confirmed(self, question: Question) -> Lesson | None:
        """The episode of these very words."""

        def words(text: str) -> list[str]:
            return [token.word for token in tokenize(normal(text), question.language)]

        near = (episode.lesson for episode in self.recall(question) if not is_superseded(episode.lesson, question))
        return next((each for each in near if words(each.wording) == words(question.text)), None)
