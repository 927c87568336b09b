"""Whether a finished program gives the shape of answer that the question's words call for, however they were spent."""

from veridic.facts.values import Kind
from veridic.language.forms import Form, Rank
from veridic.language.meanings import largest, some_values
from veridic.reasoning.checks.cases import NOTHING_ASKED, ONE_KEY, Case, Objection, over_tables
from veridic.vm.refusals import Reason
from veridic.vm.syntax import Node

FEW_BANDS = 12
FIGURES = ("count", "sum", "average", "median")
EXTREMES = ("top", "bottom", "highest", "lowest", "max", "min")
GROUPED = ("by", "rows", "/", *EXTREMES)


def cited(case: Case) -> set[int]:
    """The positions of the words that name a column or a value in the reading."""
    marks = [mark for _, branch in case.branches for step in branch.steps for mark, _ in step.cites]
    marks += [mark for part in case.parts for mark in (part.phrase.name, *part.phrase.nouns) if mark]
    return {at for mark in marks for at in range(mark.start, mark.end)}


@over_tables
def a_percentage_is_a_number(case: Case, program: Node) -> Objection | None:
    """The word may be passed over beside a column of numbers, and beside no other."""
    numeric = any(case.sorts.value_kind(role) is Kind.NUMBER for part in case.parts for role in part.roles)
    for mark in case.question.all("proportion") if not numeric else ():
        if mark.value != "rate" and mark.start not in cited(case) and all(node.op != "/" for node in program.walk()):
            return case.unaccounted(mark)
    return None


@over_tables
def by_a_column_groups_or_ranks(case: Case, program: Node) -> Objection | None:
    """ "By region" with no region named does not ask for one figure, nor for the regions."""
    columns = [mark for part in case.parts if not (part.phrase.name or part.options) for mark in part.phrase.nouns]
    plain = not any(node.op in GROUPED for node in program.walk())
    for mark in case.question.all("per") if plain else ():
        root = case.reading.root.phrase.nouns
        if any(noun.start == mark.end and noun in root for noun in columns) and mark.start not in cited(case):
            return case.unaccounted(mark)
    return None


def which_ones_is_no_figure(case: Case, program: Node) -> Objection | None:
    """ "Which students" does not ask for the sum of their numbers."""
    root = case.reading.root.phrase
    which = root.word("which", "wh")
    things = which and root.plural and root.nouns[0].start == which.end and root.nouns[0].value.classes
    if which and things and program.op in FIGURES and not root.word("aggregate", "how_many", "how_much"):
        return Objection(Reason.TYPE_MISMATCH, f"A figure does not answer '{case.words(which)}'.")
    return None


@over_tables
def no_cell_leads_back_to_itself(case: Case, program: Node) -> Objection | None:
    """The shops of the rows of one shop are that shop."""
    for node in (node for node in program.walk() if node.op == "hop"):
        back, relation = node.args[0], case.sorts.view.relation(node.word)
        undone = (back.op, back.word) == ("back", node.word) and back.args[0].op in ("thing", "it")
        if undone and relation and relation.owner and not relation.joins:
            return NOTHING_ASKED
    return None


def a_name_is_no_number(case: Case, program: Node) -> Objection | None:
    """The names of the episodes are not their numbers, nor is a patient's name their id."""
    root, view = case.reading.root, case.sorts.view
    numbers = program.op == "hop" and root.roles and case.sorts.value_kind(root.roles[0]) is Kind.NUMBER
    keyed = program.op == "thing" and root.things and view.name(root.things[0]).isdigit()
    for mark in (each for each in case.question.all("name_of") if (numbers or keyed) and each.start not in cited(case)):
        if any(0 <= noun.start - mark.end <= 1 for noun in root.phrase.nouns):
            return Objection(Reason.UNKNOWN_RELATION, "The facts give those a number, and no name.")
    return None


