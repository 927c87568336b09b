"""The check that every program passes before it runs: grants, budget, names, types, and no step without effect."""

from fractions import Fraction
from functools import reduce
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts import dates
from veridic.facts.relations import Relation
from veridic.facts.values import Kind
from veridic.facts.view import View
from veridic.vm.manifest import OPERATIONS, STEPS, Manifest
from veridic.vm.printer import show
from veridic.vm.refusals import Reason, Refused
from veridic.vm.signatures import BOOLEAN, DATE, SIGNATURES, THING, Mismatch, Type, alike, need
from veridic.vm.syntax import BINDERS, COMPARISONS, Node
from veridic.vm.units import conversion

LITERALS = {"number": Type(Kind.NUMBER, literal=True), "text": Type(Kind.TEXT), "boolean": BOOLEAN, "date": DATE}
REPEATING = {"let", "each", "by"}
POINTLESS_ON_ITSELF = {"union", "intersect", "except", "and", "or", *COMPARISONS}


class Verified(Struct, frozen=True):
    type: Type
    first_ask: Node | None
    conversions: list[tuple[Fraction, Fraction]]
    """The factor and offset of each `to`, in the order of running."""


def verify(program: Node, view: View, manifest: Manifest) -> Verified:
    """Raises `Refused`."""
    steps = min(manifest.steps, STEPS)
    nodes = list(islice(program.walk(), steps + 1))
    if len(nodes) > steps:
        raise Refused(Reason.OVER_BUDGET, f"The program has more than the {steps} steps that it may take.")
    operations = {node.op for node in nodes}
    if operations & REPEATING and written_out(program, {}) > 10 * STEPS:
        raise Refused(Reason.OVER_BUDGET, f"Written out in full, the program has more than {10 * STEPS:,} steps.")
    if manifest.operations is not None and (forbidden := (operations & OPERATIONS) - set(manifest.operations)):
        raise invalid(f"This request is not granted the operation '{min(forbidden)}'.")
    verifier = Verifier(view)
    answer = verifier.type_of(program, None)
    return Verified(
        answer, next(node for node in nodes if node.op == "ask") if "ask" in operations else None, verifier.conversions
    )


def written_out(node: Node, sizes: dict[str, int]) -> int:
    """Its size with each name replaced by what it stands for. Stating and supporting an answer take that long."""
    if not node.args:
        return sizes.get(node.word if node.op == "step" else node.op, 1)
    first = written_out(node.args[0], sizes)
    if node.op == "let":
        return written_out(node.args[1], sizes | {node.word: first})
    if node.op == "each":  # members are cited through their group, and again for themselves
        return 1 + written_out(node.args[1], sizes | {"it": first, "members": 2 * first})
    if node.op in BINDERS:
        sizes = sizes | {"it": 1, "members": first}
    return 1 + first + sum([written_out(argument, sizes) for argument in node.args[1:]])


def invalid(text: str) -> Refused:
    return Refused(Reason.INVALID_PROGRAM, text)


def sides(relation: Relation) -> tuple[Type, Type]:
    return Type(Kind.THING, table=relation.owner), Type(relation.kind, relation.unit, table=relation.target)


def usable(argument: Type) -> Type:
    if argument.columns:
        raise Mismatch("rows can only be a program's last step")
    return argument


def looks_at_member(node: Node) -> bool:
    """Whether `it` or `members` occurs here, other than in an inner operation that gives them a meaning of its own."""
    own = node.args[:1] if node.op in BINDERS else node.args
    return node.op in ("it", "members") or any(map(looks_at_member, own))


