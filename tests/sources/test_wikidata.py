import json
from collections import Counter

import pytest

from veridic.errors import BadInput, SourceUnavailable
from veridic.facts.values import Kind
from veridic.sources import web
from veridic.sources.claims import TYPE, Claim, Item, Property
from veridic.sources.common import common, listings
from veridic.sources.wikidata import PUBLIC, Wikidata, api, needs_contact
from veridic.version import VERSION
from wikidata_mock import entity, error, lagging, rubbish, text


def item(id, name="", description=""):
    return Item(f"<http://www.wikidata.org/entity/{id}>", name, description)


def ids(items):
    return sorted(each.key.rpartition("/")[2][:-1] for each in items)


@pytest.fixture
def source(wikidata, monkeypatch):
    monkeypatch.setattr(web, "sleep", lambda seconds: None)
    return Wikidata(wikidata.url)


def test_no_wording_in_the_table_means_two_things():
    wordings = Counter(wording for each in common().values() for wording in (each.label, *each.aliases))
    assert [wording for wording, count in wordings.items() if count > 1 or wording != wording.lower()] == []
    assert len({each.id for each in listings().values()}) == len(common())
    assert listings()[TYPE].id == "P31"


def test_a_name_leads_to_claims(source, deadline):
    [ingrid] = source.find("ingrid  vollan", deadline)
    assert ingrid == item("Q1", "Ingrid Vollan", "novelist")
    assert source.claims([ingrid], ["place of birth", "date of birth", "father", "shoe size"], deadline) == [
        Claim(ingrid, "place of birth", item("Q10", "Eldmark", "town in Norvania"), "Q1", 2),
        Claim(ingrid, "date of birth", "1952-03-11", "Q1", 3),
    ]
    assert source.claims_to([ingrid], "author", deadline) is None


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("TOMAS OYELARAN", ["Q2"]),
        ("I. Vollan", ["Q1"]),
        ("Eldmark", ["Q10", "Q12"]),
        ("Ingrid", []),
        ("Kjell Aas", ["Q31"]),
        ("Nordland", []),
        ("a|b&action=x", []),
        (" ", []),
    ],
)
def test_only_whole_names_of_things_are_found(wikidata, source, deadline, name, found):
    wikidata.add(
        entity("Q30", "Eldmark", "Wikimedia disambiguation page"),
        entity("Q31", "Kjell Aas", language="mul"),
        entity("Q32", "Nordland", language="de"),
    )
    assert ids(source.find(name, deadline)) == found


def test_a_namesake_on_a_later_page_is_found(wikidata, source, deadline):
    wikidata.page = 1
    assert ids(source.find("Eldmark", deadline)) == ["Q10", "Q12"]


def test_past_the_limit_of_results_namesakes_are_never_cut_short(wikidata, source, deadline):
    wikidata.add(*(entity(f"Q{1000 + n}", f"Sudria {n}", aliases=[f"Eldmark {n}"]) for n in range(api.MOST_RESULTS)))
    assert ids(source.find("Eldmark", deadline)) == ["Q10", "Q12"]
    assert ids(source.find("Sudria", deadline)) == ["Q21"]
    wikidata.add(*(entity(f"Q{2000 + n}", "Sudria") for n in range(api.MOST_RESULTS)))
    with pytest.raises(SourceUnavailable, match="too many things"):
        source.find("Sudria", deadline)


def test_ids_go_fifty_at_a_time_and_are_cached_for_a_while(wikidata, source, deadline):
    towns = [entity(f"Q{1000 + n}", f"Town {n}") for n in range(120)]
    wikidata.add(*towns, entity("Q40", "Union", P527=[each["id"] for each in towns]))
    for _ in range(2):
        assert len(source.claims([item("Q40")], ["has part"], deadline)) == 120
    assert len(wikidata.calls) == 1 + 3
    source.cache.expire(source.cache.timer() + api.CACHED_SECONDS + 1)
    source.claims([item("Q40")], ["father"], deadline)
    assert len(wikidata.calls) == 5


def test_unknown_subjects_spoil_nothing(source, deadline):
    subjects = [item("Q404"), item("Q9999999999"), item("Q1|Q2"), Item("Q1", "Q1"), item("Q20")]
    assert [claim.object.name for claim in source.claims(subjects, ["capital", "spouse"], deadline)] == ["Port Sable"]


