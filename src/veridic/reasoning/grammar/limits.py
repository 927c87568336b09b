"""Limits on an amount: more than 5; 5 or more; between 5 and 10."""

from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from veridic.language.marks import Mark
from veridic.reasoning.grammar.chart import Chart, Parses, rule
from veridic.reasoning.phrases import (
    Phrase,
    Test,
)


def quantity(chart: Chart, at: int) -> Iterator[tuple[int, Phrase]]:
    return (
        (mark.end, Phrase(mark.start, mark)) for start in chart.past(at, "the") for mark in chart.at(start, "quantity")
    )


@rule
def limits(chart: Chart, at: int) -> Parses:
    if not chart.has_quantities:
        return
    for mark in chart.at(at, "compare"):
        yield from (
            (end, Phrase(at, tests=(Test(mark.value, other, (mark,)),))) for end, other in quantity(chart, mark.end)
        )
    for middle, other in quantity(chart, at):
        yield from ((m.end, Phrase(at, tests=(Test(m.value, other, (m,)),))) for m in chart.at(middle, "or_so"))
        for second in (*chart.prep(middle, "to", "through"), *dash(chart, other, middle)):  # aged 18 to 25
            for end, high in quantity(chart, second.end):
                yield (
                    end,
                    Phrase(at, tests=(Test(">=", in_unit_of(other, high), (second,)), Test("<=", high, (second,)))),
                )
    for first in (*chart.at(at, "between"), *chart.prep(at, "from")):
        for middle, low in quantity(chart, first.end):
            for second in chart.at(middle, "and") if first.tag == "between" else chart.prep(middle, "to", "through"):
                for end, high in quantity(chart, second.end):
                    yield (
                        end,
                        Phrase(at, tests=(Test(">=", in_unit_of(low, high), (first,)), Test("<=", high, (second,)))),
                    )


def dash(chart: Chart, low: Phrase, at: int) -> list[Mark]:
    """The one in "aged 30-39". A score of 3-1, or the season 2019-20, is no range."""
    tokens = chart.question.tokens
    if not (at < len(tokens) and tokens[at].gap in ("-", "–") and low.name and low.name.value.whole is not None):
        return []
    rises = any(low.name.value.whole < Decimal(mark.value.number or 0) for mark in chart.at(at, "quantity"))
    named = any(mark.start < at < mark.end for mark in chart.question.all("name", "column", "quantity"))
    alone = all(each.gap.isspace() for each in tokens[at + 1 : at + 2]) and tokens[at - 1].gap.strip() == ""
    return [Mark("prep", at, at, "to")] * (rises and alone and not named)


def in_unit_of(low: Phrase, high: Phrase) -> Phrase:
    """In "between 3 and 4 kg" the unit is that of both, and so is the million in "between 3 and 4 million"."""
    assert low.name and high.name
    first, last = low.name.value, high.name.value
    if last.unit and not first.unit:
        first = replace(first, unit=last.unit, date="")
    if first.number and first.scale == 1 and 0 < Decimal(first.number) * last.scale < Decimal(last.number or 0):
        first = replace(first, number=f"{Decimal(first.number) * last.scale:f}")
    return replace(low, name=replace(low.name, value=first))
