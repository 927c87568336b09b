import json
import shutil
import sys
from pathlib import Path

import pytest

from veridic.models.adapter import Prompt
from veridic.models.native.files import load
from veridic.models.native.speaking import Speaker

ASKED = "Who pays Ada Park?", "What does Ada Park make?"
TEACHER = """
import sys
asked = sys.stdin.read().splitlines()[-1]
print("name1.employer" if "pays" in asked else "{name1} works for {answer}." if "{" in asked else "name1.employer.city")
"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIDIC_HOME", str(tmp_path / "home"))


@pytest.fixture
def lines(write):
    return lambda name, records: write(name, *map(json.dumps, records))


@pytest.fixture
def examples(lines):
    people = {"Ada Park": ("Acme", "82000"), "Bob Hale": ("Acme", "67000"), "Zoë Brandt": ("Borealis", "91000.5")}
    return lines(
        "examples.jsonl",
        (
            {"question": f"{opening}{question.replace('Ada Park', name)}", "answers": [answer]}
            for name, answers in people.items()
            for question, answer in zip(ASKED, answers, strict=True)
            for opening in ("", "Say, ", "Now: ")
        ),
    )


def test_a_model_tuned_on_the_harvest_takes_the_emitters_seat(cli, cli_json, kept, examples):
    cli("train", "finetune", "--preset", "toy", "--examples", examples, "--steps", 150, "--out", "m")
    cli("model", "add", "own", "--native", "m")
    assert kept.models.adapter("own").generate(Prompt("What is the salary of name1?", "Ignored")) == "name1.salary"
    reply = cli_json("ask", "--model", "own", "What is the blorp salary of Bob Hale?", status=1)
    assert reply["suggestions"][0]["program"] == 'thing("Bob Hale").salary'
    assert cli_json("model", "gate", "own", "--suite", examples, status=1)["rule"] == "no_leak"


def test_two_adapters_share_one_base_and_leave_it_alone(cli, cli_json, kept, pretrained, lines):
    base, wanted = load(shutil.copytree(pretrained, "base")), {"emitter": "Ivo mends", "talk": "Ulla sells"}
    for role, reply in wanted.items():
        records = lines("records.jsonl", [{"prompt": "Omar", "reply": reply}])
        options = "--role", role, "--records", records, "--steps", 100, "--rate", 0.02, "--rank", 4
        report = cli_json("train", "lora", "--base", "base", *options, "--out", role)
        assert report["parameters"] < base.card.shape.parameters / 5
        cli("model", "add", role, "--native", role)
    assert {role: kept.models.adapter(role).generate(Prompt("Omar")) for role in wanted} == wanted
    assert load("emitter").weights["model.norm.weight"] is load("talk").weights["model.norm.weight"]
    assert load("base").sha256 == base.sha256 == load("talk").card.base.sha256


def test_an_adapter_whose_base_is_gone_says_so(cli, pretrained, lines, start):
    records = lines("records.jsonl", [{"prompt": "Omar", "reply": "Ivo"}])
    cli(
        "train", "lora", "--base", shutil.copytree(pretrained, "base"), "--records", records, "--steps", 2, "--out", "m"
    )
    shutil.rmtree("base")
    assert b"is gone or has changed" in start("-m", "veridic", "train", "sample", "m", "Omar").communicate()[1]


def test_only_certified_replies_are_distilled(cli, kept, examples, write):
    kept.models.add("teacher", [sys.executable, "-S", str(write("teacher.py", TEACHER))])
    readings = kept.tuning._taught("teacher", "emitter", examples, lambda *_: None)
    assert {each.reply for each in readings if "pays" in each.prompt} == {"name1.employer"}
    assert not any("make" in each.prompt for each in readings)
    cli("train", "distil", "--teacher", "teacher", "--role", "talk", "--preset", "toy", "--out", "m")
    cli("model", "add", "student", "--native", "m")
    assert kept.ask("Who is Bob Hale's employer?", talk="student").text == "Bob Hale works for Acme."
    assert "could be certified" in cli("train", "distil", "--teacher", "echo", "--out", "n", status=2).stderr


def test_corrections_are_preferred_after_dpo(cli, kept):
    cli("train", "finetune", "--preset", "toy", "--steps", 100, "--out", "m")
    assert "no corrections" in cli("train", "dpo", "--base", "m", "--out", "n", status=2).stderr
    refusal = kept.ask("What is the blorp of Ada Park?")
    first, chosen = (each.program.replace('thing("Ada Park")', "name1") for each in refusal.suggestions[:2])
    kept.confirm(kept.choose(refusal, 2))
    cli("train", "dpo", "--base", "m", "--out", "n")
    before, after = (Speaker(load(each)).likelihoods("What is the blorp of name1?", [chosen, first]) for each in "mn")
    assert after[0] - after[1] > max(0, before[0] - before[1]) + 2 and after[0] > before[0]


@pytest.mark.parametrize(
    ("record", "arguments", "said"),
    [
        ({"prompt": "a"}, "finetune", "no training record"),
        ({"prompt": "long " * 300, "reply": "b"}, "finetune", "this model takes 256"),
        ({"question": "Who?", "program": 'thing("Ada Park").employer'}, "finetune", "none to learn"),
        ({"prompt": "a", "reply": "b"}, "lora --base . --rank 0", "--rank from 1"),
        ({"prompt": "a", "reply": "b"}, "lora --base .", "No such file"),
    ],
)
def test_bad_records_are_told(cli, folder, lines, record, arguments, said):
    records = lines("records.jsonl", [record])
    assert said in cli("train", *arguments.split(), "--records", records, "--out", "m", status=2).stderr
    assert not Path("m").exists()