def both_is_not_either(case: Case, program: Node) -> Objection | None:
    """What has both A and B is not all that has A with all that has B."""
    for part in (part for part in case.parts if part.options and part is not case.reading.root):
        both = part.phrase.word("both")
        if both and not any(node.op in ("intersect", "and") for node in program.walk()):
            return case.unaccounted(both)
    return None


def a_band_is_no_exact_number(case: Case, program: Node) -> Objection | None:
    """An age group is not an age, nor an acceptance rate the number accepted."""
    sets, lexicon = case.question.language.sets, case.sorts.lexicon
    passed = {mark.start: mark for part in case.parts for mark in part.phrase.words if mark.tag == "empty"}
    for part in (part for part in case.parts if part.roles and case.sorts.value_kind(part.roles[0]) is Kind.NUMBER):
        column = case.sorts.view.relations[part.roles[0][0]]
        for word in filter(None, (passed.get(noun.end) for noun in part.phrase.nouns)):
            stems, values = lexicon.columns.words.stems(case.question.tokens[word.start].word), some_values(column)
            banded = stems & sets["sorting"] and len(set(values.data.tolist())) > FEW_BANDS
            counts = (
                values.denominator == 1 and largest(column) > 100 and not lexicon.meanings[column.name].has("money")
            )
            if banded or (stems & sets["percent_words"] and counts):
                return case.unaccounted(word)
    return None


def yes_or_no_is_answered_so(case: Case, program: Node) -> Objection | None:
    """Where the verb comes first, and there is neither a question word nor a choice."""
    first, question = case.question.marks[0], case.question
    verbs = [mark for tag in ("be", "do", "have") for mark in first.get(tag, ())]
    asks = verbs and first.keys().isdisjoint(("opener", "name")) and not question.all("wh", "how", "or", "versus")
    return (
        Objection(Reason.TYPE_MISMATCH, "That asks for a yes or a no.") if asks and not case.reading.whether else None
    )


def by_a_period_groups(case: Case, program: Node) -> Objection | None:
    """ "By month in 2024" is not just "in 2024", nor is a breakdown a list."""
    question = case.question
    for mark in question.all("per"):
        if any(node.op in GROUPED for node in program.walk()):
            return None
        if any(
            question.tokens[each.start].word in question.language.sets["tallying"] for each in question.all("opener")
        ):
            return case.unaccounted(mark)
        for noun in question.marks[mark.end].get("column", ()):
            if "prep" in question.marks[noun.end] and {"year", "month"}.intersection(noun.value.kinds):
                return case.unaccounted(mark)
    return None


def and_joins_something(case: Case, program: Node) -> Objection | None:
    """The name and the salary are two things."""
    for name in case.question.all("name_word") if program.op != "rows" else ():
        beside = (*case.question.marks[name.end].get("and", ()), *case.question.ending(name.start))
        if any(mark.tag == "and" for mark in beside) and name.start not in cited(case):
            return case.unaccounted(name)
    return None


def and_joins_two_figures(case: Case, program: Node) -> Objection | None:
    """The lowest and the highest are two answers."""
    figures = ("aggregate", "superlative", "in_time")
    spent = {word.end: word for part in case.parts for word in part.phrase.words if word.tag in figures}
    for joiner in (word for part in case.parts for word in part.phrase.words if word.tag == "and"):
        if (first := spent.get(joiner.start)) and any({first, joiner} <= {*part.phrase.words} for part in case.parts):
            return Objection(Reason.TYPE_MISMATCH, "The question asks for two different figures at once.")
    return None


def plus_adds_up(case: Case, program: Node) -> Objection | None:
    """One weight plus another is one number."""
    root, question = case.reading.root, case.question
    roles = (role for part in (root, *root.options) for role in part.roles[:1])
    for mark in question.all("and") if program.op in ("union", "hop", "rows") else ():
        adding = question.tokens[mark.start].word in question.language.sets["adding"] and mark.start not in cited(case)
        if adding and any(case.sorts.value_kind(role) is Kind.NUMBER for role in roles):
            return case.unaccounted(mark)
    return None


