"""The disposer: the one check that stands behind every proposer. It is deterministic, and trusts nothing in a reading.

Each check is one named rule. The first that objects gives the refusal its reason.
"""

from collections.abc import Iterator

from msgspec import Struct

from veridic.language.lexicon import Entry, end_of, reverse
from veridic.language.marks import Mark, Question
from veridic.language.sorts import Sorts
from veridic.language.vocabulary import AGENT, PATIENT
from veridic.reasoning import describing, fitting, frames
from veridic.reasoning.bridges import Bridges
from veridic.reasoning.compiling.answers import Compiled, compile_reading
from veridic.reasoning.phrases import GROUP, HEAD, IS, MEASURE, MODIFIER, OWNER, SAME, Link
from veridic.reasoning.readings import Branch, Part, Reading, Step
from veridic.vm.refusals import Reason, Refused


class Objection(Struct, frozen=True):
    reason: Reason
    text: str


class Case(Struct, frozen=True):
    """A reading, and all that it is judged against."""

    question: Question
    reading: Reading
    parts: list[Part]
    sorts: Sorts
    bridges: Bridges

    def words(self, mark: Mark) -> str:
        return self.question.words(mark.start, mark.end)

    def branches(self) -> Iterator[tuple[Part, Branch]]:
        return ((part, branch) for part in self.parts for branch in part.branches)


def every_node_is_licensed(case: Case) -> Objection | None:
    """A hop or a name needs a wording that the lexicon has for it, on the words that it cites."""
    for part in case.parts:
        name = part.phrase.name
        if part.things and not (
            name
            and name in case.question.marks[name.start].get("name", ())
            and set(part.things) <= name.value.things.keys()
        ):
            return Objection(Reason.UNKNOWN_ENTITY, "The reading names a thing that the question does not.")
    for _, branch in case.branches():
        for step in branch.steps:
            for mark, entry in step.cites:
                known = case.sorts.lexicon.entries.get(entry.form.wording, {}).get((entry.form, entry.path)) == entry
                worded = entry.form.frame == "prep" or entry in mark.value.entries
                if not (known and worded and step.path in (entry.path, reverse(entry.path))):
                    return Objection(Reason.UNEXPLAINED_WORDS, f"I don't know what '{case.words(mark)}' means here.")
    return None


def unspoken_hops_are_the_one_way(case: Case) -> Objection | None:
    """Without a word for it, a hop is a guess unless there is no other."""
    for part, branch in case.branches():
        if all(step.cites for step in branch.steps):
            continue
        rivals = case.bridges.rivals(part, branch)
        if len(rivals) != 1 or rivals[0] != next(step.path for step in branch.steps if not step.cites):
            return Objection(Reason.AMBIGUOUS_READING, "The question does not say how those two are related.")
    return None


def direction_fits(case: Case) -> Objection | None:
    """Each hop runs as its wording's frame says, and each phrase stands where its slot says."""
    for part, branch in case.branches():
        follows_frames = all(
            runs_right(case, part, branch, step, *cite) for step in branch.steps for cite in step.cites
        )
        if not (follows_frames and stands_right(part, branch.link)):
            return Objection(Reason.TYPE_MISMATCH, "The reading turns a relation the wrong way round.")
    return None


def runs_right(case: Case, near: Part, branch: Branch, step: Step, mark: Mark, entry: Entry) -> bool:
    link, frame = branch.link, entry.form.frame
    if frame == "noun":
        is_near = mark in near.phrase.nouns
        slots, holder = ((link.near, link.far), near.phrase) if is_near else ((link.far, link.near), link.phrase)
        beside_verb = any(cited is link.word for each in branch.steps for cited, _ in each.cites)
        at_its_end = mark in holder.nouns and step is branch.steps[0 if is_near else -1]
        fits = beside_verb or frames.noun_fits(entry, *slots, holder, case.sorts)
        return at_its_end and fits and step.path == (reverse(entry.path) if is_near else entry.path)
    if frame == "prep":
        return step.path in frames.prep_paths(entry, link)
    if frame == "carrier" and len(step.cites) < 2:
        return False
    paths = (
        frames.measure_paths(entry, link)
        if MEASURE in (link.near, link.far)
        else frames.verb_paths(entry, link, case.sorts)
    )
    return mark is link.word and step.path in paths


def stands_right(near: Part, link: Link) -> bool:
    """Word order. A phrase may have been fronted, so only what follows a word is sure to belong after it."""
    heads = {link.near: near.phrase.head, link.far: link.phrase.head}
    if min(heads.values()) < 0 or any(test.op == SAME for test in link.phrase.tests):
        return True
    if OWNER in heads:
        return heads[OWNER] < heads[HEAD]
    if link.word and AGENT in heads and PATIENT in heads:
        subject = heads[PATIENT if link.passive else AGENT]
        return subject < link.word.start or (link.passive and heads[AGENT] < link.word.start)
    prep = link.mark("prep")
    return not (prep and HEAD in heads and prep.value in heads) or heads[HEAD] < prep.start


def nesting_fits(case: Case) -> Objection | None:
    """Phrases hold one another or stand apart, the fronted question phrase aside. And 's binds tighter than "of"."""
    arcs = [
        (*sorted((part.phrase.head, branch.part.phrase.head)), branch.link)
        for part, branch in case.branches()
        if min(part.phrase.head, branch.part.phrase.head) >= 0
    ]
    fixed = [(a, b) for a, b, link in arcs if link.word is None and case.reading.root.phrase.head not in (a, b)]
    crossing = any(a < c < b < d for a, b in fixed for c, d in fixed)
    loose = any(
        OWNER in (link.near, link.far)
        and link.mark("poss")
        and a == c
        and d < b
        and other.mark("prep")
        and other.word is None
        for a, b, link in arcs
        for c, d, other in arcs
    )
    return (
        Objection(Reason.AMBIGUOUS_READING, "The reading does not follow the question's phrases.")
        if crossing or loose
        else None
    )


