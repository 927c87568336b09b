"""A turn that gives only what is new ("And Bob?"): it takes the place of its like in the question before."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from veridic.conversation.context import Context, Whole, distinct, full_names, has, has_words, outermost, replaced
from veridic.conversation.referents import Referent
from veridic.conversation.words import patterns
from veridic.facts.values import Kind
from veridic.language.marks import Mark, Question
from veridic.reasoning.learnt.episodes import plan_of
from veridic.reasoning.learnt.topics import closest
from veridic.vm.syntax import Node

MOST_WORDS, MOST_SWAPS = 12, 8
DEGREES = ("superlative", "most", "adjective")
LIKES = (("name",), ("quantity",), ("aggregate",), DEGREES, ("noun", "column"))
LEADS = ("compare", "compare_time", "per", "top", "bottom", "prep")
"""A word that can be several of these is the first. All but a preposition bear on what is asked."""
DENIALS = ("not", "except", "without")
CONDITIONS = (*LEADS, *DENIALS, "whose", "that", "only", "verb", "comparative")
"""What opens with one of these may be added to a question."""


class New(Struct, frozen=True):
    """In "under 150" the lead is "under", and the core "150"."""

    core: str
    tags: frozenset[str]
    lead: Mark | None = None
    lead_words: str = ""
    amount: Mark | None = None


class Swap(Struct, frozen=True):
    text: str
    alike: bool
    """It is the like of the old by its words alone, though it changes the plan: "under" for "over"."""
    sure: bool = True


class Ellipses:
    def __init__(self, context: Context) -> None:
        self.context, self.before = context, context.before

    def wholes(self, rest: str, meant: tuple[Node, ...] = ()) -> list[Whole]:
        """The swaps that keep the question's plan. Failing those, the other swaps, and `rest` as one more condition."""
        if self.context.focus.stated or not self.before.tokens or len(self.context.mark(rest).tokens) > MOST_WORDS:
            return []
        alike, others = self.swapped(rest, meant)
        return alike or distinct([*others, self.added(rest)])

    def of(self, referent: Referent) -> list[Whole]:
        return [replace(each, sure=referent.sure) for each in self.swapped(referent.words, referent.meant)[0]]

    def swapped(self, rest: str, meant: tuple[Node, ...] = ()) -> tuple[list[Whole], list[Whole]]:
        """The last question with `rest` swapped in: first the ways that keep its plan, and then the others."""
        swaps = dict.fromkeys(swap for new in self.news(self.context.mark(rest)) for swap in self.swaps(new))
        alike: list[Whole] = []
        others: list[Whole] = []
        for swap in list(swaps)[:MOST_SWAPS]:
            if whole := self.context.understood(swap.text, meant or self.rows_kept(swap.text, rest)):
                whole = replace(whole, sure=swap.sure)
                is_alike = swap.sure and (swap.alike or self.has_the_plan(whole))
                (alike if is_alike else others).append(whole)
        return distinct(alike), distinct(others)

    def rows_kept(self, text: str, rest: str) -> tuple[Node, ...]:
        """A namesake that was settled stays settled, while its name is only carried over."""
        context, view = self.context, self.context.view
        if not context.program or not context.read(text)[0].suggestions:
            return ()
        nodes = (each for each in context.program.walk() if each.op == "thing")
        named = ((node, view.name(term)) for node in nodes for term in context.things_in(node))
        return tuple(node for node, name in named if has_words(text, name) and not has_words(rest, name))

    def has_the_plan(self, whole: Whole) -> bool:
        """Whether it has the last question's plan. One that still waits for a namesake to be chosen counts too."""
        before = self.context.program or self.context.read(self.context.focus.question)[1]
        return not whole.reading or bool(before and plan_of(whole.reading) == plan_of(before))

    def added(self, rest: str) -> Whole | None:
        """A denial, or the like of a condition that is there, is only offered: it may be meant in place of that."""
        new = self.context.mark(rest)
        is_year = any(mark.value.date and mark.end == len(new.tokens) for mark in new.marks[0].get("quantity", ()))
        if not (is_year or has(new, 0, *CONDITIONS)):
            return None
        condition = patterns()["ellipses"]["at_a_time"].format(rest) if is_year else rest
        text = f"{self.context.focus.question.rstrip('?. ')} {condition}?"
        whole = self.context.understood(text, self.rows_kept(text, rest))
        changes = whole and whole.reading != self.context.program
        is_sure = not new.all(*DENIALS) and self.sorts_in(new).isdisjoint(self.sorts_in(self.before))
        return replace(whole, sure=is_sure) if whole and changes else None

    def sorts_in(self, question: Question) -> set[object]:
        """The roles of the things that it names, and whether it gives a time."""
        things = (term for mark in outermost(question.all("name")) for term in closest(mark))
        roles = {role for term in things for role in self.context.view.roles(term)}
        return {*roles, *(Kind.DATE for mark in question.all("quantity") if is_time(mark, None))}

    def news(self, question: Question) -> Iterator[New]:
        """Each way to take the words as a lead, an article and one mark. A name may be cut short, or own something."""
        size = len(question.tokens)
        ends = [size, *(mark.start for mark in question.ending(size) if mark.tag == "poss")]
        for lead in dict.fromkeys([None, lead_among([mark for mark in question.all(*LEADS) if not mark.start])]):
            first, words = (lead.end, question.words(0, lead.end)) if lead else (0, "")
            starts = [first, *(mark.end for mark in question.marks[first].get("the", ()))]
            for start, end in ((start, end) for start in starts for end in ends if start < end):
                core = question.words(start, end)
                starting = [*(mark for each in question.marks[start].values() for mark in each), *degrees(question)]
                marks = [mark for mark in starting if (mark.start, mark.end) == (start, end) and is_telling(mark)]
                if marks:
                    amount = next((mark for mark in marks if mark.tag == "quantity"), None)
                    yield New(core, frozenset(mark.tag for mark in marks), lead, words, amount)
                else:
                    yield from (
                        New(name, frozenset(["name"]), lead, words) for name in full_names(core, self.context.view)
                    )

    def swaps(self, new: New) -> Iterator[Swap]:
        for tags in (each for each in LIKES if new.tags.intersection(each)):
            olds = list(filter(is_telling, self.before.all(*tags)))
            if tags == ("name",):
                olds = outermost(olds)
            elif tags == ("quantity",) and new.amount:
                olds = outermost([old for old in olds if shape(old) == shape(new.amount)] or olds)
            elif tags == DEGREES:
                olds = with_whole_degrees(olds, degrees(self.before), new)
            for old in (each for each in olds if not self.is_in_a_name(each)):
                yield from self.in_place_of(old, new)

    def is_in_a_name(self, old: Mark) -> bool:
        names = (each for each in self.before.all("name") if not each.value.plain and old.tag != "name")
        return any(each.start <= old.start and old.end <= each.end and each.end - each.start > 1 for each in names)

    def in_place_of(self, old: Mark, new: New) -> Iterator[Swap]:
        """The ways to put the new in place of the old. Where it brings a lead, that replaces the old one's too."""
        first = min([old.start, *(mark.start for mark in self.before.ending(old.start) if mark.tag == "the")])
        lead = lead_among([mark for mark in self.before.all(*LEADS) if mark.end == first])
        bears = any(mark and mark.tag != "prep" for mark in (lead, new.lead))
        sure = not new.amount or old.tag != "quantity" or is_time(old, lead) == is_time(new.amount, new.lead)
        if not sure and (new.lead or not (new.amount and new.amount.value.number and old.value.number)):
            return
        if not (new.lead and bears):
            yield Swap(replaced(self.before, old.start, old.end, new.core), False, sure)
        if new.lead and lead:
            text = replaced(self.before, lead.start, old.end, f"{new.lead_words} {new.core}")
            yield Swap(text, bears and (old.tag == "quantity" or lead.tag == new.lead.tag == "per"))
        if old.tag == "aggregate" and has(self.before, old.start, "column"):
            column = self.before.words(old.start, old.end)
            yield Swap(replaced(self.before, old.start, old.end, f"{new.core} {column}"), False)


