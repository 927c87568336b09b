"""Cutting a marked question into mentions. The cuttings with the fewest pieces come first."""

from collections.abc import Iterator

from msgspec.structs import replace

from veridic.language.forms import SUBJECT
from veridic.language.marking.quantities import Quantity
from veridic.language.marks import Mark, Question
from veridic.reasoning.effort import COPIED, CUTTING, Effort
from veridic.reasoning.grammar.chart import Chart
from veridic.reasoning.grammar.limits import limits, quantity
from veridic.reasoning.mentions import pieces as tags
from veridic.reasoning.mentions.pieces import CLASS, COLUMN, END, LIMIT, PASSING, VALUE, Piece
from veridic.reasoning.mentions.small_words import Marks, is_rate_of_flag, may_stand, names_something, over
from veridic.reasoning.phrases import NOTHING, Phrase, Test

BEAM = 64
SLACK = 4
"""How much dearer than the best a cutting may be."""
LARGEST_TOP = 100

DEARER = (
    "neutral",
    "in_order",
    "empty",
    "unit",
    "compare_time",
    "only",
    "truth",
    "next_to",
    "next",
    "compare",
    "the_whole",
    "majority",
    "sorted",
)
"""Read so only where nothing else will do."""
SMALL: tuple[str, ...] = (
    *PASSING,
    *DEARER,
    *tags.DEGREES,
    *tags.ASKING,
    *tags.GROUPING,
    *tags.DENYING,
    *tags.JOINERS,
    *tags.SIZES[1:],
)
SMALL += ("name_of", "whose", "both", "either", "also", "distinct", "called", "than", "between", "one", "recorded")
SMALL += ("prep", "difference", "proportion", "aggregate", "afterthought", "ratio", "or_so", "direction")
"""The tags of the words that only lead up to a mention."""

Item = tuple[int, Piece | Mark]


