"""Questions that ask for rows, a column of them, a figure, a table of figures, or a share."""

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.marks import Mark
from veridic.reasoning.mentions.asking import members_of
from veridic.reasoning.mentions.casts import Cast, Stage, as_key
from veridic.reasoning.mentions.extras import ROWS, with_columns
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import (
    AMOUNTS,
    CLASS,
    COLUMN,
    DEGREES,
    GROUPING,
    LIMIT,
    VALUE,
    Piece,
    Unreadable,
    implied,
)
from veridic.reasoning.phrases import Phrase


def plain(stage: Stage) -> Cast:
    """Rows, a column of them or a figure, with nothing to rank or group them by."""
    m, target = stage.m, stage.take(stage.focus())
    anchor = stage.only("next_to")
    if (
        anchor
        and (target is None or target.is_unnamed)
        and len(holders := m.holders(anchor) & m.lexicon.columns.keys()) == 1
    ):
        column = m.unsaid(holders.pop())  # after a date comes a date
        target = Piece(COLUMN, 0, 0, Phrase(nouns=(column,)), target.lead if target else ())
    if target is None and all(
        piece.kind == VALUE and m.classes(piece) and not m.is_plural(piece) for piece in stage.pieces
    ):
        raise Unreadable
    if target is None and (members := members_of(stage.pieces[0], stage.pieces[0].start, m)).nouns:
        target = Piece(CLASS, 0, 0, members)
    last = max(piece.end for piece in (*stage.pieces, target) if piece) if target else 0
    does = any(mark.start >= last for mark in stage.found("neutral")) and not stage.found("be", "do", "have", "that")
    if does and target and any(m.lexicon.classes.is_of_kind(table, "agent") for table in m.classes(target)):
        raise Unreadable  # "how many players scored" is not how many there are
    if target and (bound := bound_on_groups(stage, target)):
        return Cast(key=as_key(target), measure=stage.worked(stage.take(bound)))
    if target and (listing := with_columns(stage, target)):
        return listing
    target = stage.worked(target)
    return Cast(target, shown=figures_beside(stage, target) if target and target.word("aggregate") else ())


def bound_on_groups(stage: Stage, target: Piece) -> Piece | None:
    """Cities with more than 3 customers; with an average rent over 900; with over 5,000 in sales."""
    m = stage.m
    for piece in stage.pieces:
        if not piece.phrase.tests or m.is_spelt(piece) or (m.is_number(target) and not m.is_key_like(target)):
            continue
        counted = (piece.kind == CLASS or m.kind(piece) in (Kind.TEXT, Kind.THING)) and m.quantities(piece)
        averaged = any(mark.value != "sum" for mark in stage.found("afterthought")) and piece.kind == COLUMN
        rows_named = any(m.classes(each) & m.owners(piece) for each in (target, *stage.pieces) if each.kind == CLASS)
        of_groups = not (rows_named or target.is_unnamed or m.is_unique(target))
        added_up = m.adds(piece) and of_groups and (not piece.word("a") or is_made_of(target, piece, m))
        if counted or piece.word("aggregate") or averaged or added_up:
            return piece
        if of_groups and m.is_number(piece) and any(test.other.word("aggregate") for test in piece.phrase.tests):
            return stage.change(piece, piece.led(implied("aggregate", "sum" if m.adds(piece) else "average")))
    return None


def is_made_of(whole: Piece, amount: Piece, m: Meanings) -> bool:
    """An order's total is that of its lines together, and its "line total" that of one."""
    nouns = (noun for noun in m.question.all("noun") if amount.start <= noun.start < amount.end)
    of_one = any(m.owners(amount).intersection(noun.value.classes) for noun in nouns)
    return not of_one and any(m.lexicon.classes.is_of_kind(table, "event") for table in m.classes(whole))


def figures_beside(stage: Stage, first: Piece) -> tuple[Piece, ...]:
    """total revenue and profit; total quantity and average price."""
    m, found = stage.m, []
    said = first.words("aggregate") or (implied("aggregate", "sum"),) * m.adds(first)
    for piece in (
        stage.free() if said and not first.word(*DEGREES) and (m.is_number(first) or first.kind == CLASS) else ()
    ):
        joiners = {m.question.tokens[mark.start].word for mark in piece.words("and")}
        listed = (joiners or m.pause(piece.start)) and joiners.isdisjoint(m.lexicon.language.sets["adding"])
        alike = piece.word("aggregate") or (m.is_number(first) and (first.word("aggregate") or m.adds(piece)))
        if listed and alike and m.is_noun(piece) and m.is_number(piece) and piece.has_only("and", "aggregate"):
            stage.take(piece)
            found.append(piece if piece.word("aggregate") else piece.led(*said))
    return tuple(found)


def with_name(cast: Cast) -> Cast:
    """The name and the salary of the oldest."""
    target = cast.target
    if target and target.kind == COLUMN and target.word("name_word") and target.word("and") and not cast.shown:
        return replace(cast, target=None, shown=(ROWS, target))
    return cast


def with_average_per_row(stage: Stage) -> None:
    """The average price per sale, where each row is one, is just the average."""
    m = stage.m
    worked = [
        each for each in stage.free() if m.is_number(each) and (each.word("aggregate") or stage.found("afterthought"))
    ]
    for key in [piece for piece in stage.pieces if piece.kind == CLASS and piece.word(*GROUPING)]:
        if any(m.classes(key) & m.owners(each) for each in worked):
            stage.change(key, key.passing(*GROUPING))


