"""A definition as a test of one thing. It is then unknown where its condition, written out, would be."""

from veridic.facts.view import View
from veridic.reasoning.compiling.state import Compilation
from veridic.vm.syntax import BINDERS, IT, Node

CONJUNCTIONS = ("where", "intersect")


def with_tests(program: Node, c: Compilation) -> Node:
    """Wherever it asks whether something is in a defined set, or leaves such a set out."""
    nouns = c.question.all("noun") if c.question.lessons else ()
    defined = {mark.value.defined for mark in nouns if mark.value.defined}
    return tested(program, defined, c.view) if defined else program


def tested(node: Node, defined: set[Node], view: View) -> Node:
    if node in defined:
        return node
    match node:
        case Node("=", (subject, members)) | Node("exists", (Node("intersect", (Node("it") as subject, members)),)):
            if members in defined:
                return membership(tested(subject, defined, view), members, view)
        case Node("except", (whole, left_out)):
            members = left_out.args[1] if left_out.op == "intersect" and left_out.args[0] == whole else left_out
            if members in defined and has_condition(members):
                return tested(whole, defined, view).then("where", Node("not", (membership(IT, members, view),)))
    return Node(node.op, tuple(tested(each, defined, view) for each in node.args), node.word)


def has_condition(members: Node) -> bool:
    """One on a thing's own values, and not on its group."""
    if members.op == "intersect":
        return any(map(has_condition, members.args))
    return members.op == "where" and all(each.op != "members" for each in members.args[1].walk())


def membership(subject: Node, members: Node, view: View) -> Node:
    """Whether the subject is one of them. Types already see to it that a row is of their table."""
    if members.op == "back" and subject != IT:
        return subject.hop(members.word).then("=", members.args[0])
    if not has_condition(members):
        return subject.then("=", members)
    whole, narrowing = members.args
    if members.op == "intersect":
        return membership(subject, whole, view).then("and", membership(subject, narrowing, view))
    condition = said_of(subject, narrowing)
    implied = whole.op == "subjects" and IT.hop(whole.word) in narrowing.walk()
    if implied or (whole.op == "all" and whole.word in view.tables):
        return condition
    return membership(subject, whole, view).then("and", condition)


def said_of(subject: Node, condition: Node) -> Node:
    """An inner operation keeps an `it` of its own."""
    if condition == IT:
        return subject
    outer = condition.args[:1] if condition.op in BINDERS else condition.args
    return Node(
        condition.op, (*(said_of(subject, each) for each in outer), *condition.args[len(outer) :]), condition.word
    )


def candidates(members: Node) -> Node | None:
    """All of which the facts can say whether they are in a defined set."""
    while members.op in CONJUNCTIONS:
        members = members.args[0]
    if members.op == "back":
        return Node("subjects", word=members.word)
    return members if members.op in ("all", "subjects", "objects") else None