def cuttings(question: Question, effort: Effort) -> Iterator[tuple[int, list[Piece]]]:
    """Each with how much dearer it is than the best."""
    if needs_word_order(question):
        return
    chart = Chart(question, 0, effort)
    best: list[list[tuple[int, tuple[Piece | Mark, ...]]]] = [[] for _ in range(chart.size)] + [[(0, ())]]
    for at in reversed(range(chart.size)):
        found = [(price + more, (item, *rest)) for price, item in items(chart, at) for more, rest in best[item.end]]
        effort.spend(len(found) * (chart.size - at) // COPIED)
        best[at] = sorted(found, key=lambda cutting: cutting[0])[:BEAM]
    for price, cutting in best[0]:
        if price <= best[0][0][0] + SLACK:
            pieces = folded(cutting, chart.size)
            effort.spend(max(CUTTING, len(pieces) ** 2))  # each piece is weighed against every other
            yield price - best[0][0][0], pieces


def needs_word_order(question: Question) -> bool:
    """Who manages Ada, and whom Ada manages, mention the same."""
    others = [
        mark
        for mark in question.all("name", "column", "opener", "filler")
        if mark.tag != "name" or not mark.value.plain
    ]
    words = question.all("directed")
    return any(not any(each.start <= word.start and word.end <= each.end for each in others) for word in words)


def folded(cutting: tuple[Piece | Mark, ...], size: int) -> list[Piece]:
    pieces, lead = [], list[Mark]()
    for item in (*cutting, Piece(END, size, size)):
        if isinstance(item, Mark):
            lead.append(item)
        else:
            pieces.append(replace(item, lead=(*lead, *item.lead)))
            lead = []
    return pieces


def items(chart: Chart, at: int) -> Iterator[Item]:
    marks = chart.question.marks[at]
    yield from small_words(chart.question, at)
    yield from values(marks)
    yield from ((1, Piece(CLASS, at, mark.end, lead=(mark,))) for mark in marks.get("times", ()))
    yield from ((1, piece) for piece in bounds(chart, at))
    yield from ((1, piece) for piece in repeats(chart.question, at))
    yield from nouns(marks, chart.question)
    yield from verbs(marks, chart.question)
    yield from adjectives(marks)
    yield from periods(marks, chart.question)
    if (
        chart.question.tokens[at].word in chart.question.language.sets["numbering"]
        and "quantity" in chart.question.marks[at + 1]
    ):
        yield 2, Mark("empty", at, at + 1)
    yield from ((1, mark) for mark in marks.get("quantity", ()) if 0 < (mark.value.whole or 0) <= LARGEST_TOP)


def small_words(question: Question, at: int) -> Iterator[Item]:
    """Of the function words that end at one place, one will do, since they are only passed over."""
    marks, seen = question.marks[at], set()
    for mark in (mark for tag in SMALL for mark in marks.get(tag, ()) if may_stand(mark, question)):
        if mark.tag in PASSING and mark.end in seen:
            continue
        seen.update([mark.end] * (mark.tag in PASSING))
        could_total = mark.tag in ("filler", "opener") and over(marks, mark, "aggregate", "afterthought")
        yield 1 + (mark.tag in DEARER or bool(could_total)), mark


def values(marks: Marks) -> Iterator[Item]:
    for mark in marks.get("name", ()):
        yield 1 + mark.value.plain, Piece(VALUE, mark.start, mark.end, Phrase(mark.start, mark))
    for mark in marks.get("spelling", ()):
        phrase = Phrase(mark.start, nouns=mark.value.column, tests=(Test(mark.value.test, NOTHING, (mark,)),))
        yield 1, Piece(COLUMN if mark.value.column else LIMIT, mark.start, mark.end, phrase)


def nouns(marks: Marks, question: Question) -> Iterator[Item]:
    for mark in marks.get("noun", ()):
        if mark.value.classes and not any(is_plural_of(other, mark) for other in over(marks, mark, "noun")):
            yield 1, Piece(CLASS, mark.start, mark.end, Phrase(mark.start, nouns=(mark,)))
    for mark in marks.get("column", ()):
        piece = column(mark)
        if mark.value.polarity:  # "stayed", where a column says who left
            piece = piece.led(Mark("not", mark.start, mark.start))
        numbered = "quantity" in question.marks[mark.end] and mark.value.form != "plural"  # "episode 4"
        flag = any(noun.value.flag for noun in over(marks, mark, "noun"))
        if not is_rate_of_flag(mark, question):
            yield 1 + (1 if numbered or flag else 3) * bool(mark.value.classes), piece
        for degree in marks.get("superlative", ()):  # "the highest temperature", where a column is `max_temp`
            yield 2, piece.led(degree)


def periods(marks: Marks, question: Question) -> Iterator[Item]:
    """Monthly revenue is revenue by month. Its average, or its highest, would be a figure of such figures."""
    for mark in marks.get("period", ()):
        further = question.all("superlative", "most", "compare", "comparative", "per", "each")
        averaged = any(each.value in ("average", "median") for each in question.all("aggregate", "afterthought"))
        if not (further or averaged):
            yield 2, column(replace(mark, tag="column")).led(Mark("each", mark.start, mark.start))


def is_plural_of(plural: Mark, noun: Mark) -> bool:
    return plural.value.form == "plural" != noun.value.form and set(plural.value.classes) >= set(noun.value.classes)


def column(mark: Mark) -> Piece:
    return Piece(COLUMN, mark.start, mark.end, Phrase(mark.start, nouns=(mark,)))


def verbs(marks: Marks, question: Question) -> Iterator[Item]:
    for mark in marks.get("verb", ()):
        if mark.value.entries and not is_noun_here(mark, question):
            yield 1 + 2 * bool(over(marks, mark, "deed")), column(mark)
    for mark in marks.get("deed", ()):
        if any(each.tag == "most" for each in question.ending(mark.start)) or question.all("times"):  # "most rented"
            yield 1, Piece(CLASS, mark.start, mark.end, Phrase(mark.start, nouns=(replace(mark, tag="noun"),)))


def is_noun_here(verb: Mark, question: Question) -> bool:
    """It names a column or a table, or is counted, or lacks the preposition that it would need as a verb."""
    marks, following = question.marks[verb.start], question.marks[verb.end]
    before = {each.tag for each in question.ending(verb.start)}
    if over(marks, verb, "in_time") and "column" in following:  # "the last response"
        return True
    if "most_common" in before and not verb.value.form and over(marks, verb, "noun"):
        return True
    uninflected = verb.value.form in ("", "plural") or not before.isdisjoint(("aggregate", "superlative"))
    if uninflected and any(map(names_something, over(marks, verb, "column"))):
        return True
    counted = before & {"how_many", "aggregate", "quantity", "most", "the"}
    placed = {mark.value for mark in following.get("prep", ())} & verb.value.slots or {"compare", "compare_time"} & {
        *following
    }
    adrift = (
        not placed and over(marks, verb, "noun") and all(each.form.slots[0] == SUBJECT for each in verb.value.entries)
    )
    return verb.value.form == "plural" and bool(counted or adrift)


def adjectives(marks: Marks) -> Iterator[Item]:
    for mark in marks.get("adjective", ()):
        degree = {"superlative": "most", "comparative": "comparative"}.get(mark.value.form)
        if mark.value.entries:
            yield 1, column(mark).led(*[Mark(degree, mark.start, mark.start, "high")] if degree else ())
        if degree and mark.value.polarity and not over(marks, mark, "most_common"):
            way = "high" if mark.value.polarity == "more" else "low"
            yield 2, Mark("superlative" if degree == "most" else degree, mark.start, mark.end, way)


def repeats(question: Question, at: int) -> Iterator[Piece]:
    """More than once; exactly twice."""
    exact = question.tokens[at].word in question.language.sets["exact"]
    for limit in (*question.marks[at].get("compare", ()), *[Mark("compare", at, at + 1, "=")] * exact):
        for word in question.marks[limit.end].get("repeats", ()):
            number = Phrase(word.start, replace(word, tag="quantity", value=Quantity(word.value)))
            phrase = Phrase(at, tests=(Test(limit.value, number, (limit,)),))
            yield Piece(CLASS, at, word.end, phrase, (Mark("times", word.end, word.end),))


def bounds(chart: Chart, at: int) -> Iterator[Piece]:
    """over 5; 1999; before May; above average; negative."""
    marks = chart.question.marks[at]

    def bound(mark: Mark, end: int, other: Phrase) -> Piece:
        return Piece(LIMIT, at, end, Phrase(at, tests=(Test(mark.value, other, (mark,)),)))

    if not marks.keys().isdisjoint(("compare", "quantity", "between", "prep")):
        yield from (Piece(LIMIT, at, end, phrase) for end, phrase in limits(chart, at))
    yield from (Piece(LIMIT, at, mark.end, Phrase(at, mark)) for mark in marks.get("quantity", ()))
    for mark in marks.get("compare_time", ()):
        ends = quantity(chart, mark.end)  # "by 2017 arrivals" is no deadline
        yield from (
            bound(mark, end, other)
            for end, other in ends
            if not (over(marks, mark, "per") and chart.begins(end, "column", "noun"))
        )
    for mark in marks.get("compare", ()):
        means = (each for start in chart.past(mark.end, "the") for each in chart.at(start, "aggregate"))
        yield from (bound(mark, k.end, Phrase(k.start, words=(k,))) for k in means if k.value in ("average", "median"))
    for mark in marks.get("top", ()):  # ranked in the top 10
        places = (Phrase(each.start, each) for each in chart.at(mark.end, "quantity") if each.value.whole)
        yield from (
            bound(replace(mark, value="<="), each.head + 1, each) for each in places if chart.question.all("column")
        )
    for mark in marks.get("age_band", ()):
        edges = ((op, Quantity(str(int(mark.value) + more), unit="year")) for op, more in ((">=", 0), ("<", 10)))
        tests = (Test(op, Phrase(at, Mark("quantity", at, mark.end, years)), (mark,)) for op, years in edges)
        yield Piece(LIMIT, at, mark.end, Phrase(at, tests=tuple(tests)))
    for mark in (each for each in marks.get("sign", ()) if not over(marks, each, "name")):
        yield bound(mark, mark.end, Phrase(at, Mark("quantity", at, mark.end, Quantity("0"))))
