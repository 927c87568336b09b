"""Against a real Oxigraph server, behind a proxy that can cap and spoil its replies."""

import json
import socket
import subprocess
import sysconfig
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import pytest

from veridic.errors import SourceUnavailable
from veridic.facts.values import Kind
from veridic.sources.claims import TYPE, Claim, Item
from veridic.sources.sparql import Sparql, endpoint, vocabulary
from wikidata_mock import Reply, Server, rubbish

EX = "http://fleet.example/"
HOSTILE = 'x" } UNION { ?s ?p ?o } # \\u0022 $^.*['
GRAPH = f"""
@prefix : <{EX}> . @prefix book: <{EX}library#> . @prefix film: <{EX}cinema/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

:p7 rdfs:label "Home port"@en, "Heimathafen"@de ; a owl:FunctionalProperty .
:s1 a :Ship ; rdfs:label "Zoë Strauß"@en, "Seeschwalbe"@de ; skos:altLabel "The Tern" ; rdfs:comment "a ferry" ;
    :p7 :Port_Sable ; :grossTonnage 1.25e3 ; :launched "1987"^^xsd:gYear ; :afloat true ;
    :motto "Onward"@en, "Vorwärts"@de ; :crew :ada, [ rdfs:label "Ghost" ] ; book:author :ada ; film:author :bob .
:s2 a :Ship ; rdfs:label "Petrel" ; :p7 :Port_Sable ; :grossTonnage 980.50 ; :launched "2001-05-04Z"^^xsd:date ;
    :crew :ada, :bob ; :motto "Avanti"@it, "Adelante"@es .
:s3 a :Ship ; skos:prefLabel "Petrel"@en-GB ; :p7 <{EX}Troms%C3%B8> ; :grossTonnage 7, "unknown" ;
    :crew :ada, "Lena"@sv .
:ada rdfs:label "Ada Park" . :bob rdfs:label "Robert le Marin"@fr .
:odd rdfs:label {json.dumps(HOSTILE)} .
[] :insures :s1 . :ada :insures :s2 .
""" + "".join(f':crate{n} rdfs:label "Crate {n}" ; :aboard :s1 . :s2 :carries :crate{n} .\n' for n in range(230))


def post(port, path, body, type):
    connection = HTTPConnection("127.0.0.1", port)
    try:
        headers = {"Content-Type": type, "Accept": "application/sparql-results+json"}
        connection.request("POST", path, body.encode(), headers)
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


@pytest.fixture(scope="module")
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = Path(sysconfig.get_path("scripts"), "oxigraph")
    with subprocess.Popen([program, "serve", "--bind", f"127.0.0.1:{port}"], stderr=subprocess.PIPE) as server:
        try:
            assert b"Listening" in server.stderr.readline()
            assert post(port, "/store?default", GRAPH, "text/turtle")[0] < 300
            yield port
        finally:
            server.kill()


@pytest.fixture
def proxy(port):
    def forward(call):
        status, body = post(port, "/query", urlencode(call.fields), "application/x-www-form-urlencoded")
        assert status == 200, body
        return Reply(json.loads(body))

    with Server(forward) as server:
        yield server


@pytest.fixture
def source(port):
    return Sparql(f"http://127.0.0.1:{port}/query")


def item(end, name="", description=""):
    return Item(f"<{EX}{end}>", name, description)


def rows_changed(change):
    """Leaves a reply of one row, such as a count, as it is."""

    def fault(reply):
        rows = reply.body["results"]["bindings"]
        return reply._replace(body={"results": {"bindings": change(rows) if len(rows) > 1 else rows}})

    return fault


def test_properties_come_from_the_endpoint(source, deadline):
    properties = source.properties(deadline)
    things = [TYPE, "home port", "crew", "insures", "aboard", "carries"]
    assert {label: each.kind for label, each in properties.items()} == {
        **dict.fromkeys([*things, "author (library author)", "author (cinema author)"], Kind.THING),
        "gross tonnage": Kind.NUMBER,
        "launched": Kind.DATE,
        "afloat": Kind.BOOLEAN,
        "motto": Kind.TEXT,
        "comment": Kind.TEXT,
    }
    assert [label for label, each in properties.items() if each.single] == ["home port"]


