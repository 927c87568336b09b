"""Arithmetic as people write it: in signs or in words, over numbers and over whatever else gives a number."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, reduce
from itertools import islice, product

from veridic.language.amounts import THINGS, Amount, amounts, wordings
from veridic.vm.syntax import Node, literal

MOST_READINGS, HIGHEST_POWER = 4, 64
ONE, HUNDRED = literal(Fraction(1)), literal(Fraction(100))
JOINS: dict[str, Callable[[Node, Node], Node]] = {
    "of": lambda a, b: a.then("*", b),
    "off": lambda a, b: b.then("*", ONE.then("-", a)),
    "share": lambda a, b: a.then("/", b).then("*", HUNDRED),
    "apart": lambda a, b: a.then("-", b).then("abs"),
}


def pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


def sum_in(text: str) -> str:
    """Without its opening and its closing. Empty where it has no sign of arithmetic."""
    own = wordings()["arithmetic"]
    if not pattern(own["cue"]).search(text) or pattern(own["no_sum"]).search(text):
        return ""
    return pattern(own["closing"]).sub("", pattern(own["opening"]).sub("", " ".join(text.split())))


def amount_of(text: str) -> Amount | None:
    """If that is all that it has, but for a unit."""
    found = next(amounts(text), None)
    if not found or (found.start and not (found.start == 1 and found.unit)):
        return None
    rest = text[found.end :].strip()
    return found if not rest or (found.unit not in ("", THINGS) and rest.isalpha() and not found.start) else None


def is_percentage(text: str) -> bool:
    return bool((found := amount_of(text.strip())) and found.sort == "%")


class Sums:
    def __init__(self, other: Callable[[str], Node | None], spend: Callable[[int], None]) -> None:
        """`other` reads a part that is no arithmetic."""
        self.other, self.spend, self.own = other, spend, wordings()["arithmetic"]
        self.readings = cache(self.read)

    def read(self, text: str) -> list[Node]:
        self.spend(1 + len(text) // 8)
        if not (text := text.strip()) or text.count("(") != text.count(")"):
            return []
        if (found := amount_of(text)) and not re.fullmatch("[0-9]+/[0-9]+", text):
            return [literal(found.value)]
        if text[0] == "(" and text[-1] == ")" and (inner := self.readings(text[1:-1])):
            return inner
        rivals = [*self.opened(text), *self.listed(text), *self.scaled(text), *(self.split(text) or self.tight(text))]
        return [*dict.fromkeys(rivals)][:MOST_READINGS] or [*filter(None, [self.other(text)])]

    def joined(self, sign: str, left: str, right: str) -> list[Node]:
        """To add a percentage to anything else is to add that share of it."""
        seconds = self.readings(right)
        if sign in "+-" and is_percentage(right) and not is_percentage(left):
            sign, seconds = "*", [ONE.then(sign, each) for each in seconds]
        join = JOINS.get(sign, lambda a, b: a.then(sign, b))
        return [join(a, b) for b in seconds for a in self.readings(left)]

    def split(self, text: str) -> list[Node]:
        """At the last of the loosest signs that has something on both sides."""
        for tier in self.own["between"]:
            cuts = [(found.span(), sign) for sign, words in tier.items() for found in pattern(words).finditer(text)]
            for (start, end), sign in sorted(cuts, reverse=True):
                if found := self.joined(sign, text[:start], text[end:]):
                    return found
        return []

    def tight(self, text: str) -> list[Node]:
        if found := pattern(self.own["negative"]).fullmatch(text):
            return list(map(negated, self.readings(found[1])))
        cuts = [(text[: each.start()], text[each.end() :]) for each in pattern(self.own["power"]).finditer(text)][:1]
        forms = ((pattern(form).fullmatch(text), power) for power, form in self.own["powers"].items())
        for base, power in [*cuts, *((found[1] or found[2], power) for found, power in forms if found)]:
            if re.fullmatch(r"-?[0-9]{1,2}", power := power.strip()) and 0 < abs(int(power)) <= HIGHEST_POWER:
                raised = [reduce(JOINS["of"], [each] * abs(int(power))) for each in self.readings(base)]
                return [ONE.then("/", each) if int(power) < 0 else each for each in raised if is_small(each)]
        return []

    def opened(self, text: str) -> Iterator[Node]:
        for sign, form in self.own["before"]:
            if found := pattern(form).fullmatch(text):
                yield from self.joined(sign, found["a"], found["b"])

    def listed(self, text: str) -> Iterator[Node]:
        found = pattern(self.own["lists"]).fullmatch(text)
        if found and len(items := pattern(self.own["between_items"]).split(found["items"])) > 1:
            for each in islice(product(*map(self.readings, items)), MOST_READINGS):
                total = reduce(lambda a, b: a.then("+", b), each)
                yield total.then("/", literal(Fraction(len(items)))) if found["mean"] else total

    def scaled(self, text: str) -> Iterator[Node]:
        """Half of, twice."""
        first = next(amounts(text), None)
        if first and first.sort in ("part", "times") and not text[: first.start].strip():
            found = pattern(self.own["scaling"]).fullmatch(text, first.end)
            is_signed = found and pattern(self.own["negative"]).match(found[1])
            yield from self.joined("*", text[: first.end], found[1]) if found and not is_signed else ()


def negated(node: Node) -> Node:
    return literal(-Fraction(node.word)) if node.op == "number" else literal(Fraction(0)).then("-", node)


def is_small(node: Node) -> bool:
    """A power of a power is written out, and so grows fast."""
    return not any(islice(node.walk(), 100 * HIGHEST_POWER, None))
