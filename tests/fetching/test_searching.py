"""From a refusal to an answer: names, hops, lists, and what is kept."""

from random import Random

import pytest

from veridic import Manifest, Veridic, verify
from wikidata_mock import entity


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("Where was Ingrid Vollan born?", ["Eldmark"]),
        ("when was ingrid vollan born", ["1952-03-11"]),
        ("Où est née Ingrid Vollan ?", ["Eldmark"]),
        ("Who is Inga married to?", ["Tomás Oyelaran"]),
        ("How tall is Tomas Oyelaran?", ["1.82"]),
        ("How many directors does Night Ferry have?", ["2"]),
        ("Is the occupation of Ingrid Vollan novelist?", ["yes"]),
        ("Where were the directors of Night Ferry born?", ["Eldmark", "Port Sable"]),
        ("What is the capital of the country of the birthplace of Ingrid Vollan?", ["Port Sable"]),
        ("What is the population of the birthplace of Ingrid Vollan?", ["48200"]),  # by the claim that pointed to it
        ("Was Ingrid Vollan born in Eldmark?", ["yes"]),
        ("Who composed The Salt Orchard?", ["Tomás Oyelaran"]),  # by the hop
        ("Who is the author of The Salt Orchard?", ["Ingrid Vollan"]),
        ("Who wrote The Salt Orchard?", ["Ingrid Vollan"]),
        ("Where was Mara Quist born?", ["Port Sable"]),  # by label over alias
    ],
)
def test_it_is_learned_answered_proved_and_kept(store, wikidata, tmp_path, question, answers):
    reply = store.ask(question)
    assert sorted(reply.answers) == answers, reply.text
    assert reply.fetched and all(fact.source.startswith("wikidata/Q") for fact in reply.facts)
    assert store.verify(store.certificate(reply)).checked == "complete"
    assert verify(store.certificate(reply), store.key()).ok
    assert sorted(row[0] for row in store.table(reply).rows) == answers
    calls = len(wikidata.calls)
    with Veridic.open(tmp_path / "store") as again:
        assert again.ask(question).answers == again.run(reply.program).answers == reply.answers
        assert again.ask(question).snapshot == reply.snapshot and again.check().ok
    assert len(wikidata.calls) == calls


def test_with_no_source_nothing_is_asked(empty, wikidata):
    assert empty.ask("Where was Ingrid Vollan born?").status == "refused" and not wikidata.calls


@pytest.mark.parametrize("manifest", [Manifest(fetch=False), Manifest(relations=frozenset(["place of birth"]))])
def test_a_request_may_do_without_sources(store, wikidata, manifest):
    assert not store.ask("Where was Ingrid Vollan born?", manifest=manifest).answers and not wikidata.calls
    assert store.ask("Where was Ingrid Vollan born?").answers
    assert not store.ask("Where was Ingrid Vollan born?", manifest=manifest).answers


@pytest.mark.parametrize(
    "question",
    ["What does Acme make?", "blah blah", "When did Ingrid Vollan first kayak down the glacial falls of Sudria?"],
)
def test_nothing_is_sent_where_no_source_could_help(store, wikidata, own, question):
    own(store, "Acme, makes, anvils")
    store.ask(question)
    assert not wikidata.calls


def test_namesakes_are_refused_with_the_candidates(store):
    assert store.ask("Where was Ingrid Vollan born?").taken_as == ["wikidata: Ingrid Vollan (novelist)"]
    assert store.ask("What is the population of the birthplace of Ingrid Vollan?").answers
    reply = store.ask("What is the population of Eldmark?")  # the store has only one of them so far
    assert reply.reason == "ambiguous_entity"
    chosen = {
        each.reading.rpartition(": ")[2]: store.choose(reply, at).answers
        for at, each in enumerate(reply.suggestions, 1)
    }
    assert chosen == {"town in Norvania": ["48200"], "town in Sudria": ["3100"]}


def test_one_name_means_another_item_for_another_hop(store):
    assert store.ask("Who composed The Salt Orchard?").taken_as == ["wikidata: The Salt Orchard (song)"]
    assert store.ask("When was The Salt Orchard published?").taken_as == ["wikidata: The Salt Orchard (novel)"]


def test_the_users_facts_say_which_namesake_is_theirs(store, own):
    own(store, "Eldmark, country, Sudria", "Oslo, population, 700000")
    assert store.ask("What is the population of Eldmark?").answers == ["3100"]


def test_where_they_do_not_say_the_user_picks(store, own):
    own(store, "Eldmark, visits, 3", "Oslo, population, 700000", "Oslo, visits, 4")
    reply = store.ask("What is the population of Eldmark?")
    assert reply.reason == "ambiguous_entity" and "town in Sudria" in reply.text
    assert sorted(store.choose(reply, at).answers[0] for at in (1, 2)) == ["3100", "48200"]


