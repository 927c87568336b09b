"""Rules from examples of how two things are related. A rule needs two supports, and no counterexample."""

from collections import Counter
from collections.abc import Iterator, Sequence

from veridic.brains.brain import Rule
from veridic.facts.view import View
from veridic.learning.attempts import LEAST_SUPPORT
from veridic.vm.manifest import Budget
from veridic.vm.refusals import Refused
from veridic.vm.relating import Chain, Pair, Paths, Rules, read_rules, reductions, written

ROWS = 200_000
Case = tuple[Chain, str]
"""The hops from one thing to another, and what the second is to the first."""


def chains_between(thing: int, other: int, view: View) -> set[Chain]:
    """The shortest chains of hops between two things. Backward hops are tried only if there is no forward chain."""
    forwards = [name for name, relation in view.relations.items() if relation not in view.naming]
    for hops in (forwards, [*forwards, *(f"^{name}" for name in forwards)]):
        try:
            paths = Paths(view, set(hops), Budget(ROWS).charge).between(other, thing, detour=0)
            if found := {tuple(edge.hop for edge in path) for path in paths}:
                return found
        except Refused:
            break
    return set()


def rules(cases: Sequence[Case]) -> tuple[Rule, ...]:
    """Short chains give rules, which shorten longer chains until those give rules too."""
    counted, known, tried = Counter(cases), dict[Pair, str](), dict[Pair, Rule]()
    while fresh := [rule for rule in proposed(counted, known) if (rule.first, rule.second) not in tried]:
        tried |= {(rule.first, rule.second): rule for rule in fresh}
        known |= {(rule.first, rule.second): rule.gives for rule in fresh}
        while worst := most_blamed(counted, known):
            del known[worst]
    for pair in sorted(tried.keys() - known, key=lambda pair: (-tried[pair].supports, pair)):
        if not most_blamed(counted, trial := known | {pair: tried[pair].gives}):  # another was to blame after all
            known = trial
    return tuple(tried[pair] for pair in sorted(known))


def proposed(cases: Counter[Case], known: Rules) -> Iterator[Rule]:
    """Each two hops that whole chains come down to, where their examples all say the same."""
    votes: dict[Pair, Counter[str]] = {}
    for (chain, gives), times in cases.items():
        chart, size = reductions(chain, known), len(chain)
        for pair in {(a, b) for cut in range(1, size) for a in chart[0, cut] for b in chart[cut, size]}:
            votes.setdefault(pair, Counter())[gives] += times
    for pair, said in sorted(votes.items()):
        gives, *rivals = said
        if said.total() >= LEAST_SUPPORT and not rivals and read_rules([written(pair, gives)]) == {pair: gives}:
            yield Rule(*pair, gives, said.total())


def most_blamed(cases: Counter[Case], known: Rules) -> Pair | None:
    """Of the rules that lead some example astray, the one that does so most often for the good that it does."""
    good, bad = Counter[Pair](), Counter[Pair]()
    for (chain, gold), times in cases.items():
        for gives, used in reductions(chain, known)[0, len(chain)].items():
            (good if gives == gold else bad).update(dict.fromkeys(used, times))
    return max(sorted(bad), key=lambda pair: bad[pair] / (bad[pair] + good[pair]), default=None)
