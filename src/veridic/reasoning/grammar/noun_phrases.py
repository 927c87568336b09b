"""Whole noun phrases: a head, and all that can follow it.

`gap` asks for phrases with a gap, for a fronted phrase to fill. It is None for none, "" for a plain one, and else the
preposition that was fronted with the filler.
"""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.language.vocabulary import vocabulary
from veridic.reasoning.grammar import clauses
from veridic.reasoning.grammar.chart import Chart, Parse, Parses, by_first_tags, grown, rule
from veridic.reasoning.grammar.nominals import PHRASE_TAGS, determined, limits, modified, named, possessed, possessive
from veridic.reasoning.phrases import GAP, GROUP, HEAD, MEASURE, OWNER, SAME, Link, Phrase, Test, filled, merged

AFTER_A_GAP = ("prep", "verb", "be", "do", "have", "compare_time", "and", "or", "also", "in_time", "afterthought")
OPENING_TAGS = PHRASE_TAGS | {"either", "name_of"}
Gap = str | None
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
    yield from grown(chart, possessive(chart, at, gap == ""), lambda end, head: followed(chart, end, head, gap))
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


def followed(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """A phrase belongs to the nearest head that can take it. To reach past one strains, as to narrow a name does."""
    if at == chart.size and gap not in ("of", "for"):
        return
    gap = None if head.has_gap else gap
    reach = 2 if head.name else int(any(link.phrase.head > head.head for link in head.links))
    if head.name and head.name.end == at and chart.pause(at):
        yield from apposed(chart, at, head)
    marks = chart.marks[at]
    for tags, follower in FOLLOWERS if head.strain + reach <= chart.strain else ():
        if not tags.isdisjoint(marks) if tags else gap:
            for end, phrase in follower(chart, at, head, gap):
                if phrase:
                    yield end, phrase.strained(reach)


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


def with_preposition(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """director of Heat; genre of film; city of Oslo; salary of 5000; co-star of Ada."""
    pending = head.word("same", "co") and not any(test.op == SAME for test in head.tests) and not head.links[-1:]
    for end, slot, marks, other in prepositional(chart, at, gap):
        if pending and slot in ("of", "as", "with", "for"):
            twin = Test(SAME, other, marks)
            shared = Link(Phrase().tested(twin), HEAD, "of")
            yield end, head.linked(shared) if head.word("co") else head.tested(twin)
        elif slot != "of":
            yield end, head.linked(clauses.denied(Link(other, HEAD, slot, marks=marks)))
        elif not head.name and not any(
            link.phrase.head > head.head or (link.word and link.word.start > head.head) for link in head.links
        ):
            yield end, head.linked(Link(other, HEAD, slot, marks=marks))
            if other.bare and other.nouns and not other.words:
                yield end, replace(head, about=head.about + other.about + other.nouns, words=head.words + marks)
            elif (other.name or other.tests or other.options) and not other.nouns and not is_agent(head):
                yield end, merged(head.saying(*marks), other, 1)


def is_agent(phrase: Phrase) -> bool:
    """The city of Oslo is Oslo, but the manager of Ada is never Ada."""
    return any(noun.value.personal for noun in phrase.nouns)


def with_fronted_owner(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """Of which film is Ada the director?"""
    if gap in ("of", "for") and head.nouns and not head.name and not head.links:
        yield at, head.linked(Link(GAP, HEAD, gap))


def with_field(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """position in football, which is a football position."""
    for end, prep, field in fields(chart, at) if head.nouns and not head.name else ():
        yield end, replace(head, about=(*head.about, field), words=(*head.words, prep))


def fields(chart: Chart, at: int) -> Iterator[tuple[int, Mark, Mark]]:
    flags = vocabulary(chart.question.language).kind_flags
    for prep in chart.prep(at, "in"):
        for noun in chart.at(prep.end, "noun"):
            if noun.value.narrow and any("field" in flags[kind] for kind in noun.value.kinds):
                yield noun.end, prep, noun


def with_limit(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """salary over 5000; orders over 100; salary above Ada's."""
    for end, limit in () if head.name else (*limits(chart, at), *clauses.compared(chart, at)):
        if limit:
            yield end, merged(head, limit)
            yield end, head.linked(Link(limit, HEAD, "of"), 1)


def with_than(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """higher salary than Ada."""
    degree = head.word("comparative", "sooner")
    for than in chart.at(at, "than") if degree and not head.tests else ():
        for end, other in clauses.rival(chart, than.end):
            yield end, head.tested(Test(">" if degree and degree.value == "high" else "<", other, (than,)))


def with_name(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """city called Oslo."""
    for mark in chart.at(at, "called"):
        yield from ((end, merged(head.saying(mark), name)) for end, name in named(chart, mark.end) if name)


def apposed(chart: Chart, at: int, head: Phrase) -> Parses:
    """Heat (film); Ada, the engineer; Paris, Texas."""
    for end, other in determined(chart, at):
        if other.name:
            yield end, head.linked(Link(other, HEAD, "in"), 1)
        elif end == chart.size or chart.pause(end):
            yield end, merged(head, other)


def with_exception(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """everyone except Ada; staff without a manager."""
    for tag, slot in (("except", SAME), ("without", "with")):
        for mark in chart.at(at, tag):
            for end, other in noun_phrase(chart, mark.end, None):
                yield end, head.linked(Link(other, HEAD, slot, marks=(mark,)))


def with_grouping(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """average price per category; top 3 genres by number of tracks; largest city by population."""
    rank = head.word("top", "bottom")
    vague = next((link for link in head.links if link.far == MEASURE and link.phrase.extreme and link.word), None)
    for mark in chart.at(at, "per") if chart.computes else ():
        for end, key in noun_phrase(chart, mark.end, None):
            if key.name or key.asks:
                continue
            if rank and not (chart.prep(at, "by") and mark.end == at + 1):
                continue  # the top ones in each group
            if rank:
                way = "high" if rank.tag == "top" else "low"
                yield end, head.linked(Link(replace(key, extreme=way), HEAD, "with", marks=(mark,)))
            elif vague and vague.word and vague.word.value.polarity:
                rising = (vague.word.value.polarity == "more") == (vague.phrase.extreme == "high")
                key = replace(key.saying(vague.word, *vague.phrase.words), extreme="high" if rising else "low")
                rest = replace(head, links=tuple(link for link in head.links if link is not vague))
                yield end, rest.linked(Link(key, HEAD, "with", marks=(mark,)))
            else:
                yield end, head.linked(Link(key, HEAD, GROUP, marks=(mark,)))


def with_unit(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """commute in km."""
    for prep in chart.prep(at, "in"):
        yield from ((unit.end, head.saying(prep, unit)) for unit in chart.at(prep.end, "unit"))


def with_afterword(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """bonus recorded."""
    if head.nouns and not head.name and not head.word("recorded"):
        yield from ((mark.end, head.saying(mark)) for mark in chart.at(at, "recorded"))


def with_neighbour(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """team after Ajax."""
    if not head.name:
        yield from ((end, said and merged(head, said)) for end, said in clauses.in_order(chart, at))


def with_reduced_clause(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """films directed by Ada; people living in Oslo; staff older than Ada."""
    for end, said in clauses.reduced(chart, at):
        if not head.name or all(link.far for link in said.links):
            yield end, merged(head, said)


def with_relative_clause(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """film that Ada directed; film whose director is Ada; city where Ada lives; city in which Ada lives."""
    for mark in chart.at(at, "that"):
        yield from ((end, merged(head, said)) for end, said in clauses.verb_phrase(chart, mark.end, None))
    starts: list[tuple[int, str, tuple[Mark, ...]]] = [(mark.end, "", ()) for mark in chart.at(at, "that")]
    starts += [
        (mark.end, "in", (Mark("prep", mark.start, mark.end, "in"),))
        for mark in chart.at(at, "wh")
        if mark.value in ("place", "time")
    ]
    starts += [(that.end, prep.value, (prep,)) for prep in chart.at(at, "prep") for that in chart.at(prep.end, "that")]
    starts += [
        (where.end, "from", (Mark("prep", prep.start, where.end, "from"),))
        for prep in chart.prep(at, "from")
        for where in chart.at(prep.end, "wh")
        if where.value == "place"
    ]
    starts += [(mark.end, "in", ()) for mark in chart.at(at, "that") if any(noun.value.setting for noun in head.nouns)]
    for start, slot, marks in starts:
        for end, clause in clauses.clause(chart, start, slot):
            if not (clause.gap and clause.name):  # no one says "the city that Oslo is"
                yield end, filled(head.saying(*marks), clause)
    for end, said in (*whose(chart, at), *whose_with_object(chart, at)):
        yield end, said and filled(head, said)


def with_bare_clause(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """film Ada directed."""
    if head.nouns and not head.name and not head.asks and chart.strain:
        for gap in ("", "in") if head.nouns[0].value.setting else ("",):
            yield from ((end, filled(head, said, 1)) for end, said in clauses.clause(chart, at, gap))


def owned(chart: Chart, at: int) -> Iterator[Parse]:
    for mark in chart.at(at, "whose"):
        heads = [(end, head.linked(Link(GAP, HEAD, OWNER, marks=(mark,)))) for end, head in modified(chart, mark.end)]
        yield from grown(chart, heads, partial(possessed, chart))


def whose(chart: Chart, at: int) -> Parses:
    for middle, subject in owned(chart, at):
        yield from ((end, merged(subject, said)) for end, said in clauses.verb_phrase(chart, middle, None))


def whose_with_object(chart: Chart, at: int) -> Parses:
    """whose films Ada directed."""
    for middle, filler in owned(chart, at):
        yield from ((end, filled(filler, said)) for end, said in clauses.clause(chart, middle, ""))


FOLLOWERS = by_first_tags(
    ("prep compare_time between", with_preposition),
    ("", with_fronted_owner),
    ("compare quantity between", with_limit),
    ("than", with_than),
    ("called", with_name),
    ("except without", with_exception),
    ("per", with_grouping),
    ("prep", with_unit),
    ("prep", with_field),
    ("next_to", with_neighbour),
    ("recorded", with_afterword),
    ("verb adjective comparative not also before_verb", with_reduced_clause),
    ("that wh prep whose", with_relative_clause),
    ("name the we", with_bare_clause),
)
"""Each way in which a noun phrase can go on. One with no tags has no words, and needs a gap."""
