"""Whether the words license the hops: each of them, its direction, and how they nest."""

from veridic.language.entries import Entry, end_of, reverse
from veridic.language.forms import AGENT, PATIENT
from veridic.language.marks import Mark
from veridic.reasoning.checks.cases import UNRELATED, Case, Objection, over_tables
from veridic.reasoning.grounding import cells, describing, fitting, frames
from veridic.reasoning.grounding.places import to_wider_place
from veridic.reasoning.phrases import CELL, GROUP, HEAD, MEASURE, OWNER, SAME, Link
from veridic.reasoning.readings import Branch, Part, Step
from veridic.vm.refusals import Reason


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
        if (word := part.phrase.word("divisor")) and not any(
            word.value in cells.closest(mark, case.sorts.lexicon)
            for mark in case.question.marks[word.start].get("column", ())
        ):
            return Objection(Reason.UNEXPLAINED_WORDS, f"I don't know what '{case.words(word)}' means here.")
    for _, branch in case.branches:
        for step in branch.steps:
            for mark, entry in step.cites:
                known = case.sorts.lexicon.entries.holds(entry)
                worded = entry.form.frame == "prep" or entry in mark.value.entries
                if not (known and worded and step.path in (entry.path, reverse(entry.path))):
                    return Objection(Reason.UNEXPLAINED_WORDS, f"I don't know what '{case.words(mark)}' means here.")
    return None


def unspoken_hops_are_the_one_way(case: Case) -> Objection | None:
    """Without a word for it, a hop is a guess unless there is no other."""
    for part, branch in case.branches:
        if all(step.cites for step in branch.steps):
            continue
        rivals = case.bridges.rivals(part, branch)
        own = next(step.path for step in branch.steps if not step.cites)
        all_run = branch.link.loose or to_wider_place(branch, case.sorts)  # they tie, and must agree
        if own not in rivals or (len(rivals) > 1 and not all_run):
            return UNRELATED
    return None


def a_place_is_only_in_itself(case: Case) -> Objection | None:
    """ "In" joins two phrases without a hop only where both are the same place."""
    for part, branch in case.branches:
        link = branch.link
        if "in" in (link.near, link.far) and not (branch.steps or case.bridges.places.is_in_itself(link, part.phrase)):
            return UNRELATED
    return None


def a_denial_covers_every_depth(case: Case) -> Objection | None:
    """Those not born in a country are not all but those whose birthplace is the country itself."""
    for part, branch in case.branches:
        link, steps, near = branch.link, branch.steps, part.phrase
        if not (link.negated and steps) or case.sorts.view.relations[branch.path[0][0]].owner:
            continue
        if len(steps) == 1:
            beyond = case.bridges.beyond
            missed = beyond(steps[0].end, link.phrase, near, link) or beyond(steps[0].start, near, link.phrase, link)
        else:
            missed = [] if all(step.cites for step in steps) else case.bridges.rivals(part, branch)[1:]
        if missed:
            return Objection(Reason.AMBIGUOUS_READING, "Places lie in others here, at any depth. Ask what is in it.")
    return None


def direction_fits(case: Case) -> Objection | None:
    """Each hop runs as its wording's frame says, and each phrase stands where its slot says."""
    for part, branch in case.branches:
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
        if step.cites == wanted:
            return step.path[0][1] == (link.near == CELL)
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


@over_tables
def columns_are_named(case: Case) -> Objection | None:
    """A part of a header must be enough to stand for all of it."""
    for part, branch in case.branches:
        holder = part.phrase if branch.link.near == CELL else branch.link.phrase
        for step in branch.steps if branch.link.loose else ():
            own = step.cites and all(mark in holder.nouns for mark, _ in step.cites)
            if own and not cells.is_enough(holder, step.cites, case.sorts.lexicon):
                words, label = case.words(step.cites[0][0]), case.sorts.view.relations[step.path[0][0]].label
                return Objection(Reason.UNKNOWN_RELATION, f"No column is called '{words}'. The nearest is {label}.")
    return None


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
    heads = [(part.phrase.head, branch.part.phrase.head, branch.link) for part, branch in case.branches]
    arcs = [(min(one, other), max(one, other), link) for one, other, link in heads if min(one, other) >= 0]
    fixed = [(a, b) for a, b, link in arcs if link.word is None and case.reading.root.phrase.head not in (a, b)]
    owning = [(a, b) for a, b, link in arcs if OWNER in (link.near, link.far) and link.mark("poss")]
    placing = [(a, b) for a, b, link in arcs if link.mark("prep") and link.word is None]
    crossing = any(a < c < b < d for a, b in fixed for c, d in fixed)
    if crossing or any(a == c and d < b for a, b in owning for c, d in placing):
        return Objection(Reason.AMBIGUOUS_READING, "The reading does not follow the question's phrases.")
    return None


def no_hop_is_undone(case: Case) -> Objection | None:
    """A hop that goes straight back along another, with no word of its own, stands in for one that meant more."""
    for part, branch in case.branches:
        for onward in branch.part.branches if branch.steps and not branch.link.loose else ():
            if onward.steps and branch.path[-1] == end_of(onward.path[:1]):
                first, second = ({mark for mark, _ in step.cites} for step in (branch.steps[-1], onward.steps[0]))
                is_its_value = branch.link.near == "of" and part.phrase.word("wh")  # "has a salary of what"
                one_word = first & second and (is_its_value or case.sorts.view.relations[branch.path[-1][0]].owner)
                if one_word or not (first and second):
                    return UNRELATED
    return None


def adjectives_fit(case: Case) -> Objection | None:
    """The longest wing is the one with the greatest length, and never the greatest width."""
    for part in (part for part in case.parts if {noun.tag for noun in part.phrase.nouns} == {"noun"}):
        cites = (cite for step, _ in describing.steps_beside(part, case.parts) for cite in step.cites)
        entries = [*(entry for mark, entry in cites if mark in part.phrase.nouns), *(use.role for use in part.uses)]
        if any(entry and entry.measured for entry in entries):
            word, roles = part.phrase.word("adjective"), fitting.all_roles(part.roles, part.uses)
            if not (word and any(end_of(entry.path) in roles for entry in word.value.entries)):
                text = f"The question does not say what about '{case.words(part.phrase.nouns[0])}'."
                return Objection(Reason.UNKNOWN_RELATION, text)
    return None
