import os
from hashlib import sha256

import pytest

from veridic.errors import Damaged
from veridic.ledger.blobs import Blobs


@pytest.fixture
def blobs(tmp_path):
    return Blobs(tmp_path / "blobs")


def test_a_blob_is_named_by_its_bytes_and_is_private(blobs):
    digest = blobs.put([b"ab", memoryview(b"cdef").cast("I")])
    assert digest == blobs.put([b"abcdef"]) == sha256(b"abcdef").hexdigest()
    (path,) = blobs.folder.iterdir()
    assert os.name != "posix" or path.stat().st_mode & 0o777 == 0o600
    with blobs.map(digest) as mapped:
        assert mapped[:] == b"abcdef"
        assert memoryview(mapped).readonly


def test_damage_is_seen_and_putting_again_mends_it(blobs):
    digest = blobs.put([b"abc"])
    (blobs.folder / digest).write_bytes(b"")
    assert not blobs.intact(digest)
    with pytest.raises(Damaged, match="empty"):
        blobs.map(digest)
    blobs.put([b"abc"])
    assert blobs.intact(digest)


def test_what_is_absent_or_no_digest(blobs):
    assert not blobs.intact("0" * 64)
    assert not blobs.intact("../key")
    with pytest.raises(FileNotFoundError):
        blobs.map("0" * 64)
    with pytest.raises(Damaged, match="not a digest"):
        blobs.map("../key")


def test_an_interrupted_put_leaves_nothing(blobs):
    def chunks():
        yield b"half"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        blobs.put(chunks())
    assert not list(blobs.folder.iterdir())


def test_a_sweep_removes_only_unwanted_blobs_and_drafts(blobs):
    blobs.sweep([])
    kept, _ = blobs.put([b"kept"]), blobs.put([b"dropped"])
    (blobs.folder / "draft-0123").touch()
    (blobs.folder / "notes.txt").touch()
    blobs.sweep({kept})
    assert {path.name for path in blobs.folder.iterdir()} == {kept, "notes.txt"}
