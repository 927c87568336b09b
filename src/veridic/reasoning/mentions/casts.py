"""The parts that mentions play in a question, and the stage on which they are handed out."""

from msgspec import Struct
from msgspec.structs import replace

from veridic.facts.values import Kind
from veridic.language.marks import Mark
from veridic.reasoning.mentions.meanings import Meanings
from veridic.reasoning.mentions.misfits import check_wording
from veridic.reasoning.mentions.pieces import (
    AMOUNTS,
    ASKING,
    CLASS,
    DEGREES,
    DENYING,
    Piece,
    Unreadable,
    done,
    implied,
)

ANYWHERE = (
    "afterthought",
    "neutral",
    "empty",
    "only",
    "versus",
    "unit",
    "than",
    "difference",
    "proportion",
    "majority",
    "times",
    "name_of",
    "next",
    "the_whole",
)
"""Words that mean the same wherever they stand."""


class Cast(Struct, frozen=True):
    target: Piece | None = None
    """What is asked for, where there are no groups."""
    measure: Piece | None = None
    """What ranks the rows, or is worked out for each group."""
    key: Piece | None = None
    claims: tuple[Piece, ...] = ()
    """Those of the filters that a yes-or-no question, or a percentage, is about."""
    shown: tuple[Piece, ...] = ()
    """Columns to give side by side."""
    whether: bool = False
    filters: tuple[Piece, ...] = ()
    words: tuple[Mark, ...] = ()

    @property
    def wants_keys(self) -> bool:
        return bool(self.key and (self.key.word("which", "wh", "how_many") or self.whether))

    @property
    def is_computed(self) -> bool:
        counted = self.target and self.target.kind == CLASS and self.target.word("how_many")
        return bool(self.measure or self.key or counted or (self.target and self.target.word("aggregate", *DEGREES)))


def as_key(piece: Piece) -> Piece:
    """Groups whose keys are the answer."""
    return piece if piece.word("which", "wh", "how_many") else piece.led(implied("which"))


class Stage:
    """The mentions that have no part yet. Those that are left over narrow the rows down."""

    def __init__(self, pieces: list[Piece], m: Meanings) -> None:
        if any(piece.phrase.word("divisor") for piece in pieces):
            pieces = [piece.passing("ratio") for piece in pieces]
        self.m, self.lead = (
            m,
            sorted((mark for piece in pieces for mark in piece.lead), key=lambda mark: (not mark.end, mark.start)),
        )
        check_wording(pieces, m)
        opening = next((mark for mark in self.lead if mark.tag not in ("filler", "opener", "afterthought")), None)
        some = (
            opening and opening.tag == "a" and m.question.tokens[opening.start].word in m.lexicon.language.sets["any"]
        )
        inverted = (
            opening
            and (some or opening.tag in ("be", "do", "have", "whether"))
            and opening.start <= min(each.start for each in pieces)
        )
        self.whether = bool(inverted) and not self.found("wh", "which", *AMOUNTS)
        *self.pieces, last = (piece.without(*ANYWHERE) for piece in pieces)
        self.rival = next((bare for bare, piece in zip(self.pieces, pieces, strict=False) if piece.word("than")), None)
        if self.found("next") and not self.found("next_to"):
            raise Unreadable
        self.words = [
            *self.found("neutral", "empty", "only", "times"),
            *map(done, self.found("versus", "next")),
            *last.lead,
        ]
        for times in [each for each in self.pieces if each.is_unnamed and each.has_only() and not each.is_fixed]:
            self.take(times)
        self.words += map(done, self.found("the_whole"))
        if not self.pieces or (self.found("than") and not self.rival):
            raise Unreadable

    def found(self, *tags: str) -> list[Mark]:
        return [mark for mark in self.lead if mark.tag in tags]

    def take(self, piece: Piece | None) -> Piece | None:
        self.pieces = [each for each in self.pieces if each is not piece]
        return piece

    def change(self, old: Piece, new: Piece) -> Piece:
        self.pieces = [new if each is old else each for each in self.pieces]
        return new

    def dismiss(self, piece: Piece) -> None:
        """A mention that only carried small words."""
        self.words += piece.lead
        self.take(piece)

    def only(self, *tags: str) -> Piece | None:
        found = [piece for piece in self.pieces if piece.word(*tags)]
        if len(found) > 1:
            raise Unreadable
        return found[0] if found else None

    def free(self) -> list[Piece]:
        return list(filter(self.m.is_free, self.pieces))

    def focus(self, *others: Piece | None) -> Piece | None:
        """What the question word belongs to, else what is worked out, else the first noun."""
        m, free = self.m, [piece for piece in self.free() if piece not in others]
        asked = [piece for piece in free if piece.word(*ASKING)]
        worked = [
            piece for piece in free if piece.word("aggregate") or (m.is_number(piece) and self.found("afterthought"))
        ]
        first = next(iter(asked + worked + [piece for piece in free if not piece.word(*DENYING)]), None)
        verb = next((piece for piece in free if m.is_verb(piece) and not piece.word(*DEGREES)), None)
        if first and first.is_unnamed and first.word("which") and verb:  # "what did it weigh"
            self.dismiss(first)
            return verb
        return first

    def choice(self) -> Piece | None:
        """In "which is older, Ada or Bob", the two are what is asked for."""
        listed = [each for each in self.pieces if each.phrase.word("or") and not each.word("either")]
        return listed[-1] if listed and all(option.name for option in listed[-1].phrase.options) else None

    def worked(self, piece: Piece | None) -> Piece | None:
        """With "on average" and "in km", wherever they stood."""
        figures = [replace(mark, tag="aggregate") for mark in self.found("afterthought")]
        if piece is None and (figures or self.found("unit")):
            raise Unreadable
        return piece and piece.led(*figures, *self.found("unit"))

    def finish(self, cast: Cast) -> Cast:
        if not all(map(self.narrows, self.pieces)):
            raise Unreadable
        return replace(cast, filters=tuple(self.pieces), words=tuple(self.words))

    def narrows(self, piece: Piece) -> bool:
        """A noun by itself says only that the rows have one: "with a bonus", "shipped"."""
        m = self.m
        if not m.is_free(piece):
            return True
        if piece.kind == CLASS and piece.word("one", "single") and len(m.view.tables) > 1:
            return False  # "in one match" would need the rows to be grouped by it
        if piece.kind == CLASS:
            return not piece.is_unnamed and (
                "by" not in piece.preps() or bool(piece.word("a", "not") or self.found(*AMOUNTS))
            )
        had = bool(piece.word("recorded", "a", "have", *DENYING)) or ("with" in piece.preps() and piece.phrase.plural)
        if m.kind(piece) is Kind.TEXT and not m.has_blanks(piece) and not piece.word("recorded", "blank", "a"):
            return False
        return m.can_be_lacking(piece) and (had or m.kind(piece) is Kind.DATE) if m.is_verb(piece) else had
