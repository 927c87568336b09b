"""Whether a world holds an edge possible: by its relation's domain, range and cardinality."""

from msgspec import Struct

from veridic.facts.values import Kind, terms
from veridic.facts.view import Role
from veridic.language.sorts import Fit, Sorts


class Edge(Struct, frozen=True):
    subject: str
    relation: str
    """The name of one of the world's relations."""
    object: str
    """A thing's key, or a value as it is shown."""
    kind: Kind


class Possibility(Struct, frozen=True):
    possible: bool
    rule: str | None = None
    """The one that it breaks: domain, range or cardinality."""
    text: str = "Nothing in this world speaks against it."


def misfit(key: str, role: Role, sorts: Sorts) -> str | None:
    """Of a thing that the world knows to be of another sort. One that it does not know could be of any.

    Where things with the role share any other with it, the facts outweigh the vocabulary.
    """
    things, table, kinds = sorts.view.thing(key), sorts.classes.table_of(role), sorts.kinds(role)

    def fits(term: int) -> bool:
        if table and sorts.view.table_of(term):
            return sorts.view.table_of(term) == table
        if any(each in sorts.profile(role) for each in sorts.telling_roles(term)):
            return True
        return not kinds.firm or any(sorts.thing_of_kind(term, kind) is not Fit.NO for kind in kinds.names)

    if not things or any(role in sorts.view.roles(term) or fits(term) for term in things):
        return None
    return f"{sorts.view.name(things[0])} is no {table or ' or '.join(kinds.names)}."


def domain(edge: Edge, sorts: Sorts) -> str | None:
    return misfit(edge.subject, (edge.relation, False), sorts)


def range_(edge: Edge, sorts: Sorts) -> str | None:
    wanted = sorts.view.relations[edge.relation].kind
    if wanted.is_term and edge.kind.is_term:
        return misfit(edge.object, (edge.relation, True), sorts)
    return None if wanted is edge.kind else f"'{edge.relation}' takes a {wanted}, and {edge.object} is a {edge.kind}."


def is_single(relation: str, sorts: Sorts) -> bool:
    """By the schema; or by its words, unless the facts give some thing several."""
    found = sorts.view.relations[relation]
    by_words = sorts.lexicon.meanings[relation].is_single(found) and sorts.fan_out((relation, False)) <= 1
    return found.functional or by_words


def cardinality(edge: Edge, sorts: Sorts) -> str | None:
    view = sorts.view
    if len(things := view.thing(edge.subject)) != 1 or not is_single(edge.relation, sorts):
        return None
    held = view.relations[edge.relation].follow(terms(things)).values
    if not len(held) or edge.object in (*view.keys(held), *view.show(held)):
        return None
    return f"{view.name(things[0])} has one '{edge.relation}', which is {view.show(held)[0]}."


RULES = {"domain": domain, "range": range_, "cardinality": cardinality}


def possibility(edge: Edge, sorts: Sorts) -> Possibility:
    broken = (Possibility(False, name, text) for name, rule in RULES.items() if (text := rule(edge, sorts)))
    return next(broken, Possibility(True))
