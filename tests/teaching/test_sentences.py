"""What `teach` reads, and what then holds."""

import pytest

from veridic import BadInput

LUXURY = "a luxury item is a product that costs more than 100"


@pytest.mark.parametrize(
    ("sentence", "question", "answers"),
    [
        ("gaffer means manager", "Who is Ada Park's gaffer?", ["Mina Okafor"]),
        ("Gaffer is another word for manager.", "Who are the gaffers of Ada Park?", ["Mina Okafor"]),
        ('By "gaffer" I mean "reports_to"', "gaffer of Ada Park", ["Mina Okafor"]),
        ("kickstarted means founded", "Who kickstarts Acme?", ["Mina Okafor"]),
        ("to kickstart means to found", "Which company was kickstarted by Mina Okafor?", ["Acme"]),
        ("damage means price", "What is the average damage of furniture?", ["165"]),
        ("wares means products", "How many wares are there?", ["5"]),
        ("spendy means expensive", "Which product is the most spendy?", ["Pine Shelf"]),
        ("Ada Park is also called Addie", "Who does addie work for?", ["Acme"]),
        ("Addie is also known as Ada Park", "Who does Addie work for?", ["Acme"]),
        ("woodwork means Furniture", "How many products are woodwork?", ["2"]),
        ("innit means nothing", "What is the price of Oak Stool innit?", ["120"]),
        (LUXURY, "How many luxury items are there?", ["2"]),
        (LUXURY, "Which luxury item is the lightest?", ["Oak Stool"]),
        (LUXURY, "Which products are luxury?", ["Oak Stool", "Pine Shelf"]),
        (LUXURY, "Is Reading Lamp a luxury item?", ["no"]),
        (LUXURY, "Which products are not luxury items?", ["Harbour Lamp", "Reading Lamp", "Wool Blanket"]),
        (LUXURY, "How many orders are for luxury items?", ["2"]),
        ("Acmeites are people who work for Acme", "Which Acmeite was born in Bergen?", ["Ada Park"]),
    ],
)
def test_a_refusal_becomes_an_answer(store, ask, sentence, question, answers):
    assert isinstance(ask(question), str)
    (term,) = store.teach(sentence).terms
    reply = store.ask(question)
    assert sorted(reply.answers) == answers, reply.text
    assert [each.number for each in reply.taught] == [term.number]
    assert store.run(reply.program).answers == reply.answers


def test_a_definition_says_nothing_of_other_classes(store, ask):
    store.teach(LUXURY)
    assert isinstance(ask("How many luxury orders are there?"), str)


def test_a_definition_builds_on_another_and_keeps_it_from_being_retired_alone(store, ask):
    store.teach(LUXURY)
    store.teach("a showpiece is a luxury item that weighs more than 5 kg")
    assert ask("List the showpieces") == ["Pine Shelf"]
    with pytest.raises(BadInput, match="was defined with entry 1"):
        store.retire_terms(1)
    with pytest.raises(BadInput, match="circular"):
        store.teach("a luxury item is a showpiece that costs more than 5")


def test_a_denial_takes_a_meaning_away_and_is_not_suggested(store, ask):
    store.teach("boss does not mean manager")
    reply = store.ask("Who is Ada Park's boss?")
    assert reply.status == "refused"
    assert not any("reports_to" in each.program for each in reply.suggestions)
    assert ask("Who is Ada Park's manager?") == ["Mina Okafor"]


def test_a_correction_replaces_a_meaning(store, ask):
    assert [term.trust for term in store.teach("boss means employer, not manager").terms] == [100, 100]
    assert ask("What is Ada Park's boss?") == ["Acme"]


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("", "not a sentence"),
        ("gaffer", "not a sentence"),
        ("gaffer means wizard", "'wizard' cannot be read"),
        ("gaffer does not mean wizard", "Nothing in the facts is called 'wizard'"),
        ("a giant is a product with a wingspan over 5", "cannot be read"),
        ("a giant is a giant that costs more than 5", "circular"),
        ("gaffer means gaffer", "circular"),
        ("not means manager", "fragment"),
        ("and the means manager", "fragment"),
        ("Ada Park is a welder", "states a fact"),
        ("Aurora is also called Rory", "More than one thing"),
        ("price means nothing", "names something"),
        ("spend means the average price of products", "must pick some things out"),
        ("x " * 300 + "means manager", "the limit is 500"),
    ],
)
def test_a_bad_sentence_stores_nothing_and_gives_an_example_that_works(store, sentence, cause):
    before = store.log(None)
    with pytest.raises(BadInput, match=cause) as raised:
        store.teach(sentence)
    assert store.log(None) == before
    assert store.teach(str(raised.value).split('"')[-2]).receipt


@pytest.mark.parametrize(
    ("sentence", "question", "answers"),
    [
        ("kickstarted means founded by", "Who kickstarted Acme?", ["Mina Okafor"]),
        ("gaffer means reports to", "Who is Ada Park's gaffer?", ["Mina Okafor"]),
        ("hails from means born in", "Who hails from Bergen?", ["Ada Park"]),
        ("toils at means employer", "Who toils at Acme Labs?", ["Zoë Brandt"]),
        ("brass and readies mean salary", "What is Ada Park's brass?", ["82000"]),
        ("Treat lolly as salary", "What is Ada Park's lolly?", ["82000"]),
        ("the product Oak Stool is also called Stooly", "What is the price of Stooly?", ["120"]),
    ],
)
def test_other_ways_to_give_a_wording(store, ask, sentence, question, answers):
    store.teach(sentence)
    assert ask(question) == answers


@pytest.mark.parametrize(
    "sentence",
    [
        None,
        "fo\x1b[31mo means salary",
        "salary does not mean salary",
        "the product that costs over 100 is also called Rex",
    ],
)
def test_an_odd_sentence_is_refused(store, sentence):
    with pytest.raises(BadInput):
        store.teach(sentence)
