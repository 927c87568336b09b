"""From the values that a question describes to what it asks of them: a count, a total, an extreme, a year, a unit."""

from veridic.facts.values import Kind
from veridic.language.forms import Rank
from veridic.language.meanings import holds_days
from veridic.reasoning.compiling import amounts, conditions, rankings, totals
from veridic.reasoning.compiling.state import ONE, Compilation, at_most_one, unfit
from veridic.reasoning.readings import Part
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, MEMBERS, Node


def finished(c: Compilation, root: Part, node: Node, several: bool) -> Node:
    kind = c.kind(root)
    if amounts.is_age(c, root):
        return ages(c, root, node)
    if root.phrase.extreme:
        node = extreme(c, root, node)
    if c.take(root, "how") and root.branches and amounts.gives_age(c, root, root.branches[0]):
        return amounts.age(c, node)
    if root.phrase.word("how", "how_much") and kind is not Kind.NUMBER:
        raise unfit("The question asks for an amount, and those facts are not numbers.")
    c.take(root, "how_much")
    c.take(root, "adjective")
    node, counted = in_time(c, root, node), c.take(root, "how_many")
    if counted and node.op == "month":  # else the months of different years would be thrown together
        c.presumed.append((at_most_one(node.args[0].then("year")), Reason.AMBIGUOUS_READING))
    if counted and is_sum_of_money(c, root):
        raise unfit("Those are sums of money. Ask how much, or for their total.")
    if kind is Kind.TEXT and (counted or root.phrase.word("aggregate")) and not root.phrase.word("distinct"):
        presume_several_rows(c, node)
        presume_listed_once(c, root, node)
    if counted and (amounts.is_time(c, root) or root.phrase.word("distinct")):
        node = node.then("count")
    elif (counted or root.phrase.word("aggregate")) and not root.phrase.extreme:
        cells, node = node, totals.summed(c, root, node, several)
        if counted and node == cells.then("sum") and not root.phrase.word("aggregate"):
            presume_it_adds_up(c, root, cells)
    elif root.phrase.extreme and (word := root.phrase.word("aggregate")) and word.value == "count":
        c.spend(word)  # "the highest number of seats"
    unit = c.take(root, "unit")
    return amounts.in_unit(c, node, root, unit.value) if unit else node


def ages(c: Compilation, root: Part, born: Node) -> Node:
    """Each one's age, or their average, or the highest."""
    years, word = amounts.age(c, born), root.phrase.word("aggregate")
    if root.phrase.extreme and not root.phrase.word("superlative"):
        raise unfit("Ask for the highest age, or the lowest.")
    if word and word.value in ("average", "median"):
        c.spend(word)
        return years.then(word.value)
    return years.then("max" if root.phrase.extreme == "high" else "min") if c.take(root, "superlative") else years


def is_sum_of_money(c: Compilation, part: Part) -> bool:
    """How many fines there are is not what `fine_amount` adds up to."""
    name = c.roles(part)[0][0] if c.kind(part) is Kind.NUMBER else ""
    plain = name and not part.phrase.word("unit", "distinct") and c.lexicon.meanings[name].has("money")
    entries = [entry for branch in part.branches for step in branch.steps[:1] for _, entry in step.cites]
    entries += [use.role for use in part.uses if use.role]
    loose = bool(entries) and all(each.rank is Rank.LOOSE and each.form.frame in ("noun", "header") for each in entries)
    counts = plain and any(not concept.flags >= {"money"} for concept, _, _ in c.lexicon.meanings[name].concepts)
    return bool(plain) and (c.lexicon.columns.header(name)[-1:] == ("amount",) or (loose and not counts))


def presume_it_adds_up(c: Compilation, part: Part, cells: Node) -> None:
    """Two rows for one car that both say 8 gears do not make 16."""
    name, had = c.roles(part)[0][0], any(mark.value == "" for mark in c.question.all("have"))
    if (
        had
        and cells.op == "hop"
        and c.view.relations[name].owner
        and not c.lexicon.meanings[name].has("adds")
        and MEMBERS not in cells.walk()
    ):
        differ = cells.then("count").then(">", ONE).then("or", cells.then("sum").then("=", cells.then("max")))
        c.presumed.append(
            (cells.then("count").then("where", differ.with_node(cells.then("count"), IT)), Reason.AMBIGUOUS_READING)
        )


