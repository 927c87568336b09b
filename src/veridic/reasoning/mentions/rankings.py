"""Superlatives: the best value, the best rows, the best groups, or the better of two."""

from itertools import pairwise, starmap

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.marks import Mark
from veridic.reasoning.mentions.casts import Cast, Stage, as_key
from veridic.reasoning.mentions.checking import claim
from veridic.reasoning.mentions.extras import with_columns
from veridic.reasoning.mentions.fitting import fits
from veridic.reasoning.mentions.pieces import (
    AMOUNTS,
    CLASS,
    COLUMN,
    DEGREES,
    GROUPING,
    LIMIT,
    SIZES,
    Piece,
    Unreadable,
    done,
    implied,
)
from veridic.reasoning.phrases import NOTHING, Phrase, merged


def with_stated_measure(stage: Stage) -> None:
    """Top 3 genres by number of tracks; the largest homes by floor area."""
    m, rank, vague = stage.m, stage.only("top", "bottom"), stage.only(*DEGREES)
    by = next(
        (piece for piece in stage.free() if m.is_by(piece) and (m.is_number(piece) or piece.word("aggregate"))), None
    )
    if vague and by and vague is not by and not m.is_noun(vague) and (way := m.way_of(vague)):
        stage.words += [*map(done, vague.phrase.nouns * (vague.kind == COLUMN)), *map(done, vague.words(*DEGREES))]
        stage.change(vague, vague.without(*DEGREES))
        if vague.kind == COLUMN:
            stage.pieces = [each for each in stage.pieces if each.start != vague.start]
            stage.change(by, by := by.led(*vague.without(*DEGREES).lead))
    elif rank and not vague:
        way = "high" if rank.word("top") else "low"
        by = next((piece for piece in stage.free() if piece.start > rank.start), rank)
    else:
        return
    if by is rank and rank.word("per") and not stage.focus(rank):  # "the top 10 by sales" are rows
        stage.pieces.insert(0, Piece(CLASS, 0, 0, lead=(implied("which"),)))
    stage.change(by, by.passing("per").led(implied("most" if by.kind == CLASS else "superlative", way)))


def ranking(stage: Stage) -> Cast:
    m, measure = stage.m, stage.only(*DEGREES)
    if not measure or stage.only(*GROUPING):
        raise Unreadable
    if measure.word("most_common"):
        return commonest(stage, measure)
    if is_sized_by_members(stage, measure):
        sized = (Mark("most_common", mark.start, mark.end, mark.value) for mark in measure.words("superlative"))
        return commonest(stage, stage.change(measure, measure.without("superlative").led(*sized)))
    choice = stage.choice()
    if choice and not (
        measure.word("comparative", "sooner") or stage.whether or m.pause(choice.start - len(choice.lead))
    ):
        choice = None
    focus = stage.focus(measure)
    if measure.kind == CLASS and measure.word("in_time", "in_order", "sooner"):
        measure, focus = in_time(stage, measure, focus)
        if measure.kind == COLUMN and any(mark.value == "time" for mark in measure.words("wh")):
            return Cast(stage.worked(measure))
    elif is_value_wanted(stage, measure, focus) and not choice and not stage.whether:
        return Cast(stage.worked(stage.take(measure)))
    stage.take(measure)
    if stage.whether and not choice:
        return claim(stage, measure)
    return best(stage, measure, stage.take(focus), choice)


def is_sized_by_members(stage: Stage, group: Piece) -> bool:
    """Where departments are only a column of the staff, the largest is the one with the most."""
    m, word = stage.m, group.word("superlative")
    sized = word and word.end and m.question.tokens[word.start].word in m.lexicon.language.sets["size_superlatives"]
    bodies = m.kind(group) is Kind.TEXT and all(
        m.sorts.usually((name, True), "organization") for name in m.columns(group)
    )
    staffed = all(m.lexicon.classes.is_of_kind(table, "employee") for table in m.owners(group))
    return bool(sized) and bodies and staffed and stage.free() == [group]


def best(stage: Stage, measure: Piece, focus: Piece | None, choice: Piece | None) -> Cast:
    """The rows, or the groups, that `measure` ranks first. `focus` is what is asked of them."""
    m = stage.m
    sizes = [mark for each in (measure, focus, *stage.pieces) if each for mark in each.words(*SIZES)]
    stage.take(choice)
    stage.pieces = [piece.without(*SIZES) for piece in stage.pieces]
    measure, focus = measure.without(*SIZES), focus and focus.without(*SIZES)
    if choice:
        return Cast(key=as_key(chosen(stage, focus, choice)), measure=stage.worked(measure))
    if ranks_rows(stage, measure, focus):
        if focus and (listing := with_columns(stage, focus)):
            return replace(listing, measure=measure.led(*sizes))
        return Cast(stage.worked(focus), measure.led(*sizes))
    if not focus or (focus.is_unnamed and measure.kind != COLUMN):
        raise Unreadable
    as_large_as_its_row = (
        m.is_unique(focus)
        and measure.kind != CLASS
        and (m.is_adjective(measure) or any(m.sorts.usually((name, True), "place") for name in m.columns(focus)))
    )
    if any(is_what_is_ranked(each, measure, stage) for each in stage.free()):
        raise Unreadable
    far_fetched = focus.kind == CLASS and m.is_adjective(measure) and not m.measures(measure, focus)
    if (
        focus.word("how_many")
        or as_large_as_its_row
        or far_fetched
        or (measure.word("comparative") and focus.kind == CLASS)
    ):
        raise Unreadable
    return Cast(key=as_key(focus.led(*sizes)), measure=stage.worked(measure))


