"""Small words that stand apart from the mention that they belong to, and wordings that are split in two."""

from itertools import pairwise, permutations

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.marks import Mark
from veridic.reasoning.mentions.fitting import fits, takes
from veridic.reasoning.mentions.joining import picks_a_row
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import (
    ASKING,
    CLASS,
    COLUMN,
    DEGREES,
    DESCRIBING,
    END,
    GROUPING,
    LIMIT,
    SIZES,
    VALUE,
    Piece,
    Unreadable,
    fused,
    implied,
)
from veridic.reasoning.phrases import Phrase, Test

FORWARD = (*DEGREES, *SIZES, *GROUPING, "aggregate", "distinct", "which", "how_many")
WORKING = ("aggregate", *DEGREES)


def moved(pieces: list[Piece], m: Meanings) -> list[Piece]:
    pieces = most_that_any(answered(or_more([solely(piece, m) for piece in pieces]), m), m)
    return handed_back(rejoined(handed_on(participles(pieces, m), m), m), m)


def solely(piece: Piece, m: Meanings) -> Piece:
    """Those who bought only tea bought nothing else. In "the total for only Oslo", the word adds nothing."""
    word = piece.word("only")
    if not word or piece.kind == END or m.pause(word.end):
        return piece
    before = m.question.ending(word.start)
    if any(mark.tag == "the" for mark in before) or (m.quantities(piece) and piece.kind == CLASS):
        return piece
    scopes = not word.start or any(
        mark.tag == "opener" or (mark.tag == "prep" and mark.value != "with") for mark in before
    )
    if not piece.is_fixed or m.is_spelt(piece):
        raise Unreadable
    return piece if scopes else piece.dropping(word).led(replace(word, tag="solely"))


def or_more(pieces: list[Piece]) -> list[Piece]:
    """3 bedrooms or more."""
    pieces = list(pieces)
    for at in range(1, len(pieces)):
        before, word = pieces[at - 1], pieces[at].word("or_so")
        if word and word.start == before.end and before.phrase.name and before.phrase.name.tag == "quantity":
            limit = replace(
                before.phrase, name=None, tests=(Test(word.value, Phrase(name=before.phrase.name), (word,)),)
            )
            pieces[at - 1 : at + 1] = replace(before, phrase=limit), pieces[at].dropping(word)
    return pieces


