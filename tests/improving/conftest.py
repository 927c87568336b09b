import json
import random
import shutil

import pytest

from veridic import Veridic

SYLLABLES = ["ka", "lo", "mi", "ru", "ve", "zo", "ta", "ni", "bu", "de"]


def invented(count, seed):
    names = [(a + b + c).title() for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES]
    return random.Random(seed).sample(names, count)


class Fleet:
    """Eighty ships, each with a captain, a builder and a length."""

    def __init__(self, folder):
        names = invented(120, 0)
        self.ports, yards = names[80:88], names[88:96]
        self.ships = {
            f"Star {name}": (
                f"{names[96 + at % 24]} {names[at][::-1].title()}",
                f"{yards[at % 7]} Works",
                self.ports[at % 8],
                20 + at * 37 % 160,
            )
            for at, name in enumerate(names[:80])
        }
        rows = (
            f"{ship},{captain},{yard},{port},{length}" for ship, (captain, yard, port, length) in self.ships.items()
        )
        self.file = folder / "ships.csv"
        self.file.write_text("\n".join(["name,captain,builder,port,length_m", *rows]) + "\n")

    def examples(self, wording, column, kind="general", ships=slice(0, 60)):
        return [
            {"question": wording.format(ship), "answers": [row[column]], "kind": kind}
            for ship, row in list(self.ships.items())[ships]
        ]

    @property
    def zorbed(self):
        return self.examples("Who zorbed {}?", 0)

    @property
    def unseen(self):
        """A question like those, about a ship that no example names, and its answers."""
        ship, row = list(self.ships.items())[-1]
        return f"Who zorbed {ship}?", [row[0]]


@pytest.fixture(scope="session")
def fleet(tmp_path_factory):
    return Fleet(tmp_path_factory.mktemp("fleet"))


@pytest.fixture
def harbour(empty, fleet):
    empty.add(fleet.file)
    return empty


@pytest.fixture(scope="session")
def promoted_once(tmp_path_factory, fleet):
    folder = tmp_path_factory.mktemp("promoted") / "store"
    with Veridic.open(folder) as store:
        store.add(fleet.file)
        return folder, store.improve(fleet.zorbed)


@pytest.fixture
def first(promoted_once):
    """The decision that `improved` has had."""
    return promoted_once[1]


@pytest.fixture
def improved(promoted_once, tmp_path):
    with Veridic.open(shutil.copytree(promoted_once[0], tmp_path / "store")) as store:
        yield store


@pytest.fixture
def lines(write):
    return lambda name, records: write(name, *map(json.dumps, records))