def table(stage: Stage, key: Piece) -> Cast:
    """Average price per category. For the rows themselves it is each one's own price."""
    m, measure = stage.m, stage.take(stage.only(*DEGREES) or stage.focus())
    if stage.whether or not measure or (key.is_fixed and not key.phrase.options):
        raise Unreadable
    own_rows = key.kind == CLASS and bool(m.classes(key) & m.owners(measure))
    if (own_rows and m.is_by(key) and measure.word(*AMOUNTS)) or (
        measure.word(*DEGREES) and stage.only("which", "wh") and m.is_number(key) and not m.is_key_like(key)
    ):
        raise Unreadable
    lent = key.kind == CLASS and not own_rows and m.is_number(measure) and m.is_shared(measure, key)
    rate = m.is_number(key) and m.is_extensive(key) and not m.is_key_like(key) and not m.is_plural(key)
    if rate and measure.kind == CLASS and any(not m.is_prep(mark) for mark in key.words("per")):
        raise Unreadable  # "tickets per seat" divides, and does not group
    if lent or (m.is_by(key) and any(each.word("and") and m.is_flag(each) for each in stage.pieces)):
        raise Unreadable
    if own_rows and not measure.word(*DEGREES):
        return Cast(
            key.passing(*GROUPING),
            shown=(ROWS, *filter(None, [stage.worked(measure.passing("how_many", "how_much", "how", "which", "wh"))])),
        )
    if measure.kind == CLASS and not measure.word("aggregate", *AMOUNTS, *DEGREES) and is_tally(stage, measure, key):
        measure = measure.led(implied("how_many"))
    return Cast(key=key, measure=stage.worked(measure), shown=figures_beside(stage, measure))


def is_tally(stage: Stage, rows: Piece, key: Piece) -> bool:
    """Orders per month are counted. Staff by office may be listed, unless they have no names."""
    m, tokens, sets = stage.m, stage.m.question.tokens, stage.m.lexicon.language.sets
    said = any(tokens[mark.start].word in sets["tallying"] for mark in (*key.words("per"), *stage.found("opener")))
    said = said or "period" in m.question.marks[key.start]
    nameless = not any(m.view.tables[table].named_by or m.view.tables[table].implied for table in m.classes(rows))
    amounts = any(m.lexicon.vocabulary.is_money(tokens[noun.end - 1].word) for noun in rows.phrase.nouns)
    return rows.phrase.plural and not amounts and not rows.word("which", "wh") and (said or (nameless and m.is_by(key)))


def share(stage: Stage) -> Cast:
    """What percentage of the first are the second? With no verb between them, the first is the part."""
    m, words = stage.m, stage.found("proportion", "majority")
    ranked = stage.only(*DEGREES)
    if stage.found("majority") and (len(words) > 1 or ranked or stage.only(*GROUPING) or not stage.whether):
        raise Unreadable
    key = stage.take(stage.only(*GROUPING) or (ranked and stage.focus(ranked)))
    degree = ranked.words(*DEGREES) if ranked else ()
    stage.pieces = [piece.without(*DEGREES) for piece in stage.pieces]
    for piece in [piece for piece in stage.pieces if piece.is_unnamed]:
        stage.dismiss(piece)
    if not stage.pieces or stage.rival or (ranked and (not key or key.is_unnamed)):
        raise Unreadable
    stage.words += words
    stage.worked(None)
    amount = stage.take(next((piece for piece in stage.pieces[:2] if m.is_free(piece) and m.is_number(piece)), None))
    if key and not degree and claims_nothing(stage, words[0], key):
        return Cast(key=key, measure=amount or ROWS)  # each group's share of them all
    claims = part_of_whole(stage, words[0])
    if key and not amount:
        return Cast(key=key, measure=ROWS.led(*degree), claims=claims)
    if key:
        raise Unreadable
    return Cast(amount, claims=claims, whether=True)


def claims_nothing(stage: Stage, word: Mark, key: Piece) -> bool:
    """The percentage of orders by status."""
    verbs = [mark for mark in stage.found("be", "do", "have", "neutral") if mark.start > word.start]
    before = (each for each in stage.pieces if not (each.start > key.start and each.preps()))
    return not verbs and word.value != "rate" and all(each.kind == CLASS and not each.is_fixed for each in before)


def part_of_whole(stage: Stage, word: Mark) -> tuple[Piece, ...]:
    """The mentions that say which part is meant. The others say of what whole."""
    m, later = stage.m, [piece for piece in stage.pieces if piece.start > word.start] or stage.pieces
    verbs = [mark.start for mark in stage.found("neutral", "be", "do", "have", "that")]
    verbs += [piece.start for piece in later if any(map(m.is_verbal, piece.phrase.nouns))]
    split = min((at for at in verbs if later and at > later[0].start), default=None)
    fixed = [piece for piece in later if piece.kind != CLASS]
    if word.tag == "majority" and len(fixed) > 1:  # "are most of the beagles male"
        fixed = fixed[-1:] * (len(fixed) == 2 and later[-1] is fixed[-1])
    claims = fixed[:1] if split is None else [piece for piece in later if piece.end > split]
    timed = [
        piece for piece in claims[1:] if piece.kind == LIMIT and all(q.date or q.recurs for q in m.quantities(piece))
    ]
    if claims and claims[0].kind == VALUE:  # "were cancelled in 2023" is of those in 2023
        claims = [piece for piece in claims if piece not in timed or piece.word("and", "or")]
    if word.value == "rate" or any(piece.end == word.start and m.is_flag(piece) for piece in stage.pieces):
        claims = [piece for piece in stage.pieces if piece.end == word.start or piece.start == word.end][:1]
    if not claims or any(m.is_free(piece) and word.value == "rate" for piece in claims):
        raise Unreadable
    return tuple(claims)
