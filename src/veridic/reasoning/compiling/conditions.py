"""Conditions: whether a thing has a value, or one within some bounds."""

from veridic.facts.values import Kind
from veridic.language.meanings import has_zeros, may_be_none, smallest
from veridic.reasoning.compiling import amounts, sets, totals
from veridic.reasoning.compiling.state import ONE, ZERO, Compilation, chain, number, unfit
from veridic.reasoning.phrases import SAME
from veridic.reasoning.readings import Bound, Branch, Part
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, TEXT_TESTS, Node, thing


def reached(c: Compilation, subject: Node, branch: Branch) -> Node:
    c.cross(branch)
    return totals.divided(c, branch.part, sets.denote(c, branch.part, c.along(subject, branch.steps)))


def condition(c: Compilation, subject: Node, branch: Branch) -> Node:
    """Whether the subject has the branch."""
    far, kind = branch.part, c.kind(branch.part)
    if sets.is_closed(far):
        truth = closed_condition(c, subject, branch)
    elif far.bounds or amounts.is_limited(far):
        value = reached(c, subject, branch)
        if (
            branch.link.negated
            and branch.path
            and branch.path[0][1]
            and not (kind.is_term or far.phrase.word("aggregate"))
        ):
            truth = value.then("where", within_bounds(c, IT, far, None)).then("exists")  # with no orders, none in May
        else:
            truth = within_bounds(c, value, far, branch)
    elif far.phrase.word("same") and far.phrase.bare:
        truth = has_in_common(c, subject, branch)
    elif kind is Kind.BOOLEAN:
        truth = reached(c, subject, branch).then("=", Node("boolean", word="yes"))
    elif kind is Kind.NUMBER and not far.phrase.word("recorded"):
        return has_an_amount(c, subject, branch)
    elif kind is Kind.TEXT and not far.phrase.word("recorded") and c.roles(far)[0][0] in c.lexicon.short_names.answers:
        return has_an_answer(c, subject, branch)
    else:
        last = c.view.relations[branch.path[0][0]] if len(branch.path) == 1 and not branch.link.loose else None
        always = last and last.owner and kind is Kind.TEXT and all(part.whole for part in last.parts)
        if last and always and not (branch.link.negated or far.phrase.word("recorded", "a") or far.branches):
            raise unfit(f"All of them have some {last.label}. Say which.")
        truth = reached(c, subject, branch).then("exists")
    return Node("not", (truth,)) if branch.link.negated else truth


def has_an_amount(c: Compilation, subject: Node, branch: Branch) -> Node:
    """With a bonus; made a profit; made a loss. Where no row has 0, it is the blanks that have none."""
    column, denial = c.view.relations[c.roles(branch.part)[0][0]], branch.link.mark("not", "no", "without", "except")
    value, signed = reached(c, subject, branch), smallest(column) < 0
    if signed and not c.lexicon.meanings[column.name].has("money"):
        raise unfit(f"{column.label} can be positive or negative. Say which.")
    if signed and denial and denial.start == denial.end:  # a word for its opposite
        return value.then("<", ZERO)
    if column.owner and not (denial or signed or c.fans_out(branch.path) or may_be_none(column)):
        raise unfit(f"All of them have some {column.label}. Say how much.")
    if denial and column.owner and not (signed or has_zeros(column)):
        return Node("not", (value.then("exists"),))
    truth = value.then(">", ZERO) if signed else differs(c, value, ZERO, branch)
    return Node("not", (truth,)) if denial else truth


def has_an_answer(c: Compilation, subject: Node, branch: Branch) -> Node:
    """A cell that says No, or None, is not one that has something."""
    answers, value = c.lexicon.short_names.answers[c.roles(branch.part)[0][0]], reached(c, subject, branch)
    said = "no" if branch.link.negated or "yes" not in answers else "yes"
    if said not in answers:
        return Node("not", (value.then("=", thing(answers["yes"])),))
    if branch.link.negated and "yes" in answers:  # whether a third answer is a kind of no
        others = Node("objects", word=value.word).then("count").then("where", IT.then("<=", number(2)))
        c.presumed.append((others, Reason.AMBIGUOUS_READING))
    answer = thing(answers[said])
    return value.then("=", answer) if branch.link.negated or said == "yes" else differs(c, value, answer, branch)


def differs(c: Compilation, value: Node, other: Node, branch: Branch) -> Node:
    """Of several values, one that differs is enough."""
    return (
        value.then("where", IT.then("!=", other)).then("exists") if c.fans_out(branch.path) else value.then("!=", other)
    )


def period_of(c: Compilation, part: Part) -> str:
    """What two dates have in common that are in "the same year"."""
    kinds = {kind for noun in part.phrase.nouns for kind in noun.value.kinds if c.kind(part) is Kind.DATE}
    if "month" in kinds:
        raise Refused(Reason.AMBIGUOUS_READING, "That could be the same month of one year, or of any. Name the month.")
    return "year" * ("year" in kinds)


def has_in_common(c: Compilation, subject: Node, branch: Branch) -> Node:
    """Whoever shares an address has one that another has too."""
    if subject != IT or len(branch.path) != 1 or c.kind(branch.part) is Kind.BOOLEAN:
        raise Refused(Reason.AMBIGUOUS_READING, "The question does not say with what that is shared.")
    c.spend(*branch.link.marks, branch.part.phrase.word("same"))
    alike = c.along(reached(c, subject, branch), branch.steps, backwards=True)
    return alike.then("count").then(">", ONE)


