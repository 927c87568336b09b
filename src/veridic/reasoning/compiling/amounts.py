"""Quantities that a question gives, set against the facts in their own type, unit and scale."""

from datetime import date
from decimal import Decimal
from fractions import Fraction

from veridic.facts.values import Kind
from veridic.language.marking.quantities import Quantity
from veridic.language.marks import Mark
from veridic.language.meanings import holds_days, largest
from veridic.reasoning.compiling.state import Compilation, chain, everything_in, number, unfit
from veridic.reasoning.readings import Branch, Part
from veridic.vm.refusals import Reason
from veridic.vm.syntax import IT, Node

FLIPPED = {">": "<", ">=": "<=", "<": ">", "<=": ">=", "=": "="}
FAR_BEYOND = 100
SPANS = ("minute", "hour", "day", "week")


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


def is_age(c: Compilation, part: Part) -> bool:
    """The noun, where the facts have only dates of birth."""
    worded = any(noun.tag == "column" for noun in part.phrase.nouns)
    return worded and len(part.branches) == 1 and gives_age(c, part, part.branches[0])


def age(c: Compilation, born: Node) -> Node:
    """Today's date is written into the program, so that it replays. The dead have no age."""
    if born.op != "hop":
        raise unfit("An age is counted for someone, and not for a date alone.")
    person = born.args[0]
    for path in c.lexicon.paths_for("death date"):
        person = person.then("where", Node("not", (c.hops(IT, path).then("exists"),)))
    return person.hop(born.word).then("years_until", Node("date", word=date.today().isoformat()))


def is_time(c: Compilation, part: Part) -> bool:
    return any(c.sorts.usually(role, "time") for role in c.roles(part))


def against(c: Compilation, value: Node, op: str, part: Part, branch: Branch | None, limit: Part) -> Node:
    """A comparison with a quantity, in the type and unit that the facts have."""
    given, mark = quantity(limit), limit.phrase.name
    assert given and mark
    given = in_year_of_next(c, part, mark) or given
    c.spend(mark)
    c.visit(limit)
    check_is_a_value(c, op, part, mark)
    check_year_or_amount(c, part, branch, mark)
    if c.kind(part) is Kind.BOOLEAN and op == "=" and given.whole in (0, 1) and part.phrase.nouns:
        return value.then("=", Node("boolean", word="yes" if given.whole else "no"))
    if c.kind(part) is Kind.BOOLEAN:
        raise unfit(f"'{c.words(mark)}' cannot be compared with a yes or a no.")
    backwards = branch is not None and runs_backwards(branch)
    if branch and gives_age(c, part, branch) and not given.date and given.unit in ("", "year"):
        return age(c, value).then(op if backwards else FLIPPED[op], number(given.number))
    if branch and op != "=" and not branch.link.negated and (taken := time_taken(c, value, part, given)):
        return taken.then(op, number(given.number))
    op, dated = FLIPPED[op] if backwards else op, c.kind(part) is Kind.DATE and not part.phrase.word("aggregate")
    monthly = any(c.sorts.kinds(role).names == ("month",) for role in c.roles(part))
    if (given.recurs and not (dated or (monthly and given.month))) or (given.date and monthly):
        raise unfit(f"'{c.words(mark)}' needs a date.")
    if given.recurs:
        return recurring(c, value, op, part, given, dated)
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
        return value.then(op, number(given.number))
    return in_unit(c, value, part, given.unit).then(op, number(to_scale(c, part, given)))


def time_taken(c: Compilation, value: Node, part: Part, given: Quantity) -> Node | None:
    """To be shipped "within 3 days" is to be shipped at most that long after the row's own date."""
    if c.kind(part) is not Kind.DATE or value.op != "hop" or given.unit not in SPANS:
        return None
    columns, end = c.lexicon.columns, c.view.relations[c.roles(part)[0][0]]
    starts = [each for each in columns.dates(end) if end.owner and columns.is_plain_date(each.name)]
    if len(starts) != 1 or end in starts or (given.unit in SPANS[:2] and any(map(holds_days, (end, *starts)))):
        return None
    return value.then("-", value.args[0].hop(starts[0].name)).then("to", word=given.unit)


def in_year_of_next(c: Compilation, part: Part, mark: Mark) -> Quantity | None:
    """In "March to June 2023" the year is that of both, and "December and January 2024" starts in 2023."""
    given, others = mark.value, (each.phrase.name for each in (*part.options, *(b.part for b in part.bounds)))
    later = (each.value.date for each in others if each and each.tag == "quantity" and each.start > mark.start)
    year, _, month = next((each for each in later if "-" in each), "")[:7].partition("-")
    if not (given.month and month and c.kind(part) is Kind.DATE):
        return None
    day = f"-{given.day:02}" * bool(given.day)
    return Quantity(date=f"{int(year) - (given.month > int(month)):04}-{given.month:02}{day}")


