"""How the parts of the API reach the store."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from veridic.errors import StoreUnavailable
from veridic.facts.store import Store
from veridic.ledger.log import Ledger

Access = Callable[[], AbstractContextManager[Store]]
"""Waits for this thread's turn, and gives the store for as long as that lasts."""


def ledger_of(store: Store) -> Ledger:
    if not store.ledger:
        raise StoreUnavailable("No store is kept, so there is no ledger. Open one with a path.")
    return store.ledger
