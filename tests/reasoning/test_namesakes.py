"""A name that thousands of things bear costs little more to read than one that a few do."""

import pytest

from veridic import Veridic
from veridic.facts.view import View
from veridic.reasoning.grounding import fitting

BEARERS = 1500
LABEL, TYPE = "<http://www.w3.org/2000/01/rdf-schema#label>", "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    facts = (f'{LABEL} "Kim Lund"', f"{TYPE} <urn:x:Person>", "<urn:x:birthplace> <urn:x:Oslo>")
    path = tmp_path_factory.mktemp("crowd") / "people.nt"
    path.write_text("".join(f"<urn:x:p{at}> {fact} .\n" for at in range(BEARERS) for fact in facts))
    with Veridic.open() as store:
        store.add(path)
        yield store


def counted(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


def test_some_of_them_are_offered(crowd):
    reply = crowd.ask("Where was Kim Lund born?")
    assert reply.reason == "ambiguous_entity"
    assert crowd.run(reply.suggestions[0].program).answers == ["Oslo"]


def test_a_question_about_all_of_them_is_never_answered_for_only_some(crowd):
    assert crowd.ask("How many people called Kim Lund are there?").reason == "over_budget"


@pytest.mark.parametrize(
    "question",
    ["Which city is the person Kim Lund in?", "What is the salary of " + "Kim Lund, " * 150],
    ids=["described", "repeated"],
)
def test_they_are_weighed_by_their_sort_and_not_one_by_one(crowd, monkeypatch, question):
    weighed, classed = counted(monkeypatch, fitting, "thing_fit"), counted(monkeypatch, View, "is_class")
    assert crowd.ask(question).status == "refused"
    assert len(weighed) < BEARERS
    assert len(classed) < 2 * BEARERS


def test_a_list_of_such_names_does_not_go_through_their_rows_for_each(empty, write, monkeypatch):
    people = (f"{at},{'Kim,Lund' if at < BEARERS else f'Al,Roe{at}'},{1000 + at}" for at in range(BEARERS + 300))
    empty.add(write("staff.csv", "staff_id,first_name,last_name,salary", *people))
    assert empty.ask("What is the salary of Kim Lund?").reason == "ambiguous_entity"
    placed = counted(monkeypatch, View, "table_of")
    assert empty.ask("What is the salary of " + "Kim Lund, " * 150).status == "refused"
    assert len(placed) < 10 * BEARERS
