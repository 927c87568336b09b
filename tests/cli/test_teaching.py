"""Teaching from the command line, with a real terminal for the choice."""

import os
import pty
import subprocess
import sys

import pytest


@pytest.fixture
def added(cli, checkout):
    cli("add", checkout / "examples" / "data")


def in_terminal(keys, *arguments):
    master, terminal = pty.openpty()
    os.write(master, keys.encode())
    with subprocess.Popen(
        [sys.executable, "-m", "veridic", *arguments], stdin=terminal, stdout=terminal, stderr=terminal
    ) as done:
        os.close(terminal)
        shown = b""
        try:
            while chunk := os.read(master, 4096):
                shown += chunk
        except OSError:  # Linux says so when the other end is closed
            pass
    os.close(master)
    return done.returncode, shown.decode()


def test_in_a_terminal_a_refusal_offers_a_choice_and_then_to_remember(cli_json, added):
    status, shown = in_terminal("1\ny\n", "ask", "Who kickstarted Acme?")
    assert status == 0
    assert "Remember that 'kickstarted' means founded by?" in shown
    assert cli_json("ask", "Who kickstarted Acme Labs?")["answers"] == ["Zoë Brandt"]


@pytest.mark.parametrize(("keys", "status"), [("\n", 1), ("1\n\n", 0)])
def test_by_default_nothing_is_chosen_or_remembered(cli_json, added, keys, status):
    assert in_terminal(keys, "ask", "Who kickstarted Acme?")[0] == status
    assert cli_json("terms") == []


def test_a_script_chooses_and_remembers_with_options(cli, cli_json, added):
    assert cli_json("ask", "Who kickstarted Acme?", "--choose", 1, "--remember")["basis"] == "chosen"
    assert [term["kind"] for term in cli_json("terms")] == ["wording", "episode"]
    cli("terms", "--retire", 1, "--retire", 2)
    cli("ask", "Who kickstarted Acme?", status=1)


def test_a_sentence_that_cannot_be_read_is_bad_input(cli, added):
    assert "This would work" in cli("teach", "gaffer means wizard", status=2).stderr
