"""Times that are counted from today: "last year", "the past 30 days". A program holds the dates, and so replays."""

from datetime import date, timedelta

from veridic.language.marking.quantities import Quantity
from veridic.language.marks import Mark, Question

DAYS = {"day": 1, "week": 7}
MONTHS = {"month": 1, "year": 12}
LONGEST = 1000


def mark_times(question: Question) -> None:
    """Nothing else may be made of the words, or "last year" would be the latest row."""
    found = [
        (mark.start, mark.end, period(mark.value)) for mark in question.all("from_today") if is_adverb(mark, question)
    ]
    for mark in question.all("recent"):
        for amount in (
            each for each in question.marks[mark.end].get("quantity", ()) if each.value.unit in DAYS | MONTHS
        ):
            found.append((mark.start, amount.end, up_to_today(amount.value)))
    named = {at for mark in question.all("name", "noun") if is_whole_name(mark) for at in range(mark.start, mark.end)}
    for start, end, quantity in sorted(found, key=lambda each: each[0] - each[1]):
        if start not in named:
            named.update(range(start, end))
            question.marks[start:end] = [{} for _ in range(start, end)]
            if quantity:
                question.add_known(Mark("quantity", start, end, quantity))
            else:
                question.known.difference_update(range(start, end))


def is_whole_name(mark: Mark) -> bool:
    """A stored name, or a header: `sales_last_year`."""
    return not mark.value.plain if mark.tag == "name" else mark.end - mark.start > 1 and mark.value.names_relation


def is_adverb(mark: Mark, question: Question) -> bool:
    """ "His last year" and "the last year" are not the one before this."""
    return not any(each.tag in ("the", "poss") for each in question.ending(mark.start))


def months_before(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    return date(year, month + 1, 1)


def period(meaning: str) -> Quantity | None:
    unit, _, back = meaning.partition(" ")
    if not back:
        return None
    today = date.today()
    start = today - timedelta(int(back)) if unit == "day" else months_before(today, int(back) * MONTHS[unit])
    text = start.isoformat()[: {"year": 4, "month": 7, "day": 10}[unit]]
    return Quantity(text * (unit == "year"), text, from_today=True)


def up_to_today(amount: Quantity) -> Quantity | None:
    """The stretch of that length that ends with today."""
    if not amount.number.isdigit() or not 0 < (count := int(amount.number)) <= LONGEST:
        return None
    today = date.today()
    first = months_before(today, count * MONTHS.get(amount.unit, 0))
    start = today - timedelta(count * DAYS[amount.unit] - 1) if amount.unit in DAYS else first + timedelta(today.day)
    return Quantity(date=start.isoformat(), until=today.isoformat(), from_today=True)
