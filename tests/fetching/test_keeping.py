"""Adding and removing sources, their failures, and what the store keeps of them."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from veridic import Veridic
from veridic.api import fetching
from veridic.ledger.log import Ledger
from wikidata_mock import dripping, lagging, limited, rubbish, slow

FAR = "Where was the author of The Salt Orchard born?"


def everything(folder):
    return b"".join(each.read_bytes() for each in folder.rglob("*") if each.is_file())


@pytest.mark.parametrize(
    "fault", [slow(), dripping(), limited(3600), lagging(3600), rubbish(), rubbish({}), rubbish(status=500)]
)
@pytest.mark.parametrize("after", [0, 3])
def test_a_failure_at_any_call_stores_nothing(store, wikidata, monkeypatch, fault, after):
    size, snapshot = len(store.log(None)), store.ask("blah").snapshot
    wikidata.faults.extend([lambda reply: reply] * after + [fault])
    with monkeypatch.context() as patch:
        patch.setattr(fetching, "SECONDS", 3 if after else 1)
        reply = store.ask(FAR)
    assert (reply.reason, reply.snapshot) == ("source_unavailable", snapshot)
    assert {each.kind for each in store.log(None)[size:]} == {"reply"}
    wikidata.faults.clear()
    assert store.ask(FAR).answers == ["Eldmark"]


def test_a_source_that_is_down_is_soon_left_alone_and_own_facts_still_answer(store, wikidata, own):
    own(store, "Ada Park, born_in, Oslo")
    wikidata.always = rubbish()
    assert {each.reason for each in store.ask_many([FAR] * 10)} == {"source_unavailable"}
    assert len(wikidata.calls) == fetching.PATIENCE
    assert store.ask("Where was Ada Park born?").answers == ["Oslo"]


def test_a_store_from_elsewhere_calls_nobody(store, wikidata, monkeypatch, tmp_path):
    monkeypatch.setenv("VERIDIC_HOME", str(tmp_path / "another"))
    reply = store.ask(FAR)
    assert reply.reason == "source_unavailable" and "added elsewhere" in reply.text and not wikidata.calls
    store.sources.add("wikidata", wikidata.url)
    assert store.ask(FAR).answers and [each.name for each in store.sources.list()] == ["wikidata"]


def test_a_password_stays_out_of_the_store(empty, wikidata, tmp_path):
    empty.sources.add("wikidata", wikidata.url.replace("//", "//ada:hunter22@"))
    assert empty.ask(FAR).answers and "Authorization" in wikidata.calls[0].headers
    assert b"hunter22" not in everything(tmp_path / "store")


def test_an_erasure_reaches_what_sources_said(store, write, tmp_path):
    write("notes/a.txt", "Ingrid Vollan was born in Eldmark.")
    store.sources.add("text", tmp_path / "notes")
    assert store.ask(FAR).answers and store.ask("What is the capital of Norvania?").answers
    assert store.erase("Ingrid Vollan", confirm=True).done
    assert b"Vollan" not in everything(tmp_path / "store") and store.check().ok
    assert store.ask("What is the capital of Norvania?").answers == ["Port Sable"]


def test_the_vault_hides_what_was_asked(store, tmp_path):
    store.ask("Where was Zorblax Quux born?")
    store.vault.lock("sesame")
    assert b"orblax" not in everything(tmp_path / "store")
    assert store.ask(FAR).answers == ["Eldmark"]


def test_a_compacted_copy_needs_no_call(store, wikidata, tmp_path):
    assert store.ask(FAR).answers and store.ask("Who directed Night Ferry?").answers and store.compact()
    store.close()
    calls = len(wikidata.calls)
    with Veridic.open(shutil.copytree(tmp_path / "store", tmp_path / "copy")) as copy:
        assert copy.ask(FAR).answers == ["Eldmark"] and len(wikidata.calls) == calls


def test_the_commands(cli, cli_json, wikidata, tmp_path):
    assert "are sent to" in cli("source", "add", "wikidata", "--url", wikidata.url).stdout
    assert not wikidata.calls and cli_json("source", "list")[0]["name"] == "wikidata"
    assert cli_json("ask", FAR, "--no-fetch", status=1)["status"] == "refused"
    assert "wikidata/Q3:1" in (shown := cli("ask", FAR).stdout) and "The Salt Orchard (novel)" in shown
    assert "accepted" in cli("source", "log").stdout
    cli("source", "remove", "wikidata")
    cli("ask", FAR, status=1)
    (tmp_path / "dump.json").write_text("[\n" + ",\n".join(map(json.dumps, wikidata.entities.values())) + "\n]\n")
    cli("source", "add", "wikidata", "--dump", "dump.json")
    assert sorted(cli_json("ask", "Who was born in Port Sable?")["answers"]) == ["Mara Quist", "Tomás Oyelaran"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("add wikidata", "--contact"),
        ("add sparql ftp://host/query", "http"),
        ("add text missing", "does not exist"),
        ("add text .", "no document"),
        ("add model nobody", "No model"),
        ("add sparql http://127.0.0.1:9/query --name a/b", "no name"),
        ("add sparql http://127.0.0.1:9/query --keep -1", "hours"),
        ("remove nothing", "No source"),
    ],
)
def test_bad_orders_change_nothing(cli, cli_json, folder, arguments, cause):
    before = cli_json("log")
    assert cause in cli("source", *arguments.split(), status=2).stderr
    assert cli_json("log") == before


def test_a_reader_without_the_passphrase_gets_a_plain_refusal(store, tmp_path):
    assert store.ask(FAR).answers and store.vault.lock("sesame")
    with Veridic.open(tmp_path / "store", read_only=True) as reader:
        assert "not asked" in reader.ask(FAR).text


def test_threads_that_search_at_once_agree(store):
    questions = {
        FAR: ["Eldmark"],
        "What is the capital of Norvania?": ["Port Sable"],
        "How tall is Tomás Oyelaran?": ["1.82"],
    }
    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(store.ask, [*questions] * 4))
    assert [each.answers for each in replies] == [*questions.values()] * 4
    assert store.check().ok and all(store.verify(store.certificate(each)).ok for each in replies)


def test_facts_that_lost_their_admission_are_admitted_again(store, monkeypatch):
    """As after a kill between the two commits."""
    append = Ledger.append

    def failing(self, kind, payloads):
        if kind == "admission":
            raise KeyboardInterrupt
        return append(self, kind, payloads)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Ledger, "append", failing)
        store.ask(FAR)
    assert store.ask(FAR).answers == ["Eldmark"] and store.check().ok
    assert {each.verdict for each in store.sources.admissions()} == {"duplicate"}
