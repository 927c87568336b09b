"""The facts that a certificate encloses, and running a program on those facts alone."""

from decimal import Decimal

from veridic.certificates.envelopes import Evidence
from veridic.errors import Damaged
from veridic.facts import dates
from veridic.facts.drafts import Statement, draft_of, scaled
from veridic.facts.store import Store
from veridic.facts.values import Kind
from veridic.facts.view import View
from veridic.vm import machine
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.refusals import Refused
from veridic.vm.results import Result
from veridic.vm.syntax import Node

ENCLOSED = 1000
"""The most facts that a certificate carries."""

MONOTONE = {
    "thing",
    "all",
    "subjects",
    "objects",
    "hop",
    "back",
    "union",
    "intersect",
    "each",
    "where",
    "let",
    "step",
    "it",
}
MONOTONE |= {"text", "number", "date", "boolean", "year", "month", "day", "to", "abs"}
AFFIRMING = {"=", "<", "<=", ">", ">=", "and", "or", "exists"}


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


def answers_from(evidence: list[Evidence], program: str) -> list[str]:
    """What the program gives in a store that holds nothing but these facts."""
    from veridic.facts.adding import Source, add

    store, statements = Store(), [statement(fact) for fact in evidence]
    statements += [
        Statement(node.word, MENTIONED, Kind.BOOLEAN, True) for node in parse(program).walk() if node.op == "thing"
    ]
    add(store, [Source("certificate", None, "", lambda: draft_of(statements))])
    result = replay(program, store.view(), Manifest())
    names = {fact.subject_key: fact.subject for fact in evidence}
    names |= {fact.object_key: fact.object for fact in evidence if fact.kind.is_term}
    keys = result.view.keys(result.values)
    return [names.get(key, key) for key in keys] if result.values.kind.is_term else keys


MENTIONED = "\0mentioned"
"""Keeps a thing that the program names, and that no enclosed fact does, from being unknown."""


def statement(fact: Evidence) -> Statement:
    value: object = fact.object_key
    if fact.kind is Kind.NUMBER:
        value = scaled(Decimal(fact.object_key))
    elif not fact.kind.is_term:
        value = dates.parse(fact.object_key) if fact.kind is Kind.DATE else fact.object_key == "yes"
    return Statement(fact.subject_key, fact.relation, fact.kind, value, unit=fact.unit)
