"""Text to programs. An error gives its line and column, and what was wanted there."""

import json
import re
from typing import NamedTuple, NoReturn

from veridic.vm.printer import NAME
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import COMPARISONS, KEYWORDS, METHODS, PRECEDENCE, SOURCES, Node

LONGEST = 20_000
DEEPEST = 60

TOKEN = re.compile(
    rf"""(?P<space>\s+|\#.*) | (?P<number>[0-9]{{1,60}}(?:\.[0-9]{{1,60}})?) | (?P<name>{NAME.pattern})
    | (?P<text>"(?:[^"\\\n]|\\.)*") | (?P<relation>`(?:[^`]|``)+`) | (?P<sign>[!<>]=|.)""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int


def parse(text: str) -> Node:
    if len(text) > LONGEST:
        raise Refused(Reason.OVER_BUDGET, f"The program has {len(text):,} characters, and the limit is {LONGEST:,}.")
    return Parser(text).program()


class Parser:
    def __init__(self, text: str) -> None:
        self.text, self.depth = text, 0
        found = (Token(match.lastgroup or "", match[0], match.start()) for match in TOKEN.finditer(text))
        self.tokens = [Token("end", "", len(text)), *reversed([token for token in found if token.kind != "space"])]

    @property
    def next(self) -> Token:
        return self.tokens[-1]

    def fail(self, wanted: str, token: Token | None = None) -> NoReturn:
        token = token or self.next
        before = self.text[: token.start].split("\n")
        found = "the program ends" if token.kind == "end" else f"found {token.text[:40]}"
        where = f"Line {len(before)}, column {len(before[-1]) + 1}"
        raise Refused(Reason.INVALID_PROGRAM, f"{where}: expected {wanted}, but {found}.")

    def took(self, text: str) -> bool:
        return self.next.text == text and bool(self.tokens.pop())

    def expect(self, text: str) -> None:
        if not self.took(text):
            self.fail(f"'{text}'")

    def program(self) -> Node:
        steps = []
        while self.took("let"):
            if self.next.kind != "name" or self.next.text in KEYWORDS:
                self.fail("a name for the step")
            name = self.tokens.pop().text
            self.expect("=")
            steps.append((name, self.expression()))
            self.expect(";")
        node = self.expression()
        if self.next.kind != "end":
            self.fail("the end of the program")
        for name, value in reversed(steps):
            node = Node("let", (value, node), name)
        return node

    def expression(self, least: int = 1) -> Node:
        self.depth += 1
        if self.depth > DEEPEST:
            raise Refused(Reason.OVER_BUDGET, f"The program is nested more than {DEEPEST} deep.")
        negated = least <= PRECEDENCE["not"] and self.took("not")
        node = Node("not", (self.expression(PRECEDENCE["not"]),)) if negated else self.chain()
        while self.next.text != "not" and (level := PRECEDENCE.get(self.next.text, 0)) >= least:
            op = self.tokens.pop().text
            node = node.then(op, self.expression(level + 1))
            if op in COMPARISONS and self.next.text in COMPARISONS:
                self.fail("'and' between two comparisons")
        self.depth -= 1
        return node

    def chain(self) -> Node:
        node = self.primary()
        while self.took("."):
            inverse = self.took("^")
            if self.next.kind not in ("name", "relation"):
                self.fail("a relation or an operation")
            token = self.tokens.pop()
            if token.kind == "relation":
                node = node.hop(token.text[1:-1].replace("``", "`"), inverse)
            else:
                node = (
                    self.method(node, token) if self.next.text == "(" and not inverse else node.hop(token.text, inverse)
                )
        return node

    def method(self, node: Node, name: Token) -> Node:
        if name.text not in METHODS:
            self.fail(f"one of {', '.join(sorted(METHODS))}", name)
        if name.text == "to":
            return node.then("to", word=self.word())
        arguments, wanted = self.arguments(), METHODS[name.text]
        if len(arguments) != wanted and (wanted is not None or not arguments):
            self.fail(f"{'some' if wanted is None else wanted} argument(s) for it, not {len(arguments)}", name)
        return node.then(name.text, *arguments)

    def arguments(self) -> list[Node]:
        self.expect("(")
        arguments: list[Node] = []
        while not self.took(")"):
            if arguments and not self.took(","):
                self.fail("',' or ')'")
            arguments.append(self.expression())
        return arguments

    def word(self) -> str:
        self.expect("(")
        word = self.string()
        self.expect(")")
        return word

    def string(self) -> str:
        try:
            if self.next.kind != "text":
                raise ValueError
            text = str(json.loads(self.next.text, strict=False).encode(), "utf-8")
        except ValueError:
            self.fail("a text in double quotes, with JSON's escapes")
        self.tokens.pop()
        return text

    def primary(self) -> Node:
        if self.took("("):
            node = self.expression()
            self.expect(")")
            return node
        if self.next.kind == "text":
            return Node("text", word=self.string())
        if self.next.kind == "name" and self.next.text not in ("let", "and", "or", "not"):
            return self.named(self.tokens.pop().text)
        sign = "-" * self.took("-")
        if self.next.kind != "number":
            self.fail("a number" if sign else 'a value, such as thing("Ada")')
        return Node("number", word=sign + self.tokens.pop().text)

    def named(self, name: str) -> Node:
        if name in SOURCES:
            return Node(name, word=self.word())
        if name == "ask":
            return Node(name, tuple(self.arguments()))
        if name in ("it", "members"):
            return Node(name)
        return Node("boolean" if name in ("yes", "no") else "step", word=name)
