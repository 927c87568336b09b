"""Whether a draft and a question speak of the same relations. This only words objections; it accepts nothing."""

from veridic.facts.view import View
from veridic.language.marks import WORDINGS, Question
from veridic.reasoning.emitting.slots import Slots
from veridic.reasoning.refusing.diagnosis import troubled_spans
from veridic.vm.syntax import Node


def relations_of(program: Node, view: View) -> frozenset[str]:
    found = (view.relation(node.word) for node in program.walk() if node.op in ("hop", "back"))
    return frozenset(relation.name for relation in found if relation)


def unworded(program: Node, question: Question, view: View) -> list[str]:
    """Its relations for which the question has no word. A link between tables needs none."""
    worded = {name for mark in question.all(*WORDINGS, "column") for name in mark.value.relations}
    named = (view.roles(term) for mark in question.all("name") for term in mark.value.things)
    cells = {name for roles in named for name, side in roles if side and view.relations[name].owner}
    left = relations_of(program, view) - worded - cells
    return sorted(name for name in left if not view.relations[name].target)


def mismatch(draft: Node, program: Node, slots: Slots) -> str | None:
    """The first slot or wording that the draft leaves out, or the relations that it adds, as an objection."""
    question, view = slots.question, slots.view
    if unused := [
        name
        for name, mark in slots.marks.items()
        if not draft.uses(name) and not (mark.tag == "name" and mark.value.plain)
    ]:
        return f"It does not use {unused[0]}."
    used = relations_of(program, view)
    marks = [mark for mark in question.all(*WORDINGS) if mark.value.entries]
    spent = {at for mark in slots.marks.values() for at in range(mark.start, mark.end)} | question.function_words
    for mark in question.all(*WORDINGS, "column"):
        sense = mark.value
        if sense.classes or sense.light or used & sense.relations:
            spent.update(range(mark.start, mark.end))
    if left := [mark for mark in marks if mark.value.names_relation and spent.isdisjoint(range(mark.start, mark.end))]:
        return f"It does not account for '{question.words(left[0].start, left[0].end)}'."
    if len(extra := unworded(program, question, view)) > len(troubled_spans(question)):
        return f"No word of the question stands for {' or '.join(extra)}."
    return None
