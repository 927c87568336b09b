"""The fixed order among accepted readings. It is settled before any of them runs, and the lowest cost comes first.

A cost has three tiers, each of which outweighs all below it: how names are read, how plain the structure is, and how
closely the words are tied to their relations.
"""

from veridic.language.entries import Entry
from veridic.language.forms import Rank
from veridic.language.marks import Mark, Question
from veridic.language.names import Closeness
from veridic.language.sorts import Fit, Sorts
from veridic.reasoning.grounding import cells
from veridic.reasoning.grounding.fitting import asked_kinds, thing_fit
from veridic.reasoning.grounding.places import to_wider_place
from veridic.reasoning.phrases import IS
from veridic.reasoning.readings import Branch, Part, Reading, Step

NAMES, STRUCTURE = 10**8, 10**4

STRESSED_NAME = -10_000 * NAMES
"""For each word with a capital or in quotation marks that is read as part of a stored name."""
PLAIN_NAME = 100 * NAMES
"""For each name made of ordinary words that nothing singles out."""
LONGER_NAME = -NAMES
"""For each word of a name: The Ring comes before Ring."""

STRAIN = STRUCTURE
UNSPOKEN = 2 * STRUCTURE
"""For each hop that no word names, unless it only leads to a wider place."""
PREPOSITION_ALONE = STRUCTURE
NOUN_AS_ROLE = STRUCTURE
"""For a noun that names a relation and words no hop: "which *directors* were born in Oslo"."""
NOUN_AGAIN = STRUCTURE
"""For a noun that words a second hop."""
FOREIGN_ROLE = STRUCTURE
"""For following triples from the rows of a table that they say nothing of: its own columns come first."""
UNLIKELY_NAMESAKE = 2 * STRUCTURE
"""For one that is spelt less closely than another, or that the data does not show in such a role."""

WORDING = {Rank.LABEL: 10, Rank.SYNONYM: 20, Rank.ALIAS: 40, Rank.LOOSE: 40, Rank.GUESS: 500}
AGREEMENT = {"prep": 5, "noun": 22}
"""Taken off where a second word licenses the same hop."""
CARRIER_ALONE = 10
"""For a verb that should have its noun beside it: a bonus is paid, but pay is the salary."""
PHRASAL_VERB = 15
"""Taken off for a verb of several words, which comes before reading those words apart."""
NOT_IDENTITY = 200
"""For reading "which N is X" as "X's N", where X could be an N itself."""
UNLIKELY_ANSWER = 8
"""For "who" or "where" of a relation that does not usually give that."""


def step_cost(step: Step, sorts: Sorts) -> int:
    if any(mark.tag == "column" for mark, _ in step.cites) or len(step.cites) > 2:
        lexicon = sorts.lexicon
        missing = set(lexicon.columns.header(step.path[0][0])) - cells.said_words(step.cites)
        rank = cells.distance(step.cites, lexicon)
        return WORDING[rank] + len(missing) * (rank is Rank.LOOSE)
    ranks = [entry.rank for _, entry in step.cites if entry.form.frame != "prep"]
    if not ranks:
        return PREPOSITION_ALONE if step.cites else UNSPOKEN * len(step.path)
    if all(entry.form.frame == "carrier" for _, entry in step.cites):
        return WORDING[Rank.LOOSE] + CARRIER_ALONE
    agreement = sum(AGREEMENT.get(entry.form.frame, 0) for _, entry in step.cites[1:2])
    return max(1, WORDING[min(ranks)] - agreement - PHRASAL_VERB * is_phrasal(step.cites[0][1]))


def is_phrasal(entry: Entry) -> bool:
    return entry.form.frame == "verb" and len(entry.form.wording) > 1


def branch_cost(branch: Branch, sorts: Sorts) -> int:
    copular = IS in (branch.link.near, branch.link.far)
    if copular and not branch.steps[0].cites:
        return PREPOSITION_ALONE
    costs = [step_cost(step, sorts) for step in branch.steps if step.cites or not to_wider_place(branch, sorts)]
    return sum(costs) + NOT_IDENTITY * copular


def spelling_cost(name: Mark, question: Question, introduced: bool = False) -> int:
    stressed = len(question.stressed.intersection(range(name.start, name.end)))
    base = PLAIN_NAME // (1 + introduced) if name.value.plain else STRESSED_NAME * stressed
    return base + LONGER_NAME * (name.end - name.start)


def name_cost(part: Part, question: Question, sorts: Sorts) -> int:
    mark, term = part.phrase.name, part.things[0]
    assert mark
    stressed, found = not question.stressed.isdisjoint(range(mark.start, mark.end)), mark.value.things
    base = spelling_cost(mark, question, introduced=any(noun.end == mark.start for noun in part.phrase.nouns))
    elsewhere = any(map(sorts.is_text_column, set(part.roles) - sorts.view.roles(term)))
    base += UNLIKELY_NAMESAKE * elsewhere
    if len(found) > 1:
        farther = (stressed or found[term] >= Closeness.SYNONYM) and found[term] > min(found.values())
        base += UNLIKELY_NAMESAKE * (farther + (thing_fit(term, part.roles, sorts) is not Fit.YES))
    return base + int(found[term])


def part_cost(part: Part, way: tuple[Step, ...], question: Question, sorts: Sorts) -> int:
    """`way` is how the part is reached. The cost of the parts inside it is already worked out."""
    total = name_cost(part, question, sorts) if part.things else 0
    steps = list(way)
    for branch in part.branches:
        total += branch_cost(branch, sorts) + branch.part.cost
        steps += branch.steps
    if len(steps) > 1:
        nouns = [step.cites[0][0] for step in steps if step.cites and step.cites[0][0] in part.phrase.nouns]
        total += NOUN_AGAIN * (len(nouns) - len(set(nouns)))
    for use in part.uses:
        total += NOUN_AS_ROLE + WORDING[use.role.rank] if use.role else 0
        total += WORDING[Rank.LOOSE] * use.narrow
        total += FOREIGN_ROLE * any(sorts.is_foreign_to(role, use.class_) for role in part.roles) if use.class_ else 0
        total += spelling_cost(use.value, question) if use.value and use.noun not in part.phrase.nouns else 0
    total -= bool(part.phrase.word("aggregate"))  # "combined" is no filler where it can be a total
    for kind in asked_kinds(part.phrase) if part.roles else ():
        total += UNLIKELY_ANSWER * (not sorts.usually(part.roles[0], kind))
    if part.options or part.bounds:
        total += sum(each.cost for each in part.options) + sum(bound.part.cost for bound in part.bounds)
    return total


def cost(reading: Reading) -> int:
    return reading.root.cost + STRAIN * reading.root.phrase.strain


def structure(price: int) -> int:
    """The middle tier of a cost."""
    return (price + STRUCTURE // 10) % NAMES // STRUCTURE
