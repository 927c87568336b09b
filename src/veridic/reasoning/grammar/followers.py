"""What can follow the head of a noun phrase: a preposition, a limit, a name, a relative clause."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.language.vocabulary import vocabulary
from veridic.reasoning.grammar import clauses, comparisons, noun_phrases, verbals
from veridic.reasoning.grammar.chart import Chart, Gap, Parse, Parses, by_first_tags, grown
from veridic.reasoning.grammar.determiners import determined, possessed
from veridic.reasoning.grammar.limits import limits
from veridic.reasoning.grammar.nominals import modified, named
from veridic.reasoning.phrases import GAP, GROUP, HEAD, MEASURE, OWNER, SAME, Link, Phrase, Test, filled, merged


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


def with_preposition(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """director of Heat; genre of film; city of Oslo; salary of 5000; co-star of Ada."""
    pending = head.word("same", "co") and not any(test.op == SAME for test in head.tests) and not head.links[-1:]
    for end, slot, marks, other in noun_phrases.prepositional(chart, at, gap):
        if pending and slot in ("of", "as", "with", "for"):
            twin = Test(SAME, other, marks)
            shared = Link(Phrase().tested(twin), HEAD, "of")
            yield end, head.linked(shared) if head.word("co") else head.tested(twin)
        elif slot != "of":
            yield end, head.linked(verbals.denied(Link(other, HEAD, slot, marks=marks)))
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
    for end, limit in () if head.name else (*limits(chart, at), *comparisons.compared(chart, at)):
        if limit:
            yield end, merged(head, limit)
            yield end, head.linked(Link(limit, HEAD, "of"), 1)


def with_than(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """higher salary than Ada."""
    degree = head.word("comparative", "sooner")
    for than in chart.at(at, "than") if degree and not head.tests else ():
        for end, other in comparisons.rival(chart, than.end):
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
            for end, other in noun_phrases.noun_phrase(chart, mark.end, None):
                yield end, head.linked(Link(other, HEAD, slot, marks=(mark,)))


def with_grouping(chart: Chart, at: int, head: Phrase, gap: Gap) -> Parses:
    """average price per category; top 3 genres by number of tracks; largest city by population."""
    rank = head.word("top", "bottom")
    vague = next((link for link in head.links if link.far == MEASURE and link.phrase.extreme and link.word), None)
    for mark in chart.at(at, "per") if chart.computes else ():
        for end, key in noun_phrases.noun_phrase(chart, mark.end, None):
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
        yield from ((end, said and merged(head, said)) for end, said in comparisons.in_order(chart, at))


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
