"""Queries whose results are whole, though an endpoint may cap them in silence."""

from collections.abc import Callable, Iterable
from itertools import islice

from msgspec import Struct, field

from veridic.facts.spelling import is_iri
from veridic.sources.web import Site

MOST_ROWS = 20_000
PAGE = 5000
AT_ONCE = 200
"""Terms in one query."""
NAMELESS = "<urn:veridic:nameless>"
"""Stands for any blank node or quoted triple. Their labels last for only one reply."""


class Term(Struct, frozen=True, order=True):
    type: str
    value: str
    language: str = field(default="", name="xml:lang")
    datatype: str = ""

    @property
    def key(self) -> str:
        """Empty for a literal."""
        return f"<{self.value}>" if self.type == "uri" else ""


class Results(Struct):
    bindings: list[dict[str, Term]]


class Reply(Struct):
    results: Results


Row = tuple[Term, ...]


class Endpoint(Struct, frozen=True):
    """For the length of one call of the source."""

    site: Site
    deadline: float

    def ask(self, query: str) -> list[dict[str, Term]]:
        return self.site.ask({"query": query}, Reply, self.deadline, may_post=True).results.bindings

    def count(self, query: str) -> int:
        match self.ask(f"SELECT (COUNT(*) AS ?rows) WHERE {{ {query} }}"):
            case [{"rows": rows}]:
                return self.number_in(rows)
        raise self.site.failure("sent no count")

    def number_in(self, count: Term) -> int:
        if not (count.value.isdecimal() and len(count.value) < 20):
            raise self.site.failure("sent a count that is no number")
        return int(count.value)

    def few(self, variables: str, pattern: str) -> list[Row] | None:
        """Every distinct row, or None if they are too many. The pattern must bind each variable."""
        query = f"SELECT DISTINCT {variables} WHERE {{ {pattern} }}"
        if (total := self.count(f"{query} LIMIT {MOST_ROWS + 1}")) > MOST_ROWS:
            return None
        names, rows = variables.split(), list[Row]()
        order = " ".join(f"STR({name}) LANG({name}) DATATYPE({name})" for name in names)
        while len(rows) < total and (page := self.ask(f"{query} ORDER BY {order} LIMIT {PAGE} OFFSET {len(rows)}")):
            if not all(name[1:] in row for row in page for name in names):
                raise self.site.failure("sent rows with values missing")
            rows += [tuple(row[name[1:]] for name in names) for row in page]
        if not len(rows) == len(set(rows)) == total:
            raise self.site.failure(f"counted {total:,} rows and sent {len(set(rows)):,}")
        return rows

    def all(self, variables: str, pattern: str) -> list[Row]:
        if (rows := self.few(variables, pattern)) is None:
            raise self.site.failure(f"has more than {MOST_ROWS:,} rows to tell")
        return rows

    def all_for(self, terms: Iterable[str], variables: str, pattern: Callable[[list[str]], str]) -> list[Row]:
        """`pattern` is given some of the terms at a time."""
        return [row for some in batches(terms) for row in self.all(variables, pattern(some))]


def batches(terms: Iterable[str], size: int = AT_ONCE) -> list[list[str]]:
    rest = iter(sorted(set(terms)))
    return list(iter(lambda: list(islice(rest, size)), []))


def values(variable: str, terms: Iterable[str]) -> str:
    return f"VALUES {variable} {{ {' '.join(terms)} }}"


def followable(node: str, variable: str) -> str:
    return f"BIND(IF(isIRI({node}) || isLiteral({node}), {node}, {NAMELESS}) AS {variable})"


def is_sound(key: str) -> bool:
    """It is an IRI, and so can be written into a query as it stands."""
    from pyoxigraph import NamedNode

    try:
        return is_iri(key) and key != NAMELESS and bool(NamedNode(key[1:-1]))
    except ValueError:
        return False


def quoted(text: str) -> str:
    from pyoxigraph import Literal

    return str(Literal(text))
