from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest

from veridic import Veridic


@pytest.fixture(scope="session")
def data():
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def holding(data):
    """Gives the store that holds a folder of data/. Tests share it, so they must not change it."""
    with ExitStack() as stores:

        @cache
        def store(name):
            opened = stores.enter_context(Veridic.open())
            opened.add(data / name)
            return opened

        yield store
