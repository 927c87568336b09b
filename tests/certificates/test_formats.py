"""Stores and certificates of every format still open and verify.

`python tests/certificates/test_formats.py` writes those of the current format, if they are not there yet.
"""

import json
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

import pytest

from veridic import Veridic, verify
from veridic.ledger.tables import FORMAT

FORMATS = Path(__file__).parent / "formats"
PROGRAM = 'all("products").where(it.price_eur > 100).union(thing("Ada Park").employer.city)'


def test_the_current_format_is_among_them():
    assert (FORMATS / str(FORMAT)).is_dir()


@pytest.mark.parametrize("kept", sorted(FORMATS.glob("*")), ids=lambda path: path.name)
def test_an_old_store_opens_and_its_certificate_verifies(kept, tmp_path):
    certificate = (kept / "certificate.json").read_text("utf-8")
    assert verify(certificate, (kept / "key.pub").read_text("utf-8")).checked == "support"
    with Veridic.open(shutil.copytree(kept / "store", tmp_path / "store"), read_only=True) as store:
        assert store.check().problems == []
        assert store.verify(certificate).checked == "complete"
        for program, answers in json.loads((kept / "answers.json").read_text("utf-8")).items():
            assert store.run(program).answers == answers


def write_format(folder):
    """The private key is left out. The data is added from a temporary folder, since the ledger records its path."""
    programs = [
        PROGRAM,
        'thing("Harbour Lamp").^`orders.product_id`.quantity.sum()',
        'objects("salary")',
        'all("Ship").captain',
    ]
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as work, chdir(work):
        shutil.copytree(Path(__file__).parents[2] / "examples" / "data", "data")
        with Veridic.open("store") as store:
            store.add("data")
            store.retire("Bob Hale", "salary")
            store.retire("orders#103")
            store.run('thing("Zoë Brandt").salary')
            store.compact()
            store.erase("Zoë Brandt", confirm=True)
            replies = list(store.run_many(programs))
            assert all(reply.answers for reply in replies), replies
            answers = {program: reply.answers for program, reply in zip(programs, replies, strict=True)}
            (folder / "answers.json").write_text(json.dumps(answers, indent=1) + "\n", "utf-8")
            (folder / "certificate.json").write_text(store.certificate(replies[0]), "utf-8")
            (folder / "key.pub").write_text(store.key() + "\n", "utf-8")
        shutil.copytree("store", folder / "store", ignore=shutil.ignore_patterns("key", "*.lock"))


if __name__ == "__main__":
    write_format(FORMATS / str(FORMAT))
