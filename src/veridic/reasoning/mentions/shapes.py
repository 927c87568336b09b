"""From joined mentions to phrases: rows, a column of them, or groups of them."""

from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.marks import Mark, Question, Sense
from veridic.language.names import Closeness
from veridic.reasoning.bridges import Bridges
from veridic.reasoning.grammar.questions import Sketch
from veridic.reasoning.mentions.joining import DEGREES, joined
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.casting import Unreadable, Cast, casts
from veridic.reasoning.mentions.pieces import CLASS, COLUMN, LIMIT, PASSING, VALUE, Piece, cuttings
from veridic.reasoning.phrases import CELL, GROUP, HEAD, NOTHING, SAME, Link, Phrase, merged

DENYING = ("not", "no", "without", "blank", "except")


def sketches(question: Question, bridges: Bridges) -> Iterator[Sketch]:
    m = Meanings(question, bridges)
    for strain, pieces in cuttings(question):
        for cast in casts(joined(pieces, m), m):
            for (table, more), nesting in product(centres(cast, m), (False, True)):
                others = [at for at, each in enumerate(cast.filters) if each.kind == CLASS and table not in m.classes(each)]
                if nesting and not (others and others[0] < len(cast.filters) - 1):
                    continue
                try:
                    for root in Shaper(cast, table, m, nesting).roots():
                        yield Sketch(root.saying(*cast.words).strained(strain + more + cast.strain), cast.whether)
                except Unreadable:
                    continue


def owners(piece: Piece, m: Meanings) -> set[str]:
    if piece.kind == COLUMN:
        return {m.view.relations[name].owner for name in m.columns(piece)}
    return m.classes(piece) | {m.view.relations[name].owner for name in m.holders(piece)} - {""}


def centres(cast: Cast, m: Meanings) -> Iterator[tuple[str, int]]:
    """The tables whose rows all could be said of, each with its strain. What is measured or counted decides."""
    named = {table for piece in cast.filters if piece.kind == CLASS for table in m.classes(piece)}
    subject = cast.measure or cast.target
    own = owners(subject, m) if subject else set()
    if not own:
        own = named or {table for piece in (*cast.filters, *filter(None, [cast.key])) for table in owners(piece, m)}
        own = own or {name for name, table in m.view.tables.items() if not table.implied}
    elif subject and subject.kind == COLUMN and m.is_number(subject) and not own & named:
        tables = m.view.tables
        rows = {r.owner for r in m.view.relations.values() if r.target in own and tables[r.target].implied}
        if subject.word("aggregate") and not any(own & m.classes(piece) for piece in cast.filters):
            yield from ((table, 0) for table in sorted(rows))
    yield from ((table, 0) for table in sorted(own))


