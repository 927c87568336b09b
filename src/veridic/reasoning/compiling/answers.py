"""The last steps of a program: what the question wants to know about the set that it describes."""

from msgspec import Struct

from veridic.facts.values import Kind
from veridic.language.marks import Mark, Question
from veridic.language.sorts import Sorts
from veridic.reasoning.compiling import amounts, conditions, finishing, rankings, sets, shares, totals
from veridic.reasoning.compiling.definitions import with_tests
from veridic.reasoning.compiling.exclusion import with_nothing_else
from veridic.reasoning.compiling.groups import Groups, holder_of_groups, most_common
from veridic.reasoning.compiling.spanning import across_rows
from veridic.reasoning.compiling.state import ZERO, Compilation, at_most_one, chain, unfit
from veridic.reasoning.phrases import CELL
from veridic.reasoning.readings import Branch, Part, Reading
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import IT, MEMBERS, TEXT_TESTS, Node


class Compiled(Struct, frozen=True):
    program: Node
    spent: set[Mark]
    sets: dict[Part, Node]
    presumed: list[tuple[Node, Reason]]
    unchecked: list[Mark]


def compile_reading(
    reading: Reading, question: Question, sorts: Sorts, chosen: dict[Part, int] | None = None
) -> Compiled:
    """Raises `Refused` where no program means what the reading says."""
    c = Compilation(question, sorts, chosen or {})
    program = truth(c, reading.root) if reading.whether else answer(c, reading.root)
    check_definitions(c, program)
    return Compiled(with_tests(program, c), c.spent, c.sets, c.presumed, c.unchecked)


def check_definitions(c: Compilation, program: Node) -> None:
    """A defined noun that only named its class would stand for too much."""
    named = {at for mark in c.spent if mark.tag == "name" for at in range(mark.start, mark.end)}
    for mark in c.question.all("noun", "column") if c.question.lessons else ():
        if mark.value.defined and mark.start not in named and mark.value.defined not in program.walk():
            raise Refused(Reason.UNEXPLAINED_WORDS, f"I can't account for '{c.words(mark)}' here.")


def truth(c: Compilation, root: Part) -> Node:
    if holder := holder_of_groups(root):
        comparison = Groups(c, root, holder).comparison()
        wanted = c.take(root, "difference")
        return difference(c, comparison, wanted.value) if wanted else comparison
    if root.phrase.word("proportion", "majority"):
        return proportion(c, root)
    claims = [branch for branch in root.branches if branch.link.claimed]
    if claims and c.kind(root) is Kind.BOOLEAN:
        raise unfit("A yes or a no is said of something, and nothing is said of it.")
    subject = sets.denote(c, root)
    if wanted := c.take(root, "difference"):
        return difference(c, conditions.condition(c, subject, claims[0]), wanted.value)
    cells = subject.op == "hop" and c.kind(root) is Kind.NUMBER and c.view.relations[subject.word].owner
    bounded = root.bounds or any(claim.part.bounds for claim in claims)
    if cells and bounded and not (root.phrase.word("aggregate", "every") or c.question.all("a", "ever", "there")):
        c.presumed.append((at_most_one(subject), Reason.AMBIGUOUS_READING))  # of several, any one would make it yes
    if root.bounds:
        return conditions.within_bounds(c, subject, root, None)
    if not claims:
        return subject.then("exists")
    return all_claims(c, root, subject, claims)


def all_claims(c: Compilation, root: Part, subject: Node, claims: list[Branch]) -> Node:
    """Whether they hold of all of the subject, of any of it, of its total, or of the one thing that it is."""
    if c.take(root, "every") or is_universal(c, root):
        c.presumed.append((subject, Reason.NO_SUCH_FACT))
        return shares.those_claimed(c, root, subject).then("count").then("=", subject.then("count"))
    if root.phrase.word("a", "someone") and not root.things:
        return subject.then("where", chain("and", (conditions.condition(c, IT, claim) for claim in claims))).then(
            "exists"
        )
    if is_about_a_total(c, root, claims):
        return conditions.within_bounds(c, conditions.reached(c, subject, claims[0]).then("sum"), claims[0].part, None)
    if root.phrase.word("aggregate"):
        subject = totals.summed(c, root, subject)
    elif claims[0].link.loose and claims[0].part.bounds and not (root.things or root.options or sets.is_ranked(root)):
        c.presumed += [(subject, Reason.NO_SUCH_FACT), (at_most_one(subject), Reason.AMBIGUOUS_READING)]
    elif not root.options and ((root.phrase.plural and root.phrase.nouns[0].end) or not sets.is_closed(root)):
        raise Refused(Reason.AMBIGUOUS_READING, "That could ask whether it holds for all of them, or for any one.")
    subjects = [c.sets[option] for option in root.options if option in c.sets] if root.phrase.word("and") else []
    return chain("and", (holds(c, each, claim) for each in subjects or [subject] for claim in claims))