def presume_several_rows(c: Compilation, cells: Node) -> None:
    """One cell may list several, or say how many. To count it as one would be no answer."""
    column = c.view.relation(cells.word) if cells.op == "hop" else None
    if column and column.owner and not column.joins and not {IT, MEMBERS} & {cells.args[0]}:
        c.presumed.append((cells.args[0].then("count").then("where", IT.then("!=", ONE)), Reason.TYPE_MISMATCH))


def presume_listed_once(c: Compilation, root: Part, cells: Node) -> None:
    """The total number of rivals listed may count each as often as it is listed."""
    words = {token.word for token in c.question.tokens}
    if all(not words.isdisjoint(c.lexicon.language.sets[each]) for each in ("totalling", "listing")):
        rows = cells.args[0] if cells.op == "hop" else Node("subjects", word=c.roles(root)[0][0])
        c.presumed.append(
            (cells.then("count").then("where", IT.then("=", rows.then("count"))), Reason.AMBIGUOUS_READING)
        )


def extreme(c: Compilation, root: Part, node: Node) -> Node:
    highest = rankings.direction(c, root) != any(b.link.loose and amounts.runs_backwards(b) for b in root.branches)
    if c.kind(root).is_term:
        raise unfit("A superlative needs something to measure by.")
    if root.phrase.word("most") and amounts.is_time(c, root) and all(n.tag != "adjective" for n in root.phrase.nouns):
        raise unfit("The most of something is a count, and not a date.")
    if place := c.take(root, "nth"):
        return nth_value(node, int(place.value), highest)
    if root.phrase.word("quantity"):
        return rankings.best(c, root, node, highest, IT)
    c.take(root, "top", "bottom")
    return node.then("max" if highest else "min")


def nth_value(values: Node, place: int, highest: bool) -> Node:
    """The second highest is the next below the highest, however many have that."""
    if place > 1:
        values = values.then("where", IT.then("<" if highest else ">", nth_value(values, place - 1, highest)))
    return values.then("max" if highest else "min")


def in_time(c: Compilation, part: Part, node: Node, members: Node | None = None) -> Node:
    """ "Which year" wants no more of a date than its year. `members` are the things that it would group."""
    wanted = {kind for use in part.uses for kind in use.kinds}
    wanted |= {kind for noun in part.phrase.nouns for kind in noun.value.kinds}
    op = next((op for op in ("year", "month") if op in wanted and c.kind(part) is Kind.DATE), None)
    said = {entry.form.wording for noun in part.phrase.nouns for entry in noun.value.entries}
    if c.kind(part) is Kind.DATE and not c.lexicon.language.sets["hour_of_day"].isdisjoint(map(" ".join, said)):
        return node.then("hour")
    if members and not op and c.kind(part) is Kind.DATE and not holds_days(c.view.relations[c.roles(part)[0][0]]):
        typed = {c.question.tokens[noun.end - 1].word for noun in part.phrase.nouns}
        return node if typed.isdisjoint(c.lexicon.language.sets["days"]) else node.then("whole_day")
    if op == "month" and members:  # else the months of different years would be thrown together
        years = members.then("each", node.then("year")).then("count")
        c.presumed.append((years.then("where", IT.then("=", ONE)), Reason.AMBIGUOUS_READING))
    return node.then(op) if op else node


def beside(c: Compilation, rows: Part, members: Node) -> list[Node]:
    """The further figures that are asked of the same rows."""
    shown = [branch for branch in rows.branches if branch.part.phrase.word("shown")]
    if any(len(branch.path) != 1 for branch in shown):
        raise unfit("Those figures are of different rows. Ask for one at a time.")
    return [finished(c, each.part, conditions.reached(c, members, each), several=True) for each in shown]


def to_precision_of(c: Compilation, part: Part, node: Node) -> Node:
    """Of "2019 or 2020", a date is in one year or the other."""
    given = amounts.quantity(part.options[0])
    if c.kind(part) is not Kind.DATE:
        return node
    if not (given and given.number):
        raise unfit("Only whole years can be set against each other in that way.")
    return node.then("year")


def check_named(c: Compilation, part: Part, counted: bool) -> None:
    """A row with neither a name nor a key is no answer to "which"."""
    tables = {c.lexicon.classes.table_of(role) for role in c.roles(part)} | {use.class_ for use in part.uses}
    for table in filter(None, map(c.view.tables.get, tables)):
        if not counted and not table.is_named and c.kind(part) is Kind.THING:
            text = f"The rows of {table.name} have no names. Ask for one of its columns, or how many there are."
            raise Refused(Reason.UNKNOWN_RELATION, text)
