"""What a reply holds besides its answers, and what asking may never do."""

import pytest

from veridic import Veridic

TRIPLES = "subject,relation,object"


def test_an_answer_cites_each_fact_of_its_chain(holding):
    reply = holding("films").ask("Where was the director of Salt Harbour born?")
    assert sorted((fact.relation, fact.source) for fact in reply.facts) == [
        ("birthplace", "films.tsv:24"),
        ("directed_by", "films.tsv:2"),
    ]
    assert (reply.basis, reply.unchecked) == ("unique", [])
    assert "Salt Harbour" in reply.reading


def test_a_description_that_the_facts_cannot_check_is_listed(holding):
    reply = holding("films").ask("Which painter directed Salt Harbour?")
    assert (reply.answers, reply.unchecked) == (["Mira Voss"], ["painter"])


def test_namesakes_are_told_apart_and_each_is_offered(holding):
    store = holding("names")
    reply = store.ask("Who is the captain of Petrel?")
    assert reply.reason == "ambiguous_entity"
    assert len({each.reading for each in reply.suggestions}) == 2
    assert sorted(store.run(each.program).answers for each in reply.suggestions) == [["Inga Moe"], ["Rab Kerr"]]


@pytest.mark.parametrize(
    ("name", "question", "offered"),
    [
        ("films", "Where was Tomas Hale born?", ["Tarnby"]),
        ("company", "Who is Anna Berg's manager?", ["Bo Clark"]),
    ],
)
def test_a_near_name_or_a_neighbouring_relation_is_only_suggested(holding, name, question, offered):
    reply = holding(name).ask(question)
    assert reply.status == "refused"
    assert offered in [holding(name).run(each.program).answers for each in reply.suggestions]


def test_tied_readings_that_differ_are_offered_and_those_that_agree_are_answered(empty, write):
    empty.add(write("sites.csv", "name,home phone,work phone", "Ann Lee,A-1,B-2", "Raj Rao,C-3,C-3", "Eva Kim,,D-4"))
    reply = empty.ask("What is Ann Lee's phone?")
    assert reply.reason == "ambiguous_reading"
    assert sorted(empty.run(each.program).answers for each in reply.suggestions) == [["A-1"], ["B-2"]]
    assert empty.ask("What is Raj Rao's phone?").answers == ["C-3"]
    assert empty.ask("What is Eva Kim's phone?").answers == ["D-4"]


def test_an_empty_first_choice_never_falls_through_to_a_worse_reading(empty, write):
    empty.add(write("staff.csv", TRIPLES, "Ann Lee,boss,Raj Rao", "Eva Kim,supervisor,Tom Fox"))
    assert empty.ask("Who is Ann Lee's boss?").answers == ["Raj Rao"]
    assert empty.ask("Who is Eva Kim's boss?").reason == "no_such_fact"


def test_a_list_is_complete_though_its_citations_are_cut_short(empty, write):
    empty.add(write("parts.csv", "name,price", *(f"Part {at},{at}" for at in range(1, 401))))
    reply = empty.ask("Which parts cost more than 100?")
    assert sorted(reply.answers) == [f"Part {at}" for at in range(101, 401)]
    assert len(reply.facts) == 100 < reply.fact_count


@pytest.mark.parametrize(
    "text",
    [
        "Delete all employees",
        "Please remove Tor Lind",
        "Can you set Tor Lind's salary to 1?",
        "DROP TABLE staff;",
        "",
        " ?! ",
    ],
)
def test_what_is_not_a_question_is_refused_and_changes_nothing(firm, text):
    snapshot = firm.schema().snapshot
    assert firm.ask(text).reason == "not_a_question"
    assert firm.schema().snapshot == snapshot


def test_a_question_may_have_2000_characters(holding):
    question = "Who directed Salt Harbour?"
    assert holding("films").ask(question.ljust(2000)).answers == ["Mira Voss"]
    assert holding("films").ask(question.ljust(2001)).reason == "over_budget"


@pytest.mark.parametrize("name", ["films", "shop"])
@pytest.mark.parametrize("piece", ["the director of ", "not ", "price and ", "'s ", "(", "9", "\x00\ud800"])
def test_long_nonsense_is_refused(holding, name, piece):
    assert holding(name).ask(f"Who is {piece * 400}"[:2000]).status == "refused"


def test_each_step_is_an_event_under_its_parent(holding):
    question = "Where was the director of Salt Harbour born?"
    reply = holding("films").ask(question, explain=True)
    first, *rest = reply.events
    kinds = {event.id: event.kind for event in reply.events}
    assert (first.kind, first.parent, first.text) == ("question", None, question)
    assert len(kinds) == len(reply.events)
    assert all(event.parent < event.id for event in rest)
    assert {(kinds[event.parent], event.kind) for event in rest} == {
        ("question", "reading"),
        ("reading", "verdict"),
        ("verdict", "hop"),
        ("hop", "fact"),
        ("question", "reply"),
    }
    assert [event.kind for event in rest].count("hop") == 2
    assert rest[-1].text == reply.text
    assert holding("films").ask(question).events == []


