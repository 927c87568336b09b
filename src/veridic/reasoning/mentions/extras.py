"""What a question asks for besides its main answer: further figures, further columns, or an order."""

from itertools import pairwise

from msgspec.structs import replace

from veridic.language.marking.quantities import Quantity
from veridic.language.marks import Mark
from veridic.reasoning.mentions.casts import Cast, Stage
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import CLASS, COLUMN, DEGREES, GROUPING, SIZES, Piece, Unreadable, done, implied

FIGURES = ("aggregate", "superlative", "in_time")
ROWS = Piece(CLASS, 0, 0)
"""Among the columns to show: the rows' own names."""


def with_range(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """The difference between the highest and the lowest price is one figure."""

    def ranged(piece: Piece) -> Piece:
        ends = sorted(mark.value for mark in piece.words("superlative"))
        if ends != ["high", "low"] or not (piece.word("difference") and piece.word("between") and m.is_number(piece)):
            return piece
        return piece.passing("difference", "between", "superlative", "and").led(implied("aggregate", "range"))

    return list(map(ranged, pieces))


def with_order(pieces: list[Piece], m: Meanings) -> list[Piece]:
    """Things that are sorted by a column are all of them, from its top or its bottom. A blank would drop out."""
    words = [mark for piece in pieces for mark in piece.words("sorted", "direction")]
    if not words:
        return pieces
    things = next((piece for piece in pieces if m.is_free(piece)), None)
    by = next((piece for piece in pieces if m.is_by(piece) and m.is_free(piece)), None)
    if not (things and by) or things is by or any(piece.word(*DEGREES, *SIZES, "how_many") for piece in pieces):
        raise Unreadable
    verbal = words[0].start and len(words) == 1 and "neutral" in m.question.marks[words[0].start]
    if verbal or m.is_number(things):
        raise Unreadable  # "products ordered by year"
    placing = any(map(m.lexicon.columns.is_placing, m.columns(by)))
    all_have_it = (
        by.kind == COLUMN and m.owners(things) & m.owners(by) and (by.word("aggregate") or not m.has_blanks(by))
    )
    if placing or not all_have_it or things.word("aggregate"):
        raise Unreadable
    way = min(words, key=lambda mark: mark.tag != "direction").value
    size = Mark("quantity", 0, 0, Quantity(str(max(table.size for table in m.view.tables.values()))))
    changed = {things: things.led(size, implied("top" if way == "high" else "bottom"))}
    return [changed.get(piece, piece).passing("sorted", "direction") for piece in pieces]


def further_figures(stage: Stage) -> tuple[Piece, ...]:
    """Of "the lowest, highest and average price", all but the first."""
    m = stage.m
    piece = next((each for each in stage.free() if len(each.words(*FIGURES)) > 1 and m.is_ordered(each)), None)
    if not piece:
        return ()
    first, *others = words = sorted(piece.words(*FIGURES), key=lambda mark: mark.start)
    joined = {mark.start for mark in piece.words("and")}
    if not joined or not all(one.end in joined or m.pause(other.start) for one, other in pairwise(words)):
        return ()
    if stage.whether or any(mark.value == "count" for mark in others) or piece.word(*SIZES):
        raise Unreadable
    stage.words += map(done, piece.words("and"))
    main = piece.dropping(*others).without("and")
    stage.change(piece, Piece(CLASS, first.start, first.end, lead=main.lead) if first.value == "count" else main)
    return tuple(replace(piece, lead=(mark,)) for mark in others)


def with_figures(cast: Cast, figures: tuple[Piece, ...]) -> Cast:
    """Only beside a figure: "which has the lowest and the highest price" asks for rows."""
    main = cast.measure if cast.key else cast.target
    if figures and (cast.wants_keys or (cast.measure and not cast.key) or not (main and main.word(*FIGURES))):
        raise Unreadable
    return replace(cast, shown=(*figures, *cast.shown)) if figures else cast


def with_columns(stage: Stage, target: Piece) -> Cast | None:
    """The city and the country of X; staff and their salaries; the clerks with their ages."""
    if target.word("aggregate", "how_many", "how_much", *DEGREES, *GROUPING):
        return None
    beside: list[Piece] = []
    for piece in (each for each in stage.free() if stage.m.is_noun(each) and not each.word("aggregate", "a")):
        listed = target.kind == COLUMN and (piece.word("and") or (stage.m.pause(piece.start) and not piece.lead))
        if listed or is_theirs(piece, stage.m) or ((beside or piece.word("name_word")) and piece.word("and")):
            beside.append(piece)
    their_own = is_theirs(target, stage.m) and any(
        each.end <= target.start and stage.m.is_plural(each) for each in stage.pieces
    )
    if not (beside or their_own):
        return None
    for piece in beside:
        stage.take(piece)
    stage.worked(None)
    if target.kind == CLASS:
        return Cast(target, shown=(ROWS, *beside))
    return Cast(shown=(*[ROWS] * bool(their_own or stage.found("name_word")), target, *beside))


def is_theirs(column: Piece, m: Meanings) -> bool:
    """And their ages; with its price."""
    joined = column.word("and") or "with" in column.preps()
    return bool(joined) and any("its" in m.question.marks[mark.start] for mark in column.lead if mark.end)
