"""Dates and durations that are not the ones that the question speaks of."""

from veridic.facts.values import Kind
from veridic.language.entries import end_of
from veridic.language.forms import Rank
from veridic.language.marking.giving_way import state_named
from veridic.language.meanings import holds_years
from veridic.reasoning.checks.cases import Case, Objection, over_tables
from veridic.reasoning.compiling.amounts import quantity
from veridic.reasoning.phrases import GROUP
from veridic.reasoning.readings import Step
from veridic.vm.refusals import Reason
from veridic.vm.syntax import Node


@over_tables
def a_verb_says_which_date(case: Case) -> Objection | None:
    """The year in which an album was released is not any year in which one of its tracks was sold."""
    root = case.reading.root
    dated = root.roles and case.sorts.value_kind(root.roles[0]) is Kind.DATE
    for cell in (each for each in root.branches if dated and each.steps):
        rows, loose = cell.part, all(entry.rank is Rank.LOOSE for _, entry in cell.steps[0].cites)
        unsaid = not any(noun.end for noun in rows.phrase.nouns)
        named = (case.sorts.bearers(part.things).has_rows for each in rows.inner for part in each.walk())
        elsewhere = len(cell.steps) > 1 or (unsaid and any(named))
        passed = (word for part in case.parts for word in part.phrase.words if word.tag == "neutral")
        for verb in (*passed, *(noun for part in case.parts if part.things for noun in part.phrase.nouns[1:])):
            marks = case.question.marks[verb.start]
            if loose and elsewhere and "neutral" in marks and marks.keys().isdisjoint(("deed", "have")):
                return Objection(Reason.UNKNOWN_RELATION, f"The facts give no date for '{case.words(verb)}'.")
    return None


@over_tables
def a_verb_keeps_its_own_date(case: Case) -> Objection | None:
    """Where a header has "shipped", when a thing was shipped is not in some other column of dates."""
    root, relations = case.reading.root, case.sorts.view.relations
    asked = (relations[name] for name, _ in root.roles[:1])
    if not any(each.kind is Kind.DATE or (each.kind is Kind.NUMBER and holds_years(each)) for each in asked):
        return None
    followed = {name for _, branch in case.branches for step in branch.steps for name, _ in step.path}
    for verb in (mark for mark in case.question.all("verb") if mark.value.form == "past"):
        columns = case.question.marks[verb.start].get("column", ())
        own = [name for mark in columns for name in mark.value.header_words if relations[name].kind is Kind.DATE]
        if own and followed.isdisjoint(own):
            return case.unaccounted(verb)
    return None


@over_tables
def how_long_is_said_of_its_verb(case: Case) -> Objection | None:
    """A film runs as long as it is. No one works as long as their commute is."""
    root, sets = case.reading.root, case.question.language.sets
    bare = root.phrase.word("how") and all(
        mark.tag == "adjective" for b in root.branches for s in b.steps for mark, _ in s.cites
    )
    for verb in (word for part in case.parts for word in part.phrase.words if bare and word.tag == "neutral"):
        stems = case.sorts.lexicon.columns.words.stems(case.question.tokens[verb.start].word)
        if (
            "neutral" in case.question.marks[verb.start]
            and case.question.all("do")
            and not stems & sets["measuring_verbs"]
        ):
            return Objection(Reason.UNKNOWN_RELATION, f"The facts do not measure '{case.words(verb)}'.")
    return None


@over_tables
def a_duration_is_named(case: Case) -> Objection | None:
    """Where rows have a start and an end, what they "take" is not some other time, such as that to a first reply."""
    columns, relations = case.sorts.lexicon.columns, case.sorts.view.relations
    times = next(units for units in case.question.language.rival_units if "hour" in units)
    for step in (step for _, branch in case.branches for step in branch.steps):
        for column in (relations[name] for name, _ in step.path if relations[name].unit in times):
            qualified = len(columns.header(column.name)) > 1 and len(columns.dates(column)) > 1
            if column.owner and qualified and not says_which_time(case, step):
                return Objection(Reason.UNKNOWN_RELATION, f"No column holds that time. The nearest is {column.label}.")
    return None


def says_which_time(case: Case, step: Step) -> bool:
    sets, language = case.question.language.sets, case.question.language
    return any(
        entry.form.frame in ("noun", "verb", "header")
        and not language.meaning(entry.form.wording, "unit")
        and not (
            len(entry.form.wording) == 1 and entry.form.wording[0] in sets["measuring_verbs"] | sets["empty_nouns"]
        )
        for _, entry in step.cites
    )


@over_tables
def a_row_has_one_date(case: Case) -> Objection | None:
    """In "2021 customers who ordered in 2024", the two years are not both of orders."""
    for part in case.parts:
        stated = (b for b in part.branches if not (b.link.negated or case.question.all("and", "or")))
        paths = [each.path for each in stated if (given := quantity(each.part)) and given.date]
        if len(set(paths)) < len(paths):
            return Objection(Reason.AMBIGUOUS_READING, "The question does not say what each date is the date of.")
    return None


@over_tables
def a_state_is_more_than_its_date(case: Case) -> Objection | None:
    """Where cells say Closed or Resolved, not all that was resolved in May was closed."""
    names = {part.phrase.name for part in case.parts}
    for _, branch in case.branches:
        timed = branch.part.bounds or quantity(branch.part) or branch.part.options
        for verb, entry in (cite for step in branch.steps for cite in step.cites if timed):
            dated = (
                verb.tag == "verb"
                and entry.rank is Rank.LOOSE
                and case.sorts.value_kind(end_of(entry.path)) is Kind.DATE
            )
            if dated and (state := state_named(verb, case.question)) and state not in names:
                return Objection(Reason.UNKNOWN_RELATION, f"The facts give no date for '{case.words(verb)}'.")
    return None


@over_tables
def an_age_is_no_date(case: Case, program: Node) -> Objection | None:
    """Where ages come from dates of birth, the program must count them."""
    cites = (cite for _, branch in case.branches for step in branch.steps for cite in step.cites)
    for mark in (mark for mark, entry in cites if mark.tag == "column" and entry.form.frame == "less"):
        keyed = any(b.link.far == GROUP and mark in b.part.phrase.nouns for _, b in case.branches)
        if keyed or all(node.op != "years_until" for node in program.walk()):
            return Objection(
                Reason.TYPE_MISMATCH, "The facts give dates of birth, and ages cannot be used in that way."
            )
    return None


@over_tables
def a_part_of_a_time_is_no_amount(case: Case, program: Node) -> Objection | None:
    """Beside `hour`, `minute` tells the time. It is not how many minutes anything took."""
    view, parts = case.sorts.view, case.question.language.sets["clock_parts"]
    for node in (node.args[0] for node in program.walk() if node.op == "sum" and node.args[0].op == "hop"):
        if (own := view.relation(node.word)) and own.label.lower() in parts:
            others = (each for each in view.relations.values() if each.owner == own.owner and each is not own)
            if any(each.label.lower() in parts for each in others):
                return Objection(Reason.TYPE_MISMATCH, f"'{own.label}' is part of a time here, and no amount.")
    return None
