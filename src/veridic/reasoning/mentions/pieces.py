"""A mention: of a table, a column, a value or a limit, with the small words that lead up to it."""

from msgspec import Struct
from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.reasoning.phrases import NOTHING, Phrase, merged

CLASS, COLUMN, VALUE, LIMIT, END = "class", "column", "value", "limit", "end"

PASSING: tuple[str, ...] = ("the", "a", "all", "be", "do", "have", "that", "there", "we", "it", "its", "poss")
PASSING += ("filler", "ever", "single", "the_data", "opener", "whether", "comes", "name_word")
"""Tags of words that no program need account for."""
DEGREES = ("superlative", "most", "most_common", "in_time", "in_order", "comparative", "sooner")
SIZES = ("quantity", "top", "bottom", "nth")
AMOUNTS = ("how", "how_many", "how_much")
ASKING = ("which", "wh", "someone", *AMOUNTS)
GROUPING = ("per", "each")
DENYING = ("not", "no", "without", "blank", "except")
JOINERS = ("and", "or", "versus")
DESCRIBING = "describing"
"""What the implied word stands for that marks a participle before its noun."""


class Unreadable(Exception):
    """These mentions make no question in this way."""


class Piece(Struct, frozen=True, eq=False):
    kind: str
    start: int
    end: int
    phrase: Phrase = NOTHING
    lead: tuple[Mark, ...] = ()
    """The small words that belong to it. At first they are those between it and the mention before."""

    def word(self, *tags: str) -> Mark | None:
        return next((mark for mark in self.lead if mark.tag in tags), None)

    def words(self, *tags: str) -> tuple[Mark, ...]:
        return tuple(mark for mark in self.lead if mark.tag in tags)

    def has_only(self, *tags: str) -> bool:
        """Whether nothing but function words, and those with these tags, lead up to it."""
        return all(mark.tag in PASSING or mark.tag in tags for mark in self.lead)

    def preps(self) -> set[str]:
        return {mark.value for mark in self.words("prep")}

    def without(self, *tags: str) -> "Piece":
        return self.dropping(*self.words(*tags))

    def dropping(self, *marks: Mark) -> "Piece":
        return replace(self, lead=tuple(mark for mark in self.lead if mark not in marks)) if marks else self

    def led(self, *marks: Mark) -> "Piece":
        return replace(self, lead=self.lead + marks) if marks else self

    def passing(self, *tags: str) -> "Piece":
        """With these words kept only as having done their work."""
        return self.without(*tags).led(*map(done, self.words(*tags)))

    def touches(self, following: "Piece") -> bool:
        return self.end == following.start

    @property
    def is_fixed(self) -> bool:
        """It says which values, and so narrows the rows down."""
        return bool(self.phrase.name or self.phrase.options or self.phrase.tests)

    @property
    def is_unnamed(self) -> bool:
        """The rows, where no noun names them: "how many"."""
        return self.kind == CLASS and not self.phrase.nouns


def done(mark: Mark) -> Mark:
    """The same words, as having done their work: they count as spent, and add nothing more."""
    return Mark("neutral", mark.start, mark.end)


def implied(tag: str, value: str = "") -> Mark:
    """A word that the question's shape stands in for."""
    return Mark(tag, 0, 0, value)


def fused(first: Piece, second: Piece, kind: str = "", phrase: Phrase | None = None) -> Piece | None:
    """One mention for both, or None where their phrases cannot be said of one thing."""
    phrase = phrase or merged(first.phrase, second.phrase)
    start, end = min(first.start, second.start), max(first.end, second.end)
    return Piece(kind or first.kind, start, end, phrase, first.lead + second.lead) if phrase else None
