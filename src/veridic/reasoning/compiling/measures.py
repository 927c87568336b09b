"""Conditions, totals and rankings: what is worked out for each thing from the values that its hops reach."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

from veridic.facts.values import Kind
from veridic.language.marks import Mark
from veridic.language.meanings import has_zeros, largest, may_be_none, smallest
from veridic.language.quantities import Quantity
from veridic.language.vocabulary import Rank
from veridic.reasoning.compiling import sets
from veridic.reasoning.compiling.state import Compilation, chain, unfit
from veridic.reasoning.phrases import SAME
from veridic.reasoning.readings import Bound, Branch, Part
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, MEMBERS, TEXT_TESTS, Node, thing

FLIPPED = {">": "<", ">=": "<=", "<": ">", "<=": ">=", "=": "="}
FAR_BEYOND = 100
ZERO = Node("number", word="0")
EXTREME_WORDS = ("superlative", "most", "in_time", "sooner", "comparative", "adjective")


def quantity(part: Part) -> Quantity | None:
    name = part.phrase.name
    return name.value if name and name.tag == "quantity" else None


def is_quantity(part: Part) -> bool:
    return bool(quantity(part) or (part.options and all(map(is_quantity, part.options))))


def is_limited(part: Part) -> bool:
    """By a quantity, or by one of several limits."""
    return is_quantity(part) or (bool(part.options) and all(each.bounds and not each.branches for each in part.options))


def runs_backwards(branch: Branch) -> bool:
    """Whether the adjective falls as the value rises: cheap, and a price."""
    return any(entry.form.frame == "less" for step in branch.steps for _, entry in step.cites)


def gives_age(c: Compilation, part: Part, branch: Branch) -> bool:
    """ "Old" is said of a birth date, and counted in years."""
    cited = any(entry.form.frame in ("more", "less") for step in branch.steps for _, entry in step.cites)
    return cited and c.kind(part) is Kind.DATE and c.lexicon.meanings[c.roles(part)[0][0]].has("age")


def age(c: Compilation, born: Node) -> Node:
    """Today's date is written into the program, so that it replays. The dead have no age."""
    if born.op != "hop":
        raise unfit("An age is counted for someone, and not for a date alone.")
    person = born.args[0]
    for path in c.lexicon.paths_for("death date"):
        person = person.then("where", Node("not", (c.hops(IT, path).then("exists"),)))
    return person.hop(born.word).then("years_until", Node("date", word=date.today().isoformat()))


def summed(c: Compilation, part: Part, node: Node, several: bool = False) -> Node:
    """The part's aggregate. Things are counted. With `several`, so are its values totalled where no word says how."""
    words, kind = [word for word in part.phrase.words if word.tag == "aggregate"], c.kind(part)
    ops = {word.value for word in words} - {"count"} or {word.value for word in words}
    if len(ops) > 1:
        raise unfit("The question asks for two different figures at once.")
    c.spend(*words)
    op = ops.pop() if ops else ""
    if kind.is_term and op == "sum" and not all(is_plain_total(c, part, word) for word in words):
        raise unfit("Only numbers have a sum.")
    column = c.roles(part)[0][0] if kind is Kind.TEXT else ""
    timed = any(c.lexicon.vocabulary.is_a(each, "time") for noun in part.phrase.nouns for each in noun.value.kinds)
    if column and not (timed or part.phrase.word("distinct")) and c.lexicon.columns.is_uncountable(column):
        raise unfit(f"{c.view.relations[column].label} holds lists, or amounts that are not plain numbers.")
    if kind is Kind.BOOLEAN or c.lexicon.short_names.is_yes_or_no(column):
        raise unfit("The facts say yes or no there, and not how many.")
    if kind.is_term and op in ("", "count", "sum"):
        return node.then("count")
    if c.is_code(part) and (op or several):
        if op not in ("", "count", "sum"):
            raise unfit("Those numbers only tell things apart, so they have no total or average.")
        presume_no_repeats(c, part, node)
        return node.then("count")
    if kind is not Kind.NUMBER and op not in ("", "count"):
        raise unfit(f"Only numbers have a {op}.")
    if op == "count" and (kind is not Kind.NUMBER or part.phrase.word("distinct")):
        return node.then("count")
    if c.is_placing(part) and (op == "sum" or (several and op in ("", "count"))):
        raise unfit("Those numbers are places in an order, so they have no total.")
    if op in ("", "count"):  # "the number of rooms", where rooms are held as a number
        return node.then("sum") if several and kind is Kind.NUMBER else node
    return node.then(op)


