"""The last steps of a program: what the question wants to know about the set that it describes."""

from msgspec import Struct

from veridic.facts.values import Kind
from veridic.language.marks import Mark, Question
from veridic.language.sorts import Sorts
from veridic.reasoning.compiling import measures, sets
from veridic.reasoning.compiling.state import Compilation, chain, everything_in, unfit
from veridic.reasoning.phrases import GROUP
from veridic.reasoning.readings import Branch, Part, Reading
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, MEMBERS, Node


class Compiled(Struct, frozen=True):
    program: Node
    spent: set[Mark]
    sets: dict[Part, Node]
    presumed: list[tuple[Node, Reason]]


def compile_reading(
    reading: Reading, question: Question, sorts: Sorts, chosen: dict[Part, int] | None = None
) -> Compiled:
    """Raises `Refused` where no program means what the reading says."""
    c = Compilation(question, sorts, chosen or {})
    program = truth(c, reading.root) if reading.whether else answer(c, reading.root)
    return Compiled(program, c.spent, c.sets, c.presumed)


def truth(c: Compilation, root: Part) -> Node:
    claims = [branch for branch in root.branches if branch.link.claimed]
    subject = sets.denote(c, root)
    if wanted := c.take(root, "proportion"):
        return proportion(c, subject, claims, wanted.value)
    if wanted := c.take(root, "difference"):
        return difference(c, measures.condition(c, subject, claims[0]), wanted.value)
    if root.bounds:
        return measures.within_bounds(c, subject, root, None)
    if not claims:
        return subject.then("exists")
    if root.phrase.word("a", "someone") and not root.things:
        return subject.then("where", chain("and", (measures.condition(c, IT, claim) for claim in claims))).then(
            "exists"
        )
    if root.phrase.word("aggregate"):
        subject = measures.summed(c, root, subject)
    elif not root.options and (root.phrase.plural or not sets.is_closed(root)):
        raise Refused(Reason.AMBIGUOUS_READING, "That could ask whether it holds for all of them, or for any one.")
    subjects = [c.sets[option] for option in root.options if option in c.sets] if root.phrase.word("and") else []
    return chain("and", (holds(c, each, claim) for each in subjects or [subject] for claim in claims))


def proportion(c: Compilation, subject: Node, claims: list[Branch], scale: str) -> Node:
    part = subject.then("where", chain("and", (holds(c, IT, claim) for claim in claims))).then("count")
    return (part.then("*", Node("number", word="100")) if scale == "percent" else part).then("/", subject.then("count"))


def difference(c: Compilation, comparison: Node, sign: str) -> Node:
    if comparison.op not in "<>":
        raise unfit("Only two amounts have a difference.")
    gap = Node("-", comparison.args if comparison.op == ">" else comparison.args[::-1])
    if sign != "signed":
        return gap.then("abs")
    c.presumed.append((gap.then("where", IT.then(">=", Node("number", word="0"))), Reason.FALSE_PREMISE))
    return gap


def holds(c: Compilation, subject: Node, claim: Branch) -> Node:
    far = claim.part
    if claim.steps or far.bounds or measures.is_quantity(far) or sets.is_closed(far):
        return measures.condition(c, subject, claim)
    c.cross(claim)
    if any(use.describes for use in far.uses) and not far.branches:
        raise Refused(Reason.UNKNOWN_RELATION, f"The facts do not say which things are '{c.words(far.uses[0].noun)}'.")
    if len(far.branches) == 1 and not far.uses and not far.options:
        c.visit(far)
        inside = measures.condition(c, subject, far.branches[0])
    else:
        inside = subject.then("=", sets.denote(c, far))
    return Node("not", (inside,)) if claim.link.negated else inside


def answer(c: Compilation, root: Part) -> Node:
    holder = next((part for part in root.walk() if any(b.link.far == GROUP for b in part.branches)), None)
    if holder:
        return grouped(c, root, holder)
    if root.phrase.word("most_common"):
        return most_common(c, root)
    node = sets.denote(c, root)
    if root.bounds:
        node = node.then("where", measures.within_bounds(c, IT, root, None))
    return finished(
        c, root, node, several=any(not b.part.things or len(b.steps) > 1 for b in root.branches) or not root.branches
    )


