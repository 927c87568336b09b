"""The order of rows in a table: the first, the last, and the one after another."""

from veridic.language.marks import Mark
from veridic.reasoning.compiling.state import ONE, Compilation, at_most_one, number, unfit
from veridic.reasoning.readings import Branch, Part
from veridic.vm.refusals import Reason
from veridic.vm.syntax import IT, Node

ROW = IT.then("row")


def only_table(c: Compilation, part: Part, word: Mark) -> Node:
    """Order means something only where the part is rows of the one table that there is."""
    tables = [name for name, table in c.view.tables.items() if not table.implied]
    classes = {c.lexicon.classes.table_of(role) for role in part.roles} | {
        use.class_ for use in part.uses if not use.describes
    }
    if len(tables) != 1 or not classes <= {tables[0]}:
        raise unfit(f"'{c.words(word)}' needs a date to go by, or a single table whose rows are in order.")
    return Node("all", word=tables[0])


def at_the_end(c: Compilation, part: Part, node: Node, word: Mark) -> Node:
    table, columns = only_table(c, part, word).word, c.lexicon.columns
    timed = "in_time" in c.question.marks[word.start] and word.end - word.start == 1
    if (
        timed
        and c.view.tables[table].is_keyed
        and any(c.view.relations[name].owner == table and columns.is_plain_date(name) for name in columns)
    ):
        raise unfit(f"'{c.words(word)}' goes by their date.")
    if limit := c.take(part, "quantity"):
        return node.then("top" if word.value == "high" else "bottom", number(limit.value.number), ROW)
    return node.then("highest" if word.value == "high" else "lowest", ROW)


def beside(c: Compilation, part: Part, branch: Branch, other: Node) -> Node:
    """The row that comes right after the other, or right before it."""
    word = branch.link.mark("next_to")
    assert word
    c.presumed.append((at_most_one(other), Reason.AMBIGUOUS_READING))
    place = other.then("row").then("+" if word.value == "high" else "-", ONE)
    return only_table(c, part, word).then("where", ROW.then("=", place))
