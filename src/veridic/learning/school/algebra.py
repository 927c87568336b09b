"""Which of a story's quantities give another, and how. Nobody writes the inverse of a formula: it is searched for."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations
from random import Random

from numpy.linalg import matrix_rank

from veridic.learning.school.formulas import Formula, filled, leaves, parts, size, value_of
from veridic.learning.school.stories import Story

MOST_SEARCHED = 14
"""In a story with more quantities, only its own formulas are used."""


def ways(story: Story, draws: list[dict[str, Fraction]]) -> dict[str, list[Formula]]:
    """For each quantity, formulas over others that can be stated. None needs all that another does, and more."""
    stated = [name for name, each in story.quantities.items() if each.statements]
    found: dict[str, dict[frozenset[str], Formula]] = {name: {} for name in story.quantities}
    every = [*written(story), *searched(story, stated)]
    for name, formula in sorted(every, key=lambda each: (size(each[1]), awkwardness(each[1], draws))):
        needed = frozenset(leaves(formula)) & story.quantities.keys()
        is_new = not any(each <= needed for each in found[name])
        if is_new and size(formula) and name not in needed and needed <= set(stated):
            found[name][frozenset(needed)] = formula
    return {name: list(own.values()) for name, own in found.items()}


def slopes(story: Story) -> dict[str, list[float]]:
    """How each quantity moves with each of the free ones, at some arbitrary point."""
    random, nudge = Random(0), Fraction(1, 10**15)
    point = {name: Fraction(1 + random.random()) for name, each in story.quantities.items() if not each.formula}
    nudged = [point | {name: value + nudge} for name, value in point.items()]
    formulas = {name: story.in_full(name) for name in story.quantities}
    return {
        name: [float((value_of(formula, each) - value_of(formula, point)) / nudge) for each in nudged]
        for name, formula in formulas.items()
    }


def is_settled(asked: str, given: Iterable[str], moves: dict[str, list[float]]) -> bool:
    """By any algebra at all: it cannot move while those that are given stand still."""
    rows = [moves[name] for name in given]
    return bool(matrix_rank([*rows, moves[asked]], 1e-7) == matrix_rank(rows, 1e-7))


def awkwardness(formula: Formula, draws: list[dict[str, Fraction]]) -> int:
    """How often a step on the way comes to less than nothing, or to a fraction."""
    try:
        found = [value_of(part, values) for part in parts(formula) for values in draws]
    except ZeroDivisionError:
        return 100 * len(draws)
    return sum(10 * (each < 0) + (each.denominator > 1) for each in found)


def written(story: Story) -> Iterator[tuple[str, Formula]]:
    """Each formula as it stands, in full, and written out to some depths between."""
    random = Random(0)

    def opened(name: str, chance: float) -> Formula:
        own = story.quantities.get(name)
        if own and own.formula and (not own.statements or random.random() < chance):
            return filled(own.formula, lambda each: opened(each, chance))
        return name

    for name, own in story.quantities.items():
        for chance in (0, 1, 0.5, 0.5, 0.5) if own.formula else ():
            yield name, filled(own.formula or "", lambda each, chance=chance: opened(each, chance))  # type: ignore[misc]


def searched(story: Story, stated: list[str]) -> Iterator[tuple[str, Formula]]:
    """Formulas of one or two steps that give a quantity for arbitrary values of the others, and so for all."""
    random = Random(0)
    free = {name: Fraction(1 + 9 * random.random()) for name in story.quantities}
    values = {name: float(value_of(story.in_full(name), free)) for name in story.quantities}
    constants = {each for name in story.quantities for each in leaves(story.in_full(name))} - values.keys()
    terms = {name: values[name] for name in stated[: MOST_SEARCHED * (len(stated) <= MOST_SEARCHED)]}
    terms |= {each: float(each) for each in sorted(constants)}
    wanted = {f"{value:.9e}": name for name, value in values.items()}

    def joined(one: Formula, a: float, other: Formula, b: float) -> Iterator[tuple[Formula, float]]:
        yield from ((("+", one, other), a + b), (("*", one, other), a * b))
        yield from ((("-", one, other), a - b), (("-", other, one), b - a))
        yield from ((("/", one, other), a / b), (("/", other, one), b / a)) if a and b else ()

    for one, other in combinations(terms, 2):
        for first, value in joined(one, terms[one], other, terms[other]) if {one, other} - constants else ():
            longer = (joined(first, value, last, terms[last]) for last in terms if last not in (one, other))
            for formula, result in [(first, value), *(each for own in longer for each in own)]:
                if name := wanted.get(f"{result:.9e}"):
                    yield name, formula
