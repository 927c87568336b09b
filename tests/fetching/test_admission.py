"""What becomes of each claim."""

import json
from itertools import permutations
from random import Random

import pytest

from wikidata_mock import Reply, Server, amount, entity, time

BORN = "Where was Tomás Oyelaran born?"
LIAR = entity("Q2", "Tomás Oyelaran", "engineer", P19="Q10")


def test_each_verdict_has_a_receipt(store, serve, verdicts):
    store.sources.add("wikidata", serve().url, name="mirror")
    assert store.ask(BORN).answers == ["Port Sable"]
    assert verdicts(store) == [
        ("accepted", "place of birth", "Port Sable"),
        ("duplicate", "place of birth", "Port Sable"),
    ]
    entry = next(each for each in store.log() if each.receipt == store.sources.admissions()[0].receipt)
    assert entry.summary == "the place of birth of Tomás Oyelaran: accepted from wikidata, duplicate from mirror"


@pytest.mark.parametrize("asks_between", [False, True])
@pytest.mark.parametrize("order", list(permutations(["true", "false"])))
def test_two_sources_that_disagree(empty, serve, order, asks_between):
    urls = {"true": serve().url, "false": serve(LIAR).url}
    empty.sources.add("wikidata", urls[order[0]], name=order[0])
    program = asks_between and empty.ask(BORN).program
    empty.sources.add("wikidata", urls[order[1]], name=order[1])
    reply = empty.ask(BORN)
    assert (
        reply.reason == "conflicting_facts"
        and "true says Port Sable" in reply.text
        and "false says Eldmark" in reply.text
    )
    assert not program or empty.run(program).reason == "conflicting_facts"
    assert empty.ask("What is the capital of Norvania?").answers == ["Port Sable"]
    empty.sources.remove("false")
    assert empty.ask(BORN).answers == ["Port Sable"]


def test_a_text_and_wikidata_are_compared_by_name_and_precision(store, write, tmp_path):
    write("notes/a.txt", "Ingrid Vollan was born in Bergen in 1952. Tomás Oyelaran was born in Port Sable.")
    store.sources.add("text", tmp_path / "notes")
    assert store.ask("When was Ingrid Vollan born?").answers == ["1952-03-11"]
    assert store.ask("Where was Ingrid Vollan born?").reason == "conflicting_facts"
    assert store.ask(BORN).answers == ["Port Sable"]


def test_one_source_with_two_values_for_one_place(empty, serve):
    empty.sources.add("wikidata", serve(entity("Q2", "Tomás Oyelaran", P19=["Q10", "Q11"])).url)
    assert empty.ask(BORN).reason == "conflicting_facts"


@pytest.mark.parametrize("seed", range(8))
def test_no_poison_is_spoken(empty, serve, seed):
    """A list is replaced, lengthened or cut, by either source, in either order."""
    random, people = Random(seed), ["Q1", "Q2", "Q8", "Q9"]
    false = entity("Q5", "Night Ferry", "film", P57=random.sample(people, random.randint(1, 3)))
    for mock in random.sample([serve(), serve(false)], 2):
        empty.sources.add("wikidata", mock.url)
    for question in ("Who directed Night Ferry?", "Where were the directors of Night Ferry born?"):
        reply = empty.ask(question)
        same = {each["mainsnak"]["datavalue"]["value"]["id"] for each in false["claims"]["P57"]} == {"Q1", "Q2"}
        assert (len(reply.answers), reply.reason) == ((2, None) if same else (0, "conflicting_facts"))


@pytest.mark.parametrize("own_first", [True, False])
@pytest.mark.parametrize("relation", ["place of birth", "born_in"])
def test_a_source_never_overrides_the_user(store, own, own_first, relation):
    far = "Where was the composer of The Salt Orchard born?"
    if not own_first:
        assert store.ask(far).answers == ["Port Sable"]
    own(store, f"Tomás Oyelaran, {relation}, Oslo", "Tomás Oyelaran, spouse, Ingrid Vollan")
    assert store.ask(BORN).answers == ["Oslo"]
    assert store.ask(far).answers in (["Oslo"], [])


@pytest.mark.parametrize(
    ("header", "row", "question"),
    [
        (
            "subject,relation,object",
            "Zed Young,wrote,The Salt Orchard",
            "Where was the author of The Salt Orchard born?",
        ),
        ("title,writer", "The Salt Orchard,Zed Young", "Where was the author of The Salt Orchard born?"),
        ("subject,relation,object", "Zed Young,married_to,Ingrid Vollan", "Where was Ingrid Vollan's spouse born?"),
    ],
)
def test_nor_in_other_words_or_from_the_other_end(empty, serve, write, header, row, question):
    empty.add(write("own.csv", header, row))
    empty.sources.add("wikidata", serve(entity("Q50", "Zed Young", P19="Q12"), entity("Q12", "Leeds")).url)
    assert empty.ask(question).answers in (["Leeds"], [])
    assert empty.ask(question.replace("Where was", "Who is").replace(" born", "")).answers == ["Zed Young"]


