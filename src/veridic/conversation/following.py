"""Follow-ups. Each is written out as whole questions, and those that the reader can read are the ones it may mean.

Only the last question, and the lists that it followed on from, are gone back to.
"""

import re

from msgspec import Struct
from msgspec.structs import replace

from veridic.conversation.context import Context, Whole, distinct, has, has_words, is_short, names_in, replaced
from veridic.conversation.ellipses import Ellipses
from veridic.conversation.references import References, is_of_things
from veridic.conversation.referents import Referent, Referents, things_of
from veridic.conversation.turns import State
from veridic.conversation.words import matching, patterns, restated
from veridic.language.marks import Question
from veridic.reasoning.problems.posing import refusal_of
from veridic.vm.printer import show

LONGEST_FRAGMENT, MOST_RECALLED = 5, 40
ASKING = ("wh", "which", "how", "how_many", "how_much", "be", "do", "opener")


class Followed(Struct, frozen=True):
    wholes: list[Whole]
    """What it may mean. With none, it could not be followed."""
    state: State
    alone: bool = False


class Following:
    def __init__(self, context: Context) -> None:
        self.context, self.state, self.referents = context, context.state, Referents(context)
        self.references = References(context, self.referents)

    def follow(self, text: str) -> Followed:
        """By the first rule that has something to say of it. A word problem's pronouns are its own."""
        if is_short(text) and (question := self.context.mark(text)).tokens and not refusal_of(question):
            for rule in (self.opened, self.bare, self.referring, self.headless, self.fragment, self.shortened):
                if followed := rule(text):
                    return followed
        return self.alone(text)

    def alone(self, text: str) -> Followed:
        return Followed([Whole(text)], replace(self.state, lists=()), alone=True)

    def about_the_last(self, wholes: list[Whole]) -> Followed:
        """The lists that it could draw on are there for the next turn too."""
        return Followed(wholes, replace(self.state, lists=tuple(each.focus for each in self.referents.lists)))

    def in_its_place(self, wholes: list[Whole]) -> Followed:
        """A list that the last question drew on goes with it, unless that was about one of its items."""
        named = set(self.referents.named)
        lists = tuple(each.focus for each in self.referents.lists if named.intersection(things_of(each.result)))
        return Followed(wholes, replace(self.state, lists=lists) if wholes else self.state)

    def opened(self, text: str) -> Followed | None:
        """ "And Bob?", "What about her salary?" """
        rest = next((parts["rest"] for _, parts in matching(text, "ellipses")), None)
        if rest is None or any(mark.start == 0 for mark in names_in(self.context.mark(text))):
            return None
        return self.continued(rest)

    def continued(self, rest: str) -> Followed:
        """What is left of a turn that says it goes on from the last."""
        if item := re.fullmatch(patterns()["references"]["item"], rest, re.IGNORECASE):
            return self.item(item[1])
        if followed := self.bare(rest) or self.referring(rest) or self.headless(rest):
            return followed
        question = self.context.mark(rest)
        if not question.tokens:
            return self.in_its_place([])
        if has(question, 0, *ASKING) and (whole := self.context.understood(rest)):
            of_the_last = self.owned(rest)
            return self.about_the_last(distinct([*of_the_last, whole])) if of_the_last else self.alone(rest)
        if wholes := Ellipses(self.context).wholes(rest):
            return self.in_its_place(wholes)
        if wholes := self.owned(rest):
            return self.about_the_last(wholes)
        return self.shortened(rest) or (self.alone(rest) if self.is_whole(question) else self.in_its_place([]))

    def is_whole(self, question: Question) -> bool:
        return has(question, 0, *ASKING) and len(question.tokens) > 2

    def owned(self, rest: str) -> list[Whole]:
        """ "And the average salary?" is that of the last list, or thing, if it names nothing of its own."""
        question = self.context.mark(rest)
        nouns = question.all("noun")
        asks_of_one = any(mark.value.names_relation for mark in nouns) and not any(m.value.classes for m in nouns)
        if not (self.context.program and asks_of_one) or question.all("name"):
            return []
        referents = self.referents
        owners = referents.several(among=False) if referents.lists else referents.each_of(referents.things)
        return distinct(self.of(rest, each) for each in owners)

    def of(self, rest: str, owner: Referent) -> Whole | None:
        whole = self.context.understood(patterns()["ellipses"]["owned"].format(rest, owner.words), owner.meant)
        return whole and replace(whole, sure=owner.sure)

    def item(self, which: str) -> Followed:
        """What was asked of one item is asked of this one. Otherwise all that is known of it is given."""
        items = self.referents.items(which)
        goes_on = bool(self.state.lists) and not self.referents.listing(self.context.focus)
        swapped = distinct(whole for each in items * goes_on for whole in Ellipses(self.context).of(each))
        return self.about_the_last(swapped or list(map(profile, items)))

    def bare(self, text: str) -> Followed | None:
        """ "Which ones?", "How many?", "When?" """
        if (whole := restated(text, "bare")) is None:
            return None
        return self.about_the_last((self.references.wholes(whole) or []) if whole else [])

    def referring(self, text: str) -> Followed | None:
        wholes = self.references.wholes(text)
        return None if wholes is None else self.about_the_last(wholes)

    def headless(self, text: str) -> Followed | None:
        """ "Which is the cheapest?" and "How many are in Oslo?" do not say which or how many of what."""
        question = self.context.mark(text)
        form, parts = next(matching(text, "headless"), ("", {}))
        rest = self.context.mark(parts.get("rest", ""))
        heads = [mark for mark in question.all("noun") if mark.value.classes and not has(question, mark.start, "name")]
        if not form or (form != "ones" and (has_head(rest) or (form == "which" and heads))):
            return None
        alone = self.context.understood(text) if form != "ones" or names_in(question) else None
        condition = re.sub(patterns()["headless"]["idle"], "", parts["rest"], flags=re.IGNORECASE)
        counts = form == "how_many" and self.context.program and self.context.program.op == "count"
        if counts and (swapped := Ellipses(self.context).swapped(condition)[0]):
            return self.in_its_place(swapped)
        among = self.references.wholes(patterns()["headless"]["among"][form].format(parts["rest"]))
        if among and self.referents.lists:
            return self.about_the_last(distinct([*among, alone if form == "how_many" else None]))
        return self.about_the_last([]) if form == "ones" and not alone else None

    def fragment(self, text: str) -> Followed | None:
        """A name or an amount, alone: "Blues?", "in 2024". Where that is a question too, both are offered."""
        question, ellipses = self.context.mark(text), Ellipses(self.context)
        if not self.state.focus or self.context.focus.stated or has(question, 0, "wh", "how", "be", "do"):
            return None
        news = ellipses.news(question) if len(question.tokens) <= LONGEST_FRAGMENT else ()
        if not any(new.tags & {"name", "quantity"} for new in news):
            return None
        wholes = ellipses.wholes(text) if has(question, 0, "prep") else ellipses.swapped(text)[0]
        stands = self.context.read(text)[0].fact_count and not has(question, 0, "prep")
        alone = self.context.understood(text) if stands else None
        return self.in_its_place(distinct([*wholes, alone])) if wholes else None

    def shortened(self, text: str) -> Followed | None:
        """Part of the name of something that was just spoken of stands for it."""
        question, view = self.context.mark(text), self.context.view
        covered = question.known | {at for mark in question.all("name") for at in range(mark.start, mark.end)}
        for at in (each for each in range(len(question.tokens)) if each not in covered):
            spoken = dict.fromkeys([*self.referents.named, *self.referents.given[:MOST_RECALLED]])
            found = [self.referents.referent(e) for e in spoken if has_words(view.name(e), question.tokens[at].text)]
            if found and not self.context.answers(text) and not is_beside_capital(question, at):
                texts = ((replaced(question, at, at + 1, each.words), each.meant) for each in found)
                wholes = distinct(self.context.understood(*each) for each in texts)
                return self.about_the_last(wholes) if wholes else None
        return None


def has_head(rest: Question) -> bool:
    """Whether what follows "which" or "how many" opens by saying of what."""
    if has(rest, 0, "be", "do", "have"):
        return False
    if has(rest, 0, "prep"):
        return any(mark.value == "of" for mark in rest.marks[0]["prep"])
    is_noun = any(is_of_things(mark) or mark.value.form == "plural" for mark in rest.marks[0].get("noun", ()))
    return is_noun or has(rest, 0, "name") or has(rest, 1, "noun") or not has(rest, 0, "verb")


def is_beside_capital(question: Question, at: int) -> bool:
    """ "Ada Lovelace" is not the Ada who was just spoken of."""
    return not question.stressed.isdisjoint((at - 1, at + 1))


def profile(referent: Referent) -> Whole:
    program = show(referent.meant[0].then("facts")) if referent.meant else ""
    return Whole(patterns()["examples"]["profile"].format(name=referent.words), program)
