"""From a cast to phrases: rows with all that narrows them, a column of them, or groups of them."""

from collections.abc import Iterator
from itertools import pairwise

from msgspec.structs import replace

from veridic.language.marks import Mark, Sense
from veridic.language.names import Closeness
from veridic.reasoning.grammar.verbals import with_links
from veridic.reasoning.mentions.casts import Cast
from veridic.reasoning.mentions.fitting import are_alike
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.pieces import (
    CLASS,
    COLUMN,
    DEGREES,
    DENYING,
    GROUPING,
    LIMIT,
    PASSING,
    SIZES,
    VALUE,
    Piece,
    Unreadable,
    implied,
)
from veridic.reasoning.phrases import CELL, GROUP, HEAD, NOTHING, SAME, Link, Phrase, merged


def shapers(cast: Cast, m: Meanings) -> Iterator["Shaper"]:
    for table in sorted(centres(cast, m)):
        yield Shaper(cast, table, m)
        other = next((piece for piece in cast.filters if piece.kind == CLASS and table not in m.classes(piece)), None)
        later = [piece for piece in cast.filters if other and piece.start > other.start]
        if other and later and all(piece.kind == LIMIT or m.owners(piece) & m.classes(other) for piece in later):
            yield Shaper(cast, table, m, nesting=True)


def centres(cast: Cast, m: Meanings) -> set[str]:
    """The tables whose rows all could be said of. What is measured or counted decides."""
    subject = cast.measure or cast.target or next(iter(cast.shown[-1:]), None)
    if not (subject and (own := m.owners(subject))):
        return unnamed_centres(cast, subject, m)
    own = next(filter(None, (own & m.lying_in(*pair) for pair in pairwise(cast.filters))), own)
    nouns = (m.classes(piece) for piece in (cast.target, cast.key, *cast.filters) if piece and piece.kind == CLASS)
    own = next(filter(None, (own & each for each in nouns)), own)
    spoken_of = any(own & m.classes(piece) for piece in cast.filters)
    if m.is_number(subject) and subject.word("aggregate") and not spoken_of:  # once a thing, or once a row?
        return own.union(*map(m.rows_behind, own))
    return own


def unnamed_centres(cast: Cast, subject: Piece | None, m: Meanings) -> set[str]:
    """Where no noun says which rows are meant: "how many times", "the most"."""
    named = {table for piece in cast.filters if piece.kind == CLASS for table in m.classes(piece)}
    holding = {table for piece in (*cast.filters, cast.key) if piece for table in m.owners(piece)}
    if cast.key and m.is_unique(cast.key) and not named:  # then it is their mentions elsewhere that are counted
        return m.pointing_at(m.owners(cast.key))
    tags = {mark.tag for mark in (*cast.words, *(subject.lead if subject else ()))}
    if "times" in tags and (events := set(filter(m.holds_events, named)) or m.pointing_at(named) - named):
        return events  # a van that was hired at a branch three times is at one branch
    if not named and not tags.isdisjoint(("times", *DEGREES)):
        holding = {each for table in holding for each in m.rows_behind(table)}
        of_rows = cast.key and (cast.key.phrase.options or (cast.key.kind == CLASS and "times" in tags))
        if of_rows and m.has_a_deed():  # "did we sell more A or B" counts no products
            holding = {each for table in holding for each in m.events_of(table)}
    elif not (named or cast.is_computed or cast.whether) and len(cast.filters) == 1:
        holding = m.classes(cast.filters[0]) or holding  # "what is Gull" does not ask for its rentals
    return named or holding or {name for name, table in m.view.tables.items() if not table.implied}


