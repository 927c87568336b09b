import pytest

from veridic import Veridic

FACTS = ["Ines,date_of_birth,1990-01-05", "Blinky,type,ghost", "Blinky,location,Attic", "Pinky,type,ghost"]
FACTS += ["Attic,floor,3", "Cellar,floor,1", "Attic,windows,2", "Cellar,windows,1"]
FACTS += ["Mosswood,country,Norway", "Oslo,country,Norway", "Kon Tiki,country of origin,Norway", "Tor,met,Blinky"]


@pytest.mark.parametrize(
    ("question", "allowed"),
    [
        ("Where was Ines born?", [[]]),
        ("Where were the ghosts?", [[], ["Attic"]]),
        ("How many floors are there?", [[], ["2"]]),
        ("What is the country of origin of Mosswood?", [[]]),
        ("Did Tor meet all the ghosts?", [[], ["no"]]),
        ("Did Tor meet any ghosts?", [["yes"]]),
        ("Where is Blinky?", [["Attic"]]),
        ("How many windows are there?", [["3"]]),
    ],
)
def test_no_neighbouring_question_is_answered(write, question, allowed):
    with Veridic.open() as store:
        store.add(write("house.csv", "subject,relation,object", *FACTS))
        assert store.ask(question).answers in allowed
