"""What veridic.toml says holds over what was worked out."""

import pytest

from veridic import BadInput

EXPORT = """
    ref,name,nick,c1,c2,opened,crew
    7,Alder,Al,1500,1,04.05.2019,1
    8,Birch,Bee,2500,0,06.07.2019,2
    9,Cedar,Cee,500,1,08.09.2019,2
"""
TEAMS = "id,name\n1,Design\n2,Research"


@pytest.mark.parametrize(
    ("settings", "question", "answers"),
    [
        ('called = "cabins"', "How many cabins are there?", ["3"]),
        ('named_by = ["nick"]', "Which has the highest c1?", ["Bee"]),
        ('named_by = ["name", "nick"]', "Which has the highest c1?", ["Birch Bee"]),
        ('labels = { c1 = "price" }', "Which is the cheapest?", ["Cedar"]),
        ('units = { c1 = "m" }', "What is the c1 of Alder in km?", ["1.5"]),
        ('types = { opened = "day-first" }', "When was Alder opened?", ["2019-05-04"]),
        ('types = { opened = "month-first" }', "When was Alder opened?", ["2019-04-05"]),
        ('types = { c2 = "flag" }', "What is the c2 of Birch?", ["no"]),
        ('links = { crew = "teams" }', "What is the crew of Birch?", ["Research"]),
        ('links = { crew = "teams.id" }', "What is the crew of Birch?", ["Research"]),
    ],
)
def test_a_correction_changes_the_answer_once_the_folder_is_added_again(load, settings, question, answers):
    assert load(export=EXPORT, teams=TEAMS).ask(question) != answers
    assert load(f"[export]\n{settings}").ask(question) == answers


def test_a_key_can_be_given(load):
    assert load('[export]\nkey = "c1"', export=EXPORT).tables["export"].key == "c1"


def test_an_empty_correction_takes_back_what_was_worked_out(load):
    loaded = load(teams=TEAMS, parts="id,name,team_id,weight_kg\n1,Axle,1,4\n2,Bolt,1,3\n3,Cog,2,9")
    assert (loaded.links, loaded.columns["weight_kg"].unit) == ({"parts.team_id": "teams"}, "kg")
    loaded = load('[parts]\nkey = ""\nnamed_by = []\nlinks = { team_id = "" }\nunits = { weight_kg = "" }')
    assert (loaded.links, loaded.columns["weight_kg"].unit) == ({}, "")
    assert (loaded.tables["parts"].key, loaded.tables["parts"].named_by) == ("", [])


def test_columns_can_be_given_to_another_thing(load):
    parts = "part,maker,staff\nAxle,Norcast,90\nBolt,Norcast,90\nCog,Ferro,30"
    assert load(parts=parts).ask("What is the total staff?") == ["210"]
    loaded = load('[parts]\nthings = { maker = ["maker", "staff"] }')
    assert loaded.tables["maker"].rows == 2
    assert loaded.ask("What is the total staff?") == ["120"]


def test_columns_can_be_kept_with_their_rows(load):
    parts = "part,supplier,supplier city\nAxle,Norcast,Bergen\nBolt,Norcast,Bergen\nCog,Ferro,Leeds"
    assert set(load(parts=parts).tables) == {"parts", "supplier"}
    assert set(load("[parts]\nthings = {}").tables) == {"parts"}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("key = ", "cannot be used"),
        ('colour = "red"', "colour"),
        ('named_by = "name"', "named_by"),
        ('key = "nope"', "no column .nope.*nick"),
        ('key = "crew"', "is no key"),
        ('types = { c1 = "flag" }', "is no flag"),
        ('types = { c1 = "colour" }', "colour"),
        ('units = { c1 = "zorks" }', "zorks"),
        ('units = { name = "km" }', "cannot be in"),
        ('named_by = ["name", "c1"]', "must all hold text"),
        ('links = { ref = "export.ref" }', "itself"),
        ('things = { team = ["crew", "c1"] }', "c1"),
    ],
)
def test_a_correction_that_cannot_hold_is_refused_and_changes_nothing(load, settings, words):
    store = load(export=EXPORT).store
    snapshot = store.schema().snapshot
    with pytest.raises(BadInput, match=words):
        load(f"[export]\n{settings}")
    assert store.schema().snapshot == snapshot
