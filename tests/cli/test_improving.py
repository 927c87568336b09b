import os
import subprocess
import sys
from pathlib import Path


def test_the_proof_runs(checkout):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", checkout / "examples" / "proof.sh"], capture_output=True, text=True, env=os.environ | {"PATH": path}
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_brain_and_a_store_move_through_files(cli, cli_json, checkout):
    data, examples = checkout / "examples" / "data", checkout / "examples" / "examples.csv"
    cli("add", data)
    assert cli_json("improve", status=1)["decision"] == "reject"
    brain = cli_json("improve", "--examples", examples)["brain"]
    assert [(each["id"], each["live"]) for each in cli_json("brain", "list")] == [("built-in", False), (brain, True)]
    cli("brain", "export", brain, "brain.zip")
    Path("key.pub").write_text(cli("key").stdout)
    assert cli_json("verify", "brain.zip")["checked"] == "bundle"

    cli("add", data, "--store", "other")
    assert not cli_json("verify", "brain.zip", "--store", "other", status=1)["ok"]
    assert "--key" in cli("brain", "import", "brain.zip", "--store", "other", status=1).stderr
    cli("brain", "import", "brain.zip", "--key", "key.pub", "--store", "other")
    assert "Promoted (all_passed)" in cli("brain", "gate", brain[:6], "--store", "other").stdout

    cli("backup", "backup.zip", "--store", "other")
    cli("restore", "backup.zip", "--store", "third")
    assert cli_json("eval", examples, "--store", "third")["total"] == cli_json("eval", examples)["total"]


def test_feedback_is_shown_as_text_and_approved_by_id(cli, cli_json, people, write):
    cli("add", people)
    cli(
        "review",
        "--add",
        write("feedback.jsonl", '{"id": 7, "question": "Who \\u001b[2J runs Acme?", "answers": "Ada Park"}'),
    )
    assert "Who \\x1b[2J runs Acme?" in cli("review").stdout
    cli("review", "--approve", 7)
    assert cli_json("review")["feedback"] == []
    assert "approved" in cli("log", "--changes").stdout


def test_bad_input_changes_nothing(cli, people, write):
    cli("add", people)
    before = cli("log").stdout
    for arguments in (
        ("improve", "--examples", "missing.jsonl"),
        ("improve", "--examples", people),
        ("improve", "--rounds", 0),
        ("improve", "--policy", people),
        ("eval", write("empty.jsonl", "")),
        ("brain", "show", "beef"),
        ("brain", "export", "built-in", "brain.zip"),
        ("brain", "import", "missing.zip"),
        ("brain", "rollback"),
        ("backup", people),
        ("backup", "no/such/folder.zip"),
    ):
        assert cli(*arguments, status=2).stderr
    assert cli("log").stdout == before
