"""Words that refer back ("she", "there", "the second one"), and the question with them written out."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from veridic.conversation.context import Context, Whole, distinct, has, has_words, names_in, replaced
from veridic.conversation.referents import Referent, Referents
from veridic.conversation.words import patterns, words
from veridic.language.marks import Mark, Question

Sort = Literal["listed", "pointed", "several", "people", "things", "places"]
PRONOUNS: tuple[Sort, ...] = ("several", "people", "things")
CLAUSES = ("and", "wh", "whether", "that")


class Reference(Struct, frozen=True):
    sort: Sort
    start: int
    end: int
    word: str
    """The pronoun, or which item of a list."""


def references_in(question: Question) -> Iterator[Reference]:
    named = {at for mark in names_in(question) for at in range(mark.start, mark.end)}
    for at in range(len(question.tokens)):
        if at not in named and (found := reference_at(question, at)):
            yield found


def reference_at(question: Question, at: int) -> Reference | None:
    own, word = patterns()["references"], question.tokens[at].word
    onward, before = question.text[question.tokens[at].start :], {mark.tag for mark in question.ending(at)}
    for sort in ("listed", "pointed"):
        if (found := re.match(own[sort], onward, re.IGNORECASE)) and (sort == "listed" or points(question, at)):
            size = sum(token.start < question.tokens[at].start + found.end() for token in question.tokens[at:])
            return Reference("listed" if sort == "listed" else "pointed", at, at + size, found[1])
    if word in words("references", "standing_alone"):
        is_alone = at + 1 == len(question.tokens) or has(question, at + 1, "prep", "verb")
        return Reference("things", at, at + 1, word) if is_alone and before & {"be", "do", "prep"} else None
    if word in words("references", "places"):
        is_place = at and "be" not in before and not has(question, at + 1, "be")
        return Reference("places", at, at + 1, word) if is_place else None
    pronoun = next((each for each in PRONOUNS if word in words("references", each)), None)
    is_joined = " " not in question.tokens[at].gap
    is_noun = at and (is_joined or question.tokens[at - 1].word in words("references", "articles"))
    if not pronoun or is_noun:
        return None
    plural = any(mark.value.form == "plural" for mark in question.marks[at + 1].get("noun", ()))
    return Reference(pronoun, at, at + 1 + (plural and word in words("references", "pointing")), word)


def points(question: Question, at: int) -> bool:
    """The "that" of "films that share a director" points at nothing."""
    before = question.ending(at)
    follows_noun = any(mark.tag in ("one", "someone") or (mark.tag == "noun" and is_of_things(mark)) for mark in before)
    nouns = question.marks[at + 1].get("noun", ())
    is_verb = has(question, at + 1, "verb") and not any(map(is_of_things, nouns))
    return bool(nouns) and not (follows_noun or is_verb or any(mark.end == at for mark in names_in(question)))


def is_of_things(noun: Mark) -> bool:
    return bool(noun.value.classes or noun.value.kinds)


def is_bound(reference: Reference, question: Question) -> bool:
    """Whether the question itself has what it refers to: "which album has most tracks in it", not "what is in it"."""
    at, several = reference.start, reference.sort == "several"
    names = [mark for mark in names_in(question) if mark.end <= at]
    holds = any(mark.start <= at < mark.end for mark in question.all("in_it"))
    nouns = [mark for mark in question.all("noun") if mark.end <= at and (holds or is_of_things(mark))]
    agreeing = [*names, *(mark for mark in nouns if several or mark.value.form != "plural")]
    if reference.sort in ("listed", "pointed", "places"):
        return bool(names) if reference.sort == "places" else len({mark.start for mark in (*names, *nouns)}) > 1
    if has(question, at, "its") and has(question, at + 1, "noun", "column", "adjective", "aggregate"):
        compares = any(mark.end <= at for mark in question.all("than", "same"))
        return compares or any(not is_asked(mark, question, at) for mark in agreeing)
    subjects = [*agreeing, *(mark for mark in question.marks[0].get("wh", ()) if several and mark.value == "agent")]
    return any(has_clause_between(mark, at, question) for mark in subjects)


def may_be_either(reference: Reference, question: Question) -> bool:
    """ "Which customers have invoices with them" may look back too. "Their own" and "in it" hardly do."""
    at = reference.start
    is_object = reference.sort in PRONOUNS and any(mark.tag == "prep" for mark in question.ending(at))
    return is_object and not (has(question, at, "its") or has(question, at - 1, "in_it") or names_in(question))


def is_asked(noun: Mark, question: Question, pronoun: int) -> bool:
    """The "city" of "which city is her employer in" is not what "her" refers to."""
    return noun.tag == "noun" and has(question, noun.end, "be", "do") and noun.end + 1 == pronoun


def has_clause_between(subject: Mark, pronoun: int, question: Question) -> bool:
    """A pronoun is not its own clause's subject again, so something else must be said of that first."""
    for at in range(subject.end, pronoun):
        if subject.tag == "name" and (has(question, at, *CLAUSES) or question.tokens[at + 1].gap.strip()):
            return True
        others = (has(question, each, "noun", "name", "quantity", "wh") for each in range(at + 1, pronoun))
        if has(question, at, "have", "verb", "whose", *CLAUSES) and not has(question, at, "be") and any(others):
            return True
    return subject.tag == "name" and bool(question.tokens[subject.end].gap.strip())


