"""The machine: it runs a verified program on a view, within its budget. Nothing else produces an answer."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from veridic.facts import dates
from veridic.facts.indexing import chained, marked, positions
from veridic.facts.relations import Relation
from veridic.facts.values import ALL, Index, Kind, Values, number, terms
from veridic.facts.view import View
from veridic.vm import aggregates, arithmetic, conditions, sets
from veridic.vm.bags import Bag, Frame, Support, as_set, distinct, spread, unsupported, voided
from veridic.vm.manifest import Budget, Manifest
from veridic.vm.refusals import Reason, Refused
from veridic.vm.relating import read_rules, related
from veridic.vm.results import Hop, Result
from veridic.vm.retrieval import facts_about
from veridic.vm.syntax import BINDERS, IT, TEXT_TESTS, Node
from veridic.vm.verifier import Verified, verify

# Once it has seen one large block freed, glibc keeps the memory of smaller ones instead of returning it to the system.
# Faulting those pages in again for each step would take longer than the steps do.
np.empty(30 << 20, np.uint8)

EVALUATORS: dict[str, Callable[..., Bag]] = {
    "union": sets.union,
    "intersect": sets.intersect,
    "except": sets.without,
    "where": sets.where,
    "by": sets.by,
    "each": sets.each,
    "rows": sets.rows,
    **dict.fromkeys(("highest", "lowest", "top", "bottom"), sets.rank),
    "count": aggregates.count,
    "exists": aggregates.exists,
    "sum": aggregates.total,
    "average": aggregates.average,
    "median": aggregates.median,
    **dict.fromkeys(("min", "max"), aggregates.least_or_most),
    "=": conditions.equal,
    "!=": conditions.unequal,
    **dict.fromkeys(("<", "<=", ">", ">="), conditions.compare),
    **dict.fromkeys(("and", "or"), conditions.connect),
    "not": conditions.negate,
    **dict.fromkeys(("+", "-", "*", "/"), arithmetic.calculate),
    **dict.fromkeys(("year", "month", "day"), arithmetic.date_part),
    "weekday": arithmetic.weekday,
    "hour": arithmetic.hour,
    "whole_day": arithmetic.whole_day,
    "abs": arithmetic.absolute,
    "years_until": arithmetic.years_until,
}


class Suspension(Struct, frozen=True):
    """A program that waits at an `ask`."""

    program: Node
    at: Node

    @property
    def candidates(self) -> tuple[Node, ...]:
        return self.at.args

    def resume(self, candidate: Node) -> Node:
        """The program to go on with."""
        if candidate not in self.candidates:
            raise Refused(Reason.INVALID_PROGRAM, "That is not one of the candidates that the program offered.")
        return without_unused_steps(self.program.with_node(self.at, candidate))


def without_unused_steps(program: Node) -> Node:
    """A step may have served only a candidate that was not chosen."""
    if program.op != "let":
        return program
    rest = without_unused_steps(program.args[1])
    return Node("let", (program.args[0], rest), program.word) if rest.uses(program.word) else rest


def run(program: Node, view: View, manifest: Manifest) -> Result | Suspension:
    """Verify the program, and run it. Raises `Refused`."""
    verified = verify(program, view, manifest)
    if verified.first_ask:
        return Suspension(program, verified.first_ask)
    machine = Machine(view, verified, manifest.row_budget(view.size))
    bag = machine.evaluate(program, Frame(machine.charge))
    return Result(view, bag, verified.type, machine.hops, machine.charge)


class Machine:
    def __init__(self, view: View, verified: Verified, budget: int) -> None:
        self.view, self.conversions, self.charge = view, iter(verified.conversions), Budget(budget).charge
        self.steps: dict[str, Bag] = {}
        self.hops: list[Hop] = []

    def evaluate(self, node: Node, frame: Frame) -> Bag:
        if not node.args:
            return self.leaf(node, frame)
        if node.op in ("hop", "back"):
            return self.hop(node, distinct(self.evaluate(node.args[0], frame)))
        if node.op == "count" and (counted := self.degrees(node.args[0], frame)) is not None:
            return counted
        first = self.evaluate(node.args[0], frame)
        if node.op == "let":
            self.steps[node.word] = first
            return self.evaluate(node.args[1], frame)
        self.charge(len(first))
        if node.op == "to":
            return arithmetic.convert(first, frame, *next(self.conversions))
        if node.op == "row":
            numbers = self.view.tables.row_numbers(first.values.data)
            rows = first.with_values(Values(Kind.NUMBER, numbers))
            return rows if numbers.all() else rows.take(np.flatnonzero(numbers))
        if node.op == "facts":
            return facts_about(distinct(first), self.view, self.charge)
        if node.op == "related_to":
            rules = read_rules([each.word for each in node.args[2:]]) or {}
            return related(distinct(first), distinct(self.evaluate(node.args[1], frame)), rules, self.view, self.charge)
        if node.op in TEXT_TESTS:
            return conditions.spelled(node, frame, first, self.view)
        if node.op in BINDERS:
            return self.bind(node, frame, as_set(first))
        return EVALUATORS[node.op](node, frame, first, *[self.evaluate(other, frame) for other in node.args[1:]])

    def bind(self, node: Node, frame: Frame, source: Bag) -> Bag:
        """Run an operation whose arguments speak of `it`, each member of the source.

        Where an argument rests on a missing fact, so does the whole. Only `rows` leaves a blank for it.
        """
        inner = Frame(self.charge, len(source), Bag(source.values, ALL, distinct=True), source.members)
        arguments = node.args[2 if node.op in ("top", "bottom") else 1 :]
        values = [spread(self.evaluate(argument, inner), inner) for argument in arguments]
        result = EVALUATORS[node.op](node, frame, source, *values)
        return voided(result) if values[0].void and node.op != "rows" else result

    def leaf(self, node: Node, frame: Frame) -> Bag:
        if node.op in ("it", "members", "step"):
            bound = self.steps[node.word] if node.op == "step" else frame.it if node.op == "it" else frame.members
            assert bound is not None
            return bound
        if node.op == "all" and node.word in self.view.tables:
            return replace(self.scan(self.view.tables[node.word].rows, False), distinct=True)
        if node.op == "all":
            return self.instances(self.view.classes(node.word)[0])
        if node.op in ("subjects", "objects"):
            return self.scan(self.relation(node), node.op == "objects")
        return Bag(self.literal(node), distinct=True)

    def literal(self, node: Node) -> Values:
        if node.op == "thing":
            return terms(self.view.thing(node.word))
        if node.op == "text":
            return terms([self.view.terms.intern(node.word)], Kind.TEXT)
        if node.op == "number":
            return number(Fraction(node.word))
        if node.op == "date":
            return Values(Kind.DATE, np.array([dates.parse(node.word)]))
        return Values(Kind.BOOLEAN, np.array([node.word == "yes"]))

    def relation(self, node: Node) -> Relation:
        relation = self.view.relation(node.word)
        assert relation
        return relation

    def hop(self, node: Node, source: Bag) -> Bag:
        reached = self.follow(source, self.relation(node), node.op == "back")
        self.hops.append(Hop(node, source.values, len(reached.values.data), source.owners is None))
        return reached

    def degrees(self, hop: Node, frame: Frame) -> Bag | None:
        """`it.r.count()` from the index alone. It is charged and supported as if the hop were made."""
        if hop.op not in ("hop", "back") or hop.args[0] != IT or not frame.it:
            return None
        members, relation, inverse = frame.it.values, self.relation(hop), hop.op == "back"
        if (counts := relation.degrees(members, inverse)) is None:
            return None
        total = int(counts.sum())
        self.charge(2 * total)
        self.hops.append(Hop(hop, members, total, False))

        def why(chosen: Index) -> Iterator[Support]:
            some = members.take(chosen if isinstance(chosen, slice) else marked(chosen, len(members)).nonzero()[0])
            whole = some is members and total == relation.size() and (some.data[1:] > some.data[:-1]).all()
            yield relation, ALL if whole else relation.follow(some, inverse).facts

        return Bag(Values(Kind.NUMBER, counts), ALL, why, distinct=True)

    def follow(self, source: Bag, relation: Relation, inverse: bool) -> Bag:
        """One hop. The source must hold no value twice for an owner."""
        found = relation.follow(source.values, inverse, self.charge)

        def why(chosen: Index) -> Iterator[Support]:
            if source.why is not unsupported:
                yield from source.why(chained(found.sources, chosen))
            yield relation, chained(found.facts, chosen)

        alone = len(source) == 1 or isinstance(source.owners, slice) or (inverse and relation.functional)
        return Bag(found.values, source.owners_at(found.sources), why, alone, source.missing)

    def scan(self, relation: Relation, objects: bool) -> Bag:
        self.charge(relation.size())
        found = relation.scan()
        values = found.values if objects else terms(positions(found.sources, len(found.values)))
        alone = relation.functional and not objects
        return Bag(values, why=lambda chosen: iter([(relation, chained(found.facts, chosen))]), distinct=alone)

    def instances(self, name: int) -> Bag:
        """The members of a class and of those under it, supported by the facts that put them there."""
        frame, classes = Frame(self.charge), Bag(terms([name]), distinct=True)
        edge, nothing = classes, Bag(terms([]), distinct=True)

        def below(above: Bag, relations: list[Relation]) -> Bag:
            found = nothing
            for relation in relations:
                found = sets.union(Node("union"), frame, found, self.follow(above, relation, True))
            return replace(found, void=False)

        while len(edge := sets.without(Node("except"), frame, below(edge, self.view.subclasses), classes)):
            classes = sets.union(Node("union"), frame, classes, edge)
        return below(classes, self.view.types)
