"""Checking a whole store: the ledger, the chain of snapshots in it, and every segment and bundle that it names."""

from veridic.errors import Damaged
from veridic.facts.shelves import kept_bundles
from veridic.facts.store import Store
from veridic.ledger import audit as ledger_audit
from veridic.ledger.log import Ledger


def audit(store: Store, ledger: Ledger, checkpoint: str | None = None) -> list[str]:
    """One sentence for each problem found."""
    problems = ledger_audit.audit(ledger, checkpoint)
    try:
        store.catch_up()
        while (found := damaged_segments(store)) and store.catch_up():
            pass  # a compaction took a segment away meanwhile
        found += damaged_bundles(store)
    except Damaged as error:
        found = [str(error)]
    return problems + found


def damaged_segments(store: Store) -> list[str]:
    problems = []
    for digest in store.history.segments:
        try:
            is_intact = store.blobs and store.blobs.intact(digest)  # first, since it drops a node's damaged copy
            if not isinstance((segment := store.load(digest)).content, bytes) and not is_intact:
                raise segment.damaged("its bytes do not match the hash in the ledger")
        except FileNotFoundError:
            problems.append(f"Segment {digest[:12]} is missing.")
        except Damaged as error:
            problems.append(str(error))
    return problems


def damaged_bundles(store: Store) -> list[str]:
    """One that a round has replaced meanwhile is no loss."""
    lost = {digest for digest in kept_bundles(store.ledger) if store.bundles and not store.bundles.intact(digest)}
    owners = (owner for digest, owner in kept_bundles(store.ledger).items() if digest in lost)
    return [f"The bundle of {owner} is missing, or was changed." for owner in sorted(owners)]
