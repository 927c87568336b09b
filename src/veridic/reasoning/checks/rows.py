"""Readings that the links between tables allow, and that no one means."""

from veridic.facts.values import Kind, terms
from veridic.language.entries import end_of, reverse
from veridic.language.forms import Rank
from veridic.language.marks import Mark
from veridic.language.names import compare
from veridic.reasoning.checks.cases import NOTHING_ASKED, UNRELATED, Case, Objection, over_tables
from veridic.reasoning.phrases import CELL
from veridic.reasoning.readings import Branch
from veridic.vm.refusals import Reason


def like_is_compared_with_like(case: Case) -> Objection | None:
    """A plane is not "a Boeing" in the way that it is itself, so "no" would say nothing."""
    view = case.sorts.view
    for part, branch in (pair for pair in case.branches if not pair[1].steps):
        sorts = {view.table_of(term) for term in part.things[:1] + branch.part.things[:1]}
        classes = {use.class_ for use in (*part.uses, *branch.part.uses)} & view.tables.keys()
        columns = [view.roles(term) for term in part.things[:1] + branch.part.things[:1] if not view.table_of(term)]
        apart = (
            len(columns) == 2 and all(map(case.sorts.is_text_column, columns[0])) and columns[0].isdisjoint(columns[1])
        )
        classes |= set(map(case.sorts.classes.table_of, branch.part.roles)) - {""}
        if apart or len(sorts) > 1 or (part.things and sorts == {""} and classes):
            return Objection(Reason.TYPE_MISMATCH, "Those two are not things of one sort.")
    return None


@over_tables
def a_verb_is_not_identity(case: Case) -> Objection | None:
    """Whether one row blocks another is not whether it is that other."""
    for part, branch in case.branches:
        verb, name = part.phrase.word("neutral"), part.phrase.name
        if (
            verb
            and name
            and verb.start > name.start
            and branch.link.claimed
            and branch.part.things
            and not branch.steps
        ):
            return case.unaccounted(verb)
    return None


@over_tables
def rows_are_the_named_things_own(case: Case) -> Objection | None:
    """A customer's birth date is not their support rep's, though that is the only one that a link leads to."""
    for part, branch in case.branches:
        unsaid = part is not case.reading.root and all(noun.start == noun.end for noun in part.phrase.nouns)
        bridged = branch.link.loose and branch.part.things and branch.steps and not branch.steps[0].cites
        if unsaid and bridged and not case.bridges.lends(branch.path, several=True):
            name = case.sorts.view.name(branch.part.things[0])
            return Objection(Reason.NO_SUCH_FACT, f"The facts do not record that for {name}.", quotes_facts=True)
    return None


@over_tables
def passed_verbs_are_neutral(case: Case) -> Objection | None:
    """ "Won" says nothing more beside a count of medals. Beside anything else it would pick rows out."""
    used = {name for _, branch in case.branches for name, _ in branch.path}
    for word in (word for part in case.parts for word in part.phrase.words if word.tag == "neutral"):
        if word.value and used.isdisjoint(word.value):
            return case.unaccounted(word)
    return None


def a_claim_is_not_passed_over(case: Case) -> Objection | None:
    """Whether Ada is "still employed" is not whether she has a row, nor are all tickets "assigned"."""
    root, marks = case.reading.root, case.question.marks
    only_named = case.reading.whether and root.things and not root.branches and "be" in marks[0]
    for word in (word for word in root.phrase.words if word.tag in ("neutral", "recorded") and word.end):
        if (
            (only_named and "recorded" not in marks[word.start])
            or is_a_state(case, word)
            or holds_of_only_some(case, word)
        ):
            return case.unaccounted(word)
    return None


def is_a_state(case: Case, word: Mark) -> bool:
    """What is so of every such person while they have a row, and is asked of one by name."""
    question, classes = case.question, case.sorts.classes
    tables = case.named_tables() - {""}
    verbs = {verb for table in tables if classes.is_of_kind(table, "person") for verb in classes.verbs(table)}
    asked = case.reading.whether and "be" in question.marks[0] and word.end == len(question.tokens)
    return asked and not verbs.isdisjoint(question.language.bases(question.tokens[word.start].word, "past"))


def holds_of_only_some(case: Case, word: Mark) -> bool:
    """It ends the question after "are", and words a link that some rows lack and that the reading does not use."""
    question, relations = case.question, case.sorts.view.relations
    verbs = (mark for mark in question.marks[word.start].get("verb", ()) if mark.end == len(question.tokens))
    worded = {entry.path[0][0] for verb in verbs for entry in verb.value.entries if entry.form.frame == "verb"}
    used = {name for _, branch in case.branches for name, _ in branch.path}
    bases = question.language.bases(question.tokens[word.start].word, "past")
    links = (relations[name] for name in worded if relations[name].owner and relations[name].kind.is_term)
    some = (link for link in links if case.sorts.classes.verbs(link.owner).isdisjoint(bases))
    predicate = any(mark.tag == "be" for mark in question.ending(word.start))
    return predicate and used.isdisjoint(worded) and any(not part.whole for link in some for part in link.parts)


@over_tables
def a_column_comes_before_an_id(case: Case) -> Objection | None:
    """In a table of readings that have only ids, "the reading" is the one in the column of that name."""
    root, view = case.reading.root, case.sorts.view
    if case.reading.whether or root.bounds or root.phrase.word("how_many", "aggregate", "proportion", "shown"):
        return None
    for use in (use for use in root.uses if use.class_ in view.tables and not view.tables[use.class_].named_by):
        own = (view.relations[entry.path[0][0]] for entry in use.noun.value.entries if entry.rank is Rank.LABEL)
        amounts = (
            column for column in own if column.kind is Kind.NUMBER and column.name != view.tables[use.class_].key
        )
        if any(column.owner == use.class_ for column in amounts):
            return Objection(Reason.AMBIGUOUS_READING, f"'{case.words(use.noun)}' may be the rows, or their column.")
    return None


