"""Several processes and threads on one store, and writers that are killed."""

import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from veridic import Veridic

pytestmark = pytest.mark.both_forms

FACTS = 3000
"""Enough for a file's segment to be a file too."""

WRITER = f"""
import sys
from pathlib import Path
from veridic import Veridic

name, rounds = sys.argv[1], int(sys.argv[2])
with Veridic.open("store") as store:
    for round in range(rounds):
        path = Path(f"{{name}}-{{round}}.csv")
        facts = (f"{{path.stem}}-{{n}},part,{{path.stem}}\\n" for n in range({FACTS}))
        path.write_text("subject,relation,object\\n" + "".join(facts))
        print(store.add(path).receipt, path.stem, flush=True)
        if round % 3 == 2:
            store.compact()
"""
SIZES = 'subjects("part").by(it.part).rows(it, members.count())'


def sizes(store):
    return {name: int(size) for name, size in (row.split(" | ") for row in store.run(SIZES).answers)}


def test_a_reader_sees_only_whole_files_while_several_processes_write(start, tmp_path):
    writers = [start("-c", WRITER, name, 4) for name in "abc"]
    with Veridic.open(tmp_path / "store") as store:
        while any(writer.poll() is None for writer in writers):
            assert set(sizes(store).values()) <= {FACTS}
            time.sleep(0.02)
        outputs = [writer.communicate() for writer in writers]
        assert [errors for _, errors in outputs] == [b""] * 3
        assert len({line.split()[0] for lines, _ in outputs for line in lines.splitlines()}) == 12
        assert sizes(store) == {f"{name}-{round}": FACTS for name in "abc" for round in range(4)}
        assert store.check().ok


def test_a_killed_writer_loses_nothing_acknowledged_and_leaves_no_half_file(start, tmp_path, people):
    random, acknowledged = Random(5), []
    for victim in range(8):
        writer = start("-c", WRITER, f"w{victim}", 1000)
        acknowledged.append(writer.stdout.readline().split())
        time.sleep(random.uniform(0, 0.12))
        writer.kill()
        acknowledged += [line.split() for line in writer.stdout if line.endswith(b"\n")]
        with Veridic.open(tmp_path / "store") as store:
            found, summaries = sizes(store), {entry.receipt: entry.summary for entry in store.log(None)}
            assert set(found.values()) == {FACTS}
            for receipt, name in acknowledged:
                assert name.decode() in found
                assert summaries[int(receipt)].startswith(name.decode())
            assert store.check().problems == []
    with Veridic.open(tmp_path / "store") as store:
        store.add(people)
        store.compact()
    assert len(list((tmp_path / "store" / "segments").iterdir())) == 1


def test_threads_share_one_store(kept):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(kept.run, [f'thing("Ada Park").salary + {n}' for n in range(40)]))
    assert [reply.answers for reply in replies] == [[str(82000 + n)] for n in range(40)]
    assert sorted(reply.receipt for reply in replies) == list(range(3, 43))
