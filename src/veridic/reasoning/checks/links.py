"""Ways from table to table that the keys allow, and that the question's words do not."""

from collections.abc import Iterator
from itertools import pairwise

from veridic.facts.values import Kind
from veridic.language.entries import Path, end_of
from veridic.reasoning.checks.cases import UNRELATED, Case, Objection, over_tables
from veridic.reasoning.compiling.amounts import quantity
from veridic.reasoning.grounding import fitting
from veridic.reasoning.phrases import CELL, GROUP, HEAD, OWNER
from veridic.reasoning.readings import Branch
from veridic.vm.refusals import Reason


def leads_to_several_rows(case: Case, branch: Branch) -> bool:
    first = branch.path[0] if branch.path else None
    return bool(first and first[1] and case.sorts.view.relations[first[0]].target and case.sorts.fan_out(first) > 1)


@over_tables
def no_way_doubles_back(case: Case) -> Objection | None:
    """The order of an order's lines is that order, so to go there and back only leaves out those with no lines."""
    for _, branch in case.branches:
        hops = branch.path if branch.link.negated else branch.path[:-1]
        if branch.link.loose and any(one[1] and other == end_of((one,)) for one, other in pairwise(hops)):
            return UNRELATED
    return None


def through_unsaid_rows(case: Case) -> Iterator[tuple[Branch, Path]]:
    """Each condition on things, with the whole way to it, where that goes through rows that no noun names."""
    for _, branch in case.branches:
        rows = branch.part
        if leads_to_several_rows(case, branch):
            yield branch, branch.path
            unsaid = not any(noun.end for noun in rows.phrase.nouns)
            yield from ((each, branch.path + each.path) for each in rows.branches if unsaid and each.link.far != GROUP)


@over_tables
def a_place_is_not_borrowed(case: Case) -> Objection | None:
    """With no verb for what they did there, products are not "in" their buyers' country, nor "in" an order's year."""
    relations = case.sorts.view.relations
    for branch, path in through_unsaid_rows(case):
        name = branch.part.phrase.name
        preps = {mark.value for mark in case.question.ending(name.start) if mark.tag == "prep"} if name else set()
        placed = preps & {"in", "from"} and not branch.part.phrase.nouns
        if placed and len(path) > 2 and not path[-2][1] and not relations[path[-1][0]].target:
            between = {relations[name].owner for name, _ in path}
            named = any(between.intersection(noun.value.classes) for noun in case.question.all("noun"))
            if not (named or has_a_deed(case)):
                return Objection(Reason.UNKNOWN_RELATION, "The facts give that for other things, and not for these.")
    return None


def has_a_deed(case: Case) -> bool:
    """A verb that could be what the rows on the way record, and is no yes-or-no column or mere "located"."""
    question, stems = case.question, case.sorts.lexicon.columns.words.stems
    nouns = {noun.start for part in case.parts for noun in part.phrase.nouns if noun.value.classes}
    flags = {noun.start for noun in question.all("noun") if noun.value.flag}
    verbs = {mark.start for mark in question.all("neutral", "deed", "verb")} - nouns - flags - question.function_words
    return any(stems(question.tokens[at].word).isdisjoint(question.language.sets["situating_verbs"]) for at in verbs)


@over_tables
def an_exception_is_of_one_row(case: Case) -> Objection | None:
    """Orders with goods "other than" tea may or may not have tea as well."""
    for _, branch in case.branches:
        if branch.link.loose and branch.link.mark("except") and leads_to_several_rows(case, branch):
            return Objection(
                Reason.AMBIGUOUS_READING, "That could mean those with none of it, or with something else too."
            )
    return None


@over_tables
def a_count_says_of_what(case: Case) -> Objection | None:
    """ "Orders over 1000" have an amount, and "more than 5 lamps" are not more than 5 orders."""
    for _, branch in case.branches:
        far = branch.part.phrase
        counts = (
            far.tests
            and not (far.nouns or far.words)
            and branch.path
            and case.sorts.view.relations[branch.path[0][0]].owner
        )
        rows = branch.part.roles and case.sorts.value_kind(branch.part.roles[0]).is_term
        bare = all((given := quantity(bound.part)) is None or not given.unit for bound in branch.part.bounds)
        if counts and rows and bare and not case.question.all("times", "repeats", "spelling"):
            return Objection(Reason.UNKNOWN_RELATION, "The question does not say what that is the number of.")
    return None


@over_tables
def several_values_come_to_one(case: Case) -> Objection | None:
    """An agent "with satisfaction below 2" may have one such score, or such an average."""
    root = case.reading.root
    alone = all(len(part.branches) < 2 for part in case.parts) and not case.reading.whether
    for branch, _ in through_unsaid_rows(case) if alone and any(noun.end for noun in root.phrase.nouns) else ():
        far = branch.part
        if (
            not (branch.link.far in (CELL, "with") and far.bounds)
            or far.phrase.word("aggregate")
            or branch.link.negated
        ):
            continue
        amount = case.sorts.value_kind(far.roles[0]) is Kind.NUMBER and not case.sorts.usually(far.roles[0], "time")
        bare = all(any(mark.tag == "prep" for mark in case.question.ending(noun.start)) for noun in far.phrase.nouns)
        if amount and bare and far.phrase.nouns and all(noun.tag != "verb" for noun in far.phrase.nouns):
            return Objection(
                Reason.AMBIGUOUS_READING, "Each has several of those. Say 'an average', 'a total' or 'any'."
            )
    return None


