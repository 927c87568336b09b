"""The set of things or values that each part of a reading stands for."""

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.facts.view import Role
from veridic.language.entries import end_of, reverse
from veridic.language.sorts import Fit
from veridic.reasoning.compiling import amounts, conditions, ordering, rankings, totals
from veridic.reasoning.compiling.definitions import candidates
from veridic.reasoning.compiling.state import Compilation, chain, everything_in, unfit
from veridic.reasoning.phrases import CELL, GROUP, HEAD, NOTHING, SAME, Link
from veridic.reasoning.readings import Branch, Part, Step, Use
from veridic.vm.manifest import STEPS
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, Node, thing

MOST_ROLES = 24
TOO_MANY = STEPS // 2 + 1
"""The union of so many things has more steps than any program may, so there is no use in writing out more."""


def is_closed(part: Part) -> bool:
    """Whether it picks out certain things by itself, as a name or a superlative does."""
    if part.phrase.extreme or any(bound.test.op != SAME for bound in part.bounds):
        return False
    if (
        part.things
        or part.bounds
        or part.phrase.word("in_order")
        or (part.options and all(map(is_closed, part.options)))
    ):
        return True
    return any(not b.link.negated and (b.part.phrase.extreme or is_closed(b.part)) for b in narrowing(part))


def narrowing(part: Part) -> list[Branch]:
    return [
        branch
        for branch in part.branches
        if not branch.link.claimed and branch.link.far != GROUP and not branch.part.phrase.word("shown")
    ]


def named(c: Compilation, part: Part) -> Node:
    c.spend(part.phrase.name)
    things = [c.chosen[part]] if part in c.chosen else part.things[:TOO_MANY]
    return chain("union", (thing(c.view.key(term)) for term in things))


def denote(c: Compilation, part: Part, start: Node | None = None) -> Node:
    """The part's set, or those of `start` that are in it."""
    c.visit(part)
    keys = [branch for branch in narrowing(part) if branch.part.phrase.extreme and branch.steps]
    rest = [branch for branch in narrowing(part) if branch not in keys]
    if start is None and len(rest) == 1 and rest[0].link.loose and rest[0].link.near == CELL:
        c.cross(rest[0])
        node, rest = values_of(c, part, denote(c, rest[0].part)), []
    elif start is None and rest and not c.kind(part).is_term:
        things, step = owners(c, rest)
        node, rest = c.along(things, (step,), backwards=True), []
    else:
        rest = on_shared_rows(c, rest)
        sources = [b for b in rest if not b.link.negated and is_closed(b.part) and not is_cell(c, b)]
        node = gathered(c, part, start, sources, ranked=bool(keys))
        rest = [branch for branch in rest if branch not in sources]
    for use in part.uses:
        node = classed(c, part, node, use)
    for defined in definitions(part):
        node = node if node == defined else node.then("intersect", defined)
    for branch in rest:
        node = filtered(c, node, branch)
    if keys and not c.kind(part).is_term and c.view.relations[c.roles(part)[0][0]].owner:
        raise unfit("Rows are ranked, or groups of them, and not the numbers in a column.")
    for branch in keys[:1]:
        node = rankings.ranked(c, part, node, branch)
        node = node.then("intersect", named(c, part)) if part.things else node
    if word := c.take(part, "in_order"):
        node = ordering.at_the_end(c, part, node, word)
    if start is None:
        c.sets[part] = node
    return node


def definitions(part: Part) -> list[Node]:
    return [noun.value.defined for noun in part.phrase.nouns if noun.value.defined]


def is_ranked(part: Part) -> bool:
    return any(branch.part.phrase.extreme for branch in part.branches) or bool(part.phrase.word("in_order"))


def values_of(c: Compilation, part: Part, things: Node) -> Node:
    """The part's values for these things. An amount counts once for each of them, even where they share its row."""
    steps = part.branches[0].steps
    if part.phrase.word("divisor"):
        return things.then("each", totals.divided(c, part, c.along(IT, steps, backwards=True)))
    if len(steps) > 1 and c.kind(part) is Kind.NUMBER and not c.fans_out(reverse(part.branches[0].path)):
        return things.then("each", c.along(IT, steps, backwards=True))
    return c.along(things, steps, backwards=True)


def on_shared_rows(c: Compilation, branches: list[Branch]) -> list[Branch]:
    """Teams with 90 wins in 2015: two conditions that fan out to the same table, unsaid, hold of one row there."""
    for first in filter(None, map(fanning_hop, branches)):
        alike = [branch for branch in branches if fanning_hop(branch) == first]
        denied = [b for b in branches if b.link.negated and b.link.loose and b.path[:1] == (first,)]
        if denied and len(alike) == 1 and is_object_of(alike[0], denied[0]):
            conditions.reached(c, IT, alike[0])
            return on_shared_rows(c, [branch for branch in branches if branch not in alike])
        if c.view.relations[first[0]].owner and any({b.path} != {each.path for each in alike} for b in denied):
            raise Refused(Reason.AMBIGUOUS_READING, "It is not clear how much of that the 'not' is about.")
        if c.view.relations[first[0]].owner and len({branch.path[-1] for branch in alike}) == len(alike) > 1:
            c.spend(*(mark for branch in alike for mark, _ in branch.steps[0].cites))
            onward = tuple(replace(branch, steps=past_first_hop(branch.steps)) for branch in alike)
            shared = Branch(
                Link(NOTHING, HEAD, "with"), (Step((first,)),), Part(NOTHING, (end_of((first,)),), branches=onward)
            )
            return [*on_shared_rows(c, [branch for branch in branches if branch not in alike]), shared]
    return branches


