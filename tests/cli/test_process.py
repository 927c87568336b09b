"""What only a process of its own shows: pipes, encodings, imports, permissions and installation."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

QUESTION = "Which city is Ada Park's employer in?"


def finished(process):
    output, errors = process.communicate()
    return process.returncode, output, errors


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(start, folder, options):
    process = start("-m", "veridic", "run", "--batch", "-", *options)
    process.stdout.close()
    process.stdin.write(b"1 + 1\n")
    process.stdin.close()
    assert (process.stderr.read(), process.wait()) == (b"", 1)


@pytest.mark.parametrize("encoding", ["ascii", "latin-1", "cp1252"])
def test_a_terminal_that_cannot_show_a_letter_gets_the_rest(start, folder, encoding):
    process = start("-m", "veridic", "run", '"東京".union(91000.5.^salary)', "--explain", PYTHONIOENCODING=encoding)
    status, output, errors = finished(process)
    assert (status, errors, b"Brandt" in output) == (0, b"", True)


def test_arguments_and_file_names_need_not_be_utf_8(start, people):
    try:
        odd = people.rename(people.with_name("caf\udce9.csv"))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    assert finished(start("-m", "veridic", "add", odd, "--json"))[::2] == (0, b"")
    status, output, errors = finished(start("-m", "veridic", "ask", "Who is \udcff?", "--json"))
    assert (status, errors, json.loads(output)["status"]) == (1, b"", "refused")


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [(["ask", QUESTION], {"pyarrow", "pint", "pyoxigraph", "rich"}), (["--help"], {"numpy", "msgspec", "rich"})],
)
def test_a_command_imports_nothing_that_it_does_not_use(start, folder, arguments, unused):
    status, _, errors = finished(start("-X", "importtime", "-m", "veridic", *arguments))
    imported = {line.split("|")[-1].strip() for line in errors.decode().splitlines()}
    assert (status, "click" in imported, imported & unused) == (0, True, set())


AS_ANOTHER_USER = """
import os, sys
from veridic import Veridic
from veridic.cli import main

with Veridic.open(sys.argv.pop(1)) as store:  # loads the code while it can still be read
    store.run("1 + 1")
if os.getuid() == 0:
    os.setuid(65534)
main()
"""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_store_needs_no_receipt(start, folder):
    with tempfile.TemporaryDirectory() as shelf:
        copy = shutil.copytree(folder, Path(shelf, "store"))
        for path in (Path(shelf), copy, *copy.rglob("*")):
            path.chmod(0o555 if path.is_dir() else 0o444)
        command = ["-c", AS_ANOTHER_USER, folder, "run", 'thing("Acme").city', "--json", "--store", copy]
        status, output, errors = finished(start(*command))
        assert (status, output, b"--no-receipt" in errors) == (2, b"", True), errors
        status, output, errors = finished(start(*command, "--no-receipt"))
        assert (status, errors) == (0, b"")
        assert json.loads(output).items() >= {"answers": ["Oslo"], "receipt": None}.items()


def a_wheel(checkout, folder):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=checkout, check=True)
    return next(folder.glob("*.whl"))


def the_repository(checkout, folder):
    if not (checkout / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{checkout.as_uri()}"


@pytest.mark.parametrize("package", [a_wheel, the_repository])
def test_an_installed_copy_runs_the_main_job(start, checkout, tmp_path, people, staff, package):
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target", "site"]
    status, _, errors = finished(start("-m", "pip", "install", *options, package(checkout, tmp_path / "dist")))
    assert status == 0, errors

    def installed(*arguments):
        status, output, errors = finished(start(*arguments, PYTHONPATH="site"))
        assert status == 0, errors
        return output.decode()

    assert str(tmp_path / "site") in installed("-c", "import veridic; print(veridic.__file__)")
    installed("site/bin/veridic", "add", people)
    assert "Oslo" in installed("site/bin/veridic", "ask", QUESTION, "--certificate", "answer.json")
    assert "complete" in installed("site/bin/veridic", "verify", "answer.json")
    installed("site/bin/veridic", "add", staff)
    assert "67000" in installed("site/bin/veridic", "ask", "What is the salary of Tor Lind?", "--json")
