"""A question goes to the world whose names and wordings cover it, and a program to the one where it runs."""

from collections.abc import Mapping

from veridic.language.marks import WORDINGS, Mark, Question
from veridic.language.names import Closeness
from veridic.reasoning.interpreting import MISREAD, Interpreter
from veridic.reasoning.problems.posing import stands_alone
from veridic.reasoning.requests import LONGEST_QUESTION
from veridic.reasoning.worlds.choices import Unplaced
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.refusals import Reason, Refused
from veridic.vm.verifier import verify

FLOOR, MARGIN, NEAR = 0.3, 0.1, 0.5
DOUBTFUL = 0.5
"""What a word counts for where it is a name only by chance or in part, or a wording only loosely."""

Worlds = Mapping[str, tuple[Interpreter, Manifest]]


def weight(mark: Mark) -> float:
    if mark.tag == "name":
        return DOUBTFUL if mark.value.plain or mark.value.closeness >= Closeness.SYNONYM else 1
    if mark.tag in (*WORDINGS, "column"):
        return 1 if mark.value.classes or mark.value.names_relation else DOUBTFUL * bool(mark.value.entries)
    return float(mark.tag in ("quantity", "spelling"))


def weights(question: Question) -> dict[int, float]:
    """How far each word names or words something in the world. One of the grammar is left out, short of a label."""
    covered, labels = dict.fromkeys(range(len(question.tokens)), 0.0), set[int]()
    for mark in question.all(*question.places):
        for at in range(mark.start, mark.end):
            covered[at] = max(covered[at], weight(mark))
            labels.update([at] * (mark.tag == "noun" and weight(mark) == 1))
    grammar = (question.function_words | question.operator_words) - question.stressed - labels
    return {at: share for at, share in covered.items() if at not in grammar}


def coverage(questions: Mapping[str, Question]) -> dict[str, float]:
    """For each world, its share of the words that count in any."""
    found = {name: weights(each) for name, each in questions.items()}
    count = max(1, *map(len, found.values()))
    return {name: sum(each.values()) / count for name, each in found.items()}


def naming(question: Question) -> dict[int, float]:
    """The words that are surely names in the world, and how closely."""
    names = sorted((mark for mark in question.all("name") if not mark.value.plain), key=weight)
    return {at: weight(mark) for mark in names for at in range(mark.start, mark.end)}


def reads(text: str, interpreter: Interpreter, manifest: Manifest) -> bool:
    return interpreter.ask(text, manifest, suggesting=False).reason not in MISREAD


def world_of_question(text: str, worlds: Worlds) -> str:
    """The best covered, by a margin or as the one that can read it. Of two that can, only closer names tell."""
    text = text[:LONGEST_QUESTION]
    questions = {name: interpreter.marked(text) for name, (interpreter, _) in worlds.items()}
    if all(map(stands_alone, questions.values())):
        return next(iter(worlds))
    shares = coverage(questions)
    best = max(shares.values())
    if best < FLOOR:
        raise Unplaced(Reason.UNEXPLAINED_WORDS, "No world covers that question.", list(worlds))
    near = [name for name, share in shares.items() if share >= best - NEAR]
    readers = [name for name in near if len(near) == 1 or reads(text, *worlds[name])]
    leaders = [name for name in near if shares[name] > best - MARGIN]
    if {*leaders}.isdisjoint(readers):
        return only([*leaders, *readers])
    named = {name: naming(questions[name]) for name in readers}
    shared = set.intersection(*map(set, named.values()))
    return only(most({name: sum(each[at] for at in shared) for name, each in named.items()}))


def world_of_names(text: str, worlds: Worlds) -> str | None:
    """The one that has more of its names than any other."""
    named = {name: sum(naming(interpreter.marked(text)).values()) for name, (interpreter, _) in worlds.items()}
    return best[0] if len(best := most(named)) == 1 else None


def most(counts: Mapping[str, float]) -> list[str]:
    return [name for name, count in counts.items() if count == max(counts.values())]


def world_of_program(text: str, worlds: Worlds) -> str:
    """Where it runs in none, it is refused as the first world refuses it."""
    program, refusals = parse(text), {}
    for name, (interpreter, manifest) in worlds.items():
        try:
            verify(program, interpreter.pipeline.view, manifest)
        except Refused as refused:
            refusals[name] = refused
    if len(refusals) == len(worlds):
        first = next(iter(refusals.values()))
        raise Unplaced(first.reason, f"It runs in no world. {first.text}", list(worlds))
    return only([name for name in worlds if name not in refusals])


def only(worlds: list[str]) -> str:
    if len(worlds) > 1:
        raise Unplaced(Reason.AMBIGUOUS_READING, "That fits more than one world.", worlds)
    return worlds[0]
