"""Checks on what is asked of triples, where no table says what a thing or a number is."""

from veridic.language.forms import Rank
from veridic.reasoning.checks.cases import Case, Objection
from veridic.vm.refusals import Reason
from veridic.vm.syntax import Node

LOCATING = ("place", "organization")


def where_leads_to_a_place(case: Case, program: Node) -> Objection | None:
    """Not to the very things that it is asked of, as members of their class or by a hop there and back."""
    word = case.reading.root.phrase.word("wh")
    if not word or word.value != "place" or case.reading.whether:
        return None
    returns = program.op == "back" and (program.args[0].op, program.args[0].word) == ("hop", program.word)
    located = any(case.sorts.usually(role, kind) for role in case.reading.root.roles for kind in LOCATING)
    view = case.sorts.view
    listed = program.word not in view.tables if program.op == "all" else view.relation(program.word) in view.types
    if listed or (returns and not located):
        return Objection(Reason.TYPE_MISMATCH, f"Those facts do not answer '{case.words(word)}'.")
    return None


def numbers_are_not_things(case: Case, program: Node) -> Objection | None:
    """To add up each room's floor does not say how many floors there are."""
    root = case.reading.root
    if program.op == "sum" and program.args[0].op == "objects" and root.phrase.word("how_many"):
        relation = case.sorts.view.relation(program.args[0].word)
        if relation and not relation.owner and any(noun.value.form == "plural" for noun in root.phrase.nouns):
            return Objection(Reason.TYPE_MISMATCH, f"'{relation.label}' is a number for each thing, and not a count.")
    return None


def a_label_is_not_split(case: Case) -> Objection | None:
    """Where a thing has no port of call, "port" and "call" are not two hops that lead to some other thing."""
    cites = (
        []
        if case.sorts.view.tables
        else [cite for _, each in case.branches for step in each.steps for cite in step.cites]
    )
    for label in (each for each in case.question.all("noun") if each.end - each.start > 2) if len(cites) > 1 else ():
        whole = {entry.path[0][0] for entry in label.value.entries if entry.rank is Rank.LABEL}
        inside = {entry.path[0][0] for mark, entry in cites if label.start <= mark.start and mark.end <= label.end}
        if len(inside) > 1 and inside & whole:
            return Objection(Reason.NO_SUCH_FACT, f"The facts do not record the {case.words(label)} of that.")
    return None


def all_is_not_any(case: Case, program: Node) -> Objection | None:
    """To have eaten all the apples is more than to have eaten one."""
    word = next(iter(case.question.all("all")), None) if case.reading.whether and not case.sorts.view.tables else None
    denies = any(node.op in ("not", "except") for node in program.walk())
    return case.unaccounted(word) if word and not denies else None
