"""What can follow "is", besides a verb or a comparison."""

from veridic.language.marks import Mark
from veridic.reasoning.grammar import comparisons, noun_phrases, verbals
from veridic.reasoning.grammar.chart import Chart, Gap, Parses
from veridic.reasoning.grammar.nominals import degrees, named
from veridic.reasoning.phrases import GAP, HEAD, IS, MEASURE, NOTHING, Link, Phrase, merged


def identical(chart: Chart, at: int, gap: Gap) -> Parses:
    """is the director of Heat; is over 5000; is called Oslo; and "is" alone, before a gap."""
    yield from noun_phrases.noun_phrase(chart, at, gap)
    yield from comparisons.compared(chart, at)
    for end, role in noun_phrases.noun_phrase(chart, at, None) if gap == "in" and chart.at(at, "a") else ():
        if role.bare and role.nouns and role.nouns[0].value.entries:  # "the country where she is a citizen"
            yield end, role.linked(Link(GAP, HEAD, "in"))
    for mark in chart.at(at, "called"):
        yield from ((end, name.saying(mark)) for end, name in named(chart, mark.end) if name)
    for mark in chart.at(at, "without"):
        for end, other in noun_phrases.noun_phrase(chart, mark.end, None):
            yield end, NOTHING.linked(Link(other, HEAD, "with", marks=(mark,)))
    if gap is not None:
        yield at, NOTHING.linked(Link(GAP, HEAD, gap)) if gap else GAP.strained()


def classed(chart: Chart, at: int, gap: Gap) -> Parses:
    """is male; is male or female; is 30 years old."""
    for end, value in noun_phrases.noun_phrase(chart, at, None):
        if value.options and not value.links and all(option.name for option in value.options):
            yield end, NOTHING.linked(Link(value, HEAD, IS), 1)
        if value.tests or (value.name and value.name.tag == "quantity"):
            for adjective in chart.at(end, "adjective"):
                yield adjective.end, NOTHING.linked(Link(value, HEAD, MEASURE, adjective, (Mark("plain", end, end),)))
            yield end, NOTHING.linked(Link(value, HEAD, IS), 2)


def placed(chart: Chart, at: int, gap: Gap) -> Parses:
    """is in Oslo; is from Norway."""
    for end, arguments in verbals.further(chart, [(at, verbals.Arguments())], gap):
        if arguments.others and not arguments.marks:
            yield (
                end,
                verbals.with_links(
                    NOTHING, [verbals.denied(Link(it, HEAD, slot, marks=marks)) for slot, marks, it in arguments.others]
                ),
            )


def superlative(chart: Chart, at: int, gap: Gap) -> Parses:
    """is the oldest; is the oldest in Sales."""
    for start in chart.past(at, "the"):
        for middle, adjective, marks, way in degrees(chart, start, "superlative", "most"):
            best = NOTHING.linked(Link(Phrase(words=marks, extreme=way), HEAD, MEASURE, adjective))
            yield middle, best
            yield from ((end, merged(best, place)) for end, place in placed(chart, middle, None) if place)
