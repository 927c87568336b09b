"""A question as a plan sees it: one name, and the words around that."""

from itertools import pairwise

from msgspec import Struct

from veridic.brains.ranking import SLOT
from veridic.facts.view import View
from veridic.language.marks import Mark, Question
from veridic.reasoning.learnt.episodes import LITERALS
from veridic.reasoning.refusing.walking import starts
from veridic.vm.syntax import Node

GAP = "<name>"
SMALL = ("wh", "which", "how", "opener", "prep", "poss", "that", "do", "have")
MOST_NAMESAKES = 8


class Topic(Struct, frozen=True):
    things: dict[str | None, list[int]]
    """What the name could mean, by table. With no name there is only the key None."""
    features: list[str]
    words: frozenset[str]
    """All that need a licence: each word, with its side of the name if that matters, and a name's several sorts."""
    content: dict[int, str]
    """Those that are no small words, by their positions."""


def topics(question: Question, view: View) -> list[Topic]:
    return [topic(question, name, view) for name in (*starts(question), None)]


def topic(question: Question, name: Mark | None, view: View) -> Topic:
    size = len(question.tokens)
    start, end = (name.start, name.end) if name else (size, size)
    things: dict[str | None, list[int]] = {} if name else {None: []}
    for term in closest(name) if name else ():
        things.setdefault(view.table_of(term), []).append(term)
    sorts = f"<{' '.join(sorted(map(str, things)))}>"
    outside = (at for at in range(size) if not start <= at < end)
    said = {at: word for at in outside if not question.language.is_article(word := question.tokens[at].word)}
    run = [word for _, word in sorted((said | {start: GAP} if name else said).items())]
    features = ["", sorts, *run, *map(" ".join, pairwise(["<", *run, ">"]))]
    polite = (
        mark for mark in question.all("filler", "opener") if not mark.value and (mark.tag == "filler" or not mark.start)
    )
    idle = {at for mark in (*polite, *question.all("be")) for at in range(mark.start, mark.end)}
    sided = {at: sided_word(question, at, at < start) for at in said if at not in idle}
    small = question.function_words.union(*(range(mark.start, mark.end) for mark in question.all(*SMALL)))
    content = {at: word for at, word in sided.items() if at not in small}
    words = frozenset([*sided.values(), *[sorts] * (len(things) > 1)])
    return Topic(things, list(dict.fromkeys(features)), words, content)


def sided_word(question: Question, at: int, before: bool) -> str:
    word, marks = question.tokens[at].word, question.marks[at]
    directed = "wh" in marks or at not in question.known or ("verb" in marks and "noun" not in marks)
    return (f"{word} {GAP}" if before else f"{GAP} {word}") if directed else word


def closest(name: Mark) -> list[int]:
    found = name.value.things
    return [term for term, close in found.items() if close == min(found.values())][:MOST_NAMESAKES]


def as_plan(program: Node) -> tuple[Node, Node | None] | None:
    """The program with a slot for the one thing that it names, and that thing. None where it names more."""
    named = list(dict.fromkeys(node for node in program.walk() if node.op in LITERALS))
    if not named:
        return program, None
    return (program.with_node(named[0], SLOT), named[0]) if len(named) == 1 and named[0].op == "thing" else None
