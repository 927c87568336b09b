"""Whole questions. Each comes out as one phrase: the one asked for, or the subject of a yes-or-no question."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from veridic.language.forms import AGENT, PATIENT, SUBJECT
from veridic.language.marks import Mark, Question
from veridic.reasoning.effort import Effort
from veridic.reasoning.grammar.calculations import calculated
from veridic.reasoning.grammar.chart import AUXILIARIES, Chart, Parse, Parses
from veridic.reasoning.grammar.clauses import claimed, clause, marked, predicated, predicates, there, verb_phrase
from veridic.reasoning.grammar.copulas import placed
from veridic.reasoning.grammar.determiners import possessive
from veridic.reasoning.grammar.followers import followed, with_field
from veridic.reasoning.grammar.noun_phrases import noun_phrase
from veridic.reasoning.grammar.verbals import verbal
from veridic.reasoning.phrases import ASKING, GAP, HEAD, IS, MEASURE, NOTHING, Link, Phrase, filled, merged, rerooted


class Sketch(Struct, frozen=True):
    root: Phrase
    whether: bool = False
    """It wants yes or no."""


def sketches(question: Question, strain: int, effort: Effort) -> list[Sketch]:
    """Those with at most this much strain, and perhaps some with more."""
    chart = Chart(question, strain, effort)
    starts = [0]
    for start in starts:
        starts += [mark.end for mark in chart.at(start, "opener") if mark.end not in starts]
    found = [sketch for start in starts for sketch in whole(chart, start)]
    for end, topic in noun_phrase(chart, 0, None) if not found else ():
        if chart.pause(end) and not topic.asks:  # "Heat, who directed it?"
            found += whole(Chart(question, strain, effort, topic), end)
    return found or list(left_blank(question, strain, effort))


def left_blank(question: Question, strain: int, effort: Effort) -> Iterator[Sketch]:
    """Heat was directed by this person."""
    blanks = [Mark("which", mark.start, mark.end) for mark in question.all("this")]
    if len(blanks) == 1 and question.all("name") and not question.all(*ASKING):
        chart = Chart(question.supposing(blanks), strain, effort)
        yield from (Sketch(root) for end, root in in_place(chart, 0) if root and end in chart.ends)


def whole(chart: Chart, at: int) -> Iterator[Sketch]:
    for form in (fronted, in_place, by_what_means, measured, terse):
        for middle, phrase in form(chart, at):
            for end, root in concluded(chart, middle, phrase) if phrase else ():
                if root and end in chart.ends:
                    yield Sketch(root)
    for end, claim in (*yes_or_no(chart, at), *calculated(chart, at)):
        if claim and end in chart.ends and not claim.asks:
            yield choice_in(claim) or Sketch(claim, whether=True)


def concluded(chart: Chart, at: int, root: Phrase) -> Parses:
    """What can trail a question: ", Ada or Bob"; "in km"; "on average"; "per year"; "called"; "in football"."""
    yield at, root
    if at == chart.size:
        return
    for end, choice in noun_phrase(chart, at, None) if chart.pause(at) or root.links[-1:] else ():
        if choice.word("or") and choice.options:
            yield end, merged(root, choice)
    if root.nouns and root.ask and not root.name:
        yield from ((mark.end, root.saying(mark)) for mark in chart.at(at, "called"))
        yield from with_field(chart, at, root, None)
    for mark in chart.at(at, "afterthought") if root.word("how_much", "how_many", "how") or root.plural else ():
        yield from concluded(chart, mark.end, root.saying(Mark("aggregate", mark.start, mark.end, mark.value)))
    if chart.at(at, "per") or chart.at(at, "except") or chart.at(at + 1, "unit"):
        yield from (
            (end, phrase)
            for end, phrase in followed(chart, at, root, None)
            if phrase
            and len(phrase.links + phrase.words) > len(root.links + root.words)
            and not any(link.far in ("in", "for", "of", "by", "from") for link in phrase.links[len(root.links) :])
        )


def inverted(chart: Chart, at: int, gap: str) -> Parses:
    """did Ada direct; was Ada born in; Ada directed, as in "tell me what Ada directed"."""
    if chart.strain or chart.at(0, "opener"):
        yield from ((end, said.strained(not chart.at(0, "opener"))) for end, said in clause(chart, at, gap))
    for tag in AUXILIARIES:
        for mark in chart.at(at, tag):
            for denial in (None, *chart.at(mark.end, "not")):
                for middle, subject in noun_phrase(chart, (denial or mark).end, gap):
                    for end, said in predicates(chart, middle, tag, None if subject.has_gap else gap):
                        whole = marked(said, denial) if denial else said
                        if whole and (subject.has_gap or said.has_gap):
                            yield end, predicated(subject, whole)
                    if subject.has_gap and not gap and tag == "be":  # "which film is the director of"
                        yield middle, subject.strained(3)
    yield from subject_last(chart, at, gap) if gap else ()


def subject_last(chart: Chart, at: int, gap: str) -> Parses:
    """(In which city) is located the capital of Chile?"""
    for verb in (verb for be in chart.at(at, "be") for verb in chart.at(be.end, "verb")):
        if verb.value.form == "past" and gap in verb.value.slots and chart.at(verb.end, "the"):
            for end, subject in noun_phrase(chart, verb.end, None):
                yield end, subject.linked(Link(GAP, SUBJECT, gap, verb, passive=True))


def fronted(chart: Chart, at: int) -> Parses:
    """Which films did Ada direct? In which city was Ada born? How many films are there?"""
    for prep in (None, *chart.at(at, "prep")):
        for middle, asked in noun_phrase(chart, prep.end if prep else at, None):
            if not asked.asks:
                continue
            adverb = asked.word("wh")
            gap = prep.value if prep else "in" if adverb and adverb.value in ("place", "time") else ""
            for end, said in inverted(chart, middle, gap):
                yield end, said and at_question(filled(asked.saying(*filter(None, [prep])), said))
            for end, said in inverted(chart, middle, "in") if not gap and is_setting(asked) else ():
                yield end, said and at_question(filled(asked, said))  # "what year was Ada born"
            for end, subject in classified(chart, middle, asked) if not gap else ():
                yield end, asked.linked(Link(subject, IS, HEAD)) if asked.ask else None
            for end, said in done_twice(chart, middle) if not gap else ():
                yield end, said and at_question(merged(asked, said))
            for end, said in by_anyone(chart, middle) if not gap else ():
                yield end, said and at_question(merged(asked, said))
            for end, said in () if prep else existing(chart, middle):
                yield end, said and at_question(merged(asked, said))


def done_twice(chart: Chart, at: int) -> Parses:
    """(Which films) did Ada both write and direct?"""
    for middle, subject in (parse for do in chart.at(at, "do") for parse in noun_phrase(chart, do.end, None)):
        for verb in (verb for start in chart.past(middle, "both") for verb in chart.at(start, "verb")):
            for joiner in chart.at(verb.end, "and"):
                first = NOTHING.linked(Link(subject, PATIENT, AGENT, verb, (joiner, *chart.at(middle, "both"))))
                for end, said in predicates(chart, joiner.end, "do", ""):
                    second = (whole := predicated(subject, said)) and said.has_gap and filled(first, whole)
                    yield end, second or None


def by_anyone(chart: Chart, at: int) -> Parses:
    """What they speak in Chile is what is spoken in Chile."""
    for anyone in (mark for do in chart.at(at, "do") for mark in chart.at(do.end, "anyone")):
        for verb in chart.at(anyone.end, "verb"):
            yield from verbal(chart, replace(verb, value=replace(verb.value, form="past")), "be", None, ())


def classified(chart: Chart, at: int, asked: Phrase) -> Iterator[Parse]:
    """What genre is Heat? What is Heat?"""
    for be in chart.at(at, "be"):
        yield from (
            parse for parse in noun_phrase(chart, be.end, None) if (asked.nouns or parse[1].name) and not parse[1].asks
        )


def is_setting(asked: Phrase) -> bool:
    return any(noun.value.setting for noun in asked.nouns)


def existing(chart: Chart, at: int) -> Parses:
    """are there; are there in Oslo; do we have."""
    for end in there(chart, at):
        yield end, NOTHING
        yield from placed(chart, end, None)
        yield from (
            (last, said) for last, said in followed(chart, end, NOTHING, None) if said and not chart.at(end, "prep")
        )


def at_question(phrase: Phrase | None) -> Phrase | None:
    """The same tree, hung from its question phrase."""
    if not (phrase and phrase.asks):
        return None
    return rerooted(phrase, lambda each: each.asks, lambda each: each.ask is not None)


def in_place(chart: Chart, at: int) -> Parses:
    """Who directed Heat? Heat was directed by whom? The director of Heat was?"""
    for end, said in clause(chart, at, None):
        yield end, at_question(said)
    for middle, subject in noun_phrase(chart, at, None):
        for be in () if subject.asks else chart.at(middle, "be"):
            yield be.end, subject.strained()
            for end, asked in noun_phrase(chart, be.end, None) if chart.at(be.end, "which") else ():
                yield end, asked.linked(Link(subject, IS, HEAD)) if asked.nouns else None  # "Heat is what genre?"


def by_what_means(chart: Chart, at: int) -> Parses:
    """How did Ada die? It asks "by what", and never "by whom"."""
    for how in chart.at(at, "how"):
        asked = Phrase(how.start).saying(Mark("wh", how.start, how.end, "category"))
        for end, said in inverted(chart, how.end, "by"):
            root = said and at_question(filled(asked, said))
            yield end, root if root and all(link.word for link in root.links) else None


def measured(chart: Chart, at: int) -> Parses:
    """How old is Ada? How long is Ada's commute?"""
    openings: list[tuple[int, tuple[Mark, ...]]] = [(how.end, (how,)) for how in chart.at(at, "how")]
    openings += [
        (unit.end, (Mark("how", many.start, many.end), unit))
        for many in chart.at(at, "how_many")
        for unit in chart.at(many.end, "unit")
    ]
    for start, words in openings:
        for adjective in chart.at(start, "adjective"):
            value = Phrase(at).saying(*words)
            for end, subject in (
                parse for be in chart.at(adjective.end, "be") for parse in noun_phrase(chart, be.end, None)
            ):
                if not adjective.value.form and not subject.asks:
                    yield end, value.linked(Link(subject, MEASURE, HEAD, adjective))
                    yield end, merged(value.saying(adjective), subject, 1)


