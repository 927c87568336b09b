import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from veridic import Veridic
from veridic.cli import veridic

PEOPLE = """\
subject,relation,object
Ada Park,employer,Acme
Ada Park,salary,82000
Bob Hale,employer,Acme
Bob Hale,salary,67000
Zoë Brandt,employer,Borealis
Zoë Brandt,salary,91000.50
Acme,city,Oslo
Borealis,city,Bergen
"""


@pytest.fixture
def people(tmp_path):
    path = tmp_path / "people.csv"
    path.write_text(PEOPLE, "utf-8")
    return path


@pytest.fixture
def folder(tmp_path, people):
    """A closed store that holds `people`, under receipt 2."""
    with Veridic.open(tmp_path / "store") as store:
        store.add(people)
    return tmp_path / "store"


@pytest.fixture
def kept(folder):
    with Veridic.open(folder) as store:
        yield store


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command in this process, in the test's folder, on its `store`. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VERIDIC_STORE", "store")

    def run(*arguments, status=0, input=None):
        result = CliRunner().invoke(veridic, list(map(str, arguments)), input=input, catch_exceptions=False)
        assert status in (None, result.exit_code), result.output
        return result

    return run


@pytest.fixture
def cli_json(cli):
    return lambda *arguments, status=0: json.loads(cli(*arguments, "--json", status=status).stdout)


@pytest.fixture
def start(tmp_path):
    """Starts Python with these arguments, in the test's folder, on its `store`."""
    children = []

    def process(*arguments, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = os.environ | {"VERIDIC_STORE": "store"} | variables
        children.append(
            subprocess.Popen([sys.executable, *map(str, arguments)], cwd=tmp_path, env=environment, **pipes)
        )
        return children[-1]

    yield process
    for child in children:
        with child:
            child.kill()


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parent.parent


@pytest.fixture
def write(tmp_path):
    """Writes a file of these lines in the test's folder."""

    def written(name, *lines):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("\n".join(lines) + "\n", "utf-8")
        return tmp_path / name

    return written


@pytest.fixture
def staff(write):
    return write(
        "staff.csv",
        "id,name,email,salary,team_id,manager_id",
        "1,Ines Duarte,ines@firm.example,104000,10,",
        "2,Tor Lind,tor@firm.example,67000,10,1",
        "3,Zoë Quist,zq@firm.example,91357,20,1",
        "4,Omar Reyes,omar@firm.example,58000,20,3",
    )


@pytest.fixture
def teams(write):
    return write("teams.csv", "id,name,floor", "10,Design,2", "20,Research,5")


@pytest.fixture
def empty(tmp_path):
    with Veridic.open(tmp_path / "store") as store:
        yield store


@pytest.fixture
def firm(empty, staff, teams):
    """An open store with two linked tables."""
    empty.add(staff, teams)
    return empty