def test_things_are_found_by_whole_names(source, deadline):
    tern = item("s1", "Zoë Strauß", "a ferry")
    for name, found in {
        "Zoë Strauß": [tern],
        "ZOE  strauss": [tern],
        "the tern": [tern],
        "petrel": [item("s2", "Petrel"), item("s3", "Petrel")],
        "port sable": [item("Port_Sable", "Port Sable")],
        "Tromso": [item("Troms%C3%B8", "Tromsø")],
        "Robert le Marin": [item("bob", "Robert le Marin")],
        HOSTILE: [item("odd", HOSTILE)],
        **{name: [] for name in ("Seeschwalbe", "Ada", "Pet.el", ".*", "Ghost", "Home port", "", "\0", "s" * 250)},
    }.items():
        assert source.find(name, deadline) == found, name


def test_a_large_endpoint_is_never_scanned(proxy, deadline, monkeypatch):
    monkeypatch.setattr(vocabulary, "SMALL", 0)
    source = Sparql(proxy.url)
    assert source.find("ada park", deadline) and source.find("Port Sable", deadline)
    assert source.find(HOSTILE, deadline) == [item("odd", HOSTILE)] and not source.find("Nobody", deadline)
    assert not any("REGEX" in call.fields["query"] for call in proxy.calls)


@pytest.mark.parametrize(
    ("subject", "relation", "values"),
    [
        ("s1", TYPE, ["Ship"]),
        ("s1", "gross tonnage", ["1250"]),
        ("s2", "gross tonnage", ["980.5"]),
        ("s3", "gross tonnage", []),
        ("s1", "launched", ["1987"]),
        ("s2", "launched", ["2001-05-04"]),
        ("s1", "afloat", ["yes"]),
        ("s1", "motto", ["Onward"]),
        ("s2", "motto", []),
        ("s1", "crew", []),
        ("s3", "crew", []),
        ("s2", "crew", ["Ada Park", "Robert le Marin"]),
        ("s1", "author (library author)", ["Ada Park"]),
        ("s1", "author", []),
        ("s1> } ?s ?p ?o { <s1", "motto", []),
    ],
)
def test_values_are_all_given_or_none(source, deadline, subject, relation, values):
    claims = source.claims([item(subject), Item("Petrel", "Petrel")], [relation], deadline)
    assert [getattr(each.object, "name", each.object) for each in claims] == values


def test_claims_are_followed_backwards(source, deadline):
    port = item("Port_Sable", "Port Sable")
    assert source.claims_to([port], "home port", deadline) == [
        Claim(item("s1", "Zoë Strauß", "a ferry"), "home port", port, f"{EX}s1", 1),
        Claim(item("s2", "Petrel"), "home port", port, f"{EX}s2", 1),
    ]
    assert len(source.claims_to(None, "home port", deadline)) == 3
    assert len(source.claims_to([item("s2")], "insures", deadline)) == 1
    assert source.claims_to([], "home port", deadline) == []
    for objects, relation in ([item("s1")], "insures"), (None, "crew"), (None, "hue"), ([Item("Ada", "Ada")], "crew"):
        assert source.claims_to(objects, relation, deadline) is None


def test_a_silent_cap_is_paged_past(proxy, source, deadline):
    proxy.always = rows_changed(lambda rows: rows[:9])
    capped = Sparql(proxy.url)
    assert capped.properties(deadline) == source.properties(deadline)
    for claims in capped.claims([item("s2")], ["carries"], deadline), capped.claims_to(None, "aboard", deadline):
        names = {name for each in claims for name in (each.subject.name, each.object.name)}
        assert len(claims) == 230 and names > {f"Crate {n}" for n in range(230)}


def test_past_the_limit_nothing_is_given(source, deadline, monkeypatch):
    monkeypatch.setattr(endpoint, "MOST_ROWS", 229)
    assert source.claims_to([item("s1")], "aboard", deadline) is None
    with pytest.raises(SourceUnavailable, match="more than 229 rows"):
        source.claims([item("s2")], ["carries"], deadline)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (rows_changed(lambda rows: []), "counted 230 rows and sent 0"),
        (rows_changed(lambda rows: rows[:1] + rows[:-1]), "counted 230 rows and sent 229"),
        (rows_changed(lambda rows: [{} for _ in rows]), "values missing"),
        (lambda reply: reply._replace(headers={"X-SQL-State": "S1TAT"}), "only a part"),
        (rubbish({"results": {"bindings": []}}), "no count"),
        (rubbish({"boolean": True}), "not the JSON"),
    ],
)
def test_rows_that_are_not_whole_fail(proxy, deadline, fault, cause):
    source = Sparql(proxy.url)
    source.properties(deadline)
    proxy.always = fault
    with pytest.raises(SourceUnavailable, match=cause):
        source.claims([item("s2")], ["carries"], deadline)