def closed_condition(c: Compilation, subject: Node, branch: Branch) -> Node:
    """Compared on the side that holds the facts, so that "no" rests on a fact and not on the lack of one."""
    c.cross(branch)
    far = branch.part
    twin = next((bound for bound in far.bounds if bound.test.op == SAME), None)
    if twin:
        c.spend(*twin.test.marks, *branch.link.marks, far.phrase.word("same"))
        others = [sets.denote(c, far, c.along(sets.denote(c, twin.part), branch.steps))]
        if period := period_of(c, far):
            return c.along(subject, branch.steps).then(period).then("=", others[0].then(period))
    elif far.options and far.phrase.word("and"):
        c.visit(far)
        others = [sets.denote(c, option) for option in far.options]
    else:
        others = [sets.denote(c, far)]
    if subject != IT and branch.path and all(inverse for _, inverse in branch.path) and not twin:
        return chain("and", (subject.then("=", c.along(other, branch.steps, backwards=True)) for other in others))
    joiner = "and" if subject != IT or c.fans_out(branch.path) else "or"
    return chain(joiner, (c.along(subject, branch.steps).then("=", other) for other in others))


def within_bounds(c: Compilation, value: Node, part: Part, branch: Branch | None) -> Node:
    spelt = any(bound.test.op in TEXT_TESTS for bound in part.bounds)
    counted = (c.kind(part).is_term and not spelt) or part.phrase.word("aggregate")
    several = branch is not None and c.fans_out(branch.path)
    if counted and branch and branch.path and not several and c.view.relations[branch.path[-1][0]].owner:
        raise unfit("Each has only one of those, so there is nothing to count or add up.")
    check_place_of_number(c, part, bool(counted))
    if counted:
        value = totals.summed(c, part, value, several)
    elif several and len(part.bounds) > 1:  # one and the same value must lie between the two
        return value.then("where", within_bounds(c, IT, part, None)).then("exists")
    c.take(part, "comparative", "sooner")
    c.take(part, "adjective")
    tests = [compared(c, value, part, branch, bound) for bound in part.bounds]
    if amounts.is_quantity(part):
        c.take(part, "or")
        tests.append(
            chain("or", (amounts.against(c, value, "=", part, branch, each) for each in part.options or [part]))
        )
    elif part.options:
        c.take(part, "or")
        tests.append(chain("or", (within_bounds(c, value, each, branch) for each in part.options)))
    return chain("and", tests)


def check_place_of_number(c: Compilation, part: Part, counted: bool) -> None:
    """Room 5 is not 5 rooms, and 500 ratings are not a rating of 500."""
    numbers = [each.name.start for each in part.phrase.walk() if each.name and each.name.tag == "quantity"]
    if not (numbers and part.phrase.nouns):
        return
    noun = part.phrase.nouns[0]
    if counted and not part.phrase.word("aggregate") and 0 < noun.end <= min(numbers):
        raise unfit("A number after a noun says which, and not how many.")
    if c.kind(part) is Kind.NUMBER and part.phrase.plural and max(numbers) < noun.start:
        column = c.view.relations[c.roles(part)[0][0]]
        if column.owner in noun.value.classes and not c.lexicon.meanings[column.name].has("adds"):
            raise unfit("A number before the noun for the rows counts them.")


def compared(c: Compilation, value: Node, part: Part, branch: Branch | None, bound: Bound) -> Node:
    c.spend(*bound.test.marks)
    op, other = bound.test.op, bound.part
    if op in TEXT_TESTS:
        return value.then(op, Node("text", word=bound.test.marks[0].value.text))
    if any(mark.tag == "top" for mark in bound.test.marks) and not c.is_placing(part):
        raise unfit("Only a rank can be within the top few.")
    if any(mark.tag == "compare_time" for mark in bound.test.marks) and not amounts.is_time(c, part):
        raise unfit(f"'{c.words(bound.test.marks[0])}' needs a date.")
    if given := amounts.quantity(other):
        if given.recurs and op in "<>" and bound.test.marks[0].tag == "compare":
            raise unfit("A month is no amount.")
        return amounts.against(c, value, op, part, branch, other)
    c.take(other, "poss")
    if bound.twin and branch:
        limit = sets.denote(c, part, c.along(sets.denote(c, other), branch.steps))
        limit = totals.summed(c, part, limit) if c.kind(part).is_term or part.phrase.word("aggregate") else limit
    elif other.phrase.word("aggregate") and not other.phrase.nouns and part.roles:  # "above average"
        limit = Node("objects", word=part.roles[0][0]).then(c.take(other, "aggregate").value)  # type: ignore[union-attr]
    elif value.op == "hop" and (own := own_column(c, value, other)):
        limit = own
    else:
        limit = sets.denote(c, other)
        limit = totals.summed(c, other, limit) if other.phrase.word("aggregate") else limit
    return value.then(amounts.FLIPPED[op] if branch and amounts.runs_backwards(branch) else op, limit)


def own_column(c: Compilation, value: Node, other: Part) -> Node | None:
    """In "less stock than their reorder level", both are cells of one row."""
    roles, own = c.roles(other), c.view.relation(value.word)
    if len(roles) != 1 or other.branches or other.phrase.word("aggregate") or not (own and own.owner):
        return None
    c.visit(other)
    return value.args[0].hop(roles[0][0]) if c.view.relations[roles[0][0]].owner == own.owner else None
