"""Joining neighbours that belong together. Each rule takes two mentions, and gives one or None."""

from collections.abc import Callable

from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.ordering import bound_to_nouns, with_measure
from veridic.reasoning.mentions.pieces import (
    AMOUNTS,
    ASKING,
    CLASS,
    COLUMN,
    DEGREES,
    GROUPING,
    JOINERS,
    LIMIT,
    VALUE,
    Piece,
    done,
    implied,
)
from veridic.reasoning.phrases import Phrase, Test, merged

Rule = Callable[[Piece, Piece, Meanings], Piece | None]


def fused(first: Piece, second: Piece, kind: str = "", phrase: Phrase | None = None) -> Piece | None:
    phrase = phrase or merged(first.phrase, second.phrase)
    start, end = min(first.start, second.start), max(first.end, second.end)
    return Piece(kind or first.kind, start, end, phrase, first.lead + second.lead) if phrase else None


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
        return fused(first.led(*map(done, first.phrase.nouns)), second, CLASS, second.phrase)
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


def alternatives(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """Oslo or Bergen; 4, 6 or 8; in Oslo or in Bergen; store 3 or store 5."""
    joiners = second.words(*JOINERS)
    listed = joiners or (m.pause(second.start) and not second.lead)
    named = all(each.phrase.name or each.phrase.options for each in (first, second)) and not second.phrase.options
    second = second.passing(*(mark.tag for mark in first.words("comparative") if joiners))
    same_way = second.has_only("prep", "neutral", *JOINERS) and second.preps() <= first.preps() | {"in"}
    if not (listed and named and same_way and m.are_alike(first, second)):
        return None
    if second.word("and") and wants_one_each(first, second, m):
        joiners = tuple(replace(mark, tag="versus") for mark in joiners)
        second = second.led(*joiners)
    one, other = (replace(each.phrase, nouns=(), about=()) for each in (first, second))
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
            if ways == {"<", ">"} and m.are_alike(first, second) and second.has_only("and")
            else None
        )
    return None


def value_before_noun(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """Sales department; over 150 seats; 8 cylinder; the Grunge playlist; more than 3 orders."""
    between = second.preps() & {"of", "in"} or second.word("aggregate")
    linked = first.kind == LIMIT and len(second.lead) == 1 and bool(between)
    if first.kind not in (VALUE, LIMIT) or not (first.touches(second) or linked) or second.is_fixed:
        return None
    if (
        second.word(*DEGREES)
        or (second.phrase.nouns and all(map(m.is_numeral, second.phrase.nouns)))
        or (m.is_adjective(second) and not all(each.unit for each in m.quantities(first)))
    ):
        return None
    if second.kind == CLASS and first.kind == LIMIT and first.phrase.name and m.fits(second, first):
        exactly = Test("=", first.phrase, (implied("compare"),))
        first = replace(first, phrase=Phrase(first.start, tests=(exactly,)))
    if second.kind == COLUMN and not m.is_verb(second) and m.fits(second, first):
        return fused(first, second, COLUMN)
    if (
        second.kind == CLASS
        and m.fits(second, first)
        and not (second.phrase.plural and first.phrase.name and first.kind == VALUE)
    ):
        return fused(first, second, CLASS if first.kind == LIMIT else VALUE)
    return None


def noun_before_value(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """ward 7; weigh under 5500; whose status is not open; plane N123."""
    close = second.has_only("prep", "called", "not", "either", "neutral")
    if second.kind not in (VALUE, LIMIT) or first.is_fixed or not close:
        return None
    if first.kind == CLASS and second.kind == VALUE and (first.touches(second) or second.word("called")):
        own = [name for name in m.holders(second) if m.view.relations[name].owner in m.classes(first)]
        if len(own) == 1 and own[0] in m.lexicon.columns and not (m.classes(second) or first.word(*ASKING)):  # route 7a
            return (
                fused(
                    first.led(*map(done, first.phrase.nouns)),
                    second,
                    COLUMN,
                    replace(second.phrase, nouns=(m.unsaid(own[0]),)),
                )
                if not first.phrase.plural and len(m.view.tables) > 1
                else None
            )
        return fused(first, second, VALUE) if m.fits(first, second) and not first.word(*ASKING) else None
    bounded = second.phrase.tests and not second.preps()
    fronted = second.word("be", "do") and second.word("the") and any(k.end == first.start for k in first.words("wh"))
    asked = (
        fronted or (first.word(*GROUPING) and second.preps()) or first.word("aggregate", "which", *DEGREES, *AMOUNTS)
    ) and not bounded
    if first.kind == COLUMN and not asked and m.fits(first, second) and m.takes(first, second.word("prep")):
        return fused(first, second, COLUMN)
    return None


def key_before_its_row(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """SKU A-17; the title Heat."""
    naming = {name for table in m.classes(second) for name in m.lexicon.columns.naming(table)}
    said = first.touches(second) or (second.word("be", "called") and second.has_only("called"))
    if second.kind == VALUE and said and m.is_free(first) and m.columns(first) & naming and not first.word(*ASKING):
        return fused(first.led(*map(done, first.phrase.nouns)), second, VALUE, second.phrase)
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
        fits = second.has_only("prep", "neutral", "not") and m.fits(second, first) and second.preps() <= {"as"}
        return fused(first, second.passing("prep"), COLUMN) if fits and not owning(second, m) else None
    return None


def owning(piece: Piece, m: Meanings) -> bool:
    return any("poss" in m.question.marks[mark.start] for mark in piece.lead)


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
        return fused(first, second.without("or"), COLUMN, phrase) if m.fits(first, second) else None
    return None


def noun_after_limit(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """better than 43 mpg; over 30 years old."""
    if first.is_fixed and not second.is_fixed and first.touches(second) and m.columns(first) & m.columns(second):
        return fused(first, second)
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
