"""From a marked question to the sketches that its mentions make."""

from collections.abc import Iterator
from contextlib import suppress

from veridic.language.marks import Question
from veridic.reasoning.effort import Effort
from veridic.reasoning.grammar.questions import Sketch
from veridic.reasoning.grounding.bridges import Bridges
from veridic.reasoning.mentions import checking, extras, figures, rankings
from veridic.reasoning.mentions.asking import (
    restated,
    with_rows,
    with_states,
    with_tally,
    with_units,
    with_what_is_asked,
)
from veridic.reasoning.mentions.casts import Cast, Stage
from veridic.reasoning.mentions.cutting import cuttings
from veridic.reasoning.mentions.joining import joined
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.moving import moved
from veridic.reasoning.mentions.ordering import ordered
from veridic.reasoning.mentions.pieces import DEGREES, GROUPING, Piece, Unreadable
from veridic.reasoning.mentions.shapes import shapers

STEPS = (
    ordered,
    joined,
    moved,
    restated,
    extras.with_range,
    extras.with_order,
    with_units,
    with_states,
    with_tally,
    with_rows,
)


def sketches(question: Question, bridges: Bridges, effort: Effort) -> Iterator[Sketch]:
    m = Meanings(question, bridges)
    for strain, cast in casts(question, m, effort):
        for shaper in shapers(cast, m):
            with suppress(Unreadable):
                yield from (Sketch(root.saying(*cast.words).strained(strain), cast.whether) for root in shaper.roots())


def casts(question: Question, m: Meanings, effort: Effort) -> Iterator[tuple[int, Cast]]:
    for strain, pieces in cuttings(question, effort):
        for mentions in arrangements(pieces, m):
            with suppress(Unreadable):
                stage = Stage(mentions, m)
                further = extras.further_figures(stage)
                yield strain, stage.finish(extras.with_figures(figures.with_name(cast_for(stage)), further))


def arrangements(pieces: list[Piece], m: Meanings) -> Iterator[list[Piece]]:
    with suppress(Unreadable):
        for step in STEPS:
            pieces = step(pieces, m)
        yield from with_what_is_asked(pieces, m)


def cast_for(stage: Stage) -> Cast:
    if stage.found("proportion", "majority"):
        return figures.share(stage)
    if stage.rival:
        return checking.comparison(stage, stage.rival)
    if stage.found("difference"):
        return checking.difference(stage)
    rankings.with_stated_measure(stage)
    figures.with_average_per_row(stage)
    sides = stage.choice() if stage.found("versus") and not stage.only(*DEGREES) else None
    if key := stage.take(stage.only(*GROUPING) or sides):
        return figures.table(stage, key)
    if stage.only(*DEGREES):
        return rankings.ranking(stage)
    return checking.claim(stage) if stage.whether else figures.plain(stage)
