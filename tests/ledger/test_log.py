import shutil
from contextlib import closing
from datetime import UTC, datetime
from hashlib import sha256

import pytest
from msgspec import json
from msgspec.structs import replace

from veridic.errors import BadInput, Damaged, StoreUnavailable
from veridic.ledger import log
from veridic.ledger.audit import audit
from veridic.ledger.keys import Signer
from veridic.ledger.log import Ledger
from veridic.ledger.proofs import Proof, check_proof

pytestmark = pytest.mark.both_forms


def numbers(entries):
    return [entry.number for entry in entries]


def test_a_group_gets_consecutive_receipts(ledger):
    assert ledger.append("reply", [b"a", b"", b"c"]) == range(14, 17)
    assert not ledger.append("reply", [])
    assert [ledger.entry(number).payload for number in (14, 15, 16)] == [b"a", b"", b"c"]
    assert (ledger.size, ledger.entry(1).kind) == (16, "created")
    assert datetime.fromisoformat(ledger.entry(16).time).tzinfo == UTC
    assert audit(ledger) == []


@pytest.mark.parametrize("number", [-1, 0, 14, 10**30])
def test_an_unknown_receipt_is_bad_input(ledger, number):
    with pytest.raises(BadInput, match="run from 1 to 13"):
        ledger.entry(number)


def test_a_kind_is_one_line(ledger):
    with pytest.raises(BadInput):
        ledger.append("two\nlines", [b""])


def test_listing(ledger):
    ledger.append("reply", [b""] * 300)
    assert numbers(ledger.entries()) == list(range(1, 314))
    assert numbers(ledger.entries(newest_first=True)) == list(range(313, 0, -1))
    assert numbers(ledger.entries({"added", "created"})) == [1, 5, 10]
    assert numbers(ledger.entries(["added", "reply"], newest_first=True))[-5:] == [6, 5, 4, 3, 2]
    assert numbers(ledger.entries(["added"], newest_first=True, limit=1)) == [10]
    assert numbers(ledger.entries([])) == numbers(ledger.entries(limit=0)) == []


def test_a_listing_ends_though_its_reader_appends(ledger):
    for entry in ledger.entries():
        ledger.append("reply", [entry.payload])
    assert ledger.size == 26


@pytest.mark.parametrize(
    "work",
    [
        lambda ledger: ledger.append("reply", [b""]),
        lambda ledger: ledger.prove(3),
        lambda ledger: list(ledger.entries({"added", "created"})),
        lambda ledger: list(ledger.entries({"added"}, newest_first=True)),
    ],
)
@pytest.mark.embedded
def test_no_scan_of_the_replies(ledger, store, work):
    ledger.append("reply", [b""] * 5000)
    steps = []
    with closing(Ledger.open(store)) as fresh:
        fresh.database._connection.set_progress_handler(lambda: steps.append(1), 1)
        work(fresh)
    assert len(steps) < 2500


def test_a_rollback_and_another_writer_leave_the_tree_right(ledger, store):
    with pytest.raises(KeyboardInterrupt), ledger.database.transaction():
        ledger.database.execute("INSERT INTO notes VALUES ('undone')")
        assert ledger.append("added", [b"undone"]) == range(14, 15)
        raise KeyboardInterrupt
    assert (ledger.size, ledger.database.execute("SELECT * FROM notes")) == (13, [])
    with closing(Ledger.open(store)) as other:
        assert other.append("reply", [b"of the same size as the undone tree"]) == range(14, 15)
    assert ledger.append("reply", [b"mine"]) == range(15, 16)
    assert audit(ledger) == []


def test_time_stands_still_while_the_clock_is_behind(ledger, monkeypatch):
    monkeypatch.setattr(log, "_now", lambda: "1999-01-01T00:00:00.000000Z")
    ledger.append("reply", [b""])
    assert ledger.entry(14).time == ledger.entry(13).time


def test_every_proof_checks_after_a_trip_through_json(ledger):
    for entry in ledger.entries():
        proof = json.decode(json.encode(ledger.prove(entry.number)), type=Proof)
        check_proof(proof, entry.payload, ledger.public_key)
        assert ledger.holds(proof, entry.payload)


def test_the_leaf_format_is_fixed(ledger):
    proof = ledger.prove(3)
    leaf = f"veridic-entry/1\n3\nreply\n{proof.time}\n".encode() + sha256(b"16\n" + proof.salt + b"payload 3").digest()
    assert ledger.prove(4).path[0] == sha256(b"\0" + leaf).digest()


@pytest.mark.parametrize(
    "change", [{"number": 4}, {"number": 0}, {"number": 10**30}, {"kind": "added"}, {"time": ""}, {"salt": bytes(16)}]
)
def test_a_changed_proof_fails(ledger, change):
    proof = replace(ledger.prove(3), **change)
    assert not ledger.holds(proof, b"payload 3")
    with pytest.raises(Damaged):
        check_proof(proof, b"payload 3", ledger.public_key)


def test_a_proof_is_of_one_payload_under_one_key(ledger):
    proof, key = ledger.prove(3), ledger.public_key
    with pytest.raises(Damaged, match="entry 3"):
        check_proof(proof, b"payload 4", key)
    with pytest.raises(Damaged, match="entry 3"):
        check_proof(replace(proof, salt=proof.salt + b"pay"), b"load 3", key)
    with pytest.raises(Damaged, match="another store"):
        check_proof(proof, b"payload 3", Signer.generate().public)


@pytest.mark.embedded
def test_a_copy_does_not_hold_what_came_after_it(store, tmp_path):
    shutil.copytree(store, tmp_path / "copy")
    with closing(Ledger.open(store)) as ledger, closing(Ledger.open(tmp_path / "copy")) as copy:
        ledger.append("reply", [b"same"])
        copy.append("reply", [b"same"])
        assert copy.holds(ledger.prove(3), b"payload 3")
        assert not copy.holds(ledger.prove(14), b"same")


@pytest.mark.embedded
def test_only_signing_needs_the_private_key(ledger, store):
    assert ledger.public_key.verifies(b"hello", ledger.sign(b"hello"))
    (store / "key").unlink()
    with closing(Ledger.open(store)) as keyless:
        check_proof(keyless.prove(3), b"payload 3", keyless.public_key)
        assert audit(keyless) == []
        with pytest.raises(StoreUnavailable, match="key"):
            keyless.append("reply", [b""])