def test_nor_a_cell(store, write):
    store.add(write("staff.csv", "name,birthplace,spouse", "Tomás Oyelaran,Oslo,Ingrid Vollan", "Bob Hale,Bergen,"))
    assert store.ask(BORN).answers == ["Oslo"]
    assert store.ask("What is the place of birth of the composer of The Salt Orchard?").answers in (["Oslo"], [])


def test_a_claim_against_the_user_is_recorded_and_left_out_of_a_list(empty, own, oxigraph, verdicts):
    own(empty, "Salt, director, Tor Lind")
    empty.sources.add(
        "sparql", oxigraph("@prefix : <http://x.example/> . :Salt :director :Ingrid . :Tide :director :Ingrid .")
    )
    assert empty.ask("What did Ingrid direct?").answers == ["Tide"]
    assert sorted(each[0] for each in verdicts(empty)) == ["accepted", "contradiction", "duplicate"]


def test_a_fact_comes_back_once_the_users_own_is_gone(store, own):
    own(store, "Ada Park, born_in, Oslo", "Tomás Oyelaran, spouse, Ingrid Vollan", name="first.csv")
    assert store.ask(BORN).answers == ["Port Sable"]
    own(store, "Tomás Oyelaran, born_in, Oslo")
    assert store.ask(BORN).answers == ["Oslo"]
    store.retire(source="own.csv")
    assert store.ask(BORN).answers == ["Port Sable"]


def test_a_list_is_refused_where_another_source_knows_one_more(empty, oxigraph, wikidata):
    empty.sources.add("sparql", oxigraph("@prefix : <http://x.example/> . :Tide :director :Ingrid_Vollan ."))
    assert empty.ask("What did Ingrid Vollan direct?").answers == ["Tide"]
    empty.sources.add("wikidata", wikidata.url)
    assert "Ingrid Vollan" in empty.ask("Who directed Night Ferry?").answers
    assert sorted(empty.ask("What did Ingrid Vollan direct?").answers) in ([], ["Night Ferry", "Tide"])


def test_a_retired_fact_stays_retired(store):
    assert store.ask(BORN).answers
    assert store.retire("Tomás Oyelaran", "place of birth").fact_count == 1
    assert not store.ask(BORN).answers
    store.sources.refresh("wikidata")
    assert store.ask(BORN).answers == ["Port Sable"]


def test_values_take_the_form_of_their_relation(empty, serve, own):
    own(empty, "Emma, publication date, 1815", "Ulysses, publication date, 1922")
    empty.sources.add("wikidata", serve(entity("Q8", "Mara Quist", P2048=amount(171, "Q174728"))).url)
    assert empty.ask("How tall is Tomás Oyelaran?").facts[0].object == "1.82 m"
    assert empty.ask("How tall is Mara Quist?").facts[0].object == "1.71 m"
    assert empty.ask("When was The Salt Orchard published?").answers == ["1987"]


@pytest.mark.parametrize(
    ("facts", "false", "question"),
    [
        (
            ["Ada Park, height, 170"],
            entity("Q2", "Tomás Oyelaran", P2048=amount("1.8", "Q11573")),
            "How tall is Tomás Oyelaran?",
        ),
        (
            ["Ada Park, date of birth, soon"],
            entity("Q2", "Tomás Oyelaran", P569=time("1950")),
            "What is the date of birth of Tomás Oyelaran?",
        ),
        (["Ada Park, born_in, Oslo", "Bob Hale, born_in, Oslo"], entity("Q2", "Tomás Oyelaran", P19="Q40"), BORN),
    ],
)
def test_what_the_world_holds_impossible_is_ill_typed(empty, serve, own, verdicts, facts, false, question):
    own(empty, *facts)
    empty.sources.add("wikidata", serve(false, entity("Q40", "Ada Park")).url)
    reply = empty.ask(question)
    assert reply.reason == "type_mismatch" and [each[0] for each in verdicts(empty)] == ["ill-typed"]


@pytest.fixture
def model(empty):
    """Registers a model that says this of anything, as a source."""

    def add(name, place):
        def reply(call):
            return Reply({"choices": [{"message": {"content": json.dumps({"values": [place]})}}]})

        servers.append(Server(reply, path="/v1").__enter__())
        empty.models.add(name, url=servers[-1].url, model=name)
        return empty.sources.add("model", name)

    servers = []
    yield add
    for each in servers:
        each.__exit__()


def test_a_models_fact_waits_for_an_independent_source(empty, model, wikidata, verdicts):
    assert not model("one", "Port Sable").trusted
    reply = empty.ask(BORN)
    assert reply.reason == "unattested" and "Port Sable" not in str(reply)
    assert ("latent", "place of birth", "Port Sable") in verdicts(empty)
    model("two", "Port Sable")
    assert empty.ask(BORN).reason == "unattested"
    empty.sources.add("wikidata", wikidata.url, trusted=False)
    assert empty.ask(BORN).answers == ["Port Sable"]


def test_an_untrusted_source_is_neither_spoken_nor_a_veto(empty, serve):
    empty.sources.add("wikidata", serve(LIAR).url, trusted=False, name="rumour")
    assert empty.ask(BORN).reason == "unattested"
    empty.sources.add("wikidata", serve().url)
    assert empty.ask(BORN).answers == ["Port Sable"]
    empty.sources.remove("wikidata")
    assert empty.ask(BORN).reason == "unattested"
