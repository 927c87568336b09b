"""Tables of subject, relation and object, to facts. What kind an object is, is decided for each relation."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from veridic.facts.drafts import Draft
from veridic.facts.reserved import ALIAS
from veridic.facts.segments import Shape
from veridic.facts.values import Array, Kind
from veridic.ingest.faults import quoted
from veridic.ingest.gathering import columns_of, gathered
from veridic.ingest.kinds import Doubt, Spellings, Typed, decide, without_prose
from veridic.ingest.strings import as_numpy, encoded, groups
from veridic.ingest.tables import Table


def draft_of_triples(file: str, tables: Sequence[Table]) -> Draft:
    (subjects, names), (relations, relation_names), (objects, _) = (joined(tables, role) for role in range(3))
    rows = np.concatenate([table.rows for table in tables])
    known = objects != pc.index(names, "").as_py()
    spellings = Spellings(without_prose(names))
    # Programs write triples, and with decimal points; but a comma in any number puts that in doubt.
    commas = as_numpy(pc.match_substring(names.filter(spellings.numeric), ",")).any()
    habits = frozenset([] if commas else ["decimal-point"])
    is_subject = np.zeros(len(names), bool)
    is_subject[subjects] = True

    columns, notes, labels = [], [note for table in tables for note in table.notes], relation_names.to_pylist()
    for relation, at in groups(relations):
        label, at = labels[relation], at[known[at]]
        may_be_values = label != ALIAS and spellings.plausible.take(objects[at]).any()
        stated = at[~spellings.missing[objects[at]]] if may_be_values else at[:0]
        found = decide(spellings, objects[stated], habits) if len(stated) else None
        if isinstance(found, Typed) and not are_ids(found, objects[stated], is_subject):
            known[at], known[stated] = False, True
            shape = Shape(label, found.kind, 0, found.unit)
            columns += columns_of(shape, subjects[stated], found.data, found.scales, rows[stated])
        elif len(at):
            shape = Shape(label, Kind.TEXT if label == ALIAS else Kind.THING)
            columns += columns_of(shape, subjects[at], objects[at], None, rows[at])
        if isinstance(found, Doubt):
            fact = stated[found.at]
            notes.append(
                f"{file}:{rows[fact]}: {quoted(names[objects[fact]].as_py())} {found.cause}, so the objects of "
                f"{quoted(label)} are kept as names. Write numbers as 1234.5 and dates as 2019-05-04."
            )
    if len(unknown := rows[~known]):
        others = f", nor do {len(unknown) - 1:,} more such rows" if len(unknown) > 1 else ""
        notes.append(f"{file}:{unknown[0]}: the object is blank or unknown, so this row gives no fact{others}.")
    return gathered(names, columns, notes)


def joined(tables: Sequence[Table], role: int) -> tuple[Array, pa.Array]:
    """One column through all the tables, as places in one array of texts."""
    parts = [table.columns[role] for table in tables]
    if len(parts) == 1:
        return parts[0].data, parts[0].texts
    places, texts = encoded(*(cells.texts for cells in parts))
    starts = np.cumsum([0, *(len(cells.texts or ()) for cells in parts[:-1])])
    return np.concatenate([places[cells.data + start] for cells, start in zip(parts, starts, strict=True)]), texts


def are_ids(found: Typed, objects: Array, is_subject: Array) -> bool:
    """Numbers that are mostly subjects too stand for things."""
    if found.kind is not Kind.NUMBER or not is_subject[objects].any():
        return False
    return bool(is_subject[np.unique(objects)].mean() > 0.5)
