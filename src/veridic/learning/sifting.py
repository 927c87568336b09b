"""Finding the one test, or the two, that keep just the things that examples keep."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from math import lgamma, log, log2

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts import dates
from veridic.facts.indexing import positions
from veridic.facts.lessons import Gap
from veridic.facts.values import Kind, terms
from veridic.facts.view import View
from veridic.learning.thresholds import Stretch, date_cut, literal, most_shared, number_cut
from veridic.vm.printer import show
from veridic.vm.syntax import IT, Node, thing

FITTING, FIRST_TESTS, MOST_VALUES, SAMPLE = 0.75, 4, 60, 16
BITS_A_TEST = 12
"""Of the many tests that are tried, one is likely to fit by luck unless the examples tell so many bits."""


class Sample(Struct, frozen=True):
    """What a question gives without some words, and how many of those it gives with them."""

    members: frozenset[int]
    kept: int
    which: frozenset[int] | None = None
    """The members that are kept, where the example lists them."""

    def is_kept(self, things: set[int]) -> bool:
        return len(things) == self.kept and self.which in (None, things)


class Test(Struct, frozen=True):
    node: Node
    gaps: tuple[Gap, ...] = ()


def gist(test: Test) -> object:
    """The same for two cuts that differ only in where they lie."""
    return test.node if test.node.op in ("=", "!=") else (test.node.args[0], test.node.op[0])


def bits(samples: list[Sample]) -> float:
    """A count tells little. Things that are asked about one by one tell what a list of them would."""

    def of_list(size: int, kept: int) -> float:
        return (lgamma(size + 1) - lgamma(kept + 1) - lgamma(size - kept + 1)) / log(2)

    alone = [each.kept for each in samples if len(each.members) == 1]
    told = (
        log2(1 + 2 * (each.kept + 1) ** 0.5) if each.which is None else of_list(len(each.members), each.kept)
        for each in samples
        if len(each.members) > 1
    )
    return of_list(len(alone), sum(alone)) + sum(told)


class Sieve:
    def __init__(self, samples: list[Sample], view: View) -> None:
        self.samples, self.view = samples, view
        things = terms(sorted({term for each in samples for term in each.members}))
        self.amounts: dict[str, dict[int, Fraction]] = {}
        self.marks: dict[str, dict[str, set[int]]] = {}
        """For each other relation, the things that have each value."""
        for name in sorted({name for _, (name, side) in view.roles_of(things.data[:SAMPLE]) if not side}):
            found = view.relations[name].follow(things)
            values, owners = found.values, things.data[positions(found.sources, len(found.values))].tolist()
            if values.kind is Kind.NUMBER:
                self.amounts[name] = dict(zip(owners, values.fractions(), strict=True))
            elif values.kind is Kind.DATE:
                days = (dates.starts(values.data) // dates.DAY).tolist()
                self.amounts[name] = dict(zip(owners, map(Fraction, days), strict=True))
            else:
                for key, owner in zip(view.keys(values), owners, strict=True):
                    self.marks.setdefault(name, {}).setdefault(key, set()).add(owner)

    def tests(self) -> list[Test]:
        """The tests that fit best. Empty where the examples tell too little, or something else fits as well."""
        told, least = bits(self.samples), max(2, FITTING * len(self.samples))
        found = [(fit, [test]) for fit, test in self.singles(self.samples)] if told >= BITS_A_TEST else []
        if told >= 2 * BITS_A_TEST and max((fit for fit, _ in found), default=0) < len(self.samples):
            found += self.doubles()
        ranked: dict[tuple[int, int, int], dict[frozenset[object], list[Test]]] = {}
        for fit, tests in (each for each in found if each[0] >= least):
            merit = fit, -len(tests), -sum(each.node.op == "!=" for each in tests)
            ranked.setdefault(merit, {}).setdefault(frozenset(map(gist, tests)), tests)
        best, *rivals = ranked[max(ranked)].values() if ranked else [[]]
        return [] if rivals else best

    def singles(self, samples: list[Sample]) -> Iterator[tuple[int, Test]]:
        """Each single test, with how many samples it fits."""
        for name, amounts in self.amounts.items():
            for above in (True, False):
                fit, gap = most_shared([gap for each in samples if (gap := gap_in(each, amounts, above))])
                yield from ((fit, test) for test in self.cut(name, gap, above))
        for name, having in self.marks.items():
            known, fits = set().union(*having.values()), Counter[tuple[str, str]]()
            for key in sorted(having, key=lambda key: (-len(having[key]), key))[:MOST_VALUES]:
                fits["=", key] = sum(each.is_kept(having[key] & each.members) for each in samples)
                fits["!=", key] = sum(each.is_kept((known & each.members) - having[key]) for each in samples)
            yield from ((fit, self.mark(name, op, key)) for (op, key), fit in fits.most_common(2))

    def doubles(self) -> Iterator[tuple[int, list[Test]]]:
        """A test that all the kept things pass, and then one among those that pass it."""
        for passing, first in sorted(self.necessary(), key=lambda each: len(each[0]))[:FIRST_TESTS]:
            narrowed = [replace(each, members=each.members & passing) for each in self.samples]
            yield from ((fit, [first, second]) for fit, second in self.singles(narrowed))

    def necessary(self) -> Iterator[tuple[set[int], Test]]:
        kept = {term for each in self.samples for term in each.which or ()}
        for name, having in self.marks.items() if kept else ():
            yield from ((own, self.mark(name, "=", key)) for key, own in having.items() if kept <= own)
        for name, amounts in (each for each in self.amounts.items() if kept and kept <= each[1].keys()):
            low, high = min(map(amounts.__getitem__, kept)), max(map(amounts.__getitem__, kept))
            below = max((each for each in amounts.values() if each < low), default=None)
            beyond = min((each for each in amounts.values() if each > high), default=None)
            yield from (
                ({t for t in amounts if amounts[t] >= low}, test) for test in self.cut(name, (below, low), True)
            )
            yield from (
                ({t for t in amounts if amounts[t] <= high}, test) for test in self.cut(name, (high, beyond), False)
            )

    def cut(self, name: str, gap: Stretch, above: bool) -> Iterator[Test]:
        (low, high), dated = gap, self.view.relations[name].kind is Kind.DATE
        if low is not None and high is not None and low < high:
            op, point = (date_cut if dated else number_cut)(low, high, above)
            test, ends = Node(op, (IT.hop(name), point)), (show(literal(each, dated)) for each in (low, high))
            yield Test(test, (Gap(show(test), *ends),))

    def mark(self, name: str, op: str, key: str) -> Test:
        value = thing(key) if self.view.relations[name].kind.is_term else Node("boolean", word=key)
        return Test(Node(op, (IT.hop(name), value)))


def gap_in(sample: Sample, amounts: dict[int, Fraction], above: bool) -> Stretch | None:
    """Where a cut must lie for just the kept members to be above it, or below it."""
    ranked = sorted((term for term in sample.members if term in amounts), key=amounts.__getitem__, reverse=above)
    if not sample.is_kept(set(ranked[: sample.kept])):
        return None
    last, first = [None, *map(amounts.get, ranked), None][sample.kept : sample.kept + 2]
    return None if last is not None and last == first else (first, last) if above else (last, first)
