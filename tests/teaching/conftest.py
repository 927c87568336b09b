import shutil

import pytest

from veridic import Veridic


@pytest.fixture
def store(checkout, tmp_path):
    """A kept store with the example data."""
    shutil.copytree(checkout / "examples" / "data", tmp_path / "data")
    with Veridic.open(tmp_path / "store") as opened:
        opened.add(tmp_path / "data")
        yield opened


@pytest.fixture
def ask(store):
    """The answers in order of spelling, or the reason for the refusal."""

    def asked(question, **options):
        reply = store.ask(question, **options)
        return reply.reason or sorted(reply.answers)

    return asked


@pytest.fixture
def sales(store, tmp_path):
    """Adds a table in which "revenue" could be either of two columns."""
    path = tmp_path / "stalls.csv"
    path.write_text("stall,town,gross_revenue,net_revenue\nFig,Hull,10,7\nYam,Hull,20,15\nOat,Bath,5,4\n")
    store.add(path)
