import json

import pytest

from veridic import BadInput

NOUNS = """  1 A line of the licence
emolument n 1 0 1 0 00000010
salary n 2 1 @ 2 1 00000010 00000020
screw n 2 0 2 0 00000030 00000010
father n 1 0 1 0 00000040
mother n 1 0 1 0 00000050
"""
VERBS = """father v 1 0 1 0 00000060
mother v 1 0 1 0 00000060
sire v 1 0 1 0 00000060
found v 1 0 1 0 00000070
plant v 1 0 1 0 00000080
instigate v 1 0 1 0 00000070
"""


@pytest.fixture
def wordnet(tmp_path):
    (tmp_path / "index.noun").write_text(NOUNS)
    (tmp_path / "index.verb").write_text(VERBS)
    return tmp_path


def test_wordnet_gives_words_whose_commonest_sense_is_the_labels(store, ask, wordnet):
    terms = store.import_terms("wordnet", wordnet).terms
    assert {(term.wording, term.trust, term.source) for term in terms} == {
        ("emolument", 30, "wordnet"),
        ("instigate", 30, "wordnet"),
    }
    assert ask("What is Ada Park's emolument?") == ask("What is Ada Park's salary?")
    assert ask("Who instigated Acme?") == ["Mina Okafor"]
    assert store.import_terms("wordnet", wordnet).receipt is None


def test_a_verb_sense_words_no_noun_relation(store, ask, wordnet, tmp_path):
    (tmp_path / "kin.tsv").write_text("subject\trelation\tobject\nIda Wold\tfather\tPer Wold\n")
    store.add(tmp_path / "kin.tsv")
    assert {"mother", "sire"}.isdisjoint(term.wording for term in store.import_terms("wordnet", wordnet).terms)
    assert isinstance(ask("Who is Ida Wold's mother?"), str)


def test_what_is_taught_overrules_what_is_imported(store, ask, wordnet):
    store.teach("emolument means price")
    store.import_terms("wordnet", wordnet)
    assert [term.status for term in store.terms("emolument")] == ["holds", "overruled"]


def test_wolf_is_keyed_to_wordnet(store, wordnet):
    lines = ["# WOLF\tfra", "00000010-n\tfra:lemma\tappointements", *(f"000000{n}0-n\tfra:lemma\tchose" for n in "123")]
    (wordnet / "wolf.tab").write_text("\n".join(lines))
    assert [term.wording for term in store.import_terms("wolf", wordnet / "wolf.tab", wordnet).terms] == [
        "appointements"
    ]


@pytest.mark.parametrize("dumped", [False, True])
def test_wikidata_gives_aliases_that_are_no_narrower(store, ask, tmp_path, dumped):
    aliases = ["brainchild of", "kickstarted by", "first founder", "mayor", "of"]
    entry = {"id": "P112", "label": "founded by", "aliases": aliases}
    dump = {"id": "P112", "labels": {"en": {"value": "founded by"}}, "aliases": {"en": [{"value": a} for a in aliases]}}
    (tmp_path / "properties.json").write_text(f"[\n{json.dumps(dump)},\n]" if dumped else json.dumps(entry))
    wordings = {term.wording for term in store.import_terms("wikidata", tmp_path / "properties.json").terms}
    assert wordings.isdisjoint({"first founder", "mayor", "of"})
    assert ask("Who kickstarted Acme?") == ["Mina Okafor"]


@pytest.mark.parametrize(
    ("source", "files"), [("wordnet", ["."]), ("wikidata", ["index.noun"]), ("wolf", ["index.noun"])]
)
def test_a_file_of_another_kind_is_named_and_nothing_is_imported(store, tmp_path, source, files):
    (tmp_path / "index.noun").write_text("no index\n")
    with pytest.raises(BadInput, match="Nothing was imported"):
        store.import_terms(source, *(tmp_path / name for name in files))
    assert store.terms() == []
