"""Definitions from examples: which things some words are said of, and the tests that pick those out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import islice, starmap

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.lessons import Lesson, Target, Trust
from veridic.facts.values import Kind
from veridic.language.fragments import is_fragment
from veridic.language.marks import WORDINGS, Mark, Question, Sense
from veridic.learning.attempts import LEAST_SUPPORT, Attempt, result_of
from veridic.learning.gold import row, rows
from veridic.learning.inducing import SOURCE, open_spans
from veridic.learning.sifting import Sample, Sieve, Test
from veridic.reasoning.learnt.topics import closest
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.refusing.suggesting import Span, Suggester, Supposition
from veridic.reasoning.teaching import targets
from veridic.vm.printer import show
from veridic.vm.syntax import Node

MOST_TABLES, MOST_MEMBERS = 6, 20_000


class Term(Struct, frozen=True):
    wording: str
    heads: tuple[Target, ...]


def definitions(missed: Sequence[Attempt], pipeline: Pipeline) -> list[Lesson]:
    uses = [Use(each, span, pipeline) for each in missed for span in loose_spans(each.question)]
    seen = Counter(use.singular for use in uses)
    samples: dict[Term, list[Sample]] = {}
    for term, sample in (found for use in uses if seen[use.singular] >= LEAST_SUPPORT for found in use.samples()):
        samples.setdefault(term, []).append(sample)
    sifted = ((term, Sieve(own, pipeline.view).tests()) for term, own in samples.items())
    return [definition(term, tests, pipeline) for term, tests in sifted if tests]


def loose_spans(question: Question) -> list[Span]:
    """Besides the unknown words, those that the vocabulary knows and that mean nothing in these facts."""
    spans = {*open_spans(question), *((mark.start, mark.end) for mark in question.all("vague"))}
    senses = [mark for mark in question.all(*WORDINGS, "column") if mark.value.entries or mark.value.classes]
    used = {at for mark in (*senses, *question.all("name", "quantity")) for at in range(mark.start, mark.end)}
    used |= question.function_words.union(*starmap(range, spans))
    idle = (mark for mark in question.all(*WORDINGS) if mark.end - mark.start == 1 and mark.start not in used)
    whole = (mark for mark in idle if not is_fragment((question.tokens[mark.start].word,), question.language))
    return sorted(spans | {(mark.start, mark.end) for mark in whole})


def singular(question: Question, start: int, end: int) -> str:
    """Of the bases that the last word could have, the one whose plural it is."""
    *first, last = (token.word for token in question.tokens[start:end])
    bases = (base for base in question.language.bases(last, "plural") if question.language.plural(base) == last)
    return " ".join([*first, min(bases, key=len, default=last)])


class Use:
    """Words that the reader cannot use, in one example: before a noun, after "is", or as a noun themselves."""

    def __init__(self, attempt: Attempt, span: Span, pipeline: Pipeline) -> None:
        self.question, self.answers, self.pipeline = attempt.question, attempt.example.answers or (), pipeline
        self.view, (self.start, self.end) = pipeline.view, span
        self.words, self.singular = self.question.words(*span).casefold(), singular(self.question, *span)

    def samples(self) -> Iterator[tuple[Term, Sample]]:
        question, start, end = self.question, self.start, self.end
        nouns = [mark for mark in question.marks[end].get("noun", ()) if mark.value.classes or mark.value.kinds]
        verbs = [mark for mark in question.ending(start) if mark.tag == "be"]
        if "be" in question.marks[0]:
            yield from self.asked_of_one(nouns[-1:])
        elif nouns:
            yield from ((self.before(nouns[-1]), each) for each in self.sampled(Mark("filler", start, end)))
        elif self.words != self.singular:
            for table in list(self.view.tables)[:MOST_TABLES]:
                unsifted = Mark("noun", start, end, Sense(form="plural", classes=(table,)))
                yield from ((Term(self.singular, (Target("class", table),)), each) for each in self.sampled(unsifted))
        elif verbs:
            for sample in self.sampled(Mark("filler", verbs[0].start, end)):
                yield from ((term, sample) for term in self.said_of(min(sample.members)))

    def before(self, noun: Mark) -> Term:
        heads = [Target("class", key) for key in noun.value.classes]
        heads = heads or [replace(each, inflection="") for each in targets.of_marks([noun], self.view)]
        return Term(f"{self.words} {singular(self.question, noun.start, noun.end)}", tuple(heads))

    def said_of(self, term: int) -> Iterator[Term]:
        """As if the words stood before the noun of its table."""
        table = self.view.table_of(term)
        for noun in self.pipeline.lexicon.classes.own_nouns(table)[-1:] if table else ():
            yield Term(f"{self.words} {noun[-1]}", (Target("class", table),))

    def asked_of_one(self, nouns: list[Mark]) -> Iterator[tuple[Term, Sample]]:
        """Is X senior; is X a whale; is X a major city."""
        question = self.question
        articles = [mark.start for mark in question.ending(self.start) if mark.tag == "a"]
        names = (mark for mark in question.ending(min(articles, default=self.start)) if mark.tag == "name")
        things = next(map(closest, names), [])
        whole = max((mark.end for mark in nouns), default=self.end) == len(question.tokens)
        if len(things) == 1 and whole and (gold := row(self.answers[0])) in (("yes",), ("no",)):
            table, kept = self.view.table_of(things[0]), frozenset(things * (gold == ("yes",)))
            alone = Term(self.singular, (Target("class", table) if table else Target("kind", "thing"),))
            found = map(self.before, nouns) if nouns else [alone] if articles else self.said_of(things[0])
            yield from ((each, Sample(frozenset(things), len(kept), kept)) for each in found)

    def sampled(self, unsifted: Mark) -> Iterator[Sample]:
        suggester = Suggester(self.question, self.pipeline.reader, lambda: self.pipeline.likeness)
        for guess in islice(suggester.reread([Supposition([unsifted], 0)]), 1):
            counted, (number, *_), gold = guess.program.op == "count", row(self.answers[0]), rows(self.answers)
            result = result_of(guess.program.args[0] if counted else guess.program, self.pipeline)
            if not result or result.values.kind is not Kind.THING or len(result.values) > MOST_MEMBERS:
                return
            members = result.values.data.tolist()
            if not counted:
                which = frozenset(term for term, name in zip(members, result.answers, strict=True) if row(name) in gold)
                yield from [Sample(frozenset(members), len(which), which)] * bool(which)
            elif isinstance(number, float) and 0 <= number <= len(members):
                yield Sample(frozenset(members), int(number))


def definition(term: Term, tests: list[Test], pipeline: Pipeline) -> Lesson:
    relation = pipeline.view.relations[tests[0].node.args[0].word]
    source = Node("all", word=relation.owner) if relation.owner else Node("subjects", word=relation.name)
    program = source.then("where", reduce(lambda left, right: left.then("and", right), (each.node for each in tests)))
    meaning, gaps = pipeline.phrasing.words(program, several=True), tuple(gap for each in tests for gap in each.gaps)
    return Lesson(
        "definition", term.wording, meaning, Trust.RELATIONSHIP, term.heads, show(program), source=SOURCE, gaps=gaps
    )
