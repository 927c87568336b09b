"""The disposer: the one check that stands behind every proposer. It is deterministic, and trusts nothing in a reading.

The first check that objects gives the refusal its reason.
"""

from veridic.language.marks import Question
from veridic.reasoning.checks import being, counts, filters, graphs, licences, links, roles, rows, sense, shapes, times
from veridic.reasoning.checks.cases import OVER_TABLES, Case, Objection
from veridic.reasoning.compiling.answers import Compiled, compile_reading
from veridic.reasoning.grounding import describing
from veridic.reasoning.grounding.bridges import Bridges
from veridic.reasoning.readings import Reading
from veridic.vm.refusals import Reason, Refused

CHECKS = (
    licences.every_node_is_licensed,
    licences.direction_fits,
    licences.a_place_is_only_in_itself,
    licences.columns_are_named,
    licences.nesting_fits,
    being.a_question_word_names_nothing,
    being.a_pronoun_has_someone,
    being.to_be_is_not_to_have,
    being.to_be_is_not_to_lead_to,
    sense.types_agree,
    sense.answer_type_fits,
    sense.descriptions_only_describe,
    sense.only_a_category_is_its_own_kind,
    licences.adjectives_fit,
    sense.the_one_meant_is_known,
    sense.no_verb_is_left_hanging,
    rows.like_is_compared_with_like,
    rows.a_verb_is_not_identity,
    rows.rows_are_the_named_things_own,
    rows.passed_verbs_are_neutral,
    filters.having_says_something,
    rows.a_column_comes_before_an_id,
    rows.rows_go_by_their_own_noun,
    rows.nothing_is_better_by_itself,
    rows.the_answer_is_not_given,
    rows.a_name_is_not_echoed,
    rows.a_claim_is_not_passed_over,
    roles.a_role_is_not_its_holder,
    roles.to_have_one_is_not_to_be_one,
    times.a_verb_says_which_date,
    times.a_verb_keeps_its_own_date,
    times.how_long_is_said_of_its_verb,
    times.a_duration_is_named,
    times.a_row_has_one_date,
    times.a_state_is_more_than_its_date,
    links.no_way_doubles_back,
    links.a_place_is_not_borrowed,
    links.an_exception_is_of_one_row,
    links.a_count_says_of_what,
    links.several_values_come_to_one,
    links.a_whole_is_not_its_parts,
    links.groups_could_have_several,
    links.every_is_not_some,
    links.a_condition_stays_with_its_rows,
    rows.which_goes_with_its_noun,
    links.a_deed_is_not_passed_over,
    links.a_part_of_the_cost_is_not_the_cost,
    filters.a_noun_says_which_rows,
    rows.a_group_is_not_its_best_row,
    filters.a_cell_has_one_value,
    filters.a_value_has_no_variants,
    rows.a_place_has_not_its_rows_amounts,
    rows.an_amount_is_not_ranked_by_another,
    filters.letters_stand_for_words_among_few,
    counts.only_things_are_different,
    counts.different_needs_its_noun,
    counts.rows_do_not_have_themselves,
    counts.goods_are_not_rows,
    counts.units_are_not_rows,
    counts.times_are_not_units,
    filters.no_filter_is_idle,
    filters.a_date_is_no_amount,
    counts.different_is_said_of_what_is_counted,
    rows.rows_are_not_joined_by_a_text,
    counts.one_row_is_not_counted,
    counts.counts_could_be_several,
    licences.no_hop_is_undone,
    graphs.a_label_is_not_split,
    licences.unspoken_hops_are_the_one_way,
    licences.a_denial_covers_every_depth,
)
PROGRAM_CHECKS = (
    graphs.where_leads_to_a_place,
    graphs.numbers_are_not_things,
    graphs.all_is_not_any,
    shapes.a_percentage_is_a_number,
    shapes.by_a_column_groups_or_ranks,
    shapes.which_ones_is_no_figure,
    shapes.which_thing_is_no_date,
    shapes.yes_or_no_is_answered_so,
    shapes.by_a_period_groups,
    shapes.and_joins_something,
    shapes.and_joins_two_figures,
    shapes.plus_adds_up,
    shapes.a_range_is_no_list,
    shapes.a_key_is_not_counted,
    shapes.a_superlative_is_no_key,
    shapes.worth_is_money,
    times.an_age_is_no_date,
    times.a_part_of_a_time_is_no_amount,
    shapes.a_name_is_no_number,
    being.a_thing_is_no_mere_word,
    shapes.both_is_not_either,
    shapes.a_band_is_no_exact_number,
    shapes.no_cell_leads_back_to_itself,
    shapes.an_extreme_keeps_to_its_column,
)
GRAPH_CHECKS = [check for check in CHECKS if check not in OVER_TABLES]
GRAPH_PROGRAM_CHECKS = [check for check in PROGRAM_CHECKS if check not in OVER_TABLES]
"""Those that can object in a view without tables."""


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
    parts, tables = list(reading.root.walk()), bridges.view.tables
    branches = [(part, branch) for part in parts for branch in part.branches]
    case = Case(question, reading, parts, branches, bridges.sorts, bridges)
    for check in CHECKS if tables else GRAPH_CHECKS:
        if objection := check(case):
            return objection
    try:
        compiled = compile_reading(reading, question, case.sorts)
    except Refused as refused:
        return Objection(refused.reason, refused.text)
    objections = (check(case, compiled.program) for check in (PROGRAM_CHECKS if tables else GRAPH_PROGRAM_CHECKS))
    return every_word_is_spent(case, compiled) or next(filter(None, objections), compiled)
