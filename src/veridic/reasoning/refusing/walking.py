"""Suggestions over triples: chains of facts from a named thing, ranked by how well they go with the question's words.

They follow the edges that exist, which a reading never may. That is why they are only ever offered.
"""

from collections.abc import Iterator
from functools import cache
from heapq import nlargest

from veridic.facts.indexing import factorized
from veridic.facts.values import Values, terms
from veridic.language.entries import Path, end_of
from veridic.language.forms import Rank
from veridic.language.marks import WORDINGS, Mark, Question
from veridic.language.sorts import Sorts
from veridic.reasoning.refusing.likeness import Likeness
from veridic.vm.syntax import Node, thing

LONGEST, BEAM, WIDEST, STARTS = 4, 10, 16, 3
HOP, BACKWARDS, ASKED = 0.3, 0.3, 1.0
"""What each hop costs, what one against its relation's direction costs besides, and what the right end is worth."""
WORDED = {Rank.LABEL: 1.0, Rank.SYNONYM: 1.0, Rank.ALIAS: 0.8, Rank.LOOSE: 0.7}
ALIKE = 0.7
Affinity = dict[str, float]


def chains(question: Question, sorts: Sorts, likeness: Likeness) -> Iterator[Node]:
    """The best first."""
    scored = [found for start in starts(question) for found in Walk(question, start, sorts, likeness).chains()]
    yield from (program for _, program in sorted(scored, key=lambda pair: -pair[0]))


def starts(question: Question) -> list[Mark]:
    """Capitals and length make a name the likelier topic."""

    def merit(mark: Mark) -> tuple[int, bool, int]:
        stressed = question.stressed.intersection(range(mark.start, mark.end))
        return len(stressed), not mark.value.plain, mark.end - mark.start

    found: list[Mark] = []
    for mark in sorted(question.all("name"), key=merit, reverse=True):
        if not (found and mark.value.plain) and not any(
            mark.start < each.end and each.start < mark.end for each in found
        ):
            found.append(mark)
    return found[:STARTS]


class Walk:
    def __init__(self, question: Question, start: Mark, sorts: Sorts, likeness: Likeness) -> None:
        self.view, self.sorts, self.start = sorts.view, sorts, start
        others = set(range(len(question.tokens))) - {*range(start.start, start.end)} - question.function_words
        words = {at: likeness.of(question.tokens[at].word) for at in sorted(others - question.operator_words)}
        self.affinities = {at: {name: ALIKE * near for name, near in each.items()} for at, each in words.items()}
        """How well each word goes with each relation."""
        for mark in (mark for mark in question.all(*WORDINGS) if mark.start in words and mark.end - 1 in others):
            for entry in mark.value.entries:
                own, name = self.affinities[mark.start], entry.path[-1][0]
                own[name] = max(own.get(name, 0), WORDED[entry.rank])
        self.kinds, self.best_words = asked_kinds(question), cache(self.find_best_words)

    def find_best_words(self, relation: str) -> list[tuple[float, int]]:
        """No path has more hops than this, so no other word would be taken."""
        return nlargest(LONGEST, ((each.get(relation, 0), at) for at, each in self.affinities.items()))

    def explained(self, path: Path) -> float:
        """Each hop takes the word that suits it best, and no word serves two."""
        pairs = ((weight, at, hop) for hop, (name, _) in enumerate(path) for weight, at in self.best_words(name))
        total, words, hops = 0.0, set[int](), set[int]()
        for weight, at, hop in sorted(pairs, reverse=True):
            if at not in words and hop not in hops:
                total, words, hops = total + weight, words | {at}, hops | {hop}
        return total - HOP * len(path) - BACKWARDS * sum(inverse for _, inverse in path)

    def ends_as_asked(self, path: Path) -> bool:
        first: Affinity = next(iter(self.affinities.values()), {})
        named = first.get(path[-1][0], 0) >= ALIKE and not path[-1][1]
        return named or any(self.sorts.usually(end_of(path), kind) for kind in self.kinds)

    def chains(self) -> Iterator[tuple[float, Node]]:
        named = [term for term in self.start.value.things if not self.view.table_of(term)][:STARTS]
        beam: list[tuple[Path, Node, Values]] = [((), thing(self.view.key(term)), terms([term])) for term in named]
        for _ in range(LONGEST):
            longer = [
                (self.explained((*path, hop)), (*path, hop), node, ends)
                for path, node, ends in beam
                for hop in self.onward(path, ends)
            ]
            beam = []
            for score, path, node, ends in sorted(longer, key=lambda each: -each[0])[:BEAM]:
                reached = self.view.relations[path[-1][0]].follow(ends, path[-1][1]).values
                yield score + ASKED * self.ends_as_asked(path) + self.start.end - self.start.start, node.hop(*path[-1])
                if reached.kind.is_term:
                    beam.append((path, node.hop(*path[-1]), terms(factorized(reached.data)[0][:WIDEST])))

    def onward(self, path: Path, ends: Values) -> list[tuple[str, bool]]:
        roles = {role for _, role in self.view.roles_of(ends.data) if not self.view.relations[role[0]].owner}
        return sorted(roles - {end_of(path)} if path and not self.sorts.is_personal(path[-1:]) else roles)


def asked_kinds(question: Question) -> tuple[str, ...]:
    for word in question.all("which", "wh")[:2]:
        nouns = question.marks[word.end].get("noun", ()) if word.tag == "which" else ()
        if kinds := tuple(kind for noun in nouns for kind in noun.value.kinds) or (word.value,) * (
            word.value not in ("", "thing")
        ):
            return kinds
    return ()
