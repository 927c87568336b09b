"""Slots: what stands for a question's names and numbers, and for tables, in all that a model reads and writes."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import islice, product

from veridic.facts.view import View
from veridic.language.marks import WORDINGS, Mark, Question
from veridic.reasoning.learnt.topics import closest
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.printer import NAME, show
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import KEYWORDS, Node, thing
from veridic.vm.verifier import verify

LITERALS = ("thing", "text", "date")
MOST_FILLINGS = 32


def slot(name: str) -> Node:
    return Node("step", word=name)


def placed(question: Question) -> list[Mark]:
    """The names and quantities that get slots. Capitals and length settle which of two that overlap."""
    worded = (mark for mark in question.all(*WORDINGS, "column") if mark.value.entries or mark.value.classes)
    taken = question.function_words.union(question.operator_words, *(range(each.start, each.end) for each in worded))
    names = [m for m in question.all("name") if not (m.value.plain and taken.issuperset(range(m.start, m.end)))]
    amounts = [mark for mark in question.all("quantity") if mark.value.number or mark.value.date]

    def merit(mark: Mark) -> tuple[int, int, bool]:
        stressed = question.stressed.intersection(range(mark.start, mark.end))
        return len(stressed), mark.end - mark.start, mark.tag == "quantity"

    found: list[Mark] = []
    for mark in sorted(names + amounts, key=merit, reverse=True):
        found += [mark] * all(mark.end <= each.start or each.end <= mark.start for each in found)
    return sorted(found, key=lambda mark: mark.start)


class Slots:
    def __init__(self, question: Question, view: View) -> None:
        self.question, self.view = question, view
        self.marks: dict[str, Mark] = {}
        for mark in placed(question):
            sort = "name" if mark.tag == "name" else "date" if mark.value.date else "number"
            self.marks[f"{sort}{1 + sum(each.startswith(sort) for each in self.marks)}"] = mark
        classes = dict.fromkeys([*view.tables, *(key for mark in question.all("noun") for key in mark.value.classes)])
        self.classes = {
            key if NAME.fullmatch(key) and key not in {*KEYWORDS, *self.marks} else f"table{at}": key
            for at, key in enumerate(classes, 1)
        }
        self.values = {name: [Node("all", word=key)] for name, key in self.classes.items()}
        """What each slot could stand for."""
        self.values |= {name: list(self.meanings(mark)) for name, mark in self.marks.items()}

    def meanings(self, mark: Mark) -> Iterator[Node]:
        if mark.tag == "name":
            yield from (thing(self.view.key(term)) for term in closest(mark))
        else:
            yield from (Node(op, word=word) for op in ("date", "number") if (word := getattr(mark.value, op)))

    @property
    def text(self) -> str:
        """The question, with each slot in the place of its words."""
        text, tokens = self.question.text, self.question.tokens
        for name, mark in reversed(self.marks.items()):
            unit = f" {mark.value.unit}".rstrip() if mark.tag == "quantity" else ""
            text = text[: tokens[mark.start].start] + name + unit + text[tokens[mark.end - 1].end :]
        return " ".join(text.split())

    @property
    def asked(self) -> str:
        """With the table of each name that is a row. Nothing else that the facts say of a name is told."""
        tables, lines = {key: name for name, key in self.classes.items()}, [self.text]
        for name, values in self.values.items():
            own = {self.view.table_of(self.view.thing(each.word)[0]) for each in values if each.op == "thing"}
            if rows := sorted(tables[each] for each in own if each in tables):
                lines.append(f"{name} is a row of {' or '.join(rows)}.")
        return "\n".join(lines)

    def without_names(self, text: str) -> str:
        for name, mark in self.marks.items():
            text = re.sub(rf"(?<!\w){re.escape(self.question.words(mark.start, mark.end))}(?!\w)", name, text)
        return text

    def parsed(self, written: str) -> Node:
        """A draft. A slot may be written as if it were a name, and a table as a program would have it."""
        draft = parse(written)
        for node in [node for node in draft.walk() if node.op in (*LITERALS, "all") and node.word in self.values]:
            draft = draft.with_node(node, slot(node.word))
        steps = {*self.values, *(node.word for node in draft.walk() if node.op == "let")}
        if any(
            node.op in (*LITERALS, "ask") or (node.op == "step" and node.word not in steps) for node in draft.walk()
        ):
            raise Refused(Reason.INVALID_PROGRAM, f"A program may name only these: {', '.join(self.values)}.")
        return self.emptied(draft)

    def emptied(self, program: Node) -> Node:
        pairs = ((value, slot(name)) for name, values in self.values.items() for value in values)
        return reduce(lambda node, pair: node.with_node(*pair), pairs, program)

    def written(self, program: Node) -> str | None:
        """As a model would write it. None where it names something that the question does not."""
        draft = self.emptied(program)
        return None if any(node.op in LITERALS for node in draft.walk()) else show(draft)

    def filled(self, draft: Node, manifest: Manifest) -> list[Node]:
        """Each program that it could be, and that the verifier passes. Else `Refused`, which names nothing stored."""
        used, programs, first = [name for name in self.values if draft.uses(name)], [], None
        for values in islice(product(*(self.values[name] for name in used)), MOST_FILLINGS):
            program = reduce(
                lambda node, pair: node.with_node(slot(pair[0]), pair[1]), zip(used, values, strict=True), draft
            )
            try:
                verify(program, self.view, manifest)
                programs.append(program)
            except Refused as refused:
                first = first or Refused(refused.reason, self.objection(refused, program))
        if first and not programs:
            raise first
        return programs

    def objection(self, refused: Refused, program: Node) -> str:
        """The verifier quotes the end of the part at fault, which may have a stored name in it."""
        for node in sorted(program.walk(), key=lambda node: -len(show(node))):
            if refused.text.startswith(quoted := f"In {show(node)[-120:]}, "):
                return f"In {show(self.emptied(node))}, {refused.text.removeprefix(quoted)}"
        safe = refused.reason is Reason.UNKNOWN_RELATION or not any(node.op == "thing" for node in program.walk())
        return (
            refused.text.partition(" `veridic")[0] if safe else "It has a step that is not granted, or has no effect."
        )