def test_an_item_that_contradicts_the_user_is_somebody_else(store, own):
    own(store, "Ingrid Vollan, date_of_birth, 1990-01-05")
    assert "contradicts your facts" in store.ask("Where was Ingrid Vollan born?").text


def test_fetched_and_own_hops_join(store, own):
    own(store, "Fjord Works, phone, 555-0100", "Tor Lind, boss, Tomás Oyelaran", "Tor Lind, born_in, Oslo")
    assert store.ask("What is the phone of the employer of Tomás Oyelaran?").answers == ["555-0100"]
    reply = store.ask("Where was the boss of Tor Lind born?")
    assert [(each.relation, each.source) for each in reply.facts] == [
        ("boss", "own.csv:3"),
        ("born_in", "wikidata/Q2:1"),
    ]


def test_a_relation_that_runs_the_other_way(store, own):
    own(store, "Ada Park, directed, Low Tide", "Bob Hale, directed, High Water")
    assert sorted(store.ask("Who directed Night Ferry?").answers) == ["Ingrid Vollan", "Tomás Oyelaran"]


def test_a_row_gains_a_fact_and_its_table_stays_as_it_was(store, write):
    store.add(write("staff.csv", "id,name,salary", "1,Ingrid Vollan,50000", "2,Bob Hale,60000"))
    before = store.schema()
    assert store.ask("Where was Ingrid Vollan born?").answers == ["Eldmark"]
    assert store.ask("What is the total salary?").answers == ["110000"]
    assert store.schema().relations == before.relations


@pytest.mark.parametrize(
    "question",
    [
        "Who was born in Eldmark?",
        "How many people were born in Port Sable?",
        "How many people have a birthplace?",
        "How many children does Ingrid Vollan have?",
        "Who is the father of Ingrid Vollan?",
        "What is the record label of Ingrid Vollan?",
        "Who is the former spouse of Ingrid Vollan?",
        "Was Tomás Oyelaran born in Atlantis?",
        "Who is Ingrid Vollan?",
    ],
)
def test_what_was_only_partly_fetched_is_not_spoken(store, question):
    assert store.ask("Where were the directors of Night Ferry born?").answers
    assert store.ask("Who is the spouse of Ingrid Vollan?").answers
    assert store.ask(question).status == "refused"


def test_nor_is_it_run_or_added_to_the_users_own_count(store, own):
    own(store, "Ada Park, born_in, Port Sable", "Bob Hale, born_in, Oslo")
    assert store.ask("How many people were born in Port Sable?").answers == ["1"]
    assert store.ask("Where was Tomás Oyelaran born?").answers == ["Port Sable"]
    assert store.ask("How many people were born in Port Sable?").reason == "no_such_fact"
    assert store.run('subjects("born_in").count()').reason == "no_such_fact"
    assert store.ask("How many people were born in Oslo?").answers == ["1"]
    assert store.run('subjects("born_in").count()', manifest=Manifest(fetch=False)).answers == ["2"]


FILMS = """
@prefix : <http://films.example/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:iv rdfs:label "Ingrid Vollan" ; :birthPlace :el .  :el rdfs:label "Eldmark" .  :to rdfs:label "Tor Lind" .
:a rdfs:label "Night Ferry" ; :director :iv ; :runtime 101 .  :b rdfs:label "Low Tide" ; :director :iv ; :runtime 88 .
:c rdfs:label "High Water" ; :director :iv ; :runtime 120 .  :d rdfs:label "Salt" ; :director :to ; :runtime 95 .
"""


@pytest.mark.parametrize("first", ["Who directed Night Ferry?", "blah"])
def test_an_endpoint_completes_a_list(empty, oxigraph, first):
    empty.sources.add("sparql", oxigraph(FILMS))
    empty.ask(first)
    assert empty.ask("How many films did Ingrid Vollan direct?").answers == ["3"]
    assert empty.ask("What is the total runtime of the films directed by Ingrid Vollan?").answers == ["309"]
    assert empty.run('subjects("director").count()').answers == ["4"]
    assert empty.ask("Where was the director of Low Tide born?").answers == ["Eldmark"]


def test_an_earlier_snapshot_and_a_reader_use_only_what_was_there(store, wikidata, tmp_path):
    first = store.ask("Where was Ingrid Vollan born?")
    assert store.ask("Who composed The Salt Orchard?").answers
    calls = len(wikidata.calls)
    assert store.ask(first.question, as_of=first.snapshot).answers == ["Eldmark"]
    assert not store.ask("Who composed The Salt Orchard?", as_of=first.snapshot).answers
    with Veridic.open(tmp_path / "store", read_only=True) as reader:
        assert reader.ask(first.question).answers == ["Eldmark"]
        assert "not asked" in reader.ask("What is the capital of Norvania?").text
    assert len(wikidata.calls) == calls


