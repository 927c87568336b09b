"""The disposer: the one check that stands behind every proposer. It is deterministic, and trusts nothing in a reading.

Each check is one named rule. The first that objects gives the refusal its reason.
"""

from collections.abc import Iterator

from msgspec import Struct

from veridic.language.lexicon import Entry, end_of, reverse
from veridic.language.marks import Mark, Question
from veridic.language.sorts import Sorts
from veridic.language.vocabulary import AGENT, PATIENT
from veridic.reasoning import cells, describing, fitting, frames
from veridic.reasoning.bridges import Bridges
from veridic.reasoning.compiling.answers import Compiled, compile_reading
from veridic.reasoning.phrases import CELL, GROUP, HEAD, IS, MEASURE, MODIFIER, OWNER, SAME, Link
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
        own = next(step.path for step in branch.steps if not step.cites)
        if own not in rivals or (len(rivals) > 1 and not branch.link.loose):  # those of a loose link all tie, and run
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
    if link.loose and frame != "prep" and {link.near, link.far} & {CELL, GROUP}:
        holder = near.phrase if link.near == CELL else link.phrase
        wanted = cells.wordings(holder, case.sorts.lexicon).get(step.path[0][0])
        fixed = bool(holder.name or holder.tests or holder.options or holder.extreme)
        if step.cites == wanted:
            return step.path[0][1] == (link.near == CELL) and cells.is_enough(wanted, case.sorts.lexicon, fixed)
    if frame == "noun":
        is_near = mark in near.phrase.nouns
        slots, holder = ((link.near, link.far), near.phrase) if is_near else ((link.far, link.near), link.phrase)
        beside_verb = any(cited is link.word for each in branch.steps for cited, _ in each.cites)
        at_its_end = mark in holder.nouns and step is branch.steps[0 if is_near else -1]
        fits = beside_verb or frames.noun_fits(entry, *slots, holder, case.sorts)
        return at_its_end and fits and step.path == (reverse(entry.path) if is_near else entry.path)
    if frame == "prep":
        return step.path in frames.prep_paths(entry, link)
    if link.word is None or (frame == "carrier" and len(step.cites) < 2):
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
    if link.loose or min(heads.values()) < 0 or any(test.op == SAME for test in link.phrase.tests):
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
    if (word := root.phrase.word("wh")) and word.value != "thing" and root.phrase.word("aggregate"):
        return Objection(Reason.TYPE_MISMATCH, f"A figure does not answer '{case.words(word)}'.")
    echoes = root.phrase.name and not root.phrase.word("called")
    empty = not (root.branches or root.uses or root.options)
    if not case.reading.whether and (
        echoes or empty or (root.options and not root.branches and root.options[0].things)
    ):
        return Objection(Reason.UNKNOWN_RELATION, "The question does not say what to find out.")
    return None


def like_is_compared_with_like(case: Case) -> Objection | None:
    """A plane is not "a Boeing" in the way that it is itself, so "no" would say nothing."""
    view = case.sorts.view
    for part, branch in case.branches():
        if not branch.steps and part.things and branch.part.things and view.table_of(part.things[0]) != view.table_of(branch.part.things[0]):
            return Objection(Reason.TYPE_MISMATCH, "Those two are not things of one sort.")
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
        had = {link.near, link.far} & {"with", GROUP, IS, MODIFIER} or link.loose or (link.word and frames.is_light(link))
        if not branch.steps or not phrase.nouns or phrase.plural or link.loose or (had and not phrase.word("the")):
            continue
        anchored = any(each.name or each.extreme or each.tests for each in phrase.walk())
        if not anchored and all(word.tag in ("the", "prep") for word in phrase.words) and not link.negated:
            return Objection(Reason.AMBIGUOUS_ENTITY, f"The question does not say which {case.words(phrase.nouns[0])}.")
    return None


