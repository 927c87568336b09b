"""Figures: counts, totals, averages and ratios."""

from veridic.facts.values import Kind
from veridic.language.forms import Rank
from veridic.language.marks import Mark
from veridic.reasoning.compiling.state import Compilation, unfit
from veridic.reasoning.readings import Part
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, MEMBERS, Node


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
    return node.then("max").then("-", node.then("min")) if op == "range" else node.then(op)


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


def divided(c: Compilation, part: Part, value: Node) -> Node:
    """Pupils per teacher, for each row. For several together it could be a mean of ratios or a ratio of totals."""
    word = c.take(part, "divisor")
    if not word:
        return value
    if value.op != "hop" or any(each.tag == "aggregate" and each.value != "count" for each in part.phrase.words):
        raise Refused(Reason.AMBIGUOUS_READING, "That ratio can be worked out for each row, but not for several.")
    return value.then("/", value.args[0].hop(word.value))
