"""The machine agrees with SQLite on seeded random programs over random data.

SQLite has no exact decimals, so numbers lie there as the text of fractions, with a collation and arithmetic of
their own. The joins, groups, ties and the logic of blanks are SQLite's.
"""

import csv
import operator
import sqlite3
import statistics
from contextlib import closing
from decimal import Decimal
from fractions import Fraction
from itertools import count
from random import Random

import pytest

from veridic.facts.values import show_number
from veridic.vm.refusals import Refused

NUMBERS = {"person": ["level", "pay", "debt"], "firm": ["turnover"]}
TEXTS = {"person": "team", "firm": "sector"}
LINKS = [("person", "firm_id", "firm"), ("person", "manager_id", "person")]
COLOURS = ["red", "green", "blue"]
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": lambda a, b: a / b if b else None}
AGGREGATES = {"sum": sum, "average": statistics.mean, "median": statistics.median, "min": min, "max": max}


def random_tables(random):
    def maybe(value):
        return value if random.random() < 0.85 else None

    def huge():
        return str(Decimal(random.choice([-1, 1, 1]) * random.randrange(9 * 10**17, 10**18)).scaleb(-2))

    firms = [{"id": f"F{n}", "sector": COLOURS[n % 3], "turnover": maybe(huge()) if n else huge()} for n in range(4)]
    people = [
        {
            "id": f"P{n}",
            "team": maybe(random.choice(COLOURS)),
            "level": maybe(str(random.randint(-2, 3))),
            "pay": maybe(random.choice(["0.1", "0.25", "-7.5", "12", "12.00", "1000.125"])),
            "debt": maybe(huge()),
            "hired": maybe(f"{random.randint(2019, 2021)}-0{random.randint(1, 2)}-15"),
            "firm_id": maybe(random.choice(firms)["id"]),
            "manager_id": maybe(f"P{random.randrange(5)}"),
        }
        for n in range(14)
    ]
    return {"person": people, "firm": firms}


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def as_triples(tables, folder):
    """In two files that overlap, since a fact that is stated twice is still one fact."""
    facts = [
        (row["id"], "type", name) if column == "id" else (row["id"], column, value)
        for name, rows in tables.items()
        for row in rows
        for column, value in row.items()
        if value is not None
    ]
    header = ("subject", "relation", "object")
    return [write(folder / "a.csv", [header, *facts[:70]]), write(folder / "b.csv", [header, *facts[50:]])]


def as_csv(rows, path):
    return write(path, [list(rows[0]), *(row.values() for row in rows)])


def as_tables(tables, folder):
    return [as_csv(rows, folder / f"{name}.csv") for name, rows in tables.items()]


def as_series(tables, folder):
    """One table in two files that overlap."""
    parts = {"person_1": tables["person"][:9], "person_2": tables["person"][7:], "firm": tables["firm"]}
    return as_tables(parts, folder)


def aggregate(function):
    class Aggregate(list):
        def step(self, value):
            self.extend([] if value is None else [Fraction(value)])

        def finalize(self):
            return str(function(self)) if self else None

    return Aggregate


def calculated(left, op, right):
    result = None if None in (left, right) else ARITHMETIC[op](Fraction(left), Fraction(right))
    return None if result is None else str(result)


def as_database(tables):
    database = sqlite3.connect(":memory:")
    database.create_collation("exact", lambda a, b: (Fraction(a) > Fraction(b)) - (Fraction(a) < Fraction(b)))
    database.create_function("calculated", 3, calculated, deterministic=True)
    for name, function in AGGREGATES.items():
        database.create_aggregate(f"exact_{name}", 1, aggregate(function))
    for name, rows in tables.items():
        database.execute(f"CREATE TABLE {name} ({', '.join(rows[0])})")
        for row in rows:
            cells = [str(Fraction(cell)) if cell and key in NUMBERS[name] else cell for key, cell in row.items()]
            database.execute(f"INSERT INTO {name} VALUES ({', '.join('?' * len(cells))})", cells)
    return database


