"""What the panel shows of an answer beyond the reply itself."""

from msgspec import Struct

from veridic.api.tables import Table, table_of
from veridic.certificates.evidence import replay
from veridic.facts.values import Kind
from veridic.facts.view import View
from veridic.reasoning.replies import LISTED_FACTS
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse
from veridic.vm.results import Result


class Details(Struct, frozen=True):
    table: Table
    things: dict[str, str]
    """The name of each thing in the listed facts, by its key. Namesakes have keys of their own."""


def details_of(program: str, view: View, manifest: Manifest) -> Details:
    result = replay(program, view, manifest)
    return Details(table_of(parse(program), result), things_cited(result))


def things_cited(result: Result) -> dict[str, str]:
    located = (each for relation, facts in result.first_facts(LISTED_FACTS) for each in relation.located(facts))
    ends = (end for part, at in located for end in (part.subjects(at), part.objects(at)))
    terms = (term for end in ends if end.kind is Kind.THING for term in end.data.tolist())
    return {result.view.key(term): label_of(term, result.view) for term in terms}


def label_of(term: int, view: View) -> str:
    """A row that is named by a number gets its table's name too."""
    name = view.name(term)
    return f"{view.table_of(term)} {name}".lstrip() if name.isdecimal() else name
