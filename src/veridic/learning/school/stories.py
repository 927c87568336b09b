"""A story: related quantities, each with the ways to state it, to pass over it, and to ask for it.

docs/problems.md has the format of the files.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from random import Random

from msgspec import Struct

from veridic.learning.school.formulas import Formula, filled, formula_in, leaves, value_of

FOLDER = Path(__file__).with_name("library")
LINE = re.compile(r"(\w+) +(?:= *(.+)|(percent|fraction|multiple)|([\d.]+)\.\.([\d.]+))")
ANY_ORDER = "(any order)"
DRAWS = 400


class Quantity(Struct, frozen=True):
    formula: Formula | None
    sort: str
    """percent, fraction, multiple, decimal, or empty."""
    least: Fraction
    most: Fraction
    statements: list[str]
    unsaid: list[str]
    questions: list[str]

    def drawn(self, random: Random) -> Fraction:
        if self.sort == "percent":
            return Fraction(5 * random.randint(1, 16), 100)
        if self.sort == "fraction":
            return Fraction(random.randint(1, (parts := random.choice((2, 3, 4, 5, 8))) - 1), parts)
        if self.sort == "multiple":
            return Fraction(random.choice((2, 2, 3, 4, 5, 6)))
        grain = 20 if self.sort else 1
        return Fraction(random.randint(int(self.least * grain), int(self.most * grain)), grain)


class Story(Struct, frozen=True):
    title: str
    openings: list[list[str]]
    choices: dict[str, list[str]]
    quantities: dict[str, Quantity]
    joint: list[str]
    """Statements of several quantities, each by its name in brackets."""

    @property
    def has_any_order(self) -> bool:
        return self.title.endswith(ANY_ORDER)

    def in_full(self, name: str) -> Formula:
        """Over the quantities that have no formula."""
        formula = self.quantities[name].formula if name in self.quantities else None
        return filled(formula, self.in_full) if formula else name

    def behind(self, name: str) -> set[str]:
        """It, and all that it is worked out from."""
        formula = self.quantities[name].formula
        return {name}.union(*(self.behind(each) for each in leaves(formula or "") if each in self.quantities))

    def draws(self, random: Random) -> Iterator[dict[str, Fraction]]:
        """Values that are positive and that a person would write. They end where such are too rare."""
        formulas = {name: self.in_full(name) for name, each in self.quantities.items() if each.formula}
        grain, failures = 100 if any(each.sort == "decimal" for each in self.quantities.values()) else 1, 0
        while (failures := failures + 1) < DRAWS:
            values = {name: each.drawn(random) for name, each in self.quantities.items() if not each.formula}
            for name, formula in formulas.items():
                try:
                    values[name] = value_of(formula, values)
                except ZeroDivisionError:
                    break
                if values[name] <= 0 or (self.quantities[name].statements and grain % values[name].denominator):
                    break
            else:
                failures = 0
                yield values


def quantity_in(head: str, wordings: list[str]) -> tuple[str, Quantity]:
    if not (found := LINE.fullmatch(head)):
        raise ValueError(f"'{head}' is neither a name with a range nor one with a formula")
    name, formula, sort, least, most = found.groups()
    return name, Quantity(
        formula_in(formula) if formula else None,
        sort or "decimal" * ("." in f"{least}{most}"),
        Fraction(least or 0),
        Fraction(most or 0),
        [each for each in wordings if "{}" in each],
        [each.removeprefix("~").strip() for each in wordings if each.startswith("~")],
        [each for each in wordings if each.endswith("?")],
    )


def story_in(block: str) -> Story:
    title, *lines = block.strip().splitlines()
    story = Story(title.removeprefix("# "), [], {}, {}, [])
    for line in lines:
        head, *wordings = (each.strip() for each in line.split("|"))
        if line.startswith(">"):
            story.openings.append([head[1:].strip(), *wordings])
        elif line.startswith("+"):
            story.joint.extend([head[1:].strip(), *wordings])
        elif line.startswith("@"):
            word, _, options = line[1:].partition("=")
            story.choices[word.strip()] = [each.strip() for each in options.split(",")]
        else:
            story.quantities.update([quantity_in(head, wordings)])
    return story


def stories() -> list[Story]:
    texts = (path.read_text("utf-8") for path in sorted(FOLDER.glob("*.txt")))
    return [story_in(block) for text in texts for block in re.split(r"\n\s*\n", text.strip())]
