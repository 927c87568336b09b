import socket
import subprocess
import sysconfig
from contextlib import ExitStack
from pathlib import Path

import pytest

from wikidata_mock import MockWikidata, amount, entity, time


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIDIC_HOME", str(tmp_path / "home"))


def invented():
    """Two towns are called Eldmark, and a novel and a song The Salt Orchard."""
    return [
        entity("Q1", "Ingrid Vollan", "novelist", ["Inga"], P19="Q10", P569=time("1952-03-11"), P26="Q2", P106="Q7"),
        entity("Q2", "Tomás Oyelaran", "engineer", P19="Q11", P26="Q1", P2048=amount("1.82", "Q11573"), P108="Q30"),
        entity("Q3", "The Salt Orchard", "novel", P50="Q1", P577=time("1987-05-02")),
        entity("Q4", "The Salt Orchard", "song", P86="Q2"),
        entity("Q5", "Night Ferry", "film", P57=["Q1", "Q2"]),
        entity("Q7", "novelist"),
        entity("Q8", "Mara Quist", "painter", P19="Q11"),
        entity("Q9", "Marit Quist", "poet", ["Mara Quist"], P19="Q10", P569=time("1970")),
        entity("Q10", "Eldmark", "town in Norvania", P17="Q20", P1082=amount(48200)),
        entity("Q11", "Port Sable", "capital of Norvania", P17="Q20", P1082=amount(910000)),
        entity("Q12", "Eldmark", "town in Sudria", P17="Q21", P1082=amount(3100)),
        entity("Q20", "Norvania", "country", P36="Q11"),
        entity("Q21", "Sudria", "country"),
        entity("Q30", "Fjord Works", "company"),
    ]


@pytest.fixture
def serve():
    """Starts a mock of Wikidata. These entities take the place of the invented ones with their ids."""
    with ExitStack() as stack:
        yield lambda *others: stack.enter_context(MockWikidata([*invented(), *others]))


@pytest.fixture
def wikidata(serve):
    return serve()


@pytest.fixture
def store(empty, wikidata):
    """No facts, and one source."""
    empty.sources.add("wikidata", wikidata.url)
    return empty


@pytest.fixture
def own(write):
    """Adds the user's own triples, each written `subject, relation, object`."""

    def add(store, *triples, name="own.csv"):
        store.add(write(name, "subject,relation,object", *(each.replace(", ", ",") for each in triples)))

    return add


@pytest.fixture
def verdicts():
    return lambda store: [(each.verdict, each.relation, each.object) for each in store.sources.admissions(None)]


@pytest.fixture
def oxigraph(tmp_path):
    """Starts a real server with this Turtle, and gives its endpoint."""
    program = Path(sysconfig.get_path("scripts"), "oxigraph")

    def start(turtle):
        (tmp_path / "graph.ttl").write_text(turtle, "utf-8")
        where = ["--location", tmp_path / "graph"]
        subprocess.run([program, "load", *where, "--file", tmp_path / "graph.ttl"], check=True, capture_output=True)
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        server = stack.enter_context(
            subprocess.Popen([program, "serve", *where, "--bind", address], stderr=subprocess.PIPE)
        )
        stack.callback(server.kill)
        assert b"Listening" in server.stderr.readline()
        return f"http://{address}/query"

    with ExitStack() as stack:
        yield start
