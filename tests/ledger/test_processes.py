import os
import time
from contextlib import closing

import pytest

from veridic.ledger.audit import audit
from veridic.ledger.log import Ledger

APPENDER = """
    print(); input()
    ledger = Ledger.create(path, [])
    for turn in range(int(sys.argv[2])):
        payload = f"{os.getpid()}-{turn}"
        receipts = ledger.append("reply", [payload.encode()] * 3)
        sys.stdout.write(f"{receipts[0]} {payload}\\n")
"""

# Each creator is a fork, killed one line of creation later than the one before, until one gets through.
KILLED_CREATORS = """
    import itertools

    def die_at(line):
        lines = itertools.count()

        def trace(frame, event, _):
            code = frame.f_code
            if event == "line" and next(lines) == line:
                os.kill(os.getpid(), signal.SIGKILL)
            return trace if code.co_name in ("make_store", "_finish", "_fill", "write_private", "rename") else None

        sys.settrace(trace)

    for line in itertools.count():
        if os.fork() == 0:
            die_at(line)
            Ledger.create(path / str(line), ["CREATE TABLE notes (text TEXT)"])
            os._exit(0)
        if not os.WIFSIGNALED(os.wait()[1]):
            break
"""


def start_together(children):
    for child in children:
        child.stdout.readline()
    for child in children:
        print(file=child.stdin, flush=True)


def assert_all_kept(ledger, lines):
    for number, payload in map(str.split, lines):
        assert [ledger.entry(int(number) + offset).payload for offset in range(3)] == [payload.encode()] * 3
    assert audit(ledger) == []


def test_processes_create_and_append_at_once(spawn, tmp_path):
    children = [spawn(APPENDER, tmp_path / "store", 40) for _ in range(5)]
    start_together(children)
    lines = [line for child in children for line in child.stdout]
    assert [child.wait() for child in children] == [0] * 5
    with closing(Ledger.open(tmp_path / "store")) as ledger:
        assert ledger.size == 1 + 5 * 40 * 3
        assert_all_kept(ledger, lines)
        times = [entry.time for entry in ledger.entries()]
    assert times == sorted(times)


def test_an_audit_is_right_while_others_append(spawn, store):
    child = spawn(APPENDER, store, 1000)
    start_together([child])
    with closing(Ledger.open(store, read_only=True)) as ledger:
        for _ in range(20):
            child.stdout.readline()
            assert audit(ledger, ledger.checkpoint()) == []


@pytest.mark.parametrize("delay", [0, 0.003, 0.011, 0.05])
def test_a_killed_appender_loses_no_receipt_and_leaves_no_part_of_a_group(spawn, store, delay):
    child = spawn(APPENDER, store, 10**9)
    start_together([child])
    lines = [child.stdout.readline()]
    time.sleep(delay)
    child.kill()
    lines += child.stdout
    with closing(Ledger.create(store, [])) as ledger:
        assert ledger.size - 13 in (3 * len(lines), 3 * len(lines) + 3)
        ledger.append("reply", [b"after"])
        assert_all_kept(ledger, lines)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_creator_may_be_killed_at_any_line(spawn, tmp_path):
    assert spawn(KILLED_CREATORS, tmp_path).wait() == 0
    folders = list(tmp_path.iterdir())
    assert len(folders) > 30
    for folder in folders:
        with closing(Ledger.create(folder, ["CREATE TABLE notes (text TEXT)"])) as ledger:
            assert ledger.append("reply", [b""]) == range(2, 3)
            assert ledger.database.execute("SELECT * FROM notes") == audit(ledger) == []
        assert {path.name for path in folder.iterdir()} == {"key", "store.lock", "store.sqlite"}
