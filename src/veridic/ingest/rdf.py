"""N-Triples and Turtle, to facts."""

from hashlib import sha256
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from veridic.facts.drafts import Draft
from veridic.facts.reserved import ALIAS, LABELS
from veridic.facts.segments import Shape
from veridic.facts.values import Array, Kind
from veridic.ingest.files import Progress, contents
from veridic.ingest.gathering import columns_of, gathered
from veridic.ingest.literals import KINDS, read_literals
from veridic.ingest.statements import Statements, statements_in
from veridic.ingest.strings import among, as_numpy, encoded, groups


def read_rdf(path: Path, progress: Progress) -> Draft:
    data = contents(path)
    found = statements_in(path, data, progress)
    keys = with_blank_nodes_named(found.terms, data)
    is_literal = as_numpy(pc.starts_with(keys, '"'))
    literals = read_literals(keys.filter(is_literal))
    places, keys = encoded(pc.replace_with_mask(keys, pa.array(is_literal), literals.texts))

    def of_terms(values: Array, otherwise: int = 0) -> Array:
        every = np.full(len(is_literal), otherwise, values.dtype)
        every[is_literal] = values
        return every

    kinds, values = of_terms(literals.kinds, KINDS.index(Kind.THING)), of_terms(literals.data)
    scales, names = of_terms(literals.scales), [*found.predicates.to_pylist(), ALIAS]
    relations = found.relations.copy()
    relations[spare_labels(found, of_terms(literals.foreign))] = len(names) - 1

    columns = []
    for group, at in groups(relations * len(KINDS) + kinds[found.objects]):
        shape, objects = Shape(names[group // len(KINDS)], KINDS[group % len(KINDS)]), found.objects[at]
        held = places[objects] if shape.kind.is_term else values[objects]
        held = held.astype(bool) if shape.kind is Kind.BOOLEAN else held
        scaled = scales[objects] if shape.kind is Kind.NUMBER else None
        columns += columns_of(shape, places[found.subjects[at]], held, scaled, found.rows[at])
    return gathered(keys, columns, [])


def with_blank_nodes_named(terms: pa.Array, data: bytes) -> pa.Array:
    """By the file's bytes and their order in it, since the parser names anonymous ones at random."""
    blank = pc.starts_with(terms, "_:")
    if not blank.true_count:
        return terms
    file = sha256(data).hexdigest()[:16]
    names = [f"<_:{file}-{number}>" for number in range(1, blank.true_count + 1)]
    return pc.replace_with_mask(terms, blank, pa.array(names, terms.type))


def spare_labels(found: Statements, foreign: Array) -> Array:
    """The statements that give a label in another language, but for the first of a subject that has no other."""
    labels = np.flatnonzero(among(found.predicates, frozenset(LABELS))[found.relations])
    abroad = foreign[found.objects[labels]]
    labelled = np.zeros(len(found.terms), bool)
    labelled[found.subjects[labels[~abroad]]] = True
    labels = labels[abroad]
    subjects, firsts = np.unique(found.subjects[labels], return_index=True)
    return np.delete(labels, firsts[~labelled[subjects]])