class Shaper:
    def __init__(self, cast: Cast, table: str, m: Meanings, nesting: bool = False) -> None:
        """With `nesting`, what follows the noun for another table is said of that table."""
        self.cast, self.table, self.m, self.nesting = cast, table, m, nesting
        self.unsaid = Mark("noun", 0, 0, Sense(form="plural", classes=(table,)))

    def is_rows(self, piece: Piece | None) -> bool:
        return piece is None or piece.is_unnamed or (piece.kind == CLASS and self.table in self.m.classes(piece))

    def said(self, piece: Piece, *leaving: str) -> Phrase:
        """With its small words, which the compiler must then account for."""
        words = (mark for mark in piece.lead if mark.tag not in PASSING and mark.tag not in leaving)
        degree = piece.word(*DEGREES)
        extreme = degree.value if degree and degree.tag != "in_order" else ""
        return replace(piece.phrase.saying(*words), extreme=extreme, asks=False)

    def link(self, piece: Piece, claimed: bool = False) -> Link:
        """How the rows have a mention that narrows them down."""
        denials, preps = piece.words(*DENYING), piece.words("prep")
        if len(denials) > 1:
            raise Unreadable
        if beside := piece.word("next_to"):
            if denials or not piece.is_fixed:
                raise Unreadable
            other = Shaper(Cast(filters=(piece.without("next_to"),)), self.table, self.m).rows()
            return Link(other, HEAD, SAME, marks=(beside,), claimed=claimed)
        blank = (Mark("recorded", mark.start, mark.end) for mark in piece.words("blank"))
        phrase, marks = self.said(piece, *DENYING, "prep", "or").saying(*blank), (*preps[::-1], *denials)
        asked = {name for each in (self.cast.key, self.cast.target) if each for name in self.m.columns(each)}
        if denials and piece.kind == VALUE and len(own := asked & self.m.holders(piece)) == 1:  # cities, except Oslo
            return Link(replace(phrase, nouns=(self.m.unsaid(own.pop()),)), HEAD, CELL, marks=marks, loose=True)
        if self.m.columns(piece):
            return Link(phrase, HEAD, CELL, marks=marks, claimed=claimed, loose=True)
        if piece.kind == VALUE and self.table in self.m.classes(piece) and (claimed or denials):
            return Link(phrase, HEAD, SAME, marks=marks, claimed=claimed)
        slot = preps[-1].value if preps else "with"
        timed = piece.kind in (LIMIT, COLUMN) and slot in ("for", "of", "with")
        return Link(phrase, HEAD, "in" if timed else slot, marks=marks, claimed=claimed, loose=True)

    def links(self, filters: list[Piece]) -> Iterator[Link]:
        """Those with "or" between them make one."""
        for choice in choices(filters, self.m):
            claimed, pieces = choice[0][0] in self.cast.claims, [piece for option in choice for piece in option]
            if len(choice) == 1:
                yield self.link(pieces[0], claimed)
                continue
            options = (with_links(Phrase(nouns=(self.unsaid,)), list(map(self.link, option))) for option in choice)
            either = Phrase(words=tuple(mark for piece in pieces for mark in piece.words("or")), options=tuple(options))
            yield Link(either, HEAD, SAME, claimed=claimed)

    def names_the_rows(self, piece: Piece, noun: Piece | None) -> bool:
        """Not where they are asked for by their noun, nor where they lie "in" something of the same name."""
        if piece.kind != VALUE or self.table not in self.m.classes(piece):
            return False
        if piece.word("called") or piece.phrase.nouns:
            return True
        placed = len(self.m.classes(piece)) > 1 and not piece.preps() <= {"of", "for"}
        return not placed and (noun is None or noun.is_unnamed)

    def named(self, piece: Piece) -> Phrase:
        """What is counted, averaged or listed is all the rows of that name, unless they are people."""
        exact = all(name.value.closeness < Closeness.PART for name in self.m.names(piece))
        several = self.cast.is_computed or bool(self.cast.target and self.cast.target.phrase.plural)
        lexicon = self.m.lexicon
        people = lexicon.classes.is_of_kind(self.table, "person") or len(lexicon.view.tables[self.table].named_by) > 1
        every = several and exact and not people
        return self.said(piece).saying(*[implied("called")] * every)

    def rows(self, noun: Piece | None = None) -> Phrase:
        """`noun` is the mention that asks for them, if one does."""
        phrase: Phrase | None = self.said(noun) if noun else NOTHING
        filters = []
        for piece in self.cast.filters:
            plain = not piece.word(*DENYING, "or", "next_to") and piece not in self.cast.claims
            if phrase and plain and self.is_rows(piece) and not piece.is_fixed:
                if noun and any(mark.value == "agent" for mark in noun.words("wh")):
                    raise Unreadable  # who did something to them is not one of them
                if noun and noun.word("how_many") and self.cast.measure and piece.preps() and not piece.phrase.plural:
                    raise Unreadable  # "how many in the largest town" counts no towns
                phrase = merged(phrase, self.said(piece))
            elif phrase and plain and not phrase.name and self.names_the_rows(piece, noun):
                phrase = merged(phrase, self.named(piece))
            else:
                filters.append(piece)
        if phrase is None:
            raise Unreadable
        if not any(mark.value.classes == (self.table,) for mark in phrase.nouns):
            phrase = replace(phrase, nouns=(*phrase.nouns, self.unsaid))
        for link in self.links(self.nested(filters)):
            phrase = phrase.linked(link)
        return replace(phrase, head=-1)

    def nested(self, filters: list[Piece]) -> list[Piece]:
        """No late flights from Oslo; planes built in 1990."""
        other = next((piece for piece in filters if piece.kind == CLASS and not self.is_rows(piece)), None)
        if not other or not (self.nesting or other.word(*DENYING)):
            return filters
        within = [piece for piece in filters if piece.start > other.start or piece.touches(other)]
        inner = Shaper(replace(self.cast, filters=tuple(within), claims=()), min(self.m.classes(other)), self.m)
        whole = replace(other, phrase=inner.rows(replace(other, lead=())))
        return [whole if piece is other else piece for piece in filters if piece not in within]

    def value_of(self, piece: Piece, rows: Phrase) -> Phrase:
        slots = (CELL, HEAD) if self.m.columns(piece) else (HEAD, "of")
        return self.said(piece).linked(Link(rows, *slots, loose=True))

    def roots(self) -> Iterator[Phrase]:
        cast = self.cast
        if cast.key:
            yield from self.grouped(cast.key)
            return
        rows = self.rows(cast.target if self.is_rows(cast.target) else None)
        if cast.measure:
            rows = rows.saying(*cast.measure.words(*SIZES, "in_order"))
            rows = rows if cast.measure.word("in_order") else rows.linked(self.link(cast.measure.without(*SIZES)))
        rows = self.showing(rows)
        yield self.value_of(cast.target, rows) if cast.target and not self.is_rows(cast.target) else rows

    def showing(self, rows: Phrase) -> Phrase:
        for piece in self.cast.shown:
            shown = piece.passing("and", "prep", "which", "wh").led(implied("shown"))
            rows = rows.saying(implied("shown")) if piece.is_unnamed else rows.linked(self.link(shown))
        return rows

    def grouped(self, key: Piece) -> Iterator[Phrase]:
        measure, preps = self.cast.measure, key.words(*GROUPING, "prep")
        link = Link(self.said(key, *GROUPING, "prep"), HEAD, GROUP, marks=preps[::-1], loose=True)
        if measure is None or self.is_rows(measure):
            yield self.showing(self.rows(measure)).linked(link)
            return
        rows = self.showing(self.rows()).linked(link)
        yield from (self.value_of(measure.led(*way), rows) for way in self.ways_to_combine(measure))

    def ways_to_combine(self, measure: Piece) -> list[tuple[Mark, ...]]:
        """Where no word says how a group's values come to one, all likely ways must agree."""
        m, degree = self.m, measure.word(*DEGREES)
        said = any(mark.value != "count" for mark in measure.words("aggregate"))
        if (
            said
            or any(word.tag == "proportion" for word in self.cast.words)
            or not m.is_number(measure)
            or m.is_code(measure)
            or (degree and not self.cast.wants_keys)
        ):
            return [()]
        if any(map(m.lexicon.columns.is_placing, m.columns(measure))):
            return [(implied("aggregate", way),) for way in ("average", "best")]
        adjective = m.is_adjective(measure)
        many = measure.word("how_many", "aggregate") or (
            m.is_plural(measure) and not m.is_verb(measure) and degree and degree.tag != "superlative"
        )
        known = all(m.lexicon.meanings[name].concepts for name in m.columns(measure))
        if {m.lexicon.columns.summary_in(name) for name in m.columns(replace(measure, phrase=self.said(measure)))} == {
            "average"
        }:
            return [(implied("aggregate", "average"),)]
        if known and not (many or m.adds(measure)) and any(word.tag == "difference" for word in self.cast.words):
            return [(implied("aggregate", "average"),)]
        ways = (
            ["sum"]
            if many or m.adds(measure)
            else ["average", "best"]
            if degree and (adjective or known)
            else ["sum", "average"]
        )
        return [(implied("aggregate", way),) for way in ways]


def choices(filters: list[Piece], m: Meanings) -> list[list[list[Piece]]]:
    """Each filter, or each choice between runs of them: "clerks in Oslo or welders in Bergen" has two runs of two."""
    found: list[list[list[Piece]]] = []
    rest = list(filters)
    while rest:
        piece = rest.pop(0)
        if not piece.word("or"):
            found.append([[piece]])
            continue
        if not found:
            raise Unreadable
        alike = (at for at in reversed(range(len(found))) if are_alike(m, found[at][0][0], piece))
        start = next(alike, len(found) - 1)
        if start < len(found) - 1:
            if any(len(choice) > 1 for choice in found[start:]):
                raise Unreadable
            found[start:] = [[[choice[0][0] for choice in found[start:]]]]
        first = found[-1][0]
        run, rest = [piece, *rest[: len(first) - 1]], rest[len(first) - 1 :]
        if len(run) < len(first) or not all(are_alike(m, *pair) for pair in zip(first[1:], run[1:], strict=False)):
            raise Unreadable
        found[-1].append(run)
    return found