def is_about_a_total(c: Compilation, root: Part, claims: list[Branch]) -> bool:
    """Whether a firm's revenue is over some amount is said of all its rows together."""
    claim, unsaid = claims[0], not (root.things or root.options or any(noun.end for noun in root.phrase.nouns))
    plain = len(claims) == 1 and claim.link.loose and not claim.link.negated and not sets.is_ranked(root)
    return (
        unsaid
        and plain
        and bool(claim.part.bounds)
        and rankings.is_a_total(c, claim.part)
        and not c.question.all("ever", "a")
    )


def is_universal(c: Compilation, root: Part) -> bool:
    """Everyone; all the staff."""
    someone = root.phrase.word("someone")
    everyone = someone and c.question.tokens[someone.start].word in c.lexicon.language.sets["universal"]
    plain = not (root.things or root.options or root.phrase.word("aggregate"))
    denied = any(branch.link.claimed and branch.link.negated for branch in root.branches)
    if everyone and denied:
        raise Refused(Reason.AMBIGUOUS_READING, "That could ask whether none of them does, or only not all.")
    return plain and not denied and bool(everyone or root.phrase.word("all"))


def proportion(c: Compilation, root: Part) -> Node:
    """Of the things themselves, or of an amount that they have."""
    things = root if c.kind(root).is_term else root.branches[0].part
    whole = sets.denote(c, things)
    part = shares.those_claimed(c, things, whole)
    if things is root:
        return shares.share(c, root, part.then("count"), whole.then("count"))
    c.visit(root)
    c.cross(root.branches[0])
    c.spend(*(word for word in root.phrase.words if word.value == "sum"))
    return shares.share(c, root, *(sets.values_of(c, root, each).then("sum") for each in (part, whole)))


def difference(c: Compilation, comparison: Node, sign: str) -> Node:
    if comparison.op not in "<>":
        raise unfit("Only two amounts have a difference.")
    gap = Node("-", comparison.args if comparison.op == ">" else comparison.args[::-1])
    if sign != "signed":
        return gap.then("abs")
    c.presumed.append((gap.then("where", IT.then(">=", ZERO)), Reason.FALSE_PREMISE))
    return gap


def holds(c: Compilation, subject: Node, claim: Branch) -> Node:
    far = claim.part
    if claim.steps or far.bounds or amounts.is_quantity(far) or sets.is_closed(far):
        return conditions.condition(c, subject, claim)
    c.cross(claim)
    if any(use.describes for use in far.uses) and not far.branches:
        raise Refused(Reason.UNKNOWN_RELATION, f"The facts do not say which things are '{c.words(far.uses[0].noun)}'.")
    if len(far.branches) == 1 and not far.uses and not far.options:
        c.visit(far)
        inside = conditions.condition(c, subject, far.branches[0])
    else:
        inside = subject.then("=", sets.denote(c, far))
    return Node("not", (inside,)) if claim.link.negated else inside


def answer(c: Compilation, root: Part) -> Node:
    if holder := holder_of_groups(root):
        return Groups(c, root, holder).answer()
    if root.phrase.word("most_common"):
        return most_common(c, root)
    node = with_nothing_else(c, root, across_rows(c, root) or sets.denote(c, root))
    if root.bounds and c.kind(root).is_term and not any(bound.test.op in TEXT_TESTS for bound in root.bounds):
        raise unfit("The question does not say what is to be compared with that.")
    if root.bounds:
        node = node.then("where", conditions.within_bounds(c, IT, root, None))
    if root.phrase.word("aggregate", "how_many") and (figures := finishing.beside(c, root, MEMBERS)):
        return in_one_row(node, finishing.finished(c, root, node, several=True), figures)
    if shown := [branch for branch in root.branches if branch.part.phrase.word("shown")]:
        return side_by_side(c, root, node, shown)
    finishing.check_named(c, root, counted=bool(root.phrase.word("how_many", "aggregate")))
    several = (
        any(not b.part.things or len(b.steps) > 1 or b.part.phrase.word("called") for b in root.branches)
        or not root.branches
    )
    found = finishing.finished(c, root, node, several)
    for rows in (branch.part for branch in root.branches if branch.link.near == CELL and branch.part in c.sets):
        if figures := finishing.beside(c, rows, MEMBERS):
            return in_one_row(c.sets[rows], found, figures)
    if found == node and any(
        is_said_to_be_one(c, root, branch) or is_next_to(root, branch) for branch in root.branches
    ):
        c.presumed.append((at_most_one(node), Reason.AMBIGUOUS_READING))
    if (
        found == node
        and c.kind(root) is Kind.TEXT
        and c.question.all("afterthought")
        and c.lexicon.columns.is_uncountable(c.roles(root)[0][0])
    ):
        raise unfit("Those cells are kept as text, so they have no total.")
    if found == node and several and c.kind(root) is Kind.TEXT and not root.phrase.plural:
        return the_one(c, root, node)
    return one_amount(c, root, found) if found == node and several and c.kind(root) is Kind.NUMBER else found


