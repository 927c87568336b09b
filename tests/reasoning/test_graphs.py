import pytest

from veridic import Veridic

FACTS = ["Ines,date_of_birth,1990-01-05", "Blinky,type,ghost", "Blinky,location,Attic", "Pinky,type,ghost"]
FACTS += ["Attic,floor,3", "Cellar,floor,1", "Attic,windows,2", "Cellar,windows,1"]


@pytest.mark.parametrize(
    ("question", "allowed"),
    [
        ("Where was Ines born?", [[]]),
        ("Where were the ghosts?", [[], ["Attic"]]),
        ("How many floors are there?", [[], ["2"]]),
        ("Where is Blinky?", [["Attic"]]),
        ("How many windows are there?", [["3"]]),
    ],
)
def test_a_place_or_a_count_is_not_answered_with_something_else(write, question, allowed):
    with Veridic.open() as store:
        store.add(write("house.csv", "subject,relation,object", *FACTS))
        assert store.ask(question).answers in allowed