class Writer:
    """Writes one question twice, as a program and as SQL. `it` is a table with its alias in SQL, or None."""

    def __init__(self, random):
        self.random, self.aliases = random, count(10)
        self.presumed = []
        """Queries for what the program builds on. Where one finds nothing, the machine holds back and SQL does not."""

    def member(self, table):
        return table, f"v{next(self.aliases)}_"

    def presume(self, sql, it):
        self.presumed += [] if it and it[1] in sql else [sql]

    def things(self, table, it, depth):
        if not depth:
            if it and it[0] == table and self.random.random() < 0.85:
                return "it", f"SELECT {it[1]}.id"
            if self.random.random() < 0.8:
                return f'all("{table}")', f"SELECT id FROM {table}"
            key = f"{table[0].upper()}{self.random.randrange(4)}"
            return f'thing("{key}")', f"SELECT '{key}'"
        return self.random.choice([self.hop, self.hop, self.where, self.combined, self.ranked])(table, it, depth - 1)

    def hop(self, table, it, depth):
        ways = [(owner, column, "id", "") for owner, column, target in LINKS if target == table]
        ways += [(target, "id", column, "^") for owner, column, target in LINKS if owner == table]
        start, wanted, known, back = self.random.choice(ways)
        program, sql = self.things(start, it, depth)
        self.presume(sql, it)
        holder, relation = (table, known) if back else (start, wanted)
        return (
            f"{program}.{back}{relation}",
            f"SELECT {wanted} FROM {holder} WHERE {known} IN ({sql}) AND {wanted} NOTNULL",
        )

    def where(self, table, it, depth):
        (program, sql), member = self.things(table, it, depth), self.member(table)
        test, clause = self.condition(member, depth)
        return f"{program}.where({test})", f"SELECT id FROM {table} {member[1]} WHERE id IN ({sql}) AND {clause}"

    def combined(self, table, it, depth):
        (left, ours), (right, theirs) = self.things(table, it, depth), self.things(table, it, depth)
        op, logic = self.random.choice([("union", "OR"), ("intersect", "AND"), ("except", "AND NOT")])
        return f"{left}.{op}({right})", f"SELECT id FROM {table} WHERE id IN ({ours}) {logic} id IN ({theirs})"

    def ranked(self, table, it, depth):
        (program, sql), member = self.things(table, it, depth), self.member(table)
        key, value = self.number(member, depth)
        size, (op, order) = self.random.randint(1, 4), self.random.choice([("top", "DESC"), ("bottom", "ASC")])
        keyed = f"SELECT id, {value} AS k FROM {table} {member[1]} WHERE id IN ({sql})"
        places = f"SELECT id, rank() OVER (ORDER BY k COLLATE exact {order}) AS place FROM ({keyed}) WHERE k NOTNULL"
        return f"{program}.{op}({size}, {key})", f"SELECT id FROM ({places}) WHERE place <= {size}"

    def number(self, it, depth):
        choice = self.random.random()
        if it and (not depth or choice < 0.3):
            column = self.random.choice(NUMBERS[it[0]])
            return f"it.{column}", f"{it[1]}.{column}"
        if depth and choice > 0.75:
            op = self.random.choice(list(ARITHMETIC))
            (left, ours), (right, theirs) = self.number(it, depth - 1), self.operand(it, depth - 1)
            program, sql = f"({left} {op} {right})", f"calculated({ours}, '{op}', {theirs})"
        else:
            table = self.random.choice(list(NUMBERS))
            program, sql = self.summary(table, *self.things(table, it, depth), it)
        self.presume(f"SELECT 1 WHERE {sql} NOTNULL", it)
        return program, sql

    def operand(self, it, depth):
        literal = self.random.choice(["0", "1", "-2", "0.25", "12"])
        return self.number(it, depth) if self.random.random() < 0.5 else (literal, f"'{Fraction(literal)}'")

    def summary(self, table, program, sql, it):
        op, member = self.random.choice(["count", *AGGREGATES]), self.member(table)
        rows = f"FROM {table} {member[1]} WHERE id IN ({sql})"
        if op == "count":
            return f"{program}.count()", f"(SELECT CAST(count(*) AS TEXT) {rows})"
        value, cell = self.number(member, 0)
        values = f"each({value})" if self.random.random() < 0.3 else value.removeprefix("it.")
        return f"{program}.{values}.{op}()", f"(SELECT exact_{op}({cell}) {rows})"

    def condition(self, it, depth):
        choice, order = self.random.random(), self.random.choice(["=", "!=", "<", "<=", ">", ">="])
        if depth and choice < 0.3:
            (left, ours), (right, theirs) = self.condition(it, depth - 1), self.condition(it, depth - 1)
            op = self.random.choice(["and", "or", "and not", "or not"])
            return f"({left} {op} {right})", f"({ours} {op} {theirs})"
        if depth and choice < 0.4:
            program, sql = self.things(self.random.choice(list(NUMBERS)), it, depth)
            return f"{program}.exists()", f"EXISTS ({sql})"
        if choice < 0.5:
            table = self.random.choice(list(NUMBERS))
            (left, ours), (right, theirs) = self.things(table, it, depth), self.things(table, it, depth)
            self.presume(ours, it), self.presume(theirs, it)
            shared = f"EXISTS (SELECT 1 FROM {table} WHERE id IN ({ours}) AND id IN ({theirs}))"
            return f"{left} = {right}", f"CASE WHEN EXISTS ({ours}) AND EXISTS ({theirs}) THEN {shared} END"
        if it and choice < 0.6:
            column, op, colour = TEXTS[it[0]], self.random.choice(["=", "!="]), self.random.choice(COLOURS)
            return f'it.{column} {op} "{colour}"', f"{it[1]}.{column} {op} '{colour}'"
        if it and choice < 0.65:
            return f'it.{TEXTS[it[0]]}.contains("RE")', f"{it[1]}.{TEXTS[it[0]]} LIKE '%RE%'"
        if it and it[0] == "person" and choice < 0.75:
            date = self.random.choice(["2020", "2020-02", "2020-01-15"])
            return f'it.hired {order} date("{date}")', f"substr({it[1]}.hired, 1, {len(date)}) {order} '{date}'"
        (left, ours), (right, theirs) = self.number(it, depth), self.operand(it, depth)
        return f"{left} {order} {right}", f"{ours} {order} {theirs} COLLATE exact"

    def groups(self):
        (program, sql), key = self.things("person", None, 1), self.random.choice(["team", "level", "firm_id"])
        group = self.member("person")
        cell, value = self.summary(
            "person", "members", f"SELECT id FROM person WHERE {key} = {group[1]}.{key} AND id IN ({sql})", group
        )
        least = self.random.randint(0, 2)
        groups = f"SELECT {key} FROM person WHERE id IN ({sql}) AND {key} NOTNULL GROUP BY 1 HAVING count(*) > {least}"
        kept = f".where(members.count() > {least})" if least else ""
        return f"{program}.by(it.{key}){kept}.rows(it, {cell})", f"SELECT {key}, {value} FROM ({groups}) {group[1]}"

    def question(self):
        choice, table = self.random.random(), self.random.choice(list(NUMBERS))
        if choice < 0.15:
            return self.groups()
        if choice < 0.35:
            program, sql = self.number(None, 2)
            return program, f"SELECT {sql}"
        if choice < 0.45:
            program, sql = self.condition(None, 1)
            return program, f"SELECT CASE ({sql}) WHEN 1 THEN 'yes' WHEN 0 THEN 'no' END"
        program, sql = self.things(table, None, self.random.randint(0, 2))
        member = self.member(table)
        rows = f"FROM {table} {member[1]} WHERE id IN ({sql})"
        if choice < 0.7:
            cell, value = self.number(member, 2)
            return f"{program}.rows(it, {cell})", f"SELECT id, {value} {rows}"
        test, clause = self.condition(member, 2)
        return f"{program}.where({test})", f"SELECT id {rows} AND {clause}"


def shown(cell):
    return "" if cell is None else cell if cell[0].isalpha() else show_number(Fraction(cell))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("form", [as_triples, as_tables, as_series])
def test_the_machine_agrees_with_sqlite(runner, tmp_path, form, seed):
    random, answered = Random(seed), 0
    tables = random_tables(random)
    run = runner(*form(tables, tmp_path))
    with closing(as_database(tables)) as database:
        for _ in range(300):
            writer = Writer(random)
            program, sql = writer.question()
            if form is not as_triples:  # a row's key begins with its table
                program = program.replace('thing("P', 'thing("person#P').replace('thing("F', 'thing("firm#F')
            try:
                result = run(program)
                if not all(database.execute(presumed).fetchone() for presumed in writer.presumed):
                    continue
                expected = [tuple(map(shown, row)) for row in database.execute(sql) if row != (None,)]
            except Refused as refused:
                assert "no effect" in refused.text or "divide by zero" in refused.text, program
                continue
            except sqlite3.OperationalError as error:
                assert "parser stack overflow" in str(error), sql
                continue
            assert sorted(result.rows) == sorted(expected), program
            assert len(result.facts(1000)) == result.fact_count, program
            answered += bool(expected)
    assert answered > 120
