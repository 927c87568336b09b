"""Retiring facts or a whole source. They leave later snapshots, and stay in the earlier ones."""

from collections.abc import Sequence

from msgspec import Struct

from veridic.errors import BadInput
from veridic.facts.adding import Tying, new_ties
from veridic.facts.cells import Cells
from veridic.facts.history import OWN_FILE, Change, Struck
from veridic.facts.indexing import positions
from veridic.facts.parts import Part, Triples
from veridic.facts.relations import Relation
from veridic.facts.store import Store
from veridic.facts.values import Array, terms
from veridic.facts.view import Fact, Scope, View
from veridic.facts.worlds import source_in

LISTED = 100


class Retired(Struct, frozen=True):
    facts: list[Fact]
    """The first of those that were retired one by one."""
    fact_count: int
    snapshot: str
    receipt: int | None


def retire(
    store: Store,
    subject: str | None,
    relation: str | None,
    value: str | None,
    source: str | None,
    tying: Tying,
    world: str | None = None,
) -> Retired:
    """Retire the facts that match all that is given. A source alone goes whole."""
    if subject is relation is value is source is None:
        raise BadInput("Say what to retire: a subject, with a relation and an object if you like, or a source.")
    with store.writing():
        batches = [each for each in store.history.latest.batches.values() if world in (None, each.world)]
        source = source and source_in(world, source, [each.source for each in batches])
        world = next((each.world for each in batches if each.source == source), world)
        sources = None if source is None else frozenset([source])
        view = store.view(
            scope=Scope(sources=sources, world=world, fetched=any(each.trust != OWN_FILE for each in batches))
        )
        if source is not None and not view.batches:
            known = ", ".join(each.source for each in batches if each.trust == OWN_FILE) or "none"
            raise BadInput(f"No live source is called '{source}'. The sources are: {known}.")
        listed: list[Fact] = []
        if subject is relation is value is None:
            latest, count = store.history.latest, sum(each.size() for each in view.relations.values())
            ties = new_ties(store.segments(), latest.batches, view.batches, latest, tying)
            change = Change(ended=tuple(view.batches), ties=ties)
        else:
            change, listed, count = matching_facts(view, subject, relation, value)
        summary = f"{count:,} {'fact' if count == 1 else 'facts'} retired" + (f" from {source}" if source else "")
        receipt = store.commit("retire", summary, store.segments(), change)
        return Retired(listed, count, store.history.latest.hash, receipt)


def matching_facts(
    view: View, subject: str | None, name: str | None, value: str | None
) -> tuple[Change, list[Fact], int]:
    thing = None if subject is None else only_thing(view, subject)
    places: list[tuple[Part, Array]] = []
    listed: list[Fact] = []
    count = 0
    for relation in relations_called(view, name, whole=name is value is None):
        for part, offset in zip(relation.parts, relation.offsets, strict=False):
            at = matches_in(view, part, thing, value)
            places.append((part, at))
            if view.relation(relation.key) is relation:
                listed += view.cite(relation, at[: LISTED - len(listed)] + offset)
                count += len(at)
    if (change := retiring(places)) == Change():
        raise BadInput("No live fact matches, so nothing was retired. Names must be spelt as they are stored.")
    return change, listed, count


def retiring(places: Sequence[tuple[Part, Array]]) -> Change:
    """The change that retires the facts at these places."""
    retired = (each for part, at in places if isinstance(part, Triples) for each in part.retirements(at))
    struck = (
        Struck(part.member.spot(part.field), at.tolist()) for part, at in places if isinstance(part, Cells) and len(at)
    )
    return Change(retired=tuple(retired), struck=tuple(struck))


def relations_called(view: View, name: str | None, whole: bool) -> list[Relation]:
    """A row that goes `whole` leaves its table too."""
    if name is None:
        return [*view.relations.values(), *(table.rows for table in view.tables.values() if whole)]
    if relation := view.relation(name):
        return [relation]
    raise BadInput(f"No relation is called '{name}'. `veridic schema` lists them. Nothing was retired.")


def only_thing(view: View, name: str) -> int:
    found = view.thing(name) or (view.terms.intern(name),)
    if len(found) > 1:
        keys = ", ".join(map(view.key, found))
        raise BadInput(f"Several things are called '{name}'. Give one of their keys: {keys}. Nothing was retired.")
    return found[0]


def matches_in(view: View, part: Part, thing: int | None, value: str | None) -> Array:
    at = positions(part.everything() if thing is None else part.find(terms([thing]).data, False)[1], part.length)
    if value is None:
        return at
    objects = part.objects(at)
    if objects.kind.is_term:
        return at.compress(objects.data == only_thing(view, value))
    return at.compress([value in (text, f"{text} {part.shape.unit}") for text in view.show(objects)])
