"""What is said of a subject. A predicate is a phrase like any other, and is merged with its subject's."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from veridic.language.forms import AGENT, PATIENT, SUBJECT
from veridic.language.marks import Mark, Sense
from veridic.reasoning.grammar import noun_phrases
from veridic.reasoning.grammar.chart import Chart, Parse, Parses, rule
from veridic.reasoning.grammar.nominals import degrees, named
from veridic.reasoning.phrases import BARE, GAP, HEAD, IS, MEASURE, NOTHING, SAME, Link, Phrase, Test, filled, merged

Gap = str | None
AUXILIARIES = ("be", "do", "have")
HAVE = Sense(light=((AGENT, PATIENT),), slots=frozenset((AGENT, PATIENT)))
MOST_ARGUMENTS = 4
PREDICATE_TAGS = frozenset(("verb", "co", "share", "before_verb", "be", "have", "not", "also", "both"))
"""A predicate begins with one of these, unless it follows "is" or speaks of the order of rows."""
ARGUMENT_TAGS = frozenset(
    ("prep", "compare_time", "between", "the", "in_time", "sooner", "wh", "together", "in_common", "also")
)


@rule
def clause(chart: Chart, at: int, gap: Gap) -> Parses:
    """A subject and its predicate, with a gap in one of them exactly if one is asked for."""
    for middle, subject in noun_phrases.noun_phrase(chart, at, gap):
        for end, said in verb_phrase(chart, middle, None if subject.has_gap else gap):
            if (subject.has_gap or said.has_gap) == (gap is not None):
                yield end, predicated(subject, said)
    for mark in chart.at(at, "we") if gap == "" else ():
        yield from ((have.end, GAP) for have in chart.at(mark.end, "have"))


def predicated(subject: Phrase, said: Phrase, strain: int = 0) -> Phrase | None:
    """In "A and B have the same boss", B is what A is compared with."""
    twinless = [link for link in said.links if link.phrase.word("same") and not link.phrase.tests]
    if len(twinless) == 1 and len(subject.options) == 2 and subject.word("and"):
        link = replace(twinless[0], phrase=twinless[0].phrase.tested(Test(SAME, subject.options[1], subject.words)))
        said = replace(said, links=tuple(link if each is twinless[0] else each for each in said.links))
        subject = subject.options[0]
    return merged(subject, said, strain)


def there(chart: Chart, at: int) -> Iterator[int]:
    yield from (mark.end for be in chart.at(at, "be") for mark in chart.at(be.end, "there"))
    yield from (mark.end for be in chart.at(at, "be") for mark in chart.at(be.end, "recorded"))
    for do in chart.at(at, "do"):
        yield from (have.end for we in chart.at(do.end, "we") for have in chart.at(we.end, "have"))


def claimed(subject: Phrase, said: Phrase) -> Phrase | None:
    if said.nouns or said.name or said.tests or said.options or any(link.phrase.extreme for link in said.links):
        said = NOTHING.linked(Link(said, HEAD, SAME))
    return predicated(subject, replace(said, links=tuple(replace(link, claimed=True) for link in said.links)))


@rule
def verb_phrase(chart: Chart, at: int, gap: Gap) -> Parses:
    yield from predicates(chart, at, "", gap)
    for mark in chart.any_of(at, *AUXILIARIES):
        yield from predicates(chart, mark.end, mark.tag, gap)
    for mark in chart.at(at, "also"):
        if chart.begins(mark.end, *AUXILIARIES):
            yield from ((end, marked(said, mark)) for end, said in verb_phrase(chart, mark.end, gap))


@rule
def reduced(chart: Chart, at: int) -> Parses:
    """A predicate with its "that is" left out."""
    yield from (
        parse
        for mark in chart.at(at, "verb")
        for parse in verbal(chart, mark, "be", None, ())
        if parse[0] > mark.end or mark.value.form == "past"
    )
    yield from comparative(chart, at, None)
    yield from through_another_verb(chart, at, None)
    for mark in chart.any_of(at, "not", "also"):
        yield from (
            (end, marked(said, mark))
            for end, said in (*reduced(chart, mark.end), *placed(chart, mark.end, None))
            if said
        )


@rule
def predicates(chart: Chart, at: int, auxiliary: str, gap: Gap) -> Parses:
    """One predicate, or several joined by "and" or "or"."""
    if auxiliary != "be" and not chart.ordered and PREDICATE_TAGS.isdisjoint(chart.marks[at]):
        return
    single = predicate(chart, at, auxiliary, gap)
    yield from single
    for middle, first in single if gap is None else ():
        for joiner in chart.any_of(middle, "and", "or") if first.head < 0 or first.tests else ():
            rests = [parse for start in chart.past(joiner.end, "that") for parse in verb_phrase(chart, start, None)]
            for end, rest in rests + (predicates(chart, joiner.end, auxiliary, None) if auxiliary else []):
                if rest.head < 0 or rest.tests:
                    yield end, joined(first, joiner, rest)
    for mark in chart.at(at, "both"):
        yield from ((end, said.saying(mark)) for end, said in predicates(chart, mark.end, auxiliary, gap))


def joined(first: Phrase, joiner: Mark, rest: Phrase) -> Phrase | None:
    if joiner.tag == "and":
        return merged(
            first,
            replace(
                rest,
                links=tuple(replace(k, marks=(*k.marks, joiner)) for k in rest.links[:1]) + rest.links[1:],
                words=rest.words + (joiner,) * (not rest.links),
            ),
        )
    return Phrase(words=(joiner,), options=(first, rest), strain=first.strain + rest.strain)


def marked(said: Phrase, mark: Mark) -> Phrase | None:
    """The predicate, with "not" or "also" on it. Denying several things at once denies that all of them hold."""
    if len(said.links) == 1 and not (said.options or said.nouns or said.name or said.tests):
        link = said.links[0]
        return (
            None
            if mark.tag == "not" and link.negated
            else replace(said, links=(replace(link, marks=(*link.marks, mark)),))
        )
    return said.saying(mark) if mark.tag == "also" else NOTHING.linked(Link(said, HEAD, SAME, marks=(mark,)))


def denied(link: Link) -> Link:
    """In "has no manager", the "no" denies the link."""
    no = link.phrase.word("no")
    return replace(link, marks=(*link.marks, no)) if no else link


@rule
def predicate(chart: Chart, at: int, auxiliary: str, gap: Gap) -> Parses:
    for mark in chart.any_of(at, "not", "also"):
        yield from ((end, marked(said, mark)) for end, said in predicate(chart, mark.end, auxiliary, gap))
    for mark in chart.any_of(at, "be", "have") if auxiliary else ():
        yield from predicate(chart, mark.end, mark.tag, gap)
    for verb, marks in verbs(chart, at):
        yield from verbal(chart, verb, auxiliary, gap, marks)
        for joiner in chart.any_of(verb.end, "and", "or") if gap is None else ():
            yield from sharing_an_object(chart, verb, joiner, auxiliary)
    yield from through_another_verb(chart, at, gap)
    if chart.ordered:
        for start in chart.past(at, "comes"):
            yield from in_order(chart, start)
    if auxiliary == "be":
        for copular in (identical, placed, comparative, superlative, classed):
            yield from copular(chart, at, gap)


def through_another_verb(chart: Chart, at: int, gap: Gap) -> Parses:
    """(is) known to cause it; (is) responsible for making it: only the second verb says anything."""
    for mark in chart.at(at, "before_verb"):
        for verb in chart.at(mark.end, "verb"):
            if verb.value.form == mark.value:
                yield from ((end, said and marked(said, mark)) for end, said in verbal(chart, verb, "", gap, ()))


def in_order(chart: Chart, at: int) -> Parses:
    """(comes) first; (is listed) after Ada. A date to go by comes before the order of the rows."""
    for start in chart.past(at, "the"):
        for mark in chart.at(start, "in_order"):
            yield mark.end, Phrase(words=(mark,), strain=4)
    for mark in chart.at(at, "next_to"):
        for end, other in noun_phrases.noun_phrase(chart, mark.end, None):
            yield end, NOTHING.linked(Link(other, HEAD, SAME, marks=(mark,)), 2)


def verbs(chart: Chart, at: int) -> Iterator[tuple[Mark, tuple[Mark, ...]]]:
    yield from ((verb, ()) for verb in chart.at(at, "verb"))
    yield from ((verb, (co,)) for co in chart.at(at, "co") for verb in chart.at(co.end, "verb"))
    yield from ((Mark("verb", mark.start, mark.end, HAVE), (mark,)) for mark in chart.at(at, "share"))


def sharing_an_object(chart: Chart, verb: Mark, joiner: Mark, auxiliary: str) -> Parses:
    """wrote and directed Heat."""
    for second in chart.at(joiner.end, "verb"):
        for end, said in verbal(chart, second, auxiliary, None, ()):
            if said and len(said.links) == 1:
                yield end, joined(NOTHING.linked(replace(said.links[0], word=verb)), joiner, said)


class Arguments(Struct, frozen=True):
    """What follows a verb."""

    object: Phrase | None = None
    others: tuple[tuple[str, tuple[Mark, ...], Phrase], ...] = ()
    marks: tuple[Mark, ...] = ()
    has_gap: bool = False


def verbal(chart: Chart, verb: Mark, auxiliary: str, gap: Gap, marks: tuple[Mark, ...]) -> Parses:
    form = verb.value.form
    if (auxiliary == "have" and form != "past") or (auxiliary == "be" and form in ("plural", "simple past")):
        return
    by_follows = bool(chart.prep(verb.end, "by")) and form == "past"
    passive = (auxiliary == "be" and form != "ing") or (not auxiliary and by_follows)
    if auxiliary == "be" and not form and not any(entry.form.slots[0] == SUBJECT for entry in verb.value.entries):
        return  # only an adjective, such as "adjacent to", follows "is" uninflected
    seeds = [
        (verb.end, Arguments(marks=marks)),
        *((verb.end, Arguments(GAP, (), marks, True)) for _ in range(gap == "" and chart.strain >= passive)),
    ]
    seeds += [(end, Arguments(it, (), marks, it.has_gap)) for end, it in objects(chart, verb.end, gap) if it]
    for end, arguments in further(chart, seeds, gap):
        if gap and not arguments.has_gap:  # "in which year was X born"
            arguments = replace(arguments, others=(*arguments.others, (gap, (), GAP)))
        for said in linked(verb, passive, arguments):
            yield end, said
            yield from postponed(chart, end, said) if chart.at(end, "whose") else ()


def objects(chart: Chart, at: int, gap: Gap) -> Parses:
    yield from noun_phrases.noun_phrase(chart, at, gap)
    yield from compared(chart, at)
    for start in chart.past(at, "the"):
        for mark in chart.any_of(start, "most", "superlative"):
            yield mark.end, Phrase(mark.start, words=(mark,), extreme=mark.value)
    for mark in chart.at(at, "comparative"):
        yield mark.end, Phrase(mark.start, words=(mark,), extreme=mark.value, strain=1)


def further(chart: Chart, latest: list[tuple[int, Arguments]], gap: Gap) -> Iterator[tuple[int, Arguments]]:
    """Prepositional phrases and adverbs, one after another."""
    for _ in range(MOST_ARGUMENTS):
        yield from latest
        open_ended = [(at, so_far) for at, so_far in latest if not ARGUMENT_TAGS.isdisjoint(chart.marks[at])]
        if not (latest := [longer for at, so_far in open_ended for longer in one_more(chart, at, so_far, gap)]):
            return
    yield from latest


def one_more(chart: Chart, at: int, so_far: Arguments, gap: Gap) -> Iterator[tuple[int, Arguments]]:
    for end, slot, marks, phrase in noun_phrases.prepositional(chart, at, None if so_far.has_gap else gap):
        chart.spend(1)
        before = so_far.others[-1][2] if so_far.others else None
        reaches_past = bool(before and before.nouns and not before.name and not phrase.gap)
        others = (*so_far.others, (slot, marks, phrase.strained(reaches_past)))
        if phrase.strain + reaches_past > chart.strain:
            continue
        yield end, replace(so_far, others=others, has_gap=so_far.has_gap or phrase.has_gap)
    for start in chart.past(at, "the"):
        for mark in chart.any_of(start, "in_time", "sooner"):
            when = Phrase(mark.start, words=(mark,), extreme=mark.value)
            yield mark.end, replace(so_far, others=(*so_far.others, ("in", (), when)))
    for mark in chart.at(at, "wh") if not so_far.has_gap else ():
        if mark.value in ("place", "time"):
            yield mark.end, replace(so_far, others=(*so_far.others, ("in", (), Phrase(mark.start).saying(mark))))
    for mark in chart.any_of(at, "together", "in_common", "also"):
        yield mark.end, replace(so_far, marks=(*so_far.marks, mark))


def postponed(chart: Chart, at: int, said: Phrase | None) -> Parses:
    """When did the films come out whose director is Ada?"""
    for end, relative in noun_phrases.whose(chart, at) if said else ():
        yield end, said and relative and (subject := filled(NOTHING, relative)) and merged(said, subject)


def linked(verb: Mark, passive: bool, arguments: Arguments) -> Iterator[Phrase | None]:
    """Each way to tie the arguments to the subject: directly, or through the object."""
    thing, others, marks = arguments.object, list(arguments.others), arguments.marks
    jointly = any(mark.tag != "also" for mark in marks)
    partner = next((other for other in others if other[0] == "with"), None)
    if partner and not passive:
        rest = [other for other in others if other is not partner]
        for said in linked_with(verb, partner, Arguments(thing, tuple(rest), marks)):
            yield said and said.strained(0 if jointly else 2)
    if jointly and thing and thing.gap and not partner:  # "which languages do A and B share"
        marks = tuple(Mark("both", mark.start, mark.end) for mark in marks)
    elif jointly and thing and not partner:
        thing = thing.saying(*(Mark("same", mark.start, mark.end) for mark in marks[:1] if not thing.word("same")))
    elif jointly:
        return
    if thing and others and others[0][0] == "as" and (both := merged(thing, others[0][2])):
        yield from arranged(verb, passive, Arguments(both.saying(*others[0][1]), tuple(others[1:]), marks))
    yield from arranged(verb, passive, Arguments(thing, tuple(others), marks))


def linked_with(
    verb: Mark, partner: tuple[str, tuple[Mark, ...], Phrase], arguments: Arguments
) -> Iterator[Phrase | None]:
    """acted with Ada; shares a director with Heat: the partner has the same link to the same thing."""
    twin = Test(SAME, partner[2], partner[1])
    if arguments.others and not arguments.object:
        slot, marks, place = arguments.others[0]
        yield from arranged(
            verb, False, replace(arguments, others=((slot, marks, place.tested(twin)), *arguments.others[1:]))
        )
    elif not (arguments.object and arguments.object.name):
        yield from arranged(verb, False, replace(arguments, object=(arguments.object or NOTHING).tested(twin)))


def arranged(verb: Mark, passive: bool, arguments: Arguments) -> Iterator[Phrase | None]:
    thing, links = arguments.object, []
    for slot, marks, phrase in arguments.others:
        near, far = (PATIENT, AGENT) if passive and slot == "by" else (SUBJECT, slot)
        links.append(
            denied(Link(phrase, near, far, verb, marks, passive, aside=bool(thing) or len(arguments.others) > 1))
        )
    if thing is None:
        if links and not any(link.far in verb.value.slots or link.far == AGENT for link in links):
            return
        first, *rest = links or [Link(Phrase(strain=1), SUBJECT, "", verb, passive=passive)]
        yield with_links(NOTHING, [replace(first, marks=first.marks + arguments.marks), *rest])
        return
    near, far = (SUBJECT, BARE) if passive else (AGENT, PATIENT)
    for cut in range(len(links), -1, -1):
        main = denied(Link(with_links(thing, links[:cut]), near, far, verb, arguments.marks, passive))
        yield with_links(NOTHING, [main, *links[cut:]]).strained(len(links) - cut + passive)


def with_links(phrase: Phrase, links: list[Link]) -> Phrase:
    for link in links:
        phrase = phrase.linked(link)
    return phrase


def identical(chart: Chart, at: int, gap: Gap) -> Parses:
    """is the director of Heat; is over 5000; is called Oslo; and "is" alone, before a gap."""
    yield from noun_phrases.noun_phrase(chart, at, gap)
    yield from compared(chart, at)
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
    for end, arguments in further(chart, [(at, Arguments())], gap):
        if arguments.others and not arguments.marks:
            yield (
                end,
                with_links(
                    NOTHING, [denied(Link(it, HEAD, slot, marks=marks)) for slot, marks, it in arguments.others]
                ),
            )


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


def superlative(chart: Chart, at: int, gap: Gap) -> Parses:
    """is the oldest; is the oldest in Sales."""
    for start in chart.past(at, "the"):
        for middle, adjective, marks, way in degrees(chart, start, "superlative", "most"):
            best = NOTHING.linked(Link(Phrase(words=marks, extreme=way), HEAD, MEASURE, adjective))
            yield middle, best
            yield from ((end, merged(best, place)) for end, place in placed(chart, middle, None) if place)
