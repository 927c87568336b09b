"""The manual's shell examples run. They lie here because some need a model's server."""

import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path
from urllib.request import urlopen

import click
import pytest

from veridic.cli import veridic

DOCS = Path(__file__).parents[2] / "docs"
RUN_ELSEWHERE = re.compile(r"^(?:serve|distil|model convert|train)\b|--neural|\bmine\b")
"""With a real server, teacher and hub, or a trained model. Here only their arguments are read."""


def lines_of(page):
    blocks = re.findall("```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    return [shlex.split(line, comments=True) for line in "".join(blocks).splitlines()]


def parse(arguments):
    command, context = veridic, click.Context(veridic, **veridic.context_settings)
    while isinstance(command, click.Group):
        _, command, arguments = command.resolve_command(context, arguments)
    command.make_context("veridic", arguments, context)


@pytest.fixture
def given(cli, checkout, tmp_path, lines, write):
    """The example data, and the files that the examples take for granted."""
    shutil.copytree(checkout / "examples", tmp_path, dirs_exist_ok=True)
    cli("add", "data")
    Path("store.pub").write_text(cli("key").stdout)
    lines("feedback.jsonl", [{"id": "17", "question": "Who runs Acme?", "answers": ["Mina Okafor"]}])
    lines("tasks.jsonl", [{"prompt": f"Double {at}", "check": {"number": 2 * at}} for at in range(30)])
    for name in ("v1.gguf", "words.txt", "synonyms.txt", "rivals.txt"):
        write(name, "anything")
    write("acme/staff.csv", "name,salary", "Tor Lind,67000", "Ines Duarte,104000")
    write("borealis/staff.csv", "name,salary", "Omar Reyes,58000")


@pytest.mark.parametrize("page", [each for each in sorted(DOCS.glob("*.md")) if lines_of(each)], ids=lambda e: e.name)
def test_the_commands_of_a_page_run(cli, given, server, page):
    def model(handler):
        body = server.asked[-1][2] or {"messages": [{"content": ""}]}
        number = re.fullmatch(r"Double (\d+)", body["messages"][-1]["content"])
        handler.send(200, {"choices": [{"message": {"content": str(2 * int(number[1])) if number else "thing"}}]})

    server.turns = [model]
    for arguments in (each[1:] for each in lines_of(page) if each[:1] == ["veridic"]):
        if RUN_ELSEWHERE.search(" ".join(arguments)):
            parse(arguments)
        else:
            cli(
                *(each.replace("http://127.0.0.1:8080/v1", server.url) for each in arguments),
                status=None if arguments[0] == "ask" else 0,
            )


def test_the_extras_that_the_manual_installs_exist(checkout):
    asked = {
        extra
        for page in DOCS.glob("*.md")
        for extra in re.findall(r'pip install "\.\[(\w+)\]"', page.read_text("utf-8"))
    }
    extras = tomllib.loads((checkout / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert {"serve"} <= asked <= extras.keys()


def test_the_request_and_the_agents_settings_hold(given, start):
    port = start("-m", "veridic", "serve", "--port", 0).stderr.readline().decode().strip().rpartition(":")[2]
    ((_, url, _, body),) = (each for each in lines_of(DOCS / "serving.md") if each[:1] == ["curl"])
    with urlopen(url.replace("8000", port), body.encode()) as response:
        assert json.load(response)["answers"] == ["Mina Okafor"]
    (settings,) = re.findall("```json\n(.*?)```", (DOCS / "serving.md").read_text("utf-8"), re.DOTALL)
    parse(json.loads(settings)["mcpServers"]["veridic"]["args"])


def test_the_types_of_the_files_page_settle_a_date(cli, cli_json, write):
    write("office/staff.csv", "name,hired", "Ada,04.05.2019", "Bob,01.02.2020")
    write("office/veridic.toml", *re.findall("```toml\n(.*?)```", (DOCS / "files.md").read_text("utf-8"), re.DOTALL))
    cli("add", "office")
    assert cli_json("ask", "When was Ada hired?")["answers"] == ["2019-05-04"]