class References:
    def __init__(self, context: Context, referents: Referents) -> None:
        self.context, self.referents = context, referents

    def wholes(self, text: str) -> list[Whole] | None:
        """None where nothing in the text refers to anything outside it."""
        question = self.context.mark(text)
        for reference in references_in(question):
            bound = is_bound(reference, question)
            stands = bound and self.context.understood(text)
            if self.is_in_a_name(reference, question) or (stands and not may_be_either(reference, question)):
                continue
            found = distinct(self.whole(reference, question, each) for each in self.standing_for(reference, question))
            if stands or self.is_general(reference, question):
                if found:
                    return distinct([*found, self.context.understood(text)])
            elif found or not (bound or self.is_in_a_name(reference, question, shortest=1)):
                return found
        return None

    def is_in_a_name(self, reference: Reference, question: Question, shortest: int = 2) -> bool:
        """Whether it is part of a lower-case name that the question is read by: "who wrote let it be"."""
        around = (each for each in question.all("name") if each.start <= reference.start < each.end)
        names = [question.words(each.start, each.end) for each in around if each.end - each.start >= shortest]
        return any(has_words(self.context.read(question.text)[0].reading or "", each) for each in names)

    def is_general(self, reference: Reference, question: Question) -> bool:
        """ "They" may be people at large, and "those" whoever the rest describes: "those who speak English"."""
        described = has(question, reference.end, "that", "prep", "whose") and has(question, reference.start, "someone")
        at_large = has(question, reference.start, "anyone") and bool(names_in(question))
        return (described or at_large) and bool(self.context.answers(question.text))

    def standing_for(self, reference: Reference, question: Question) -> list[Referent]:
        referents = self.referents
        match reference.sort:
            case "listed":
                return referents.items(reference.word)
            case "several":
                return referents.several(any(mark.value == "of" for mark in question.ending(reference.start)))
            case "people":
                return referents.people(reference.word)
            case "pointed":
                kinds = [kind for mark in question.marks[reference.start + 1]["noun"] for kind in mark.value.kinds]
                return referents.each_of(referents.of_kind(kinds[0]) if kinds else referents.things)
        return referents.objects()

    def whole(self, reference: Reference, question: Question, referent: Referent) -> Whole | None:
        """The first way of writing it out that is understood. One with a second loose pronoun never is."""
        for text in written_out(reference, question, referent.words):
            if (whole := self.context.understood(text, referent.meant)) and not self.is_loose(text):
                return replace(whole, sure=referent.sure)
        return None

    def is_loose(self, text: str) -> bool:
        question = self.context.mark(text)
        pronouns = (each for each in references_in(question) if each.sort in PRONOUNS)
        return any(not (is_bound(each, question) or self.is_in_a_name(each, question)) for each in pronouns)


def written_out(reference: Reference, question: Question, name: str) -> Iterator[str]:
    """The ways to put a name in its place. "Her" owns only where a noun follows."""
    own, start, end = patterns()["references"], reference.start, reference.end
    if reference.sort == "places":
        yield from (replaced(question, start, end, each.format(name)) for each in own["at_a_place"])
        return
    owns = reference.word in words("references", "owning")
    if owns or has(question, start, "its"):
        for last in ends_of_owned(question, end):
            yield replaced(question, start, last, own["owned"].format(noun=question.words(end, last), owner=name))
        if end < len(question.tokens):
            yield replaced(question, start, end, own["owner"].format(name))
    if not owns:
        yield replaced(question, start, end, name)


def ends_of_owned(question: Question, start: int) -> list[int]:
    """Where the nouns from here on may end, the furthest first: "total salary", and then "total"."""
    reached, ends = {start}, set()
    for at in range(start, len(question.tokens)):
        for tag in ("noun", "column", "aggregate", "adjective", "superlative") * (at in reached):
            found = {mark.end for mark in question.marks[at].get(tag, ())}
            reached |= found
            ends |= found if tag in ("noun", "column") else set()
    return sorted(ends, reverse=True)[:3]
