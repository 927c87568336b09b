"""What is particular to tables: their things have types, and their cells are cited."""

from collections import Counter
from fractions import Fraction

import pytest

from veridic.facts.values import show_number
from veridic.vm.refusals import Refused


@pytest.fixture(scope="module")
def run(runner, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    staff = "".join(f"{n},Person {n},{'red' if n % 2 else 'blue'},{n * 10},{n // 21 + 1}\n" for n in range(1, 41))
    (folder / "staff.csv").write_text("staff_id,name,team,pay,office_id\n" + staff)
    (folder / "offices.csv").write_text("office_id,name,rent\n1,North,500\n2,South,700\n")
    (folder / "more.csv").write_text("subject,relation,object\nPerson 1,visited,North\nZed,visited,South\n")
    return runner(folder)


@pytest.mark.parametrize(
    "program",
    [
        'thing("North").pay',
        'all("staff").rent',
        'all("staff").^`staff.office_id`',
        'subjects("pay").union(all("offices"))',
        'all("staff").where(it.`staff.office_id` = thing("Person 2"))',
        'all("staff").by(it.`staff.office_id`).rows(it.pay)',
        'all("offices").except(thing("North").^visited).pay',
    ],
)
def test_things_of_different_tables_do_not_mix(run, program):
    with pytest.raises(Refused, match="things of offices") as refused:
        run(program)
    assert refused.value.reason == "type_mismatch"


@pytest.mark.parametrize(
    ("program", "answers"),
    [
        ('thing("Person 1").visited.rent', ["500"]),
        ('thing("Zed").union(thing("North")).rent', ["500"]),
        ('all("staff").intersect(subjects("visited")).pay', ["10"]),
    ],
)
def test_things_of_triples_fit_any_table(run, program, answers):
    assert run(program).answers == answers


def test_a_row_that_is_shown_by_its_code_is_called_by_it(runner, tmp_path):
    (tmp_path / "firm.csv").write_text("id,turnover\nF1,5\nF2,7\n")
    assert runner(tmp_path)('thing("F2").turnover').answers == ["7"]


def test_the_candidates_of_an_ask_may_be_of_different_tables(run):
    assert len(run('ask(thing("North"), thing("Person 1")).visited').candidates) == 2


@pytest.mark.parametrize(
    ("program", "count", "listed"),
    [
        ('all("staff").where(it.team = "red").pay.sum()', 40, {"team": 5, "pay": 5}),
        ('all("staff").where(it.`staff.office_id`.rent > 600).count()', 21, {"staff.office_id": 9, "rent": 1}),
        ('all("staff").count()', 40, {"is a": 10}),
        ('all("offices").count() + thing("Person 1").pay', 3, {"is a": 2, "pay": 1}),
    ],
)
def test_listed_facts_are_shared_among_relations_and_cells_stand_for_membership(run, program, count, listed):
    result = run(program)
    assert (result.fact_count, Counter(fact.relation for fact in result.facts(10))) == (count, listed)


@pytest.fixture(scope="module")
def long(runner, tmp_path_factory):
    """Groups of 1 to 380 rows, so many that the ways for long columns are taken. Some amounts are blank."""
    rows = [(f"g{size}", (n * 7919 + size) % 2001 - 1000) for size in range(1, 381) for n in range(size)]
    rows = [(group, None if cents % 9 == 0 else Fraction(cents, 100)) for group, cents in rows]
    path = tmp_path_factory.mktemp("long") / "sales.csv"
    path.write_text("tag,amount\n" + "".join(f"{g},{'' if a is None else float(a)}\n" for g, a in rows))
    groups = {}
    for group, amount in rows:
        groups.setdefault(group, []).extend([] if amount is None else [amount])
    return runner(path), groups


@pytest.mark.parametrize("program", ['all("sales").by(it.tag).rows(it, members', 'objects("tag").rows(it, it.^tag'])
@pytest.mark.parametrize(("op", "function"), [("sum", sum), ("average", lambda each: sum(each) / len(each))])
def test_aggregates_of_the_groups_of_a_long_table(long, program, op, function):
    run, groups = long
    expected = {group: show_number(function(amounts)) if amounts else "" for group, amounts in groups.items()}
    assert dict(run(f"{program}.amount.{op}())").rows) == expected


@pytest.mark.parametrize(("op", "sign"), [("top", -1), ("bottom", 1)])
def test_the_best_of_a_long_table_come_with_every_tie(long, op, sign):
    run, groups = long
    ranked = sorted((amount for amounts in groups.values() for amount in amounts), key=lambda amount: sign * amount)
    expected = [show_number(amount) for amount in ranked if sign * amount <= sign * ranked[99]]
    assert run(f'all("sales").{op}(100, it.amount).rows(it.amount)').answers == expected
