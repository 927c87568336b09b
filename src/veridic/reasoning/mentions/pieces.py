"""Cutting a marked question into mentions: of a table, a column, a value or a limit, each with the small words before it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from veridic.language.marks import Mark, Question
from veridic.language.names import Closeness
from veridic.language.quantities import Quantity
from veridic.language.vocabulary import Rank
from veridic.reasoning.grammar.chart import Chart
from veridic.reasoning.grammar.nominals import limits, quantity
from veridic.reasoning.phrases import NOTHING, Phrase, Test

CLASS, COLUMN, VALUE, LIMIT, END = "class", "column", "value", "limit", "end"
BEAM = 48
SLACK = 4
"""How many more pieces than the fewest a cutting may have."""
LARGEST_TOP = 100

SMALL = """the a all be do have that there we it its filler opener whether comes name_word name_of poss which whose
    how how_many how_much not no without blank and or both either except also distinct called than between per each top
    bottom one recorded prep wh someone comparative superlative most most_common in_time in_order sooner difference
    proportion aggregate afterthought neutral times empty unit nth""".split()
"""The tags of the words that only lead up to a mention."""
DEARER = {"neutral", "in_order", "empty", "unit"}
"""Read so only where nothing else will do."""


class Piece(Struct, frozen=True):
    kind: str
    start: int
    end: int
    phrase: Phrase = NOTHING
    lead: tuple[Mark, ...] = ()

    def word(self, *tags: str) -> Mark | None:
        return next((mark for mark in self.lead if mark.tag in tags), None)

    def words(self, *tags: str) -> tuple[Mark, ...]:
        return tuple(mark for mark in self.lead if mark.tag in tags)

    def without(self, *tags: str) -> "Piece":
        return replace(self, lead=tuple(mark for mark in self.lead if mark.tag not in tags))

    def led(self, *marks: Mark) -> "Piece":
        return replace(self, lead=self.lead + marks)

    @property
    def is_fixed(self) -> bool:
        """It says which values, and so narrows the rows down."""
        return bool(self.phrase.name or self.phrase.options or self.phrase.tests)


Cutting = tuple[int, tuple[Piece | Mark, ...]]


def cuttings(question: Question) -> Iterator[tuple[int, list[Piece]]]:
    """Those with the fewest pieces, each with how many more it has than the best."""
    chart = Chart(question, 0)
    names = [mark for mark in question.all("name", "column", "opener", "filler") if mark.tag != "name" or not mark.value.plain]
    if any(not any(each.start <= word.start and word.end <= each.end for each in names) for word in question.all("directed")):
        return  # a word for a relation that only word order gives a direction to
    best: list[list[Cutting]] = [[] for _ in range(chart.size)] + [[(0, ())]]
    for at in reversed(range(chart.size)):
        found = [(price + more, (item, *rest)) for price, item in items(chart, at) for more, rest in best[item.end]]
        best[at] = sorted(found, key=lambda cutting: cutting[0])[:BEAM]
    for price, found_items in best[0]:
        if price <= best[0][0][0] + SLACK:
            yield price - best[0][0][0], folded(found_items, chart.size)


def folded(found: tuple[Piece | Mark, ...], size: int) -> list[Piece]:
    pieces, lead = [], list[Mark]()
    for item in (*found, Piece(END, size, size)):
        if isinstance(item, Mark):
            lead.append(item)
        else:
            pieces.append(replace(item, lead=(*lead, *item.lead)))
            lead = []
    return pieces


def items(chart: Chart, at: int) -> Iterator[tuple[int, Piece | Mark]]:
    marks = chart.question.marks[at]
    yield from small_words(chart.question, at)
    for mark in marks.get("name", ()):
        if any(family.end == mark.end for family in marks.get("spelling", ())) and len(mark.value.things) > 1:
            continue
        yield 1 + mark.value.plain, Piece(VALUE, at, mark.end, Phrase(at, mark))
    yield from ((1, piece) for piece in limit_pieces(chart, at) if piece.start == at)
    yield from wordings(marks)
    for mark in marks.get("quantity", ()):
        if 0 < (mark.value.whole or 0) <= LARGEST_TOP:
            yield 1, mark


def small_words(question: Question, at: int) -> Iterator[tuple[int, Mark]]:
    """Of the function words that end at one place, one will do, since they are only passed over."""
    marks, seen = question.marks[at], set()
    for mark in (mark for tag in SMALL for mark in marks.get(tag, ())):
        passing = mark.tag in PASSING
        if may_stand(mark, question) and not (passing and mark.end in seen):
            seen.update([mark.end] * passing)
            totals = any(other.end == mark.end for tag in ("aggregate", "afterthought") for other in marks.get(tag, ()))
            yield 1 + (mark.tag in DEARER or (mark.tag == "filler" and totals)), mark


def may_stand(mark: Mark, question: Question) -> bool:
    here, following = question.marks[mark.start], question.marks[mark.end]
    opens = question.function_words.issuperset(range(mark.start))
    match mark.tag:
        case "opener" | "whether":
            return all(not each.keys().isdisjoint(("opener", "filler")) for each in question.marks[:1] if mark.start) and opens and not any("wh" in each for each in question.marks[: mark.start])
        case "that":
            return not (opens and "wh" in here)
        case "comes":
            return "in_order" in following
        case "neutral" | "empty":  # a table, a column or a cell with that word for its name comes first
            if any(each.end == mark.end and names_something(each) for each in (*here.get("noun", ()), *here.get("column", ()))):
                return False
            return not any(name.end == mark.end and min(name.value.things.values()) < Closeness.SYNONYM for name in here.get("name", ()))
        case "prep":  # "under 5" is a limit
            plain = mark.value in ("of", "in", "for", "from", "with")
            return plain or ("quantity" not in following and (mark.value in ("to", "by", "as") or "name" in following or "the" in following))
    return True


def names_something(mark: Mark) -> bool:
    return bool(mark.value.classes) or any(entry.rank is Rank.LABEL for entry in mark.value.entries)


PASSING = frozenset("the a all be do have that there we it its filler opener whether comes name_word poss".split())


def wordings(marks: dict[str, list[Mark]]) -> Iterator[tuple[int, Piece | Mark]]:
    for mark in marks.get("noun", ()):
        if mark.value.classes:
            yield 1, Piece(CLASS, mark.start, mark.end, Phrase(mark.start, nouns=(mark,)))
    for mark in marks.get("column", ()):
        piece = Piece(COLUMN, mark.start, mark.end, Phrase(mark.start, nouns=(mark,)))
        yield 1 + 3 * bool(mark.value.classes), piece
        for degree in marks.get("superlative", ()):  # "the highest temperature", where a column is `max_temp`
            yield 2, piece.led(degree)
    for mark in marks.get("verb", ()):
        as_noun = any(each.end == mark.end and names_something(each) for each in marks.get("column", ()))
        if mark.value.entries and not (as_noun and mark.value.form in ("", "plural")):
            yield 1, Piece(COLUMN, mark.start, mark.end, Phrase(mark.start, nouns=(mark,)))
    for mark in marks.get("adjective", ()):
        degree = {"superlative": "most", "comparative": "comparative"}.get(mark.value.form)
        if mark.value.entries:
            lead = (Mark(degree, mark.start, mark.start, "high"),) if degree else ()
            yield 1, Piece(COLUMN, mark.start, mark.end, Phrase(mark.start, nouns=(mark,)), lead)
        if degree and mark.value.polarity:
            way = "high" if mark.value.polarity == "more" else "low"
            yield 2, Mark("superlative" if degree == "most" else degree, mark.start, mark.end, way)


def limit_pieces(chart: Chart, at: int) -> Iterator[Piece]:
    """over 5; 1999; before May; above average; containing "x"."""
    own = chart.question.marks[at]
    if not own.keys().isdisjoint(("compare", "quantity", "between", "prep")):
        yield from (Piece(LIMIT, at, end, phrase) for end, phrase in limits(chart, at))
    yield from (Piece(LIMIT, at, mark.end, Phrase(at, mark)) for mark in own.get("quantity", ()))
    for mark in own.get("compare_time", ()):
        for end, other in quantity(chart, mark.end):
            yield Piece(LIMIT, at, end, Phrase(at, tests=(Test(mark.value, other, (mark,)),)))
    for mark in own.get("compare", ()):
        for mean in (each for start in chart.past(mark.end, "the") for each in chart.at(start, "aggregate")):
            if mean.value in ("average", "median"):
                test = Test(mark.value, Phrase(mean.start, words=(mean,)), (mark,))
                yield Piece(LIMIT, at, mean.end, Phrase(at, tests=(test,)))
    for mark in own.get("sign", ()):
        zero = Phrase(at, Mark("quantity", at, mark.end, Quantity("0")))
        yield Piece(LIMIT, at, mark.end, Phrase(at, tests=(Test(mark.value, zero, (mark,)),)))
    for mark in own.get("spelling", ()):
        yield Piece(LIMIT, at, mark.end, Phrase(at, tests=(Test(mark.value[0], NOTHING, (mark,)),)))
