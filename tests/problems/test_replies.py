import json
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import pytest

from veridic import Veridic, verify

BOXES = "A box holds 12 pens. Mia buys 4 boxes and gives away 9 pens. How many pens does she have left?"
SURE = {"": {"a * b": 1}, "a * b": {"r1 - c": 1}}
UNSURE = {"": {"a * b": 0.8, "a + b": 0.2}, "a * b": {"r1 - c": 1}}


def test_a_reply_shows_each_step_and_its_certificate_replays_them(empty, proposing):
    proposing(SURE, SURE)
    reply = empty.ask(BOXES)
    assert (reply.answers, reply.basis, reply.steps) == (["39"], "agreement", ["12 × 4 = 48", "48 − 9 = 39"])
    assert empty.run(reply.program).answers == ["39"]
    assert verify(certificate := empty.certificate(reply), empty.key()).ok
    assert b"agreement" in b64decode(json.loads(certificate)["payload"])


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        ("How many goats and ducks are there?", ["38"]),
        ("How many animals are there?", ["38"]),
        ("How many brown cows are there?", []),
        ("How old is the farmer?", []),
    ],
)
def test_nothing_is_said_of_what_the_problem_never_mentions(empty, proposing, question, answers):
    proposing(*[{"": {"a + b": 1}}] * 2)
    assert empty.ask(f"A farm has 31 goats and 7 ducks. {question}").answers == answers


@pytest.mark.parametrize("other", [UNSURE, {"": {"a + b": 1}}, {"": {"pass": 1}}])
def test_without_two_that_are_sure_of_one_value_the_paths_are_only_offered(empty, proposing, other):
    proposing(SURE, other)
    reply = empty.ask(BOXES)
    assert reply.reason == "no_agreement"
    assert "39" in [empty.run(each.program).answers[0] for each in reply.suggestions]
    assert empty.choose(reply, 1).basis == "chosen"


def test_a_division_by_zero_is_refused_for_that(empty, proposing):
    proposing(*[{"": {"a / b": 1}}] * 2)
    assert "divide by zero" in empty.ask("Ada shares 12 pens among 0 friends. How many does each get?").text


def test_more_than_twelve_steps_are_refused_for_that(empty, proposing):
    steps = ["a + b", *(f"r{at} + b" for at in range(1, 14))]
    proposing(*[{", ".join(steps[:at]): {step: 1} for at, step in enumerate(steps)}] * 2)
    reply = empty.ask(BOXES)
    assert (reply.reason, "12 steps" in reply.text) == ("over_budget", True)


@pytest.mark.parametrize(
    ("text", "reason", "cause"),
    [
        ("Tom has 5 apples. He buys 3 more.", "not_a_question", "no question"),
        (f"Tom has {', '.join(['5'] * 41)} apples. How many does he have?", "over_budget", "41 quantities"),
        (f"Tom has 5 {'big ' * 400}apples and 3 pears. How many fruits are there?", "over_budget", "320"),
        ("It is -5 degrees and warms by 8 degrees. What is the temperature now?", "unexplained_words", "'-5'"),
        ("A pen costs 1,5 euros. How much do 4 pens cost?", "unexplained_words", "'1,5'"),
    ],
)
def test_bad_input_is_refused_with_its_cause(empty, proposing, text, reason, cause):
    proposing(SURE, SURE)
    reply = empty.ask(text)
    assert (reply.reason, cause in reply.text) == (reason, True)


@pytest.mark.parametrize(
    "question",
    [
        "Ada Park got 2 raises of 500. How much does Ada Park earn?",
        "There were 2 raises of 500. What is the total salary?",
        "How many people earn more than 5 times 100?",
        "For firms with 2 or 3 people, how many are there?",
    ],
)
def test_a_question_about_stored_facts_is_never_taken_for_a_problem(kept, proposing, question):
    proposing(*[{"": {"a * b": 1}}] * 2)
    assert (reply := kept.ask(question)).basis != "agreement"
    assert reply.reason != "no_agreement"
    assert kept.ask("There are 2 bags of 500 nails. How many nails are there?").answers == ["1000"]


def test_a_store_of_several_worlds_solves_problems_too(folder, staff, proposing):
    proposing(SURE, SURE)
    with Veridic.open(folder, world="other") as store:
        store.add(staff)
    with Veridic.open(folder) as store:
        assert [store.ask(each).answers for each in (BOXES, "What is 6 times 7?")] == [["39"], ["42"]]


def test_a_conversation_takes_a_problem_for_a_question(kept, proposing):
    proposing(SURE, SURE)
    assert kept.chat(BOXES).reply.answers == ["39"]


def test_a_problem_needs_no_store_and_makes_one_only_when_asked(cli, monkeypatch, proposing):
    proposing(SURE, SURE)
    monkeypatch.delenv("VERIDIC_STORE")
    assert json.loads(cli("ask", BOXES, "--json").stdout)["receipt"] is None
    assert "42" in cli("run", "6 * 7").stdout
    assert "There is no store" in cli("ask", "Who founded Acme?", status=2).stderr
    assert not Path(".veridic").exists()
    cli("ask", BOXES, "--certificate", "proof.json")
    cli("verify", "proof.json")


def test_other_questions_load_no_solver(folder):
    code = f"""
import sys
from veridic import Veridic
store = Veridic.open({str(folder)!r})
assert store.ask("What is Ada Park's salary?").answers
assert not [name for name in sys.modules if "problems" in name or "solver" in name]
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


STEPPER = """
import json, sys
done = sys.stdin.read().count("\\nr")
steps = dict(left="n1", sign="*", right="n2"), dict(left="r1", sign=sys.argv[1], right="n3"), dict(sign="stop")
print(json.dumps(steps[done]))
"""


def test_an_outside_model_seconds_a_proposer_only_once_it_has_passed_the_gate(
    empty, proposing, write, monkeypatch, tmp_path
):
    monkeypatch.setenv("VERIDIC_HOME", str(tmp_path / "home"))
    proposing(SURE, UNSURE)
    suite = [{"question": BOXES.replace("12", str(at)), "answers": [str(4 * at - 9)]} for at in range(10, 30)]
    for name, sign in (("right", "-"), ("astray", "+")):
        empty.models.add(name, [sys.executable, "-S", str(write("stepper.py", STEPPER)), sign])
    assert empty.models.gate("astray", suite).decision != "promote"
    with pytest.raises(Exception, match="must pass the gate"):
        empty.models.seat("solver", "astray")
    assert empty.models.gate("right", suite).decision == "promote"
    empty.models.seat("solver", "right")
    assert ((reply := empty.ask(BOXES)).answers, "and right@" in reply.emitter) == (["39"], True)
    empty.models.rollback(suite)
    assert empty.ask(BOXES).reason == "no_agreement"
