"""What a certificate encloses, and which programs that can be enough for."""

from veridic.certificates.envelopes import Evidence, Glossary
from veridic.errors import Damaged
from veridic.facts.segments import Shape
from veridic.facts.store import Store
from veridic.facts.view import View
from veridic.vm import machine
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.refusals import Refused
from veridic.vm.results import Result
from veridic.vm.syntax import TEXT_TESTS, Node

ENCLOSED = 1000
"""The most facts that a certificate carries."""

MONOTONE = {"thing", "all", "subjects", "objects", "hop", "back", "union", "intersect", "each", "let", "step", "it"}
MONOTONE |= {"text", "number", "date", "boolean", "year", "month", "day", "weekday", "hour", "whole_day", "to", "abs"}
AFFIRMING = {"=", "<", "<=", ">", ">=", "and", "or", "exists", *TEXT_TESTS}


def is_positive(node: Node, affirmed: bool) -> bool:
    """Whether no further fact could take an answer away. `affirmed` says that only a "yes" of this node matters."""
    if node.op == "except":
        return node.args[1].op == "thing" and is_positive(node.args[0], False)
    if node.op == "where":
        return is_positive(node.args[0], False) and is_positive(node.args[1], True)
    allowed = node.op in MONOTONE or (affirmed and node.op in AFFIRMING)
    return allowed and all(is_positive(argument, node.op in ("and", "or")) for argument in node.args)


def replay(program: str, view: View, manifest: Manifest) -> Result:
    try:
        result = machine.run(parse(program), view, manifest)
    except Refused as refused:
        raise Damaged(f"The program does not run again: {refused.text}") from None
    if not isinstance(result, Result):
        raise Damaged("The program does not run again: it waits for a choice.")
    return result


def enclosed(result: Result, store: Store, limit: int = ENCLOSED) -> list[Evidence]:
    view, evidence = result.view, []
    for relation, facts in result.first_facts(limit):
        cited = iter(view.cite(relation, facts))
        for part, at in relation.located(facts):
            keys = zip(view.keys(part.subjects(at)), view.keys(part.objects(at)), part.origins(at)[0], strict=True)
            for (subject, value, batch), fact in zip(keys, cited, strict=False):
                provenance = store.history.added_at[batch], view.batches[batch].trust
                typed = subject, value, part.shape.kind, part.shape.unit
                evidence.append(Evidence(fact.subject, fact.relation, fact.object, fact.source, *typed, *provenance))
    return evidence


def glossary_of(program: str, view: View) -> Glossary:
    glossary = Glossary()
    for node in parse(program).walk():
        if node.op == "all" and node.word in view.tables:
            glossary.tables.append(node.word)
        elif node.op in ("thing", "all"):
            term = (view.classes if node.op == "all" else view.thing)(node.word)[0]
            glossary.things[node.word] = view.key(term), view.name(term)
        elif node.op in ("hop", "back", "subjects", "objects") and (relation := view.relation(node.word)):
            glossary.relations[node.word] = Shape(relation.name, relation.kind, 0, relation.unit)
    return glossary
