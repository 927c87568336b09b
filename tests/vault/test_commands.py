import os
import sys
from pathlib import Path

import pytest

from veridic.cli import edge

pytestmark = pytest.mark.both_forms

QUESTION = "Who is the employer of Ada Park?"
NEEDING = [
    ("ask", QUESTION),
    ("retire", "Ada Park"),
    ("erase", "Ada Park", "--yes"),
    ("certificate", 3, "answer.json"),
    ("review",),
    ("backup", "backup"),
    ("vault", "passphrase"),
    ("vault", "unlock"),
]


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setattr(edge, "is_terminal", lambda: True)


def test_the_ledger_verifies_without_the_passphrase(secrets, cli, cli_json, monkeypatch):
    cli("certificate", 3, "answer.json")
    Path("before").write_text(cli("log", "--checkpoint").stdout, "utf-8")
    key = cli("key").stdout
    assert "VERIDIC_PASSPHRASE" in cli("vault", "lock", status=2).stderr
    assert cli_json("vault", "status")["encrypted"] == []
    with monkeypatch.context() as patch:
        patch.setenv("VERIDIC_PASSPHRASE", "sesame")
        cli("vault", "lock")
        assert "already" in cli("vault", "lock", status=2).stderr
    Path("after").write_text(cli("log", "--checkpoint").stdout, "utf-8")
    assert cli("key").stdout == key
    assert [cli_json("check", "--checkpoint", each)["ok"] for each in ("before", "after")] == [True, True]
    assert cli_json("verify", "answer.json")["checked"] == "complete"
    assert "9 encrypted payloads" in (status := cli("vault", "status").stdout)
    assert "Not encrypted:\n  the facts" in status


@pytest.mark.parametrize(("passphrase", "said"), [("", "Set VERIDIC_PASSPHRASE"), ("barley", "does not open")])
@pytest.mark.embedded
def test_what_needs_the_passphrase_fails_in_one_line(locked, cli, monkeypatch, passphrase, said):
    monkeypatch.setenv("VERIDIC_PASSPHRASE", passphrase)
    monkeypatch.setenv("VERIDIC_NEW_PASSPHRASE", "oats")
    before = (locked / "store.sqlite").read_bytes(), sorted(Path().iterdir())
    for command in [*NEEDING, *[("check",)] * bool(passphrase)]:
        result = cli(*command, status=2)
        assert (result.stdout, result.stderr.count("\n"), said in result.stderr) == ("", 1, True), command
    assert ((locked / "store.sqlite").read_bytes(), sorted(Path().iterdir())) == before


def test_a_terminal_is_prompted_only_where_the_passphrase_is_needed(secrets, cli, terminal, staff, monkeypatch):
    def typing(*command, typed=()):
        monkeypatch.setenv("VERIDIC_PASSPHRASE", "")
        output = cli(*command, input="".join(f"{line}\n" for line in typed)).output
        assert not any(line in output for line in typed)

    typing("ask", QUESTION)
    typing("vault", "lock", typed=["sesame", "sesame"])
    typing("check")
    typing("add", staff, typed=["sesame"])
    typing("review", typed=["sesame"])
    typing("vault", "passphrase", typed=["sesame", "barley", "barley"])
    typing("backup", "backup", typed=["barley"])
    assert os.environ["VERIDIC_PASSPHRASE"] == "barley"
    typing("verify", "backup", typed=["barley"])
    typing("restore", "backup", "--store", "new", typed=["barley"])
    typing("certificate", 3, "answer.json", typed=["barley"])
    typing("vault", "unlock", typed=["barley"])
    typing("ask", QUESTION)


def test_a_models_command_is_not_handed_the_passphrase(locked, cli, write, tmp_path, monkeypatch):
    monkeypatch.setenv("VERIDIC_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("VERIDIC_PASSPHRASE", "sesame")
    script = write("model.py", "import os", f"print(os.environ, file=open({str(tmp_path / 'seen')!r}, 'w'))")
    cli("model", "add", "mine", "--", sys.executable, script)
    cli("model", "check", "mine", status=None)
    assert "sesame" not in (seen := Path("seen").read_text()) and "postgresql://" not in seen


def test_log_and_check_say_what_they_could_not_open(locked, cli, cli_json, monkeypatch):
    summaries = [entry["summary"] for entry in cli_json("log")]
    assert summaries[2:] == ["[encrypted]"] * 9 + ["the store was put in the vault"]
    assert cli_json("check") == {"ok": True, "problems": [], "unopened": 9}
    assert "9 encrypted payloads could not be opened" in cli("check").stdout
    monkeypatch.setenv("VERIDIC_PASSPHRASE", "sesame")
    assert QUESTION in cli("log").stdout
    assert cli("check").stdout == "The store is intact.\n"