class Shaper:
    def __init__(self, cast: Cast, table: str, m: Meanings, nesting: bool = False) -> None:
        """With `nesting`, what follows the noun for another table is said of that table."""
        self.cast, self.table, self.m, self.nesting = cast, table, m, nesting
        self.unsaid = Mark("noun", 0, 0, Sense(form="plural", classes=(table,)))

    def is_rows(self, piece: Piece | None) -> bool:
        return piece is None or (piece.kind == CLASS and (not piece.phrase.nouns or self.table in self.m.classes(piece)))

    def said(self, piece: Piece, *leaving: str) -> Phrase:
        """With its small words, which the compiler must then account for."""
        words = (mark for mark in piece.lead if mark.tag not in PASSING and mark.tag not in leaving)
        degree = piece.word(*DEGREES)
        extreme = degree.value if degree and degree.tag != "in_order" else ""
        return replace(piece.phrase.saying(*words), extreme=extreme, asks=False)

    def link(self, piece: Piece, claimed: bool = False) -> Link:
        """How the rows have a mention that narrows them down."""
        denials, preps = piece.words(*DENYING), piece.words("prep")
        if len([mark for mark in denials if mark.tag != "blank"]) > 1 or (piece.word("blank") and len(denials) > 1):
            raise Unreadable
        phrase = self.said(piece, *DENYING, "prep", "or")
        if blank := piece.word("blank"):
            phrase = phrase.saying(Mark("recorded", blank.start, blank.end))
        marks = (*preps[::-1], *denials)
        if piece.kind == COLUMN and self.m.columns(piece):
            return Link(phrase, HEAD, CELL, marks=marks, claimed=claimed, loose=True)
        if piece.kind == VALUE and self.table in self.m.classes(piece) and (claimed or piece.word("except", "not")):
            return Link(phrase, HEAD, SAME, marks=marks, claimed=claimed)
        slot = preps[-1].value if preps else "in" if piece.kind in (LIMIT, COLUMN) else "with"
        timed = piece.kind in (LIMIT, COLUMN) and slot in ("for", "of", "with")
        return Link(phrase, HEAD, "in" if timed else slot, marks=marks, claimed=claimed, loose=True)

    def rows(self, noun: Piece | None = None) -> Phrase:
        """`noun` is the mention that asks for them, if one does."""
        cast, filters = self.cast, list(self.cast.filters)
        phrase = self.said(noun) if noun else NOTHING
        for piece in cast.filters:
            plain = not piece.word(*DENYING, "or") and piece not in cast.claims
            bare = self.is_rows(piece) and not piece.is_fixed
            names_them = piece.kind == VALUE and self.table in self.m.classes(piece) and not phrase.name
            names_them = names_them and all(mark.value in ("of", "for") for mark in piece.words("prep")[: bool(self.cast.target or self.cast.key)] if not piece.phrase.nouns and len(self.m.classes(piece)) > 1)
            if plain and (bare or (names_them and (not noun or not noun.phrase.nouns or piece.word("called") or piece.phrase.nouns))):
                phrase = merged(phrase, self.named(piece) if names_them else self.said(piece)) or unreadable()
                filters.remove(piece)
        if not any(self.table in mark.value.classes for mark in phrase.nouns):
            phrase = replace(phrase, nouns=(*phrase.nouns, self.unsaid))
        phrase = replace(phrase, head=-1)
        other = next((piece for piece in filters if piece.kind == CLASS and not self.is_rows(piece)), None)
        if other and (self.nesting or other.word(*DENYING)):  # "no late flights from Oslo", "planes built in 1990"
            within = [piece for piece in filters if piece.start > other.start or piece.end == other.start]
            inner = Shaper(replace(cast, filters=tuple(within), claims=()), min(self.m.classes(other)), self.m)
            whole = replace(other, phrase=inner.rows(replace(other, lead=())))
            filters = [whole if piece is other else piece for piece in filters if piece not in within]
        for link in self.links(filters):
            phrase = phrase.linked(link)
        return phrase

    def named(self, piece: Piece) -> Phrase:
        """What is counted or averaged is all the rows of that name, unless they are people."""
        kinds = self.m.lexicon.classes.table_kinds(self.table)
        people = any(self.m.lexicon.vocabulary.is_a(kind, "person") for kind in kinds)
        exact = all(min(name.value.things.values()) < Closeness.PART for name in self.m.names(piece))
        every = self.cast.is_computed and exact and not people
        return self.said(piece).saying(*[Mark("called", 0, 0)] * every)

    def links(self, filters: list[Piece]) -> Iterator[Link]:
        """Two with "or" between them make one."""
        runs: list[list[Piece]] = []
        for piece in filters:
            if piece.word("or") and not runs:
                raise Unreadable
            runs += [[]] * (not piece.word("or"))
            runs[-1] = [*runs[-1], piece]
        for run in runs:
            claimed = run[0] in self.cast.claims
            if len(run) == 1:
                yield self.link(run[0], claimed)
                continue
            options = tuple(Phrase(nouns=(self.unsaid,)).linked(self.link(piece)) for piece in run)
            either = Phrase(words=tuple(mark for piece in run for mark in piece.words("or")), options=options)
            yield Link(either, HEAD, SAME, claimed=claimed)

    def value_of(self, piece: Piece, rows: Phrase) -> Phrase:
        slots = (CELL, HEAD) if piece.kind == COLUMN and self.m.columns(piece) else (HEAD, "of")
        return self.said(piece).linked(Link(rows, *slots, loose=True))

    def roots(self) -> Iterator[Phrase]:
        cast = self.cast
        if cast.key:
            yield from self.grouped(cast.key)
            return
        rows = self.rows(cast.target if self.is_rows(cast.target) else None)
        if cast.measure:
            rows = self.ranked(rows, cast.measure)
        yield rows if cast.target is None or self.is_rows(cast.target) else self.value_of(cast.target, rows)

    def ranked(self, rows: Phrase, measure: Piece) -> Phrase:
        size = measure.words("quantity", "top", "bottom", "nth")
        measure = measure.without("quantity", "top", "bottom", "nth")
        if measure.word("in_order"):
            return rows.saying(*size, *measure.words("in_order"))
        return rows.saying(*size).linked(self.link(measure))

    def grouped(self, key: Piece) -> Iterator[Phrase]:
        measure = self.cast.measure
        counted = self.is_rows(measure)
        preps = key.words("per", "each", "prep")
        link = Link(self.said(key, "per", "each", "prep"), HEAD, GROUP, marks=preps[::-1], loose=True)
        rows = self.rows(measure if counted else None).linked(link)
        if counted or not measure:
            yield rows
            return
        for way in self.ways_to_combine(measure):
            yield self.value_of(measure.led(*way), rows)

    def ways_to_combine(self, measure: Piece) -> list[tuple[Mark, ...]]:
        """Where no word says how a group's values come to one, all likely ways must agree."""
        said = {mark.value for mark in measure.words("aggregate")} - {"count"}
        degree = measure.word(*DEGREES)
        if said or not self.m.is_number(measure) or (degree and not self.cast.wants_keys):
            return [()]
        meanings = [self.m.lexicon.meanings[name] for name in self.m.columns(measure)]
        adjective = any(mark.tag == "adjective" for mark in measure.phrase.nouns)
        many = measure.word("how_many", "aggregate") or (measure.phrase.plural and degree and degree.tag != "superlative")
        ways = ["sum", "average"]
        if not adjective and (many or all(meaning.has("adds") for meaning in meanings)):
            ways = ["sum"]
        elif degree and (adjective or all(meaning.concepts for meaning in meanings)):
            ways = ["average", "best"]
        return [(Mark("aggregate", 0, 0, way),) for way in ways]


def unreadable() -> Phrase:
    raise Unreadable
