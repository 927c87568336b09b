"""The type of each operation's result, given the types of its arguments. Each rule is one function."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.vm.relating import read_rules
from veridic.vm.syntax import TEXT_TESTS, Node


class Type(Struct, frozen=True):
    kind: Kind
    unit: str = ""
    literal: bool = False
    """A number written in the program takes the unit of what it meets."""
    members: "Type | None" = None
    """The type of each group's members, in a set that `by` made."""
    columns: tuple["Type", ...] = ()
    table: str = ""
    """Where the things are known to be rows of one. Any others fit every table."""

    def __str__(self) -> str:
        where = f" in {self.unit}" if self.unit else f" of {self.table}" if self.table else ""
        return "rows" if self.columns else f"{self.kind}s{where}"

    def plain(self) -> "Type":
        return Type(self.kind, self.unit, table=self.table)


class Mismatch(Exception):
    pass


THING, NUMBER, DATE, BOOLEAN = Type(Kind.THING), Type(Kind.NUMBER), Type(Kind.DATE), Type(Kind.BOOLEAN)
TEXT = Type(Kind.TEXT)
ORDERED = (Kind.NUMBER, Kind.DATE)


def need(found: Type, *kinds: Kind) -> Type:
    if found.kind not in kinds:
        raise Mismatch(f"it needs {' or '.join(f'{kind}s' for kind in kinds)}, and gets {found}")
    return found.plain()


def alike(left: Type, right: Type) -> Type:
    if left.kind is not right.kind and not (left.kind.is_term and right.kind.is_term):
        raise Mismatch(f"{left} and {right} are not alike")
    if left.unit != right.unit and not (left.literal or right.literal):
        raise Mismatch(f"{left} and {right} are not in the same unit")
    if left.table and right.table and left.table != right.table:
        raise Mismatch(f"it needs {right}, and gets {left}")
    return Type(left.kind, left.unit or right.unit, table=left.table if right.table else "")


def narrowed(node: Node, left: Type, right: Type) -> Type:
    return replace(alike(left, right), table=left.table)


def equality(node: Node, left: Type, right: Type) -> Type:
    alike(left, right)
    return BOOLEAN


def ordering(node: Node, left: Type, right: Type) -> Type:
    need(alike(left, right), *ORDERED)
    return BOOLEAN


def taking(kind: Kind, result: Type) -> Callable[..., Type]:
    """The rule of an operation whose arguments are all of one kind."""

    def rule(node: Node, *arguments: Type) -> Type:
        for argument in arguments:
            need(argument, kind)
        return result

    return rule


def addition(node: Node, left: Type, right: Type) -> Type:
    both = need(alike(left, right), *(ORDERED if node.op == "-" else [Kind.NUMBER]))
    return Type(Kind.NUMBER, "day" if both.kind is Kind.DATE else both.unit, left.literal and right.literal)


def product(node: Node, left: Type, right: Type) -> Type:
    units = need(left, Kind.NUMBER).unit, need(right, Kind.NUMBER).unit
    if not units[1] or (node.op == "*" and not units[0]):
        return Type(Kind.NUMBER, units[0] or units[1], left.literal and right.literal)
    return (
        NUMBER if node.op == "/" and units[0] == units[1] else Type(Kind.NUMBER, node.op.join(u or "1" for u in units))
    )


def filtered(node: Node, source: Type, condition: Type) -> Type:
    need(condition, Kind.BOOLEAN)
    return source


def ranked(node: Node, source: Type, *arguments: Type) -> Type:
    size = node.args[1]
    if len(arguments) == 2 and not (size.op == "number" and size.word.isdigit() and int(size.word)):
        raise Mismatch("its first argument must be a whole number above zero")
    need(arguments[-1], *ORDERED)
    return source


def text_test(node: Node, source: Type, sought: Type) -> Type:
    need(source, Kind.THING, Kind.TEXT)
    if node.args[1].op != "text" or not node.args[1].word:
        raise Mismatch("its argument must be a text in double quotes, and not an empty one")
    return BOOLEAN


def kinship(node: Node, thing: Type, other: Type, *rules: Type) -> Type:
    need(thing, Kind.THING), need(other, Kind.THING)
    if any(each.op != "text" for each in node.args[2:]) or read_rules([each.word for each in node.args[2:]]) is None:
        raise Mismatch('each rule must be a text such as "father + brother = uncle", and no two for the same hops')
    return TEXT


SIGNATURES: dict[str, Callable[..., Type]] = {
    "union": lambda node, left, right: alike(left, right),
    **dict.fromkeys(("intersect", "except"), narrowed),
    **dict.fromkeys(("=", "!="), equality),
    **dict.fromkeys(("<", "<=", ">", ">="), ordering),
    **dict.fromkeys(("and", "or", "not"), taking(Kind.BOOLEAN, BOOLEAN)),
    **dict.fromkeys(("+", "-"), addition),
    **dict.fromkeys(("*", "/"), product),
    **dict.fromkeys(("sum", "average", "median", "abs"), lambda node, source: need(source, Kind.NUMBER)),
    **dict.fromkeys(("min", "max"), lambda node, source: need(source, *ORDERED)),
    **dict.fromkeys(("highest", "lowest", "top", "bottom"), ranked),
    **dict.fromkeys(("year", "month", "day", "weekday", "hour", "years_until"), taking(Kind.DATE, NUMBER)),
    "whole_day": lambda node, source: need(source, Kind.DATE),
    **dict.fromkeys(TEXT_TESTS, text_test),
    "row": taking(Kind.THING, NUMBER),
    "related_to": kinship,
    "facts": lambda node, source: Type(Kind.TEXT, columns=(need(source, Kind.THING, Kind.TEXT), TEXT, TEXT)),
    "count": lambda node, source: NUMBER,
    "exists": lambda node, source: BOOLEAN,
    "where": filtered,
    "by": lambda node, source, key: replace(key.plain(), members=source.plain()),
    "each": lambda node, source, value: value.plain(),
    "rows": lambda node, source, *cells: Type(Kind.TEXT, columns=cells),
}
