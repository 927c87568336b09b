"""How labels, numbers and dates are worded."""

import pytest

from veridic import Veridic

PLOTS = (
    "name,price,sale date",
    "Alder,12,2023-12-31",
    "Birch,1500,2024-03-04",
    "Cedar,2500000,2024-03-31",
    "Damson,-0.5,2024-04-01",
)


@pytest.fixture
def answers(write):
    def asked(question, *lines):
        with Veridic.open() as store:
            store.add(write("plots.csv", *lines))
            return store.ask(question).answers

    return asked


@pytest.mark.parametrize("label", ["directed_by", "directedBy", "DIRECTED-BY", "director", "has_director"])
@pytest.mark.parametrize("question", ["Who directed Alder?", "Who is Alder's director?", "Who is Alder directed by?"])
def test_a_label_gives_its_noun_and_its_verb(answers, label, question):
    assert answers(question, "subject,relation,object", f"Alder,{label},Ann Lee") == ["Ann Lee"]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What does Birch glorp?", ["Cedar"]),
        ("What glorps Birch?", ["Alder"]),
        ("What is Birch glorped by?", ["Alder"]),
        ("What is glorped by Birch?", ["Cedar"]),
    ],
)
def test_a_verb_that_no_vocabulary_has_keeps_its_direction(answers, question, expected):
    assert answers(question, "subject,relation,object", "Alder,glorps,Birch", "Birch,glorps,Cedar") == expected


@pytest.mark.parametrize(
    ("spelling", "plot"),
    [
        ("twelve", "Alder"),
        ("12.00", "Alder"),
        ("1,500", "Birch"),
        ("1.5k", "Birch"),
        ("fifteen hundred", "Birch"),
        ("2.5 million", "Cedar"),
        ("2,500,000", "Cedar"),
        ("-0.5", "Damson"),
        ("−0.5", "Damson"),
    ],
)
def test_a_number_has_many_spellings(answers, spelling, plot):
    assert answers(f"Which plot has a price of exactly {spelling}?", *PLOTS) == [plot]


@pytest.mark.parametrize(
    ("spelling", "plots"),
    [
        ("on 2024-03-04", ["Birch"]),
        ("on 4 March 2024", ["Birch"]),
        ("on March 4th, 2024", ["Birch"]),
        ("in Mar 2024", ["Birch", "Cedar"]),
        ("in Q1 2024", ["Birch", "Cedar"]),
        ("in 2023", ["Alder"]),
        ("on 04/03/2024", []),
        ("on 03/04/2024", []),
    ],
)
def test_a_date_has_many_spellings_and_an_unclear_one_is_not_guessed(answers, spelling, plots):
    assert answers(f"Which plots have a sale date {spelling}?", *PLOTS) == plots
