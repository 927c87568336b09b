"""Programs as text. `parse(show(program))` is the same program."""

import json
import re

from veridic.vm.syntax import METHODS, PRECEDENCE, SOURCES, Node

NAME = re.compile(r"[^\W\d]\w*")
TIGHTEST = 9
quoted = json.JSONEncoder(ensure_ascii=False).encode


def show(node: Node, around: int = 0) -> str:
    """`around` is how tightly the operator outside binds."""
    if node.op == "let":
        return f"let {node.word} = {show(node.args[0])};\n{show(node.args[1])}"
    if level := PRECEDENCE.get(node.op):
        if node.op == "not":
            text = f"not {show(node.args[0], level)}"
        else:
            chains = level != PRECEDENCE["="]
            text = f"{show(node.args[0], level + (not chains))} {node.op} {show(node.args[1], level + 1)}"
        return f"({text})" if level < around else text
    if node.op in ("hop", "back"):
        relation = node.word if NAME.fullmatch(node.word) else f"`{node.word.replace('`', '``')}`"
        return f"{show(node.args[0], TIGHTEST)}.{'^' * (node.op == 'back')}{relation}"
    if node.op in METHODS:
        arguments = quoted(node.word) if node.op == "to" else ", ".join(map(show, node.args[1:]))
        return f"{show(node.args[0], TIGHTEST)}.{node.op}({arguments})"
    if node.op == "ask":
        return f"ask({', '.join(map(show, node.args))})"
    if node.op in SOURCES:
        return f"{node.op}({quoted(node.word)})"
    return quoted(node.word) if node.op == "text" else node.word or node.op