def presume_no_repeats(c: Compilation, part: Part, node: Node) -> None:
    """Episode 1 of one series is not episode 1 of the next, so their numbers count them only if none comes twice."""
    columns, own = c.lexicon.columns, c.view.relations[c.roles(part)[0][0]]
    beside = (name for name in columns if name != own.name and c.view.relations[name].owner == own.owner)
    enclosed = any(columns.identifies(name) or c.sorts.usually((name, True), "time") for name in beside)
    if columns.recurs(own.name) and enclosed and node.op == "hop" and not part.phrase.word("distinct"):
        if node.args[0] in (IT, MEMBERS):
            raise unfit("Those numbers may start again, so they cannot be counted for each.")
        same = node.then("count").then("where", IT.then("=", node.args[0].then("count")))
        c.presumed.append((same, Reason.AMBIGUOUS_READING))


def is_plain_total(c: Compilation, part: Part, word: Mark) -> bool:
    """ "Total customers" is how many there are. "Total sales" is not, nor "the total of the invoices"."""
    if word.value != "sum" or part.phrase.word("how_many"):
        return True
    tables = {c.lexicon.classes.table_of(role) for role in c.roles(part)} | {use.class_ for use in part.uses}
    own = (entry for mark in c.question.marks[word.start].get("column", ()) for entry in mark.value.entries)
    held = any(entry.rank is Rank.LABEL and c.view.relations[entry.path[0][0]].owner in tables for entry in own)
    typed = [c.question.tokens[noun.end - 1].word for noun in part.phrase.nouns if noun.end > word.start]
    language, vocabulary = c.lexicon.language, c.lexicon.vocabulary
    countable = [each for each in typed if language.plural(each) == each or language.bases(each, "plural")]
    return bool(countable) and not (
        held or vocabulary.is_money(countable[0]) or "prep" in c.question.marks[word.end - 1]
    )


def reached(c: Compilation, subject: Node, branch: Branch) -> Node:
    c.cross(branch)
    return divided(c, branch.part, sets.denote(c, branch.part, c.along(subject, branch.steps)))


def divided(c: Compilation, part: Part, value: Node) -> Node:
    """Pupils per teacher, for each row. For several together it could be a mean of ratios or a ratio of totals."""
    word = c.take(part, "divisor")
    if not word:
        return value
    if value.op != "hop" or any(each.tag == "aggregate" and each.value != "count" for each in part.phrase.words):
        raise Refused(Reason.AMBIGUOUS_READING, "That ratio can be worked out for each row, but not for several.")
    return value.then("/", value.args[0].hop(word.value))


def condition(c: Compilation, subject: Node, branch: Branch) -> Node:
    """Whether the subject has the branch."""
    far, kind = branch.part, c.kind(branch.part)
    if sets.is_closed(far):
        truth = closed_condition(c, subject, branch)
    elif far.bounds or is_limited(far):
        truth = within_bounds(c, reached(c, subject, branch), far, branch)
    elif kind is Kind.BOOLEAN:
        truth = reached(c, subject, branch).then("=", Node("boolean", word="yes"))
    elif kind is Kind.NUMBER and not far.phrase.word("recorded"):
        return has_an_amount(c, subject, branch)
    elif kind is Kind.TEXT and not far.phrase.word("recorded") and c.roles(far)[0][0] in c.lexicon.short_names.answers:
        return has_an_answer(c, subject, branch)
    else:
        last = c.view.relations[branch.path[0][0]] if len(branch.path) == 1 and not branch.link.loose else None
        always = last and last.owner and kind is Kind.TEXT and all(part.whole for part in last.parts)
        if last and always and not (branch.link.negated or far.phrase.word("recorded", "a") or far.branches):
            raise unfit(f"All of them have some {last.label}. Say which.")
        truth = reached(c, subject, branch).then("exists")
    return Node("not", (truth,)) if branch.link.negated else truth