def test_redirects_lead_to_one_item(wikidata, source, deadline):
    wikidata.add(entity("Q40", "Union", P36=["Q98", "Q11"]))
    wikidata.redirects = {"Q99": "Q40", "Q98": "Q11"}
    [claim] = source.claims([item("Q99")], ["capital"], deadline)
    assert (claim.subject, claim.document, ids([claim.object])) == (item("Q99"), "Q40", ["Q11"])


def test_lag_is_waited_out_and_warnings_pass(wikidata, source, deadline):
    warned = {"warnings": {"main": {"*": "Unrecognized parameter"}}}
    wikidata.faults += [lagging(), lambda reply: reply._replace(body=reply.body | warned)]
    assert ids(source.find("Sudria", deadline)) == ["Q21"]
    assert [call.fields["maxlag"] for call in wikidata.calls] == ["5", "5"]


def test_a_reply_that_was_cut_short_is_asked_for_in_halves(wikidata, source, deadline):
    cut = {"entities": {"Q10": {"id": "Q10"}, "Q11": {"id": "Q11"}}, "warnings": {"result": {"*": "truncated"}}}
    wikidata.faults.append(rubbish(cut))
    assert len(source.claims([item("Q10"), item("Q11")], ["population"], deadline)) == 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lagging(), "too busy"),
        (lagging(600), "wait of 600 s"),
        (rubbish(error("readonly", "Closed.")), r"refused the call \(readonly: Closed.\)"),
        (rubbish({}), "no list of results|left out"),
        (rubbish({"search": [], "search-continue": 7, "entities": {"Q1": {}}}), "no list of results|left out"),
        (rubbish({"search": [7], "entities": {"Q1": {"id": "Q1", "claims": {"P19": [{}]}}}}), "not the JSON"),
    ],
)
def test_a_bad_reply_is_never_taken_for_an_empty_one(wikidata, source, deadline, fault, cause):
    wikidata.always = fault
    with pytest.raises(SourceUnavailable, match=cause):
        source.find("Sudria", deadline)
    with pytest.raises(SourceUnavailable, match=cause):
        source.claims([item("Q1")], ["spouse"], deadline)


def test_optional_fields_may_be_absent(wikidata, source, deadline):
    old = {"mainsnak": {"datavalue": {"value": {"numeric-id": 11}}}, "qualifiers": []}
    wikidata.faults += [
        rubbish({"search": [{"id": "Q20", "label": "Norvania"}]}),
        rubbish({"entities": {"Q20": {"id": "Q20", "labels": [], "claims": {"P36": [old]}}}}),
    ]
    [claim] = source.claims(source.find("Norvania", deadline), ["capital"], deadline)
    assert claim.object.name == "Port Sable"


def test_wikimedia_is_called_only_with_a_contact(wikidata, deadline, monkeypatch):
    assert needs_contact(PUBLIC) and not needs_contact(wikidata.url)
    monkeypatch.setattr(api, "WIKIMEDIA", (".127.0.0.1",))
    with pytest.raises(SourceUnavailable, match="--contact"):
        Wikidata(wikidata.url).find("Sudria", deadline)
    Wikidata(wikidata.url, "ada@firm.example").find("Sudria", deadline)
    assert [call.headers["User-Agent"] for call in wikidata.calls] == [f"Veridic/{VERSION} (ada@firm.example)"]


def test_a_users_file_adds_properties(wikidata, write, deadline):
    rows = [
        ("P9001", "Call sign", "string"),
        ("P9002", "birthplace", "string"),
        ("P9003", "father", "string"),
        ("P9004", "photo", "commonsMedia"),
        ("P19", "cradle", "wikibase-item"),
    ]
    lines = [json.dumps({"id": id, "label": label, "datatype": type, "aliases": ["x"]}) for id, label, type in rows]
    source = Wikidata(wikidata.url, properties=write("more.jsonl", *lines))
    table = source.properties(deadline)
    assert table.keys() - common().keys() == {"call sign", "birthplace"}
    assert (table["call sign"], table["father"]) == (Property("call sign", Kind.TEXT), common()["father"])
    assert "birthplace" not in table["place of birth"].aliases
    wikidata.add(entity("Q40", "Ferry", P9001=text("LK7")))
    assert [claim.object for claim in source.claims([item("Q40")], ["call sign"], deadline)] == ["LK7"]
    with pytest.raises(BadInput, match=r"bad.jsonl:2: this is not a property"):
        Wikidata(wikidata.url, properties=write("bad.jsonl", lines[0], "{}"))
