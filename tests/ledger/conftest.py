import os
import subprocess
import sys
import tempfile
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

from veridic.ledger.log import Ledger
from veridic.ledger.places import place_of

PRELUDE = """
import os, signal, sys
from pathlib import Path
from veridic.errors import *
from veridic.ledger.audit import audit
from veridic.ledger.sqlite import Sqlite, exclusive
from veridic.ledger.log import Ledger
path = Path(sys.argv[1])
"""


@pytest.fixture
def store(place):
    """A closed store of 13 entries. Entry n holds b"payload n"; 5 and 10 are of kind "added"."""
    folder = place_of(place)
    with closing(Ledger.create(folder, ["CREATE TABLE notes (text TEXT)"])) as ledger:
        for number in range(2, 14):
            ledger.append("reply" if number % 5 else "added", [b"payload %d" % number])
    return folder


@pytest.fixture
def ledger(store):
    with closing(Ledger.open(store)) as ledger:
        yield ledger


@pytest.fixture
def spawn():
    """Runs a script in a process of its own, with `path` set."""
    children = []

    def start(script, path, *arguments):
        command = [sys.executable, "-uc", PRELUDE + textwrap.dedent(script), str(path), *map(str, arguments)]
        children.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        return children[-1]

    yield start
    for child in children:
        with child:
            child.kill()


@pytest.fixture
def shelf():
    """A folder that other users can reach, which pytest's own are not."""
    if os.name != "posix":
        pytest.skip("needs POSIX permissions")
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)