def has_an_amount(c: Compilation, subject: Node, branch: Branch) -> Node:
    """With a bonus; made a profit; made a loss. Where no row has 0, it is the blanks that have none."""
    column, denial = c.view.relations[c.roles(branch.part)[0][0]], branch.link.mark("not", "no", "without", "except")
    value, signed = reached(c, subject, branch), smallest(column) < 0
    if signed and not c.lexicon.meanings[column.name].has("money"):
        raise unfit(f"{column.label} can be positive or negative. Say which.")
    if signed and denial and denial.start == denial.end:  # a word for its opposite
        return value.then("<", ZERO)
    if column.owner and not (denial or signed or c.fans_out(branch.path) or may_be_none(column)):
        raise unfit(f"All of them have some {column.label}. Say how much.")
    if denial and column.owner and not (signed or has_zeros(column)):
        return Node("not", (value.then("exists"),))
    truth = value.then(">" if signed else "!=", ZERO)
    return Node("not", (truth,)) if denial else truth


def has_an_answer(c: Compilation, subject: Node, branch: Branch) -> Node:
    """A cell that says No, or None, is not one that has something."""
    answers, value = c.lexicon.short_names.answers[c.roles(branch.part)[0][0]], reached(c, subject, branch)
    said = "no" if branch.link.negated or "yes" not in answers else "yes"
    if said not in answers:
        return Node("not", (value.then("=", thing(answers["yes"])),))
    if branch.link.negated and "yes" in answers:  # whether a third answer is a kind of no
        others = Node("objects", word=value.word).then("count").then("where", IT.then("<=", Node("number", word="2")))
        c.presumed.append((others, Reason.AMBIGUOUS_READING))
    return value.then("=" if branch.link.negated or said == "yes" else "!=", thing(answers[said]))


def closed_condition(c: Compilation, subject: Node, branch: Branch) -> Node:
    """Compared on the side that holds the facts, so that "no" rests on a fact and not on the lack of one."""
    c.cross(branch)
    far = branch.part
    twin = next((bound for bound in far.bounds if bound.test.op == SAME), None)
    if twin:
        c.spend(*twin.test.marks, *branch.link.marks, far.phrase.word("same"))
        others = [sets.denote(c, far, c.along(sets.denote(c, twin.part), branch.steps))]
    elif far.options and far.phrase.word("and"):
        c.visit(far)
        others = [sets.denote(c, option) for option in far.options]
    else:
        others = [sets.denote(c, far)]
    if subject != IT and branch.path and all(inverse for _, inverse in branch.path) and not twin:
        return chain("and", (subject.then("=", c.along(other, branch.steps, backwards=True)) for other in others))
    joiner = "and" if subject != IT or c.fans_out(branch.path) else "or"
    return chain(joiner, (c.along(subject, branch.steps).then("=", other) for other in others))


def within_bounds(c: Compilation, value: Node, part: Part, branch: Branch | None) -> Node:
    spelt = any(bound.test.op in TEXT_TESTS for bound in part.bounds)
    counted = (c.kind(part).is_term and not spelt) or part.phrase.word("aggregate")
    several = branch is not None and c.fans_out(branch.path)
    if (
        counted and branch and not several and c.view.relations[branch.path[-1][0]].owner
        if branch and branch.path
        else False
    ):
        raise unfit("Each has only one of those, so there is nothing to count or add up.")
    numbers = [each.name.start for each in part.phrase.walk() if each.name and each.name.tag == "quantity"]
    if (
        counted
        and numbers
        and part.phrase.nouns
        and not part.phrase.word("aggregate")
        and 0 < part.phrase.nouns[0].end <= min(numbers)
    ):
        raise unfit("A number after a noun says which, and not how many.")
    if counted:
        value = summed(c, part, value, several)
    elif several and len(part.bounds) > 1:  # one and the same value must lie between the two
        return value.then("where", within_bounds(c, IT, part, None)).then("exists")
    c.take(part, "comparative", "sooner")
    c.take(part, "adjective")
    tests = [compared(c, value, part, branch, bound) for bound in part.bounds]
    if is_quantity(part):
        c.take(part, "or")
        tests.append(chain("or", (against(c, value, "=", part, branch, each) for each in part.options or [part])))
    elif part.options:
        c.take(part, "or")
        tests.append(chain("or", (within_bounds(c, value, each, branch) for each in part.options)))
    return chain("and", tests)


