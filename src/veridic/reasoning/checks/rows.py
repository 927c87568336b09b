"""Readings that the links between tables allow, and that no one means."""

from itertools import combinations

from veridic.facts.values import Kind, terms
from veridic.language.entries import end_of, reverse
from veridic.language.name_marks import holds_few_letters
from veridic.language.names import Closeness, compare
from veridic.language.vocabulary import Rank
from veridic.reasoning.checks.cases import Case, Objection
from veridic.reasoning.phrases import CELL, GROUP, MODIFIER
from veridic.vm.refusals import Reason


def like_is_compared_with_like(case: Case) -> Objection | None:
    """A plane is not "a Boeing" in the way that it is itself, so "no" would say nothing."""
    for part, branch in case.branches():
        if not branch.steps and len(set(map(case.sorts.view.table_of, part.things[:1] + branch.part.things[:1]))) > 1:
            return Objection(Reason.TYPE_MISMATCH, "Those two are not things of one sort.")
        verb = (
            next(
                (word for word in part.phrase.words if word.tag == "neutral" and word.start > part.phrase.name.start),
                None,
            )
            if part.phrase.name
            else None
        )
        if verb and not branch.steps and branch.link.claimed and branch.part.things:
            return Objection(Reason.UNEXPLAINED_WORDS, f"I can't account for '{case.words(verb)}' here.")
    return None


def rows_are_the_named_things_own(case: Case) -> Objection | None:
    """A customer's birth date is not their support rep's, though that is the only one that a link leads to."""
    for part, branch in case.branches():
        unsaid = part is not case.reading.root and all(noun.start == noun.end for noun in part.phrase.nouns)
        bridged = branch.link.loose and branch.part.things and branch.steps and not branch.steps[0].cites
        if unsaid and bridged and not case.bridges.lends(branch.path, several=True):
            name = case.sorts.view.name(branch.part.things[0])
            return Objection(Reason.NO_SUCH_FACT, f"The facts do not record that for {name}.")
    return None


def passed_verbs_are_neutral(case: Case) -> Objection | None:
    """ "Won" says nothing more beside a count of medals. Beside anything else it would pick rows out."""
    used = {name for _, branch in case.branches() for name, _ in branch.path}
    for word in (word for part in case.parts for word in part.phrase.words if word.tag == "neutral"):
        if word.value and used.isdisjoint(word.value):
            return Objection(Reason.UNEXPLAINED_WORDS, f"I can't account for '{case.words(word)}' here.")
    return None


def having_says_something(case: Case) -> Objection | None:
    """ "By species" groups, and "the highest point" picks one out. Neither only says that there is one."""
    columns = case.sorts.lexicon.columns
    for _, branch in case.branches():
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


def a_column_comes_before_an_id(case: Case) -> Objection | None:
    """In a table of readings that have only ids, "the reading" is the one in the column of that name."""
    root, view = case.reading.root, case.sorts.view
    if case.reading.whether or root.phrase.word("how_many", "aggregate", "proportion") or root.phrase.word("shown"):
        return None
    for use in (use for use in root.uses if use.class_ in view.tables and not view.tables[use.class_].named_by):
        own = (view.relations[entry.path[0][0]] for entry in use.noun.value.entries if entry.rank is Rank.LABEL)
        if any(column.owner == use.class_ and column.kind is Kind.NUMBER for column in own):
            return Objection(Reason.AMBIGUOUS_READING, f"'{case.words(use.noun)}' may be the rows, or their column.")
    return None


def rows_go_by_their_own_noun(case: Case) -> Objection | None:
    """A visit is an event, and an area is a place, but "the area of plot 5" is not its visits."""
    root, sorts = case.reading.root, case.sorts
    tables = {sorts.classes.table_of(role) for role in root.roles} - {""}
    for use in root.uses if tables and not root.things and len(sorts.view.tables) > 1 else ():
        if use.describes and not any(sorts.classes.is_of_kind(table, kind) for table in tables for kind in use.kinds):
            return Objection(Reason.UNKNOWN_RELATION, f"The facts say nothing of '{case.words(use.noun)}' here.")
    return None


def nothing_is_better_by_itself(case: Case) -> Objection | None:
    """The best employee is not the best paid. A score says what is good, and so do sales."""
    lexicon = case.sorts.lexicon
    for step in (step for _, branch in case.branches() for step in branch.steps if len(step.cites) == 1):
        (mark, entry), name = step.cites[0], step.path[0][0]
        praise = (
            entry.form.frame in ("more", "less") and " ".join(entry.form.wording) in lexicon.language.sets["praise"]
        )
        if praise and lexicon.meanings[name].has("money") and not lexicon.meanings[name].has("adds"):
            return Objection(Reason.UNKNOWN_RELATION, f"'{case.words(mark)}' needs something to measure by.")
    return None


def the_answer_is_not_given(case: Case) -> Objection | None:
    """The colour of the red ones is red, so something else is being asked."""
    root = case.reading.root
    for cell in root.branches if len(root.branches) == 1 and not case.reading.whether else ():
        fixed = (each for each in cell.part.branches if each.part.phrase.name and not each.link.negated)
        if cell.link.near == CELL and any(each.path == reverse(cell.path) and each.part.things for each in fixed):
            return Objection(Reason.UNKNOWN_RELATION, "The question does not say what to find out.")
    return None