def finished(c: Compilation, root: Part, node: Node, several: bool) -> Node:
    kind = c.kind(root)
    if root.phrase.extreme:
        node = extreme(c, root, node)
    if c.take(root, "how") and root.branches and measures.gives_age(c, root, root.branches[0]):
        return measures.age(c, node)
    if root.phrase.word("how", "how_much") and kind is not Kind.NUMBER:
        raise unfit("The question asks for an amount, and those facts are not numbers.")
    c.take(root, "how_much")
    c.take(root, "adjective")
    node = in_time(c, root, node)
    if c.take(root, "how_many"):
        node = (
            node.then("count")
            if measures.is_time(c, root) or root.phrase.word("distinct")
            else measures.summed(c, root, node, several)
        )
    elif root.phrase.word("aggregate"):
        node = measures.summed(c, root, node, several)
    unit = c.take(root, "unit")
    return measures.in_unit(c, node, root, unit.value) if unit else node


def extreme(c: Compilation, root: Part, node: Node) -> Node:
    highest = measures.direction(c, root)
    if c.kind(root).is_term:
        raise unfit("A superlative needs something to measure by.")
    return (
        measures.best(c, root, node, highest, IT)
        if root.phrase.word("quantity")
        else node.then("max" if highest else "min")
    )


def in_time(c: Compilation, part: Part, node: Node) -> Node:
    """ "Which year" wants no more of a date than its year."""
    wanted = {kind for use in part.uses for kind in use.kinds} | {
        kind for noun in part.phrase.nouns for kind in noun.value.kinds
    }
    return next((node.then(op) for op in ("year", "month") if op in wanted and c.kind(part) is Kind.DATE), node)


def members_of(c: Compilation, root: Part, extra: list[Branch]) -> tuple[Node, Node, int]:
    """The things whose values the root stands for; those values, for `members`; and how many steps lie between."""
    branches = sets.narrowing(root)
    if c.kind(root) is Kind.THING or not (branches or extra or root.uses):
        return sets.denote(c, root), MEMBERS, 0
    c.visit(root)
    if branches:
        things, step = sets.owners(c, branches)
        return things, c.along(MEMBERS, (step,), backwards=True), 1
    relation = c.roles(root)[0][0]
    return everything_in((relation, False)), MEMBERS.hop(relation), 1


def grouped(c: Compilation, root: Part, holder: Part) -> Node:
    """Average price per category: a row for each value of the key."""
    key = next(branch for branch in holder.branches if branch.link.far == GROUP)
    if not root.phrase.word("aggregate", "how_many", "how_much") and not root.phrase.extreme:
        raise Refused(Reason.AMBIGUOUS_READING, "Say what to work out for each: a total, an average, or how many.")
    things, values, between = members_of(c, root, [key])
    if holder is not root and (not between or c.sets.get(holder) != things):
        raise unfit("That cannot be grouped in that way.")
    c.cross(key)
    steps = key.steps[between:] if holder is root else key.steps
    keys = in_time(c, key.part, sets.denote(c, key.part, c.along(IT, steps)))
    value = finished(c, root, values, several=True)
    return things.then("by", keys).then("rows", IT, value.then("sum") if value == values else value)


def most_common(c: Compilation, root: Part) -> Node:
    c.take(root, "most_common")
    c.visit(root)
    if sets.narrowing(root):
        things, step = sets.owners(c, sets.narrowing(root))
        key = c.along(IT, (step,), backwards=True)
    elif c.roles(root) and c.roles(root)[0][1]:
        things, key = everything_in((c.roles(root)[0][0], False)), IT.hop(c.roles(root)[0][0])
    else:
        raise unfit("Only the values of a relation can be the most common.")
    groups = things.then("by", in_time(c, root, key))
    return measures.best(c, root, groups, root.phrase.extreme == "high", MEMBERS.then("count"))
