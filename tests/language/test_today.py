from datetime import date, timedelta

import pytest

from veridic import Veridic

TODAY = date.today()
AGES = [0, 1, 29, 30, 400, 800]
DAYS = [TODAY - timedelta(age) for age in AGES]


@pytest.fixture
def count(tmp_path):
    def counted(when, days=DAYS):
        (tmp_path / "orders.csv").write_text(
            "order_id,order_date\n" + "".join(f"{at},{day}\n" for at, day in enumerate(days, 1))
        )
        with Veridic.open() as store:
            store.add(tmp_path)
            reply = store.ask(f"How many orders were there {when}?")
        return reply.reason or int(reply.answers[0])

    return counted


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("today", 1),
        ("yesterday", 1),
        ("in the last 30 days", 3),
        ("in the past 2 years", 5),
        ("this year", sum(day.year == TODAY.year for day in DAYS)),
        ("last year", sum(day.year == TODAY.year - 1 for day in DAYS)),
        ("this month", sum(day.isoformat()[:7] == TODAY.isoformat()[:7] for day in DAYS)),
        ("last week", "unexplained_words"),
    ],
)
def test_a_time_is_counted_from_today(count, when, expected):
    assert count(when) == expected


def test_it_is_refused_where_the_facts_end_before_it(count):
    assert count("last year", [date(2001, 5, 1), date(2002, 5, 1)]) == "no_such_fact"
