"""What only a shared store can meet. The marker `both_forms` runs the store's own tests on one too."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from s3fs import S3FileSystem

from engines import PASSWORD, free_ports
from replicas import SHIPS, UNKNOWN_WORDING, ordeal
from veridic import BadInput, Damaged, StoreUnavailable, Veridic, restore
from veridic.ledger import passphrases

COUNT = 'all("parts").count()'
OTHERS = """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()"""


@pytest.fixture
def parts(write):
    return write("parts.csv", "id,name", *(f"{at},part {at}" for at in range(4000)))


@pytest.fixture
def store(shared, parts):
    with Veridic.open(shared) as store:
        store.add(parts)
        yield store


@pytest.fixture
def elsewhere(monkeypatch, tmp_path):
    """From now on, this is another node. Gives its cache."""

    def move():
        monkeypatch.setenv("VERIDIC_HOME", str(tmp_path / "elsewhere"))
        return tmp_path / "elsewhere"

    return move


def sql(address, statement):
    with psycopg.connect(address, autocommit=True) as connection:
        connection.execute(statement)


def segment_in_bucket(store):
    files = S3FileSystem(use_listings_cache=False)
    [path] = files.ls(f"{os.environ['VERIDIC_BLOBS']}/{store._store.folder.name}/segments")
    return files, path


def test_three_replicas_lose_nothing_to_a_kill_and_a_crash(shared, postgres, tmp_path):
    found = ordeal(tmp_path, postgres, shared, 20)
    assert found.acknowledged >= 140 and (found.lost, found.problems) == (0, [])


def test_nodes_that_start_together_make_one_store(shared):
    def key(_):
        with Veridic.open(shared) as store:
            return store.key()

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(key, range(4)))) == 1


def test_a_node_drops_its_copy_of_what_was_erased(store, shared, elsewhere):
    def cached():
        return b"".join(path.read_bytes() for path in cache.rglob("*") if path.is_file())

    cache = elsewhere()
    with Veridic.open(shared) as other:
        assert other.run(COUNT).answers == ["4000"] and b"part 1234" in cached()
        store.erase("part 1234", confirm=True)
        assert other.run(COUNT).answers == ["3999"] and b"part 1234" not in cached()


def test_a_changed_segment_is_refused_and_check_finds_it_behind_a_cache(store, shared, elsewhere):
    files, path = segment_in_bucket(store)
    files.pipe_file(path, files.cat_file(path).replace(b"part 1234", b"part 4321"))
    assert "damaged" in store.check().problems[0] and store.run(COUNT).answers == ["4000"]
    cache = elsewhere()
    with Veridic.open(shared) as other, pytest.raises(Damaged, match="does not match its hash"):
        other.run(COUNT)
    assert not list(cache.glob("cache/*/segments/*"))
    files.rm_file(path)
    with Veridic.open(shared) as other, pytest.raises(Damaged, match="is missing"):
        other.run(COUNT)


def test_a_changed_small_segment_is_refused(store, shared, people):
    store.add(people)
    sql(shared, "UPDATE veridic.tail SET content = overlay(content PLACING 'Orlo' FROM position('Oslo' IN content))")
    with Veridic.open(shared) as other, pytest.raises(Damaged, match="do not match the hash"):
        other.run('thing("Acme").city')


def test_check_mends_a_damaged_copy(store, shared, elsewhere):
    cache = elsewhere()
    with Veridic.open(shared) as other:
        other.run(COUNT)
    next(cache.glob("cache/*/segments/*")).write_bytes(b"")
    with Veridic.open(shared) as other:
        assert not other.check().problems and other.run(COUNT).answers == ["4000"]


@pytest.mark.parametrize("place", ["shared"], indirect=True)
def test_an_old_transaction_delays_a_scrub_and_stops_no_writer(store, shared, people, stored, monkeypatch):
    monkeypatch.setattr("veridic.facts.store.PATIENCE_SECONDS", 0.1)
    store.add(people)
    with psycopg.connect(shared) as slow:
        slow.execute("SELECT pg_current_xact_id()")
        with pytest.raises(StoreUnavailable, match="older transaction"):
            store.erase("Bob Hale", confirm=True)
        assert store.retire("Acme").receipt and b"Bob Hale" in stored()
    Veridic.open(shared).close()
    assert b"Bob Hale" not in stored()


def test_a_changed_receipt_is_found(store, shared):
    receipt = store.run(COUNT).receipt
    sql(shared, f"UPDATE veridic.ledger_entries SET payload = 'x' WHERE number = {receipt}")
    assert store.check().problems == [f"Entry {receipt} was changed: its payload does not match its leaf."]
    sql(shared, "DROP TABLE veridic.ledger_checkpoint")
    assert "is damaged" in store.check().problems[-1]


def test_a_writer_that_lost_its_turn_commits_nothing(store, shared, people):
    def cut(_, share):
        if share == 1:
            sql(shared, OTHERS)

    with pytest.raises(StoreUnavailable):
        store.add(people, progress=cut)
    assert [entry.kind for entry in store.log(None)].count("add") == 1
    assert store.add(people).receipt and not store.check().problems


def test_a_commit_after_a_failed_statement_is_not_taken_for_one(store):
    ledger = store._ledger
    with pytest.raises(StoreUnavailable), ledger.database.transaction():
        ledger.append("note", [b"{}"])
        with pytest.raises(StoreUnavailable):
            ledger.database.execute("SELECT 1 / 0")
    assert ledger.size == 2


@pytest.mark.parametrize("passphrase", [None, "sesame"])
def test_a_store_moves_there_and_back(shared, parts, write, tmp_path, passphrase, monkeypatch):
    monkeypatch.setattr(passphrases, "PASSES", 1)
    monkeypatch.setattr(passphrases, "MEMORY", 8192)
    ships = write("ships.csv", "name,captain", *map(",".join, SHIPS))
    with Veridic.open(tmp_path / "first", passphrase=passphrase) as first:
        first.add(parts, ships)
        first.improve(UNKNOWN_WORDING)
        policy = write("first/policy.toml", "held_out = 0.3").read_text()
        list(first.run_many([COUNT] * 600))
        certificate, copied = first.certificate(first.run(COUNT).receipt), first.backup(tmp_path / "there.zip")
    assert restore(tmp_path / "there.zip", shared, passphrase=passphrase) == copied
    with pytest.raises(BadInput, match="There is a store at"):
        restore(tmp_path / "there.zip", shared, passphrase=passphrase)
    shutil.rmtree(tmp_path / "home")
    with Veridic.open(shared, passphrase=passphrase) as second:
        assert second.ask(UNKNOWN_WORDING[0]["question"]).answers == UNKNOWN_WORDING[0]["answers"]
        log = second.log(None)
        second.backup(tmp_path / "back.zip")
    restore(tmp_path / "back.zip", tmp_path / "third", passphrase=passphrase)
    with Veridic.open(tmp_path / "third", passphrase=passphrase) as third:
        assert third.log(None) == log and third.verify(certificate).ok and not third.check().problems
        assert third.vault.status().locked == bool(passphrase)
    assert (tmp_path / "third/policy.toml").read_text() == policy


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (PASSWORD, f"{PASSWORD}x", "password authentication failed"),
        (PASSWORD, f"a@{PASSWORD}", "write @ as %40"),
        (PASSWORD, f"12/{PASSWORD}", "write @ as %40"),
        (PASSWORD, f"%{PASSWORD}", "unescaped %"),
        ("@127.0.0.1", "", "USER:PASSWORD@HOST"),
        ("/db", f"/db0?password=a&{PASSWORD}", "unknown option"),
        ("/db", f"/db;password={PASSWORD}", "The only address"),
        ("postgresql", "jdbc:postgresql", "The only address"),
        ("127.0.0.1", "127..1", "not a valid name"),
        ("/db", "/none", "does not exist"),
        ("postgresql", "mysql", "The only address"),
    ],
)
def test_a_bad_address_is_named_without_its_password(cli, shared, people, old, new, message):
    for command in ("add", people, "--store", shared.replace(old, new)), ("add", shared.replace(old, new)):
        said = cli(*command, status=2).output
        assert message in said and PASSWORD not in said
    assert not Path("store").exists()


def test_no_answer_is_given_while_the_database_is_down(store, shared, postgres, cli):
    postgres.crash()
    try:
        with pytest.raises(StoreUnavailable, match="that its server is up"):
            store.run(COUNT)
        said = cli("run", COUNT, "--store", shared, status=2)
        assert not said.stdout and "refused" in said.stderr and PASSWORD not in said.stderr
    finally:
        postgres.start()
    assert store.run(COUNT).receipt == 3


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("VERIDIC_BLOBS", "", "Set VERIDIC_BLOBS"),
        ("VERIDIC_BLOBS", "s3://veridic/another", "as the other nodes do"),
        ("VERIDIC_BLOBS", f"s3://owner:{PASSWORD}@veridic", "takes no password"),
        ("AWS_SECRET_ACCESS_KEY", f"{PASSWORD}x", "cannot be used"),
        ("AWS_ENDPOINT_URL", "closed", "cannot be used"),
    ],
)
def test_nothing_is_written_without_the_bucket(store, shared, start, people, name, value, message):
    value = f"http://127.0.0.1:{free_ports(1)[0]}" if value == "closed" else value
    child = start("-m", "veridic", "add", people, "--store", shared, **{name: value})
    said = child.communicate(timeout=120)[1].decode()
    assert child.returncode == 2 and message in said and PASSWORD not in said and said.count("\n") == 1
    assert len(store.log(None)) == 2


def test_any_file_system_of_fsspec_can_hold_the_blobs(shared, parts, tmp_path, monkeypatch, elsewhere):
    monkeypatch.setenv("VERIDIC_BLOBS", str(tmp_path / "mounted"))
    with Veridic.open(shared) as store:
        store.add(parts)
    elsewhere()
    with Veridic.open(shared) as store:
        assert store.run(COUNT).answers == ["4000"]