def a_name_is_not_echoed(case: Case) -> Objection | None:
    """The name of Ada Park is what the question has already said."""
    root, view = case.reading.root, case.sorts.view
    if root.things and not (root.branches or case.reading.whether or view.table_of(root.things[0])) and view.tables:
        return Objection(Reason.UNKNOWN_RELATION, "The question does not say what to find out.")
    for branch in root.branches if not case.reading.whether else ():
        row, name = branch.part.things[:1], branch.part.phrase.name
        if (
            row
            and name
            and len(branch.path) == 1
            and branch.path[0][0] in case.sorts.lexicon.columns.naming(view.table_of(row[0]))
        ):
            cells = view.show(view.relations[branch.path[0][0]].follow(terms(list(row))).values)
            if any(compare(case.words(name), cell) is not None for cell in cells):
                return Objection(Reason.UNKNOWN_RELATION, "The question does not say what to find out.")
    return None


def only_things_are_different(case: Case) -> Objection | None:
    """Rows with no key may be about one thing twice, so counting them does not count different ones."""
    root, tables = case.reading.root, case.sorts.view.tables
    own = [tables[use.class_] for use in root.uses if use.class_ in tables]
    if root.phrase.word("distinct") and any(not (table.is_named or table.implied) for table in own):
        return Objection(Reason.UNKNOWN_RELATION, "The facts do not say which of those rows are about the same thing.")
    return None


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


def no_filter_is_idle(case: Case) -> Objection | None:
    """Every line has an order, so "of an order" asks for more than that. And what is in 2024 is never in 2025."""
    for part, branch in case.branches():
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
            and any(each.path == branch.path and each.part.phrase.name for each in others)
        ):
            return Objection(Reason.AMBIGUOUS_READING, "It is not clear how much of that the 'not' is about.")
    return None


def different_is_said_of_what_is_counted(case: Case) -> Objection | None:
    """Anywhere else it compares: "different from the one that was booked"."""
    for _, branch in case.branches():
        far, word = branch.part.phrase, branch.part.phrase.word("distinct")
        if word and branch.link.far != GROUP and not (far.extreme or far.tests or far.plural):
            return Objection(Reason.UNEXPLAINED_WORDS, f"I can't account for '{case.words(word)}' here.")
    return None


def rows_are_not_joined_by_a_text(case: Case) -> Objection | None:
    """The model on line 2 of an order is not any model of that order that is on some line 2."""
    for part in case.parts:
        if len(part.roles) > 1 and not part.things and any(map(case.sorts.is_text_column, part.roles)):
            return Objection(Reason.AMBIGUOUS_READING, "The question does not say how those two are related.")
    return None


def letters_stand_for_words_among_few(case: Case) -> Objection | None:
    """F is female beside M, and not among initials."""
    view = case.sorts.view
    for part in (part for part in case.parts if part.things and len(view.name(part.things[0])) == 1):
        name, columns = part.phrase.name, (view.relations[name] for name, side in part.roles if side)
        if name and name.value.things[part.things[0]] is Closeness.SYNONYM and not all(map(holds_few_letters, columns)):
            return Objection(Reason.UNKNOWN_ENTITY, f"Nothing there is called '{case.words(name)}'.")
    return None


def a_place_has_not_its_rows_amounts(case: Case) -> Objection | None:
    """A capital does not have the population of its country."""
    for part, branch in case.branches():
        role = branch.path[0] if len(branch.steps) > 1 and not branch.steps[0].cites else None
        if role and not part.things and case.sorts.is_text_column(role) and case.sorts.usually(role, "place"):
            field = next(field for field, (each, _) in case.sorts.view.cells.items() if each.name == role[0])
            if field.heading.unique:
                return Objection(Reason.UNKNOWN_RELATION, "The facts give that for the rows, and not for those places.")
    return None


def a_cell_has_one_value(case: Case) -> Objection | None:
    """No row is both red and blue, so to find none would say nothing."""
    for part in case.parts:
        fixed = [b for b in part.branches if b.part.things and b.path and not (b.link.negated or b.link.claimed)]
        for one, other in combinations(fixed, 2):
            single = case.sorts.is_text_column(end_of(one.path)) and case.sorts.fan_out(one.path[-1]) <= 1
            if single and one.path == other.path and len(one.path) == 1 and one.part.things != other.part.things:
                return Objection(Reason.AMBIGUOUS_READING, "That asks for two values in one cell. Join them with 'or'.")
    return None


def a_value_has_no_variants(case: Case) -> Objection | None:
    """Where some cells say Clay and others Clay (indoor), "clay" may or may not mean both."""
    for part in (part for part in case.parts if part.things):
        for name, _ in filter(case.sorts.is_text_column, part.roles):
            variant = case.sorts.lexicon.short_names.variants.get((name, case.sorts.view.name(part.things[0])))
            if variant and part.phrase.name and not case.question.is_quoted(part.phrase.name.start):
                text = f"Some cells say '{variant}'. Put the value in quotation marks to leave those out."
                return Objection(Reason.AMBIGUOUS_READING, text)
    return None
