"""A nominal: the head of a noun phrase, with the modifiers before it."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from veridic.language.forms import AGENT, PATIENT, SUBJECT
from veridic.language.marks import Mark
from veridic.reasoning.grammar.chart import Chart, Parse, Parses, by_first_tags, grown, rule
from veridic.reasoning.grammar.limits import limits
from veridic.reasoning.phrases import (
    HEAD,
    IS,
    KIND_OF,
    MEASURE,
    MODIFIER,
    NOTHING,
    Link,
    Phrase,
    Test,
    merged,
)

PLAIN_MODIFIERS = ("other", "distinct", "same", "co", "sole", "vague", "aggregate", "both", "top", "bottom", "recorded")


def named(chart: Chart, at: int) -> Parses:
    """Ada; 1999."""
    for mark in chart.any_of(at, "name", "quantity"):
        yield mark.end, Phrase(mark.start, mark)


def common(chart: Chart, at: int) -> Parses:
    """film; midfielder, where that is a stored value; the film Heat; invoice 12."""
    for noun in chart.at(at, "noun"):
        phrase = Phrase(noun.start, nouns=(noun,))
        yield noun.end, phrase
        if noun.value.flag:
            yield noun.end, Phrase(noun.start).linked(Link(phrase, HEAD, "with"))
        for end, name in named(chart, noun.end):
            yield end, name and merged(phrase, name, 2 * chart.pause(noun.end))
    for mark in chart.at(at, "name"):
        if mark.value.classifies:
            link = Link(Phrase(mark.start, mark), HEAD, IS)
            yield mark.end, Phrase(mark.start).linked(link)
            for one in chart.at(mark.end, "name") if mark.end in chart.question.stressed else ():  # the comedy Heat
                yield one.end, Phrase(one.start, one).linked(link, 1)
    for mark in chart.at(at, "one"):
        yield mark.end, Phrase(mark.start, words=(mark,), strain=1)


def compounded(chart: Chart, end: int, first: Phrase) -> Parses:
    """Heat director; Sales department; film genre; Ada directed films."""
    if len(first.links) > 1 or not chart.begins(end, "co", "noun", "aggregate", "verb") or chart.pause(end):
        return
    starts = [(end, ()), *((co.end, (co,)) for co in chart.at(end, "co"))]
    for noun, words in [(noun, words) for start, words in starts for noun in chart.at(start, "noun")]:
        head = Phrase(noun.start, nouns=(noun,), words=words)
        yield noun.end, head.linked(Link(first, HEAD, MODIFIER), int(not first.name))
        if first.name and not first.nouns and (noun.value.form != "plural" or first.name.tag != "name"):
            yield noun.end, merged(head, first)
        elif first.bare and first.nouns:
            yield noun.end, replace(head, about=first.about + first.nouns, strain=first.strain)
    for mark in chart.at(end, "aggregate"):
        if mark.value == "count" and mark.end == end + 1 and not first.name:
            yield mark.end, first.saying(mark)
    for verb in chart.at(end, "verb") if first.name else ():
        for noun in chart.at(verb.end, "noun") if verb.value.form == "past" else ():
            yield noun.end, Phrase(noun.start, nouns=(noun,)).linked(Link(first, PATIENT, AGENT, verb, passive=True))


@rule
def nominal(chart: Chart, at: int) -> Parses:
    """A head with all that stands between it and its determiner."""
    heads = [(end, phrase) for end, phrase in (*named(chart, at), *common(chart, at)) if phrase]
    yield from grown(chart, heads, partial(compounded, chart))
    for tags, modifier in MODIFIERS:
        if not tags.isdisjoint(chart.marks[at]):
            yield from modifier(chart, at)


def modified(chart: Chart, at: int) -> list[Parse]:
    """A nominal that is more than a name."""
    if NOMINAL_TAGS.isdisjoint(chart.marks[at]):
        return []
    return [(end, phrase) for end, phrase in nominal(chart, at) if phrase.nouns or not phrase.name]


def operator_word(chart: Chart, at: int) -> Parses:
    """other films; average price."""
    for mark in chart.any_of(at, *PLAIN_MODIFIERS):
        for start in chart.past(mark.end, "the", "all") if mark.tag in ("aggregate", "both") else [mark.end]:
            yield from ((end, phrase.saying(mark)) for end, phrase in modified(chart, start))


def kind_of(chart: Chart, at: int) -> Parses:
    """type of sport, which is a sport."""
    for mark in chart.at(at, "empty"):
        word = chart.question.tokens[mark.start].word
        if word in chart.question.language.sets["kinds_of"] and chart.prep(mark.end, "of"):
            both = Mark("empty", mark.start, mark.end + 1, KIND_OF)
            for noun in chart.at(both.end, "noun"):
                yield noun.end, Phrase(noun.start, nouns=(noun,), words=(both,)) if noun.value.entries else None


def extreme_value(chart: Chart, at: int) -> Parses:
    """highest price; most tracks; latest hire date; most common colour."""
    for mark in chart.any_of(at, "superlative", "most", "in_time", "most_common"):
        for end, phrase in modified(chart, mark.end):
            if not phrase.extreme:
                yield end, replace(phrase.saying(mark), extreme=mark.value)


def degrees(chart: Chart, at: int, form: str, tag: str) -> Iterator[tuple[int, Mark, tuple[Mark, ...], str]]:
    """older, or most expensive: the end, the adjective, the word before it, and which way."""
    for adjective in chart.at(at, "adjective"):
        if adjective.value.form == form:
            yield adjective.end, adjective, (), "high"
    for mark in chart.at(at, tag):
        for adjective in chart.at(mark.end, "adjective"):
            if not adjective.value.form:
                yield adjective.end, adjective, (mark,), mark.value


def extreme_thing(chart: Chart, at: int) -> Parses:
    """oldest employee; longest commute; latest invoice."""
    for start, adjective, marks, way in degrees(chart, at, "superlative", "most"):
        for end, phrase in modified(chart, start):
            yield end, phrase.linked(Link(Phrase(words=marks, extreme=way), HEAD, MEASURE, adjective))
            if adjective.value.polarity and not phrase.extreme:
                rising = (adjective.value.polarity == "more") == (way == "high")
                yield end, replace(phrase.saying(adjective, *marks), extreme="high" if rising else "low")
    for mark in chart.at(at, "in_order"):
        yield from ((end, phrase.saying(mark).strained(4)) for end, phrase in modified(chart, mark.end))
    for mark in chart.at(at, "in_time"):
        when = Phrase(words=(mark,), extreme=mark.value)
        yield from ((end, phrase.linked(Link(when, HEAD, "in"), 1)) for end, phrase in modified(chart, mark.end))


def comparative_value(chart: Chart, at: int) -> Parses:
    """higher salary; more tracks. The "than" comes after the head."""
    for mark in chart.any_of(at, "comparative", "sooner"):
        yield from ((end, phrase.saying(mark)) for end, phrase in modified(chart, mark.end))
    for adjective in chart.at(at, "adjective"):
        if adjective.value.form == "comparative" and adjective.value.polarity:
            way = "high" if adjective.value.polarity == "more" else "low"
            mark = Mark("comparative", adjective.start, adjective.end, way)
            yield from ((end, phrase.saying(mark)) for end, phrase in modified(chart, mark.end))


def name_before_modifiers(chart: Chart, at: int) -> Parses:
    """French horror films."""
    for middle, name in named(chart, at):
        for end, phrase in modified(chart, middle) if name and not chart.pause(middle) else ():
            if name and phrase.head > middle:
                yield end, phrase.linked(Link(name, HEAD, MODIFIER))


def participle(chart: Chart, at: int) -> Parses:
    """discontinued products."""
    for verb in chart.at(at, "verb"):
        if verb.value.form == "past" and verb.value.entries:
            link = Link(NOTHING, SUBJECT, "", verb, passive=True)
            yield from ((end, phrase.linked(link, 1)) for end, phrase in modified(chart, verb.end))


def flagged(chart: Chart, at: int) -> Parses:
    """active users; non-smokers; non-active users."""
    for denial in (None, *chart.at(at, "not")):
        for noun in chart.at(denial.end if denial else at, "noun"):
            link = Link(Phrase(noun.start, nouns=(noun,)), HEAD, "with", marks=(denial,) if denial else ())
            if noun.value.flag:
                yield from ((end, phrase.linked(link)) for end, phrase in modified(chart, noun.end))
                yield noun.end, Phrase(noun.start).linked(link) if denial else None
        for end, name in named(chart, denial.end) if denial else ():
            for last, phrase in modified(chart, end) if name and denial else ():
                yield last, phrase.linked(Link(name, HEAD, MODIFIER, marks=(denial,))) if name and denial else None


def amount(chart: Chart, at: int) -> Parses:
    """3 oldest employees; 2 children; more than 5 tracks."""
    if not chart.has_quantities:
        return
    for mark in chart.at(at, "quantity"):
        if mark.value.whole:
            yield from ((end, phrase.saying(mark)) for end, phrase in modified(chart, mark.end))
    for start, limit in (*limits(chart, at), *named(chart, at)):
        if limit and (limit.tests or (limit.name and limit.name.tag == "quantity")):
            tests = limit.tests or (Test("=", limit),)
            for middle in [start, *(mark.end for mark in chart.prep(start, "of", "in"))]:
                yield from (
                    (end, replace(phrase, tests=phrase.tests + tests)) for end, phrase in modified(chart, middle)
                )


MODIFIERS = by_first_tags(
    (" ".join(PLAIN_MODIFIERS), operator_word),
    ("empty", kind_of),
    ("superlative most in_time most_common", extreme_value),
    ("adjective most in_order in_time", extreme_thing),
    ("comparative sooner adjective", comparative_value),
    ("name quantity", name_before_modifiers),
    ("verb", participle),
    ("not noun", flagged),
    ("compare the quantity between prep", amount),
)
NOMINAL_TAGS = frozenset(("one",)).union(*(tags for tags, _ in MODIFIERS))
"""A nominal begins with one of these."""
