"""Joining several values for one column: a choice among them, or the ends of a range."""

from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.reasoning.mentions.fitting import are_alike, fits
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import (
    COLUMN,
    JOINERS,
    LIMIT,
    Piece,
    done,
    fused,
)
from veridic.reasoning.phrases import Phrase, Test


def alternatives(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """Oslo or Bergen; 4, 6 or 8; in Oslo or in Bergen; store 3 or store 5."""
    joiners = second.words(*JOINERS)
    listed = joiners or (m.pause(second.start) and not second.lead)
    named = all(each.phrase.name or each.phrase.options for each in (first, second)) and not second.phrase.options
    second = second.passing(*(mark.tag for mark in first.words("comparative") if joiners))
    same_way = second.has_only("prep", "neutral", *JOINERS) and second.preps() <= first.preps() | {"in"}
    if not (listed and named and same_way and are_alike(m, first, second)):
        return None
    if second.word("and") and wants_one_each(first, second, m):
        joiners = tuple(replace(mark, tag="versus") for mark in joiners)
        second = second.led(*joiners)
    one, other = (replace(each.phrase, nouns=(), about=()) for each in (first, second))
    joiners = tuple(done(mark) if mark.tag == "or" and first.phrase.word("or") else mark for mark in joiners)
    words = (*first.phrase.words, *(replace(mark, tag="or") if mark.tag == "versus" else mark for mark in joiners))
    nouns = first.phrase.nouns or second.phrase.nouns
    phrase = Phrase(first.start, nouns=nouns, words=words, options=(*(one.options or [one]), other))
    repeated = (done(mark) for mark in second.phrase.nouns if mark not in nouns)
    kind = COLUMN if COLUMN in (first.kind, second.kind) else first.kind
    return fused(first, second.without("and", "or").led(*repeated), kind, phrase)


def wants_one_each(first: Piece, second: Piece, m: Meanings) -> bool:
    """the total for Oslo and for Bergen; counts for Oslo and Bergen."""
    words = [m.question.tokens[mark.start].word for mark in m.question.all("aggregate")]
    several = any(m.lexicon.language.bases(word, "plural") for word in words)
    return "for" in first.preps() and bool(words) and (several or "for" in second.preps())


def range_of_limits(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """over 5 and under 10."""
    if first.kind == second.kind == LIMIT and first.phrase.tests and second.phrase.tests and second.word("and"):
        ways = {each.phrase.tests[0].op[0] for each in (first, second)}
        return (
            fused(first, second)
            if ways == {"<", ">"} and are_alike(m, first, second) and second.has_only("and")
            else None
        )
    return None


def second_limit(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """a price under 5 or over 10: the second limit is on the same column."""
    if (
        first.kind == COLUMN
        and first.phrase.tests
        and second.kind == LIMIT
        and second.phrase.tests
        and second.word("or")
    ):
        options = Phrase(first.start, tests=first.phrase.tests), second.phrase
        phrase = replace(first.phrase, tests=(), options=options, words=first.phrase.words + second.words("or"))
        return fused(first, second.without("or"), COLUMN, phrase) if fits(m, first, second) else None
    return None


def steps_of_a_series(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """from week 10 to week 15; between round 2 and round 5."""
    opening = first.word("between") or next((mark for mark in first.words("prep") if mark.value == "from"), None)
    closing = second.word("and") if first.word("between") else second.word("prep", "compare_time")
    numbered = all(each.kind == COLUMN and each.phrase.name and m.quantities(each) for each in (first, second))
    if (
        opening
        and closing
        and numbered
        and closing.value in ("", "to", "through", "<=")
        and m.columns(first) & m.columns(second)
    ):
        ends = (
            Test(op, Phrase(name=each.phrase.name), (done(mark),))
            for op, each, mark in ((">=", first, opening), ("<=", second, closing))
        )
        phrase = replace(first.phrase, name=None, nouns=first.phrase.nouns + second.phrase.nouns, tests=tuple(ends))
        return fused(first.dropping(opening), second.dropping(closing), COLUMN, phrase)
    return None


def step_of_a_series(piece: Piece, m: Meanings) -> Piece:
    """after week 10; before the year 2000; below age 18."""
    when, name = piece.word("compare_time", "compare"), piece.phrase.name
    if not (when and name and name.tag == "quantity" and piece.kind == COLUMN and name.start > piece.start):
        return piece
    test = Test(when.value, Phrase(name.start, name), (Mark("compare", when.start, when.end),))
    return replace(piece.dropping(when), phrase=replace(piece.phrase, name=None, tests=(test,)))
