import os
import sqlite3
from contextlib import closing

import pytest
from nacl.pwhash import argon2id

from veridic import BadInput, StoreUnavailable, Veridic, verify
from veridic.ledger import passphrases
from veridic.ledger.log import Ledger
from veridic.ledger.places import place_of

pytestmark = pytest.mark.both_forms

QUESTION = "Who is the employer of Ada Park?"

# Each fork is killed at one more line of the change than the one before, until one gets through.
KILLED = """
import itertools, os, shutil, signal, sys
from veridic import Veridic
from veridic.api import vault
from veridic.ledger import passphrases
passphrases.PASSES, passphrases.MEMORY = 1, 8192
WATCHED = {"erasing", "amend", "encrypt", "rewrap", "decrypt", "install", "clear_away", "write", "write_private"}

def die_at(count):
    seen = set()
    def trace(frame, event, _):
        seen.add((frame.f_code, frame.f_lineno))
        if len(seen) > count:
            os.kill(os.getpid(), signal.SIGKILL)
        return trace
    watched = lambda code: code.co_name in WATCHED and "nacl" not in code.co_filename
    sys.settrace(lambda frame, *_: trace if watched(frame.f_code) else None)

for count in itertools.count():
    shutil.copytree("store", f"killed/{count}")
    if not os.fork():
        store = Veridic.open(f"killed/{count}")
        die_at(count)
        getattr(store.vault, sys.argv[1])()
        os._exit(0)
    if (status := os.wait()[1]) != signal.SIGKILL:
        sys.exit(status != 0)
"""


def entries(folder, passphrase=None):
    with closing(Ledger.open(place_of(folder), True, passphrase)) as ledger:
        return [entry for entry in ledger.entries() if entry.kind != "vault"]


def test_locking_leaves_no_plain_byte_and_unlocking_brings_all_back(folder, secrets, leaks):
    before = entries(folder)
    assert leaks(folder) == secrets
    with Veridic.open(folder) as store:
        key = store._ledger.home.read("key")
        store.ask("Is the quokka still in the write-ahead log?")
        store.vault.lock("sesame")
        assert leaks(folder) == []
        store.ask("Is a later quokka hidden too?")
        assert leaks(folder) == []
        assert entries(folder, "sesame")[: len(before)] == before
        store.vault.unlock()
    with Veridic.open(folder) as store:
        assert (entries(folder)[: len(before)], store._ledger.home.read("key")) == (before, key)
        assert store.ask(QUESTION).receipt
        assert store.check().ok
        assert store._ledger.database.execute("PRAGMA user_version") == [(1,)]


@pytest.mark.embedded
def test_a_store_that_is_made_with_the_variable_set_starts_in_the_vault(cli, people, tmp_path, monkeypatch):
    monkeypatch.setenv("VERIDIC_PASSPHRASE", "sesame")
    cli("add", people)
    cli("ask", QUESTION)
    with Veridic.open(tmp_path / "store") as store:
        hidden = [b"employer of Ada", b"PRIVATE+KEY", store._ledger.signer.seed]
        assert store._ledger.database.execute("PRAGMA user_version") == [(2,)]
    files = b"".join(path.read_bytes() for path in (tmp_path / "store").iterdir())
    assert [each for each in hidden if each in files] == []
    (tmp_path / "store" / "store.sqlite").unlink()
    assert "was deleted" in cli("add", people, status=1).stderr


def test_certificates_review_and_erasure_work_in_the_vault(locked):
    with Veridic.open(locked, passphrase="sesame") as store:
        certificate, key = store.certificate(3), store.key()
        assert [each.example.question for each in store.review.queue()] == ["Which wombat hired Bob Hale?"]
        assert store.erase("Bob Hale", confirm=True).feedback == [9]
        store.erase(receipt=4, confirm=True)
        assert (store.review.queue(), store.check().problems) == ([], [])
    assert verify(certificate, key).checked == "support"
    with Veridic.open(locked) as store:
        assert (store.verify(certificate).checked, store.check().problems) == ("complete", [])


def test_a_changed_passphrase_replaces_the_old_one(locked, stored):
    with Veridic.open(locked, passphrase="sesame") as store, Veridic.open(locked, passphrase="sesame") as other:
        other.ask(QUESTION)
        ((old,),) = store._ledger.database.execute("SELECT keyring FROM ledger_vault")
        store.vault.change_passphrase("cafe\u0301")
        assert old[:120] not in stored()
        assert other.ask(QUESTION).receipt
    assert entries(locked, "caf\u00e9")
    with pytest.raises(StoreUnavailable, match="does not open with that passphrase"):
        entries(locked, "sesame")


def test_an_empty_passphrase_makes_no_plain_store(tmp_path):
    with pytest.raises(BadInput, match="at least one character"):
        Veridic.open(tmp_path / "new", passphrase="")
    assert not (tmp_path / "new").exists()


def test_the_key_is_derived_once_and_only_when_needed(locked, monkeypatch):
    derived, kdf = [], argon2id.kdf
    monkeypatch.setattr(argon2id, "kdf", lambda *given: derived.append(given) or kdf(*given))
    passphrases._stretched.cache_clear()
    for before in (0, 1):
        with Veridic.open(locked, passphrase="sesame") as store:
            assert store.key() and store.schema() and store.vault.status().locked
            assert len(derived) == before
            store.ask(QUESTION)
    assert len(derived) == 1


def test_those_who_had_the_store_open_write_no_more_plaintext(folder, leaks):
    with Veridic.open(folder) as without, Veridic.open(folder, passphrase="sesame") as knowing:
        for store in (knowing, without):
            store.ask(QUESTION)
        for _ in range(2):  # the second time, the data key is a new one
            with Veridic.open(folder) as locker:
                locker.vault.lock("sesame")
                with pytest.raises(StoreUnavailable, match="VERIDIC_PASSPHRASE"):
                    without.ask(QUESTION)
                assert knowing.certificate(3) and knowing.ask(QUESTION).receipt
                assert (leaks(folder), locker.check().problems) == ([], [])
                locker.vault.unlock()
            assert without.ask(QUESTION).receipt


@pytest.mark.embedded
def test_a_version_without_a_vault_cannot_sign_on(locked):
    with closing(sqlite3.connect(locked / "store.sqlite")) as older, pytest.raises(sqlite3.Error, match="Upgrade"):
        older.execute("UPDATE ledger_checkpoint SET note = 'a plain checkpoint'")


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("change", ["lock", "change_passphrase", "unlock"])
@pytest.mark.embedded
def test_a_kill_at_any_line_loses_nothing(change, folder, leaks, start, tmp_path):
    before, outcomes = entries(folder), set()
    if change != "lock":
        with Veridic.open(folder) as store:
            store.vault.lock("sesame")
    child = start("-c", KILLED, change, VERIDIC_PASSPHRASE="sesame", VERIDIC_NEW_PASSPHRASE="barley")
    assert (child.communicate()[1], child.returncode) == (b"", 0)
    for killed in (tmp_path / "killed").iterdir():
        with Veridic.open(killed) as store:  # finishing takes no passphrase
            status, changes = store.vault.status(), store._ledger.size - len(before)
        assert not status.unfinished
        assert not (status.locked and leaks(killed))
        passphrase = "barley" if change == "change_passphrase" and changes == 2 else "sesame"
        with Veridic.open(killed, passphrase=passphrase) as store:
            assert entries(killed, passphrase) == before
            assert store._ledger.append("reply", [b"signed"]) and store.check().ok
        outcomes.add(changes)
    assert len(outcomes) == 2