def compared(c: Compilation, value: Node, part: Part, branch: Branch | None, bound: Bound) -> Node:
    c.spend(*bound.test.marks)
    op, other = bound.test.op, bound.part
    if op in TEXT_TESTS:
        return value.then(op, Node("text", word=bound.test.marks[0].value.text))
    if any(mark.tag == "top" for mark in bound.test.marks) and not c.is_placing(part):
        raise unfit("Only a rank can be within the top few.")
    if any(mark.tag == "compare_time" for mark in bound.test.marks) and not is_time(c, part):
        raise unfit(f"'{c.words(bound.test.marks[0])}' needs a date.")
    if given := quantity(other):
        if given.month and op in "<>" and bound.test.marks[0].tag == "compare":
            raise unfit("A month is no amount.")
        return against(c, value, op, part, branch, other)
    c.take(other, "poss")
    if bound.twin and branch:
        limit = sets.denote(c, part, c.along(sets.denote(c, other), branch.steps))
        limit = summed(c, part, limit) if c.kind(part).is_term or part.phrase.word("aggregate") else limit
    elif other.phrase.word("aggregate") and not other.phrase.nouns and part.roles:  # "above average"
        limit = Node("objects", word=part.roles[0][0]).then(c.take(other, "aggregate").value)  # type: ignore[union-attr]
    elif value.op == "hop" and (own := own_column(c, value, other)):
        limit = own
    else:
        limit = sets.denote(c, other)
        limit = summed(c, other, limit) if other.phrase.word("aggregate") else limit
    return value.then(FLIPPED[op] if branch and runs_backwards(branch) else op, limit)


def own_column(c: Compilation, value: Node, other: Part) -> Node | None:
    """In "less stock than their reorder level", both are cells of one row."""
    roles, own = c.roles(other), c.view.relation(value.word)
    if len(roles) != 1 or other.branches or other.phrase.word("aggregate") or not (own and own.owner):
        return None
    c.visit(other)
    return value.args[0].hop(roles[0][0]) if c.view.relations[roles[0][0]].owner == own.owner else None


def is_time(c: Compilation, part: Part) -> bool:
    return any(c.sorts.usually(role, "time") for role in c.roles(part))


