"""The keys of groups: those that have no rows, and months that need their year."""

from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.meanings import some_values
from veridic.reasoning.compiling import amounts, sets
from veridic.reasoning.compiling.state import Compilation, number
from veridic.reasoning.readings import Branch, Part, Step
from veridic.vm.syntax import IT, MEMBERS, Node


def every_key(c: Compilation, rows: Part, key: Branch, measure: Part) -> Node | None:
    """Those of the key's table, or else of its column. None where no group could be empty."""
    filters = sets.narrowing(rows)
    own = [each for each in filters if each.path[: len(key.path)] == key.path]
    scope = [each for each in filters if each in own or sets_the_scene(c, each, key, measure)]
    if c.kind(key.part) is Kind.THING and scope == own:
        onward = (replace(b, steps=reduce(lambda way, _: sets.past_first_hop(way), key.path, b.steps)) for b in own)
        table = c.lexicon.classes.table_of(key.part.roles[0])
        if table and not c.view.tables[table].implied:
            return sets.denote(c, replace(key.part, branches=(*key.part.branches, *onward)), Node("all", word=table))
    if scope == filters:
        return None
    return sets.denote(c, key.part, c.along(sets.denote(c, replace(rows, branches=tuple(scope))), key.steps))


def sets_the_scene(c: Compilation, branch: Branch, key: Branch, measure: Part) -> bool:
    """In "which city in Norway has the fewest late orders", Norway says which cities there are. So may a year."""
    if amounts.is_time(c, branch.part):
        return c.kind(key.part) is not Kind.THING
    degree = measure.phrase.word("most", "superlative", "comparative")
    starts = [mark.start for mark in (degree, *(mark for test in measure.phrase.tests for mark in test.marks)) if mark]
    marks = [mark for each in branch.part.phrase.walk() for mark in (each.name, *each.nouns) if mark and mark.end]
    early = any(mark.start < min(starts) for mark in marks) if starts else c.kind(key.part) is not Kind.THING
    return early or is_wider_place(c, branch, key)


def is_wider_place(c: Compilation, branch: Branch, key: Branch) -> bool:
    """The city with the fewest shops in Norway is in Norway."""
    return all(any(c.sorts.usually(role, "place") for role in each.part.roles) for each in (branch, key))


class Months(Struct, frozen=True):
    """As keys, where the dates lie in several years."""

    date: Node

    @classmethod
    def of(cls, c: Compilation, key: Part, steps: tuple[Step, ...], rows: Node) -> "Months | None":
        if key.options or c.kind(key) is not Kind.DATE or all("month" not in n.value.kinds for n in key.phrase.nouns):
            return None
        held = {shown[:4] for shown in c.view.show(some_values(c.view.relations[c.roles(key)[0][0]]))}
        given = {node.word[:4] for node in rows.walk() if node.op == "date"}
        several = len(held) > 1 and len(given) != 1
        return cls(sets.denote(c, key, c.along(IT, steps))) if several else None

    @property
    def key(self) -> Node:
        return self.date.then("year").then("*", number(100)).then("+", self.date.then("month"))

    def rows(self, things: Node, *figures: Node) -> Node:
        shown = (self.date.with_node(IT, MEMBERS).then(op).then("min") for op in ("year", "month"))
        return things.then("by", self.key).then("rows", *shown, *figures)
