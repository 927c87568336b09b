"""Mentions put in the order, and the number, in which neighbours can then be joined."""

from itertools import pairwise

from msgspec.structs import replace

from veridic.reasoning.mentions.fitting import are_alike, fits
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import CLASS, COLUMN, DEGREES, END, JOINERS, LIMIT, VALUE, Piece, done
from veridic.reasoning.phrases import Phrase

OLDEST = 110


def ordered(pieces: list[Piece], m: Meanings) -> list[Piece]:
    nouns = [each for piece in pieces for each in (as_amount(piece, m), noun_within(piece, m)) if each]
    return with_values(counts_beside_nouns(said_once(nouns, m), m), m)


def bound_to_nouns(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """Croatia players, or Croatia's players, have that in a column of their own, though matches have it too."""
    found = list(pieces)
    for at, (value, noun) in enumerate(pairwise(pieces)):
        beside = value.touches(noun) or (len(noun.lead) == 1 and "poss" in m.question.marks[value.end])
        if value.kind == VALUE and noun.kind == CLASS and beside and not m.classes(value) and len(m.owners(value)) > 1:
            own = [name for name in m.holders(value) if m.view.relations[name].owner in m.classes(noun)]
            if len(own) == 1 and own[0] in m.lexicon.columns:
                found[at] = replace(value, kind=COLUMN, phrase=replace(value.phrase, nouns=(m.unsaid(own[0]),)))
    return found


def with_values(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """In a long table, one column says what is measured and another gives the value: "the most iron"."""
    for at, piece in enumerate(pieces if m.measured and not any(map(m.is_number, pieces)) else ()):
        before, after = pieces[max(0, at - 1)], pieces[min(at + 1, len(pieces) - 1)]
        if piece.kind == VALUE and (
            columns := [mark for mark, what in m.measured if what & (m.holders(piece) | m.classes(piece))]
        ):
            value = Piece(COLUMN, piece.start, piece.end, Phrase(piece.start, nouns=(columns[0],)), piece.lead)
            what = replace(piece, lead=())
            if before.kind == LIMIT and before.phrase.tests:
                return [*pieces[: at - 1], replace(what, end=piece.start), before, value, *pieces[at + 1 :]]
            if piece.word("aggregate", "how_much", *DEGREES) or (after.kind == LIMIT and after.phrase.tests) or not at:
                return [*pieces[:at], replace(what, end=piece.start - 1), value, *pieces[at + 1 :]]
    return pieces


def as_amount(piece: Piece, m: Meanings) -> Piece:
    """The average payment is the average of its amount."""
    averaged = any(mark.value in ("average", "median") for mark in piece.words("aggregate"))
    if piece.kind != CLASS or not averaged or len(piece.words("aggregate")) > 1 or piece.phrase.plural:
        return piece
    after = m.question.marks[piece.end]
    size = m.size_of(piece) if after.keys().isdisjoint(("column", "aggregate", "verb")) else None
    amount = size and replace(piece, kind=COLUMN, phrase=Phrase(piece.start, nouns=(size,)))
    return amount.led(*map(done, piece.phrase.nouns)) if amount else piece


def noun_within(value: Piece, m: Meanings) -> Piece | None:
    """Where a cell says `small_airport`, the small airports are airports."""
    inside = m.question.ending(value.end) if value.kind == VALUE and not m.classes(value) else []
    nouns = [mark for mark in inside if mark.tag == "noun" and mark.start > value.start]
    own = [noun for noun in nouns if m.owners(value).intersection(noun.value.classes)]
    return Piece(CLASS, value.end, value.end, Phrase(value.end, nouns=(own[-1],))) if own else None


def said_once(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """In "car loans or home loans", the second noun will do for both."""
    for at in range(1, len(pieces) - 2):
        value, noun, other, again = pieces[at - 1 : at + 3]
        twice = noun.kind == again.kind == CLASS and m.classes(noun) == m.classes(again)
        if (
            twice
            and value.touches(noun)
            and other.touches(again)
            and other.word(*JOINERS)
            and are_alike(m, value, other)
        ):
            return [*pieces[: at - 1], value.led(*map(done, noun.phrase.nouns)), *pieces[at + 1 :]]
    return pieces


def counts_beside_nouns(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """More than 5 late orders: the limit is on the orders."""
    for at in range(len(pieces) - 2):
        limit, value, noun = pieces[at : at + 3]
        counts = limit.kind == LIMIT and limit.phrase.tests and noun.kind == CLASS and fits(m, noun, limit)
        if counts and not m.is_free(value) and limit.touches(value) and value.touches(noun):
            moved = Piece(LIMIT, noun.start, noun.start, limit.phrase, limit.lead)
            return [*pieces[:at], value, moved, *pieces[at + 2 :]]
    return pieces


def with_measure(piece: Piece, before: Piece, after: Piece, m: Meanings) -> Piece:
    """Said of people, "under 30" is their age. Said of orders, it is their amount. "Under 90 minutes" is a length."""
    ends = m.quantities(piece) if piece.kind == LIMIT and piece.phrase.tests else []
    bare = ends and all((each.whole or 0) in range(1, OLDEST) for each in ends)
    of_someone = (not m.is_number(before) and not before.word("aggregate")) or before.kind == CLASS
    counts = piece.touches(after) and after.kind != END and not m.pause(after.start) and not m.is_verb(after)
    ageless = before.kind == CLASS and all(m.lexicon.classes.is_of_kind(each, "event") for each in m.classes(before))
    if (
        bare
        and not counts
        and of_someone
        and m.age
        and not piece.preps() - {"in"}
        and not (ageless and len(m.view.tables) > 1)
    ):
        return replace(piece, kind=COLUMN, phrase=replace(piece.phrase, nouns=(m.age,)))
    if ends and not counts and before.kind != COLUMN and not piece.preps() and (column := m.measured_in(ends)):
        return replace(piece, kind=COLUMN, phrase=replace(piece.phrase, nouns=(column,)))
    sized = all(mark.tag == "compare" for test in piece.phrase.tests for mark in test.marks)
    amounts = ends and all(
        each.number and (sized or not each.date) and (each.is_money or not each.unit) for each in ends
    )
    if amounts and not counts and before.kind == CLASS and piece.has_only("prep") and (size := m.size_of(before)):
        return replace(piece, kind=COLUMN, phrase=replace(piece.phrase, nouns=(size,)))
    return piece