def test_what_has_expired_is_asked_again(empty, wikidata):
    empty.sources.add("wikidata", wikidata.url, hours_kept=0)
    old = empty.ask("What is the capital of Norvania?")
    wikidata.add(entity("Q20", "Norvania", "country", P36="Q10"))
    empty._answering.fetching.connections.clear()  # as a new process would
    assert empty.ask(old.question).answers == ["Eldmark"]
    assert empty.verify(empty.certificate(old)).checked == "complete"


def test_a_source_keeps_to_its_world(tmp_path, wikidata, own):
    with Veridic.open(tmp_path / "store", world="a") as one, Veridic.open(tmp_path / "store", world="b") as other:
        one.sources.add("wikidata", wikidata.url)
        own(other, "Ingrid Vollan, born_in, Oslo", "Tomás Oyelaran, likes, tea")
        assert one.ask("Where was Ingrid Vollan born?").answers == ["Eldmark"]
        assert one.ask("Where was Tomás Oyelaran born?").world == "a"
        assert other.ask("Where was Ingrid Vollan born?").answers == ["Oslo"]
        assert not other.ask("Where was Tomás Oyelaran born?").answers


def test_documents_are_cited_and_followed(empty, write, tmp_path):
    page = write("notes/ada.md", "# Ada Park", "", "Ada Park is a Danish painter. She was born in Oslo on 3 May 1980.")
    write("notes/old.md", "# Odo Ferrand", "", "Odo Ferrand (c. 1610 - 4 May 1670) was a Flemish painter.")
    empty.sources.add("text", tmp_path / "notes", name="notes")
    first = empty.ask("Where was Ada Park born?")
    assert [each.source for each in first.facts] == ["notes/ada.md:2"]
    assert "born in Oslo" in empty.sources.admissions()[-1].quote
    page.write_text(page.read_text().replace("Oslo", "Bergen"))
    assert empty.ask("Where was Ada Park born?").answers == ["Bergen"]
    assert empty.ask("When was Odo Ferrand born?").text == "The approximate date of birth of Odo Ferrand is 1610."
    assert empty.ask("When was Ada Park born?").answers == ["1980-05-03"]
    assert empty.ask("Was Ada Park born in Bergen?").answers == ["yes"]
    empty.sources.remove("notes")
    assert empty.ask(first.question, as_of=first.snapshot).answers == ["Oslo"]


def test_a_relation_that_cannot_be_listed_does_not_block_its_inverse(empty, serve):
    empty.sources.add("wikidata", serve(entity("Q11", "Port Sable", P1376="Q20")).url)
    empty.ask("Is Port Sable the capital of Norvania?")
    assert empty.ask("What is the capital of Norvania?").answers == ["Port Sable"]


YARDS = """
@prefix : <http://yards.example/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Trawler rdfs:subClassOf :Ship . :Ferry rdfs:subClassOf :Ship . :staff rdfs:label "number of employees" .
:Tern a :Ferry ; :builtBy :Aker ; :length 60 . :Skua a :Ferry ; :builtBy :Aker ; :length 75 .
:Puffin a :Trawler ; :builtBy :Aker ; :length 90 . :Gannet a :Ferry ; :builtBy :Moen ; :length 40 .
:Aker a :Shipyard ; :staff 42 . :Moen a :Shipyard ; :staff 120 . :Vik a :Shipyard ; :staff 8 .
"""
OF_CLASSES = {
    "Which ferries were built by Aker?": ["Skua", "Tern"],
    "How many trawlers did Aker build?": ["1"],
    "Which yachts were built by Aker?": [],
    "How many shipyards are there?": ["3"],
    "How many ships are there?": ["4"],
    "Which shipyard has the most employees?": ["Moen"],
    "Which shipyard has the fewest employees?": ["Vik"],
    "Which ferry has the greatest length?": ["Skua"],
    "Who built Gannet?": ["Moen"],
}


@pytest.mark.parametrize("seed", range(4))
def test_an_endpoints_classes_select_whatever_was_fetched_before(empty, oxigraph, seed):
    empty.sources.add("sparql", oxigraph(YARDS))
    for question, answers in Random(seed).sample(list(OF_CLASSES.items()), len(OF_CLASSES)):
        reply = empty.ask(question)
        assert sorted(reply.answers) == answers, (question, reply.text)
