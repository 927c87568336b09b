"""A question goes to the world whose names and wordings cover it, and a program to the one where it runs."""

from collections.abc import Mapping

from veridic.language.marks import WORDINGS, Mark, Question
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.requests import LONGEST_QUESTION
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.refusals import Reason, Refused
from veridic.vm.verifier import verify

FLOOR, MARGIN = 0.4, 0.1
DOUBTFUL = 0.5
"""What a word counts for where it is a name only by chance, or a wording only loosely."""


def weight(mark: Mark) -> float:
    if mark.tag == "name":
        return DOUBTFUL if mark.value.plain else 1
    if mark.tag in (*WORDINGS, "column"):
        return 1 if mark.value.classes or mark.value.names_relation else DOUBTFUL * bool(mark.value.entries)
    return float(mark.tag in ("quantity", "spelling"))


def coverage(question: Question) -> float:
    """The share of its words, those of the grammar aside, that name or word something in the world."""
    covered = [0.0] * len(question.tokens)
    for mark in question.all(*question.places):
        for at in range(mark.start, mark.end):
            covered[at] = max(covered[at], weight(mark))
    grammar = (question.function_words | question.operator_words) - question.stressed
    content = [share for at, share in enumerate(covered) if at not in grammar]
    return sum(content) / len(content) if content else 0


def world_of_question(text: str, worlds: Mapping[str, Interpreter], manifest: Manifest) -> str:
    """Raises `Refused`."""
    text = text[:LONGEST_QUESTION]
    shares = {name: coverage(each.marked(text)) for name, each in worlds.items()}
    best = max(shares.values())
    if best < FLOOR:
        raise Refused(Reason.UNEXPLAINED_WORDS, f"No world covers that question. {way_on(list(worlds))}")
    return only([name for name, share in shares.items() if share > best - MARGIN])


def world_of_program(text: str, worlds: Mapping[str, Interpreter], manifest: Manifest) -> str:
    """Raises `Refused`: as the first world does, where the program runs in none."""
    program, refusals = parse(text), {}
    for name, each in worlds.items():
        try:
            verify(program, each.pipeline.view, manifest)
        except Refused as refused:
            refusals[name] = refused
    if len(refusals) == len(worlds):
        first = next(iter(refusals.values()))
        raise Refused(first.reason, f"It runs in no world. {first.text} {way_on(list(worlds))}")
    return only([name for name in worlds if name not in refusals])


def only(worlds: list[str]) -> str:
    if len(worlds) > 1:
        raise Refused(Reason.AMBIGUOUS_READING, f"That fits more than one world. {way_on(worlds)}")
    return worlds[0]


def way_on(worlds: list[str]) -> str:
    return f"Pick one with --world: {', '.join(worlds)}."
