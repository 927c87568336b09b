"""Whole noun phrases: a head with all that follows it, or several of those joined."""

from collections.abc import Iterator

from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.reasoning.grammar import followers
from veridic.reasoning.grammar.chart import Chart, Gap, Parses, grown, rule
from veridic.reasoning.grammar.determiners import PHRASE_TAGS, possessive
from veridic.reasoning.grammar.limits import limits
from veridic.reasoning.phrases import GAP, HEAD, Link, Phrase, Test

AFTER_A_GAP = ("prep", "verb", "be", "do", "have", "compare_time", "and", "or", "also", "in_time", "afterthought")
OPENING_TAGS = PHRASE_TAGS | {"either", "name_of"}
Argument = tuple[int, str, tuple[Mark, ...], Phrase]
"""A prepositional phrase: its end, its slot, its own words, and its object."""


@rule
def noun_phrase(chart: Chart, at: int, gap: Gap) -> Parses:
    """With a `gap`, both the phrases that have one and those that do not."""
    if OPENING_TAGS.isdisjoint(chart.marks[at]):
        return
    single = simple(chart, at, gap)
    yield from single
    for end, first in single:
        if not (first.has_gap or first.asks) and (chart.begins(end, "and", "or") or chart.pause(end)):
            yield from coordinated(chart, end, first)
    for mark in chart.any_of(at, "both", "either", "no"):
        yield from ((end, phrase.saying(mark)) for end, phrase in noun_phrase(chart, mark.end, None) if phrase.options)
    for start in chart.past(at, "the"):
        for mark in chart.at(start, "name_of"):
            for end, phrase in noun_phrase(chart, mark.end, gap):
                if not phrase.name or (
                    phrase.nouns and phrase.nouns[0].end <= phrase.name.start
                ):  # "the name of customer 12" does ask for something
                    yield end, phrase.saying(Mark("called", mark.start, mark.end)) if phrase.name else phrase


def coordinated(chart: Chart, at: int, first: Phrase) -> Parses:
    """A and B; A, B or C."""
    for joiner in chart.any_of(at, "and", "or"):
        for end, rest in noun_phrase(chart, joiner.end, None):
            if not rest.asks and not (rest.options and not rest.word(joiner.tag)) and is_parallel(first, rest):
                others, words = (rest.options, rest.words) if rest.options and not rest.nouns else ((rest,), ())
                yield (
                    end,
                    Phrase(
                        first.head, words=(joiner, *words), options=(first, *others), strain=first.strain + rest.strain
                    ),
                )
    for end, rest in noun_phrase(chart, at, None) if chart.pause(at) and first.name else ():
        if rest.options and not rest.nouns:
            yield end, replace(rest, head=first.head, options=(first, *rest.options), strain=first.strain + rest.strain)


def is_parallel(first: Phrase, rest: Phrase) -> bool:
    """In "the films of A and B" it is A that is joined with B, and not the films."""
    return bool(first.name) == bool(rest.name or (rest.options and rest.options[0].name))


@rule
def simple(chart: Chart, at: int, gap: Gap) -> Parses:
    heads = possessive(chart, at, gap == "" and chart.begins(at, "its"))
    yield from grown(chart, heads, lambda end, head: followers.followed(chart, end, head, gap))
    yield from limits(chart, at)
    yield from split_noun(chart, at)


def split_noun(chart: Chart, at: int) -> Parses:
    """the cause of Ada's death."""
    for mark in (mark for the in chart.at(at, "the") for mark in chart.at(the.end, "split")):
        sense, rest = mark.value
        noun, end = Mark("noun", mark.start, mark.end, sense), Mark("empty", rest.start, rest.end)
        for middle, owner in noun_phrase(chart, mark.end, None):
            if middle == rest.start:
                yield rest.end, Phrase(noun.start, nouns=(noun,), words=(end,)).linked(Link(owner, HEAD, "of"))


def prepositional(chart: Chart, at: int, gap: Gap) -> Iterator[Argument]:
    """in Oslo; before 1999; between 1990 and 1999; a preposition left behind by its object."""
    for mark in chart.at(at, "prep"):
        yield from ((end, mark.value, (mark,), phrase) for end, phrase in noun_phrase(chart, mark.end, gap))
        if gap is not None and (
            mark.end in chart.ends or chart.pause(mark.end) or chart.begins(mark.end, *AFTER_A_GAP)
        ):
            yield mark.end, mark.value, (mark,), GAP
    for mark in chart.at(at, "compare_time"):
        for end, other in noun_phrase(chart, mark.end, None):
            if not chart.prep(at, "by") or (other.name and other.name.tag == "quantity"):
                yield end, "in", (), Phrase(mark.start).tested(Test(mark.value, other, (mark,)))
    for end, span in limits(chart, at) if chart.at(at, "between") or chart.prep(at, "from") else ():
        yield end, "in", (), span
