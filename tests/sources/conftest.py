from time import monotonic

import pytest

from wikidata_mock import MockWikidata, amount, entity, time


@pytest.fixture
def world():
    """Invented entities. Two towns are called Eldmark."""
    return [
        entity(
            "Q1", "Ingrid Vollan", "novelist", ["I. Vollan"], P31="Q5", P19="Q10", P569=time("1952-03-11"), P26="Q2"
        ),
        entity("Q2", "Tomás Oyelaran", "engineer", P31="Q5", P19="Q11", P26="Q1", P2048=amount("1.82", "Q11573")),
        entity("Q3", "The Salt Orchard", "novel", P50="Q1", P577=time("1987")),
        entity("Q5", "human"),
        entity("Q6", "town"),
        entity("Q10", "Eldmark", "town in Norvania", P31="Q6", P17="Q20", P1082=amount(48200)),
        entity("Q11", "Port Sable", "capital of Norvania", P31="Q6", P17="Q20", P1082=amount(910000)),
        entity("Q12", "Eldmark", "town in Sudria", P31="Q6", P17="Q21", P1082=amount(3100)),
        entity("Q20", "Norvania", "country", P36="Q11"),
        entity("Q21", "Sudria", "country"),
    ]


@pytest.fixture
def wikidata(world):
    """A mock of the API that serves `world`, at its `url`."""
    with MockWikidata(world) as mock:
        yield mock


@pytest.fixture
def deadline():
    """One that a working source never meets."""
    return monotonic() + 120
