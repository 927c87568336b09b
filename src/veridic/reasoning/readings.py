"""A reading: a question's phrases, each tied to things and relations by the words that license it.

Every proposer hands in this same kind of tree. Its cost, which orders the accepted readings, is the host's to work out.
"""

from collections.abc import Iterator

from msgspec import Struct

from veridic.facts.view import Role
from veridic.language.entries import Entry, Path, end_of
from veridic.language.marks import Mark
from veridic.reasoning.phrases import Link, Phrase, Test

Cite = tuple[Mark, Entry]
"""Some words, and the entry by which they license a hop."""


class Step(Struct, frozen=True):
    """Hops that lead away from the root, with the words that license them. With no words they are unspoken."""

    path: Path
    cites: tuple[Cite, ...] = ()

    @property
    def start(self) -> Role:
        return self.path[0]

    @property
    def end(self) -> Role:
        return end_of(self.path)


class Use(Struct, frozen=True):
    """What a noun does that words no hop: it names a class, it names the role in a relation, or it only describes."""

    noun: Mark
    class_: str = ""
    role: Entry | None = None
    kinds: tuple[str, ...] = ()
    narrows_wording: bool = False
    """The noun does word a hop, and says what its end must be too: "birth city"."""
    narrow: bool = False
    """It describes only some of the things that could stand here, so it may be said of one and never of a list."""
    value: Mark | None = None
    """The stored name that it is, by which the facts can check it: a genre, an occupation, a place."""

    @property
    def describes(self) -> bool:
        return not (self.class_ or self.role or self.noun.value.defined)


class Branch(Struct, frozen=True, eq=False):
    link: Link
    steps: tuple[Step, ...]
    """None at all where both ends stand for the same thing."""
    part: "Part"

    @property
    def path(self) -> Path:
        steps = self.steps
        return steps[0].path if len(steps) == 1 else tuple(hop for step in steps for hop in step.path)


class Bound(Struct, frozen=True, eq=False):
    test: Test
    part: "Part"
    twin: bool
    """The other side is a thing, whose value is found by the same hops as this part's."""


class Part(Struct, frozen=True, eq=False):
    phrase: Phrase
    roles: tuple[Role, ...]
    """Those that the hops beside it require of it."""
    things: tuple[int, ...] = ()
    """What its name could mean. Several are namesakes."""
    uses: tuple[Use, ...] = ()
    branches: tuple[Branch, ...] = ()
    options: tuple["Part", ...] = ()
    bounds: tuple[Bound, ...] = ()
    cost: int = 0

    @property
    def inner(self) -> list["Part"]:
        return [*(branch.part for branch in self.branches), *self.options, *(bound.part for bound in self.bounds)]

    def walk(self) -> Iterator["Part"]:
        yield self
        for part in self.inner if self.branches or self.options or self.bounds else ():
            yield from part.walk()


class Reading(Struct, frozen=True, eq=False):
    root: Part
    whether: bool = False
