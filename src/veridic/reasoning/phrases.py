"""A question's shape: phrases that each stand for some things or values, and the links that words make between them."""

from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from veridic.language.marks import Mark

HEAD, OWNER, MODIFIER, IS, SAME, MEASURE, BARE, GROUP = "head", "'s", "+", "is", "same", "measure", "bare", "group"
CELL = "cell"
"""Slots, besides agent, patient, subject and the prepositions.

In "Ada's boss" and "Ada boss", Ada is the OWNER or MODIFIER of the HEAD. IS joins "genre" to X in "what genre is X".
SAME says that two phrases stand for one thing. MEASURE is what an adjective gives. BARE is the object of a passive.
A CELL is the value that the HEAD, a row, has in a column.
"""


class Link(Struct, frozen=True, eq=False):
    phrase: "Phrase"
    near: str
    """The slot of the phrase that has this link."""
    far: str
    word: Mark | None = None
    """The verb or adjective."""
    marks: tuple[Mark, ...] = ()
    """The preposition, and any operator word."""
    passive: bool = False
    aside: bool = False
    """A further phrase of a clause, which may have nothing to do with its verb."""
    claimed: bool = False
    """What a yes-or-no question asks about."""
    loose: bool = False
    """Made between mentions, where no word order shows it."""

    def mark(self, *tags: str) -> Mark | None:
        for mark in self.marks:
            if mark.tag in tags:
                return mark
        return None

    @property
    def negated(self) -> bool:
        return self.mark("not", "no", "without", "except", "blank") is not None


class Test(Struct, frozen=True, eq=False):
    """A comparison with a quantity, with another phrase's value, or with what the same link gives for another thing."""

    op: str
    other: "Phrase"
    marks: tuple[Mark, ...] = ()


class Phrase(Struct, frozen=True, eq=False):
    head: int = -1
    """Where its head word stands, if it has one."""
    name: Mark | None = None
    """A name, or a quantity."""
    nouns: tuple[Mark, ...] = ()
    about: tuple[Mark, ...] = ()
    """Nouns that describe the owner: "film" in "film genre"."""
    words: tuple[Mark, ...] = ()
    """Determiners and operator words."""
    links: tuple[Link, ...] = ()
    options: tuple["Phrase", ...] = ()
    """Phrases joined by the "and" or "or" among its words."""
    tests: tuple[Test, ...] = ()
    extreme: str = ""
    """"high" or "low": this value, or the number of these, ranks the phrase that it is linked from."""
    gap: bool = False
    """It stands where a fronted phrase belongs."""
    has_gap: bool = False
    asks: bool = False
    """It is, or holds, the question phrase."""
    strain: int = 0
    """How far it, with all that it holds, departs from the plainest English."""

    def word(self, *tags: str) -> Mark | None:
        for mark in self.words:
            if mark.tag in tags:
                return mark
        return None

    @property
    def ask(self) -> Mark | None:
        return self.word(*ASKING) if self.asks else None

    @property
    def plural(self) -> bool:
        return bool(self.nouns) and self.nouns[0].value.form == "plural"

    @property
    def bare(self) -> bool:
        return not (self.name or self.links or self.options or self.tests or self.extreme)

    def saying(self, *words: Mark) -> "Phrase":
        return replace(self, words=self.words + words, asks=self.asks or any(word.tag in ASKING for word in words))

    def strained(self, more: int = 1) -> "Phrase":
        return replace(self, strain=self.strain + more) if more else self

    def holding(self, other: "Phrase", strain: int, links: tuple[Link, ...], tests: tuple[Test, ...]) -> "Phrase":
        strain += self.strain + other.strain
        has_gap, asks = self.has_gap or other.has_gap, self.asks or other.asks
        return replace(self, links=links, tests=tests, has_gap=has_gap, asks=asks, strain=strain)

    def linked(self, link: Link, strain: int = 0) -> "Phrase":
        return self.holding(link.phrase, strain, (*self.links, link), self.tests)

    def tested(self, test: Test, strain: int = 0) -> "Phrase":
        return self.holding(test.other, strain, self.links, (*self.tests, test))

    def walk(self) -> Iterator["Phrase"]:
        yield self
        for inner in (*(link.phrase for link in self.links), *self.options, *(test.other for test in self.tests)):
            yield from inner.walk()


ASKING = ("wh", "which", "how_many", "how_much", "how")
KIND_OF = "kind of"
"""What the empty word stands for in "what type of sport"."""
NOTHING = Phrase()
GAP = Phrase(gap=True, has_gap=True)


def merged(one: Phrase, other: Phrase, strain: int = 0) -> Phrase | None:
    """The phrase for what both stand for, or None where they cannot be said of one thing."""
    named = [phrase for phrase in (one, other) if phrase.name or phrase.options]
    if (
        len(named) == 2
        or (one.extreme and other.extreme)
        or (one.asks and other.asks)
        or (one.has_gap and other.has_gap)
    ):
        return None
    return Phrase(
        other.head if one.head < 0 or (other.nouns and not one.nouns and not one.name) else one.head,
        one.name or other.name,
        one.nouns + other.nouns,
        one.about + other.about,
        one.words + other.words,
        one.links + other.links,
        one.options or other.options,
        one.tests + other.tests,
        one.extreme or other.extreme,
        one.gap or other.gap,
        one.has_gap or other.has_gap,
        one.asks or other.asks,
        one.strain + other.strain + strain,
    )


def rerooted(root: Phrase, holds: Callable[[Phrase], bool], is_it: Callable[[Phrase], bool]) -> Phrase | None:
    """The same tree, hung from the phrase that `is_it`. Each link on the way to it is turned round."""
    whole, above = root, list[Link]()
    while not is_it(root):
        link = next((link for link in root.links if holds(link.phrase)), None)
        if link is None or (link.negated and above):
            return None
        rest = replace(
            root,
            links=(*above, *(each for each in root.links if each is not link)),
            has_gap=False,
            asks=False,
        )
        twin = next((test for test in link.phrase.tests if test.op == SAME and holds(test.other)), None)
        if twin:  # "X acted with whom" is "who acted with X"
            rest, fellow = without_fellowship(rest)
            shared = replace(link.phrase, tests=(replace(twin, other=rest),), has_gap=False, asks=False)
            root, above = merged(twin.other, fellow) or twin.other, [replace(link, phrase=shared)]
        else:
            root, above = link.phrase, [replace(link, phrase=rest, near=link.far, far=link.near)]
    return replace(root, links=(*above, *root.links), strain=whole.strain, asks=whole.asks)


def without_fellowship(phrase: Phrase) -> tuple[Phrase, Phrase]:
    """The phrase without its "co-author", and that alone, since it holds of the other one as well."""
    co = phrase.word("co")
    if co is None:
        return phrase, NOTHING
    nouns = tuple(noun for noun in phrase.nouns if noun.start == co.end)
    rest = replace(
        phrase,
        nouns=tuple(noun for noun in phrase.nouns if noun not in nouns),
        words=tuple(word for word in phrase.words if word is not co),
    )
    return rest, Phrase(nouns=nouns, words=(co,))


def filled(filler: Phrase, clause: Phrase, strain: int = 0) -> Phrase | None:
    """The filler, with all that the clause says of its gap."""
    at_gap = rerooted(clause, lambda phrase: phrase.has_gap, lambda phrase: phrase.gap)
    return at_gap and merged(filler, replace(at_gap, gap=False, has_gap=False), strain)
