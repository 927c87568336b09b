import bz2
import gzip
import json
from time import monotonic

import pytest

from veridic.errors import BadInput, SourceUnavailable
from veridic.facts.values import Kind
from veridic.sources.claims import Item
from veridic.sources.common import common
from veridic.sources.wikidata import Dump, Wikidata, dumps
from wikidata_mock import amount, entity, statement, time


def array_of(entities):
    return ("[\n" + ",\n".join(map(json.dumps, entities)) + "\n]\n").encode()


@pytest.fixture
def dump(tmp_path):
    def written(content):
        (tmp_path / "dump").write_bytes(content if isinstance(content, bytes) else array_of(content))
        return Dump(tmp_path / "dump", tmp_path / "indexes" / "a #1?.sqlite")

    return written


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress])
def test_a_dump_says_what_the_api_says(dump, world, wikidata, deadline, pack):
    local, remote = dump(pack(array_of(world))), Wikidata(wikidata.url)
    for name in "tomas oyelaran", "I. Vollan", "Eldmark", "The Salt Orchard":
        items = local.find(name, deadline)
        assert items == remote.find(name, deadline)
        assert local.claims(items, common(), deadline) == remote.claims(items, common(), deadline) != []
    assert local.find("Ingrid", deadline) == local.find("' OR 1 --\ud800", deadline) == []


def test_its_own_properties_are_read(dump, deadline):
    source = dump([entity("Q1", "Ferry", P9001=amount(4)), entity("P9001", "Decks") | {"datatype": "quantity"}])
    assert source.properties(deadline)["decks"].kind is Kind.NUMBER
    assert [claim.object for claim in source.claims(source.find("ferry", deadline), ["decks"], deadline)] == ["4"]


def test_claims_are_followed_backwards(dump, world, deadline, monkeypatch):
    former = entity("Q30", "Ostby", P17=[statement("Q20", P582=time("1905")), "Q21"])
    source = dump([*world, former, entity("Q31", "Vestby", P17=["Q20", "Q21"])])
    norvania = source.find("Norvania", deadline)
    found = source.claims_to(norvania, "country", deadline)
    assert [(each.subject.name, each.object.name) for each in found] == [
        (name, "Norvania") for name in ("Eldmark", "Port Sable", "Vestby")
    ]
    assert sorted(each.object for each in source.claims_to(None, "population", deadline)) == ["3100", "48200", "910000"]
    assert source.claims_to(norvania, "father", deadline) == source.claims_to([], "country", deadline) == []
    assert source.claims_to(norvania, "shoe size", deadline) is None
    assert source.claims_to([Item("Norvania", "Norvania")], "country", deadline) is None
    monkeypatch.setattr(dumps, "MOST_SUBJECTS", 2)
    assert source.claims_to(norvania, "country", deadline) is None


@pytest.mark.parametrize(
    "unsure", [entity("Q30", P17="Q20"), entity("Q30", "Ostby", P17=statement("Q20", P1310="Q21"))]
)
def test_a_list_that_may_lack_one_is_not_given(dump, world, deadline, unsure):
    source = dump([*world, unsure])
    assert source.claims_to(source.find("Norvania", deadline), "country", deadline) is None
    assert len(source.claims_to(source.find("Sudria", deadline), "country", deadline)) == 1


def test_the_index_is_built_once_and_again_after_a_change(dump, world, deadline):
    source, shares = dump(world), []
    source.prepare(shares.append)
    assert shares == sorted(shares) and shares[-1] == 1
    source.prepare(pytest.fail)
    dump([entity("Q1", "Ferry")])
    with pytest.raises(SourceUnavailable, match="could not be indexed in time"):
        source.find("Ferry", monotonic() - 1)
    assert list(source.index.parent.iterdir()) == [source.index]
    assert source.find("Ferry", deadline) and not source.find("Eldmark", deadline)
    source.index.write_bytes(b"rubbish" * 100)
    assert source.find("Ferry", deadline)
    source.path.unlink()
    with pytest.raises(SourceUnavailable, match="cannot be read"):
        source.find("Ferry", deadline)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "holds no Wikidata entities"),
        (b'{"title": "Ferry"}', "holds no Wikidata entities"),
        (array_of([entity("Q1", "Ferry")])[:-2], "cut off"),
        (gzip.compress(array_of([entity("Q1", "Ferry")]), mtime=0)[:-9], "cannot be read"),
        (b"BZh9 rubbish", "cannot be read"),
        (b'[\n{"id": "Q1"},\n{"id": \n]', "dump:3: this line is not one Wikidata entity"),
        (array_of([entity("Q1", "Ferry")] * 2), "twice"),
    ],
    ids=range(7),
)
def test_a_bad_dump_is_refused_and_leaves_nothing(dump, content, cause):
    source = dump(content)
    with pytest.raises(BadInput, match=cause):
        source.prepare()
    assert not list(source.index.parent.iterdir())