def check_is_a_value(c: Compilation, op: str, part: Part, mark: Mark) -> None:
    given, numeric = mark.value, c.kind(part) is Kind.NUMBER
    heads_a_column = op == "=" or "column" in c.question.marks[mark.start]
    if given.date and numeric and heads_a_column and c.lexicon.columns.is_of_one_year(c.roles(part)[0][0]):
        raise unfit(f"'{c.words(mark)}' says which column, and not what is in it.")
    if given.from_today and not (is_time(c, part) and (given.number or not numeric)):
        raise unfit(f"'{c.words(mark)}' needs a date.")
    if given.from_today:  # in facts that end earlier, it may mean their own last year
        start = Node("number" if numeric else "date", word=given.date)
        c.presumed.append((everything_in(c.roles(part)[0]).then("where", IT.then(">=", start)), Reason.NO_SUCH_FACT))
    if given.is_money and is_time(c, part):
        raise unfit(f"The question does not say what '{c.words(mark)}' is the amount of.")
    if given.ordinal and not (op == "=" and (c.is_placing(part) or c.is_code(part))):
        raise unfit(f"'{c.words(mark)}' needs a rank, or a number that says which.")


def check_year_or_amount(c: Compilation, part: Part, branch: Branch | None, mark: Mark) -> None:
    """ "In 2024" is no amount, and "over 1000" no year."""
    if not (mark.value.date and mark.value.number and mark.start and branch):
        return
    placed = c.question.tokens[mark.start - 1].word in c.lexicon.language.sets["time_preps"]
    if placed and c.kind(part) is Kind.NUMBER and c.lexicon.meanings[c.roles(part)[0][0]].has("adds"):
        raise unfit(f"'{c.words(mark)}' needs a date.")
    sized = any(each.tag == "compare" and each.end == mark.start for test in part.phrase.tests for each in test.marks)
    unnamed = all(entry.form.frame == "prep" for step in branch.steps[-1:] for _, entry in step.cites)
    if sized and c.kind(part) is Kind.DATE and unnamed and c.view.tables:
        raise unfit(f"The question does not say what '{c.words(mark)}' is the amount of.")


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
    scale, amount = c.lexicon.columns.scale_of(relation.name), Decimal(given.number)
    most = largest(relation)
    if given.unit == "%" and most <= 1 and not relation.unit and not c.lexicon.columns.says_unit(relation.name, "%"):
        return f"{amount / 100:f}"
    if scale > 1 and (given.scale > 1 or amount > FAR_BEYOND * most):
        return f"{amount / scale:f}"
    if given.scale > 1 and amount > FAR_BEYOND * most and not part.phrase.word("aggregate"):
        raise unfit(f"No {relation.label} comes near that. If it is kept in thousands or millions, give the figure so.")
    return given.number


def recurring(c: Compilation, value: Node, op: str, part: Part, given: Quantity, dated: bool) -> Node:
    if given.minutes is None:
        return on_weekdays(value, op, given) if given.weekdays else in_month(value, op, given, dated)
    if holds_days(c.view.relations[c.roles(part)[0][0]]):
        raise unfit("The facts give the day, and not the time.")
    stated = [mark.value for mark in c.question.all("quantity")]
    times = [each.minutes for each in stated if each.minutes is not None]
    if times != sorted(times) and not c.question.all("or"):
        raise unfit("That runs past midnight. Ask for the times after the one, or before the other.")
    ranged = c.question.all("compare_time", "between") or len(times) > 1
    if op == "=" and ranged and any(each.date or each.day for each in stated):
        raise unfit("A limit can be a day, or a time of day, and not the two together.")
    if op in (">=", "<") and not given.minutes % 60:
        return value.then("hour").then(op, number(given.minutes // 60))
    since_midnight = value.then("-", value.then("whole_day")).then("to", word="minute")
    return since_midnight.then(op, number(given.minutes))


def on_weekdays(value: Node, op: str, given: Quantity) -> Node:
    if op != "=":
        raise unfit("That needs a date, and not a day of the week.")
    return chain("or", (value.then("weekday").then("=", number(day)) for day in given.weekdays))


def in_month(value: Node, op: str, given: Quantity, dated: bool) -> Node:
    """July, or July 4, of any year."""
    if given.day and not (dated and op == "="):
        raise unfit("A day needs its year here.")
    month = (value.then("month") if dated else value).then(op, number(given.month))
    return month.then("and", value.then("day").then("=", number(given.day))) if given.day else month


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
