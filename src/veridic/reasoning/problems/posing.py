"""Whether a text is a word problem: one that states all that it asks about, and speaks of nothing in the store."""

import re
from contextlib import suppress

from veridic.language.amounts import amounts, wordings
from veridic.language.grammar_words import listed
from veridic.language.marks import Question
from veridic.language.names import Closeness
from veridic.language.problems import Problem, problem_in, sought
from veridic.language.sums import Sums, sum_in
from veridic.models.solver.steps import MOST_QUANTITIES
from veridic.reasoning.effort import Effort
from veridic.vm.refusals import Reason, Refused

FEWEST_WORDS = 4
YEAR = re.compile("1[5-9][0-9][0-9]|20[0-9][0-9]")
UNSOLVED = "That is a word problem, and the proposers of its steps do not agree on it surely enough."


def posed_in(text: str) -> Problem | None:
    """By its words alone."""
    if not sought("stating", text):
        return None
    problem = problem_in(text)
    premises, given = problem.premises, quantities_in(text)
    if not problem.question:
        return problem if given > 1 and text.rstrip().endswith(".") else None
    is_stated = sought("stating", f"{premises} ") and len(premises.split()) >= FEWEST_WORDS and quantities_in(premises)
    is_enough = given > 1 or premises.rstrip("?").rstrip().endswith(".")
    return problem if is_stated and is_enough and sought("wants_a_number", problem.question) else None


def quantities_in(text: str) -> int:
    """Years aside."""
    return sum(bool(each.unit) or not YEAR.fullmatch(text, each.start, each.end) for each in amounts(text))


def touches_the_store(problem: Problem, question: Question) -> bool:
    """It names a stored thing or a class of them, or asks for a relation that it does not state."""
    names = (e for e in question.all("name") if not e.value.plain and e.value.closeness < Closeness.SYNONYM)
    if any(not [*amounts(question.words(each.start, each.end))] for each in names):
        return True
    stated, general = problem.premises.lower(), listed(wordings()["problems"]["general"])
    for mark in question.all("noun", "column"):
        words = question.words(mark.start, mark.end).lower()
        if mark.value.classes or (mark.value.names_relation and words not in stated and words not in general):
            return True
    return False


def refusal_of(question: Question) -> Refused | None:
    """For a word problem, what holds until proposers agree on it."""
    if not (problem := posed_in(question.text)) or touches_the_store(problem, question):
        return None
    if not problem.question:
        text = "That states quantities, and has no question. Say what you want to know."
        return None if "opener" in question.marks[0] else Refused(Reason.NOT_A_QUESTION, text)
    if (count := len(problem.amounts)) > MOST_QUANTITIES:
        return Refused(Reason.OVER_BUDGET, f"The problem has {count} quantities, and the limit is {MOST_QUANTITIES}.")
    if found := sought("unslotted", problem.text):
        text = f"A word problem cannot have a negative number, a decimal comma or a time of day, such as '{found[0]}'."
        return Refused(Reason.UNEXPLAINED_WORDS, text)
    return Refused(Reason.NO_AGREEMENT, UNSOLVED)


def stands_alone(question: Question) -> bool:
    """It needs no facts: it is a word problem, or plain arithmetic."""
    return bool(refusal_of(question)) or is_plain_sum(question.text)


def is_plain_sum(text: str) -> bool:
    with suppress(Refused, RecursionError):
        return any(each.args for each in Sums(lambda _: None, Effort().spend).readings(sum_in(text)))
    return False