@over_tables
def a_deed_is_not_passed_over(case: Case) -> Objection | None:
    """Where sales have a table of their own, the products "sold" are not all the products."""
    classes, question = case.sorts.classes, case.question
    roles = [role for part in case.parts for role in part.roles] + [hop for _, b in case.branches for hop in b.path]
    used = {case.sorts.view.relations[name].owner for name, _ in roles} | {u.class_ for p in case.parts for u in p.uses}
    for word in (word for part in case.parts for word in part.phrase.words if word.tag == "neutral" and word.end):
        verbs = (
            set(question.language.bases(question.tokens[word.start].word, "past"))
            - question.language.sets["neutral_verbs"]
        )
        tables = {table for table in case.sorts.view.tables if verbs & classes.verbs(table)}
        events = any(classes.is_of_kind(table, "event") for table in tables)
        if events and tables.isdisjoint(used) and word.end == len(question.tokens):
            return case.unaccounted(word)
    return None


@over_tables
def a_part_of_the_cost_is_not_the_cost(case: Case) -> Objection | None:
    """An order does not cost what one unit on one of its lines does, nor what its shipping does."""
    root, lexicon, view = case.reading.root, case.sorts.lexicon, case.sorts.view
    named = case.named_tables()
    single = not (root.phrase.plural or root.phrase.extreme or root.phrase.word("aggregate"))
    if not (single and root.roles and named and all(t and lexicon.classes.is_of_kind(t, "event") for t in named)):
        return None
    column, meaning = view.relations[root.roles[0][0]], lexicon.meanings[root.roles[0][0]]
    said = {case.question.tokens[at].word for noun in root.phrase.nouns for at in range(noun.start, noun.end)}
    hops = [hop for _, branch in case.branches for hop in branch.path]
    lines = {view.relations[name].owner for name in lexicon.columns if lexicon.meanings[name].has("quantity")} - named
    of_a_unit = not meaning.has("adds") and any(view.relations[name].owner in lines for name, _ in hops)
    header = lexicon.columns.header(column.name)
    extra = lexicon.columns.is_beside_its_parts(column.name) and len(header) > 1 and said == {header[-1]}
    if meaning.has("money") and len(said) == 1 and (of_a_unit or extra):
        return Objection(Reason.UNKNOWN_RELATION, f"The facts give {column.label}, which is only a part of that.")
    return None


@over_tables
def a_whole_is_not_its_parts(case: Case) -> Objection | None:
    """The average order value is not the average of the lines' values."""
    root, relations = case.reading.root, case.sorts.view.relations
    averaged = any(word.tag == "aggregate" and word.value in ("average", "median") for word in root.phrase.words)
    roles = fitting.all_roles(root.roles, root.uses)
    for noun in root.phrase.nouns if roles and (averaged or root.phrase.extreme) else ():
        column = relations[roles[0][0]]
        wholes = {link.target for link in relations.values() if link.owner == column.owner != link.target}
        inside = (each for each in case.question.marks[noun.start].get("noun", ()) if each.end < noun.end)
        if case.sorts.lexicon.meanings[column.name].has("adds") and any(
            case.sorts.classes.is_of_kind(table, "event") for each in inside for table in wholes & {*each.value.classes}
        ):
            text = f"The facts give {column.label} for each row of {column.owner}. Ask for its average total."
            return Objection(Reason.AMBIGUOUS_READING, text)
    return None


@over_tables
def groups_could_have_several(case: Case) -> Objection | None:
    """Each ticket has one customer, so no ticket is the most common among customers."""
    for part, branch in case.branches:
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
    for part, branch in case.branches if starts else ():
        word = next((starts[noun.start] for noun in branch.part.phrase.nouns if noun.start in starts), None)
        things = not part.roles or case.sorts.value_kind(part.roles[0]).is_term
        if word and things and branch.link.far not in ("of", "for", GROUP, OWNER, HEAD):
            return case.unaccounted(word)
    return None


@over_tables
def a_condition_stays_with_its_rows(case: Case) -> Objection | None:
    """The orders of some customers in 2024 are not all orders of those who had one then."""
    for _, branch in case.branches:
        for onward in branch.part.branches if branch.path and not branch.path[-1][1] else ():
            back = onward.link.loose and onward.path[:1] == (end_of(branch.path),) and len(onward.path) > 1
            if back and not onward.part.phrase.nouns and case.sorts.view.relations[onward.path[0][0]].target:
                return UNRELATED
    return None