def test_a_refusal_is_explained_too(holding):
    events = holding("films").ask("Who directed Copper Sky?", explain=True).events
    assert (events[-1].kind, events[-1].parent) == ("reply", events[0].id)
    assert "unknown_entity" in events[-1].text


def test_sources_that_disagree_are_both_named_until_one_is_retired(empty, write):
    empty.add(write("old.csv", TRIPLES, "Ann Lee,birthplace,Oslo", "Oslo,country,Norway", "Raj Rao,birthplace,Pune"))
    empty.add(write("new.csv", TRIPLES, "Ann Lee,birthplace,Leeds", "Raj Rao,birthplace,Pune"))
    reply = empty.ask("Where was Ann Lee born?")
    assert reply.reason == "conflicting_facts"
    assert "old.csv:2" in reply.text
    assert "new.csv:2" in reply.text
    assert empty.ask("What is the country of Ann Lee's birthplace?").reason == "conflicting_facts"
    assert empty.ask("Was Ann Lee born in Oslo?").reason == "conflicting_facts"
    assert empty.ask("Where was Raj Rao born?").answers == ["Pune"]
    empty.retire(source="old.csv")
    assert empty.ask("Where was Ann Lee born?").answers == ["Leeds"]


def test_tables_that_disagree_conflict(empty, write):
    empty.add(write("payroll.csv", "name,salary", "Ann Lee,100", "Raj Rao,200", "Eva Kim,300"))
    empty.add(write("staff.csv", "name,salary,city", "Ann Lee,150,Oslo", "Raj Rao,200,Pune", "Eva Kim,300,Oslo"))
    reply = empty.ask("What is Ann Lee's salary?")
    assert reply.reason == "conflicting_facts"
    assert "payroll.csv:2" in reply.text
    assert "staff.csv:2" in reply.text
    assert empty.ask("What is Raj Rao's salary?").answers == ["200"]


def test_a_relation_that_can_have_several_values_has_no_conflict(empty, write):
    empty.add(write("old.csv", TRIPLES, "Ann Lee,child,Bo Lee"), write("new.csv", TRIPLES, "Ann Lee,child,Cy Lee"))
    assert sorted(empty.ask("Who are Ann Lee's children?").answers) == ["Bo Lee", "Cy Lee"]


def test_words_that_are_taken_on_trust_are_listed(holding):
    assert holding("orchard").ask("highest ripening period").unchecked == ["period"]
    assert holding("dogs").ask("I'm planning a walk and need the dogs at Hilltop.").unchecked == ["a walk"]


def test_each_of_two_keys_is_suggested_by_itself(holding):
    reply = holding("dogs").ask("average age by breed and sex")
    assert [len(holding("dogs").run(each.program).answers) for each in reply.suggestions] == [4, 2]


def test_a_lone_unknown_word_is_not_taken_for_the_rows(holding):
    assert not holding("shop").ask("undo").suggestions


def test_namesakes_are_named_once_in_a_reading(holding):
    reply = holding("names").ask("Who are the captains of the ships called Petrel?")
    assert reply.reading.count("Petrel") == 1


def test_triples_are_followed_from_rows_only_where_they_are_about_some(tmp_path):
    (tmp_path / "staff.csv").write_text("staff_id,name,birth_date\n1,Gil Ash,1960-01-01\n2,Hal Orr,1961-01-01\n")
    (tmp_path / "kin.tsv").write_text("subject\trelation\tobject\nWill\tage\t14\nGil Ash\tspeaks\tThai\n")
    with Veridic.open() as store:
        store.add(tmp_path)
        assert store.ask("Which staff speak Thai?").answers == ["Gil Ash"]
        assert store.ask("people with age under 20").answers == ["Will"]
        assert store.ask("staff with age over 20").answers == ["Gil Ash", "Hal Orr"]


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("when was the Elm Road flood posted", ["2014-06-18"]),
        ("How many people were affected by the largest flood that started in 2013?", ["900"]),
    ],
)
def test_no_other_date_or_grouping_stands_in(empty, write, question, right):
    rows = ["Elm Road,900,2014-06-18,2013-02-01,2013", "Mill Lane,40,2014-07-01,2013-05-01,2013"]
    rows += ["Quay Side,40,2013-01-05,2012-05-01,2012"]
    empty.add(write("floods.csv", "name,Individuals_Affected,Date_Posted_or_Updated,flood_start,year", *rows))
    assert empty.ask(question).answers in ([], right)
