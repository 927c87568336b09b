"""Joining mentions that belong together. Each rule takes two neighbours, and gives one mention or None."""

from collections.abc import Callable
from itertools import permutations

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.marks import Mark
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import CLASS, COLUMN, END, LIMIT, PASSING, VALUE, Piece
from veridic.reasoning.phrases import Phrase, Test, merged

DEGREES = ("superlative", "most", "most_common", "in_time", "in_order", "comparative", "sooner")
ASKING = ("which", "how_many", "how_much", "how", "wh", "whose")
FORWARD = (*DEGREES, "aggregate", "distinct", "which", "how_many", "top", "bottom", "quantity", "per", "each", "nth")
"""Words that pass over the modifiers of the noun that they belong to."""
JOINERS = ("and", "or")
Rule = Callable[[Piece, Piece, Meanings], Piece | None]


def only(piece: Piece, *tags: str) -> bool:
    """Whether nothing but function words, and those with these tags, lead up to it."""
    return all(mark.tag in PASSING or mark.tag in tags for mark in piece.lead)


def touches(first: Piece, second: Piece) -> bool:
    return first.end == second.start


def fused(first: Piece, second: Piece, kind: str = "", phrase: Phrase | None = None) -> Piece | None:
    phrase = phrase or merged(first.phrase, second.phrase)
    start, end = min(first.start, second.start), max(first.end, second.end)
    return phrase and Piece(kind or first.kind, start, end, phrase, first.lead + second.lead)


