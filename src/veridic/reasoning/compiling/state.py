"""What is kept while one reading is compiled, and the hops that every part of the compiler writes."""

from collections.abc import Iterable
from functools import reduce

from veridic.facts.values import Kind
from veridic.facts.view import Role
from veridic.language.entries import Path, reverse
from veridic.language.marks import Mark, Question
from veridic.language.sorts import Sorts
from veridic.reasoning.grounding import fitting, frames
from veridic.reasoning.readings import Branch, Part, Step
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, Node, thing

IDLE = {"wh", "which", "someone", "prep", "called", "one", "distinct", "also", "both", "either", "and", "recorded"}
IDLE |= {"neutral", "empty", "only", "times"}
"""Words that have done their work once the phrases are linked."""
JOINTLY = {"co", "together", "share", "in_common"}
ZERO, ONE = Node("number", word="0"), Node("number", word="1")


def unfit(text: str) -> Refused:
    return Refused(Reason.TYPE_MISMATCH, text)


def number(digits: int | str) -> Node:
    return Node("number", word=str(digits))


def at_most_one(node: Node) -> Node:
    """Gives something only where the node has one value, or none."""
    return node.then("count").then("where", IT.then("<=", ONE))


def chain(op: str, nodes: Iterable[Node]) -> Node:
    return reduce(lambda left, right: left.then(op, right), dict.fromkeys(nodes))


def everything_in(role: Role) -> Node:
    return Node("objects" if role[1] else "subjects", word=role[0])


class Compilation:
    def __init__(self, question: Question, sorts: Sorts, chosen: dict[Part, int]) -> None:
        """`chosen` settles which of its namesakes a part means."""
        self.question, self.sorts, self.chosen = question, sorts, chosen
        self.view, self.lexicon = sorts.view, sorts.lexicon
        self.spent: set[Mark] = set()
        self.sets: dict[Part, Node] = {}
        """The program of each part that stands for one set, whatever it is linked from."""
        self.presumed: list[tuple[Node, Reason]] = []
        """Programs that must give something, each with the reason for refusing if it does not."""
        self.unchecked: list[Mark] = []
        """Words that the facts can neither confirm nor contradict."""

    def roles(self, part: Part) -> tuple[Role, ...]:
        own = fitting.all_roles(part.roles, part.uses)
        return own or (self.roles(part.options[0]) if part.options else ())

    def kind(self, part: Part) -> Kind:
        return fitting.value_kind(self.roles(part), self.sorts)

    def is_code(self, part: Part) -> bool:
        """Numbers that identify, as a store number does."""
        return self.kind(part) is Kind.NUMBER and self.lexicon.columns.identifies(self.roles(part)[0][0])

    def is_placing(self, part: Part) -> bool:
        return self.kind(part) is Kind.NUMBER and self.lexicon.columns.is_placing(self.roles(part)[0][0])

    def words(self, mark: Mark) -> str:
        return self.question.words(mark.start, mark.end)

    def spend(self, *marks: Mark | None) -> None:
        self.spent.update(mark for mark in marks if mark)

    def take(self, part: Part, *tags: str) -> Mark | None:
        """The part's word with one of these tags, which the caller now puts to use."""
        mark = part.phrase.word(*tags)
        self.spend(mark)
        return mark

    def visit(self, part: Part) -> None:
        self.spent.update(word for word in part.phrase.words if word.tag in IDLE)
        self.spent.update(use.noun for use in part.uses)

    def cross(self, branch: Branch) -> None:
        link = branch.link
        self.spent.update(mark for mark in link.marks if mark.tag not in JOINTLY)
        self.spent.update(mark for step in branch.steps for mark, _ in step.cites)
        if frames.is_light(link):
            self.spend(link.word)

    def along(self, node: Node, steps: tuple[Step, ...], backwards: bool = False) -> Node:
        for step in reversed(steps) if backwards else steps:
            path = reverse(step.path) if backwards else step.path
            narrow = next((entry for _, entry in step.cites if entry.only), None)
            if narrow and narrow.only and narrow.path != path:
                node = having(node, *narrow.only)
            paths = [path]
            for _, entry in step.cites[:1]:
                paths = [each if entry.path == path else reverse(each) for each in self.sorts.together(entry)]
            node = chain("union", (self.hops(node, each) for each in paths))
            if narrow and narrow.only and narrow.path == path:
                node = having(node, *narrow.only)
        return node

    def hops(self, node: Node, path: Path) -> Node:
        for relation, inverse in path:
            if self.sorts.is_symmetric(relation):
                source = IT if node.args else node
                both = source.hop(relation).then("union", source.hop(relation, True))
                node = node.then("each", both) if node.args else both
            else:
                node = node.hop(relation, inverse)
        return node

    def fans_out(self, path: Path) -> bool:
        return any(self.sorts.fan_out(hop) > 1 for hop in path)


def having(node: Node, relation: str, value: str) -> Node:
    return node.then("where", IT.hop(relation).then("=", thing(value)))
