"""Whether two mentions go together: a noun with a value that it could hold, or two values of one sort."""

from veridic.facts.values import Kind
from veridic.language.marking.quantities import Quantity
from veridic.language.marks import Mark
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import CLASS, COLUMN, LIMIT, VALUE, Piece


def is_limited_by(value: Piece, tag: str) -> bool:
    return any(mark.tag == tag for test in value.phrase.tests for mark in test.marks)


def are_alike(m: Meanings, one: Piece, other: Piece) -> bool:
    if one.kind == other.kind == COLUMN and not m.columns(one) & m.columns(other):
        return False
    if (
        COLUMN in (one.kind, other.kind)
        and LIMIT in (one.kind, other.kind)
        and not fits(m, *sorted((one, other), key=lambda piece: piece.kind))
    ):
        return False
    if LIMIT in (one.kind, other.kind) or not (m.names(one) and m.names(other)):
        ours, theirs = m.quantities(one), m.quantities(other)
        return bool(ours and theirs) and bool(ours[0].date or ours[0].recurs) == bool(
            theirs[0].date or theirs[0].recurs
        )
    return bool(m.holders(one) & m.holders(other) or m.classes(one) & m.classes(other))


def fits(m: Meanings, noun: Piece, value: Piece) -> bool:
    """Whether the noun could hold the value, or be counted to it."""
    if noun.kind == CLASS:
        counts = all(each.whole is not None and not each.date for each in m.quantities(value))
        counts = counts and not is_limited_by(value, "top")
        return bool(m.classes(noun) & m.classes(value)) if value.kind == VALUE else counts and bool(m.quantities(value))
    if value.kind == VALUE:
        return bool(m.columns(noun) & m.holders(value))
    if is_limited_by(value, "spelling"):
        return m.any_kind(noun, Kind.TEXT, Kind.THING)
    if is_limited_by(value, "top"):
        return any(map(m.lexicon.columns.is_placing, m.columns(noun)))
    quantities = m.quantities(value)
    counted = value.phrase.tests and value.end == noun.start and noun.phrase.plural
    if is_period_of(m, value, noun):
        return False
    if not m.columns(noun):  # "the year 2020", where only dates are held
        return all(each.date or each.recurs for each in quantities)
    return any(
        all(could_hold(m, name, each, value) for each in quantities)
        or (counted and m.view.relations[name].kind.is_term)
        for name in m.columns(noun)
        if quantities or not m.view.relations[name].kind.is_term
    )


def is_period_of(m: Meanings, years: Piece, amount: Piece) -> bool:
    """2023 revenue; revenue between 2022 and 2023."""
    ends, columns = m.quantities(years), m.lexicon.columns
    dated = any(columns.dates(m.view.relations[name]) for name in m.columns(amount))
    placed = len(ends) == 2 or (years.phrase.name and years.end == amount.start)
    return bool(placed and dated and m.adds(amount)) and all(each.date and (each.whole or 1) % 100 for each in ends)


def could_hold(m: Meanings, name: str, quantity: Quantity, value: Piece) -> bool:
    """A year after "in" is a time, and no amount."""
    role, kind = (name, True), m.view.relations[name].kind
    prep = value.word("prep")
    timely = (prep and prep.value != "of") or is_limited_by(value, "compare_time")
    if not quantity.number or (quantity.date and timely):
        return m.bridges.could_measure(role, quantity)
    if kind is Kind.BOOLEAN:
        return quantity.whole in (0, 1) and bool(value.phrase.name) and not prep
    if kind is Kind.DATE:
        return bool(quantity.date) or m.lexicon.meanings[name].has("age")
    precedes = value.phrase.name and quantity.date and not value.lead[-1:] and not m.sorts.usually(role, "time")
    return kind is Kind.NUMBER and not (precedes and m.lexicon.meanings[name].concepts)


def takes(m: Meanings, column: Piece, prep: Mark | None) -> bool:
    """A noun takes its value with "of", and a verb with whatever its wording has."""
    if prep is None:
        return True
    if m.is_verb(column):
        slots = {entry.form.slots[1] for mark in column.phrase.nouns for entry in mark.value.entries}
        return (
            prep.value in slots
            or slots == {""}
            or not {"from", "to"} & {prep.value, *slots}
            or not slots & {"from", "to"}
        )
    return prep.value in ("of", "as") or (prep.value in ("in", "from") and not m.is_number(column))
