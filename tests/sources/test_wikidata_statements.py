"""Which statements are spoken, and how. No values at all is what an incomplete list gives."""

from datetime import date

import pytest

from veridic.sources.claims import Item
from veridic.sources.common import listings
from veridic.sources.wikidata import Wikidata
from veridic.sources.wikidata.terms import terms
from veridic.vm.units import conversion, registry
from wikidata_mock import JULIAN, NO_VALUE, UNKNOWN, amount, entity, place, statement, text, time

A, B, UNLABELLED, DELETED = "Q101", "Q102", "Q103", "Q104"
PAST, FUTURE, THIS_YEAR = time("1990"), time("9000"), time(str(date.today().year))


@pytest.fixture
def spoken(wikidata, deadline):
    def values(label, statements, **others):
        wikidata.add(entity(A, "A"), entity(B, "B", language="mul"), entity(UNLABELLED, "C", language="de"))
        wikidata.add(entity("Q105", "square kilometre"), entity("Q106", "furlong"))
        wikidata.add(entity("Q100", "Subject", **{listings()[label].id: statements}, **others))
        claims = Wikidata(wikidata.url).claims([Item("<http://www.wikidata.org/entity/Q100>", "")], [label], deadline)
        return [f"{getattr(each.object, 'name', each.object)} {each.unit}".strip() for each in claims]

    return values


@pytest.mark.parametrize(
    ("statements", "values"),
    [
        ([A, B, A], ["A", "B"]),
        ([A, statement(B, "preferred")], ["B"]),
        ([A, statement(B, "deprecated")], ["A"]),
        ([statement(A, "deprecated")], []),
        ([A, UNKNOWN], []),
        ([statement(A, "preferred"), UNKNOWN], ["A"]),
        ([A, statement(UNKNOWN, P582=PAST)], ["A"]),
        ([A, statement(NO_VALUE, "preferred")], []),
        ([A, NO_VALUE], []),
        ([A, UNLABELLED], []),
        ([A, DELETED], []),
        ([A, text("B")], []),
        ([statement(A, P582=PAST), statement(B, P580=PAST)], ["B"]),
        ([statement(A, "preferred", P582=PAST), B], []),
        ([statement(A, P582=UNKNOWN), statement(B, P582=NO_VALUE)], ["B"]),
        ([statement(A, P582=time("-0044")), statement(B, P582=time("1800", 7))], []),
        ([statement(A, P1534=B), B], ["B"]),
        ([statement(A, P582=FUTURE), statement(B, P580=FUTURE)], ["A"]),
        ([statement(A, P582=time(str(date.today().year), 8)), B], []),
        ([statement(A, P585=PAST), B], ["A", "B"]),
        ([statement(A, P585=PAST), statement(B, P585=THIS_YEAR)], []),
        ([A, statement(B, P518=A)], []),
        ([A, statement(B, P1310=A)], []),
        ([statement(A, P2868=B)], ["A"]),
    ],
)
def test_lists_of_things(spoken, statements, values):
    assert spoken("employer", statements) == values


def test_what_is_past_by_its_nature_is_given_whole(spoken):
    both = [statement(A, P582=PAST, P585=PAST), statement(B, P585=THIS_YEAR)]
    assert spoken("award received", both) == spoken("educated at", both) == ["A", "B"]
    spouses = [statement(A, P582=PAST), B]
    for death in time("2001"), UNKNOWN:
        assert spoken("spouse", spouses, P570=death) == ["A", "B"]
    for death in NO_VALUE, FUTURE, statement(PAST, "deprecated"):
        assert spoken("spouse", spouses, P570=death) == ["B"]


@pytest.mark.parametrize(
    ("statements", "values"),
    [
        (amount("-0.50"), ["-0.5"]),
        (amount("123456789012345678901234567890100", "Q199"), ["123456789012345678901234567890100"]),
        (amount(3, "Q712226"), ["3 km^2"]),
        (amount(3, "Q105"), ["3 km^2"]),
        (amount(3, "Q106"), ["3 furlong"]),
        (amount(3, UNLABELLED), []),
        (amount("NaN"), []),
        ([statement(amount(n), P585=time(str(n))) for n in (2001, 2011, 1991, 9000)], ["2011"]),
        ([statement(amount(1), P585=time("2011")), statement(amount(2), P585=time("2011-05"))], ["1", "2"]),
        ([statement(amount(1), P585=PAST), amount(2)], []),
        ([statement(amount(1), P518=A), amount(2)], ["2"]),
        ([statement(amount(1), P518=A)], []),
    ],
)
def test_numbers(spoken, statements, values):
    assert spoken("area", statements) == values


@pytest.mark.parametrize(
    ("statements", "values"),
    [
        (time("1952-03-11"), ["1952-03-11"]),
        (time("00000001952-03-11"), ["1952-03-11"]),
        (time("1952-03-01", 10), ["1952-03"]),
        (time("0952-01-01", 9), ["0952"]),
        (time("1952", 11), ["1952"]),
        ([time("1952"), time("1952-03-11"), time("1953")], ["1952-03-11", "1953"]),
        (time("1950", 8), []),
        (time("1900", 7), []),
        (time("-0044-03-15"), []),
        (time("1951-02-30"), []),
        (time("1952-03-11", calendar="Q7"), []),
        (statement(time("1952"), P1480=A), []),
        (time("1582-10-05", calendar=JULIAN), ["1582-10-15"]),
        (time("1642-12-25", calendar=JULIAN), ["1643-01-04"]),
        (time("1700-02-29", calendar=JULIAN), ["1700-03-11"]),
        (time("1917-10-25", calendar=JULIAN), ["1917-11-07"]),
        (time("1564-04", calendar=JULIAN), ["1564"]),
    ],
)
def test_dates(spoken, statements, values):
    assert spoken("date of birth", statements) == values


@pytest.mark.parametrize(
    ("statements", "values"),
    [
        ([text("Nord", "de"), text("North", "en")], ["North"]),
        (text("Nord", "de"), ["Nord"]),
        ([text("Nord", "de"), text("Norte", "es")], []),
        (place(59.5, -0.00001), ["59.5, -0.00001"]),
        (place(59.5, 10, "Q405"), []),
    ],
)
def test_texts(spoken, statements, values):
    assert spoken("official name", statements) == values


def test_every_unit_but_money_is_one_that_programs_convert():
    for unit in terms().units.keys() - {"%", "international dollar"}:
        assert (len(unit) == 3 and unit.isupper()) or unit in registry()
    assert conversion("km^2", "hectare") == (100, 0)
