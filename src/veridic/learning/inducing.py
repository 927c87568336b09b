"""Wordings from examples: a meaning under which the reader gets several of them right."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, product

from msgspec.structs import replace

from veridic.facts.lessons import Lesson, Trust
from veridic.language.fragments import is_fragment
from veridic.language.marks import Question
from veridic.language.taught import meanings
from veridic.learning.attempts import LEAST_SUPPORT, Attempt, support, yields
from veridic.learning.examples import Example
from veridic.learning.searching import Found, relations_in, worded_relations
from veridic.reasoning.diagnosis import troubled_spans
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.suggesting import Span, Suggester, Supposition

MOST_SPANS, MOST_RELATIONS, MOST_TRIED = 2, 4, 40
SOURCE = "examples"


def open_spans(question: Question) -> list[Span]:
    """Stretches that mean nothing yet, and could be given a meaning."""

    def is_open(span: Span) -> bool:
        words = tuple(token.word for token in question.tokens[span[0] : span[1]])
        return question.stressed.isdisjoint(range(*span)) and not is_fragment(words, question.language)

    return list(filter(is_open, troubled_spans(question)))


def wordings(missed: Sequence[Attempt], found: Callable[[Attempt], list[Found]], pipeline: Pipeline) -> list[Lesson]:
    spans = {each: open_spans(each.question) for each in missed}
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

    Words mean nothing only where others name every relation.
    """
    suggester = Suggester(attempt.question, pipeline.reader, lambda: pipeline.likeness)
    hops = (name for each in found for name in sorted(relations_in(each.program)))
    relations = list(dict.fromkeys(hops))[:MOST_RELATIONS]

    def options(span: Span) -> list[Supposition]:
        borrowed = (Supposition(list(suggester.borrowed(span, name, suggester.form(span))), 0) for name in relations)
        return [*borrowed, *suggester.suppositions(span)]

    for chosen in islice(product(*map(options, spans)), MOST_TRIED):
        for guess in suggester.reread(list(chosen)):
            fillers = all(each.kind == "filler" for each in guess.lessons)
            needed = fillers and not worded_relations(attempt.question) >= relations_in(guess.program)
            if not needed and yields(guess.program, attempt.example, pipeline):
                yield from guess.lessons


def likeliest(text: str, senses: list[list[tuple[Lesson, Example]]]) -> Lesson | None:
    """With every frame that it was seen in. Where nothing explains as much, the words mean nothing."""

    def merit(votes: list[tuple[Lesson, Example]]) -> tuple[float, bool]:
        return support(dict.fromkeys(example for _, example in votes)), votes[0][0].kind == "filler"

    best, *rivals = sorted(senses, key=merit, reverse=True)
    if merit(best)[0] < LEAST_SUPPORT or any(merit(each) == merit(best) for each in rivals):
        return None
    targets = tuple(dict.fromkeys(target for lesson, _ in best for target in lesson.targets))
    return replace(best[0][0], wording=text, trust=Trust.RELATIONSHIP, targets=targets, source=SOURCE)
