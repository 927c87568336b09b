"""Each kind of damage to a store is caught and named by the command."""

import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest

PROGRAM = 'thing("Ada Park").employer'


@pytest.fixture(autouse=True)
def history(folder, cli, tmp_path):
    """Receipts 3 to 6: a file large enough for a segment of its own, and three replies."""
    (tmp_path / "big.csv").write_text("subject,relation,object\n" + "".join(f"p{n},n,{n}\n" for n in range(5000)))
    cli("add", "big.csv")
    cli("run", PROGRAM, "--certificate", "answer.json")
    cli("run", "--batch", "-", input=f"{PROGRAM}\n{PROGRAM}")


@pytest.fixture
def segment(folder, history):
    (path,) = (folder / "segments").iterdir()
    return path


@pytest.fixture
def problems(cli_json):
    def found(*options):
        report = cli_json("check", *options, status=1)
        assert report["ok"] is False
        return " ".join(report["problems"])

    return found


def edit(folder, sql):
    with closing(sqlite3.connect(folder / "store.sqlite")) as database, database:
        database.execute(sql)


def flip(path, at):
    content = bytearray(path.read_bytes())
    content[at] ^= 0x10
    path.write_bytes(content)


def test_a_sound_store_passes(cli_json):
    assert cli_json("check") == {"ok": True, "problems": []}


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        (
            "UPDATE ledger_entries SET payload = replace(payload, 'Acme', 'Apex') WHERE number = 5",
            "Entry 5 was changed",
        ),
        ("UPDATE ledger_entries SET time = '2001' || substr(time, 5) WHERE number = 2", "Entry 2 was changed"),
        ("DELETE FROM ledger_entries WHERE number = 5", "Entry 5 "),
        ("DELETE FROM ledger_entries WHERE number = 2", "Entry 2 "),
        ("DELETE FROM ledger_entries WHERE number > 4", "cut off"),
        ("DELETE FROM ledger_entries", "emptied"),
        ("UPDATE tail SET content = CAST(replace(content, 'Oslo', 'Rome') AS BLOB)", "is damaged"),
        ("DELETE FROM tail", "is missing"),
    ],
)
def test_an_edit_of_the_database_is_named(folder, problems, sql, named):
    edit(folder, sql)
    assert named in problems()


@pytest.mark.parametrize("sql", ["DELETE FROM ledger_entries WHERE number > 4", "DELETE FROM ledger_entries"])
def test_a_shortened_ledger_is_never_signed_on(folder, cli, sql):
    edit(folder, sql)
    assert cli("run", PROGRAM, status=1).stdout == ""


def test_a_flipped_byte_in_a_segment_is_named_and_never_a_traceback(segment, cli, problems):
    random = Random(1)
    for at in [0, 24, *random.sample(range(32, 500), 25), *random.sample(range(segment.stat().st_size), 10)]:
        flip(segment, at)
        assert f"Segment {segment.name[:12]} is damaged" in problems()
        assert cli("run", 'objects("n").max().^n', status=None).exit_code in (0, 1)
        assert segment.name[:12] in cli("verify", "answer.json", status=1).stdout
        assert segment.name[:12] in cli("certificate", 4, "again.json", status=1).stderr
        flip(segment, at)


def test_compaction_never_vouches_for_a_damaged_segment(segment, cli, problems):
    flip(segment, -100)
    cli("compact", status=1)
    assert segment.name[:12] in problems()


def test_a_missing_segment_is_named(segment, cli, problems):
    segment.unlink()
    assert f"Segment {segment.name[:12]} is missing" in problems()
    assert "is missing" in cli("run", PROGRAM, status=1).stderr


def test_a_flipped_byte_in_the_ledger_is_named(folder, problems):
    with closing(sqlite3.connect(folder / "store.sqlite")) as database:
        ((salt,),) = database.execute("SELECT salt FROM ledger_entries WHERE number = 6")
    flip(folder / "store.sqlite", (folder / "store.sqlite").read_bytes().rindex(salt) + 30)
    assert "Entry 6 was changed" in problems()


@pytest.mark.parametrize(("size", "named"), [(0, "truncated"), (5000, "damaged")])
def test_a_cut_off_database_is_named(folder, problems, size, named):
    with (folder / "store.sqlite").open("r+b") as file:
        file.truncate(size)
    assert named in problems()


def test_only_a_checkpoint_kept_elsewhere_shows_that_an_older_copy_was_restored(folder, cli, tmp_path, problems):
    shutil.copytree(folder, tmp_path / "older")
    cli("run", PROGRAM, "--certificate", "later.json")
    (tmp_path / "checkpoint").write_bytes(cli("log", "--checkpoint").stdout_bytes)
    cli("check", "--checkpoint", "checkpoint")
    cli("check", "--store", "older")
    assert "older copy" in problems("--store", "older", "--checkpoint", "checkpoint")
    assert "older copy" in cli("verify", "later.json", "--store", "older", status=1).stdout
