"""A reply's answers in columns."""

from msgspec import Struct

from veridic.facts.values import Kind
from veridic.facts.view import View
from veridic.vm.printer import show
from veridic.vm.results import Result
from veridic.vm.syntax import IT, MEMBERS, METHODS, Node

KEEPING_THEIR_SOURCE = {"where", "highest", "lowest", "top", "bottom", "union", "intersect", "except", "to"}


class Table(Struct, frozen=True):
    columns: list[str]
    kinds: list[Kind]
    rows: list[tuple[str, ...]]
    """Each cell is written as an answer is. A blank one is empty."""


def table_of(program: Node, result: Result) -> Table:
    if program.op == "facts":
        return Table(["subject", "relation", "object"], [each.kind for each in result.type.columns], result.rows)
    meanings: dict[Node, str] = {}
    while program.op == "let":
        meanings[Node("step", word=program.word)] = heading(program.args[0], meanings, result.view)
        program = program.args[1]
    if result.type.columns:
        meanings |= bound(program.args[0], meanings, result.view)
    cells, types = (program.args[1:], result.type.columns) if program.op == "rows" else ([program], [result.type])
    columns = [
        heading(cell, meanings, result.view) + f" ({each.unit})" * bool(each.unit)
        for cell, each in zip(cells, types, strict=True)
    ]
    return Table(columns, [each.kind for each in types], result.rows)


def bound(source: Node, meanings: dict[Node, str], view: View) -> dict[Node, str]:
    """The headings of `it` and `members` in an argument that is evaluated for this set."""
    grouping = next((node for node in source.walk() if node.op == "by"), None)
    return {IT: heading(source, meanings, view), MEMBERS: heading(grouping.args[0], meanings, view) if grouping else ""}


def heading(node: Node, meanings: dict[Node, str], view: View) -> str:
    """What the values are, without how they were picked: `sum of amount`."""
    if node in meanings:
        return meanings[node]
    if node.op in ("hop", "objects") and (relation := view.relation(node.word)):
        return relation.label
    if node.op == "back" and (relation := view.relation(node.word)) and relation.owner:
        return relation.owner
    if node.op == "all":
        return node.word
    if node.op in KEEPING_THEIR_SOURCE:
        return heading(node.args[0], meanings, view)
    if node.op in ("by", "each"):
        return heading(node.args[1], meanings | bound(node.args[0], meanings, view), view)
    if METHODS.get(node.op) == 0:
        return f"{node.op} of {heading(node.args[0], meanings, view)}"
    return "name" if node.op in ("thing", "back", "subjects") else show(node)
