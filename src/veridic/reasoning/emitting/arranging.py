"""Readings of a question whose word order the grammar cannot follow: its wordings as one chain, in every order.

One of these holds only where the types allow no other, and where `ordering` finds nothing against it.
"""

from collections.abc import Iterator
from itertools import combinations

from msgspec.structs import replace

from veridic.language.forms import Rank
from veridic.language.marks import Mark, Question
from veridic.language.sorts import Sorts
from veridic.reasoning.compiling.answers import Compiled
from veridic.reasoning.disposer import dispose
from veridic.reasoning.effort import PART, Effort
from veridic.reasoning.emitting.ordering import ASKING
from veridic.reasoning.grounding.grounder import Grounder
from veridic.reasoning.grounding.places import to_wider_place
from veridic.reasoning.phrases import HEAD, Link, Phrase
from veridic.reasoning.preferences import cost
from veridic.reasoning.reader import Reader, Verdict
from veridic.reasoning.readings import Part, Reading

JOINING = ("prep", "poss", "whose")
MOST_WORDINGS, MOST_NOUNS = 5, 2
LEEWAYS = (0, 1)
Marks = tuple[Mark, ...]


def arranged(question: Question, reader: Reader) -> list[Verdict]:
    """The disposer's verdict on each of the plainest. Raises `Refused` where there are too many."""
    question, effort, verdicts = question.narrowed(strictly=True), Effort(), list[Verdict]()
    roots = [root for marks in cuttings(question, 0, (), effort) for root in Chains(question, marks, effort).roots()]
    for leeway in LEEWAYS:
        grounder = Grounder(question, reader.ways, leeway, True, effort)
        readings = (Reading(part) for root in roots for part in grounder.parts(root) if is_worded(part, reader.sorts))
        verdicts = [Verdict(each, cost(each), dispose(question, each, reader.bridges)) for each in readings]
        if accepted(verdicts):
            break
    return verdicts


def is_worded(root: Part, sorts: Sorts) -> bool:
    """Each hop has a word of its own that names no class, but for that from a place to a wider one."""
    branches = [branch for part in root.walk() for branch in part.branches]
    steps = [step for branch in branches for step in branch.steps if step.cites or not to_wider_place(branch, sorts)]
    words = [
        {
            mark
            for mark, entry in step.cites
            if entry.form.frame != "prep" and not (mark.value.classes and entry.rank > Rank.LABEL)
        }
        for step in steps
    ]
    return all(words) and sum(map(len, words)) == len(set().union(*words))


def accepted(verdicts: list[Verdict]) -> list[Compiled]:
    return list({each.judged.program: each.judged for each in verdicts if isinstance(each.judged, Compiled)}.values())


def cuttings(question: Question, at: int, marks: Marks, effort: Effort) -> Iterator[Marks]:
    """Each way to take the question as one name, one question word, a few wordings, and words that only join them."""
    effort.spend(1)
    tags = [mark.tag for mark in marks]
    counts = tags.count("name"), sum(map(tags.count, ASKING))
    if max(counts) > 1 or tags.count("noun") + tags.count("verb") > MOST_WORDINGS:
        return
    if at == len(question.tokens):
        yield from [marks] * (counts == (1, 1))
        return
    here = question.marks[at]
    small = at in question.function_words
    for mark in (mark for tag in ("name", *ASKING, *JOINING, "noun", "verb") for mark in here.get(tag, ())):
        if mark.tag != "verb" or mark.value.entries:
            yield from cuttings(question, mark.end, (*marks, mark), effort)
    if small and ("that" not in here or counts[1]):
        yield from cuttings(question, at + 1, marks, effort)


class Chains:
    def __init__(self, question: Question, marks: Marks, effort: Effort) -> None:
        def tagged(*tags: str) -> Marks:
            return tuple(mark for mark in marks if mark.tag in tags)

        self.effort, self.joints, self.verbs = effort, tagged(*JOINING), tagged("verb")
        (self.name,), (self.asking,) = tagged("name"), tagged(*ASKING)
        self.asked = tuple(noun for noun in tagged("noun") if noun.start == self.asking.end and self.asking.tag != "wh")
        self.nouns = tuple(noun for noun in tagged("noun") if noun not in self.asked)
        self.preps = {mark.value for mark in tagged("prep")}
        self.idle = question.language.sets["idle_preps"]

    def roots(self) -> Iterator[Phrase]:
        for nouns in few_of(self.nouns) if self.asked or self.asking.tag == "wh" else ():
            yield from self.grown(Phrase(name=self.name, nouns=nouns), without(self.nouns, nouns), self.verbs, set())

    def grown(self, inner: Phrase, nouns: Marks, verbs: Marks, slots: set[str]) -> Iterator[Phrase]:
        """`slots` are those that its verbs have taken so far. A preposition that says more must be one of them."""
        for verb in (None, *verbs):
            left = without(verbs, (verb,))
            for near, far in self.slots(verb):
                link, taken = Link(inner, near, far, verb), slots | {near, far}
                self.effort.spend(PART)
                if not left and len(nouns) + len(self.asked) <= MOST_NOUNS and self.preps <= self.idle | taken:
                    last = replace(link, marks=self.joints)
                    yield Phrase(nouns=self.asked + nouns, links=(last,)).saying(self.asking)
                for own in few_of(nouns):
                    if verb or own:
                        yield from self.grown(Phrase(nouns=own, links=(link,)), without(nouns, own), left, taken)

    def slots(self, verb: Mark | None) -> list[tuple[str, str]]:
        own = dict.fromkeys(entry.form.slots for entry in verb.value.entries) if verb else [(HEAD, "of")]
        return [pair for first, second in own for pair in ((first, second), (second, first))]


def without(marks: Marks, others: tuple[Mark | None, ...]) -> Marks:
    return tuple(mark for mark in marks if mark not in others)


def few_of(nouns: Marks) -> Iterator[Marks]:
    return (own for size in range(MOST_NOUNS + 1) for own in combinations(nouns, size))
