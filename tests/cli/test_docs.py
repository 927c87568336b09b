"""The manual is current, and its examples run. `python tests/cli/test_docs.py` writes docs/commands.md afresh."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from veridic.cli import veridic
from veridic.vm.refusals import Reason
from veridic.vm.syntax import METHODS, SOURCES

DOCS = Path(__file__).parents[2] / "docs"


def within(context):
    yield context
    for verb, each in getattr(context.command, "commands", {}).items():
        yield from within(click.Context(each, context, verb))


def reference():
    root = click.Context(veridic, info_name="veridic", terminal_width=110, **veridic.context_settings)
    pages = ["# Commands\n\nThis is what `--help` prints. `python tests/cli/test_docs.py` writes the page afresh."]
    pages.append(f"```text\n{root.get_help()}\n```")
    for name, command in veridic.commands.items():
        context = click.Context(command, root, name)
        pages += [f"## {name}", *(f"```text\n{each.get_help()}\n```" for each in within(context))]
    return "\n\n".join(pages) + "\n"


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert found
    return "".join(found)


@pytest.fixture
def examples(cli, checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("VERIDIC_HOME", str(tmp_path / "home"))
    shutil.copytree(checkout / "examples", tmp_path, dirs_exist_ok=True)


def test_the_command_reference_is_current():
    assert (DOCS / "commands.md").read_text("utf-8") == reference()


def test_the_spec_has_every_operation():
    spec = (DOCS / "programs.md").read_text("utf-8")
    assert [op for op in (*METHODS, *SOURCES) if not re.search(rf"[`.]{op}\(", spec)] == []


@pytest.mark.parametrize(
    "page",
    [
        "programs.md",
        "store.md",
        "certificates.md",
        "tables.md",
        "questions.md",
        "teaching.md",
        "improving.md",
        "sources.md",
        "maze.md",
        "problems.md",
        "../README.md",
    ],
)
def test_the_commands_print_what_the_page_shows(cli, examples, page):
    cli(
        "add",
        *(
            ["data"]
            if page in ("questions.md", "teaching.md", "improving.md")
            else ["data/firms.csv", "data/people.tsv"]
        ),
    )
    for example in re.split(r"^\$ veridic ", blocks(page, "console"), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        line, _, file = line.partition(" > ")
        result = cli(*shlex.split(line), status=int(shown.startswith("Refused")))
        if file:
            Path(file).write_bytes(result.stdout_bytes)
        else:
            assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), result.stdout, re.DOTALL), (
                result.stdout
            )


def test_the_questions_get_the_replies_that_the_page_shows(cli, cli_json, examples):
    cli("add", "data")
    page = (DOCS / "questions.md").read_text("utf-8")
    rows = [re.split(r" ?(?<!\\)\| ?", line)[1:4] for line in page.splitlines() if line.startswith("| ")]
    for first, question, answers in rows:
        if first.startswith("`") and question:
            assert cli_json("ask", question, status=None).get("reason") == first.strip("`"), question
        elif question not in ("", "Ask", "Example"):
            shown = answers.replace("\\", "").split(", ")
            assert sorted(cli_json("ask", question)["answers"]) == sorted(shown), question
    assert {f"`{reason}`" for reason in Reason if reason is not Reason.INVALID_PROGRAM} <= {row[0] for row in rows}


def test_the_correction_does_what_the_page_says(cli, cli_json, examples):
    Path("data/veridic.toml").write_text(blocks("tables.md", "toml"), "utf-8")
    cli("add", "data")
    assert cli_json("ask", "How many articles are in the Lighting range?")["answers"] == ["2"]


def test_the_python_examples_hold(examples):
    names = {}
    exec(blocks("python.md", "python"), names)
    assert names["reply"].receipt == 3


if __name__ == "__main__":
    (DOCS / "commands.md").write_text(reference(), "utf-8")
