"""The sources' properties as a schema, so that the lexicon says which of them a question's words could mean."""

from collections.abc import Container, Iterator, Mapping
from functools import lru_cache

from veridic.facts.adding import Source, add
from veridic.facts.drafts import Statement, draft_of
from veridic.facts.reserved import ALIAS
from veridic.facts.store import Store
from veridic.facts.values import Kind
from veridic.language.forms import Rank
from veridic.language.marks import WORDINGS, Question
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.pipeline import Pipeline
from veridic.sources.claims import Property

Span = tuple[int, int]
Worded = dict[Span, set[str]]
"""The relations that each stretch of a question could mean."""


@lru_cache(4)
def catalogue(properties: frozenset[Property]) -> Interpreter:
    store = Store()
    statements = [each for at, one in enumerate(sorted(properties, key=str)) for each in placeholders(one, at)]
    add(store, [Source("properties", None, "", lambda: draft_of(statements))])
    return Interpreter(Pipeline(store.view()))


def placeholders(known: Property, number: int) -> Iterator[Statement]:
    """One fact between things that no question can name, and the aliases."""
    values: Mapping[Kind, object] = {Kind.NUMBER: (0, 0), Kind.DATE: 0, Kind.BOOLEAN: True}
    yield Statement(f"\ufffc{number}\ufffd", known.label, known.kind, values.get(known.kind, f"\ufffd{number}\ufffc"))
    yield from (Statement(known.label, ALIAS, Kind.TEXT, alias) for alias in known.aliases)


def worded(question: Question, offered: Container[str]) -> Worded:
    """A noun that is one property's label is no loose wording of another, though no source should offer the first."""
    found: Worded = {}
    for mark in question.all(*WORDINGS):
        is_label = mark.tag == "noun" and any(entry.rank is Rank.LABEL for entry in mark.value.entries)
        close = [entry for entry in mark.value.entries if entry.rank < Rank.LOOSE or not is_label]
        if names := {name for entry in close for name, _ in entry.path if name in offered}:
            found.setdefault((mark.start, mark.end), set()).update(names)
    return found


def labelled(question: Question) -> Worded:
    """Only the nouns that are the very labels of relations."""
    found: Worded = {}
    for mark in question.all("noun"):
        if names := {entry.path[0][0] for entry in mark.value.entries if entry.rank is Rank.LABEL}:
            found.setdefault((mark.start, mark.end), set()).update(names)
    return found