def against(c: Compilation, value: Node, op: str, part: Part, branch: Branch | None, limit: Part) -> Node:
    """A comparison with a quantity, in the type and unit that the facts have."""
    given, mark = quantity(limit), limit.phrase.name
    assert given and mark
    c.spend(mark)
    c.visit(limit)
    check_is_a_value(c, op, part, mark)
    if c.kind(part) is Kind.BOOLEAN and op == "=" and given.whole in (0, 1) and part.phrase.nouns:
        return value.then("=", Node("boolean", word="yes" if given.whole else "no"))
    if c.kind(part) is Kind.BOOLEAN:
        raise unfit(f"'{c.words(mark)}' cannot be compared with a yes or a no.")
    backwards = branch is not None and runs_backwards(branch)
    if branch and gives_age(c, part, branch) and not given.date and given.unit in ("", "year"):
        return age(c, value).then(op if backwards else FLIPPED[op], Node("number", word=given.number))
    op, dated = FLIPPED[op] if backwards else op, c.kind(part) is Kind.DATE and not part.phrase.word("aggregate")
    monthly = any(c.sorts.kinds(role).names == ("month",) for role in c.roles(part))
    if (given.month and not (dated or monthly)) or (given.date and monthly):
        raise unfit(f"'{c.words(mark)}' needs a date.")
    if given.month:
        return in_month(value, op, given, dated)
    if given.until and is_time(c, part):
        first, last = (Node("date" if dated else "number", word=year) for year in (given.date, given.until))
        ends = {"=": [(">=", first), ("<=", last)], ">": [(op, last)], "<=": [(op, last)]}.get(op, [(op, first)])
        return chain("and", (value.then(*end) for end in ends))
    if (
        branch
        and names_no_column(branch)
        and not (given.date or given.unit)
        and (is_time(c, part) or not branch.link.mark("prep"))
    ):
        raise unfit(f"The question does not say what '{c.words(mark)}' is the number of.")
    if not (given.date if dated else given.number):
        raise unfit(f"'{c.words(mark)}' cannot be compared with {'a date' if dated else 'a number'}.")
    if dated:
        return value.then(op, Node("date", word=given.date))
    if is_plainly_its_unit(c, part, given):
        c.unchecked.append(mark)
        return value.then(op, Node("number", word=given.number))
    return in_unit(c, value, part, given.unit).then(op, Node("number", word=to_scale(c, part, given)))


def check_is_a_value(c: Compilation, op: str, part: Part, mark: Mark) -> None:
    given, numeric = mark.value, c.kind(part) is Kind.NUMBER
    if given.date and numeric and op == "=" and c.lexicon.columns.is_of_one_year(c.roles(part)[0][0]):
        raise unfit(f"'{c.words(mark)}' says which column, and not what is in it.")
    if given.ordinal and not (op == "=" and (c.is_placing(part) or c.is_code(part))):
        raise unfit(f"'{c.words(mark)}' needs a rank, or a number that says which.")


def is_plainly_its_unit(c: Compilation, part: Part, given: Quantity) -> bool:
    """Among lengths from 46 to 185, "180 minutes" needs no conversion."""
    if c.kind(part) is not Kind.NUMBER:
        return False
    columns, relation = c.lexicon.columns, c.view.relations[c.roles(part)[0][0]]
    named = relation.owner and part.phrase.nouns and not part.phrase.word("aggregate")
    open_ = given.unit not in ("", "%") and not given.is_money and not columns.unit_of(relation, given.unit)
    return bool(named and open_) and columns.must_be_in(relation, given.unit, Fraction(given.number))


def names_no_column(branch: Branch) -> bool:
    return branch.link.loose and all(entry.form.frame == "prep" for step in branch.steps for _, entry in step.cites)


def to_scale(c: Compilation, part: Part, given: Quantity) -> str:
    """A column may count in fractions, thousands or millions, and need not say so."""
    relation = c.view.relations[c.roles(part)[0][0]] if c.kind(part) is Kind.NUMBER else None
    if not (relation and relation.owner) or given.date:
        return given.number
    scale, number = c.lexicon.columns.scale_of(relation.name), Decimal(given.number)
    most = largest(relation)
    if given.unit == "%" and most <= 1 and not relation.unit and not c.lexicon.columns.says_unit(relation.name, "%"):
        return f"{number / 100:f}"
    if scale > 1 and (given.scale > 1 or number > FAR_BEYOND * most):
        return f"{number / scale:f}"
    if given.scale > 1 and number > FAR_BEYOND * most and not part.phrase.word("aggregate"):
        raise unfit(f"No {relation.label} comes near that. If it is kept in thousands or millions, give the figure so.")
    return given.number


def in_month(value: Node, op: str, given: Quantity, dated: bool) -> Node:
    """July, or July 4, of any year."""
    if given.day and not (dated and op == "="):
        raise unfit("A day needs its year here.")
    month = (value.then("month") if dated else value).then(op, Node("number", word=str(given.month)))
    return month.then("and", value.then("day").then("=", Node("number", word=str(given.day)))) if given.day else month


