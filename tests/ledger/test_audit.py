import shutil
from contextlib import closing

import pytest

from veridic.errors import Damaged, StoreUnavailable
from veridic.ledger.audit import audit
from veridic.ledger.checkpoints import Checkpoint
from veridic.ledger.keys import Signer
from veridic.ledger.leaves import entry_hash
from veridic.ledger.log import Ledger
from veridic.ledger.tables import read_row

EDITS = [
    "payload = x'00'",
    "payload = 'text'",
    "payload = NULL",
    "salt = NULL",
    "kind = 'added'",
    "kind = CAST(kind AS BLOB)",
    "kind = CAST(x'ff' AS TEXT)",
    "time = 5",
    "digest = zeroblob(32)",
    "nodes = zeroblob(96)",
]

BROKEN_ENDS = [
    ("DELETE FROM ledger_entries WHERE number > 10", "cut off after entry 10. Entries 11 to 13 are missing"),
    ("DELETE FROM ledger_entries", "emptied"),
    ("DROP TABLE ledger_entries", "no such table"),
    ("UPDATE ledger_entries SET payload = x'00' WHERE number = 13", "Entry 13 was changed"),
    ("INSERT INTO ledger_entries VALUES (14, 'reply', '', '', '', '', '')", "goes on to entry 14"),
    ("DELETE FROM ledger_checkpoint", "checkpoint was removed"),
    ("UPDATE ledger_checkpoint SET note = x'ff'", "checkpoint is garbled"),
    ("UPDATE ledger_checkpoint SET note = replace(note, char(10) || 13 || char(10), char(10, 57, 10))", "forged"),
]


def rewrite_kind(ledger, number):
    """An edit by someone who knows the format, and so mends the leaf."""
    row = read_row(ledger.database, number)
    nodes = entry_hash(number, b"other", row.time, row.digest) + row.nodes[32:]
    ledger.database.execute("UPDATE ledger_entries SET kind = 'other', nodes = ? WHERE number = ?", (nodes, number))


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_is_named_once(ledger, edit):
    ledger.database.execute(f"UPDATE ledger_entries SET {edit} WHERE number = 4")
    (problem,) = audit(ledger)
    assert problem.startswith("Entry 4 ")
    for read in (lambda: ledger.entry(4), lambda: ledger.prove(4), lambda: list(ledger.entries())):
        with pytest.raises(Damaged, match="Entry 4 "):
            read()


def test_a_changed_tree_node_is_named(ledger):
    nodes = read_row(ledger.database, 4).nodes[:64] + bytes(32)
    ledger.database.execute("UPDATE ledger_entries SET nodes = ? WHERE number = 4", (nodes,))
    assert audit(ledger) == ["Entries 1 to 4 do not match the tree node stored with entry 4."]
    with pytest.raises(Damaged, match="cannot be proved"):
        ledger.prove(6)


@pytest.mark.parametrize(("number", "named"), [(3, "Entries 3 to 4"), (13, "signed checkpoint")])
def test_an_edit_with_a_mended_leaf_is_caught(ledger, number, named):
    rewrite_kind(ledger, number)
    (problem,) = audit(ledger)
    assert named in problem


@pytest.mark.parametrize("size", [13, 16])
def test_a_rewritten_last_entry_is_not_signed_over(ledger, store, size):
    ledger.append("reply", [b""] * (size - 13))
    rewrite_kind(ledger, size)
    with pytest.raises(Damaged, match="signed checkpoint"):
        Ledger.create(store, [])


def test_removed_entries_are_named(ledger):
    ledger.database.execute("DELETE FROM ledger_entries WHERE number IN (1, 5, 6, 7)")
    assert audit(ledger) == ["Entry 1 is missing.", "Entries 5 to 7 are missing."]
    with pytest.raises(Damaged, match="Entry 6 is missing"):
        ledger.entry(6)
    with pytest.raises(Damaged, match="Entry 7 is missing"):
        list(ledger.entries(newest_first=True))


@pytest.mark.parametrize(("sql", "named"), BROKEN_ENDS)
def test_a_broken_end_is_named_and_not_signed_over(store, sql, named):
    with closing(Ledger.create(store, [])) as ledger:
        ledger.database.execute(sql)
        assert named in audit(ledger)[-1]
        with pytest.raises(Damaged, match=named):
            ledger.append("reply", [b""])
    with pytest.raises(Damaged, match=named):
        Ledger.create(store, [])


def test_a_swapped_private_key(ledger, store):
    (store / "key").unlink()
    (store / "key").write_bytes(Signer.generate().written)
    (problem,) = audit(ledger)
    assert "swapped" in problem
    with pytest.raises(Damaged, match="swapped"):
        ledger.append("reply", [b""])


def test_a_log_signed_again_under_another_key(ledger):
    other, signed = Signer.generate(), Checkpoint.open(ledger.checkpoint(), ledger.public_key)
    note = Checkpoint(other.public.name, signed.size, signed.root).sign(other)
    ledger.database.execute("UPDATE ledger_key SET public_key = ?", (str(other.public),))
    ledger.database.execute("UPDATE ledger_checkpoint SET note = ?", (note,))
    (problem,) = audit(ledger)
    assert "swapped" in problem


def test_a_flood_of_problems_is_cut_short(ledger):
    ledger.append("reply", [b""] * 137)
    ledger.database.execute("UPDATE ledger_entries SET payload = NULL")
    assert audit(ledger)[100:] == ["50 more problems of this sort are not listed."]


def test_a_log_extends_its_own_checkpoints(ledger):
    notes = []
    for _ in range(6):
        ledger.append("reply", [b""])
        notes.append(ledger.checkpoint())
    notes.append("\ufeff" + notes[0].strip().replace("\n", "\r\n"))
    assert [audit(ledger, note) for note in notes] == [[]] * 7


def test_only_an_outside_checkpoint_shows_a_restored_copy(store, tmp_path):
    shutil.copytree(store, tmp_path / "copy")
    with closing(Ledger.open(store)) as ledger, closing(Ledger.open(tmp_path / "copy")) as copy:
        ledger.append("reply", [b"inconvenient"])
        assert audit(copy) == []
        assert "ends at entry 13" in audit(copy, ledger.checkpoint())[0]
        for _ in range(2):
            copy.append("reply", [b"convenient"])
            assert "Entries 1 to 14 are not those" in audit(copy, ledger.checkpoint())[0]


def test_an_outside_checkpoint_that_is_not_ours(ledger, tmp_path):
    with closing(Ledger.create(tmp_path / "other", [])) as other:
        assert "outside checkpoint is of another store" in audit(ledger, other.checkpoint())[0]
    assert "outside checkpoint is garbled" in audit(ledger, "")[0]


def test_a_flipped_bit_is_reported_or_changes_nothing(store):
    def view(ledger):
        return list(ledger.entries()), list(ledger.entries({"added"})), ledger.prove(7), ledger.public_key

    path = store / "store.sqlite"
    sound = path.read_bytes()
    with closing(Ledger.open(store)) as ledger:
        expected = view(ledger)
    caught = 0
    for at in [at for at, byte in enumerate(sound) if byte][::7]:
        path.write_bytes(sound[:at] + bytes([sound[at] ^ 1 << at % 8]) + sound[at + 1 :])
        try:
            ledger = Ledger.open(store, read_only=True)
        except (Damaged, StoreUnavailable):
            continue
        with closing(ledger):
            if audit(ledger):
                caught += 1
            else:
                assert view(ledger) == expected, at
    assert caught > 300
