"""What a run needs from the sources before it may be spoken: every list that it walked must be whole."""

from collections.abc import Iterator

import numpy as np

from veridic.facts.fetched import fetched_at, has_fetched
from veridic.facts.indexing import factorized, positions
from veridic.facts.relations import Relation
from veridic.facts.values import Array, Values, terms
from veridic.facts.view import View
from veridic.language.sorts import Sorts
from veridic.reasoning.fetching.agreement import key_of
from veridic.reasoning.fetching.homes import CLASSING, Homes
from veridic.reasoning.outcomes import Outcome
from veridic.sources.findings import Want
from veridic.vm.syntax import Node

MOST_STARTS = 200
"""A hop from more things than this needs its whole relation."""
UNBOUNDED = ("facts", "related_to")
"""These read any relation, so no source can make them whole."""


def wants_of(outcome: Outcome, homes: Homes, sorts: Sorts) -> list[Want]:
    """A symmetric relation is whole once it is so from its subject."""
    view, found = outcome.result.view, list(scans(outcome, homes))
    for hop in outcome.result.hops:
        relation, back = view.relation(hop.node.word), hop.node.op == "back"
        if relation and (label := homes.labels.get(relation.key)) and len(hop.starts):
            inverse = back != homes[label].turned and not sorts.is_symmetric(relation.name)
            starts = unsettled(relation, hop.starts, back) if hop.starts.kind.is_term else None
            if starts is not None and len(starts) <= MOST_STARTS:
                found += [Want(key_of(view, each), label, inverse) for each in starts]
            elif starts or has_fetched(relation) or not hop.facts:
                found.append(Want(None, label, True))
    return list(dict.fromkeys(found))


def scans(outcome: Outcome, homes: Homes) -> Iterator[Want]:
    view = outcome.result.view
    for node in outcome.program.walk():
        relation = view.relation(node.word) if node.op in ("subjects", "objects") else None
        if relation and has_fetched(relation):
            yield Want(None, homes.labels.get(relation.key, relation.name), True)
        elif node.op == "all" and node.word not in view.tables and any(map(has_fetched, view.types)):
            classes = view.kin(terms(view.classes(node.word)[:1]).data, narrower=True)
            labels = sorted(CLASSING & homes.properties.keys())
            yield from (Want(key_of(view, each), label, True) for each in classes.tolist() for label in labels)


def unsettled(relation: Relation, starts: Values, back: bool) -> list[int]:
    """Those for which the user's own facts do not speak alone: they give nothing, or fetched ones are among them."""
    ids = factorized(starts.data)[0]
    found = relation.follow(Values(starts.kind, ids), back)
    owners, facts = positions(found.sources, len(ids)), positions(found.facts, len(found.values))
    own = np.zeros(len(ids), bool)
    own[owners] = True
    own[owners[np.isin(facts, fetched(relation, facts))]] = False
    return list(ids[~own].tolist())


def fetched(relation: Relation, facts: Array) -> Array:
    """Those of these facts that came from a source."""
    located = zip(relation.located(facts), relation.offsets, strict=False)
    return np.concatenate([fetched_at(part, at) + offset for (part, at), offset in located])


def rests_on_sources(outcome: Outcome) -> bool:
    support = outcome.result.support.items()
    return any(has_fetched(each) and len(fetched(each, positions(facts, each.offsets[-1]))) for each, facts in support)


def subjects_cited(outcome: Outcome, homes: Homes) -> Iterator[Want]:
    """The wants of the subjects of the fetched facts that it rests on, by whichever end it reached them."""
    view: View = outcome.result.view
    for relation, facts in outcome.result.support.items():
        if has_fetched(relation) and (label := homes.labels.get(relation.key)):
            for part, at in relation.located(fetched(relation, positions(facts, relation.offsets[-1]))):
                ends = part.objects(at) if homes[label].turned else part.subjects(at)
                yield from (Want(key_of(view, each), label) for each in ends.data.tolist())


def things_named(outcome: Outcome) -> dict[str, Node]:
    """Those of its program, by their keys."""
    view = outcome.result.view
    return {key_of(view, view.thing(each.word)[0]): each for each in outcome.program.walk() if each.op == "thing"}
