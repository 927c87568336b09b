"""Joining neighbours that belong together. Each rule takes two mentions, and gives one or None."""

from collections.abc import Callable

from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.reasoning.mentions.fitting import fits, takes
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.ordering import bound_to_nouns, with_measure
from veridic.reasoning.mentions.pieces import (
    AMOUNTS,
    ASKING,
    CLASS,
    COLUMN,
    DEGREES,
    GROUPING,
    LIMIT,
    VALUE,
    Piece,
    done,
    fused,
    implied,
)
from veridic.reasoning.mentions.ranges import (
    alternatives,
    range_of_limits,
    second_limit,
    step_of_a_series,
    steps_of_a_series,
)
from veridic.reasoning.phrases import Phrase, Test

Rule = Callable[[Piece, Piece, Meanings], Piece | None]


def absorbed(piece: Piece) -> Piece:
    """With its nouns counted as spent, since its neighbour is to stand for both."""
    return piece.led(*map(done, piece.phrase.nouns))


def numbered(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """In "series 3 episode 4", the 3 counts no episodes."""
    number = second.kind == LIMIT and second.phrase.name and m.quantities(second)[0].whole is not None
    if (
        number
        and (first.touches(second) or second.word("empty"))
        and m.is_free(first)
        and m.is_code(first)
        and m.is_number(first)
    ):
        return None if first.word(*ASKING) or m.is_plural(first) else fused(first, second, COLUMN)
    return None


def words_for_one_column(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """egg date; beak longer; length of the wing; price per kg; genre comedy."""
    shared = m.columns(first) & m.columns(second)
    if not shared or (first.is_fixed and second.is_fixed) or (first.word("aggregate") and second.word("aggregate")):
        return None
    if first.word(*DEGREES) and second.word(*DEGREES) and "to" in second.preps():
        return None  # from the heaviest to the lightest
    if picks_a_row(first, second, m) or (m.is_adjective(first) and "of" in second.preps() and not first.word(*DEGREES)):
        return None
    if all("per" in m.lexicon.columns.header(name) for name in shared):
        second = second.passing("per")
    close = ("prep", "empty", "neutral", "aggregate", *DEGREES, *("not", "called") * second.is_fixed)
    return fused(first, second) if second.has_only(*close) else None


def picks_a_row(noun: Piece, adjective: Piece, m: Meanings) -> bool:
    """In "the length of the longest river", one word is asked for and the other picks the river."""
    joins = "with" in adjective.preps() or ("of" in adjective.preps() and not m.is_noun(adjective))
    return noun.start < adjective.start and joins and bool(adjective.word(*DEGREES)) and m.is_noun(noun)


def ratio(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """pupils per teacher; the ratio of debt to income; the pupil-teacher ratio."""
    said = first.word("ratio") or next(iter(m.question.marks[second.end].get("ratio", ())), None)
    per = [mark for mark in second.words("per") if not (m.is_prep(mark) or mark.end - mark.start > 1)]
    joins = (per or (said and second.preps() <= {"to"})) and second.has_only("per", "prep")
    amounts = all(
        m.is_noun(each) and m.is_free(each) and m.is_number(each) and not m.is_key_like(each)
        for each in (first, second)
    )
    if not (joins and amounts and len(m.columns(second)) == 1 and m.owners(first) == m.owners(second)):
        return None
    if not (said or m.is_extensive(second)):
        return None  # "bids per duration" groups them
    divisor = Mark("divisor", second.start, second.end, min(m.columns(second)))
    whole = replace(first, end=second.end, phrase=first.phrase.saying(divisor)).passing("ratio")
    return whole.led(*map(done, second.lead)) if divisor.value not in m.columns(first) else None


def link_before_its_class(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """destination airport."""
    targets = {m.view.relations[name].target for name in m.columns(first)}
    if second.kind == CLASS and first.touches(second) and targets & m.classes(second):
        return replace(first, end=second.end).led(*map(done, second.phrase.nouns))
    return None


def two_nouns_for_a_class(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """staff member; sales records. Of two tables, the second is meant: product categories."""
    if first.kind != CLASS or second.kind != CLASS or not first.touches(second) or m.pause(second.start):
        return None
    if m.classes(first) & m.classes(second):
        return fused(first, second)
    linked = any(
        {each.owner, each.target} <= m.classes(first) | m.classes(second)
        for each in m.view.relations.values()
        if each.target not in ("", each.owner)
    )
    if linked and not (m.is_plural(first) or first.is_fixed):
        return fused(absorbed(first), second, CLASS, second.phrase)
    return None


def owner_before_column(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """customer city: the city that customers have."""
    if first.kind == CLASS and m.is_noun(second) and first.touches(second) and not first.phrase.plural:
        if m.is_verbal(min(second.phrase.nouns, key=lambda mark: mark.start)):
            return None
        phrase = replace(second.phrase, about=first.phrase.nouns)
        if m.columns(replace(second, phrase=phrase)) and not m.is_flag(second):
            return fused(first, second, COLUMN, phrase)
    return None


def comparative_limit(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """heavier than 3000; a price higher than 5."""
    degree, than = first.word("comparative") or second.word("comparative"), second.word("than")
    if first.kind == COLUMN and second.kind == LIMIT and second.phrase.name and than and degree and not second.preps():
        test = Test(">" if degree.value == "high" else "<", second.phrase, (degree, than))
        both = fused(first, second, COLUMN, first.phrase.tested(test))
        return both and both.without("comparative", "than")
    return None


def value_before_noun(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """Sales department; over 150 seats; 8 cylinder; the Grunge playlist; more than 3 orders."""
    between = second.preps() & {"of", "in"} or second.word("aggregate", "distinct")
    linked = first.kind == LIMIT and len(second.lead) == 1 and bool(between)
    linked = linked or (first.kind == VALUE and is_after_its(second, m) and not m.classes(first))
    if first.kind not in (VALUE, LIMIT) or not (first.touches(second) or linked) or second.is_fixed:
        return None
    if (
        second.word(*DEGREES)
        or (first.kind == LIMIT and m.pause(second.start))
        or (second.phrase.nouns and all(map(m.is_numeral, second.phrase.nouns)))
        or (m.is_adjective(second) and not all(each.unit for each in m.quantities(first)))
    ):
        return None
    if second.kind == CLASS and first.kind == LIMIT and first.phrase.name and fits(m, second, first):
        exactly = Test("=", first.phrase, (implied("compare"),))
        first = replace(first, phrase=Phrase(first.start, tests=(exactly,)))
    if second.kind == COLUMN and not m.is_verb(second) and fits(m, second, first):
        return fused(first, second, COLUMN)
    if (
        second.kind == CLASS
        and fits(m, second, first)
        and not (second.phrase.plural and first.phrase.name and first.kind == VALUE)
    ):
        return fused(first, second, CLASS if first.kind == LIMIT else VALUE)
    return None


def is_after_its(noun: Piece, m: Meanings) -> bool:
    """rent their home."""
    return noun.kind == COLUMN and len(noun.lead) == 1 and "its" in m.question.marks[noun.lead[0].start]


def noun_before_value(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """ward 7; weigh under 5500; whose status is not open; plane N123."""
    close = second.has_only("prep", "called", "not", "either", "neutral")
    if second.kind not in (VALUE, LIMIT) or first.is_fixed or not close:
        return None
    if first.kind == CLASS and second.kind == VALUE and (first.touches(second) or second.word("called")):
        own = [name for name in m.holders(second) if m.view.relations[name].owner in m.classes(first)]
        if len(own) == 1 and own[0] in m.lexicon.columns and not (m.classes(second) or first.word(*ASKING)):  # route 7a
            if first.phrase.plural or len(m.view.tables) == 1:
                return None
            cell = replace(second.phrase, nouns=(m.unsaid(own[0]),))
            return fused(absorbed(first), second, COLUMN, cell)
        return fused(first, second, VALUE) if fits(m, first, second) and not first.word(*ASKING) else None
    bounded = second.phrase.tests and not second.preps()
    fronted = second.word("be", "do") and second.word("the") and any(k.end == first.start for k in first.words("wh"))
    asked = (
        fronted or (first.word(*GROUPING) and second.preps()) or first.word("aggregate", "which", *DEGREES, *AMOUNTS)
    ) and not bounded
    if first.kind == COLUMN and not asked and fits(m, first, second) and takes(m, first, second.word("prep")):
        return fused(first, second, COLUMN)
    return None


def key_before_its_row(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """SKU A-17; the title Heat."""
    naming = {name for table in m.classes(second) for name in m.lexicon.columns.naming(table)}
    said = first.touches(second) or (second.word("be", "called") and second.has_only("called"))
    if second.kind == VALUE and said and m.is_free(first) and m.columns(first) & naming and not first.word(*ASKING):
        return fused(absorbed(first), second, VALUE, second.phrase)
    return None


def two_columns(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """expenses exceed their income; shipped after the due date."""
    word = second.word("compare", "compare_time")
    alike = m.kind(first) is m.kind(second) and m.is_ordered(first) and m.owners(first) & m.owners(second)
    plain = second.has_only("compare", "compare_time") and not first.word("aggregate", *ASKING, *DEGREES)
    if word and alike and plain and m.is_free(first) and m.is_free(second) and not m.columns(first) & m.columns(second):
        return fused(
            first, second.dropping(word), COLUMN, first.phrase.tested(Test(word.value, second.phrase, (word,)))
        )
    return None


def value_as_noun(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """where Acme is the supplier; with Oslo as its destination."""
    said_to_be = second.word("be") or second.preps() == {"as"}
    if first.kind == VALUE and m.is_noun(second) and m.is_free(second) and said_to_be:
        is_its_noun = second.has_only("prep", "neutral", "not") and fits(m, second, first) and second.preps() <= {"as"}
        return fused(first, second.passing("prep"), COLUMN) if is_its_noun and not owning(second, m) else None
    return None


def owning(piece: Piece, m: Meanings) -> bool:
    return any("poss" in m.question.marks[mark.start] for mark in piece.lead)


def noun_after_limit(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """better than 43 mpg; over 30 years old."""
    if first.is_fixed and not second.is_fixed and first.touches(second) and m.columns(first) & m.columns(second):
        return fused(first, second)
    return None


RULES: tuple[Rule, ...] = (
    numbered,
    words_for_one_column,
    ratio,
    link_before_its_class,
    two_nouns_for_a_class,
    owner_before_column,
    comparative_limit,
    alternatives,
    range_of_limits,
    value_before_noun,
    noun_before_value,
    key_before_its_row,
    two_columns,
    value_as_noun,
    second_limit,
    noun_after_limit,
    steps_of_a_series,
    alternatives,
)


def joined(pieces: list[Piece], m: Meanings) -> list[Piece]:
    for rule in RULES:
        found = pieces[:1]
        for piece in pieces[1:]:
            both = rule(found[-1], piece, m)
            found[-1:] = [both] if both else [found[-1], piece]
        pieces = found
    pieces = bound_to_nouns(pieces, m)
    beside = zip(pieces, pieces[:1] + pieces[:-1], pieces[1:] + pieces[-1:], strict=True)
    return [step_of_a_series(with_measure(*three, m), m) for three in beside]