def in_one_row(rows: Node, first: Node, others: list[Node]) -> Node:
    """Several figures of the same rows, which are taken as one group."""
    return rows.then("by", IT.then("exists")).then("rows", first.with_node(rows, MEMBERS), *others)


def is_said_to_be_one(c: Compilation, root: Part, branch: Branch) -> bool:
    """The house on Elm Street, or Tom's town, where there are several."""
    rows = branch.part.phrase
    owned = any(
        "poss" in c.question.marks[each.phrase.name.end]
        for each in branch.part.walk()
        if each.things and each.phrase.name
    )
    spoken = rows.nouns and ((rows.nouns[0].end and not rows.plural) or owned) and not root.phrase.plural
    return bool(branch.link.near == CELL and spoken and not (rows.name or rows.options or sets.is_ranked(branch.part)))


def is_next_to(root: Part, branch: Branch) -> bool:
    """The episode that aired before another is one episode, and not all the earlier ones."""
    timed = any(
        bound.twin and bound.test.marks[0].tag == "compare_time" for bound in branch.part.bounds if bound.test.marks
    )
    return timed and bool(root.phrase.nouns) and not root.phrase.plural


def side_by_side(c: Compilation, root: Part, rows: Node, shown: list[Branch]) -> Node:
    named = bool(root.phrase.word("shown"))
    finishing.check_named(c, root, counted=not named)
    cells = (finishing.finished(c, branch.part, conditions.reached(c, IT, branch), several=False) for branch in shown)
    return rows.then("rows", *[IT] * named, *cells)


def the_one(c: Compilation, root: Part, node: Node) -> Node:
    """Of several places that each have a `highest_point`, the highest point is that of the `highest_elevation`."""
    name = c.roles(root)[0][0]
    op, relations = c.lexicon.columns.summary_in(name), c.view.relations
    if op not in ("max", "min") or not relations[name].owner:
        return node
    beside = [each for each in c.lexicon.columns if relations[each].owner == relations[name].owner]
    amounts = [
        each for each in beside if relations[each].kind is Kind.NUMBER and c.lexicon.columns.summary_in(each) == op
    ]
    if len(amounts) != 1 or node.op not in ("hop", "objects"):
        raise unfit(f"The facts do not say which is the {c.words(root.phrase.nouns[0])} of them all.")
    rows = node.args[0] if node.args else Node("all", word=relations[name].owner)
    return rows.then("highest" if op == "max" else "lowest", IT.hop(amounts[0])).hop(name)


def one_amount(c: Compilation, root: Part, node: Node) -> Node:
    """ "The sales in May" is their total. "The salary in Sales" is one number only if all there earn the same."""
    relation = c.view.relations[c.roles(root)[0][0]]
    if not relation.owner or amounts.is_time(c, root) or root.options:
        return node
    if root.phrase.word("divisor"):
        c.presumed.append((at_most_one(node.args[0]), Reason.AMBIGUOUS_READING))
        return node
    meaning = c.lexicon.meanings[relation.name]
    if c.question.all("afterthought"):
        raise unfit("The question asks for one figure for them all.")
    if (op := c.lexicon.columns.summary_in(relation.name)) and not root.phrase.plural:
        return node.then(op)
    header = c.lexicon.columns.header(relation.name)
    listed = root.phrase.plural and c.question.tokens[root.phrase.nouns[0].end - 1].word not in (
        *header,
        *meaning.plurals,
    )
    owners = [branch.part for branch in root.branches]
    much = root.phrase.word("how_much")
    massed = much and any(noun.start == much.end for noun in root.phrase.nouns)  # "how much discount"
    if (meaning.has("adds") or massed) and not any(part.phrase.word("quantity") or part.options for part in owners):
        return node if listed or any(sets.is_ranked(part) for part in owners) else node.then("sum")
    spoken_of = any(
        part.phrase.word("quantity") or part.options or (part.phrase.plural and part.phrase.nouns[0].end)
        for part in owners
    )
    if not (
        root.phrase.plural
        or c.is_code(root)
        or root.phrase.word("distinct", "which")
        or (spoken_of and not root.phrase.word("how", "how_much"))
    ):
        c.presumed.append((at_most_one(node), Reason.AMBIGUOUS_READING))
    return node