def degrees(question: Question) -> list[Mark]:
    """One mark for each superlative of two words, such as "most expensive"."""
    return [
        Mark("superlative", most.start, adjective.end)
        for most in question.all("most")
        for adjective in question.marks[most.end].get("adjective", ())
        if not adjective.value.form
    ]


def with_whole_degrees(olds: list[Mark], wholes: list[Mark], new: New) -> list[Mark]:
    """ "Cheapest" takes the place of all of "most expensive", and "least" only that of "most"."""
    if "most" in new.tags:
        return [old for old in olds if not any(whole.start < old.start < whole.end for whole in wholes)]
    return outermost([*olds, *wholes])


def lead_among(marks: list[Mark]) -> Mark | None:
    return min(marks, key=lambda mark: (mark.start - mark.end, LEADS.index(mark.tag)), default=None)


def is_telling(mark: Mark) -> bool:
    """Whether it is something that can be swapped, and means anything in this store."""
    if mark.tag in ("noun", "column"):
        return bool(mark.value.entries or mark.value.classes)
    return any(mark.tag in tags for tags in LIKES)


def shape(amount: Mark) -> tuple[int, bool, bool]:
    """A month takes the place of the month in "January 2025", and a year of the year."""
    return len(amount.value.date), bool(amount.value.month), bool(amount.value.weekdays)


def is_time(amount: Mark, lead: Mark | None) -> bool:
    """2000 is a year, but not in "more than 2000"."""
    is_measured = lead and lead.tag == "compare" and amount.value.number
    return bool(amount.value.date or amount.value.recurs) and not is_measured
