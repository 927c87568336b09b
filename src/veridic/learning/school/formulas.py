"""Arithmetic as a tree, from its text, and its value."""

import ast
import operator
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction

Formula = str | tuple[str, "Formula", "Formula"]
"""A name or a number, or a sign and its two sides."""
SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
WORKINGS: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}


def formula_in(text: str) -> Formula:
    """Raises `ValueError`. The text is parsed, and never run."""

    def tree(node: ast.expr) -> Formula:
        if isinstance(node, ast.BinOp) and type(node.op) in SIGNS:
            return SIGNS[type(node.op)], tree(node.left), tree(node.right)
        if isinstance(node, ast.Name | ast.Constant):
            return ast.unparse(node)
        raise ValueError(f"'{text}' is not plain arithmetic")

    try:
        return tree(ast.parse(text.strip(), mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"'{text}' is not plain arithmetic") from None


def leaves(formula: Formula) -> Iterator[str]:
    if isinstance(formula, str):
        yield formula
    else:
        yield from leaves(formula[1])
        yield from leaves(formula[2])


def parts(formula: Formula) -> list[Formula]:
    """Each of its steps."""
    return [] if isinstance(formula, str) else [*parts(formula[1]), *parts(formula[2]), formula]


def size(formula: Formula) -> int:
    return len(parts(formula))


def value_of(formula: Formula, named: Mapping[str, Fraction]) -> Fraction:
    if isinstance(formula, str):
        return named[formula] if formula in named else Fraction(formula)
    return WORKINGS[formula[0]](value_of(formula[1], named), value_of(formula[2], named))


def filled(formula: Formula, leaf: Callable[[str], Formula]) -> Formula:
    return (
        leaf(formula) if isinstance(formula, str) else (formula[0], filled(formula[1], leaf), filled(formula[2], leaf))
    )
