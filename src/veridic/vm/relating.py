"""What one thing is to another: by a fact that says so, or else by rules that shorten the paths between them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from msgspec import Struct

from veridic.facts.indexing import Charge, positions
from veridic.facts.relations import Relation
from veridic.facts.values import ALL, Index, Kind, terms
from veridic.facts.view import View
from veridic.vm.bags import Bag, Support
from veridic.vm.refusals import Reason, Refused

LONGEST, DETOUR = 12, 2
"""A path has at most so many hops, and at most so many more than the shortest."""
EDGE_COST = 50
"""Paths are walked one edge at a time, which takes as long as so many rows do."""
RULE = re.compile(r"(.+) \+ (.+) = (.+)")

Pair = tuple[str, str]
Rules = Mapping[Pair, str]
"""The first hop and then the second give a relation. A hop against its relation has `^` before it."""
Chain = tuple[str, ...]


class Edge(Struct, frozen=True):
    hop: str
    end: int
    relation: Relation
    fact: int


def written(pair: Pair, gives: str) -> str:
    return f"{pair[0]} + {pair[1]} = {gives}"


def read_rules(texts: Sequence[str]) -> Rules | None:
    """None where one is no rule, or two are for the same hops."""
    rules = {(found[1], found[2]): found[3] for text in texts if (found := RULE.fullmatch(text))}
    return rules if len(rules) == len(texts) else None


def reductions(chain: Chain, rules: Rules) -> dict[tuple[int, int], dict[str, set[Pair]]]:
    """What each stretch of the chain comes to under any bracketing, with the rules that take it there."""
    chart = {(at, at + 1): {hop: set[Pair]()} for at, hop in enumerate(chain)}
    for start, end in ((at, at + size) for size in range(2, len(chain) + 1) for at in range(len(chain) - size + 1)):
        found = chart[start, end] = {}
        for cut in range(start + 1, end):
            for first, before in chart[start, cut].items():
                for second, after in chart[cut, end].items():
                    if gives := rules.get((first, second)):
                        found.setdefault(gives, {*before, *after, (first, second)})
    return chart


class Paths:
    """The paths between things that use only the given hops, and visit no thing twice."""

    def __init__(self, view: View, hops: Collection[str], charge: Charge) -> None:
        self.view, self.hops, self.charge = view, hops, charge
        self.edges = cache(self.find_edges)

    def find_edges(self, term: int) -> list[Edge]:
        edges = []
        for name, inverse in sorted(self.view.roles(term)):
            relation, hop = self.view.relations[name], "^" * inverse + name
            if hop in self.hops and relation.kind.is_term:
                found = relation.follow(terms([term]), inverse, self.charge)
                self.charge(EDGE_COST * len(found.values))
                facts = positions(found.facts, len(found.values)).tolist()
                edges += [
                    Edge(hop, end, relation, at) for end, at in zip(found.values.data.tolist(), facts, strict=True)
                ]
        return edges

    def distance(self, start: int, goal: int) -> int | None:
        seen = edge = {start}
        for steps in range(1, LONGEST + 1):
            edge = {each.end for term in edge for each in self.edges(term)} - seen
            if goal in edge:
                return steps
            seen = seen | edge
        return None

    def between(self, start: int, goal: int, detour: int = DETOUR) -> Iterator[tuple[Edge, ...]]:
        shortest = self.distance(start, goal)
        waiting: list[tuple[Edge, ...]] = [()] if shortest else []
        while waiting:
            path = waiting.pop()
            visited = {start, *(each.end for each in path)}
            for edge in self.edges(path[-1].end if path else start):
                self.charge(EDGE_COST)
                if edge.end == goal:
                    yield (*path, edge)
                elif edge.end not in visited and len(path) + 1 < min(LONGEST, (shortest or 0) + detour):
                    waiting.append((*path, edge))


class Kinship(Struct, frozen=True):
    relations: list[str]
    edges: list[Edge]
    rules: set[Pair]
    """Those that were used."""


def kinship(thing: int, other: int, rules: Rules, view: View, charge: Charge) -> Kinship:
    """What the thing is to the other. Raises `Refused` where two paths, or two bracketings, disagree."""
    stated = [edge for edge in Paths(view, view.relations, charge).edges(other) if edge.end == thing]
    if stated:
        return Kinship([edge.hop for edge in stated], stated, set())
    found: dict[str, Kinship] = {}
    for path in Paths(view, {hop for pair in rules for hop in pair}, charge).between(other, thing):
        charge(len(path) ** 3)
        for gives, used in reductions(tuple(edge.hop for edge in path), rules)[0, len(path)].items():
            if gives not in found or len(path) < len(found[gives].edges):
                found[gives] = Kinship([gives], list(path), used)
    if len(found) > 1:
        raise Refused(Reason.AMBIGUOUS_READING, f"The rules lead to {' and to '.join(sorted(found))}.")
    return next(iter(found.values()), Kinship([], [], set()))


def related(things: Bag, others: Bag, rules: Rules, view: View, charge: Charge) -> Bag:
    if max(len(things), len(others)) > 1 or things.owners is not None or others.owners is not None:
        raise Refused(Reason.TYPE_MISMATCH, "`related_to` needs one thing on each side.")
    if not (len(things) and len(others)):
        return Bag(terms([], Kind.TEXT), void=True)
    found = kinship(int(things.values.data[0]), int(others.values.data[0]), rules, view, charge)

    def why(chosen: Index) -> Iterator[Support]:
        yield from (*others.why(ALL), *things.why(ALL))
        yield from ((edge.relation, np.array([edge.fact])) for edge in found.edges)

    return Bag(terms(list(map(view.terms.intern, found.relations)), Kind.TEXT), why=why)
