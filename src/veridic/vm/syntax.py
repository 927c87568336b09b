"""A program is a tree of one kind of node. These tables say how each operation is written."""

from collections.abc import Iterator
from decimal import Decimal, localcontext
from fractions import Fraction

from msgspec import Struct


class Node(Struct, frozen=True, cache_hash=True):
    op: str
    args: tuple["Node", ...] = ()
    word: str = ""
    """A key, a relation, a step's name, a unit, or a literal as it is written."""

    def then(self, op: str, *args: "Node", word: str = "") -> "Node":
        return Node(op, (self, *args), word)

    def hop(self, relation: str, inverse: bool = False) -> "Node":
        return Node("back" if inverse else "hop", (self,), relation)

    def with_node(self, old: "Node", new: "Node") -> "Node":
        return new if self == old else Node(self.op, tuple(arg.with_node(old, new) for arg in self.args), self.word)

    def uses(self, step: str) -> bool:
        return any(node.op == "step" and node.word == step for node in self.walk())

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.args)


IT = Node("it")
MEMBERS = Node("members")

SOURCES = ("thing", "all", "subjects", "objects", "date")
"""Written `op("word")`."""

TEXT_TESTS = ("contains", "starts_with", "ends_with")

METHODS: dict[str, int | None] = {
    **dict.fromkeys(("count", "exists", "sum", "average", "median", "min", "max"), 0),
    **dict.fromkeys(("year", "month", "day", "weekday", "hour", "whole_day", "abs", "to", "row", "facts"), 0),
    **dict.fromkeys(TEXT_TESTS, 1),
    **dict.fromkeys(("union", "intersect", "except", "where", "highest", "lowest", "by", "each", "years_until"), 1),
    **dict.fromkeys(("top", "bottom"), 2),
    **dict.fromkeys(("rows", "related_to"), None),
}
"""Written `set.op(arguments)`, with this many arguments. `to` takes a word instead."""

BINDERS = ("where", "highest", "lowest", "top", "bottom", "by", "each", "rows")
"""In the arguments of these, `it` is each member of the set in turn."""

COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
PRECEDENCE = {"or": 1, "and": 2, "not": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5, "*": 6, "/": 6}
KEYWORDS = {"let", "it", "members", "yes", "no", "and", "or", "not", "ask", *SOURCES}


def thing(key: str) -> Node:
    return Node("thing", word=key)


def literal(value: Fraction) -> Node:
    """A decimal where it has one, and else a quotient."""
    if 10**60 % value.denominator:
        return Node("number", word=str(value.numerator)).then("/", Node("number", word=str(value.denominator)))
    with localcontext(prec=200):
        return Node("number", word=f"{Decimal(value.numerator) / value.denominator:f}")
