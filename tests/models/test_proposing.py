"""Wordings that a model drafts hold only through a review or the gate."""

import json

import pytest

from veridic import Manifest
from veridic.learning.proposing import wordings_in

DRAFTS = {'"captain"': ["zorbmaster", "Builder", "glim"], '"builder"': ["glim", "wrightage"], "table": ["skiffle"]}
SHIPS = [f"Star {a}{b}" for a in ("Ka", "Lo", "Mi", "Ru", "Ve", "Zo", "Ta", "Ni") for b in "bdfgklmn"]


@pytest.fixture
def harbour(empty, write, server):
    def drafting(handler):
        part = server.asked[-1][2]["messages"][-1]["content"]
        wordings = next((own for word, own in DRAFTS.items() if word in part), [])
        handler.send(200, {"choices": [{"message": {"content": json.dumps({"wordings": wordings})}}]})

    rows = (f"{ship},Ann {ship[5:]}son,Yard{at % 7} Works" for at, ship in enumerate(SHIPS))
    empty.add(write("ships.csv", "name,captain,builder", *rows))
    server.turns = [drafting]
    empty.models.add("large", url=server.url, model="m")
    return empty


def captain(store):
    return store.ask("Who is the zorbmaster of Star Kab?").answers


def test_wordings_wait_and_those_that_are_taken_or_doubtful_are_dropped(harbour, cli, server):
    assert "None holds yet" in cli("terms", "propose", "--model", "large").stdout
    waiting = {each.lesson.wording: each.lesson.meaning for each in harbour.review.wordings()}
    assert (waiting, captain(harbour)) == ({"zorbmaster": "captain", "wrightage": "builder", "skiffle": "ships"}, [])
    assert "zorbmaster" in cli("review").stdout and not any(each in str(server.asked) for each in ("Star", "Yard"))
    assert "no wording that is new" in cli("terms", "propose", "--model", "large").stdout


def test_a_wording_holds_while_it_is_approved(harbour, cli):
    ids = {each.lesson.wording: each.id for each in harbour.models.propose_terms("large").wordings}
    cli("review", "--approve", ids["zorbmaster"], "--approve", ids["zorbmaster"])
    assert (captain(harbour), harbour.ask("How many skiffles are there?").answers) == (["Ann Kabson"], [])
    cli("review", "--approve", ids["zorbmaster"])
    cli("review", "--dismiss", ids["zorbmaster"])
    cli("review", "--approve-wordings")
    assert (captain(harbour), harbour.ask("How many skiffles are there?").answers) == ([], ["64"])
    assert "No wording waits" in cli("review", "--approve-wordings", status=2).stderr


def test_the_gate_takes_a_wording_that_examples_bear_out_and_no_other(harbour):
    examples = [{"question": f"Who is the zorbmaster of {s}?", "answers": [f"Ann {s[5:]}son"]} for s in SHIPS[1:]]
    harbour.models.propose_terms("large")
    assert harbour.improve(examples).decision == "promote" and captain(harbour) == ["Ann Kabson"]
    lessons = harbour._pipeline(None, Manifest()).brain.lessons
    assert [each.wording for each in lessons if each.source.startswith("large@")] == ["zorbmaster"]


def test_a_model_that_fails_on_some_parts_or_on_all_says_so(harbour, cli, server):
    server.turns.insert(0, (500, b"busy"))
    assert "leaves 1 part of the schema out" in cli("terms", "propose", "--model", "large").stderr
    server.turns = [(500, b"busy")]
    assert "answered 500" in cli("terms", "propose", "--model", "large", status=1).stderr
    assert "--model NAME" in cli("terms", "propose", status=2).stderr


@pytest.mark.parametrize("reply", ['["Boss", "line_manager"]', "1) boss\n2. line manager\nThat is all that I know!"])
def test_a_list_is_read_however_it_is_written(reply):
    assert wordings_in(reply) == ["boss", "line manager"]
