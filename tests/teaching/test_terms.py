"""The lexicon's provenance, trust, clashes and retirement, and its place in the store's history."""

import pytest

from veridic import BadInput, Manifest, Veridic, verify

GAFFER = "Who is Ada Park's gaffer?"


def test_an_entry_has_its_provenance(store):
    receipt = store.teach("gaffer means manager").receipt
    (term,) = store.terms()
    assert (term.wording, term.meaning, term.trust, term.source, term.receipt) == (
        "gaffer",
        "manager",
        70,
        "teach",
        receipt,
    )
    assert term.time == store.log(1)[0].time


def test_what_already_holds_is_not_stored_again(store):
    store.teach("gaffer means manager")
    assert store.teach("Gaffer means manager").receipt is None


def test_a_clash_is_kept_and_flagged_and_the_later_holds(store, ask):
    store.teach("gaffer means manager")
    assert store.teach("gaffer means employer").terms[0].clashes == ["manager (entry 1)"]
    assert [term.status for term in store.terms()] == ["overruled", "holds"]
    assert ask("What is Ada Park's gaffer?") == ["Acme"]
    store.retire_terms(2)
    assert ask(GAFFER) == ["Mina Okafor"]
    assert [term.status for term in store.terms(retired=True)] == ["holds", "retired"]


def test_the_higher_trust_holds_whichever_came_later(store, ask):
    store.teach("gaffer does not mean manager")
    assert store.teach("gaffer means manager").terms[0].status == "overruled"
    assert isinstance(ask(GAFFER), str)


def test_a_stored_name_holds_against_an_alias(store, ask):
    assert store.teach("Acme is also called Acme Labs").terms[0].status == "overruled"
    assert ask("Who founded Acme Labs?") == ["Zoë Brandt"]


def test_a_wording_is_explained_with_what_it_overrules(store):
    assert [(each.meaning, each.source, each.status) for each in store.terms("boss")] == [
        ("reports_to", "vocabulary", "holds")
    ]
    store.teach("boss means employer")
    assert [(each.trust, each.status) for each in store.terms("bosses")] == [(70, "holds"), (50, "overruled")]


def test_it_is_part_of_the_snapshot_and_lasts(store, ask, tmp_path):
    before = store.ask(GAFFER).snapshot
    assert store.teach("gaffer means manager").snapshot != before
    assert isinstance(ask(GAFFER, as_of=before), str)
    store.compact()
    with Veridic.open(tmp_path / "store") as again:
        assert again.ask(GAFFER).answers == ["Mina Okafor"]
        assert again.check().ok


def test_a_certificate_names_the_entries_that_it_used(store):
    store.teach("gaffer means manager")
    store.teach("wares means products")
    certificate = store.certificate(store.ask(GAFFER))
    store.retire_terms(1)
    assert [(each.number, each.wording) for each in verify(certificate, store.key()).taught] == [(1, "gaffer")]
    assert store.verify(certificate).checked == "complete"


def test_it_says_which_confirmed_answers_it_changes(store):
    store.confirm(store.ask("What is Ada Park's boss?"))
    store.confirm(store.ask("Who founded Acme?"))
    (changed,) = store.teach("boss means employer").changed
    assert (changed.question, changed.before, changed.after) == ("What is Ada Park's boss?", ["Mina Okafor"], ["Acme"])


def test_an_entry_is_dormant_while_what_it_means_is_gone(store):
    store.teach("damage means price")
    store.retire(source="products.csv")
    assert store.terms()[0].status == "dormant"


def test_a_lesson_gives_away_nothing_that_a_manifest_forbids(store):
    directory, questions = (
        Manifest(relations=frozenset({"employer"})),
        ["Who are the fatcats?", "What is Ada Park's dosh?"],
    )
    before = [store.ask(each, manifest=directory).text for each in questions]
    store.teach("dosh means salary")
    store.teach("a fatcat is a person with a salary over 80000")
    assert [store.ask(each, manifest=directory).text for each in questions] == before


def test_an_erasure_takes_the_lessons_that_name_the_erased(store, tmp_path):
    store.teach("Ada Park is also called Addie")
    store.teach("gaffer means manager")
    store.ask("Is Addie a wizard?")
    store.confirm(store.ask(GAFFER))
    assert store.erase("Ada Park", confirm=True).lessons == [1, 3]
    assert [term.wording for term in store.terms(retired=True)] == ["gaffer"]
    assert store.teach("wares means products").terms[0].number == 4
    assert store.check().ok
    stored = b"".join(path.read_bytes() for path in (tmp_path / "store").rglob("*") if path.is_file())
    assert b"Addie" not in stored
    assert b"Ada Park" not in stored


def test_only_a_live_entry_can_be_retired(store):
    with pytest.raises(BadInput, match="No live entry has the number 7"):
        store.retire_terms(7)
