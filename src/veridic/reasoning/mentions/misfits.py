"""Cuttings that part words which belong together, or that pass over one that matters."""

from itertools import pairwise

from veridic.facts.values import Kind
from veridic.reasoning.mentions.fitting import is_period_of
from veridic.reasoning.mentions.joining import owning
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import (
    ASKING,
    CLASS,
    COLUMN,
    DEGREES,
    GROUPING,
    LIMIT,
    VALUE,
    Piece,
    Unreadable,
)


def check_wording(pieces: list[Piece], m: Meanings) -> None:
    """Raises `Unreadable` where words that belong together were cut apart, or passed over."""
    alone = (rule(piece, m) for piece in pieces for rule in UNFIT_ALONE)
    paired = (rule(first, second, m) for first, second in pairwise(pieces) for rule in UNFIT_NEIGHBOURS)
    if asks_for_missing_names(pieces, m) or any(alone) or any(paired) or asks_for_what_is_owned(pieces, m):
        raise Unreadable


def asks_for_missing_names(pieces: list[Piece], m: Meanings) -> bool:
    """ "How many different names" is not how many rows, and an id is no name."""
    naming = [piece for piece in pieces if piece.word("name_of", "name_word")]
    ids = any(m.is_number(piece) and m.is_code(piece) and not piece.is_fixed for piece in naming)
    return ids or (bool(naming) and any(piece.word("distinct") for piece in pieces))


def asks_for_what_is_owned(pieces: list[Piece], m: Meanings) -> bool:
    """In "what is Ada's email", her rows that say Email are not what is asked for."""
    for owner, last in pairwise(pieces[-3:-1]):
        asked = any(mark.value != "agent" for piece in pieces for mark in piece.words("wh", "which"))
        owned = owner.kind == last.kind == VALUE and owning(last, m) and owner.word("be")
        if asked and owned and not (m.is_plural(last) or m.classes(last)):
            return True
    return False


def adjective_without_degree(piece: Piece, m: Meanings) -> bool:
    """ "Big cities" have no threshold."""
    measured = piece.word("how", *DEGREES) or (piece.word("how_many") and piece.word("unit"))
    return piece.kind == COLUMN and not measured and m.is_free(piece) and m.is_adjective(piece)


def two_degrees(piece: Piece, m: Meanings) -> bool:
    """ "From heaviest to lightest" does not ask for the lightest."""
    return bool(piece.word("superlative") and piece.word("most")) and "to" in piece.preps()


def doers_as_a_column(piece: Piece, m: Meanings) -> bool:
    """Diners are no `dining_style`, nor are employers an `employment_gap`."""
    nouns = piece.phrase.nouns
    if piece.kind != COLUMN or piece.is_fixed or len(nouns) != 1 or nouns[0].end - nouns[0].start != 1:
        return False
    in_part = all(len(m.lexicon.columns.header(name)) > 1 for name in m.columns(piece))
    derived = all(entry.form.frame == "header" for entry in nouns[0].value.entries)
    return in_part and derived and not m.is_number(piece) and m.names_doers(piece)


def limit_apart_from_its_column(first: Piece, second: Piece, m: Meanings) -> bool:
    """The limit is on the column before it, or on none."""
    bare = first.kind == COLUMN and m.is_free(first) and not first.word("aggregate", *ASKING, *DEGREES, *GROUPING)
    limited = second.kind == LIMIT and second.phrase.tests and not is_period_of(m, second, first)
    return bool(bare and limited) and first.touches(second) and m.is_number(first)


def number_passed_over(first: Piece, second: Piece, m: Meanings) -> bool:
    """A room's type is not its number."""
    passed = (m.question.tokens[mark.start].word for mark in second.words("empty") if mark.start == first.end)
    if first.is_fixed or second.kind == LIMIT or m.lexicon.language.sets["numeric"].isdisjoint(passed):
        return False
    return first.kind == CLASS or (m.kind(first) in (Kind.TEXT, Kind.THING) and not m.is_code(first))


def role_said_of_a_name(first: Piece, second: Piece, m: Meanings) -> bool:
    """ "Is Ada a manager" says more than that there is one."""
    said = first.kind == VALUE and second.word("a") and second.has_only() and not second.word("have")
    return bool(said) and m.is_noun(second) and m.is_free(second)


def compound_cut_apart(first: Piece, second: Piece, m: Meanings) -> bool:
    """A column's word right before another noun says which sort of that, and is not asked for by itself."""
    if not (first.kind == COLUMN and m.is_free(first) and first.touches(second)) or m.pause(second.start):
        return False
    if second.kind == CLASS:  # "how many city records" counts no cities
        counted = first.word("how_many", "which") and m.is_noun(first) and not m.is_plural(first)
        return bool(counted or (first.word(*DEGREES) and not m.is_verb(first) and not m.measures(first, second)))
    nouns = m.is_noun(first) and m.is_noun(second) and "period" not in m.question.marks[first.start]
    ranked = m.is_adjective(first) and first.word(*DEGREES)  # "the biggest loss" is not the biggest firm with one
    return m.is_free(second) and bool(nouns or (ranked and m.is_number(second) and not m.is_key_like(second)))


UNFIT_ALONE = (adjective_without_degree, two_degrees, doers_as_a_column)
UNFIT_NEIGHBOURS = (limit_apart_from_its_column, number_passed_over, role_said_of_a_name, compound_cut_apart)
