"""Ways from table to table that the keys allow, and that the question's words do not."""

from itertools import pairwise

from veridic.facts.values import Kind
from veridic.language.entries import end_of
from veridic.reasoning.checks.cases import Case, Objection
from veridic.reasoning.phrases import CELL, GROUP, HEAD, OWNER
from veridic.reasoning.readings import Branch
from veridic.vm.refusals import Reason

UNRELATED = Objection(Reason.AMBIGUOUS_READING, "The question does not say how those two are related.")


def leads_to_several_rows(case: Case, branch: Branch) -> bool:
    first = branch.path[0] if branch.path else None
    return bool(first and first[1] and case.sorts.view.relations[first[0]].target and case.sorts.fan_out(first) > 1)


def no_way_doubles_back(case: Case) -> Objection | None:
    """The order of an order's lines is that order."""
    for _, branch in case.branches():
        if branch.link.loose and any(one[1] and other == end_of((one,)) for one, other in pairwise(branch.path)):
            return UNRELATED
    return None


def a_place_is_not_borrowed(case: Case) -> Objection | None:
    """With no verb for what they did there, products are not "in" their buyers' country, nor "in" an order's year."""
    relations, stems = case.sorts.view.relations, case.sorts.lexicon.columns.words.stems
    passed = {word.start for part in case.parts for word in part.phrase.words if word.tag == "neutral"}
    for part, branch in case.branches():
        far, path = branch.part, branch.path
        if not (branch.link.mark("prep") and branch.link.far in ("in", "from") and len(path) > 2):
            continue
        borrowed = leads_to_several_rows(case, branch) and not path[-2][1] and not relations[path[-1][0]].target
        between = {relations[name].owner for name, _ in path}
        words = (mark for each in case.parts if each is not part for mark in each.phrase.nouns if mark.end)
        said = any(between.intersection(mark.value.classes) or mark.tag == "verb" for mark in words)
        acts = any(
            stems(case.question.tokens[at].word).isdisjoint(case.question.language.sets["situating_verbs"])
            for at in passed
        )
        if (
            borrowed
            and not (said or acts or far.phrase.nouns)
            and all(m.tag != "verb" for s in branch.steps for m, _ in s.cites)
        ):
            return Objection(Reason.UNKNOWN_RELATION, "The facts give that for other things, and not for these.")
    return None


def an_exception_is_of_one_row(case: Case) -> Objection | None:
    """Orders with goods "other than" tea may or may not have tea as well."""
    for _, branch in case.branches():
        if branch.link.loose and branch.link.mark("except") and leads_to_several_rows(case, branch):
            return Objection(
                Reason.AMBIGUOUS_READING, "That could mean those with none of it, or with something else too."
            )
    return None


def a_count_says_of_what(case: Case) -> Objection | None:
    """ "Orders over 1000" have an amount, and "more than 5 lamps" are not more than 5 orders."""
    for _, branch in case.branches():
        far = branch.part.phrase
        counts = (
            far.tests
            and not (far.nouns or far.words)
            and branch.path
            and case.sorts.view.relations[branch.path[0][0]].owner
        )
        rows = branch.part.roles and case.sorts.value_kind(branch.part.roles[0]).is_term
        if counts and rows and not case.question.all("times", "spelling"):
            return Objection(Reason.UNKNOWN_RELATION, "The question does not say what that is the number of.")
    return None


def several_values_come_to_one(case: Case) -> Objection | None:
    """An agent "with satisfaction below 2" may have one such score, or such an average."""
    for part, branch in case.branches():
        far = branch.part
        if not (
            branch.link.far == CELL and far.bounds and len(part.branches) == 1 and leads_to_several_rows(case, branch)
        ):
            continue
        amount = case.sorts.value_kind(far.roles[0]) is Kind.NUMBER and not case.sorts.usually(far.roles[0], "time")
        before = {mark.tag for noun in far.phrase.nouns for mark in case.question.ending(noun.start)}
        named = all(noun.tag == "column" and noun.end for noun in far.phrase.nouns)
        if amount and named and "prep" in before and not (far.phrase.word("aggregate") or branch.link.negated):
            return Objection(Reason.AMBIGUOUS_READING, "Each has several of those. Say 'average', 'total' or 'any'.")
    return None


def a_whole_is_not_its_parts(case: Case) -> Objection | None:
    """The average order value is not the average of the lines' values."""
    root, relations = case.reading.root, case.sorts.view.relations
    averaged = any(word.tag == "aggregate" and word.value in ("average", "median") for word in root.phrase.words)
    for noun in root.phrase.nouns if root.roles and (averaged or root.phrase.extreme) else ():
        column = relations[root.roles[0][0]]
        wholes = {link.target for link in relations.values() if link.owner == column.owner != link.target}
        inside = (each for each in case.question.marks[noun.start].get("noun", ()) if each.end < noun.end)
        if case.sorts.lexicon.meanings[column.name].has("adds") and any(
            case.sorts.classes.is_of_kind(table, "event") for each in inside for table in wholes & {*each.value.classes}
        ):
            text = f"The facts give {column.label} for each row of {column.owner}. Ask for its average total."
            return Objection(Reason.AMBIGUOUS_READING, text)
    return None


def groups_could_have_several(case: Case) -> Objection | None:
    """Each ticket has one customer, so no ticket is the most common among customers."""
    for part, branch in case.branches():
        single = branch.path and all(
            inverse and not case.sorts.view.relations[name].joins for name, inverse in branch.path
        )
        if branch.link.far == GROUP and single and part.phrase.word("most") and leads_to_several_rows(case, branch):
            return Objection(Reason.UNKNOWN_RELATION, "Each has only one of those, so there is nothing to count.")
    return None


def every_is_not_some(case: Case) -> Objection | None:
    """To have ordered "every year" is more than to have ordered in some year."""
    tokens, universal = case.question.tokens, case.question.language.sets["universal"]
    starts = {mark.end: mark for mark in case.question.all("all") if tokens[mark.start].word in universal}
    for part, branch in case.branches() if starts else ():
        word = next((starts[noun.start] for noun in branch.part.phrase.nouns if noun.start in starts), None)
        things = not part.roles or case.sorts.value_kind(part.roles[0]).is_term
        if word and things and branch.link.far not in ("of", "for", GROUP, OWNER, HEAD):
            return Objection(Reason.UNEXPLAINED_WORDS, f"I can't account for '{case.words(word)}' here.")
    return None
