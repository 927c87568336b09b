"""Checks on what is asked of triples, where no table says what a thing or a number is."""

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
