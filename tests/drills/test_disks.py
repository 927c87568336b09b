"""Every kind of write, on a disk that is full or read-only. VERIDIC_DRILL_POINTS raises the number of sizes tried."""

import os
import shutil
from functools import partial
from random import Random

import pytest

from veridic import Veridic, VeridicError

resource = pytest.importorskip("resource")

POINTS = int(os.environ.get("VERIDIC_DRILL_POINTS", 3))
OPENS, AMPLE = 1 << 15, 1 << 18
"""The size of SQLite's shared index, below which no store opens, and that of the largest file."""


def test_a_write_that_fills_the_disk_is_all_there_or_not_at_all(drill):
    random, outcomes = Random(drill.name), []
    for room in (
        0,
        OPENS,
        *(int(OPENS * (AMPLE / OPENS) ** ((at + random.random()) / POINTS)) for at in range(POINTS)),
    ):
        folder = drill.fresh()
        outcomes.append(drill.suffering(partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room)), folder))
        drill.recover(folder, outcomes[-1])
    assert outcomes[0] == "failed"


def test_a_store_that_is_open_when_the_disk_fills_goes_on_once_there_is_room(drill, standing):
    limits, folder = resource.getrlimit(resource.RLIMIT_FSIZE), standing

    def fill_and_free():
        with Veridic.open(folder, passphrase="sesame") as store:
            store.schema()
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
            with pytest.raises(VeridicError):
                drill.write_to(store)
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
            drill.write_to(store)

    assert drill.forked(fill_and_free) == "done"
    drill.recover(folder, "done")


@pytest.mark.parametrize("room", [0, 1 << 12])
def test_a_store_on_a_full_disk_can_still_be_read(files, tmp_path, room):
    folder, limits = shutil.copytree(files / "store", tmp_path / "store"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with Veridic.open(folder, read_only=True) as store:
            found = store.run('all("ships").count()').answers, store.check().problems
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert found == (["48"], [])


def test_a_write_to_a_read_only_folder_is_refused_and_changes_nothing(drill):
    folder = drill.fresh()
    paths = [folder.parent, *folder.parent.rglob("*")]
    contents = {path: path.is_file() and path.read_bytes() for path in paths}
    for path in paths:
        path.chmod(0o555 if path.is_dir() else 0o444)
    assert drill.suffering(lambda: os.getuid() or os.setuid(65534), folder) == "failed"
    assert {path: path.is_file() and path.read_bytes() for path in (paths[0], *paths[0].rglob("*"))} == contents