@over_tables
def rows_go_by_their_own_noun(case: Case) -> Objection | None:
    """A visit is an event, and an area is a place, but "the area of plot 5" is not its visits."""
    root, sorts = case.reading.root, case.sorts
    tables = {sorts.classes.table_of(role) for role in root.roles} - {""}
    for use in root.uses if tables and not root.things and len(sorts.view.tables) > 1 else ():
        if use.describes and not any(sorts.classes.is_of_kind(table, kind) for table in tables for kind in use.kinds):
            return case.unrecorded(use.noun)
    return None


def nothing_is_better_by_itself(case: Case) -> Objection | None:
    """The best employee is not the best paid. A score says what is good, and so do sales."""
    lexicon = case.sorts.lexicon
    for step in (step for _, branch in case.branches for step in branch.steps if len(step.cites) == 1):
        (mark, entry), name = step.cites[0], step.path[0][0]
        praise = (
            entry.form.frame in ("more", "less") and " ".join(entry.form.wording) in lexicon.language.sets["praise"]
        )
        if praise and lexicon.meanings[name].has("money") and not lexicon.meanings[name].has("adds"):
            return Objection(Reason.UNKNOWN_RELATION, f"'{case.words(mark)}' needs something to measure by.")
    return None


@over_tables
def the_answer_is_not_given(case: Case) -> Objection | None:
    """The colour of the red ones is red, so something else is being asked."""
    root = case.reading.root
    for cell in root.branches if len(root.branches) == 1 and not case.reading.whether else ():
        fixed = (each for each in cell.part.branches if each.part.phrase.name and not each.link.negated)
        if cell.link.near == CELL and any(each.path == reverse(cell.path) and each.part.things for each in fixed):
            return NOTHING_ASKED
    return None


@over_tables
def a_name_is_not_echoed(case: Case) -> Objection | None:
    """The code of order A-17 is what the question has already said, so it asks for something else."""
    root, view = case.reading.root, case.sorts.view
    if root.things and not (root.branches or case.reading.whether or view.table_of(root.things[0])):
        return NOTHING_ASKED
    for branch in root.branches if not (case.reading.whether or case.question.all("name_of")) else ():
        row, name = branch.part.things[:1], branch.part.phrase.name
        if (
            row
            and name
            and len(branch.path) == 1
            and branch.path[0][0] in case.sorts.lexicon.columns.naming(view.table_of(row[0]))
        ):
            cells = view.show(view.relations[branch.path[0][0]].follow(terms(list(row))).values)
            if any(compare(case.words(name), cell) is not None for cell in cells):
                return NOTHING_ASKED
    return None


@over_tables
def rows_are_not_joined_by_a_text(case: Case) -> Objection | None:
    """The model on line 2 of an order is not any model of that order that is on some line 2."""
    for part in case.parts:
        if len(part.roles) > 1 and not part.things and any(map(case.sorts.is_text_column, part.roles)):
            return UNRELATED
    return None


@over_tables
def a_place_has_not_its_rows_amounts(case: Case) -> Objection | None:
    """A capital does not have the population of its country."""
    for part, branch in case.branches:
        role = (
            branch.path[0] if len(branch.steps) > 1 and (not branch.steps[0].cites or is_amount(branch, case)) else None
        )
        if role and not part.things and case.sorts.is_text_column(role) and case.sorts.usually(role, "place"):
            field = next(field for field, (each, _) in case.sorts.view.cells.items() if each.name == role[0])
            if field.heading.unique:
                return Objection(Reason.UNKNOWN_RELATION, "The facts give that for the rows, and not for those places.")
    return None


@over_tables
def an_amount_is_not_ranked_by_another(case: Case) -> Objection | None:
    """The highest storage cost is not the cost of whatever has the highest storage."""
    root = case.reading.root
    amount = root.roles and case.sorts.value_kind(root.roles[0]) is Kind.NUMBER
    starts = {noun.start for noun in root.phrase.nouns if amount and not noun.value.classes}
    for _, branch in case.branches if starts else ():
        cited = (mark for step in branch.steps for mark, _ in step.cites if mark not in root.phrase.nouns)
        if branch.part.phrase.extreme and (word := next((mark for mark in cited if mark.end in starts), None)):
            return case.unaccounted(word)
    return None


def is_amount(branch: Branch, case: Case) -> bool:
    return case.sorts.value_kind(end_of(branch.path)) is Kind.NUMBER


def a_group_is_not_its_best_row(case: Case) -> Objection | None:
    """Whether a region has the highest revenue is not whether its rows include the highest."""
    root, meanings = case.reading.root, case.sorts.lexicon.meanings
    unsaid = case.reading.whether and not root.things and not any(noun.end for noun in root.phrase.nouns)
    for _, branch in case.branches if unsaid and any(each.link.claimed for each in root.branches) else ():
        if branch.part.phrase.extreme and len(branch.path) == 1 and meanings[branch.path[0][0]].has("adds"):
            return Objection(
                Reason.AMBIGUOUS_READING, "That could be about one row, or a total. Ask which has the most."
            )
    return None


@over_tables
def which_goes_with_its_noun(case: Case) -> Objection | None:
    """ "Which customers did not order" does not ask what it is that customers did not order."""
    root = case.reading.root
    word = root.phrase.word("wh") if not root.phrase.nouns else None
    for branch in root.branches if word and word.value == "thing" else ():
        if word and branch.link.word and any(noun.start == word.end for noun in branch.part.phrase.nouns):
            return case.unaccounted(word)
    return None
