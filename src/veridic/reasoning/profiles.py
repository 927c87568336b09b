"""Profiles: "Who is X?" asks for all that is recorded of X, and "Where is X?" for the places among that."""

from collections.abc import Callable

from veridic.facts.view import View
from veridic.language import sentences
from veridic.language.marks import Question
from veridic.language.sorts import Sorts
from veridic.vm.syntax import IT, Node, thing


def profiles(question: Question, mark: Callable[[str], Question], sorts: Sorts) -> tuple[str, dict[int, Node]]:
    """The name that the question is about, and the program for each thing that has it."""
    for kind, parts in sentences.matching(question.text, "profiles", question.language):
        if things := named(mark(parts["name"]), sorts):
            found = {
                term: places(term, sorts) if kind else thing(sorts.view.key(term)).then("facts") for term in things
            }
            return parts["name"], {term: program for term, program in found.items() if program}
    return "", {}


def named(phrase: Question, sorts: Sorts) -> list[int]:
    """By the whole of a phrase, unless that is a mere word."""
    view, start = sorts.view, next((mark.end for mark in phrase.marks[0].get("the", ())), 0)
    for mark in (
        mark for at in {0, start} for mark in phrase.marks[at].get("name", ()) if mark.end == len(phrase.tokens)
    ):
        best = mark.value.closeness
        closest = [term for term, close in mark.value.things.items() if close == best]
        if not mark.value.plain or phrase.tokens[mark.start].text[0].isupper():
            return [term for term in closest if has_facts(term, view)]
    return []


def has_facts(term: int, view: View) -> bool:
    """A row or a thing of triples, and not the text of a cell."""
    return bool(view.table_of(term)) or any(not view.relations[name].owner for name, _ in view.roles(term))


def places(term: int, sorts: Sorts) -> Node | None:
    """Where it is, and not where it was born or made."""
    own = (name for name, side in sorted(sorts.view.roles(term)) if not side and sorts.usually((name, True), "place"))
    placing = {entry.path[0][0] for entry in sorts.lexicon.lookup(("in",), "prep")}
    names, node = [name for name in own if name in placing], thing(sorts.view.key(term))
    if len(names) > 1:
        return node.then("rows", *map(IT.hop, names))
    return node.hop(names[0]) if names else None