def types_agree(case: Case) -> Objection | None:
    for part in case.parts:
        if not fitting.hops_fit(part, case.sorts):
            what = f"'{case.words(part.phrase.name)}' is" if part.phrase.name else "What the question describes is"
            return Objection(Reason.TYPE_MISMATCH, f"{what} not the sort of thing that those facts are about.")
        if use := fitting.contradicted(part, case.sorts):
            if part.things and part.phrase.name:
                text = f"The facts do not describe {case.words(part.phrase.name)} as '{case.words(use.noun)}'."
                return Objection(Reason.FALSE_PREMISE, text)
            return Objection(Reason.TYPE_MISMATCH, f"What those facts give is no '{case.words(use.noun)}'.")
    return None


def answer_type_fits(case: Case) -> Objection | None:
    """ "When" is not answered with a place, nor any question with one of its own names."""
    for part in case.parts:
        if not fitting.answer_fits(part, case.sorts) and (word := part.phrase.word("wh", "someone")):
            return Objection(Reason.TYPE_MISMATCH, f"Those facts do not answer '{case.words(word)}'.")
    root = case.reading.root
    echoes = root.phrase.name and not root.phrase.word("called")
    empty = not (root.branches or root.uses or root.options)
    if not case.reading.whether and (
        echoes or empty or (root.options and not root.branches and root.options[0].things)
    ):
        return Objection(Reason.UNKNOWN_RELATION, "The question does not say what to find out.")
    return None


def descriptions_only_describe(case: Case) -> Objection | None:
    """A word that could select must become part of the program."""
    for part in case.parts:
        if noun := describing.selecting_word(part, case.parts, case.sorts):
            reason = Reason.UNEXPLAINED_WORDS if noun.tag == "stranger" else Reason.UNKNOWN_RELATION
            return Objection(reason, f"The facts say nothing of '{case.words(noun)}' here.")
    return None


def the_one_meant_is_known(case: Case) -> Objection | None:
    """A director, with nothing to say of what, is anyone. But "the director" is someone, and no one says who."""
    for _, branch in case.branches():
        phrase, link = branch.part.phrase, branch.link
        had = {link.near, link.far} & {"with", GROUP, IS, MODIFIER} or (link.word and frames.is_light(link))
        if not branch.steps or not phrase.nouns or phrase.plural or (had and not phrase.word("the")):
            continue
        anchored = any(each.name or each.extreme or each.tests for each in phrase.walk())
        if not anchored and all(word.tag in ("the", "prep") for word in phrase.words) and not link.negated:
            return Objection(Reason.AMBIGUOUS_ENTITY, f"The question does not say which {case.words(phrase.nouns[0])}.")
    return None


def no_hop_is_undone(case: Case) -> Objection | None:
    """An unspoken hop that goes straight back along a spoken one only stands in for a word that meant something else."""
    for _, branch in case.branches():
        for onward in branch.part.branches if branch.steps else ():
            pair = branch.steps[-1], *onward.steps[:1]
            if (
                len(pair) == 2
                and not all(step.cites for step in pair)
                and pair[0].path[-1] == reverse(pair[1].path)[-1]
            ):
                return Objection(Reason.AMBIGUOUS_READING, "The question does not say how those two are related.")
    return None


def adjectives_fit(case: Case) -> Objection | None:
    """The longest wing is the one with the greatest length, and never the greatest width."""
    for part in case.parts:
        word = part.phrase.word("adjective")
        needed = (
            any(
                entry.measured and mark in part.phrase.nouns
                for step, _ in describing.steps_beside(part, case.parts)
                for mark, entry in step.cites
            )
            if part.phrase.nouns
            else False
        )
        needed = needed or any(use.role and use.role.measured for use in part.uses)
        if needed and not (
            word and any(end_of(entry.path) in fitting.all_roles(part.roles, part.uses) for entry in word.value.entries)
        ):
            return Objection(
                Reason.UNKNOWN_RELATION, f"The question does not say what about '{case.words(part.phrase.nouns[0])}'."
            )
    return None


CHECKS = (
    every_node_is_licensed,
    direction_fits,
    nesting_fits,
    types_agree,
    answer_type_fits,
    descriptions_only_describe,
    adjectives_fit,
    the_one_meant_is_known,
    no_hop_is_undone,
    unspoken_hops_are_the_one_way,
)


def every_word_is_spent(case: Case, compiled: Compiled) -> Objection | None:
    """A word that the program ignores may be the one that changes the answer."""
    marks = [*compiled.spent, *(mark for part in case.parts for mark in describing.asides(part))]
    spent = {at for mark in marks for at in range(mark.start, mark.end)}
    held = {at for part in case.parts for mark in describing.content_marks(part) for at in range(mark.start, mark.end)}
    tokens = case.question.tokens
    left = [
        token.text
        for at, token in enumerate(tokens)
        if at not in spent and (at in held or at not in case.question.function_words)
    ]
    return Objection(Reason.UNEXPLAINED_WORDS, f"I can't account for '{' '.join(left)}' here.") if left else None


def dispose(question: Question, reading: Reading, bridges: Bridges) -> Compiled | Objection:
    """The reading's program, or why it may not be run."""
    case = Case(question, reading, list(reading.root.walk()), bridges.sorts, bridges)
    for check in CHECKS:
        if objection := check(case):
            return objection
    try:
        compiled = compile_reading(reading, question, case.sorts)
    except Refused as refused:
        return Objection(refused.reason, refused.text)
    return every_word_is_spent(case, compiled) or compiled
