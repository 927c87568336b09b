"""Checks on what one thing is said to be."""

from collections.abc import Iterator

from veridic.language.marks import Mark, Question
from veridic.reasoning.checks.cases import Case, Objection
from veridic.reasoning.readings import Branch, Part
from veridic.vm.refusals import Reason


def a_question_word_names_nothing(case: Case) -> Objection | None:
    """ "What is Heat?" does not ask whether Heat is the film called What."""
    ends = {mark.end for mark in case.question.marks[0].get("wh", ())}
    names = (part.phrase.name for part in case.parts if part.phrase.name)
    if case.reading.whether and any(not name.start and name.end in ends for name in names):
        return Objection(Reason.UNEXPLAINED_WORDS, "The question does not say what to find out.")
    return None


def to_be_is_not_to_have(case: Case) -> Objection | None:
    """The doctors who are patients are not the doctors who have patients."""
    for part, noun in ((each, use.noun) for each in case.parts for use in each.uses if use.class_):
        for subject, mark in subjects_of(noun, case):
            if is_of_another_table(subject, noun, case) or crosses_tables(case, subject, part):
                text = f"The facts do not say whether '{case.words(mark)}' can be '{case.words(noun)}'"
                return Objection(Reason.TYPE_MISMATCH, f"{text}: they are kept as different sorts of thing.")
    return None


def subjects_of(noun: Mark, case: Case) -> Iterator[tuple[Part, Mark]]:
    """What a noun is said of: the subject of its "is", or the noun that a defined one stands before."""
    ends = subject_ends(noun, case.question) if is_predicate(noun, case.question) else set()
    earlier = (each for each in case.question.all("noun") if each.end < noun.start and each.value.form == "plural")
    if noun.value.defined and any(set(each.value.classes) & set(noun.value.classes) for each in earlier):
        return  # in "which orders of Acme are overdue", it is the orders
    for part in case.parts:
        for mark in (each for each in (part.phrase.name, *part.phrase.nouns) if each and each.end):
            if mark.end in ends or (noun.value.defined and mark.start == noun.end and names_rows(mark, case.question)):
                yield part, mark


def names_rows(mark: Mark, question: Question) -> bool:
    return any(each.value.classes for each in question.marks[mark.start].get("noun", ()))


def is_predicate(noun: Mark, question: Question) -> bool:
    """No verb or stray preposition shows it to be a subject: "in which city are the shops"."""
    size = len(question.tokens)
    if "prep" in question.marks[0] or "prep" in question.marks[size - 1]:
        return False
    return noun.end == size or (bool(noun.value.defined) and "verb" not in question.marks[noun.end])


def subject_ends(noun: Mark, question: Question) -> set[int]:
    """Where its subject could end: before "are not", or before the "a" of "is X a"."""
    starts = {noun.start}
    for tag in ("a", "also", "not"):
        starts |= {mark.start for at in starts for mark in question.ending(at) if mark.tag == tag}
    before_verb = {mark.start for at in starts for mark in question.ending(at) if mark.tag == "be"}
    fronted = "be" in question.marks[0] and (len(starts) > 1 or noun.value.defined)
    return before_verb | ({min(starts)} if fronted else set())


def is_of_another_table(subject: Part, noun: Mark, case: Case) -> bool:
    tables = {case.sorts.view.table_of(term) for term in subject.things} - {""}
    return bool(noun.value.defined and tables) and tables.isdisjoint(noun.value.classes)


def crosses_tables(case: Case, one: Part, other: Part) -> bool:
    between = trail(case, one) ^ trail(case, other)
    return any(case.sorts.view.relations[name].target for branch in between for name, _ in branch.path)


def trail(case: Case, part: Part) -> set[Branch]:
    """The branches from the root down to a part."""
    return {branch for _, branch in case.branches() if part in branch.part.walk()}
