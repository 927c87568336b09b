"""What stands before a nominal: an article, a question word or an owner."""

from functools import partial
from itertools import chain

from veridic.language.marks import Mark
from veridic.reasoning.grammar.chart import Chart, Parses, grown, rule
from veridic.reasoning.grammar.nominals import NOMINAL_TAGS, modified, nominal
from veridic.reasoning.phrases import (
    GAP,
    HEAD,
    NOTHING,
    OWNER,
    SAME,
    Link,
    Phrase,
    Test,
)

QUESTION_WORDS = ("which", "how_many", "how_much")
PHRASE_TAGS = NOMINAL_TAGS | {"the", "a", "all", "no", "someone", "wh", "it", "its", "whose", *QUESTION_WORDS}
"""A `possessive` begins with one of these."""


@rule
def determined(chart: Chart, at: int) -> Parses:
    """A nominal with its determiner, or a word that is a whole phrase by itself."""
    yield from nominal(chart, at)
    for mark in chart.any_of(at, "the", "a", "all", "no"):
        inner = nominal(chart, mark.end) if mark.tag in ("the", "no") else determined(chart, mark.end)
        yield from ((end, phrase.saying(mark)) for end, phrase in inner if not phrase.asks)
    for mark in chart.any_of(at, "the", "a"):
        yield from described_by_any_word(chart, mark)
    for mark in chart.any_of(at, *QUESTION_WORDS):
        yield from question_phrase(chart, mark)
    for mark in chart.any_of(at, "someone", "wh"):
        phrase = Phrase(mark.start).saying(mark)
        yield mark.end, phrase
        yield from ((other.end, phrase.saying(other)) for other in chart.at(mark.end, "other"))
    if chart.topic:
        yield from ((mark.end, chart.topic) for mark in chart.at(at, "it"))


def described_by_any_word(chart: Chart, article: Mark) -> Parses:
    """the kinase AKT1, where only its capitals tell the name from the word; the kinase that a drug inhibits."""
    for noun in chart.at(article.end, "stranger"):
        if article.tag == "the" and chart.begins(noun.end, "that", "wh"):
            yield noun.end, Phrase(noun.start, nouns=(noun,), words=(article,), strain=1)
        for name in chart.at(noun.end, "name"):
            if name.start in chart.question.stressed:
                yield name.end, Phrase(noun.start, name, (noun,), words=(article,), strain=1)


def question_phrase(chart: Chart, mark: Mark) -> Parses:
    """which film; how many of the films; how much."""
    of = chart.prep(mark.end, "of")
    for end, phrase in chain(modified(chart, mark.end), *(possessive(chart, prep.end, False) for prep in of)):
        if not (phrase.asks or phrase.name):
            yield end, phrase.saying(mark, *of)
    for noun in chart.at(mark.end, "stranger"):
        yield noun.end, Phrase(noun.start, nouns=(noun,), strain=1).saying(mark)
    if mark.tag != "which":
        yield mark.end, Phrase(mark.start).saying(mark)
        yield from ((unit.end, Phrase(mark.start).saying(mark, unit)) for unit in chart.at(mark.end, "unit"))


def possessed(chart: Chart, end: int, owner: Phrase) -> Parses:
    for mark in chart.at(end, "poss"):
        yield from ((name.end, owner) for name in chart.at(mark.end, "name_word") if not owner.name)
        for last, head in modified(chart, mark.end):
            if head.word("co") and not head.links:  # Ada's co-authors are the authors of what she is an author of
                yield last, head.linked(Link(NOTHING.tested(Test(SAME, owner, (mark,))), HEAD, "of"))
            yield last, head.linked(Link(owner, HEAD, OWNER, marks=(mark,)))


@rule
def possessive(chart: Chart, at: int, gap: bool) -> Parses:
    """Ada's manager's salary; whose manager; their films, where "their" takes the place of a gap."""
    owners = list(determined(chart, at))
    for mark in chart.any_of(at, "whose", "its"):
        who = Phrase(mark.start).saying(Mark("wh", mark.start, mark.end, "thing"))
        if owner := who if mark.tag == "whose" else GAP if gap else chart.topic:
            link = Link(owner, HEAD, OWNER)
            owners += [(end, head.linked(link, int(owner is GAP))) for end, head in modified(chart, mark.end)]
    yield from grown(chart, owners, partial(possessed, chart)) if chart.has_possessives else owners
