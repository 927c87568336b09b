"""Counts over tables that would count something other than what was asked."""

from itertools import pairwise

from veridic.facts.values import Kind
from veridic.reasoning.checks.cases import Case, Objection, over_tables
from veridic.reasoning.phrases import GROUP
from veridic.vm.refusals import Reason


@over_tables
def one_row_is_not_counted(case: Case) -> Objection | None:
    """Where Jazz is a row, "how many jazz" is not how many rows are called so."""
    root = case.reading.root
    asks_for_rows = root.phrase.word("times") or any(word.tag == "called" and word.end for word in root.phrase.words)
    one_row = len(root.things) == 1 and case.sorts.view.table_of(root.things[0])
    if (
        one_row
        and root.phrase.word("how_many", "aggregate")
        and (not asks_for_rows or case.sorts.view.tables[one_row].implied or is_pointed_at(one_row, case))
    ):
        return Objection(Reason.UNKNOWN_RELATION, "The question does not say what to count.")
    return None


def is_pointed_at(table: str, case: Case) -> bool:
    return any(each.target == table != each.owner for each in case.sorts.view.relations.values())


@over_tables
def counts_could_be_several(case: Case) -> Objection | None:
    """A track has one album, so "how many albums does it have" is about something else of that name."""
    root, sorts = case.reading.root, case.sorts
    if not root.phrase.word("how_many") or len(root.branches) != 1 or not root.branches[0].path:
        return None
    path, owner = root.branches[0].path, root.branches[0].part
    one_row = owner.things and sorts.view.table_of(owner.things[0]) and not owner.phrase.word("called")
    single = all(
        inverse and sorts.view.relations[name].owner and sorts.fan_out((name, False)) <= 1 for name, inverse in path
    )
    if one_row and single and sorts.value_kind(path[0]).is_term:
        return Objection(Reason.UNKNOWN_RELATION, "The facts give one of those for it, and not how many there are.")
    return None


@over_tables
def only_things_are_different(case: Case) -> Objection | None:
    """Rows with no key may be about one thing twice, so counting them does not count different ones."""
    root, tables = case.reading.root, case.sorts.view.tables
    own = [tables[use.class_] for use in root.uses if use.class_ in tables]
    if root.phrase.word("distinct") and any(not (table.is_named or table.implied) for table in own):
        return Objection(Reason.UNKNOWN_RELATION, "The facts do not say which of those rows are about the same thing.")
    return None


def different_needs_its_noun(case: Case) -> Objection | None:
    """ "Different topics" are not the rows that are a `special_topic`, nor those with that word in a cell."""
    root = case.reading.root
    flags = (case.sorts.value_kind(role) is Kind.BOOLEAN for part in case.parts for role in part.roles)
    unnamed = root.phrase.word("distinct") and not any(noun.end for noun in root.phrase.nouns)
    if unnamed and (any(flags) or case.question.all("spelling")):
        return Objection(Reason.UNKNOWN_RELATION, "The question does not say what to count.")
    return None


@over_tables
def rows_do_not_have_themselves(case: Case) -> Objection | None:
    """The rows of `journal_subscriptions` are journals or subscriptions, and not one journal's subscriptions."""
    classes, tokens = case.sorts.classes, case.question.tokens
    for part in case.parts:
        nouns = sorted((use.noun for use in part.uses if use.class_ and use.noun.end), key=lambda noun: noun.start)
        for first, second in (pair for pair in pairwise(nouns) if pair[0].end < pair[1].start):
            said = [case.sorts.lexicon.columns.words.stems(tokens[noun.end - 1].word) for noun in (first, second)]
            own = set(classes.words(first.value.classes[0]))
            if said[0].isdisjoint(said[1]) and all(own & stems for stems in said):
                return case.unrecorded(second)
    return None


@over_tables
def goods_are_not_rows(case: Case) -> Objection | None:
    """A sale may be of several bikes, so bikes are not counted by counting sales."""
    goods = set(case.sorts.lexicon.columns.counted_goods())
    for part in (
        part for part in case.parts if goods and part.phrase.word("how_many", "aggregate", "most", "comparative")
    ):
        entries = (entry for use in part.uses if use.class_ for entry in use.noun.value.entries)
        if any((entry.path[0][0], entry.form.wording) in goods for entry in entries) and len(part.uses) == 1:
            return Objection(Reason.AMBIGUOUS_READING, "A row may be for several of those.")
    return None


def units_are_not_rows(case: Case) -> Objection | None:
    """Where each line has a quantity, an order's items are not its lines."""
    meanings = case.sorts.lexicon.meanings
    for use in (use for part in case.parts if part.bounds for use in part.uses if use.describes):
        if any(meanings[entry.path[0][0]].has("quantity") for entry in use.noun.value.entries):
            return Objection(Reason.AMBIGUOUS_READING, "A row may be for several of those.")
    return None


def different_is_said_of_what_is_counted(case: Case) -> Objection | None:
    """Anywhere else it compares: "different from the one that was booked"."""
    for _, branch in case.branches:
        far, word = branch.part.phrase, branch.part.phrase.word("distinct")
        if word and branch.link.far != GROUP and not (far.extreme or far.tests or far.plural):
            return case.unaccounted(word)
    return None


def times_are_not_units(case: Case) -> Objection | None:
    """To be ordered ten times is not to have ten units ordered."""
    meanings = case.sorts.lexicon.meanings
    for step in (step for _, branch in case.branches for step in branch.steps) if case.question.all("times") else ():
        if step.cites and meanings[step.path[0][0]].has("quantity") and all(m.tag == "verb" for m, _ in step.cites):
            return Objection(Reason.AMBIGUOUS_READING, "That counts units, and the question counts times.")
    return None
