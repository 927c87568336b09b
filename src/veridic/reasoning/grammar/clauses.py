"""What is said of a subject. A predicate is a phrase like any other, and is merged with its subject's."""

from collections.abc import Iterator

from msgspec.structs import replace

from veridic.language.forms import AGENT, PATIENT
from veridic.language.marks import Mark, Sense
from veridic.reasoning.grammar import comparisons, copulas, noun_phrases, verbals
from veridic.reasoning.grammar.chart import AUXILIARIES, Chart, Gap, Parses, rule
from veridic.reasoning.phrases import GAP, HEAD, NOTHING, SAME, Link, Phrase, Test, merged

HAVE = Sense(light=((AGENT, PATIENT),), slots=frozenset((AGENT, PATIENT)))
PREDICATE_TAGS = frozenset(("verb", "co", "share", "before_verb", "be", "have", "not", "also", "both"))
"""A predicate begins with one of these, unless it follows "is" or speaks of the order of rows."""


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
    """Where "are there", "are recorded" or "do we have" ends."""
    yield from (mark.end for be in chart.at(at, "be") for mark in chart.at(be.end, "there"))
    yield from (mark.end for be in chart.at(at, "be") for mark in chart.at(be.end, "recorded"))
    for do in chart.at(at, "do"):
        yield from (have.end for we in chart.at(do.end, "we") for have in chart.at(we.end, "have"))


def claimed(subject: Phrase, said: Phrase) -> Phrase | None:
    """The subject, with what a yes-or-no question asks of it as claimed links."""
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
        for parse in verbals.verbal(chart, mark, "be", None, ())
        if parse[0] > mark.end or mark.value.form == "past"
    )
    yield from comparisons.comparative(chart, at, None)
    yield from through_another_verb(chart, at, None)
    for mark in chart.any_of(at, "not", "also"):
        yield from (
            (end, marked(said, mark))
            for end, said in (*reduced(chart, mark.end), *copulas.placed(chart, mark.end, None))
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


@rule
def predicate(chart: Chart, at: int, auxiliary: str, gap: Gap) -> Parses:
    for mark in chart.any_of(at, "not", "also"):
        yield from ((end, marked(said, mark)) for end, said in predicate(chart, mark.end, auxiliary, gap))
    for mark in chart.any_of(at, "be", "have") if auxiliary else ():
        yield from predicate(chart, mark.end, mark.tag, gap)
    for verb, marks in verbs(chart, at):
        yield from verbals.verbal(chart, verb, auxiliary, gap, marks)
        for joiner in chart.any_of(verb.end, "and", "or") if gap is None else ():
            yield from sharing_an_object(chart, verb, joiner, auxiliary)
    yield from through_another_verb(chart, at, gap)
    if chart.ordered:
        for start in chart.past(at, "comes"):
            yield from comparisons.in_order(chart, start)
    if auxiliary == "be":
        for copular in (
            copulas.identical,
            copulas.placed,
            comparisons.comparative,
            copulas.superlative,
            copulas.classed,
        ):
            yield from copular(chart, at, gap)


def through_another_verb(chart: Chart, at: int, gap: Gap) -> Parses:
    """(is) known to cause it; (is) responsible for making it: only the second verb says anything."""
    for mark in chart.at(at, "before_verb"):
        for verb in chart.at(mark.end, "verb"):
            if verb.value.form == mark.value:
                yield from (
                    (end, said and marked(said, mark)) for end, said in verbals.verbal(chart, verb, "", gap, ())
                )


def verbs(chart: Chart, at: int) -> Iterator[tuple[Mark, tuple[Mark, ...]]]:
    yield from ((verb, ()) for verb in chart.at(at, "verb"))
    yield from ((verb, (co,)) for co in chart.at(at, "co") for verb in chart.at(co.end, "verb"))
    yield from ((Mark("verb", mark.start, mark.end, HAVE), (mark,)) for mark in chart.at(at, "share"))


def sharing_an_object(chart: Chart, verb: Mark, joiner: Mark, auxiliary: str) -> Parses:
    """wrote and directed Heat."""
    for second in chart.at(joiner.end, "verb"):
        for end, said in verbals.verbal(chart, second, auxiliary, None, ()):
            if said and len(said.links) == 1:
                yield end, joined(NOTHING.linked(replace(said.links[0], word=verb)), joiner, said)
