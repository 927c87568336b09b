"""The search for programs that yield an example's answers. Most that it finds do so by luck."""

from collections.abc import Iterator

from msgspec import Struct

from veridic.brains.ranking import SLOT
from veridic.facts import dates
from veridic.facts.values import Kind
from veridic.facts.view import Role
from veridic.language.marks import WORDINGS, Question
from veridic.language.names import things_called
from veridic.learning.attempts import Attempt, result_of
from veridic.learning.gold import is_right, row
from veridic.reasoning.learnt.topics import Topic, topics
from veridic.reasoning.pipeline import Pipeline
from veridic.vm.results import Result
from veridic.vm.syntax import IT, Node, thing

LONGEST, BEAM, MOST_RUNS, ROWS, SAMPLE = 3, 24, 160, 50_000, 16


class Found(Struct, frozen=True):
    topic: Topic
    sort: str | None
    plan: Node
    program: Node


def worded_relations(question: Question) -> set[str]:
    senses = (mark.value for mark in question.all(*WORDINGS, "column"))
    return {name for sense in senses for entry in sense.entries for name, _ in entry.path}


def relations_in(program: Node) -> set[str]:
    return {node.word for node in program.walk() if node.op in ("hop", "back")}


class Search:
    """Chains of hops and extremes from the question's name, or from a whole table, perhaps counted or summed."""

    def __init__(self, attempt: Attempt, pipeline: Pipeline) -> None:
        self.example, self.question = attempt.example, attempt.question
        self.pipeline, self.view = pipeline, pipeline.view
        self.worded, self.runs = worded_relations(attempt.question), 0
        first = next(iter(attempt.example.answers or ()), "")
        self.ends = {role for term in things_called([first], self.view) for role in self.view.roles(term)}
        self.numeric, self.dated = isinstance(row(first)[0], float), dates.parse(first) is not None

    def found(self) -> list[Found]:
        """The shortest programs from each start. A whole table is a start only where no name leads to the answers."""
        every: list[Found] = []
        for topic in (each for each in topics(self.question, self.view) if not (every and None in each.things)):
            for sort, things in topic.things.items():
                starts = [thing(self.view.key(term)) for term in things] or self.named_tables()
                every += [
                    Found(topic, sort, program.with_node(start, SLOT) if things else program, program)
                    for start in starts
                    for program in self.shortest(start)
                    if things or self.worded >= relations_in(program)
                ]
        return every

    def named_tables(self) -> list[Node]:
        named = {key for mark in self.question.all("noun") for key in mark.value.classes}
        owners = {self.view.relations[name].owner for name in self.worded}
        return [Node("all", word=key) for key in self.view.tables if key in named | owners]

    def shortest(self, start: Node) -> list[Node]:
        self.runs, level = 0, [start]
        for _ in range(LONGEST):
            reached = [(node, result) for node in level if (result := self.run(node)) and result.values.kind.is_term]
            steps = [step for node, result in reached for step in self.steps(node, result)]
            endings = [end for step in steps for end in self.endings(*step)]
            if found := [
                each for each in endings if (result := self.run(each)) and is_right(result.answers, self.example)
            ]:
                return found
            onward = [node for node, role in steps if role is None or self.leads_to_things(role)]
            level = sorted(onward, key=self.unworded)[:BEAM]
        return []

    def run(self, program: Node) -> Result | None:
        self.runs += 1
        return result_of(program, self.pipeline, ROWS) if self.runs <= MOST_RUNS else None

    def unworded(self, program: Node) -> int:
        return len(relations_in(program) - self.worded)

    def leads_to_things(self, role: Role) -> bool:
        return role[1] or self.view.relations[role[0]].kind.is_term

    def steps(self, node: Node, result: Result) -> Iterator[tuple[Node, Role | None]]:
        """The programs that are one step longer, each with the hop that it ends in, if any."""
        roles = sorted({role for _, role in self.view.roles_of(result.values.data[:SAMPLE])})
        for name, inverse in sorted(roles, key=lambda role: role[0] not in self.worded):
            yield node.hop(name, inverse), (name, inverse)
            if len(result.answers) > 1 and not self.leads_to_things((name, inverse)) and name in self.worded:
                yield from ((node.then(op, IT.hop(name)), None) for op in ("highest", "lowest"))

    def endings(self, node: Node, role: Role | None) -> Iterator[Node]:
        """The ways to finish a chain that could give something of the gold's sort."""
        if role is None:
            if not self.numeric:
                yield node
        elif self.leads_to_things(role):
            if (role[0], not role[1]) in self.ends:
                yield node
            if self.numeric:
                yield node.then("count")
        elif self.numeric or self.dated:
            yield node
            if self.view.relations[role[0]].kind is Kind.NUMBER and node.args[0].op != "thing":
                yield node.then("sum")
