"""Questions that work something out from a claim: by how much it holds, or of what share.

Each gives a subject with claimed links, as a yes-or-no question does, and the word that says what to work out.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.reasoning.grammar.chart import AUXILIARIES, Chart, Parses
from veridic.reasoning.grammar.clauses import claimed, there, verb_phrase
from veridic.reasoning.grammar.comparisons import rival
from veridic.reasoning.grammar.nominals import degrees, modified
from veridic.reasoning.grammar.noun_phrases import noun_phrase, prepositional
from veridic.reasoning.grammar.verbals import Arguments, arranged
from veridic.reasoning.phrases import HEAD, MEASURE, NOTHING, Link, Phrase, Test


def against(chart: Chart, at: int, value: Phrase, way: str) -> Iterator[tuple[int, Phrase]]:
    """The value, compared with what follows "than"."""
    for than in chart.at(at, "than"):
        for start in chart.past(than.end, "prep"):
            marks = (than, *(prep for prep in chart.at(than.end, "prep") if prep.end == start))
            for end, other in rival(chart, start):
                yield end, value.tested(Test(">" if way == "high" else "<", other, marks))


def subjects(chart: Chart, at: int) -> Iterator[tuple[int, Phrase]]:
    return (parse for tag in AUXILIARIES for mark in chart.at(at, tag) for parse in noun_phrase(chart, mark.end, None))


def amounts(chart: Chart, at: int) -> Iterator[tuple[int, Phrase, str]]:
    """more; more tracks."""
    for mark in chart.at(at, "comparative"):
        for end, value in [(mark.end, Phrase(mark.start)), *modified(chart, mark.end)]:
            yield end, value.saying(mark), mark.value


def more_in_one_place(chart: Chart, at: int, value: Phrase, way: str) -> Parses:
    """(more customers) in France than in Spain: France has more customers than Spain."""
    for middle, slot, marks, place in prepositional(chart, at, None):
        for end, compared in against(chart, middle, value, way):
            yield end, claimed(place, NOTHING.linked(Link(compared, slot, HEAD, marks=marks)))


def more_there(chart: Chart, at: int) -> Parses:
    """Are there more customers in France than in Spain?"""
    for start in there(chart, at):
        for middle, value, way in amounts(chart, start):
            yield from more_in_one_place(chart, middle, value, way)


def by_how_much(chart: Chart, at: int) -> Parses:
    """How much more does Ada earn than Bob? How much older is Ada than Bob? How many more are in Oslo?"""
    for opening in chart.any_of(at, "how_much", "how_many"):
        wanted = Mark("difference", opening.start, opening.end, "signed")
        for start, value, way in amounts(chart, opening.end):
            for middle, subject in subjects(chart, start):
                for verb in chart.at(middle, "verb"):
                    for end, compared in against(chart, verb.end, value, way):
                        for said in arranged(verb, False, Arguments(compared)):
                            yield end, said and claimed(subject.saying(wanted), said)
            for middle in (*there(chart, start), *(be.end for be in chart.at(start, "be"))):
                yield from (
                    (end, claim and claim.saying(wanted)) for end, claim in more_in_one_place(chart, middle, value, way)
                )
        for start, adjective, marks, way in degrees(chart, opening.end, "comparative", "comparative"):
            for middle, subject in subjects(chart, start):
                for end, compared in against(chart, middle, Phrase(words=marks), way):
                    yield end, claimed(subject.saying(wanted), NOTHING.linked(Link(compared, HEAD, MEASURE, adjective)))


def difference(chart: Chart, at: int) -> Parses:
    """the difference in salary between Ada and Bob; the salary difference between them."""
    for start in chart.past(at, "the"):
        ways = [
            (end, mark, value)
            for mark in chart.at(start, "difference")
            for prep in chart.prep(mark.end, "in", "of")
            for first in chart.past(prep.end, "the")
            for end, value in modified(chart, first)
        ]
        ways += [
            (mark.end, mark, value) for end, value in modified(chart, start) for mark in chart.at(end, "difference")
        ]
        for middle, mark, value in ways:
            for between in (*chart.at(middle, "between"), *chart.prep(middle, "of", "for")):
                for end, pair in noun_phrase(chart, between.end, None):
                    if len(pair.options) == 2 and pair.word("and"):
                        words = (between, *pair.words, *chart.prep(mark.end, "in", "of"))
                        link = Link(value.tested(Test(">", pair.options[1], words)), HEAD, "with")
                        yield end, claimed(pair.options[0].saying(mark), NOTHING.linked(link))


def share_of(chart: Chart, at: int) -> Parses:
    """percentage of staff are engineers; percentage of staff who are engineers."""
    for start in chart.past(at, "the"):
        for mark in chart.at(start, "proportion"):
            for middle, subject in noun_phrase(chart, mark.end, None):
                for first in chart.past(middle, "that"):
                    for end, said in verb_phrase(chart, first, None):
                        yield end, claimed(subject.saying(mark), said)


def calculated(chart: Chart, at: int) -> Parses:
    yield from more_there(chart, at)
    yield from by_how_much(chart, at)
    if chart.question.all("difference", "proportion"):
        for opening in (None, *chart.at(at, "which")):
            for start in chart.past(opening.end, "be") if opening else [at]:
                for end, claim in (*difference(chart, start), *share_of(chart, start)):
                    yield end, claim and replace(claim, words=claim.words + ((opening,) if opening else ()))
