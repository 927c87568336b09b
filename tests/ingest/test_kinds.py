import random
from datetime import datetime, timedelta
from decimal import Decimal as D

import pytest

from veridic.errors import BadInput
from veridic.facts import dates


@pytest.fixture
def column(table):
    return lambda cells, **options: table("n;x\n" + "".join(f"r;{cell}\n" for cell in cells), **options)


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1,234.50", "(2)", "3-", "−4", "NA", "-"], [D("1234.5"), -2, -3, -4, None, None], ""),
        (["1.234", "2,5", "1\u00a0000"], [1234, D("2.5"), 1000], ""),
        (["1,234", "0,125"], [D("1.234"), D("0.125")], ""),
        (["1,234", "1,23,456"], [1234, 123456], ""),
        (["1e-30", "2.5E+30"], [D("1e-30"), D("2.5e30")], ""),
        (["0", "1", "#DIV/0!"], [0, 1, None], ""),
        (["a\u00a0b", " a b "], ["a b", "a b"], ""),
        (["５２０．５０", "－３", "7"], [D("520.5"), -3, 7], ""),
        (["12%", "0", "7.5 %"], [12, 0, D("7.5")], "%"),
        (["€5", "6 EUR", "7"], [5, 6, 7], "EUR"),
        (["-$5", "$(6)"], [-5, -6], "$"),
        (["Y", "no", ""], [True, False, None], ""),
        (["NA", "NO", "NULL"], ["NA", "NO", None], ""),
        (["NA", "Na", "Null", "None"], [None, "Na", "Null", "None"], ""),
    ],
)
def test_values(column, shown, cells, values, unit):
    found = column(cells)
    assert (shown(found)["x"], found.columns[1].unit, found.notes) == (values, unit, ())


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["04.05.2019", "13.01.2020"], ["2019-05-04", "2020-01-13"]),
        (["4/5/2019", "1/13/2020 2:05 PM"], ["2019-04-05", "2020-01-13T14:05:00"]),
        (["4 May 2019", "Sept. 3rd, 2020", "May 1960", "1961"], ["2019-05-04", "2020-09-03", "1960-05", "1961"]),
        (["2019/5/4 00:00", "2020-01-01T00:30:00.5+0100"], ["2019-05-04", "2019-12-31T23:30:00.500000Z"]),
    ],
)
def test_dates(column, shown, cells, values):
    assert shown(column(cells))["x"] == [("date", value) for value in values]


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        (["0171", "12"], ""),
        (["12E3", "15"], "not a number"),
        (["+4712345678", "+4787654321"], ""),
        (["1" * 19, "2"], ""),
        (["N", "N"], ""),
        (["04.05.2019", "01.02.2020"], 'write "x" = "day-first" or "x" = "month-first" under [t.types]'),
        (["1.234", "5"], '"x" = "decimal-comma"'),
        (["13/01/2019", "01/13/2019"], "not a date"),
        (["13/01/19", "14/01/19"], "century"),
        (["2010-11", "2011-12"], "span of two years"),
        (["2019-02-29", "2019-02-28"], "not a date"),
        (["$5", "€6"], "units are not converted"),
        (["5%", "0.5"], "units are not converted"),
        (["1", "2", "lots"], 't.csv:4: "lots"'),
    ],
)
def test_what_stays_text(column, shown, cells, note):
    found = column(cells)
    assert shown(found)["x"] == cells
    assert note in found.notes[0] if note else not found.notes


def test_another_column_settles_a_doubt(table, shown):
    found = table("a;b;c;d\n1.234;2,5;04.05.2019;13.05.2019\n")
    assert (shown(found)["a"], shown(found)["c"], len(found.notes)) == ([1234], [("date", "2019-05-04")], 2)


@pytest.mark.parametrize(
    ("forced", "cell", "value"),
    [
        ("text", "NA", "NA"),
        ("number", "0171", 171),
        ("date", "1960", ("date", "1960")),
        ("month-first", "4/5/19", ("date", "2019-04-05")),
        ("day-first", "4/5/2019", ("date", "2019-05-04")),
        ("decimal-comma", "1.234", 1234),
        ("decimal-point", "1.234", D("1.234")),
    ],
)
def test_forced_types(column, shown, forced, cell, value):
    found = column([cell], types={"x": forced})
    assert (shown(found)["x"], found.notes) == ([value], ())


def test_a_forced_type_must_fit(column):
    with pytest.raises(BadInput, match=r't\.csv:3: "lots" in "x"'):
        column(["1", "lots"], types={"t.x": "number"})
    with pytest.raises(BadInput, match="The types are"):
        column(["1"], types={"x": "money"})


@pytest.mark.parametrize("seed", range(5))
def test_random_numbers_and_dates_are_exact(column, shown, seed):
    rng = random.Random(seed)
    numbers = [D("0.5"), *(D(rng.randint(-(10**12), 10**12)).scaleb(-rng.randrange(12)) for _ in range(600))]
    for marks in (",.", ".,", " ,", "'."):
        assert shown(column([f"{n:,f}".translate(str.maketrans(",.", marks)) for n in numbers]))["x"] == numbers
    moments = [datetime(1600, 1, 1) + timedelta(seconds=rng.randrange(2 * 10**10)) for _ in range(600)]
    for form in ("%Y-%m-%d %H:%M:%S", "%d.%m.%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p"):
        found = column([moment.strftime(form) for moment in moments])
        assert found.columns[1].data.tolist() == list(map(dates.encode, moments))


def test_a_long_repetitive_column(column):
    found = column(["1.5", "", "2"] * 7000).columns[1]
    assert (found.data[-3:].tolist(), found.present[-3:].tolist(), found.scales) == (
        [15, 0, 20],
        [True, False, True],
        1,
    )
    assert column(["1", "2"] * 11000 + ["lots"]).notes[0].startswith('t.csv:22002: "lots"')


def test_thousands_in_a_file_with_commas_between_its_cells_need_no_note(table, shown):
    found = table('name,n\nA,"1,470"\nB,12\n')
    assert (shown(found)["n"], found.notes) == ([1470, 12], ())


@pytest.mark.parametrize("last", ["code 7", " code 7 ", "code 7x", f"{'x' * 70}b", "Zoë", "NULL"])
def test_a_long_column_that_hardly_repeats(table, last):
    cells = [*(f"code {n}" for n in range(25_000)), f"{'x' * 70}a", last]
    (found,) = table("\n".join(["code", *cells])).columns
    texts = found.texts.to_pylist()
    assert sorted(texts) == sorted({cell.strip() for cell in cells} - {"NULL"})
    assert [texts[at] for at in found.data[:-1]] == cells[:-1]
    assert not found.present[-1] if last == "NULL" else texts[found.data[-1]] == last.strip()


def test_a_spreadsheets_day_counts_are_dates_only_when_asked(table, shown):
    content = "name,hired,salary\nA,43609,43609\nB,43833,50000\n"
    (note,) = table(content).notes
    assert '"hired" = "date"' in note
    assert shown(table(content, types={"hired": "date"}))["hired"] == [("date", "2019-05-24"), ("date", "2020-01-03")]


def test_a_column_is_read_alike_in_blocks(table, shown, monkeypatch):
    content = "n,day\n" + "".join(f"{n * 37 / 4 - 50},2019-{n % 12 + 1}-{n + 1}\n" for n in range(25))
    expected = shown(table(content))
    monkeypatch.setattr("veridic.ingest.strings.BLOCK", 4)
    assert shown(table(content)) == expected
