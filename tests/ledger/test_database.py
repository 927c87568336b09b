import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from veridic.errors import Damaged, StoreUnavailable
from veridic.ledger import sqlite as module
from veridic.ledger.sqlite import Sqlite, exclusive


@pytest.fixture
def path(tmp_path):
    return tmp_path / "odd #name %41.sqlite"


@pytest.fixture
def database(path):
    with closing(Sqlite(path)) as database:
        database.execute("CREATE TABLE t (x)")
        yield database


def values(database):
    return [x for (x,) in database.execute("SELECT x FROM t")]


def test_it_is_durable(database, path):
    assert path.exists()
    assert database.execute("PRAGMA journal_mode") == [("wal",)]
    assert database.execute("PRAGMA synchronous") == [(2,)]


def test_an_interrupt_rolls_back_every_level():
    with closing(Sqlite(None)) as database:
        database.execute("CREATE TABLE t (x)")
        with pytest.raises(KeyboardInterrupt), database.transaction():
            with database.transaction(), database.reading():
                database.executemany("INSERT INTO t VALUES (?)", [(1,), (2,)])
            raise KeyboardInterrupt
        assert values(database) == []


def test_an_inner_failure_undoes_only_itself(database):
    with database.transaction():
        database.execute("INSERT INTO t VALUES (1)")
        with pytest.raises(ValueError), database.transaction():
            database.execute("INSERT INTO t VALUES (2)")
            raise ValueError
    assert values(database) == [1]


def test_a_reading_sees_one_moment_and_cannot_become_a_transaction(database, path):
    with closing(Sqlite(path)) as other, database.reading():
        other.execute("INSERT INTO t VALUES (1)")
        assert values(database) == []
        with pytest.raises(RuntimeError), database.transaction():
            pass
    assert values(database) == [1]


def test_threads_take_turns(database):
    def count(_):
        with database.transaction():
            database.execute("INSERT INTO t VALUES (?)", (len(values(database)),))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(count, range(60)))
    assert values(database) == list(range(60))


def test_processes_race_to_make_one_file(spawn, path):
    script = """
        print(); input()
        for attempt in range(10):
            database = Sqlite(path.with_name(str(attempt)))
            database.execute("CREATE TABLE IF NOT EXISTS t (x)")
            database.execute("INSERT INTO t VALUES (1)")
    """
    children = [spawn(script, path) for _ in range(4)]
    for child in children:
        child.stdout.readline()
    for child in children:
        print(file=child.stdin, flush=True)
    assert [child.wait() for child in children] == [0] * 4


@pytest.mark.parametrize("sql", ["SELECT * FROM gone", "SELECT CAST(x'ff' AS TEXT)"])
def test_damage_is_named(database, sql):
    with pytest.raises(Damaged, match="Restore the store"):
        database.execute(sql)


def test_a_mistake_in_sql_is_not_called_damage(database):
    with pytest.raises(sqlite3.OperationalError):
        database.execute("SELEC 1")


@pytest.mark.parametrize("read_only", [False, True])
def test_another_kind_of_file_is_damage(path, read_only):
    path.write_text("name,age\n" * 100)
    with pytest.raises(Damaged, match="not a database"):
        Sqlite(path, read_only)


def test_read_only_and_locked_are_named(database, path, monkeypatch):
    with closing(Sqlite(path, read_only=True)) as reader, pytest.raises(StoreUnavailable, match="read-only"):
        reader.execute("INSERT INTO t VALUES (1)")
    monkeypatch.setattr(module, "PATIENCE_SECONDS", 0.01)
    with closing(Sqlite(path)) as other, other.transaction(), pytest.raises(StoreUnavailable, match="locked"):
        database.execute("INSERT INTO t VALUES (1)")


def test_nothing_is_committed_after_a_full_disk_undid_the_transaction(database):
    database.execute("PRAGMA max_page_count = 4")
    with pytest.raises(StoreUnavailable, match="undid"), database.transaction():
        database.execute("INSERT INTO t VALUES (1)")
        with pytest.raises(StoreUnavailable, match="Free some space"):
            database.execute("INSERT INTO t VALUES (?)", (bytes(100_000),))
        database.execute("INSERT INTO t VALUES (2)")
    assert values(database) == []


def test_a_lock_is_held_until_its_holder_is_killed(spawn, path):
    def take():
        with exclusive(path):
            pass

    holder = spawn("with exclusive(path): print(); input()", path)
    holder.stdout.readline()
    with ThreadPoolExecutor(1) as pool:
        waiter = pool.submit(take)
        try:
            with pytest.raises(TimeoutError):
                waiter.result(timeout=0.3)
        finally:
            holder.kill()
        waiter.result(timeout=30)
    assert list(path.parent.iterdir()) == [path]