def answered(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """Whose overtime is No; with smoker = yes."""
    pieces = list(pieces)
    for at in range(1, len(pieces)):
        flag, word = pieces[at - 1], pieces[at].word("truth")
        if word and m.is_flag(flag) and (word.start == flag.end or pieces[at].lead[0].tag == "be"):
            said = replace(word, tag="not" if word.value == "no" else "neutral", value="")
            pieces[at - 1 : at + 1] = flag.led(said), pieces[at].dropping(word)
    return pieces


def most_that_any(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """In "the most any customer pays", it is the amount that is greatest."""
    for piece in pieces:
        most, article = piece.word("most"), piece.word("a")
        if most and article and most.end <= article.start:
            amount = next(
                (each for each in pieces if each.start > piece.start and m.is_free(each) and m.is_number(each)), None
            )
            if not amount:
                raise Unreadable
            highest = amount.led(replace(most, tag="superlative"), implied("how_much"))
            return [highest if each is amount else each.dropping(most).passing("which", "wh") for each in pieces]
    return pieces


def participles(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """Shipped orders are orders that have such a date, and not the dates. So in "shipped the most orders"."""
    pieces = list(pieces)
    for at, (verb, noun) in enumerate(pairwise(pieces)):
        counts = verb.end < noun.start and noun.kind == CLASS and noun.word("most") and noun.has_only("most")
        if counts and m.is_free(verb) and m.is_verb(verb) and m.kind(verb) is Kind.DATE and not verb.word(*ASKING):
            pieces[at] = verb.led(implied("recorded", DESCRIBING))
        describes = verb.touches(noun) and noun.kind == CLASS and m.is_free(verb) and m.is_verb(verb)
        if describes and not m.is_number(verb) and not verb.word(*DEGREES) and m.has_blanks(verb):
            pieces[at] = verb.without(*FORWARD).led(implied("recorded", DESCRIBING))
            pieces[at + 1] = replace(noun, lead=verb.words(*FORWARD) + noun.lead)
    return pieces


def handed_on(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """In "the average Oslo rent" and "how many female staff", the first word belongs to the last."""
    pieces = list(pieces)
    for at in range(len(pieces) - 1):
        piece, following = pieces[at : at + 2]
        limited = piece.kind == COLUMN and piece.phrase.tests and not piece.touches(following)
        goes_on = following.kind != END and not m.pause(following.start) and not m.is_verb(following)
        one_phrase = following.has_only(*DEGREES) and not following.word("be", "do", "have", "that", "a", "the")
        if not m.is_free(piece) and not limited and goes_on and one_phrase:
            tags = (*FORWARD, "no", "without") if following.kind == CLASS and piece.touches(following) else FORWARD
            pieces[at : at + 2] = piece.without(*tags), replace(following, lead=piece.words(*tags) + following.lead)
    return pieces


def handed_back(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """Spent the most; a bonus recorded; order count."""
    pieces = list(pieces)
    for at in range(1, len(pieces)):
        before, piece = pieces[at - 1 : at + 1]
        if not before.is_fixed and (later := [mark for mark in piece.lead if follows(mark, before, piece, m)]):
            pieces[at - 1 : at + 1] = before.led(*later), piece.dropping(*later)
    return pieces


def follows(mark: Mark, before: Piece, piece: Piece, m: Meanings) -> bool:
    rest = {other.tag for other in piece.lead[piece.lead.index(mark) + 1 :]}
    if not (piece.kind == END or m.pause(mark.end) or rest & {"prep", "than", "be", "do", "afterthought", *GROUPING}):
        return False
    if mark.tag in ("recorded", "blank") or (mark.tag == "not" and rest & {"recorded", "blank"}):
        return before.kind == COLUMN
    if mark.tag in DEGREES:
        on_an_amount = "prep" in rest and m.is_free(piece) and (m.is_number(piece) or "empty" in rest)
        return not before.word(*DEGREES) and m.is_ordered(before) and not on_an_amount
    return mark.tag == "aggregate" and mark.start == before.end


def rejoined(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """Which *port* was it *built* in; *hired* in Sales *in 2020*; the *dearest* ones *per kg*."""
    for one, other in permutations(pieces, 2):
        if one.kind == COLUMN and not one.is_fixed and not other.word("than") and (both := rejoining(one, other, m)):
            both = replace(both, start=other.start, end=other.end)
            return rejoined([both if each is other else each for each in pieces if each is not one], m)
    return pieces


def rejoining(one: Piece, other: Piece, m: Meanings) -> Piece | None:
    shared = m.columns(one) & m.columns(other)
    if shared and all("per" in m.lexicon.columns.header(name) for name in shared):
        one = one.passing("per")
    if one.word("than", *GROUPING) or (
        other.word(*GROUPING) and one.end < other.start and m.adds(one) and not m.is_number(other)
    ):
        return None
    if shared:
        return fused(other, one) if may_share(one, other, m) else None
    is_object = other.kind in (VALUE, LIMIT) and m.is_verb(one) and one.start < other.start and not one.word(*WORKING)
    return (
        fused(other, one, COLUMN) if is_object and fits(m, one, other) and takes(m, one, other.word("prep")) else None
    )


def may_share(one: Piece, other: Piece, m: Meanings) -> bool:
    """Not where one of them is asked for and the other narrows the rows down, or both are worked out."""
    if picks_a_row(one, other, m) or picks_a_row(other, one, m):
        return False
    if other.is_fixed:
        trails = other.end <= one.start and one.preps() == {"in"}
        return (trails or not m.is_noun(one)) and not one.word(*WORKING, *ASKING)
    apart = m.kind(one) is Kind.TEXT or one.word("which", "wh") or other.word("which", "wh")
    return not (one.word(*WORKING) and other.word(*WORKING)) and not (m.is_noun(one) and m.is_noun(other) and apart)
