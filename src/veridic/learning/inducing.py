"""Wordings from examples: a meaning under which the reader gets several of them right."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from msgspec.structs import replace

from veridic.facts.lessons import Lesson, Trust
from veridic.language.forms import Rank
from veridic.language.fragments import is_fragment
from veridic.language.marks import Question
from veridic.language.taught import meanings
from veridic.learning.attempts import LEAST_SUPPORT, Attempt, support, yields
from veridic.learning.examples import Example
from veridic.learning.searching import Found, relations_in
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.refusing.diagnosis import troubled_spans
from veridic.reasoning.refusing.suggesting import Span, Suggester, Supposition
from veridic.vm.parser import parse

MOST_SPANS, MOST_RELATIONS, MOST_TRIED = 2, 4, 40
SOURCE = "examples"


def open_spans(question: Question) -> list[Span]:
    """Stretches that mean nothing yet, and could be given a meaning. An idiom is one stretch."""
    spans: list[Span] = []
    for start, end in sorted(troubled_spans(question)):
        start = idiom_start(question, start)
        spans = [
            *(each for each in spans if each[1] <= start),
            (min([start, *(a for a, b in spans if b > start)]), end),
        ]

    def is_open(span: Span) -> bool:
        words = tuple(token.word for token in question.tokens[span[0] : span[1]])
        return question.stressed.isdisjoint(range(*span)) and not is_fragment(words, question.language)

    return list(filter(is_open, spans))


def idiom_start(question: Question, start: int) -> int:
    """The "board" of "come on board" has no meaning of its own, nor the "hat" of "hang their hat"."""
    at = min((mark.start for mark in question.ending(start) if mark.tag in ("the", "a")), default=start)
    for joint in (mark for mark in question.ending(at) if mark.tag in ("prep", "its") and mark.start):
        before = question.marks[joint.start - 1]
        entries = [entry for mark in before.get("verb", ()) for entry in mark.value.entries]
        taken = any(joint.tag == "its" or joint.value in entry.form.slots for entry in entries)
        nominal = any(mark.value.entries or mark.value.classes for mark in before.get("noun", ()))
        if before.keys() & {"verb", "stranger"} and not (taken or nominal or before.keys() & {"be", "have"}):
            return joint.start - 1
    return start


def misread_spans(attempt: Attempt, found: list[Found]) -> list[Span]:
    """Words for a relation that the reader used and no right program does. A relation's own label keeps its meaning."""
    astray = relations_in(parse(attempt.program)) - {name for each in found[:1] for name in relations_in(each.program)}
    marks = [
        mark for mark in attempt.question.all("noun", "verb") if astray & {e.path[0][0] for e in mark.value.entries}
    ]
    labels = {mark.start for mark in marks if any(entry.rank is Rank.LABEL for entry in mark.value.entries)}
    return sorted({(mark.start, mark.end) for mark in marks if found and mark.start not in labels})[:1]


def wordings(missed: Sequence[Attempt], found: Callable[[Attempt], list[Found]], pipeline: Pipeline) -> list[Lesson]:
    spans = {each: misread_spans(each, found(each)) if each.wrong else open_spans(each.question) for each in missed}
    texts = {each: [each.question.words(*span).casefold() for span in own] for each, own in spans.items()}
    seen = Counter(text for own in texts.values() for text in own)
    votes: dict[str, dict[object, list[tuple[Lesson, Example]]]] = {}
    for each in missed:
        recurs = all(seen[text] * each.example.weight >= LEAST_SUPPORT for text in texts[each])
        if recurs and 0 < len(spans[each]) <= MOST_SPANS:
            for lesson in dict.fromkeys(explaining(each, spans[each], found(each), pipeline)):
                meant = votes.setdefault(lesson.wording.casefold(), {}).setdefault(frozenset(meanings(lesson)), [])
                meant.append((lesson, each.example))
    return list(filter(None, (likeliest(text, list(own.values())) for text, own in sorted(votes.items()))))


def explaining(attempt: Attempt, spans: list[Span], found: list[Found], pipeline: Pipeline) -> Iterator[Lesson]:
    """The relations of the programs that yield its answers are tried, besides those that the words are like.

    No word is taken to mean nothing: elsewhere it might select.
    """
    suggester = Suggester(attempt.question, pipeline.reader, lambda: pipeline.likeness)
    hops = (name for each in found for name in sorted(relations_in(each.program)))
    relations = list(dict.fromkeys(hops))[:MOST_RELATIONS]

    def options(span: Span) -> list[Supposition]:
        borrowed = (Supposition(list(suggester.borrowed(span, name, suggester.form(span))), 0) for name in relations)
        return [*borrowed, *(each for each in suggester.suppositions(span) if each.marks[0].tag != "filler")]

    for chosen in islice(product(*map(options, spans)), MOST_TRIED):
        for guess in suggester.reread(list(chosen)):
            if len(guess.lessons) == len(spans) and yields(guess.program, attempt.example, pipeline):
                yield from guess.lessons


def likeliest(text: str, senses: list[list[tuple[Lesson, Example]]]) -> Lesson | None:
    """The one best-supported meaning of the text, with every frame that it was seen in. None on a tie."""

    def merit(votes: list[tuple[Lesson, Example]]) -> float:
        return support(dict.fromkeys(example for _, example in votes))

    best, *rivals = sorted(senses, key=merit, reverse=True)
    if merit(best) < LEAST_SUPPORT or any(merit(each) == merit(best) for each in rivals):
        return None
    targets = tuple(dict.fromkeys(target for lesson, _ in best for target in lesson.targets))
    return replace(best[0][0], wording=text, trust=Trust.RELATIONSHIP, targets=targets, source=SOURCE)
