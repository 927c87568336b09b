"""Problems from a story: a changed question, irrelevant numbers, reordered sentences, or too little to go on."""

import re
import tomllib
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Any

from msgspec import Struct

from veridic.language.amounts import spelt, wordings
from veridic.language.grammar_words import listed
from veridic.learning.examples import Example
from veridic.learning.school.algebra import is_settled, slopes, ways
from veridic.learning.school.formulas import Formula, filled, leaves, size
from veridic.learning.school.stories import Story

LEVELS = ("one step", "two steps", "several steps", "number words and units", "distractors", "long chains")
LONG, DRAWS_KEPT = 5, 20
DISTRACTORS = (0, 0, 0, 1, 1, 1, 2)
LACKING, SPELT, SUPPOSING, UNSTOPPED = 0.05, 0.1, 0.3, 0.1
"""The shares of problems that lack a number, spell theirs, have "if", and leave out the stop before the question."""
JOINT, JOINED = 0.7, 0.25
"""How often a statement of several quantities is taken where one fits, and how often two sentences are made one."""
FIELD, NAMED, LEAD = re.compile(r"\{(\w+)\}"), re.compile(r"\[(\w+)\]"), re.compile(r"[^\d$]+ (?=[\d$])")


class Told(Struct, frozen=True):
    text: str
    formula: Formula | None
    """Over the numbers in the text. None where they do not give the answer."""
    answer: Fraction
    level: int

    @property
    def example(self) -> Example:
        answers = (f"{float(self.answer):.15g}",) if self.formula else None
        return Example(self.text, answers, kind="story")


@cache
def cast() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("cast.toml").read_text("utf-8"))


def written(value: Fraction, sort: str, in_words: bool, random: Random) -> str:
    names = {number: word for word, number in spelt().items()} if in_words else {}
    if sort == "percent":
        return str(random.choice(cast()["percent"]).format(value * 100))
    if sort == "fraction":
        part = next(word for word, parts in wordings()["amounts"]["parts"].items() if parts == value.denominator)
        spoken = part if value.denominator == 2 else f"{names.get(value.numerator)}-{part}{'s' * (value.numerator > 1)}"
        return spoken if in_words else str(value)
    number = names.get(int(value)) if value.denominator == 1 else None
    number = number or f"{Decimal(value.numerator) / value.denominator:f}"
    forms = cast()["multiples"] if sort == "multiple" else {"other": "{}"}
    return str(forms.get(str(value), forms["other"]).format(number))


def joined(first: str, second: str, random: Random) -> str:
    """Where both lead up to their numbers with the same words, those are said once."""
    lead, joiners = LEAD.match(first), cast()["joiners"]
    shared = lead[0] if lead and second.startswith(lead[0]) else ""
    return f"{first.rstrip('.')}{joiners[0] if shared else random.choice(joiners)}{second.removeprefix(shared)}"