def in_unit(c: Compilation, value: Node, part: Part, unit: str) -> Node:
    if not unit:
        return value
    relation = c.view.relations[c.roles(part)[0][0]] if c.kind(part) is Kind.NUMBER else None
    stated = relation and c.lexicon.columns.unit_of(relation, unit)
    if relation and unit == "%" and part.phrase.word("unit") and not relation.unit and largest(relation) <= 1:
        raise unfit("The facts do not say whether those are fractions or percentages.")
    if relation and (stated == unit or (not stated and Quantity(unit=unit).is_money and not part.phrase.word("unit"))):
        return value  # a currency that the data does not name is taken on trust, and never converted
    if not (relation and relation.unit):
        raise unfit(f"The facts do not say whether that is in {unit}. Leave the unit out, or state it in veridic.toml.")
    return value.then("to", word=unit)


def direction(c: Compilation, part: Part) -> bool:
    """Whether the part asks for the highest, after making sure that its word suits its values."""
    for word in part.phrase.words:
        if word.tag in EXTREME_WORDS:
            c.spend(word)
            if word.tag in ("in_time", "sooner") and not is_time(c, part):
                raise Refused(Reason.UNKNOWN_RELATION, f"'{c.words(word)}' needs a date to go by.")
            sized = word.end and c.question.tokens[word.start].word not in c.lexicon.language.sets["counting"]
            if (
                (word.tag in ("superlative", "adjective") or (word.tag == "comparative" and sized))
                and c.kind(part).is_term
                and not part.phrase.word("aggregate")
            ):
                raise Refused(Reason.UNKNOWN_RELATION, f"'{c.words(word)}' needs something to measure by.")
    word = part.phrase.word("superlative", "comparative")
    upwards = word and (not word.end or c.question.tokens[word.start].word in c.lexicon.language.sets["heights"])
    plain = not any(noun.tag == "adjective" for noun in part.phrase.nouns) and not part.phrase.word("aggregate")
    return (part.phrase.extreme == "high") != bool(upwards and plain and c.is_placing(part))  # the highest rank is 1


def best(c: Compilation, part: Part, node: Node, highest: bool, key: Node) -> Node:
    c.take(part, "top", "bottom")
    if place := c.take(part, "nth"):
        within = [
            node.then("top" if highest else "bottom", Node("number", word=str(int(place.value) - n)), key)
            for n in (0, 1)
        ]
        return within[0].then("except", within[1])
    if limit := c.take(part, "quantity"):
        return node.then("top" if highest else "bottom", Node("number", word=limit.value.number), key)
    return node.then("highest" if highest else "lowest", key)


def ranked(c: Compilation, part: Part, node: Node, branch: Branch) -> Node:
    far = branch.part
    if branch.link.negated or far.phrase.word("most_common"):
        raise Refused(Reason.UNEXPLAINED_WORDS, "A superlative cannot be used in that way.")
    averaged = any(word.tag == "aggregate" and word.value in ("average", "median") for word in far.phrase.words)
    if averaged and c.view.relations[branch.path[-1][0]].owner and not c.fans_out(branch.path):
        raise unfit("Each has only one of those, so there is nothing to average.")
    if (
        c.kind(far) is Kind.DATE
        and far.phrase.word("most")
        and not any(n.tag == "adjective" for n in far.phrase.nouns)
        and far.phrase.nouns
    ):
        raise unfit("The most of something is a count, and not a date.")
    highest = direction(c, far) != runs_backwards(branch)
    key = summed(
        c, far, reached(c, IT, branch), several=bool(far.phrase.word("most", "comparative")) and c.fans_out(branch.path)
    )
    if c.kind(far).is_term and branch.path and c.sorts.is_text_column(branch.path[0]) and highest:
        c.presumed.append((node.then("where", key.then(">", Node("number", word="1"))), Reason.NO_SUCH_FACT))
    if not c.kind(far).is_term:  # of two, neither wins because the other has no value
        c.presumed += [
            (c.along(c.sets[option], branch.steps), Reason.NO_SUCH_FACT) for option in part.options if option in c.sets
        ]
    return best(c, part, node, highest, key)
