"""Checks on what one thing is said to be."""

from collections.abc import Iterator

from veridic.language.marks import Mark, Question
from veridic.reasoning.checks.cases import Case, Objection, over_tables
from veridic.reasoning.readings import Branch, Part
from veridic.vm.refusals import Reason
from veridic.vm.syntax import Node


def a_question_word_names_nothing(case: Case) -> Objection | None:
    """ "What is Heat?" does not ask whether Heat is the film called What."""
    ends = {mark.end for mark in case.question.marks[0].get("wh", ())}
    names = (part.phrase.name for part in case.parts if part.phrase.name)
    if case.reading.whether and any(not name.start and name.end in ends for name in names):
        return Objection(Reason.UNEXPLAINED_WORDS, "The question does not say what to find out.")
    return None


def a_pronoun_has_someone(case: Case) -> Objection | None:
    """The invoices that "he" has are not all the invoices. And in "the it department", "it" is no pronoun."""
    if not (pronouns := case.question.all("it", "its")):
        return None
    question, names = case.question, [part.phrase.name for part in case.parts if part.things and part.phrase.name]
    named = {at for name in names for at in range(name.start, name.end)}
    people = [mark for mark in question.all("noun") if mark.value.personal or is_of_people(mark, case)]
    people += [mark for mark in question.all("wh", "someone") if mark.value == "agent"]
    tables = case.sorts.view.tables  # one table with no people in it may be all about one person
    has_people = len(tables) != 1 or any(case.sorts.classes.is_of_kind(each, "agent") for each in tables)
    for mark in (each for each in pronouns if each.start not in named):
        personal = question.tokens[mark.start].word in question.language.sets["personal_pronouns"]
        after_article = mark.start and question.language.is_article(question.tokens[mark.start - 1].word)
        if (mark.tag == "it" and after_article and not is_cited(mark, case)) or (
            personal and has_people and not names and not any(each.end <= mark.start for each in people)
        ):
            return Objection(
                Reason.UNEXPLAINED_WORDS, f"The question does not say what '{case.words(mark)}' stands for."
            )
    return None


def is_of_people(noun: Mark, case: Case) -> bool:
    return any(
        case.sorts.classes.is_of_kind(key, "agent") for key in noun.value.classes if key in case.sorts.view.tables
    )


def is_cited(mark: Mark, case: Case) -> bool:
    return any(noun.start <= mark.start < noun.end for part in case.parts for noun in part.phrase.nouns)


def a_thing_is_no_mere_word(case: Case, program: Node) -> Objection | None:
    """That Ada is not the value "female" does not show that she is not female."""
    names = [part.phrase.name for part in case.parts if part.things and part.phrase.name]
    both = program.op == "=" and all(each.op == "thing" for each in program.args) and len(set(program.args)) > 1
    if both and (word := next((each for each in names if each.value.plain or each.value.classifies), None)):
        return Objection(Reason.UNKNOWN_RELATION, f"The facts do not say what it is to be '{case.words(word)}'.")
    return None


@over_tables
def to_be_is_not_to_have(case: Case) -> Objection | None:
    """The doctors who are patients are not the doctors who have patients."""
    for part, noun in ((each, use.noun) for each in case.parts for use in each.uses if use.class_):
        for subject, mark in subjects_of(noun, case):
            if is_of_another_table(subject, noun, case) or crosses_tables(case, subject, part):
                text = f"The facts do not say whether '{case.words(mark)}' can be '{case.words(noun)}'"
                return Objection(Reason.TYPE_MISMATCH, f"{text}: they are kept as different sorts of thing.")
    return None


@over_tables
def to_be_is_not_to_lead_to(case: Case) -> Objection | None:
    """The authors who are women are not those with a book that has a subject called Women."""
    for _, branch in case.branches:
        name = branch.part.phrase.name
        predicate = name and branch.part.things and any(mark.tag == "be" for mark in case.question.ending(name.start))
        if name and predicate and name.value.plain and sum(case.sorts.fan_out(hop) > 1 for hop in branch.path) > 1:
            return Objection(Reason.UNKNOWN_RELATION, f"The facts do not say what it is to be '{case.words(name)}'.")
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
    tables = case.sorts.bearers(subject.things).tables - {""}
    return bool(noun.value.defined and tables) and tables.isdisjoint(noun.value.classes)


def crosses_tables(case: Case, one: Part, other: Part) -> bool:
    between = trail(case, one) ^ trail(case, other)
    return any(case.sorts.view.relations[name].target for branch in between for name, _ in branch.path)


def trail(case: Case, part: Part) -> set[Branch]:
    """The branches from the root down to a part."""
    return {branch for _, branch in case.branches if part in branch.part.walk()}
