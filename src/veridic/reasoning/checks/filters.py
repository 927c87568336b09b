"""Conditions on cells that would pick out nothing, everything, or the wrong rows."""

from itertools import combinations

from veridic.facts.values import Kind
from veridic.language.entries import end_of
from veridic.language.marking.name_marks import holds_few_letters
from veridic.language.names import Closeness
from veridic.reasoning.checks.cases import Case, Objection, over_tables
from veridic.reasoning.phrases import GROUP, MODIFIER
from veridic.reasoning.readings import Branch
from veridic.vm.refusals import Reason


@over_tables
def having_says_something(case: Case) -> Objection | None:
    """ "By species" groups, and "the highest point" picks one out. Neither only says that there is one."""
    columns = case.sorts.lexicon.columns
    for _, branch in case.branches:
        far, link = branch.part.phrase, branch.link
        if (
            not (branch.steps and far.bare and far.nouns)
            or link.far == GROUP
            or link.negated
            or far.word("a", "recorded", "shown")
        ):
            continue
        name, inverse = branch.path[-1]
        picks = far.word("the") or link.far in ("by", MODIFIER) or columns.summary_in(name) in ("max", "min")
        if picks and not inverse and case.sorts.view.relations[name].owner:
            return Objection(Reason.AMBIGUOUS_ENTITY, f"The question does not say which {case.words(far.nouns[0])}.")
    return None


@over_tables
def no_filter_is_idle(case: Case) -> Objection | None:
    """Every line has an order, so "of an order" asks for more than that. And what is in 2024 is never in 2025."""
    for part, branch in case.branches:
        far, others = branch.part.phrase, [each for each in part.branches if each is not branch]
        if not branch.link.loose or not branch.path or branch.link.far == GROUP or any(back for _, back in branch.path):
            continue
        whole = all(each.whole for name, _ in branch.path for each in case.sorts.view.relations[name].parts)
        lone = far.bare and not far.plural and any(use.class_ for use in branch.part.uses) and not branch.link.negated
        if lone and whole and not any(each.path[:1] == branch.path[:1] for each in others) and far.nouns[0].end:
            return Objection(Reason.AMBIGUOUS_READING, f"The question does not say which {case.words(far.nouns[0])}.")
        if (
            branch.link.negated
            and far.name
            and any(each.path == branch.path and (each.part.phrase.name or each.part.options) for each in others)
        ):
            return Objection(Reason.AMBIGUOUS_READING, "It is not clear how much of that the 'not' is about.")
    return None


def letters_stand_for_words_among_few(case: Case) -> Objection | None:
    """F is female beside M, and not among initials."""
    view = case.sorts.view
    for part in (part for part in case.parts if part.things and len(view.name(part.things[0])) == 1):
        name, columns = part.phrase.name, (view.relations[name] for name, side in part.roles if side)
        if name and name.value.things[part.things[0]] is Closeness.SYNONYM and not all(map(holds_few_letters, columns)):
            return Objection(Reason.UNKNOWN_ENTITY, f"Nothing there is called '{case.words(name)}'.")
    return None


@over_tables
def a_cell_has_one_value(case: Case) -> Objection | None:
    """No row is both red and blue, so to find none would say nothing."""
    for part in case.parts:
        fixed = [b for b in part.branches if b.part.things and b.path and not (b.link.negated or b.link.claimed)]
        for one, other in combinations(fixed, 2):
            single = case.sorts.is_text_column(end_of(one.path)) and case.sorts.fan_out(one.path[-1]) <= 1
            if single and one.path == other.path and len(one.path) == 1 and one.part.things != other.part.things:
                return Objection(Reason.AMBIGUOUS_READING, "That asks for two values in one cell. Join them with 'or'.")
    return None


@over_tables
def a_value_has_no_variants(case: Case) -> Objection | None:
    """Where some cells say Clay and others Clay (indoor), "clay" may or may not mean both."""
    for part in (part for part in case.parts if part.things):
        for name, _ in filter(case.sorts.is_text_column, part.roles):
            variant = case.sorts.lexicon.short_names.variants.get((name, case.sorts.view.name(part.things[0])))
            if variant and part.phrase.name and not case.question.is_quoted(part.phrase.name.start):
                text = f"Some cells say '{variant}'. Put the value in quotation marks to leave those out."
                return Objection(Reason.AMBIGUOUS_READING, text, quotes_facts=True)
    return None


def is_always_dated(case: Case, branch: Branch) -> bool:
    """All staff were once hired, which does not say who is employed."""
    column = case.sorts.view.relations[branch.path[0][0]] if len(branch.path) == 1 else None
    return bool(
        branch.link.claimed
        and column
        and column.owner
        and column.kind is Kind.DATE
        and all(part.whole for part in column.parts)
    )


def a_date_is_no_amount(case: Case) -> Objection | None:
    """Everyone was born, whether or not the year is known."""
    for _, branch in case.branches:
        far = branch.part
        numeric = (
            far.roles
            and case.sorts.value_kind(far.roles[0]) is Kind.NUMBER
            and case.sorts.usually(far.roles[0], "time")
        ) or is_always_dated(case, branch)
        if (
            numeric
            and branch.link.word
            and far.phrase.bare
            and not (far.phrase.nouns or far.phrase.words or branch.link.negated)
        ):
            return Objection(
                Reason.UNEXPLAINED_WORDS, f"The question does not say when '{case.words(branch.link.word)}'."
            )
    return None


@over_tables
def a_noun_says_which_rows(case: Case) -> Objection | None:
    """A word for the rows of any table does not say which other table is meant."""
    for part in (branch.part for _, branch in case.branches if branch.link.negated and branch.steps):
        for use in (use for use in part.uses if use.class_ in case.sorts.view.tables):
            if len(use.noun.value.classes) > 1 and len(part.uses) == 1:
                return case.unrecorded(use.noun)
    return None
