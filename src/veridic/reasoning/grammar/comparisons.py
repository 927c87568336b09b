"""Setting one thing against another: by an amount, or by the order of the rows."""

from collections.abc import Iterator

from msgspec.structs import replace

from veridic.reasoning.grammar import noun_phrases
from veridic.reasoning.grammar.chart import AUXILIARIES, Chart, Gap, Parse, Parses
from veridic.reasoning.grammar.nominals import degrees
from veridic.reasoning.phrases import HEAD, MEASURE, NOTHING, SAME, Link, Phrase, Test


def in_order(chart: Chart, at: int) -> Parses:
    """(comes) first; (is listed) after Ada. A date to go by comes before the order of the rows."""
    for start in chart.past(at, "the"):
        for mark in chart.at(start, "in_order"):
            yield mark.end, Phrase(words=(mark,), strain=4)
    for mark in chart.at(at, "next_to"):
        for end, other in noun_phrases.noun_phrase(chart, mark.end, None):
            yield end, NOTHING.linked(Link(other, HEAD, SAME, marks=(mark,)), 2)


def rival(chart: Chart, at: int) -> Iterator[Parse]:
    """What follows "than": Ada; Ada does; Ada's; that of Ada; the average."""
    for start in [at, *(prep.end for that in chart.at(at, "that") for prep in chart.prep(that.end, "of"))]:
        for end, other in noun_phrases.noun_phrase(chart, start, None):
            yield from ((last, other) for last in chart.past(end, *AUXILIARIES))
            yield from ((mark.end, other.saying(mark)) for mark in chart.at(end, "poss"))
    for start in chart.past(at, "the"):
        yield from ((mark.end, Phrase(mark.start, words=(mark,))) for mark in chart.at(start, "aggregate"))


def compared(chart: Chart, at: int) -> Parses:
    """more than Ada; above average. A limit that is a quantity is a noun phrase."""
    for mark in chart.at(at, "compare"):
        for end, other in rival(chart, mark.end):
            if not (other.name and other.name.tag == "quantity"):
                yield end, Phrase(mark.start).tested(Test(mark.value, other, (mark,)))


def comparative(chart: Chart, at: int, gap: Gap) -> Parses:
    """is older than Ada; is older, of two."""
    for middle, adjective, marks, way in degrees(chart, at, "comparative", "comparative"):
        yield middle, NOTHING.linked(Link(Phrase(words=marks, extreme=way), HEAD, MEASURE, adjective), 1)
        for than in chart.at(middle, "than"):
            for end, other in rival(chart, than.end):
                test = Test(">" if way == "high" else "<", other, (*marks, than))
                yield end, NOTHING.linked(Link(NOTHING.tested(test), HEAD, MEASURE, adjective))
                if adjective.value.polarity:  # "the commute is longer than 10 miles"
                    op = ">" if (adjective.value.polarity == "more") == (way == "high") else "<"
                    yield end, Phrase(at, words=(adjective,)).tested(replace(test, op=op))