def terse(chart: Chart, at: int) -> Parses:
    """Ada's salary. Films directed by Ada. Which films by Ada?"""
    for end, phrase in noun_phrase(chart, at, None):
        if not phrase.name:
            yield end, at_question(phrase.strained(2)) if phrase.asks else phrase


def yes_or_no(chart: Chart, at: int) -> Parses:
    """Did Ada direct Heat? Are there any films by Ada? Tell me whether Ada directed Heat."""
    for start in there(chart, at):
        yield from noun_phrase(chart, start, None)
    for tag in AUXILIARIES:
        for middle, subject in (parse for mark in chart.at(at, tag) for parse in noun_phrase(chart, mark.end, None)):
            yield from ((end, claimed(subject, said)) for end, said in predicates(chart, middle, tag, None))
    starts = [mark.end for mark in chart.at(at, "whether")] + [at] * (
        chart.strain > 1 and chart.question.text.rstrip().endswith("?")
    )
    for middle, subject in (parse for start in starts for parse in subjects(chart, start)):
        yield from ((end, claimed(subject.strained(2), said)) for end, said in verb_phrase(chart, middle, None))


def subjects(chart: Chart, at: int) -> Iterator[Parse]:
    return ((end, each) for end, each in possessive(chart, at, False) if (each.name or each.links) and not each.asks)


def choice_in(claim: Phrase) -> Sketch | None:
    """ "Was Ada born in Oslo or Bergen?" wants one of them, and never "yes"."""

    def is_choice(phrase: Phrase) -> bool:
        return bool(
            phrase.word("or") and not phrase.word("either") and any(option.head >= 0 for option in phrase.options)
        )

    if claim.word("all") or not any(map(is_choice, claim.walk())):
        return None
    plain = replace(claim, links=tuple(replace(link, claimed=False) for link in claim.links))
    root = rerooted(plain, lambda phrase: any(map(is_choice, phrase.walk())), is_choice)
    return Sketch(root if root and all(option.name for option in root.options) else NOTHING)
