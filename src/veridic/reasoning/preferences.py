"""The fixed order among accepted readings. It is settled before any of them runs, and the lowest cost comes first."""

from veridic.language.marks import Question
from veridic.language.vocabulary import Rank
from veridic.reasoning.phrases import Phrase
from veridic.reasoning.readings import Part, Reading, Step, Use

STRESSED_NAME = -1_000_000
"""For each word with a capital or in quotation marks that is read as part of a stored name."""
PLAIN_NAME = 100_000
"""For each name made of ordinary words that nothing singles out."""
LONGER_NAME = -1_000
"""For each word of a name: The Ring comes before Ring."""
WORDING = {Rank.LABEL: 0, Rank.SYNONYM: 10, Rank.ALIAS: 20, Rank.LOOSE: 30, Rank.GUESS: 500}
AGREEMENT = -15
"""For each further word that licenses the same hop."""
PREPOSITION_ALONE = 35
UNSPOKEN = 45
NOUN_AS_ROLE = 35
STRAIN = 12


def step_cost(step: Step) -> int:
    ranks = [entry.rank for _, entry in step.cites if entry.form.frame != "prep"]
    if not ranks:
        return PREPOSITION_ALONE if step.cites else UNSPOKEN * len(step.path)
    return WORDING[min(ranks)] + AGREEMENT * (len(step.cites) - 1)


def use_cost(use: Use) -> int:
    return NOUN_AS_ROLE + use.role.rank if use.role else 0


def name_cost(phrase: Phrase, things: tuple[int, ...], question: Question) -> int:
    mark = phrase.name
    if mark is None or not things:
        return 0
    if mark.value.plain and not any(noun.end == mark.start for noun in phrase.nouns):
        return PLAIN_NAME + LONGER_NAME * (mark.end - mark.start) + int(mark.value.things[things[0]])
    stressed = len(question.stressed.intersection(range(mark.start, mark.end)))
    base = PLAIN_NAME // 2 if mark.value.plain else STRESSED_NAME * stressed
    return base + LONGER_NAME * (mark.end - mark.start) + int(mark.value.things[things[0]])


def part_cost(part: Part, question: Question) -> int:
    """`part.cost` of the parts inside it is already worked out."""
    steps = sum(step_cost(step) for branch in part.branches for step in branch.steps)
    own = steps + sum(map(use_cost, part.uses)) + name_cost(part.phrase, part.things, question)
    return own + sum(inner.cost for inner in part.inner)


def cost(reading: Reading) -> int:
    return reading.root.cost + STRAIN * reading.root.phrase.strain