def a_range_is_no_list(case: Case, program: Node) -> Objection | None:
    """The range of some numbers is their two ends, or the gap between those."""
    root, question = case.reading.root, case.question
    numbers = root.roles and case.sorts.value_kind(root.roles[0]) in (Kind.NUMBER, Kind.DATE)
    for word in (word for part in case.parts for word in part.phrase.words if word.tag == "empty" and numbers):
        if question.tokens[word.start].word in question.language.sets["spreads"] and program.op not in FIGURES:
            return Objection(Reason.AMBIGUOUS_READING, "Ask for the lowest and the highest, or for their difference.")
    return None


def a_superlative_is_no_key(case: Case, program: Node) -> Objection | None:
    """ "By the largest order" speaks of one order, and does not group by their sizes."""
    question, ops = case.question, {node.op for node in program.walk()}
    for per in question.all("per") if "by" in ops and ops.isdisjoint(EXTREMES) else ():
        if "the" in question.marks[per.end] and (found := question.marks[per.end + 1].get("superlative")):
            return case.unaccounted(found[0])
    return None


def a_key_is_not_counted(case: Case, program: Node) -> Objection | None:
    """In "headcount by city by team", it is not the cities that are counted."""
    root = case.reading.root
    if root.roles and case.sorts.value_kind(root.roles[0]).is_term and program.op == "rows":
        for mark in case.question.all("per"):
            if any(noun.start == mark.end for noun in root.phrase.nouns) and root.phrase.word("aggregate", "how_many"):
                return Objection(Reason.UNEXPLAINED_WORDS, ONE_KEY)
    return None


def worth_is_money(case: Case, program: Node) -> Objection | None:
    """The stock value is not the stock."""
    lexicon, tokens = case.sorts.lexicon, case.question.tokens
    passed = {mark.start for part in case.parts for mark in part.phrase.words if mark.tag == "empty"}
    for part in (
        part for part in case.parts if passed and part.roles and not lexicon.meanings[part.roles[0][0]].has("money")
    ):
        for noun in (noun for noun in part.phrase.nouns if noun.end in passed):
            form = Form("noun", tuple(token.word for token in tokens[noun.start : noun.end + 1]))
            counted = lexicon.meanings[part.roles[0][0]].has("adds")
            if counted and any("money" in concept.flags for concept in lexicon.vocabulary.concepts.evoked(form)):
                return Objection(Reason.UNKNOWN_RELATION, f"No column is called '{' '.join(form.wording)}'.")
    return None


@over_tables
def an_extreme_keeps_to_its_column(case: Case, program: Node) -> Objection | None:
    """Beside a `highest_tide`, "the highest tide" is not the highest of the `lowest_tide`."""
    question, columns, relations = case.question, case.sorts.lexicon.columns, case.sorts.view.relations
    said = {question.tokens[mark.start].word for mark in question.all("superlative")}
    typed = {token.word for token in question.tokens}
    for used in (relations[node.word] for node in program.walk() if said and node.op == "hop"):
        front, *rest = (used.owner and columns.header(used.name)) or [""]
        siblings = (list(columns.header(name)) for name, each in relations.items() if each.owner == used.owner)
        if rest and front not in typed and any(words[1:] == rest and words[0] in said for words in siblings):
            return Objection(Reason.UNKNOWN_RELATION, f"The question does not say '{front}'.")
    return None


def which_thing_is_no_date(case: Case, program: Node) -> Objection | None:
    """ "Which release" does not ask for the release date."""
    root, question = case.reading.root, case.question
    if program.op != "hop" or case.sorts.view.relations[program.word].kind is not Kind.DATE:
        return None
    timely = any(mark.value.setting for mark in question.all("noun")) or any(
        mark.value == "time" for mark in question.all("wh")
    )
    loose = all(entry.rank is Rank.LOOSE for each in root.branches for step in each.steps for _, entry in step.cites)
    which = root.phrase.word("which")
    if which and loose and not timely:
        return Objection(Reason.TYPE_MISMATCH, f"A date does not answer '{case.words(which)}'.")
    return None
