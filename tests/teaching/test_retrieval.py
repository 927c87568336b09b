"""Profiles, and two questions in one."""

import pytest


@pytest.mark.parametrize("question", ["Who is Ada Park?", "tell me about ada park", "What do we know about Ada Park?"])
def test_a_profile_is_a_things_facts(store, question):
    reply = store.ask(question)
    assert "Ada Park | employer | Acme" in reply.answers
    assert sorted(reply.answers) == sorted(f"{each.subject} | {each.relation} | {each.object}" for each in reply.facts)
    assert store.verify(store.certificate(reply)).checked == "complete"
    assert store.table(reply).columns == ["subject", "relation", "object"]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Where is Acme?", ["Oslo"]),
        ("Who is Ada Perk?", "unknown_entity"),
        ("Tell me about Aurora", "ambiguous_entity"),
        ("Who founded Acme and where was she born?", ["Mina Okafor | Lagos"]),
        ("Who founded Acme, and which city is it in?", ["Mina Okafor | Oslo"]),
        ("Who founded Acme? Who founded Acme Labs?", ["Mina Okafor | Zoë Brandt"]),
        ("Which product is the heaviest and how much does it cost?", ["Pine Shelf | 210"]),
        ("Who is Ada Park's manager and where was she born?", "ambiguous_reading"),
        ("Which products cost more than 100 and how many are furniture?", "unexplained_words"),
    ],
)
def test_a_question_gets_its_reply(ask, question, reply):
    assert ask(question) == reply


def test_a_rows_profile_has_its_cells_and_not_the_rows_that_point_at_it(store):
    assert {fact.source for fact in store.ask("What is Oak Stool?").facts} == {"products.csv:4"}


def test_a_profile_names_the_alias_that_it_used(store):
    store.teach("Ada Park is also called Addie")
    assert [each.wording for each in store.ask("Who is Addie?").taught] == ["Addie"]


def test_a_question_word_is_no_name(store, tmp_path):
    (tmp_path / "films.tsv").write_text("subject\trelation\tobject\nWhat?\tdirector\tRo\nJaws\tdirector\tSt\n")
    store.add(tmp_path / "films.tsv")
    assert store.ask("What is Jaws?").answers == ["Jaws | director | St"]


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Who founded Acme and who founded Acme Labs?", ["Mina Okafor | Zoë Brandt"]),
        ("What are the price and category of Oak Stool?", ["120 | Furniture"]),
        ("How many products and how many orders are there?", ["5 | 6"]),
    ],
)
def test_two_questions_are_not_read_as_one(ask, question, answers):
    assert ask(question) == answers