def fanning_hop(branch: Branch) -> Role | None:
    """A hop to several rows that no word names, or only the noun for the things that it starts from."""
    cited = (mark for step in branch.steps[:1] for mark, _ in step.cites)
    unsaid = branch.steps and all(branch.link.loose and mark.tag == "noun" for mark in cited)
    counted = branch.part.phrase.tests and branch.part.phrase.nouns and len(branch.path) == 1
    return branch.path[0] if unsaid and branch.path[0][1] and not (branch.link.negated or counted) else None


def is_object_of(noun: Branch, denial: Branch) -> bool:
    """In "never cancelled an order", the order is what was not cancelled."""
    value, phrase = denial.part.phrase.name, noun.part.phrase
    return bool(value and phrase.bare and phrase.nouns and 0 <= phrase.nouns[0].start - value.end <= 1)


def past_first_hop(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    return (Step(steps[0].path[1:]),) * (len(steps[0].path) > 1) + steps[1:]


def is_cell(c: Compilation, branch: Branch) -> bool:
    """A test on one of a row's own text cells, which a scan of that column answers."""
    if len(branch.path) != 1 or branch.part.bounds or branch.part.phrase.word("both"):
        return False
    relation = c.view.relations[branch.path[0][0]]
    return bool(relation.owner) and relation.kind is Kind.TEXT and not branch.path[0][1] and not c.fans_out(branch.path)


def gathered(c: Compilation, part: Part, start: Node | None, sources: list[Branch], ranked: bool) -> Node:
    """The things that all of the part's sources lead to."""
    nodes = [start] if start else []
    if part.things and not ranked:
        nodes.append(named(c, part))
    nodes += [leading_to(c, part, branch) for branch in sources]
    if part.options and not amounts.is_limited(part):
        c.take(part, "or")
        if all(map(is_closed, part.options)):
            nodes.insert(0, chain("union", (denote(c, option) for option in part.options)))
        elif any(option.phrase.bare for option in part.options) and any(map(is_closed, part.options)):
            raise Refused(Reason.AMBIGUOUS_READING, "It is not clear what the 'or' joins.")
        elif part.phrase.word("and") and len({c.roles(option)[-1:] for option in part.options}) > 1:
            raise Refused(Reason.AMBIGUOUS_READING, "That asks for several different things. Ask for one at a time.")
        else:
            base = chain("intersect", nodes) if nodes else domain(c, part) if part.uses else None
            nodes = [chain("union", (denote(c, option, base) for option in part.options))]
    return chain("intersect", nodes) if nodes else domain(c, part)


def leading_to(c: Compilation, part: Part, branch: Branch) -> Node:
    """The things from which the branch's hops reach its part."""
    c.cross(branch)
    far = branch.part
    if branch.link.mark("next_to"):
        return ordering.beside(c, part, branch, denote(c, far))
    if twin := next((bound for bound in far.bounds if bound.test.op == SAME), None):
        c.spend(*twin.test.marks, *branch.link.marks, far.phrase.word("same"), part.phrase.word("co"))
        c.take(part, "other")
        other = denote(c, twin.part)
        if conditions.period_of(c, far):
            rows = domain(c, Part(NOTHING, (branch.steps[0].start,)))
            return rows.then("where", conditions.closed_condition(c, IT, branch)).then("except", other)
        shared = denote(c, far, c.along(other, branch.steps))
        return c.along(shared, branch.steps, backwards=True).then("except", other)
    if far.options and far.phrase.word("and") and wants_all(c, part, branch):
        one_each = (denote(c, replace(far, options=(option,))) for option in far.options)
        return chain("intersect", (c.along(node, branch.steps, backwards=True) for node in one_each))
    node = c.along(denote(c, far), branch.steps, backwards=True)
    for onward in far.branches if branch.steps else ():
        again = part.phrase.word("other") or branch.link.mark("also") or onward.link.mark("also")
        if again and onward.path == reverse(branch.path) and onward.part in c.sets:
            c.take(part, "other")
            node = node.then("except", c.sets[onward.part])
    return node


def wants_all(c: Compilation, part: Part, branch: Branch) -> bool:
    """Films with A and B have both. The directors of A and B, and the staff in A and B, need only one."""
    if not branch.steps or not c.kind(part).is_term or not c.fans_out(branch.path):
        return False
    owned = branch.link.word is None and any(mark in part.phrase.nouns for mark, _ in branch.steps[0].cites)
    both = branch.part.phrase.word("both") or branch.link.mark("both")
    return bool(both or (branch.link.loose and is_both_objects(c, branch))) or not (owned and part.phrase.plural)


def is_both_objects(c: Compilation, branch: Branch) -> bool:
    """With no preposition, "bought tea and cake" is both. "Live in Oslo and Bergen" is either."""
    phrase = branch.part.phrase
    if not (phrase.word("and") and branch.part.options and all(option.things for option in branch.part.options)):
        return False
    start = min(each.name.start for each in phrase.options if each.name)
    start -= any(mark.tag in ("a", "the") for mark in c.question.ending(start))
    verbs = (mark for mark in c.question.ending(start) if mark.tag in ("verb", "neutral"))
    return not (branch.link.mark("prep") or branch.link.negated) and any(mark.start for mark in verbs)


def owners(c: Compilation, branches: list[Branch]) -> tuple[Node, Step]:
    """Whose values a part stands for, and the step from the part to them. What narrows the values narrows them."""
    if any(not b.steps or b.steps[0].path != branches[0].steps[0].path or b.link.negated for b in branches):
        raise unfit("A number or a date cannot be narrowed down in that way.")
    for branch in branches:
        c.cross(branch)
    first, onward = branches[0].steps[0], tuple(replace(branch, steps=branch.steps[1:]) for branch in branches)
    if len(onward) == 1 and not onward[0].steps:
        return denote(c, onward[0].part), first
    return denote(c, Part(NOTHING, (first.end,), branches=onward)), first


def domain(c: Compilation, part: Part) -> Node:
    """Where nothing narrows a part down: all of its class, or all that have its role."""
    if defined := definitions(part):
        return defined[0]
    for use in part.uses:
        if use.class_:
            return Node("all", word=use.class_)
        if use.role and (len(use.role.path) > 1 or use.role.only):
            return c.along(everything_in(use.role.path[0]), (as_step(use),))
        if use.role:
            return everything_in(end_of(use.role.path))
    said_to_be = (each for b in narrowing(part) if not b.steps for each in definitions(b.part))
    if whole := next(filter(None, map(candidates, said_to_be)), None):
        return whole
    starts = {
        denied: [b.steps[0].start for b in narrowing(part) if b.steps and b.link.negated == denied]
        for denied in (False, True)
    }
    if word := part.phrase.word("in_order"):
        return ordering.only_table(c, part, word)
    if table := next(filter(None, map(c.lexicon.classes.table_of, starts[False][:1] or starts[True][:1])), ""):
        return Node("all", word=table)
    of_kind = [role for use in part.uses for kind in use.kinds for role in c.sorts.kind_roles(kind)]
    of_kind = [role for role in of_kind if not c.sorts.is_text_column(role)]  # a country is a place, but no "site"
    roles = starts[False][:1] or (c.sorts.alike(starts[True][0]) if starts[True] else list(part.roles[:1]) or of_kind)
    if not 0 < len(roles) <= MOST_ROLES:
        words = " ".join(c.words(use.noun) for use in part.uses)
        raise Refused(Reason.UNKNOWN_RELATION, f"The facts do not say which things are {words or 'meant'}.")
    tables = {c.lexicon.classes.table_of(role) for role in roles}
    if len(tables) == 1 and (table := tables.pop()):
        return Node("all", word=table)
    return chain("union", map(everything_in, roles))


def as_step(use: Use) -> Step:
    assert use.role
    return Step(use.role.path, ((use.noun, use.role),))


def classed(c: Compilation, part: Part, node: Node, use: Use) -> Node:
    """Narrowed to the class or role that a noun names, where the hops do not already make sure of it."""
    if use.noun.value.defined:
        return node
    if use.class_ and not part.things:
        members = Node("all", word=use.class_)
        rows = use.class_ in c.view.tables and any(b.steps for b in part.branches)
        if (
            not rows
            and members not in node.walk()
            and not any(c.sorts.in_class(role, use.class_) is Fit.YES for role in part.roles)
        ):
            return node.then("intersect", members)
    elif use.role and end_of(use.role.path) not in part.roles and node != domain(c, replace(part, uses=(use,))):
        return node.then("where", c.along(IT, (as_step(use),), backwards=True).then("exists"))
    return node


def filtered(c: Compilation, node: Node, branch: Branch) -> Node:
    """An absent link is none, so "not" leaves out only what is linked. A blank cell is unknown, and drops out."""
    far = branch.part
    if branch.link.mark("next_to"):
        return node.then("intersect", leading_to(c, Part(NOTHING, ()), branch))
    if (
        is_closed(far)
        and branch.link.negated
        and (not branch.steps or c.kind(far) is not Kind.TEXT or c.fans_out(branch.path) or far.bounds)
    ):
        return node.then("except", leading_to(c, Part(NOTHING, ()), branch))
    if branch.steps or far.bounds:
        return node.then("where", conditions.condition(c, IT, branch))
    c.cross(branch)
    inside = denote(c, far, node)
    return node.then("except", inside) if branch.link.negated else inside