class Verifier:
    def __init__(self, view: View) -> None:
        self.view = view
        self.steps: dict[str, Type] = {}
        self.conversions: list[tuple[Fraction, Fraction]] = []

    def type_of(self, node: Node, it: Type | None) -> Type:
        try:
            if node.op == "let":
                return self.let(node)
            if node.op in ("hop", "back"):
                return self.hop(node, usable(self.type_of(node.args[0], it)))
            if not node.args and node.op != "ask":
                return self.leaf(node, it)
            return self.operation(node, self.argument_types(node, it))
        except Mismatch as mismatch:
            raise Refused(Reason.TYPE_MISMATCH, f"In {show(node)[-120:]}, {mismatch}.") from None

    def let(self, node: Node) -> Type:
        if node.word in self.steps:
            raise invalid(f"Two steps are called {node.word}.")
        if not node.args[1].uses(node.word):
            raise invalid(f"The step {node.word} has no effect: nothing after it uses it.")
        self.steps[node.word] = self.type_of(node.args[0], None)
        return self.type_of(node.args[1], None)

    def leaf(self, node: Node, it: Type | None) -> Type:
        if node.op == "date" and dates.parse(node.word) is None:
            raise invalid(f"{show(node)} is not an ISO 8601 date, such as 1999, 1999-12 or 1999-12-31.")
        if node.op in ("thing", "all"):
            return self.named(node)
        if node.op in ("subjects", "objects"):
            return sides(self.relation(node))[node.op == "objects"]
        if node.op in ("it", "members"):
            meant = it and (it.plain() if node.op == "it" else it.members)
            if not meant:
                raise invalid(f"'{node.op}' means nothing here: it belongs in the argument of an operation on a set.")
            return meant
        if node.op == "step" and node.word not in self.steps:
            raise invalid(f'No step is called {node.word}. A thing is written thing("{node.word}").')
        return self.steps[node.word] if node.op == "step" else LITERALS[node.op]

    def named(self, node: Node) -> Type:
        if node.op == "all" and node.word in self.view.tables:
            return Type(Kind.THING, table=node.word)
        found = self.view.classes(node.word) if node.op == "all" else self.view.thing(node.word)
        if not found:
            raise Refused(
                Reason.UNKNOWN_ENTITY, f"No {'class' if node.op == 'all' else 'thing'} is called {node.word}."
            )
        if len(found) > 1:
            keys = ", ".join(map(self.view.key, found[:10]))
            raise Refused(Reason.AMBIGUOUS_ENTITY, f"Several things are called {node.word}. Use one of: {keys}.")
        return THING if node.op == "all" else Type(Kind.THING, table=self.view.table_of(found[0]))

    def relation(self, node: Node) -> Relation:
        if relation := self.view.relation(node.word):
            return relation
        raise Refused(Reason.UNKNOWN_RELATION, f"No relation is called {node.word}. `veridic schema` lists them.")

    def argument_types(self, node: Node, it: Type | None) -> list[Type]:
        types: list[Type] = []
        for argument in node.args:
            types.append(self.type_of(argument, types[0] if types and node.op in BINDERS else it))
        if node.op in BINDERS and not any(map(looks_at_member, node.args[1:])):
            raise invalid(f"In {show(node)[-120:]}, '{node.op}' has no effect: its argument never looks at 'it'.")
        return list(map(usable, types))

    def hop(self, node: Node, source: Type) -> Type:
        subjects, objects = sides(self.relation(node))
        if node.op == "back":
            alike(source, objects)
            return subjects
        alike(need(source, Kind.THING, Kind.TEXT), subjects)
        return objects

    def operation(self, node: Node, types: list[Type]) -> Type:
        if node.op == "to":
            return self.converted(need(types[0], Kind.NUMBER), node.word)
        if node.op == "ask":
            if len(set(node.args)) < max(2, len(node.args)):
                raise invalid("'ask' needs two or more candidates, all different.")
            return reduce(alike, [replace(each, table="") for each in types])  # the choice is verified again
        if node.op in POINTLESS_ON_ITSELF and node.args[0] == node.args[1] and node.args[0].op != "number":
            raise invalid(f"{show(node)[-120:]} has no effect: both sides are the same.")
        return SIGNATURES[node.op](node, *types)

    def converted(self, source: Type, unit: str) -> Type:
        rule = conversion(source.unit, unit)
        if rule is None:
            raise Mismatch(f"{source if source.unit else 'numbers with no unit'} cannot be converted to {unit}")
        self.conversions.append(rule)
        return Type(Kind.NUMBER, unit)
