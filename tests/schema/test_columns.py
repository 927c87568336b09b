"""A column's type, unit and meaning, from its header and all of its cells."""

import pytest


def column(header, *cells):
    names = ("Alder", "Birch", "Cedar", "Damson")
    return "\n".join([f"name,{header}", *(f"{name},{cell}" for name, cell in zip(names, cells, strict=False))])


@pytest.mark.parametrize(
    ("header", "cells", "kind", "first"),
    [
        ("postcode", ("0171", "5003", "9008"), "text", "0171"),
        ("postcode", ("5003", "9008", "0171"), "text", "5003"),
        ("start date", ("04.05.2019", "13.05.2019"), "date", "2019-05-04"),
        ("start date", ("04/05/2019", "05/13/2019"), "date", "2019-04-05"),
        ("price", ("12", "NA", "NULL", ""), "number", "12"),
        ("country", ("NA", "NO", "SE", "ZA"), "text", "NA"),
    ],
)
def test_a_type_is_decided_over_the_whole_column(load, header, cells, kind, first):
    loaded = load(sites=column(header, *cells))
    assert loaded.columns[header].kind == kind
    assert loaded.ask(f"What is the {header} of Alder?") == [first]


@pytest.mark.parametrize("missing", ["NA", "NULL", ""])
def test_a_missing_cell_is_no_value(load, missing):
    loaded = load(sites=column("price,city", "10,Oslo", f"{missing},{missing}", "20,Bergen", "30,Oslo"))
    assert loaded.ask("What is the price of Birch?") == "no_such_fact"
    assert loaded.ask("What is the city of Birch?") == "no_such_fact"
    assert loaded.ask("What is the average price?") == ["20"]


def test_day_and_month_are_not_guessed(load):
    loaded = load(sites=column("start date", "04.05.2019", "06.07.2019"))
    assert loaded.columns["start date"].kind == "text"
    assert any("start date" in note and "day" in note for note in loaded.tables["sites"].notes)
    assert loaded.store.ask("Which sites have a start date in May 2019?").status == "refused"


@pytest.mark.parametrize(
    ("header", "unit", "question", "answer"),
    [
        ("commute_miles", "mile", "What is Alder's commute in km?", "4828.032"),
        ("Milliseconds", "ms", "How many seconds long is Alder?", "3"),
        ("Area (km²)", "km^2", "What is the area of Alder in hectares?", "300000"),
        ("WeightKg", "kg", "What is the weight of Alder in grams?", "3000000"),
        ("height [cm]", "cm", "What is the height of Alder in metres?", "30"),
    ],
)
def test_a_unit_in_a_header_converts_exactly(load, header, unit, question, answer):
    loaded = load(items=column(header, "3000", "12"))
    assert loaded.columns[header].unit == unit
    assert loaded.ask(question) == [answer]


@pytest.mark.parametrize("header", ["price_per_kg", "check_in", "room"])
def test_a_word_that_only_looks_like_a_unit_gives_none(load, header):
    assert load(items=column(header, "3", "12")).columns[header].unit == ""


def test_currencies_are_never_converted(load):
    loaded = load(products=column("price_usd", "30", "12"))
    assert loaded.ask("Which products cost more than $20?") == ["Alder"]
    assert loaded.ask("Which products cost more than €20?") == "type_mismatch"
    assert loaded.ask("What is the price of Alder in euros?") == "type_mismatch"


@pytest.mark.parametrize(("header", "kind"), [("is_active", "boolean"), ("cancelled", "boolean"), ("goals", "number")])
def test_the_header_says_whether_ones_and_zeros_are_a_flag(load, header, kind):
    assert load(items=column(header, "1", "0", "1")).columns[header].kind == kind


def test_a_year_a_month_and_a_day_make_a_date(load):
    loaded = load(trips=column("year,month,day", "2024,2,28", "2024,2,29", "2024,3,1"))
    assert loaded.ask("Which trips were after 28 February 2024?") == ["Birch", "Cedar"]


@pytest.mark.parametrize(
    ("header", "cells", "question", "answer"),
    [
        ("Qty", ("4", "9"), "What is the total quantity?", "13"),
        ("Mfr.", ("Orion", "Orion", "Vega"), "Who is the manufacturer of Cedar?", "Vega"),
        ("Dept", ("Tools", "Tools", "Paint"), "Which department is Cedar in?", "Paint"),
        ("DOB", ("1990-01-02", "1985-03-04"), "When was Birch born?", "1985-03-04"),
    ],
)
def test_an_abbreviated_header_is_written_out(load, header, cells, question, answer):
    assert load(items=column(header, *cells)).ask(question) == [answer]