def is_what_is_ranked(noun: Piece, measure: Piece, stage: Stage) -> bool:
    """In "the team of the player with the most goals", it is the players who are ranked, and not the teams."""
    singled_out = noun.word("the", "a") and not stage.m.is_plural(noun) and noun.end <= measure.start
    return noun.kind == CLASS and bool(singled_out) and not stage.m.classes(noun) & stage.m.owners(measure)


def is_value_wanted(stage: Stage, measure: Piece, focus: Piece | None) -> bool:
    """ "The highest salary in Sales" is a salary, and "the oldest in Sales" is someone."""
    m = stage.m
    if any(mark.value == "time" for mark in measure.words("wh")) or (measure.word("how") and m.is_ordered(measure)):
        return True
    if not m.is_ordered(measure) or not (measure.word(*AMOUNTS) or m.is_noun(measure)) or m.names_doers(measure):
        return False
    adjectives = {mark.end for mark in m.question.all("adjective") if mark.end - mark.start > 1}
    if any(
        noun.value.classes and measure.start <= noun.start < measure.end and noun.start in adjectives
        for noun in m.question.all("noun")
    ):
        return False  # "the best selling book worldwide"
    if focus is None or m.is_verb(focus):
        verb = measure.word("have", "neutral") and measure.word("which", "wh")  # "what has the highest price"
        return not (verb or stage.found("name_word", "name_of"))
    if any(not word.end for word in measure.words("how_much")) and not focus.word("which", "wh"):
        return True  # "the most that any customer pays"
    run = [piece for piece in stage.pieces if measure.start <= piece.start <= focus.start]
    modifies = all(starmap(Piece.touches, pairwise(run))) and not measure.word("how")
    modifies = modifies or any(mark.tag == "adjective" and mark.end == focus.start for mark in measure.phrase.nouns)
    return measure.start < focus.start and not focus.word("which", "wh", *AMOUNTS) and not modifies


def in_time(stage: Stage, rows: Piece, focus: Piece | None) -> tuple[Piece, Piece | None]:
    """The latest order; who was hired first."""
    m, bare = stage.m, stage.change(rows, rows.without(*DEGREES))
    timing = (piece for piece in stage.free() if m.is_verb(piece) or any(k.value == "time" for k in piece.words("wh")))
    dated = next(filter(m.is_ordered, timing), None)
    measure = stage.take(dated) or Piece(LIMIT, rows.start, rows.start, Phrase(rows.start))
    if bare.is_unnamed and (focus or stage.choice()):
        stage.dismiss(bare)
    return measure.led(*rows.words(*DEGREES)), stage.focus()


def ranks_rows(stage: Stage, measure: Piece, focus: Piece | None) -> bool:
    """Rather than groups of them."""
    m, averaged = stage.m, bool(stage.found("afterthought"))
    if measure.kind == CLASS or any(mark.value != "count" for mark in measure.words("aggregate")):
        return False
    if measure.kind == COLUMN and (
        not m.is_ordered(measure) or (averaged and focus and (focus.word("which") or not m.is_number(focus)))
    ):
        return False
    if focus is None or not m.is_number(measure) or focus.word("aggregate", *AMOUNTS) or m.is_verb(focus):
        return True
    own = m.owners(measure)
    if focus.kind == CLASS and (focus.is_unnamed or m.classes(focus) & own):
        return True
    one_row = any(each.kind == CLASS and m.classes(each) & own and not each.phrase.plural for each in stage.pieces)
    return one_row or bool(stage.found("single")) or (any(map(measure.touches, stage.pieces)) and not averaged)


def chosen(stage: Stage, focus: Piece | None, choice: Piece) -> Piece:
    """Which city is larger, Oslo or Bergen?"""
    if focus is None:
        return choice
    if focus.phrase.nouns and not fits(stage.m, focus, choice):
        stage.pieces.append(focus.without("which", "wh"))
        return choice.led(*focus.words("which", "wh"))
    kind = COLUMN if focus.kind == COLUMN else choice.kind
    return Piece(
        kind, choice.start, choice.end, merged(choice.phrase, focus.phrase) or NOTHING, focus.lead + choice.lead
    )


def commonest(stage: Stage, piece: Piece) -> Cast:
    """The most common colour; which colour is the most common."""
    stage.take(piece)
    rest = piece.without("most_common")
    key = stage.take(stage.focus()) if piece.is_unnamed else rest
    if not key:
        raise Unreadable
    most = (Mark("most", mark.start, mark.end, mark.value) for mark in piece.words("most_common"))
    rows = Piece(CLASS, piece.start, piece.start).led(*most)
    return Cast(key=as_key(key.led(*rest.lead) if piece.is_unnamed else key), measure=rows)
