"""What a pronoun or the like may stand for: a thing that was just named or given, a list, or an item of one."""

from functools import cached_property

from msgspec import Struct

from veridic.conversation.context import Context, has, names_in
from veridic.conversation.turns import Focus
from veridic.conversation.words import joined, patterns, place_of, words
from veridic.language.sorts import Fit
from veridic.reasoning.learnt.topics import closest
from veridic.vm.parser import parse
from veridic.vm.results import Result
from veridic.vm.syntax import Node, thing

MOST_LISTS, MOST_MEMBERS, LONGEST_PHRASE = 3, 4, 24


class Referent(Struct, frozen=True):
    words: str
    meant: tuple[Node, ...] = ()
    """The things that a reading of those words must name, where they may have namesakes."""
    sure: bool = True


class Listing(Struct, frozen=True):
    """A list that was given, or what was counted."""

    focus: Focus
    program: Node
    result: Result | None
    """None for a count of nothing."""

    @property
    def members(self) -> set[str]:
        return set(self.result.answers if self.result else ())


class Referents:
    def __init__(self, context: Context) -> None:
        self.context, self.view = context, context.view

    @cached_property
    def given(self) -> list[int]:
        """The things in the last answer."""
        return things_of(self.context.result(self.context.program))

    @cached_property
    def named(self) -> list[int]:
        if self.context.program:
            return self.context.things_in(self.context.program)
        return [term for mark in names_in(self.context.before) for term in closest(mark)]

    @cached_property
    def things(self) -> list[int]:
        """The answer, if that is one thing; and those that the question named."""
        return list(dict.fromkeys([*self.given * (len(self.given) == 1), *self.named]))

    @cached_property
    def lists(self) -> list[Listing]:
        """The newest first."""
        asked = dict.fromkeys([self.context.focus, *self.context.state.lists])
        return list(filter(None, map(self.listing, asked)))[:MOST_LISTS]

    def listing(self, focus: Focus) -> Listing | None:
        if not focus.program:
            return None
        program = parse(focus.program)
        if program.op == "count":
            return Listing(focus, program.args[0], self.context.result(program.args[0]))
        result = self.context.result(program)
        is_list = result and len(result.answers) > 1 and (result.type.columns or result.values.kind.is_term)
        return Listing(focus, program, result) if is_list and program.op != "facts" else None

    def fit(self, term: int, *kinds: str) -> Fit:
        return max(self.context.pipeline.sorts.thing_of_kind(term, kind) for kind in kinds)

    def is_someone(self, term: int) -> bool:
        return self.fit(term, *words("references", "someone")) is Fit.YES

    def of_kind(self, *kinds: str) -> list[int]:
        """The things at hand that are surely of one of these kinds; failing that, those that may be."""
        fits = {term: self.fit(term, *kinds) for term in self.things}
        return [term for term in fits if fits[term] is Fit.YES] or [term for term in fits if fits[term] is not Fit.NO]

    def people(self, pronoun: str) -> list[Referent]:
        """One of a list of people may be meant as well as one who was named, so each is a candidate."""
        programs = set(self.context.program.walk() if self.context.program else ())
        drawn_on = (things_of(each.result) for each in self.lists if each.program in programs and len(self.given) != 1)
        members = next((each for each in drawn_on if any(map(self.is_someone, each[:MOST_MEMBERS]))), [])
        is_few = len(members) <= MOST_MEMBERS
        named = filter(self.has_facts, self.of_kind(*words("references", "someone")))
        found = dict.fromkeys([*named, *members * is_few])
        other = words("references", "male" if pronoun in words("references", "women") else "female")
        return self.each_of([each for each in found if self.gender(each) not in other], is_few)

    def has_facts(self, term: int) -> bool:
        """Whether it is surely someone, or the subject of a fact. A mere value, such as a department, is neither."""
        return self.is_someone(term) or any(not inverse for _, inverse in self.view.roles(term))

    def gender(self, term: int) -> str:
        """As the facts give it, if they do."""
        return " ".join(self.context.answers(patterns()["references"]["gender"].format(self.view.name(term)))).lower()

    def objects(self) -> list[Referent]:
        return self.each_of([each for each in self.things if self.fit(each, "person") is not Fit.YES])

    def each_of(self, things: list[int], sure: bool = True) -> list[Referent]:
        """After a refusal of a question that asked who or what, it may be the answer that was never given."""
        before = self.context.before
        unanswered = not self.context.program and any(
            mark.value == "agent" or has(before, mark.start, "which") for mark in before.all("wh")
        )
        return [self.referent(each, sure and not unanswered) for each in things]

    def referent(self, term: int, sure: bool = True) -> Referent:
        name, key = self.view.name(term), self.view.key(term)
        return Referent(name, (thing(key),) * (key != name), sure)

    def items(self, which: str) -> list[Referent]:
        """The item at this place in each list. What was only counted was given in no order."""
        found = []
        for listing in self.lists:
            result = listing.result
            if result and listing.program == parse(listing.focus.program):
                things, at = things_of(result), place_of(which, len(result.rows))
                if at is not None:
                    found.append(self.referent(things[at]) if things else Referent(result.rows[at][0]))
                elif not found:
                    break
        return found

    def several(self, among: bool) -> list[Referent]:
        """A list that was narrowed gives way to the narrower, unless the question again picks from `among` one."""
        kept: list[Listing] = []
        for listing in self.lists:
            if among or not any(newer.members <= listing.members for newer in kept):
                kept.append(listing)
        if not kept:
            alone = self.given if len(self.given) == 1 else self.named
            return [] if among else self.each_of(list(filter(self.has_facts, alone)))
        phrases = [self.phrase(each) for each in kept]
        return [Referent(each.words, each.meant, all(phrases)) for each in phrases if each]

    def phrase(self, listing: Listing) -> Referent | None:
        """Words for a list that, read on their own, give the same things again."""
        if not (things := things_of(listing.result)):
            return None
        ways = [self.context.pipeline.phrasing.words(listing.program, several=True)]
        ways += [joined(map(self.view.name, things))] * (len(things) <= MOST_MEMBERS)
        rows = tuple(each for term in self.context.things_in(listing.program) for each in self.referent(term).meant)
        for text, meant in zip(ways, (rows, ()), strict=False):
            whole = self.context.understood(text, meant) if len(text.split()) <= LONGEST_PHRASE else None
            if whole and set(things_of(self.context.result(whole.reading))) == set(things):
                return Referent(text, meant * bool(whole.program))
        return None


def things_of(result: Result | None) -> list[int]:
    if not result or result.type.columns or not result.values.kind.is_term:
        return []
    return list(map(int, result.values.data.tolist()))
