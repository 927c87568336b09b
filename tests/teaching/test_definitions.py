"""A defined word means just what its definition would, written out."""

import pytest

from veridic import BadInput

LUXURY = "a luxury item is a product that costs more than 100"


@pytest.fixture
def clinic(store, tmp_path):
    (tmp_path / "vets.csv").write_text("vet_id,name\n1,Gil Ash\n2,Hal Orr\n")
    (tmp_path / "dogs.csv").write_text("dog_id,name,height,vet_id\n1,Rex,70,1\n2,Fido,20,1\n3,Bolt,,2\n4,Nala,65,2\n")
    store.add(tmp_path / "vets.csv", tmp_path / "dogs.csv")
    store.teach("a giant dog is a dog with height over 60")


@pytest.mark.parametrize("question", ["Which vets are giant dogs?", "Which vets are dogs?", "Is Gil Ash a giant dog?"])
def test_to_be_one_is_not_to_have_one(ask, clinic, question):
    assert isinstance(ask(question), str)
    assert ask("Which vets have giant dogs?") == ["Gil Ash", "Hal Orr"]


def test_a_blank_is_neither_in_nor_out(ask, clinic):
    assert ask("Is Bolt a giant dog?") == "no_such_fact"
    assert ask("Which dogs are not giant dogs?") == ["Fido"]
    assert ask("Is Rex giant?") == ["yes"]


@pytest.mark.parametrize(
    ("sentence", "question", "answers"),
    [
        ("a high earner is a person with salary over 85000", "Is Mina Okafor a high earner?", ["yes"]),
        ("a high earner is a person with salary over 85000", "Who is not a high earner?", ["Ada Park", "Bob Hale"]),
        ("a Norwegian city is a city whose country is Norway", "Is Lagos a Norwegian city?", ["no"]),
        ("a cheap product is a product that costs less than 80", "Which is the cheapest product?", ["Reading Lamp"]),
        ("a product is bulky if its weight is over 4", "Which products are bulky?", ["Oak Stool", "Pine Shelf"]),
        ("staples means Oak Stool and Wool Blanket", "What is the total price of staples?", ["195"]),
        (LUXURY, "Which luxury products are there?", ["Oak Stool", "Pine Shelf"]),
        (LUXURY, "What percentage of products are luxury items?", ["40"]),
        (LUXURY, "Combien de luxury items ?", ["2"]),
    ],
)
def test_a_defined_word_stands_wherever_a_noun_can(store, ask, sentence, question, answers):
    store.teach(sentence)
    assert ask(question) == answers
    assert not store.ask(question).unchecked


def test_what_was_built_on_an_overruled_definition_is_stale(store):
    assert store.teach(LUXURY).terms[0].matches == 2
    store.teach("a trophy is a luxury item that weighs more than 5")
    learnt = store.teach("a luxury item is a product that costs more than 500")
    assert [(each.status, each.matches) for each in learnt.terms] == [("holds", 0), ("stale", None)]
    assert "Teach it again" in store.ask("List the trophies").text


def test_a_circle_through_another_definition_is_refused(store):
    store.teach(LUXURY)
    with pytest.raises(BadInput, match="circular"):
        store.teach("a product is a luxury item")


def test_a_condition_that_no_row_could_meet_is_refused(store, tmp_path):
    (tmp_path / "staff.csv").write_text("staff_id,name,department\n1,Gil Ash,Sales\n2,Hal Orr,Legal\n")
    (tmp_path / "kin.tsv").write_text(
        "subject\trelation\tobject\nWill\tage\t14\nWill\tparent\tGil Ash\nGil Ash\tspeaks\tThai\n"
    )
    store.add(tmp_path / "staff.csv", tmp_path / "kin.tsv")
    with pytest.raises(BadInput):
        store.teach("a teenager is a staff member with age over 12")


def test_an_erasure_spares_a_threshold_that_equals_an_erased_value(store):
    store.teach("a fatcat is a person with salary over 67000")
    store.teach("Bobby is a nickname for Bob Hale")
    assert store.erase("Bob Hale", confirm=True).wordings == ["Bobby"]
