"""Exit statuses, JSON fields and bad input."""

import csv
import io
import json
import re

import pytest

QUESTION = "Which city is Ada Park's employer in?"
CITY = 'thing("Ada Park").employer.city'
PAY = 'subjects("salary").rows(it, it.salary)'


def test_an_answer_has_the_promised_fields(folder, cli_json):
    reply = cli_json("ask", QUESTION)
    assert re.fullmatch("[0-9a-f]{64}", reply.pop("snapshot"))
    assert "Oslo" in reply.pop("text")
    assert "Ada Park" in reply.pop("reading")
    assert reply == {
        "status": "answered",
        "question": QUESTION,
        "answers": ["Oslo"],
        "program": CITY,
        "facts": [
            {"subject": "Ada Park", "relation": "employer", "object": "Acme", "source": "people.csv:2"},
            {"subject": "Acme", "relation": "city", "object": "Oslo", "source": "people.csv:8"},
        ],
        "fact_count": 2,
        "unchecked": [],
        "basis": "unique",
        "brain": "built-in",
        "receipt": 3,
    }


def test_a_refusal_has_the_promised_fields(folder, cli_json):
    reply = cli_json("run", 'ask(thing("Acme"), thing("Borealis")).city', status=1)
    assert reply.keys() == {"status", "question", "reason", "text", "suggestions", "snapshot", "brain", "receipt"}
    assert (reply["status"], reply["reason"], reply["receipt"]) == ("refused", "ambiguous_entity", 3)
    assert [suggestion.keys() for suggestion in reply["suggestions"]] == [{"reading", "program"}] * 2


def test_all_answers_and_the_first_hundred_facts_are_given(cli, cli_json, tmp_path):
    (tmp_path / "club.csv").write_text("subject,relation,object\n" + "".join(f"p{n},club,chess\n" for n in range(150)))
    reply = cli_json("run", 'thing("chess").^club', "--from", "club.csv")
    assert (len(reply["answers"]), len(reply["facts"]), reply["fact_count"], reply["receipt"]) == (150, 100, 150, None)
    assert "p149" in cli("run", 'thing("chess").^club', "--from", "club.csv").stdout
    assert not (tmp_path / "store").exists()


def test_the_store_is_the_option_else_the_variable_else_the_default(cli, people, tmp_path, monkeypatch):
    cli("add", people, "--store", "named")
    cli("add", people)
    monkeypatch.delenv("VERIDIC_STORE")
    cli("add", people)
    assert {path.parent.name for path in tmp_path.glob("*/key")} == {"named", "store", ".veridic"}


def test_a_newcomers_round(cli, cli_json, people, tmp_path):
    assert "people.csv  8 facts added" in cli("add", people).stdout
    assert "unchanged" in cli("add", people).stdout
    asked = cli("ask", *QUESTION.split(), "--certificate", "answer.json", "--explain")
    assert all(part in asked.stdout for part in ("Oslo", "people.csv:8", CITY, "Receipt 3", "verdict accepted"))
    assert asked.stderr == "Certificate written to answer.json\n"
    assert "salary" in cli("schema").stdout
    before = cli_json("schema")["snapshot"]
    assert "1 fact retired" in cli("retire", "Acme", "city").stdout
    assert "no_such_fact" in cli("run", CITY, status=1).stdout
    assert cli_json("run", CITY, "--as-of", before)["answers"] == ["Oslo"]
    (tmp_path / "key.pub").write_text(cli("key").stdout)
    assert cli_json("verify", "answer.json").items() >= {"ok": True, "checked": "complete"}.items()
    assert cli_json("verify", "answer.json", "--key", "key.pub", "--store", "none")["checked"] == "support"
    assert [entry["kind"] for entry in cli_json("log", "--changes")] == ["add", "retire"]
    assert len(cli("log", "-n", 10**30).stdout.splitlines()) == 7
    assert "intact" in cli("check").stdout


def test_a_certificate_of_another_store_fails(cli, cli_json, folder, people):
    cli("add", people, "--store", "other")
    cli("run", CITY, "--store", "other", "--certificate", "other.json")
    assert cli_json("verify", "other.json", status=1).items() >= {"ok": False, "checked": None}.items()