def words_for_one_column(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """egg date; culmen longer; length of the flipper."""
    if first.kind == second.kind == COLUMN and only(second, "prep", "empty", "aggregate", *DEGREES) and not (first.word("aggregate") and second.word("aggregate")) and m.columns(first) & m.columns(second):
        return fused(first, second)
    return None


def owner_before_column(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """customer city: the city that customers have."""
    if first.kind == CLASS and second.kind == COLUMN and touches(first, second) and m.is_noun(second):
        phrase = replace(second.phrase, about=first.phrase.nouns)
        plural = first.phrase.plural and not second.phrase.nouns[0].value.flag
        return fused(first, second, COLUMN, phrase) if m.columns(replace(second, phrase=phrase)) and not plural else None
    return None


def link_before_its_class(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """destination airport."""
    targets = {m.view.relations[name].target for name in m.columns(first)}
    if second.kind == CLASS and touches(first, second) and targets & m.classes(second):
        return replace(first, end=second.end).led(Mark("neutral", second.start, second.end))
    return None


def two_nouns_for_a_class(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """staff member; sales records."""
    if first.kind == second.kind == CLASS and touches(first, second) and m.classes(first) & m.classes(second):
        return fused(first, second)
    return None


def comparative_limit(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """heavier than 3000; a price higher than 5."""
    degree = first.word("comparative") or second.word("comparative")
    than = second.word("than")
    if second.kind == LIMIT and second.phrase.name and than and degree and not second.word("prep") and first.kind == COLUMN:
        test = Test(">" if degree.value == "high" else "<", second.phrase, (degree, than))
        both = fused(first, second, COLUMN, first.phrase.tested(test))
        return both and both.without("comparative", "than")
    return None


def alternatives(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """Dream or Biscoe; 4, 6 or 8; in Oslo or in Bergen."""
    joiners = second.words(*JOINERS)
    listed = m.pause(second.start) and not second.lead
    named = all(each.phrase.name or each.phrase.options for each in (first, second))
    if first.kind == second.kind in (VALUE, LIMIT) and named and (joiners or listed) and only(second, "prep", *JOINERS):
        if m.are_alike(first, second) and {w.value for w in second.words("prep")} <= {w.value for w in first.words("prep")} | {"in"}:
            options = (*(first.phrase.options or [first.phrase]), second.phrase)
            phrase = Phrase(first.start, words=first.phrase.words + joiners, options=options)
            return fused(first, second.without(*JOINERS), phrase=phrase)
    return None


def range_of_limits(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """over 5 and under 10."""
    if first.kind == second.kind == LIMIT and first.phrase.tests and second.phrase.tests and second.word("and"):
        ways = {each.phrase.tests[0].op[0] for each in (first, second)}
        alike = len({bool(m.quantities(each)[0].date) for each in (first, second) if m.quantities(each)}) == 1
        return fused(first, second) if ways == {"<", ">"} and alike and only(second, "and") else None
    return None


def value_before_noun(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """Dream island; over 150 horsepower; 8 cylinder; the Grunge playlist; more than 3 orders."""
    if first.kind not in (VALUE, LIMIT) or not (touches(first, second) or (first.kind == LIMIT and is_of(second))):
        return None
    if second.kind == COLUMN and not second.is_fixed and not m.is_verb(second) and m.fits(second, first):
        return fused(first, second, COLUMN)
    if second.kind == CLASS and m.fits(second, first) and not (second.phrase.plural and first.phrase.name and first.kind == VALUE):
        return fused(first, second, CLASS if first.kind == LIMIT else VALUE)
    return None


def is_of(piece: Piece) -> bool:
    return len(piece.lead) == 1 and piece.lead[0].tag == "prep" and piece.lead[0].value in ("of", "in")


def noun_before_value(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """study PAL0809; weigh under 5500; whose status is not open; plane N123."""
    if second.kind not in (VALUE, LIMIT) or first.is_fixed or not only(second, "prep", "called", "not", "either", "neutral"):
        return None
    if first.kind == CLASS and second.kind == VALUE and (touches(first, second) or second.word("called")):
        return fused(first, second, VALUE) if m.fits(first, second) and not first.word(*ASKING) else None
    computed = first.word("aggregate", *DEGREES, *ASKING[:4]) and not (second.phrase.tests and not second.word("prep"))
    if first.kind == COLUMN and not computed and m.fits(first, second) and m.takes(first, second.word("prep")):
        return fused(first, second, COLUMN)
    return None


def second_limit(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """a price under 5 or over 10: the second limit is on the same column."""
    if first.kind == COLUMN and first.phrase.tests and second.kind == LIMIT and second.phrase.tests and second.word("or"):
        options = Phrase(first.start, tests=first.phrase.tests), second.phrase
        phrase = replace(first.phrase, tests=(), options=options, words=first.phrase.words + second.words("or"))
        return fused(first, second.without("or"), COLUMN, phrase) if m.fits(first, second) else None
    return None


def noun_after_limit(first: Piece, second: Piece, m: Meanings) -> Piece | None:
    """better than 43 mpg; over 30 years old."""
    if first.kind == second.kind == COLUMN and first.is_fixed and not second.is_fixed and touches(first, second):
        return fused(first, second) if m.columns(first) & m.columns(second) else None
    return None


RULES: tuple[Rule, ...] = (
    words_for_one_column,
    link_before_its_class,
    two_nouns_for_a_class,
    owner_before_column,
    comparative_limit,
    alternatives,
    range_of_limits,
    value_before_noun,
    noun_before_value,
    second_limit,
    noun_after_limit,
)


def joined(pieces: list[Piece], m: Meanings) -> list[Piece]:
    for rule in RULES:
        done = pieces[:1]
        for piece in pieces[1:]:
            both = rule(done[-1], piece, m)
            done[-1:] = [both] if both else [done[-1], piece]
        pieces = done
    return handed_back(distant(handed_on(pieces, m), m), m)


def is_free(piece: Piece, m: Meanings) -> bool:
    """A noun that a word such as "average" can belong to."""
    return piece.kind in (CLASS, COLUMN) and not piece.is_fixed and not m.is_flag(piece)


def handed_on(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """In "the average Gentoo body mass" and "how many female penguins", the first word belongs to the last."""
    pieces = list(pieces)
    for at, (piece, following) in enumerate(zip(pieces, pieces[1:], strict=False)):
        piece = pieces[at]
        modifies = not is_free(piece, m) and not piece.phrase.tests[piece.kind != COLUMN :] and not m.pause(following.start)
        if modifies and following.kind != END and only(following, "poss", *DEGREES) and not following.word("be", "do", "have", "that"):
            if not m.is_verb(following):
                tags = (*FORWARD, "no", "without") if following.kind == CLASS and touches(piece, following) else FORWARD
                pieces[at], pieces[at + 1] = piece.without(*tags), replace(following, lead=piece.words(*tags) + following.lead)
    return pieces


def handed_back(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """ "Spent the most", "a bonus recorded", "flight count": small words that follow what they belong to."""
    pieces = list(pieces)
    for at in range(1, len(pieces)):
        before, piece = pieces[at - 1], pieces[at]
        later = [mark for mark in piece.lead if follows(mark, before, piece, m)]
        if later:
            pieces[at - 1] = before.led(*later)
            pieces[at] = replace(piece, lead=tuple(mark for mark in piece.lead if mark not in later))
    return pieces


def follows(mark: Mark, before: Piece, piece: Piece, m: Meanings) -> bool:
    if before.is_fixed or before.kind not in (CLASS, COLUMN):
        return False
    rest = piece.lead[piece.lead.index(mark) + 1 :]
    ends_phrase = piece.kind == END or any(other.tag in ("prep", "per", "each", "than", "be", "do") for other in rest)
    ends_phrase = ends_phrase or m.pause(mark.end)
    if mark.tag in ("recorded", "blank") or (mark.tag == "not" and any(o.tag in ("recorded", "blank") for o in rest)):
        return before.kind == COLUMN and ends_phrase
    if mark.tag in DEGREES and not before.word(*DEGREES):
        on_spend = any(other.tag == "prep" for other in rest) and is_free(piece, m) and m.is_number(piece)
        return before.kind == COLUMN and m.is_ordered(before) and ends_phrase and not on_spend
    return mark.tag == "aggregate" and mark.start == before.end and ends_phrase


def distant(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """One wording can be split: "which *port* was it *built* in"; "*hired* in Sales *in 2020*"."""
    for one, other in permutations(pieces, 2):
        if one.kind != COLUMN or one.is_fixed or one.word("than", "per", "each") or other.word("than"):
            continue
        both = None
        if other.kind == COLUMN and m.columns(one) & m.columns(other) and may_share(one, other, m):
            both = fused(other, one)
        elif other.kind in (VALUE, LIMIT) and m.is_verb(one) and not one.word("aggregate", *DEGREES) and one.start < other.start:
            both = fused(other, one, COLUMN) if m.fits(one, other) and m.takes(one, other.word("prep")) else None
        if both:
            both = replace(both, start=other.start, end=other.end)
            return distant([both if each is other else each for each in pieces if each is not one], m)
    return pieces


def may_share(one: Piece, other: Piece, m: Meanings) -> bool:
    """Not where one of them is asked for and the other narrows the rows down, or both are worked out."""
    worked = ("aggregate", *DEGREES)
    if other.is_fixed:
        return not m.is_noun(one) and not one.word(*worked, *ASKING)
    return not (one.word(*worked) and other.word(*worked)) and not (m.is_noun(one) and m.is_noun(other) and m.kind(one) is Kind.TEXT)
