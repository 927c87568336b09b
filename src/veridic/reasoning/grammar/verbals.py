"""A verb with what follows it, and the links that tie those to its subject."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from veridic.language.forms import AGENT, PATIENT, SUBJECT
from veridic.language.marks import Mark
from veridic.reasoning.grammar import comparisons, followers, noun_phrases
from veridic.reasoning.grammar.chart import Chart, Gap, Parses
from veridic.reasoning.phrases import BARE, GAP, NOTHING, SAME, Link, Phrase, Test, filled, merged

Oblique = tuple[str, tuple[Mark, ...], Phrase]
"""A phrase after a preposition: its slot, the preposition's words, and the phrase."""

MOST_ARGUMENTS = 4
ARGUMENT_TAGS = frozenset(
    ("prep", "compare_time", "between", "the", "in_time", "sooner", "wh", "together", "in_common", "also")
)


def denied(link: Link) -> Link:
    """In "has no manager", the "no" denies the link."""
    no = link.phrase.word("no")
    return replace(link, marks=(*link.marks, no)) if no else link


class Arguments(Struct, frozen=True):
    """What follows a verb."""

    object: Phrase | None = None
    others: tuple[Oblique, ...] = ()
    marks: tuple[Mark, ...] = ()
    """Adverbs such as "together" and "also"."""
    has_gap: bool = False


def verbal(chart: Chart, verb: Mark, auxiliary: str, gap: Gap, marks: tuple[Mark, ...]) -> Parses:
    """directed Heat; (was) born in Oslo in 1990."""
    form = verb.value.form
    if (auxiliary == "have" and form != "past") or (auxiliary == "be" and form in ("plural", "simple past")):
        return
    by_follows = bool(chart.prep(verb.end, "by")) and form == "past"
    passive = (auxiliary == "be" and form != "ing") or (not auxiliary and by_follows)
    if auxiliary == "be" and not form and not any(entry.form.slots[0] == SUBJECT for entry in verb.value.entries):
        return  # only an adjective, such as "adjacent to", follows "is" uninflected
    seeds = [(verb.end, Arguments(marks=marks))]
    if gap == "" and chart.strain >= passive:
        seeds.append((verb.end, Arguments(GAP, (), marks, True)))
    seeds += [(end, Arguments(it, (), marks, it.has_gap)) for end, it in objects(chart, verb.end, gap) if it]
    for end, arguments in further(chart, seeds, gap):
        if gap and not arguments.has_gap:  # "in which year was X born"
            arguments = replace(arguments, others=(*arguments.others, (gap, (), GAP)))
        for said in linked(verb, passive, arguments):
            yield end, said
            yield from postponed(chart, end, said) if chart.at(end, "whose") else ()


def objects(chart: Chart, at: int, gap: Gap) -> Parses:
    yield from noun_phrases.noun_phrase(chart, at, gap)
    yield from comparisons.compared(chart, at)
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
    for end, relative in followers.whose(chart, at) if said else ():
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


def linked_with(verb: Mark, partner: Oblique, arguments: Arguments) -> Iterator[Phrase | None]:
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
    """The first few of the other phrases hang from the object, and the rest from the subject, at some strain."""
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
