"""Mentions that no noun makes: the rows in "how many", and whatever "who", "when" or "how much" stands for."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.forms import Rank
from veridic.language.marking.giving_way import state_named
from veridic.language.marks import Mark, Sense
from veridic.language.meanings import some_values
from veridic.language.texts import are_full_names
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import (
    AMOUNTS,
    CLASS,
    COLUMN,
    DEGREES,
    DENYING,
    END,
    GROUPING,
    SIZES,
    VALUE,
    Piece,
    Unreadable,
    done,
    implied,
)
from veridic.reasoning.phrases import NOTHING, Phrase

WHEN = ("in_time", "in_order", "sooner")
STANDING_IN = ("wh", "how_much", "whose", "someone")


def restated(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """A column that is asked for at the end: "who is the oldest? Give the id"; "the top 3 by weight, breeds"."""
    if len(pieces) < 3:
        return pieces
    *first, last, end = pieces
    opener = last.word("opener")
    asked = (opener and opener.start and last.has_only()) or trails(last, first, m)
    if not (asked and m.is_free(last)) or any(piece.word(*AMOUNTS) for piece in first):
        return pieces
    rest = [piece.passing("which", "wh") for piece in first]
    return [last.passing("per", "prep").led(implied("which")), *rest, end]


def trails(last: Piece, first: list[Piece], m: Meanings) -> bool:
    """After a comma, and after words that pick out rows and ask for nothing of them. "By" could group them instead."""
    start = min((mark.start for mark in last.lead if mark.end), default=last.start)
    naming = {name for table in m.owners(last) for name in m.lexicon.columns.naming(table)}
    by_name = m.is_by(last) and last.has_only("per") and (m.is_unique(last) or m.columns(last) & naming)
    if not (m.pause(start) and m.is_noun(last) and (last.has_only() or by_name)) or last.word("its", "be", "have"):
        return False
    columns = (piece for piece in first if piece.kind == COLUMN and m.is_free(piece))
    ranking = all(m.is_ordered(piece) and (m.is_by(piece) or piece.word(*DEGREES)) for piece in columns)
    rows = [piece for piece in first if piece.kind == CLASS and not piece.word("aggregate", *GROUPING)]
    return ranking and len(rows) == 1 and m.kind(last) is Kind.TEXT


def with_units(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """ "How many" of a product asks for its units, where a row may be for several."""
    for at, piece in enumerate(pieces):
        goods = without_its_verb(piece, m)
        counting = [
            mark for mark in goods.words("how_many", "most", "aggregate") if mark.value not in ("average", "median")
        ]
        if not (counting and m.is_plural(goods) and (quantity := m.quantity_of(goods))):
            continue
        rest = [*pieces[:at], goods.dropping(*counting), *pieces[at + 1 :]]
        if said := next((each for each in rest if m.is_free(each) and m.is_noun(each) and m.adds(each)), None):
            return [each.led(*counting) if each is said else each for each in rest]
        verbs = (
            mark for each in pieces for mark in each.words("neutral") if mark.start not in m.question.function_words
        )
        if not (any(verbs) or any(each is not piece and each.kind != END for each in pieces)):
            raise Unreadable  # those in stock, or those sold
        units = Piece(COLUMN, counting[0].start, counting[-1].end, Phrase(nouns=(quantity,)), tuple(counting))
        return [*rest[:at], units.led(*[implied("aggregate", "sum")] * bool(units.word("most"))), *rest[at:]]
    return pieces


def without_its_verb(piece: Piece, m: Meanings) -> Piece:
    """In "bought the most lamps", the verb adds nothing to the name."""
    if not (m.is_verb(piece) and piece.phrase.name):
        return piece
    return replace(piece, kind=VALUE, phrase=replace(piece.phrase, nouns=())).led(*map(done, piece.phrase.nouns))


def with_states(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """Those closed in May are Closed, and their date of resolution is in May."""
    for at, piece in enumerate(pieces):
        verb = piece.phrase.nouns[0] if piece.is_fixed and m.kind(piece) is Kind.DATE and m.is_verb(piece) else None
        entries = (entry for entry in verb.value.entries if entry.path[0][0] in m.columns(piece)) if verb else ()
        if (
            verb
            and all(entry.rank is Rank.LOOSE for entry in entries)
            and not piece.word(*DENYING)
            and (state := state_named(verb, m.question))
        ):
            return [*pieces[:at], Piece(VALUE, state.start, state.end, Phrase(state.start, state)), *pieces[at:]]
    return pieces


def with_tally(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """The gender split is how many there are of each."""
    for at, (key, following) in enumerate(pairwise(pieces)):
        word = next((mark for mark in following.words("empty") if mark.start == key.end), None)
        tallies = word and m.question.tokens[word.start].word in m.lexicon.language.sets["tallying"]
        if word and tallies and m.kind(key) is Kind.TEXT and not any(each.word(*GROUPING) for each in pieces):
            counted = Piece(CLASS, key.start, key.start, lead=(implied("how_many"),))
            return [*pieces[:at], counted, key.passing("which", "wh").led(implied("each")), *pieces[at + 1 :]]
    return pieces


def with_rows(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """In "how many are female" and "the most in Oslo", what is counted is the rows."""
    found = []
    for piece in pieces:
        if piece.kind == END:  # "what do they average"
            figures = [mark for mark in piece.words("aggregate") if mark.value != "count"]
            piece = piece.dropping(*figures).led(*(replace(mark, tag="afterthought") for mark in figures))
        own = piece.words("how_many", "aggregate", "which", *DEGREES, *SIZES)
        if counted := counts_before_grouping(piece):
            found.append(Piece(CLASS, counted[0].start, counted[-1].end, lead=counted))
            piece, own = piece.dropping(*counted), ()
        bounded = piece.phrase.tests and piece.kind in (CLASS, COLUMN) and not piece.word("how_many", "which", *WHEN)
        if any(mark.tag == "which" and mark.end == piece.start for mark in own) and m.is_part_of_text(piece):
            raise Unreadable  # "which officer" does not ask for the rows that say Assaulted Officer
        if piece.kind == VALUE and piece.word("most") and piece.word("be") and not m.is_plural(piece):
            raise Unreadable  # to be "the most senior engineer" is not to have the most of them
        if own and not m.is_free(piece) and not (bounded or (piece.kind == CLASS and piece.is_fixed)):
            found.append(Piece(CLASS, own[0].start, own[-1].end, members_of(piece, own[-1].end, m), own))
            piece = piece.dropping(*own)
        found.append(piece)
    return found


def counts_before_grouping(piece: Piece) -> tuple[Mark, ...]:
    """In "headcount by country" it is not the countries that are counted."""
    per = piece.word(*GROUPING)
    counts = (mark for mark in piece.words("how_many", "aggregate") if mark.value in ("", "count"))
    return tuple(mark for mark in counts if per and mark.end <= per.start)


def members_of(value: Piece, at: int, m: Meanings) -> Phrase:
    """Right after "which" or "how many", a category or a flag stands for its rows: "which metal"."""
    tables = tuple(sorted({m.view.relations[name].owner for name in m.holders(value) | m.columns(value)} - {""}))
    if at != value.start or not (tables and (m.is_flag(value) or (value.kind == VALUE and m.classes(value)))):
        return NOTHING
    return Phrase(at, nouns=(Mark("noun", 0, 0, Sense(form="plural", classes=tables)),))


def with_what_is_asked(pieces: list[Piece], m: Meanings) -> Iterator[list[Piece]]:
    """The mention that a question word stands for may come later in the question, or be left to the schema."""
    at, word = next(
        ((at, piece.word(*STANDING_IN)) for at, piece in enumerate(pieces) if piece.word(*STANDING_IN)), (0, None)
    )
    if word is None:
        yield pieces
        return
    if only_joins(word, at > 0 and pieces[at].kind != END, pieces[0]):
        yield from with_what_is_asked([*pieces[:at], pieces[at].passing(word.tag), *pieces[at + 1 :]], m)
        return
    rest = [piece.dropping(word) for piece in pieces]
    kind = "number" if word.tag == "how_much" else word.value or "thing"
    asking = replace(word, tag="which") if word.tag == "whose" else word
    verbs = [piece for piece in rest if m.is_free(piece) and m.is_verb(piece) and m.is_number(piece)]
    objects = verbs if kind == "thing" and "do" in m.question.marks[word.end] else []  # "what do they cost"
    for place, piece in enumerate(rest):
        if (
            piece in (objects or rest)
            and m.is_free(piece)
            and not piece.word(*GROUPING)
            and answers(piece.led(*copulas(rest[:place], m)), kind, m)
        ):
            yield [*rest[:place], piece.led(asking), *rest[place + 1 :]]
            return
    if kind in ("thing", "agent"):
        yield [Piece(CLASS, word.start, word.end, NOTHING, (asking,)), *rest]
    if kind not in ("thing", "number") and not any(piece.phrase.word("or") and m.pause(piece.start) for piece in rest):
        yield from ([piece.led(asking), *rest] for piece in unsaid(kind, word, rest[-1].preps(), m))


def copulas(before: list[Piece], m: Meanings) -> tuple[Mark, ...]:
    """The "is" of "who is the oldest clerk", which stands before the words that describe the clerk."""
    return before[0].words("be") if before and not any(m.is_noun(each) and m.is_free(each) for each in before) else ()


def only_joins(word: Mark, is_inside: bool, first: Piece) -> bool:
    """staff whose pay is low; sales where the price is high; did she buy anything."""
    if word.tag == "someone":
        return is_inside or bool(first.word("be", "do", "have", "aggregate", *DEGREES))
    return is_inside and (word.tag == "whose" or word.value in ("place", "time"))


def answers(piece: Piece, kind: str, m: Meanings) -> bool:
    if kind == "thing":
        return m.is_noun(piece) or (piece.kind == CLASS and not piece.is_unnamed) or not piece.word(*DEGREES)
    if kind == "number":
        return m.is_number(piece)
    if piece.kind == CLASS:
        return kind == "agent" and bool(piece.word("be", "quantity", "top"))
    ranks = kind == "agent" and piece.word(*DEGREES)
    return not ranks and any(m.sorts.usually((name, True), kind) for name in m.columns(piece))


def unsaid(kind: str, word: Mark, preps: set[str], m: Meanings) -> Iterator[Piece]:
    """Each table or column of the kind that is asked for. Where several give answers, they must agree."""
    lexicon, nested = m.lexicon, m.lexicon.language.lists["nested_places"]

    def piece(sort: str, tag: str, sense: Sense, strain: int) -> Piece:
        noun = Mark(tag, word.start, word.start, sense)
        return Piece(sort, word.start, word.end, Phrase(word.start, nouns=(noun,), strain=strain))

    people = kind == "agent" and any(lexicon.classes.is_of_kind(table, "person") for table in m.view.tables)
    for table in m.view.tables if kind == "agent" else ():
        if lexicon.classes.is_of_kind(table, kind):
            yield piece(CLASS, "noun", Sense(classes=(table,)), 1)
    placing = {entry.path[0][0] for prep in preps or {"in"} for entry in lexicon.lookup((prep,), "prep")}
    for name, entry in lexicon.columns.items():
        role = name, True
        if (
            kind == "agent"
            and m.sorts.is_text_column(role)
            and not m.sorts.kinds(role).names
            and are_full_names(m.view.show(some_values(m.view.relations[name])))
        ):
            yield piece(COLUMN, "column", Sense((entry,)), 2)
        if people and m.sorts.is_text_column(role) and not m.sorts.usually(role, "person"):
            continue
        if m.sorts.usually(role, kind) and (name in placing if kind == "place" else not m.bridges.is_unspeakable(role)):
            wider = next((at for at, each in enumerate(nested) if m.sorts.usually(role, each)), 0)
            yield piece(
                COLUMN, "column", Sense((entry,)), 2 + wider + (kind == "agent" and not m.sorts.usually(role, "person"))
            )
