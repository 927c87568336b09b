"""Definitions from examples: which test on which relation picks out the things that some words are said of."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from fractions import Fraction
from itertools import count, islice

from msgspec import Struct

from veridic.facts.indexing import positions
from veridic.facts.lessons import Lesson, Target, Trust
from veridic.facts.values import Kind, Values, show_number
from veridic.facts.view import View
from veridic.language.marks import Mark, Question, Sense
from veridic.learning.attempts import LEAST_SUPPORT, Attempt, result_of
from veridic.learning.gold import row, rows
from veridic.learning.inducing import SOURCE, open_spans
from veridic.reasoning import targets
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.suggesting import Suggester, Supposition
from veridic.vm.printer import show
from veridic.vm.syntax import IT, Node, thing

MOST_TABLES, MOST_MEMBERS, SAMPLE = 6, 100_000, 16
NO_LUCK = 10_000
Bounds = tuple[Fraction | None, Fraction | None]
"""A threshold lies at or above the first, and below the second."""


class Term(Struct, frozen=True):
    wording: str
    heads: tuple[Target, ...]


class Sample(Struct, frozen=True):
    """What a question gives without the term, and how many of those it gives with it."""

    members: Values
    kept: int
    which: frozenset[int] | None = None
    """Their places among the members, where the example lists them."""

    @property
    def evidence(self) -> int:
        """A list counts twice where there are very many others that it could have been."""
        return 1 + (
            self.which is not None
            and math.comb(len(self.members), min(self.kept, len(self.members) - self.kept, 9)) >= NO_LUCK
        )

    def is_kept(self, places: Collection[int]) -> bool:
        return len(places) == self.kept and self.which in (None, frozenset(places))


def definitions(missed: Sequence[Attempt], pipeline: Pipeline) -> list[Lesson]:
    supposed = [(each, term, mark) for each in missed for term, mark in terms_in(each.question, pipeline.view)]
    seen = Counter(term for _, term, _ in supposed)
    samples: dict[Term, list[Sample]] = {}
    for each, term, mark in supposed:
        if seen[term] >= LEAST_SUPPORT:
            samples.setdefault(term, []).extend(sampled(each, mark, pipeline))
    found = ((term, best_test(own, pipeline.view)) for term, own in samples.items())
    return [definition(term, test, pipeline) for term, test in found if test]


def terms_in(question: Question, view: View) -> Iterator[tuple[Term, Mark]]:
    """A word that the reader cannot use before a noun that it can, or alone. The mark leaves the things unsifted."""
    loose = {*open_spans(question), *((mark.start, mark.end) for mark in question.all("vague"))}
    for start, end in sorted(loose):
        nouns = [mark for mark in question.marks[end].get("noun", ()) if mark.value.classes or mark.value.kinds]
        for noun in nouns[-1:]:
            heads = [Target("class", key) for key in noun.value.classes] or list(targets.of_marks([noun], view))
            wording = f"{question.words(start, end).casefold()} {singular(question, noun.start, noun.end)}"
            yield (
                Term(wording, tuple(Target(each.frame, each.key, each.path, each.slots) for each in heads)),
                Mark("filler", start, end),
            )
        plural = bool(question.language.bases(question.tokens[end - 1].word, "plural"))
        for table in list(view.tables)[:MOST_TABLES] if plural and not nouns else ():
            noun = Mark("noun", start, end, Sense(form="plural", classes=(table,)))
            yield Term(question.words(start, end).casefold(), (Target("class", table, inflection="plural"),)), noun


def singular(question: Question, start: int, end: int) -> str:
    """Of the bases that the last word could have, the one whose plural it is."""
    *first, last = (token.word for token in question.tokens[start:end])
    bases = (base for base in question.language.bases(last, "plural") if question.language.plural(base) == last)
    return " ".join([*first, min(bases, key=len, default=last)])


def sampled(attempt: Attempt, mark: Mark, pipeline: Pipeline) -> Iterator[Sample]:
    suggester, answers = (
        Suggester(attempt.question, pipeline.reader, lambda: pipeline.likeness),
        attempt.example.answers or (),
    )
    for guess in islice(suggester.reread([Supposition([mark], 0)]), 1):
        counted, (number, *_), gold = guess.program.op == "count", row(answers[0]), rows(answers)
        result = result_of(guess.program.args[0] if counted else guess.program, pipeline)
        if not result or result.values.kind is not Kind.THING or len(result.values) > MOST_MEMBERS:
            return
        if not counted:
            which = frozenset(at for at, name in enumerate(result.answers) if row(name) in gold)
            yield from [Sample(result.values, len(which), which)] * bool(which)
        elif isinstance(number, float) and 0 <= number <= len(result.values):
            yield Sample(result.values, int(number))


def best_test(samples: list[Sample], view: View) -> Node | None:
    """The one that fits the most samples, unless another fits as many."""
    telling = [each for each in samples if 0 < each.kept < len(each.members)]
    roles = {role for each in telling for _, role in view.roles_of(each.members.data[:SAMPLE]) if not role[1]}
    tests = [test for name, _ in sorted(roles) for test in tests_on(name, samples, view)]
    best, *rivals = sorted(tests, key=lambda test: -test[0]) or [(0, IT)]
    sure = sum(each.evidence for each in telling) >= LEAST_SUPPORT and best[0] >= max(LEAST_SUPPORT, len(samples) / 2)
    return best[1] if sure and not any(fit == best[0] for fit, _ in rivals) else None


def tests_on(name: str, samples: list[Sample], view: View) -> Iterator[tuple[int, Node]]:
    """Each with how many samples it fits."""
    relation = view.relations[name]
    found = ((each, relation.follow(each.members)) for each in samples)
    cells = [(each, own.values, positions(own.sources, len(own.values)).tolist()) for each, own in found]
    if relation.kind is Kind.NUMBER:
        for op, sign in ((">", 1), ("<", -1)):
            bounds = [bounds_of(each, [sign * n for n in values.fractions()], places) for each, values, places in cells]
            fit, (low, high) = most_shared([each for each in bounds if each])
            if low is not None and high is not None:
                yield fit, Node(op, (IT.hop(name), Node("number", word=show_number(sign * roundest(low, high)))))
    elif relation.kind.is_term or relation.kind is Kind.BOOLEAN:
        fits = Counter(key for each, values, places in cells for key in marking(each, view.keys(values), places))
        for key, fit in fits.most_common(2):
            yield fit, Node("=", (IT.hop(name), thing(key) if relation.kind.is_term else Node("boolean", word=key)))


def marking(sample: Sample, keys: list[str], places: list[int]) -> list[str]:
    """The values that just the kept members have."""
    having: dict[str, set[int]] = {}
    for key, place in zip(keys, places, strict=True):
        having.setdefault(key, set()).add(place)
    return [key for key, own in having.items() if sample.is_kept(own)]


def bounds_of(sample: Sample, numbers: list[Fraction], places: list[int]) -> Bounds | None:
    """Where a threshold must lie for just the kept members to be over it."""
    ranked = sorted(zip(numbers, places, strict=True), reverse=True)
    edges: list[Fraction | None] = [None, *(number for number, _ in ranked), None]
    return (
        (edges[sample.kept + 1], edges[sample.kept])
        if sample.is_kept([at for _, at in ranked[: sample.kept]])
        else None
    )


def most_shared(known: list[Bounds]) -> tuple[int, Bounds]:
    """The stretch that lies within the most bounds, and how many those are."""

    def around(point: Fraction) -> list[Bounds]:
        return [(low, high) for low, high in known if (low is None or low <= point) and (high is None or point < high)]

    shared = max((around(low) for low, _ in known if low is not None), key=len, default=[])
    lows, highs = ([end for each in shared if (end := each[side]) is not None] for side in (0, 1))
    return len(shared), (max(lows, default=None), min(highs, default=None))


def roundest(low: Fraction, high: Fraction) -> Fraction:
    """At or above the first, and below the second."""
    powers = count(math.ceil(math.log10(max(abs(low), abs(high)))), -1)
    steps = (Fraction(10) ** power / part for power in powers for part in (1, 2))
    return next(point for step in steps if (point := math.ceil(low / step) * step) < high)


def definition(term: Term, test: Node, pipeline: Pipeline) -> Lesson:
    relation = pipeline.view.relations[test.args[0].word]
    source = Node("all", word=relation.owner) if relation.owner else Node("subjects", word=relation.name)
    program = source.then("where", test)
    meaning = pipeline.phrasing.words(program, several=True)
    return Lesson("definition", term.wording, meaning, Trust.RELATIONSHIP, term.heads, show(program), source=SOURCE)
