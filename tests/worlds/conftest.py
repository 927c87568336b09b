from contextlib import ExitStack

import pytest

from veridic import Veridic

HEADER = "id,name,salary,team_id"
TEAMS = "id,name,floor", "10,Design,2", "20,Research,5"


@pytest.fixture
def clients(empty, write):
    """Two clients with tables of one shape. Each has a Kim Berg of its own."""
    staff = "1,Ines Duarte,104000,10", "2,Tor Lind,67000,10", "3,Kim Berg,91357,20"
    empty.add(write("a/staff.csv", HEADER, *staff), write("a/teams.csv", *TEAMS), world="acme")
    staff = "1,Omar Reyes,58000,10", "2,Kim Berg,44123,20", "3,Eva Sol,39000,10", "4,Per Moe,38000,20"
    teams = "id,name,floor", "10,Freight,7", "20,Legal,8"
    empty.add(write("b/staff.csv", HEADER, *staff), write("b/teams.csv", *teams), world="borealis")
    return empty


@pytest.fixture
def twins(kept, people):
    """The same triples as production and as a what-if."""
    kept.add(people, world="whatif")
    return kept


@pytest.fixture
def within(tmp_path):
    """Opens the test's store in one world."""
    with ExitStack() as stack:
        yield lambda world: stack.enter_context(Veridic.open(tmp_path / "store", world=world))
