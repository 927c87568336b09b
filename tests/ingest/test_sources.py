import gzip

import pyarrow as pa
import pytest

from veridic.errors import BadInput
from veridic.facts.adding import add
from veridic.facts.store import Store
from veridic.ingest import limits
from veridic.schema.sources import sources

FACTS = "subject,relation,object\nAda,knows,Bob\n"


def test_a_folder_gives_each_readable_file_once_in_order(write, tmp_path):
    for name in ("b.csv", "a/c.CSV", ".hidden.csv", ".git/d.csv", "~$e.xlsx", "veridic.toml", "photo.png"):
        write(name, FACTS)
    found, notes = sources([tmp_path, str(tmp_path / "a" / ".." / "b.csv")])
    assert [source.name for source in found] == ["c.CSV", "b.csv"]
    assert notes == [f"{tmp_path / 'photo.png'}: passed over, since it is not a kind of file that can be read."]


def test_what_cannot_be_read_is_refused(write, tmp_path):
    for item, cause in [
        (tmp_path / "no.csv", "no such file"),
        (write("a.png", "x"), "Those end in"),
        (7, "int cannot"),
    ]:
        with pytest.raises(BadInput, match=cause):
            sources([item])
    with pytest.raises(BadInput, match="has no file that can be read"):
        sources([tmp_path])


def test_a_gzipped_file_reaches_the_store_with_progress(write):
    store, seen = Store(), []
    found, _ = sources([write("f.csv.gz", gzip.compress(FACTS.encode()))], lambda *report: seen.append(report))
    assert seen == []
    add(store, found)
    assert store.view().size == 1
    assert seen == [("f.csv.gz", 0), ("f.csv.gz", 0.5), ("f.csv.gz", 1)]


def test_bare_frames_never_replace_each_other():
    store = Store()
    for name in ("Ada", "Bob", "Bob"):
        add(store, sources([pa.table({"subject": [name], "relation": ["age"], "object": [3]})])[0])
    assert store.view().size == 2


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.sqlite", "a.json", "a.csv", "a.nt", "a.ttl", "a.csv.gz"])
@pytest.mark.parametrize("content", [b"\x1f\x8b\x08cut", b"PK\x03\x04" + bytes(range(256))])
def test_damaged_files_are_refused(facts, name, content):
    with pytest.raises(BadInput, match=r"^a\..* Nothing was added\.$"):
        facts(name, content)


@pytest.mark.parametrize("limit", ["BYTES", "COLUMNS", "CELLS", "CELL_BYTES"])
def test_limits(facts, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(BadInput, match="limit"):
        facts("f.csv.gz", gzip.compress(FACTS.encode()))
