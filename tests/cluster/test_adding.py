"""A user's own PostgreSQL database as a source."""

import json

import psycopg
import pytest

from engines import PASSWORD
from veridic import BadInput, Veridic

SHOP = """
CREATE TABLE vendors (code text PRIMARY KEY, name text, city text, logo bytea);
CREATE TABLE "Spare Parts" (id int PRIMARY KEY, name text, price numeric, weight real, sold boolean,
    made date, source text REFERENCES vendors, gone int);
ALTER TABLE "Spare Parts" DROP gone;
INSERT INTO vendors VALUES ('007', 'Åkesson, Ltd', 'Malmö', '\\x00ff'), ('7', E'Two\\nLines', NULL, NULL);
INSERT INTO "Spare Parts" VALUES (2, 'gasket', 1.125, 0.5, false, '2024-03-04', '7'),
    (1, 'flange', 10.250, NULL, true, '2023-12-01', '007');
CREATE VIEW cheap AS SELECT * FROM vendors;
CREATE TABLE visits (day date, guests int) PARTITION BY RANGE (day);
CREATE TABLE visits_all PARTITION OF visits DEFAULT;
INSERT INTO visits VALUES ('2024-01-02', 3), ('2024-01-01', 4);
CREATE TABLE nothing (id int);
CREATE TABLE masts (name char(9), spot point, host inet, rent money);
CREATE TABLE old_masts () INHERITS (masts);
INSERT INTO old_masts VALUES ('Tor', '(1,2)', '10.2.3.4', 1200.5);
"""


@pytest.fixture
def shop(shared):
    with psycopg.connect(shared, autocommit=True) as connection:
        connection.execute(SHOP)
        connection.execute(f"ALTER DATABASE {connection.info.dbname} SET datestyle = 'SQL, DMY'")
        yield connection


def test_its_keys_types_and_rows_are_read(cli, cli_json, shop, shared, stored):
    added = cli("add", shared, "--json")
    assert "logo" in added.stderr and json.loads(added.stdout)["sources"][0]["source"] == shop.info.dbname
    for program, answers in {
        'thing("flange").source.city': ["Malmö"],
        'thing("gasket").made': ["2024-03-04"],
        'all("Spare Parts").price.sum()': ["11.375"],
        'all("visits").guests.sum()': ["7"],
        'all("vendors").count()': ["2"],
        'thing("Tor").spot': ["(1,2)"],
        'thing("Tor").host': ["10.2.3.4"],
        'thing("Tor").rent.sum()': ["1200.5"],
    }.items():
        assert cli_json("run", program)["answers"] == answers
    assert "cheap" not in cli("schema").stdout and PASSWORD.encode() not in stored()


def test_a_changed_database_retires_what_it_no_longer_says(empty, shop, shared):
    empty.add(shared, world="auto")
    shop.execute("UPDATE visits SET guests = guests")
    assert empty.add(f"{shared}?application_name=again", world="auto").receipt is None
    shop.execute("UPDATE vendors SET city = 'Lund' WHERE code = '007'")
    [source] = empty.add(shared, world="auto").sources
    assert (source.added, source.retired) == (1, 1)
    assert empty.ask("What is the city of the source of flange?").answers == ["Lund"]


def test_a_store_in_the_same_database_is_not_read(shop, shared):
    with Veridic.open(shared) as store:
        store.add(shared)
        assert store.add(shared).receipt is None


def test_a_user_who_may_only_read_some_tables_gets_those(empty, shop, shared):
    name = f"reader_{shop.info.dbname}"
    shop.execute(f"CREATE USER {name} PASSWORD '{PASSWORD}'")
    with pytest.raises(BadInput, match="no tables that its user may read"):
        empty.add(shared.replace("owner", name))
    shop.execute(f"GRANT USAGE ON SCHEMA public TO {name}; GRANT SELECT ON visits TO {name}")
    assert any("[vendors]: it was left out" in note for note in empty.add(shared.replace("owner", name)).notes)
    assert empty.run('all("visits").count()').answers == ["2"]
