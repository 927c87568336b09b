"""Which replies lose their text in an erasure."""

from collections.abc import Iterator

from veridic.certificates.issuing import replayed
from veridic.certificates.receipts import KIND, Receipt
from veridic.errors import Damaged
from veridic.facts.mentions import Mentions
from veridic.facts.store import Store
from veridic.ledger.log import Ledger


def affected(ledger: Ledger, mentions: Mentions, outcome: Store, first: int = 1) -> Iterator[int]:
    """Those that name the erased, and those that rest on it: a total from before gives away what is missing now."""

    def is_affected(receipt: Receipt) -> bool:
        granted = (*(receipt.view.sources or ()), *(receipt.view.relations or ()))
        texts = receipt.question, receipt.reading, receipt.program, *receipt.first_answers, *receipt.unchecked, *granted
        taught = (text for each in receipt.taught for text in (each.wording, each.meaning))
        return mentions.are_in(*texts, *taught, *receipt.induced, *receipt.taken_as) or (
            receipt.program is not None and not still_holds(receipt, outcome)
        )

    known: dict[bytes, bool] = {}
    for entry in ledger.entries([KIND], newest_first=True):
        if entry.number < first:
            return
        if entry.payload is None:
            continue
        if entry.payload not in known:
            known[entry.payload] = is_affected(entry.read(Receipt))
        if known[entry.payload]:
            yield entry.number


def still_holds(receipt: Receipt, store: Store) -> bool:
    try:
        return replayed(store, receipt).fact_count == receipt.fact_count
    except Damaged:
        return False
