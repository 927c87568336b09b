"""Which of an entity's statements of one property hold today. A rule gives None where that cannot be told."""

from collections.abc import Callable

from msgspec import Struct

from veridic.facts.values import Kind
from veridic.sources.common import Listing
from veridic.sources.languages import in_one_language
from veridic.sources.wikidata.entities import Entity, Statement
from veridic.sources.wikidata.terms import terms
from veridic.sources.wikidata.times import Day, Time, time_in
from veridic.sources.wikidata.values import Value, value_in

Statements = dict[int, Statement]
"""By their numbers."""


class Asked(Struct, frozen=True):
    entity: Entity
    listing: Listing
    today: Day

    @property
    def is_measure(self) -> bool:
        """Each value is a rival for the one answer, and not a member of a list."""
        return self.listing.property.single or self.listing.property.kind is Kind.NUMBER


def values_held(entity: Entity, listing: Listing, today: Day) -> dict[int, Value] | None:
    """Every one by its statement's number, or None where there may be more than can be said."""
    asked, statements = Asked(entity, listing, today), best_ranked(entity.statements(listing.id))
    for rule in RULES:
        if (kept := rule(statements, asked)) is None:
            return None
        statements = kept
    values = {}
    for number, statement in statements.items():
        if (value := value_in(statement.mainsnak, listing.property.kind)) is None:
            return None
        values[number] = value
    if listing.property.kind is Kind.DATE:
        return finest(values)
    wanted = in_one_language(values.items(), lambda each: each[1].language)
    return None if wanted is None else dict(wanted)


def best_ranked(statements: Statements) -> Statements:
    rank = "preferred" if any(each.rank == "preferred" for each in statements.values()) else "normal"
    return {number: each for number, each in statements.items() if each.rank == rank}


def of_the_whole(statements: Statements, asked: Asked) -> Statements | None:
    """The area of the land is not the area. But one who wrote a part is among the authors, or may be."""
    whole = {number: each for number, each in statements.items() if not has_any(each, terms().narrowing)}
    return whole if len(whole) == len(statements) or (whole and asked.is_measure) else None


def current(statements: Statements, asked: Asked) -> Statements | None:
    """Nothing of a subject that is over is current, so all that it ever had answers for it."""
    if asked.listing.lasting or is_over(asked.entity, asked.today):
        return statements
    holding = {number: holds(each, asked.today) for number, each in statements.items()}
    return None if None in holding.values() else {number: statements[number] for number in holding if holding[number]}


def latest(statements: Statements, asked: Asked) -> Statements | None:
    """Of a series, such as censuses, the last that is not a forecast."""
    moments = {number: each.qualified(terms().moment) for number, each in statements.items()}
    if asked.listing.lasting or not any(moments.values()):
        return statements
    times = {number: time for number, snaks in moments.items() if len(snaks) == 1 and (time := time_in(snaks[0]))}
    past = {number: time for number, time in times.items() if time.first <= asked.today}
    newest = max((time.first for time in past.values()), default=asked.today)
    stale = {number for number, time in past.items() if time.last < newest}
    rest = statements.keys() - times.keys()
    if asked.is_measure and rest and len(statements) > 1:  # one with no date may be the newest
        return None
    if stale and not asked.is_measure:  # a newer member of a list may have joined the older, or replaced it
        return None
    return {number: each for number, each in statements.items() if number in rest or number in past.keys() - stale}


def undoubted(statements: Statements, asked: Asked) -> Statements | None:
    return None if any(has_any(each, terms().doubting) for each in statements.values()) else statements


def valued(statements: Statements, asked: Asked) -> Statements | None:
    """That there is no value, beside a value, is a contradiction, unless each had its own time."""
    kept = {number: each for number, each in statements.items() if each.mainsnak.snaktype != "novalue"}
    flat = [each for number, each in statements.items() if number not in kept and not each.qualifiers]
    return None if kept and flat else kept


RULES: tuple[Callable[[Statements, Asked], Statements | None], ...] = (current, of_the_whole, latest, undoubted, valued)


def has_any(statement: Statement, qualifiers: frozenset[str]) -> bool:
    return any(statement.qualified(each) for each in qualifiers.intersection(statement.qualifiers))


def holds(statement: Statement, today: Day) -> bool | None:
    starts, ends = (list(map(time_in, statement.qualified(each))) for each in (terms().start, terms().end))
    if len(starts) > 1 or len(ends) > 1:  # several spells, which nothing pairs
        return False if len(starts) <= len(ends) and all(is_past(end, today) for end in ends) else None
    if starts and starts[0] and starts[0].first > today:
        return False
    if not ends:
        return not has_any(statement, terms().ended)
    return False if is_past(ends[0], today) else True if ends[0] and ends[0].first > today else None


def is_past(time: Time | None, today: Day) -> bool:
    """An end at an unknown time has come."""
    return time is None or time.last <= today


def is_over(entity: Entity, today: Day) -> bool:
    return any(
        each.mainsnak.snaktype != "novalue"
        and not has_any(each, terms().narrowing)
        and is_past(time_in(each.mainsnak), today)
        for ending in terms().endings
        for each in best_ranked(entity.statements(ending)).values()
    )


def finest(dates: dict[int, Value]) -> dict[int, Value]:
    """A year beside a day in it adds nothing."""
    coarser = {each.text[:length] for each in dates.values() for length in (4, 7) if length < len(each.text)}
    return {number: each for number, each in dates.items() if each.text not in coarser}
