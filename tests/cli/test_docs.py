"""The manual is current, and its examples run. `python tests/cli/test_docs.py` writes docs/commands.md afresh."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from veridic.cli import veridic
from veridic.vm.syntax import METHODS, SOURCES

DOCS = Path(__file__).parents[2] / "docs"


def reference():
    root = click.Context(veridic, info_name="veridic", terminal_width=110, **veridic.context_settings)
    pages = ["# Commands\n\nThis is what `--help` prints. `python tests/cli/test_docs.py` writes the page afresh."]
    pages.append(f"```text\n{root.get_help()}\n```")
    for name, command in veridic.commands.items():
        pages.append(f"## {name}\n\n```text\n{click.Context(command, root, name).get_help()}\n```")
    return "\n\n".join(pages) + "\n"


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert found
    return "".join(found)


@pytest.fixture
def examples(cli, checkout, tmp_path):
    shutil.copytree(checkout / "examples", tmp_path, dirs_exist_ok=True)


def test_the_command_reference_is_current():
    assert (DOCS / "commands.md").read_text("utf-8") == reference()


def test_the_spec_has_every_operation():
    spec = (DOCS / "programs.md").read_text("utf-8")
    assert [op for op in (*METHODS, *SOURCES) if not re.search(rf"[`.]{op}\(", spec)] == []


@pytest.mark.parametrize("page", ["programs.md", "store.md", "certificates.md"])
def test_the_commands_print_what_the_page_shows(cli, examples, page):
    cli("add", *(f"data/{name}" for name in ("firms.csv", "people.tsv")))
    for example in re.split(r"^\$ veridic ", blocks(page, "console"), flags=re.MULTILINE)[1:]:
        line, _, shown = example.partition("\n")
        line, _, file = line.partition(" > ")
        result = cli(*shlex.split(line))
        if file:
            Path(file).write_bytes(result.stdout_bytes)
        else:
            assert re.fullmatch(".*".join(map(re.escape, shown.split("...\n"))), result.stdout, re.DOTALL), (
                result.stdout
            )


def test_the_python_examples_hold(examples):
    names = {}
    exec(blocks("python.md", "python"), names)
    assert names["reply"].receipt == 3


if __name__ == "__main__":
    (DOCS / "commands.md").write_text(reference(), "utf-8")
