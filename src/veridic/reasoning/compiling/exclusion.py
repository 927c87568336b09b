""" "Only": things that have some value, and no other."""

from veridic.reasoning.compiling import sets
from veridic.reasoning.compiling.state import Compilation, unfit
from veridic.reasoning.readings import Branch, Part
from veridic.vm.syntax import IT, Node


def with_nothing_else(c: Compilation, root: Part, node: Node) -> Node:
    """Those of the root's things from which the way to the value leads nowhere else."""
    value = next((part for part in root.walk() if part.phrase.word("solely")), None)
    if value is None or value is root:
        return node
    c.take(value, "solely")
    way = way_to(root, value)
    steps = tuple(step for branch in way for step in branch.steps)
    if not any(c.fans_out(branch.path) for branch in way[not c.kind(root).is_term :]):
        return node  # a row has one value in a cell in any case
    rivals = [each for each in root.branches if each is not way[0] and each.path[:1] == way[0].path[:1]]
    rivals += [each for branch in way for each in branch.part.branches if each not in way]
    if rivals or not (c.kind(root).is_term and sets.is_closed(value)) or any(each.link.negated for each in way):
        raise unfit("It is not clear how much of that the 'only' is about.")
    others = c.along(IT, steps).then("except", sets.denote(c, value))
    return node.then("where", Node("not", (others.then("exists"),)))


def way_to(part: Part, inner: Part) -> list[Branch]:
    if part is inner:
        return []
    branch = next((each for each in part.branches if inner in each.part.walk()), None)
    if branch is None:
        raise unfit("It is not clear how much of that the 'only' is about.")
    return [branch, *way_to(branch.part, inner)]
