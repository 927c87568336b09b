from pathlib import Path

import pytest

from veridic.facts.adding import add
from veridic.facts.store import Store
from veridic.schema.sources import sources, ties
from veridic.vm import machine
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse


@pytest.fixture(scope="session")
def runner():
    """Takes in files, and gives a function that runs a program's text on them."""

    def over(*paths):
        store = Store()
        add(store, sources(paths)[0], ties)

        def run(text, **grants):
            manifest = Manifest(**grants)
            return machine.run(parse(text), store.view(scope=manifest.scope), manifest)

        return run

    return over


@pytest.fixture(scope="session")
def run(runner):
    return runner(Path(__file__).parent / "data")
