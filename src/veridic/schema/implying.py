"""Things that a table has no rows for, but that some of its columns describe: a supplier, a patient with many visits.

Values alone can agree by chance, so the headers must speak for it too.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from veridic.facts.values import Kind
from veridic.language.grammar_words import Wording
from veridic.schema.columns import Column
from veridic.schema.headers import headers
from veridic.schema.naming import OWN_NAME, is_for, name_among, name_merit, name_parts

LEAST_REPEATS, MANY_ROWS = 3, 40


class Implied(Struct, frozen=True):
    name: str
    """Empty where they are the table's own things, and its rows only records of them."""
    by: Column
    described_by: list[Column]


def implied_things(columns: Sequence[Column], table: Wording, taken: set[Column]) -> Iterator[Implied]:
    """`taken` has the columns that identify the rows themselves."""
    known, stems, keys = headers(), set(), set(taken)
    name = name_among(columns, table, keyed=False)
    headed = {known.stem(column.header) for column in columns}
    determinants = [c for c in columns if c.count and (c.is_text or (c.is_whole and known.is_identifier(c.header)))]
    for by in sorted(determinants, key=lambda c: (-c.distinct, not known.is_identifier(c.header), c.header.casefold())):
        stem = known.stem(by.header)
        own = (is_for(stem, table) and (stem == table or table not in headed)) or name_merit(by, table) == OWN_NAME
        if (
            by in taken
            or (() if own else stem) in stems
            or not (own or set(stem) - known.sets["selecting"] - known.sets["empty_nouns"])
        ):
            continue
        if by.is_unique and stem in map(known.stem, (key.header for key in keys)):
            continue  # beside the key `major_code`, `major` is the row's own name
        if (own and (by.is_unique or (name_parts(columns, table) and by.is_text))) or (by.is_unique and by is name):
            continue
        if own and (is_category(by) or any(is_for(known.stem(key.header), table) for key in keys)):
            continue  # the rows are the things, whatever else a column calls them
        free = [column for column in columns if column is not by and column not in taken]
        found = of_own_things(by, free, table) if own else of_other_things(by, free, stem)
        if found is not None:
            taken = taken | {by, *found}
            stems.add(() if own else stem)
            yield Implied("" if own else known.spoken_stem(by.header), by, found)


def is_category(by: Column) -> bool:
    """Whether the values are kinds, of which one or two take most rows. Things come up about equally often."""
    if not by.is_text or by.count < MANY_ROWS:
        return False
    commonest = int(np.bincount(by.cells.data[by.filled]).max())
    return 4 * commonest > by.count and commonest * by.distinct > 4 * by.count


def repeats_enough(by: Column) -> bool:
    return by.count - by.distinct >= max(LEAST_REPEATS, by.count // 10)


def following(by: Column, columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if by.determines(column) and column.distinct > 1]


def of_own_things(by: Column, free: Sequence[Column], table: Wording) -> list[Column] | None:
    """The columns that describe the thing which `by` repeats, or None where its repeats are namesakes.

    Namesakes differ in what is particular to each. Repeats of one thing agree there, or are very many.
    """
    if not by.is_full:
        return None
    found = following(by, free)
    particular = any(2 * column.distinct > by.distinct for column in found) and repeats_enough(by)
    identified = headers().is_identifier(by.header)
    return found if particular or (2 * by.distinct <= by.count and (found or not identified)) else None


def of_other_things(by: Column, free: Sequence[Column], stem: Wording) -> list[Column] | None:
    """The columns that describe what `by` names, such as a supplier, or None where it is only a value."""
    known = headers()
    free = [c for c in free if c.is_text or known.words(c.header) != stem]  # beside `wheel`, `wheels` counts them
    prefixed = [c for c in free if known.words(c.header)[: len(stem)] == stem and by.determines(c)]
    others = [column for column in free if column not in prefixed]
    if not repeats_enough(by) or not known.is_plainly(stem, "agent", "product", "work", "place", "vehicle"):
        return prefixed or None
    named = not known.is_identifier(by.header) or any(known.is_name(column.header) for column in prefixed)
    if known.is_of_kind(stem, "agent") and not named:
        names = [*name_parts(others, stem), *(c for c in others if known.words(c.header) == ("name",))]
        others = [column for column in others if column in names or is_personal(column)]
    elif not named or known.is_of_kind(stem, "place"):
        others = [column for column in others if named and column.cells.kind is Kind.NUMBER and is_of_places(column)]
    found = [column for column in following(by, others) if not belongs_elsewhere(column, free)]
    worth_it = prefixed or any(not each.is_text or known.is_name(each.header) for each in found)
    return prefixed + found if worth_it else None


def belongs_elsewhere(column: Column, columns: Sequence[Column]) -> bool:
    """`category` and `category_description` go together, though both follow from the product."""
    known = headers()
    first = known.words(column.header)[:1]
    kindred = [other for other in columns if other is not column and known.words(other.header)[:1] == first]
    return known.is_of_kind(first, "thing") and bool(kindred)


def is_personal(column: Column) -> bool:
    concepts = headers().concepts(column.header, column.is_text)
    return any(concept.sides[0][:1] == ("person",) or "personal" in concept.flags for concept in concepts)


def is_of_places(column: Column) -> bool:
    return any(concept.sides[0][:1] == ("place",) for concept in headers().concepts(column.header, things=False))
