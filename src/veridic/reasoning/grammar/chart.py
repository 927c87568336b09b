"""The chart: each rule's results at each position are worked out once, and only the plainest few are kept."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from itertools import islice
from typing import Any, Concatenate, ParamSpec, TypeVar

from veridic.language.marks import Mark, Question
from veridic.reasoning.effort import PHRASE, READING, WORD, Effort
from veridic.reasoning.phrases import Phrase

Parse = tuple[int, Phrase]
"""Where a phrase ends, and the phrase."""
Parses = Iterator[tuple[int, Phrase | None]]
Gap = str | None
"""Asks for phrases with a gap for a fronted phrase: "" for a plain one, else the preposition fronted with it."""
Arguments = ParamSpec("Arguments")
Rule = TypeVar("Rule")

AUXILIARIES = ("be", "do", "have")
KEPT = 16
"""For each rule, start and end."""
COMPUTING = ("aggregate", "how_many", "how_much", "top", "bottom", "superlative", "most", "adjective", "afterthought")


class Chart:
    def __init__(self, question: Question, strain: int, effort: Effort, topic: Phrase | None = None) -> None:
        """Phrases with more than this `strain` are dropped. The `topic` is what "it" stands for."""
        self.question, self.strain, self.topic = question, strain, topic
        self.computes = bool(question.all(*COMPUTING))
        """The question asks for a figure or a ranking, which "by" or "per" could then split into groups."""
        self.ordered = bool(question.all("in_order", "next_to"))
        """It may speak of the order of the rows."""
        self.has_quantities, self.has_possessives = bool(question.all("quantity")), bool(question.all("poss"))
        self.size, self.pause = len(question.tokens), question.pause
        self.results: dict[tuple[Any, ...], list[Parse]] = {}
        self.spend = effort.spend
        self.spend(WORD * self.size)
        self.marks = list(question.marks)
        self.ends = {self.size}
        """The positions after which there is nothing but filler."""
        for filler in sorted(question.all("filler", "ever", "single"), key=lambda mark: -mark.start):
            at, after = filler.start, self.marks[filler.end]
            self.marks[at] = after | {tag: marks + after.get(tag, []) for tag, marks in self.marks[at].items()}
            self.ends.update([at] * (filler.end in self.ends))

    def at(self, position: int, tag: str) -> Sequence[Mark]:
        """The marks that begin here, or after words that are mere filler."""
        return self.marks[position].get(tag, ())

    def begins(self, position: int, *tags: str) -> bool:
        return not self.marks[position].keys().isdisjoint(tags)

    def prep(self, position: int, *meanings: str) -> list[Mark]:
        return [mark for mark in self.at(position, "prep") if mark.value in meanings]

    def past(self, position: int, *tags: str) -> list[int]:
        """This position, and the one after each optional word here."""
        here = self.marks[position]
        if here.keys().isdisjoint(tags):
            return [position]
        return [position, *(mark.end for tag in tags for mark in here.get(tag, ()))]

    def any_of(self, position: int, *tags: str) -> Sequence[Mark]:
        """As `at`, for several tags in their order."""
        here = self.marks[position]
        return () if here.keys().isdisjoint(tags) else [mark for tag in tags for mark in here.get(tag, ())]


def rule(
    function: Callable[Concatenate[Chart, Arguments], Parses],
) -> Callable[Concatenate[Chart, Arguments], list[Parse]]:
    """Its results are worked out once for each position and gap, and only the plainest are kept."""

    @wraps(function)
    def remembered(chart: Chart, /, *arguments: Arguments.args, **keywords: Arguments.kwargs) -> list[Parse]:
        key = (function, arguments)
        found = chart.results.get(key)
        if found is None:
            found = chart.results[key] = plainest(chart, function(chart, *arguments, **keywords))
        return found

    return remembered


def by_first_tags(*rules: tuple[str, Rule]) -> list[tuple[frozenset[str], Rule]]:
    """Each rule with the tags that it can begin with. It is tried only where one of them stands."""
    return [(frozenset(tags.split()), each) for tags, each in rules]


def plainest(chart: Chart, parses: Iterable[tuple[int, Phrase | None]]) -> list[Parse]:
    """Those within the strain. No more are drawn than any reading could pay for."""
    found, tried = [], 1
    for end, phrase in islice(parses, READING):
        tried += 1
        if phrase is not None and phrase.strain <= chart.strain:
            found.append((end, phrase))
    chart.spend(PHRASE * tried)
    if len(found) <= KEPT:
        return found
    ending: dict[tuple[int, bool], list[Parse]] = {}
    for parse in sorted(found, key=lambda parse: parse[1].strain):
        ending.setdefault((parse[0], parse[1].has_gap), []).append(parse)
    return [parse for alike in ending.values() for parse in alike[:KEPT]]


def grown(chart: Chart, seeds: Iterable[Parse], grow: Callable[[int, Phrase], Parses]) -> Iterator[Parse]:
    """The seeds, and all that growing them again and again gives."""
    latest = list(seeds)
    while latest:
        yield from latest
        latest = plainest(chart, (longer for end, phrase in latest for longer in grow(end, phrase)))