def rows_are_the_named_things_own(case: Case) -> Objection | None:
    """A customer's birth date is not their support rep's, though that is the only one that a link leads to."""
    for part, branch in case.branches():
        unsaid = part is not case.reading.root and all(noun.start == noun.end for noun in part.phrase.nouns)
        if branch.link.loose and unsaid and branch.part.things and branch.steps and not branch.steps[0].cites:
            if not case.bridges.lends(branch.path, several=True):
                return Objection(Reason.NO_SUCH_FACT, f"The facts do not record that for {case.sorts.view.name(branch.part.things[0])}.")
    return None


def passed_verbs_are_neutral(case: Case) -> Objection | None:
    """ "Won" says nothing more beside a count of medals. Beside anything else it would pick rows out."""
    used = {name for _, branch in case.branches() for name, _ in branch.path}
    for word in (word for part in case.parts for word in part.phrase.words if word.tag == "neutral"):
        if word.value and used.isdisjoint(word.value):
            return Objection(Reason.UNEXPLAINED_WORDS, f"I can't account for '{case.words(word)}' here.")
    return None


def is_one_word_twice(steps: tuple[Step, ...], case: Case) -> bool:
    """ "The size of the capital of Texas" is not the size of whatever has Texas's capital."""
    first, second = ({mark for mark, _ in step.cites} for step in steps)
    return bool(first & second) and bool(case.sorts.view.relations[steps[0].path[-1][0]].owner)


def having_says_something(case: Case) -> Objection | None:
    """ "By species" groups, and "the highest point" picks one out. Neither only says that there is one."""
    for _, branch in case.branches():
        far, link = branch.part, branch.link
        column = branch.steps and case.sorts.view.relations[branch.path[-1][0]].owner and not branch.path[-1][1]
        if column and far.phrase.bare and far.phrase.nouns and link.far != GROUP and not link.negated:
            extreme = case.sorts.lexicon.summary_in(branch.path[-1][0]) in ("max", "min") and not far.phrase.word("a", "recorded")
            if far.phrase.word("the") or extreme or (link.far == "by" and not far.phrase.word("a")):
                return Objection(Reason.AMBIGUOUS_ENTITY, f"The question does not say which {case.words(far.phrase.nouns[0])}.")
    return None


def counts_could_be_several(case: Case) -> Objection | None:
    """A track has one album, so "how many albums does it have" is about something else of that name."""
    root, relations = case.reading.root, case.sorts.view.relations
    for branch in root.branches if root.phrase.word("how_many") and len(root.branches) == 1 else ():
        single = all(inverse and relations[name].owner and not case.sorts.fan_out((name, False)) > 1 for name, inverse in branch.path)
        one = branch.part.things and not branch.part.phrase.word("called") and case.sorts.view.table_of(branch.part.things[0])
        if one and branch.path and single and case.sorts.value_kind(branch.path[0]).is_term:
            return Objection(Reason.UNKNOWN_RELATION, "The facts give one of those for it, and not how many there are.")
    return None


def no_hop_is_undone(case: Case) -> Objection | None:
    """An unspoken hop that goes straight back along a spoken one only stands in for a word that meant something else."""
    for _, branch in case.branches():
        for onward in branch.part.branches if branch.steps and not branch.link.loose else ():
            pair = branch.steps[-1], *onward.steps[:1]
            if (
                len(pair) == 2
                and (not all(step.cites for step in pair) or is_one_word_twice(pair, case))
                and pair[0].path[-1] == reverse(pair[1].path)[-1]
            ):
                return Objection(Reason.AMBIGUOUS_READING, "The question does not say how those two are related.")
    return None


def adjectives_fit(case: Case) -> Objection | None:
    """The longest wing is the one with the greatest length, and never the greatest width."""
    for part in case.parts:
        if any(noun.tag != "noun" for noun in part.phrase.nouns):
            continue  # its words all name the column together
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
    like_is_compared_with_like,
    descriptions_only_describe,
    adjectives_fit,
    the_one_meant_is_known,
    rows_are_the_named_things_own,
    passed_verbs_are_neutral,
    having_says_something,
    counts_could_be_several,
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
