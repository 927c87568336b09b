"""All the keys that rows could be grouped under, those with no rows included."""

from functools import reduce

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.reasoning.compiling import amounts, sets
from veridic.reasoning.compiling.state import Compilation
from veridic.reasoning.readings import Branch, Part
from veridic.vm.syntax import Node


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
    return not starts or any(mark.start < min(starts) for mark in marks) or is_wider_place(c, branch, key)


def is_wider_place(c: Compilation, branch: Branch, key: Branch) -> bool:
    """The city with the fewest shops in Norway is in Norway."""
    return all(any(c.sorts.usually(role, "place") for role in each.part.roles) for each in (branch, key))