def test_a_broken_file_leaves_no_new_store_behind(cli, people, tmp_path):
    (tmp_path / "broken.csv").write_text("subject,relation,object\na,b,c\nd,e,f,g\n")
    result = cli("add", people, "broken.csv", "--store", "deep/store", status=2)
    assert (result.stdout, "broken.csv:3" in result.stderr) == ("", True)
    assert not (tmp_path / "deep").exists()
    assert "broken.csv:3" in cli("add", "broken.csv", "--skip-bad-rows").stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["add"],
        ["add", "none.csv"],
        ["add", "people.csv", "--store", "people.csv"],
        ["add", "people.csv", "--store", "."],
        ["add", "people.csv", "--store", "x" * 300],
        ["add", "store/key"],
        ["ask"],
        ["ask", "x", "--store", "none"],
        ["ask", "x", "--store", "people.csv"],
        ["ask", "x", "--store", "x" * 300],
        ["ask", "x", "--batch", "people.csv"],
        ["ask", "--batch", "none.txt"],
        ["ask", "--batch", "store"],
        ["ask", "x", "--from", "none.csv"],
        ["ask", "x", "--from", "x" * 300],
        ["ask", "x", "--from", "people.csv", "--as-of", "2020"],
        ["ask", "x", "--from", "people.csv", "--certificate", "c.json"],
        ["ask", "x", "--certificate", "none/c.json"],
        ["ask", "x", "--certificate", "store/key"],
        ["ask", "x", "--certificate", "x" * 300 + "/c.json"],
        ["ask", "x", "--as-of", "soon"],
        ["ask", "x", "--as-of", ""],
        ["ask", "x", "--as-of", "0000"],
        ["ask", "x", "--format", "csv", "--json"],
        ["run", "--batch", "people.csv", "--choose", "1"],
        ["retire"],
        ["retire", "Nobody"],
        ["retire", "\udcff"],
        ["retire", "--source", "none.csv"],
        ["certificate", "2", "c.json"],
        ["verify", "people.csv"],
        ["verify", "none.json"],
        ["verify", "store/store.sqlite"],
        ["verify", "people.csv", "--key", "store/key"],
        ["check", "--store", "none"],
        ["check", "--checkpoint", "none"],
        ["log", "-n", "-1"],
        ["erase-everything"],
    ],
    ids=lambda arguments: ascii(" ".join(arguments))[:50],
)
def test_bad_usage_exits_with_2_and_changes_nothing(cli, folder, arguments):
    before = cli("log", "--checkpoint").stdout
    result = cli(*arguments, status=2)
    assert (result.stdout, bool(result.stderr)) == ("", True)
    assert cli("log", "--checkpoint").stdout == before
    assert {path.name for path in folder.parent.iterdir()} == {"store", "people.csv"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_batch_gives_one_reply_a_line_in_order(cli, folder, tmp_path, encoding):
    lines = [
        json.dumps({"question": QUESTION, "id": 1}),
        "",
        QUESTION,
        "a\u2028b\x85\0c",
        '{"question": "\\ud800"}',
        "[1]",
    ]
    (tmp_path / "batch").write_bytes("\r\n".join([*lines, '{"question": ""}']).encode(encoding))
    replies = [json.loads(line) for line in cli("ask", "--batch", "batch", "--json").stdout.splitlines()]
    assert [reply["status"] for reply in replies] == ["answered"] * 2 + ["refused"] * 4
    assert [reply["receipt"] for reply in replies] == list(range(3, 9))


@pytest.mark.parametrize(
    "line", [b"{", b'{"program": 3}', b'{"question": "x"}', b'{"a":' * 50_000, b"caf\xe9"], ids=range(5)
)
def test_a_bad_batch_names_its_line_and_runs_nothing(cli, cli_json, folder, line):
    result = cli("run", "--batch", "-", input=b"1 + 1\n" + line, status=2)
    assert (result.stdout, result.stderr[:4]) == ("", "-:2:")
    assert len(cli_json("log")) == 2


def test_an_empty_batch_is_done(cli, folder):
    assert cli("ask", "--batch", "-", "--json", input="").stdout == ""


def test_rows_come_in_real_columns(cli, folder):
    rows = [["Ada Park", "82000"], ["Bob Hale", "67000"], ["Zoë Brandt", "91000.5"]]
    assert list(csv.reader(io.StringIO(cli("run", PAY, "--format", "csv").stdout))) == [["name", "salary"], *rows]
    reply = json.loads(cli("run", PAY, "--format", "json").stdout)
    assert (reply["columns"], reply["rows"], reply["answers"][0]) == (["name", "salary"], rows, "Ada Park | 82000")
    table = ["name         salary", "Ada Park      82000", "Bob Hale      67000", "Zoë Brandt  91000.5"]
    assert cli("run", PAY, "--format", "table").stdout.splitlines() == table
    assert all(line in cli("run", PAY).stdout for line in table)


def test_a_refusal_puts_nothing_in_a_csv(cli, folder):
    result = cli("run", 'thing("Nobody")', "--format", "csv", status=1)
    assert (result.stdout, "unknown_entity" in result.stderr) == ("", True)


@pytest.fixture
def odd(cli, tmp_path):
    cells = [
        "=1+1",
        "+a",
        "-b",
        "@SUM(A1)",
        "x;=2",
        "a | b",
        'say "hi", twice',
        "[red]x[/red]",
        "\x1b[2J\x9b\x07\u202e",
    ]
    with (tmp_path / "odd.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("subject", "relation", "object"), *((cell, "=n", "-5") for cell in cells)])
    cli("add", "odd.csv")
    return 'subjects("=n").rows(it, it.`=n`)'


def test_a_csv_holds_no_live_formula(cli, odd):
    header, *rows = csv.reader(io.StringIO(cli("run", odd, "--format", "csv").stdout))
    assert header == ["name", "'=n"]
    assert {number for _, number in rows} == {"-5"}
    assert {name for name, _ in rows} >= {"'=1+1", "'+a", "'-b", "'@SUM(A1)", "x;'=2", "a | b", 'say "hi", twice'}


@pytest.mark.parametrize("options", [[], ["--explain"], ["--format", "table"], ["--format", "csv"], ["--json"]])
def test_a_cell_stays_text(cli, odd, options):
    printed = cli("run", odd, *options).stdout + cli("log").stdout + cli("retire", "--source", "odd.csv").stdout
    assert "[red]x[/red]" in printed
    assert "[2J" in printed
    assert not re.search("[\x1b\x9b\x07\u202e]", printed)
