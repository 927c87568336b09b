import json
import pickle
import random
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from veridic import BadInput, Damaged, Veridic, restore, verify_bundle


@pytest.fixture
def bundle(improved, first, tmp_path):
    improved.brains.export(first.brain[:6], tmp_path / "brain.zip")
    return tmp_path / "brain.zip"


@pytest.fixture
def other(fleet, tmp_path):
    with Veridic.open(tmp_path / "other") as store:
        store.add(fleet.file)
        yield store


def repacked(bundle, changes):
    with ZipFile(bundle) as old:
        files = {name: old.read(name) for name in old.namelist()} | changes
    with ZipFile(bundle, "w") as new:
        for name, content in files.items():
            if content is not None:
                new.writestr(name, content)
    return bundle


def test_the_manifest_can_be_read_without_unpacking(bundle, first):
    raw = bundle.read_bytes()
    manifest = json.JSONDecoder().raw_decode(raw[raw.index(b"{\n") :].decode("latin-1"))[0]
    assert (manifest["about"]["brain"], manifest["about"]["lineage"]) == (first.brain, ["built-in"])
    assert set(manifest["files"]) == {"brain.json", "training.jsonl", "evaluation.jsonl", "decision.json", "card.md"}


def test_no_byte_can_change_unnoticed(bundle, improved):
    raw, key = bundle.read_bytes(), improved.key()
    assert verify_bundle(bundle, key).ok
    for at in [*range(60), *random.Random(0).sample(range(len(raw)), 300), *range(len(raw) - 560, len(raw))]:
        bundle.write_bytes(raw[:at] + bytes([raw[at] ^ 1 << at % 8]) + raw[at + 1 :])
        assert not verify_bundle(bundle, key).ok, at


@pytest.mark.parametrize("name", ["manifest.json", "brain.json", "training.jsonl", "card.md"])
def test_the_changed_file_is_named(bundle, improved, name):
    raw = bytearray(bundle.read_bytes())
    with ZipFile(bundle) as files:
        member = files.getinfo(name)
    raw[member.header_offset + 30 + len(name) + member.compress_size // 2] ^= 1
    bundle.write_bytes(raw)
    assert name in verify_bundle(bundle, improved.key()).text


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"card.md": b"Trust me"}, "card.md was changed"),
        ({"card.md": None}, "card.md is missing"),
        ({"notes.txt": b"hello"}, "notes.txt is not in the manifest"),
        ({"../escape.json": b"{}"}, "outside"),
        ({"/tmp/escape.json": b"{}"}, "outside"),
        ({"a\\..\\..\\escape.json": b"{}"}, "outside"),
        ({"weights.json": pickle.dumps([1])}, "weights.json is a pickle"),
        ({"weights.pkl": pickle.dumps([1], 0)}, "weights.pkl is a pickle"),
    ],
)
def test_a_bad_bundle_is_not_imported(bundle, improved, other, changes, cause):
    with pytest.raises(Damaged, match=cause):
        other.brains.import_(repacked(bundle, changes), improved.key())
    assert len(other.brains.list()) == 1


def test_a_signer_is_not_trusted_unless_its_key_is_given(bundle, other):
    for key in (None, other.key()):
        with pytest.raises(Damaged, match="not trusted"):
            other.brains.import_(bundle, key)


def test_an_imported_brain_goes_live_only_through_the_gate(bundle, improved, other, first, fleet):
    question, answers = fleet.unseen
    assert not other.brains.import_(bundle, improved.key()).live
    assert other.ask(question).status == "refused"
    with pytest.raises(BadInput, match="never promoted"):
        other.brains.rollback(first.brain)
    assert other.brains.gate(first.brain, fleet.zorbed).rule == "no_leak"
    assert other.brains.gate(first.brain).decision == "promote"
    assert (other.ask(question).answers, other.ask(question).brain) == (answers, first.brain)


def test_the_gate_measures_afresh_and_believes_no_score(bundle, improved, first, empty_of_ships):
    empty_of_ships.brains.import_(bundle, improved.key())
    assert empty_of_ships.brains.gate(first.brain).decision == "reject"


@pytest.fixture
def empty_of_ships(people, tmp_path):
    with Veridic.open(tmp_path / "people") as store:
        store.add(people)
        yield store


def test_a_damaged_bundle_is_named_and_can_be_rolled_back(improved, first, fleet, tmp_path):
    next((tmp_path / "store" / "bundles").iterdir()).write_bytes(b"rot")
    assert first.brain[:12] in improved.check().problems[0]
    with pytest.raises(Damaged, match="brain rollback"):
        improved.ask(fleet.unseen[0])
    improved.brains.rollback()
    assert improved.ask(fleet.unseen[0]).status == "refused"


def test_an_export_replaces_no_other_file(improved, first, people):
    before = people.read_bytes()
    with pytest.raises(BadInput, match="is not a bundle"):
        improved.brains.export(first.brain, people)
    assert people.read_bytes() == before


def test_a_backup_restores_the_whole_store(improved, fleet, write, tmp_path):
    improved.add(write("many.tsv", "subject\trelation\tobject", *(f"n{at}\tnext\tn{at + 1}" for at in range(5000))))
    improved.teach("gaffer means captain")
    certificate, log = improved.certificate(improved.ask(fleet.unseen[0])), improved.log(None)
    improved.backup(tmp_path / "backup.zip")
    assert (
        verify_bundle(tmp_path / "backup.zip", improved.key()).ok,
        (tmp_path / "backup.zip").stat().st_mode & 0o77,
    ) == (True, 0)
    key = improved.key()
    improved.close()
    shutil.rmtree(tmp_path / "store")
    restore(tmp_path / "backup.zip", tmp_path / "new" / "store", key)
    with Veridic.open(tmp_path / "new" / "store", create=False) as store:
        assert (store.log(None), store.check().ok, store.verify(certificate).checked) == (log, True, "complete")
        assert (store.ask(fleet.unseen[0]).answers, store.run('thing("n7").next').answers) == (fleet.unseen[1], ["n8"])
    assert (tmp_path / "new" / "store" / "key").stat().st_mode & 0o77 == 0


def test_a_restore_overwrites_nothing_and_takes_nothing_changed(improved, other, bundle, tmp_path):
    improved.backup(backup := tmp_path / "backup.zip")
    with pytest.raises(BadInput, match="not empty"):
        restore(backup, tmp_path / "other")
    with pytest.raises(BadInput, match="not a backup"):
        restore(bundle, tmp_path / "new")
    with pytest.raises(Damaged, match="not trusted"):
        restore(backup, tmp_path / "new", other.key())
    with pytest.raises(Damaged, match=r"store\.sqlite was changed"):
        restore(repacked(backup, {"store.sqlite": b"rot"}), tmp_path / "new")
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("kept", sorted((Path(__file__).parent / "formats").glob("*")), ids=lambda path: path.name)
def test_a_bundle_of_every_format_still_serves(kept, empty, checkout):
    """Each was exported after `improve` on the examples of its day."""
    empty.add(checkout / "examples" / "data")
    listed = empty.brains.import_(kept / "brain.zip", (kept / "key.pub").read_text("utf-8"))
    assert empty.brains.gate(listed.id).decision == "promote"
    assert empty.ask("What is Bob Hale's packet?").answers == ["67000"]
