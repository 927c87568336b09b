"""Answers depend on what tables say, and not on how they are laid out. Each is also worked out here, from the rows."""

import csv
from collections import Counter
from random import Random

import pytest

from veridic import Veridic

NAMES = [f"{first} {last}" for first in ("Ana", "Bo", "Cy", "Di") for last in ("Berg", "Dunn", "Holm", "Voss")]
DEPARTMENTS = ("Research", "Workshop", "Legal", "Design")
STYLES = {
    "snake_case": lambda header: header.replace(" ", "_"),
    "CamelCase": lambda header: header.title().replace(" ", ""),
    "Title Case": str.title,
    "UPPER": lambda header: header.upper().replace(" ", "_"),
}


def firm(random):
    cities = ["Oslo", "Oslo", "Bergen", random.choice(["Oslo", "Leeds"])]
    departments = [
        {"department id": at, "department name": name, "department city": city, "department budget": budget}
        for at, (name, city, budget) in enumerate(zip(DEPARTMENTS, cities, random.sample(range(9), 4), strict=True), 1)
    ]
    employees = [
        {
            "employee id": at,
            "name": name,
            "job title": "Welder" if at < 3 else random.choice(["Welder", "Engineer", "Analyst"]),
            "salary": random.randrange(4, 9) * 10_000,
            "hire date": f"{random.randrange(2018, 2023)}-{random.choice(['01-01', '06-15', '12-31'])}",
            "weight kg": random.randrange(55, 95),
            "department id": at if at <= len(departments) else random.randint(1, len(departments)),
        }
        for at, name in enumerate(random.sample(NAMES, len(NAMES)), 1)
    ]
    return {"employees": employees, "departments": departments}


def joined(tables):
    return {"employees": [row | tables["departments"][row["department id"] - 1] for row in tables["employees"]]}


def shuffled_rows(tables, random):
    return {name: random.sample(rows, len(rows)) for name, rows in tables.items()}


def shuffled_columns(tables, random):
    orders = {name: random.sample(list(rows[0]), len(rows[0])) for name, rows in tables.items()}
    return {name: [{header: row[header] for header in orders[name]} for row in rows] for name, rows in tables.items()}


def expected(tables):
    rows = joined(tables)["employees"]
    one, top = rows[0], max(row["salary"] for row in rows)
    sizes = Counter(row["department name"] for row in rows)

    def names(test):
        return [row["name"] for row in rows if test(row)]

    return {
        "How many employees are there?": [len(rows)],
        "How many departments are there?": [len(sizes)],
        "How many welders are there?": [len(names(lambda row: row["job title"] == "Welder"))],
        f"When was {one['name']} hired?": [one["hire date"]],
        f"What is {one['name']}'s weight in grams?": [one["weight kg"] * 1000],
        f"Which department is {one['name']} in?": [one["department name"]],
        f"Which city is {one['name']}'s department in?": [one["department city"]],
        "Who has the highest salary?": names(lambda row: row["salary"] == top),
        "Which employees earn at least 60000?": names(lambda row: row["salary"] >= 60_000),
        "Who was hired before 2021?": names(lambda row: row["hire date"] < "2021"),
        "Which employees are not in Legal?": names(lambda row: row["department name"] != "Legal"),
        "What is the total salary in Research?": [sum(r["salary"] for r in rows if r["department name"] == "Research")],
        "What is the total budget of departments?": [sum(row["department budget"] for row in tables["departments"])],
        "Which departments are in Oslo?": {row["department name"] for row in rows if row["department city"] == "Oslo"},
        "Which department has the most employees?": [name for name in sizes if sizes[name] == max(sizes.values())],
        "How many employees are in each department?": [f"{name} | {size}" for name, size in sizes.items()],
    }


@pytest.fixture(params=range(3))
def random(request):
    return Random(request.param)


@pytest.fixture
def check(tmp_path, random):
    def checked(rearranged, style=str):
        tables = firm(random)
        for name, rows in rearranged(tables).items():
            with (tmp_path / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([map(style, rows[0]), *(row.values() for row in rows)])
        wanted = {question: sorted(map(str, answers)) for question, answers in expected(tables).items()}
        with Veridic.open() as store:
            store.add(tmp_path)
            assert {reply.question: sorted(reply.answers) or reply.text for reply in store.ask_many(wanted)} == wanted

    return checked


def test_the_order_of_rows_makes_no_difference(check, random):
    check(lambda tables: shuffled_rows(tables, random))


def test_the_order_of_columns_makes_no_difference(check, random):
    check(lambda tables: shuffled_columns(tables, random))


@pytest.mark.parametrize("style", STYLES)
def test_the_style_of_headers_makes_no_difference(check, style):
    check(dict, STYLES[style])


@pytest.mark.parametrize("style", STYLES)
def test_joining_linked_tables_makes_no_difference(check, random, style):
    check(lambda tables: shuffled_rows(shuffled_columns(joined(tables), random), random), STYLES[style])