class Teller:
    def __init__(self, story: Story, seed: int) -> None:
        self.story, self.random = story, Random(f"{seed} {story.title}")
        self.draws = list(islice(story.draws(self.random), DRAWS_KEPT))
        found = ways(story, self.draws[:3])
        self.ways = {name: own for name, own in found.items() if own and story.quantities[name].questions}
        self.stated = [name for name, each in story.quantities.items() if each.statements]
        self.behind = {name: story.behind(name) for name in story.quantities}
        self.slopes = slopes(story)

    def problems(self, count: int) -> Iterator[Told]:
        """A proposer never sees the numbers, so a few draws of them serve many problems."""
        return filter(None, map(self.problem, islice(cycle(self.draws), count * bool(self.ways))))

    def problem(self, values: dict[str, Fraction]) -> Told | None:
        random = self.random
        own = self.ways[asked := random.choice(list(self.ways))]
        formula = random.choices(own, [1 / (1 + len(self.behind_all(each) - self.behind[asked])) for each in own])[0]
        needed = [name for name in self.stated if name in set(leaves(formula))]
        others = [name for name in self.stated if name not in needed and name != asked]
        extra = random.sample(others, min(len(others), random.choice(DISTRACTORS)))
        if lacks := random.random() < LACKING:
            needed.remove(random.choice(needed))
        given = {*needed, *extra}
        open_ways = [each for each in own if set(leaves(each)) & values.keys() <= given]
        numbers = [values[name] for name in given] + [Fraction(each) for each in {*leaves(formula)} - values.keys()]
        if not given or len(set(numbers)) < len(numbers) or open_ways != [formula] * (not lacks):
            return None
        if lacks and is_settled(asked, given, self.slopes):
            return None
        in_words = random.random() < SPELT
        has_units = in_words or len(numbers) > len(given) or any(self.story.quantities[each].sort for each in needed)
        steps = size(formula)
        level = 5 if steps >= LONG else 4 if extra or lacks else 3 if has_units else min(steps, 3) - 1
        worked = None if lacks else filled(formula, lambda name: str(values.get(name, name)))
        return Told(self.text(asked, given, values, in_words), worked, values[asked], level)

    def behind_all(self, formula: Formula) -> set[str]:
        return set().union(*(self.behind.get(name, ()) for name in leaves(formula)))

    def statements(self, asked: str, numbers: dict[str, str]) -> Iterator[str]:
        random, story, told = self.random, self.story, set[str]()
        bearing = self.behind[asked].union(*(self.behind[name] for name in numbers))
        for name, own in story.quantities.items():
            joint = [
                each
                for each in story.joint
                if name in (named := set(NAMED.findall(each))) and named <= numbers.keys() - told
            ]
            if joint and random.random() < JOINT:
                told.update(NAMED.findall(chosen := random.choice(joint)))
                yield NAMED.sub(lambda found: numbers[found[1]], chosen)
            elif name in numbers.keys() - told:
                told.add(name)
                yield random.choice(own.statements).replace("{}", numbers[name])
            elif name not in numbers and own.unsaid and (name in bearing or random.random() < 0.2):
                yield random.choice(own.unsaid)

    def text(self, asked: str, given: set[str], values: dict[str, Fraction], in_words: bool) -> str:
        random, story = self.random, self.story
        sorts = {name: own.sort for name, own in story.quantities.items() if name in given}
        numbers = {
            name: written(values[name], sort, in_words or (sort == "fraction" and random.random() < 0.5), random)
            for name, sort in sorts.items()
        }
        sentences = list(self.statements(asked, numbers))
        if story.has_any_order:
            random.shuffle(sentences)
        for at in reversed(range(1, len(sentences))):
            if random.random() < JOINED:
                sentences[at - 1 : at + 1] = [joined(sentences[at - 1], sentences[at], random)]
        sentences[:0] = (random.choice(each) for each in story.openings)
        question = random.choice(story.quantities[asked].questions)
        if random.random() < SUPPOSING:
            parts = {"statement": sentences.pop().rstrip(".!"), "question": question.rstrip("?")}
            question = random.choice(cast()["supposing"]).format(**parts)
        body = " ".join(sentences)
        return self.peopled(f"{body.rstrip('.') if random.random() < UNSTOPPED else body} {question}".strip())

    def peopled(self, text: str) -> str:
        random, lists = self.random, {key: listed(cast()[key]) for key in ("he", "she", "things")}
        words = dict(zip("abc", random.sample(lists["he"] + lists["she"], 3), strict=True))
        words |= {his: hers if words["a"] in lists["she"] else his for his, hers in cast()["pronouns"].items()}
        words |= zip(("things", "others"), random.sample(lists["things"], 2), strict=True)
        words |= {word.lower(): random.choice(options) for word, options in self.story.choices.items()}

        def word(found: re.Match[str]) -> str:
            text = words[found[1].lower()]
            return text[0].upper() + text[1:] if found[1][0].isupper() else text

        return FIELD.sub(word, text)
