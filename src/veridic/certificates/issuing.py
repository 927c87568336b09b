"""Building a certificate from a receipt, at any time after the reply."""

import msgspec

from veridic.certificates.envelopes import Evidence, Predicate, seal
from veridic.certificates.evidence import answers_from, enclosed, is_positive, replay
from veridic.certificates.receipts import KIND, Receipt, digest
from veridic.errors import BadInput, Damaged
from veridic.facts.store import Store
from veridic.vm.parser import parse
from veridic.vm.results import Result


def issue(store: Store, number: int) -> str:
    assert store.ledger
    entry = store.ledger.entry(number)
    if entry.kind != KIND or entry.payload is None:
        raise BadInput(f"Receipt {number} is for '{entry.kind}', and only a reply has a certificate.")
    receipt = msgspec.json.decode(entry.payload, type=Receipt)
    answers: list[str] = []
    facts: list[Evidence] = []
    if receipt.program:
        result = replayed(store, receipt)
        answers, facts = result.answers, enclosed(result, store)
    return seal(
        Predicate(receipt, answers, facts, is_replayable(receipt, answers, facts), store.ledger.prove(number)),
        store.ledger,
    )


def replayed(store: Store, receipt: Receipt) -> Result:
    """The receipt's program, run again on its snapshot and view. Raises `Damaged` unless it gives the same."""
    assert receipt.program
    for segment in store.segments():
        segment.verify()
    manifest = receipt.view.manifest()
    result = replay(receipt.program, store.view(receipt.snapshot, manifest.scope), manifest)
    if digest(result.answers) != receipt.answers_sha256:
        raise Damaged(
            "The program now gives other answers on its snapshot than the receipt records. Run `veridic check`."
        )
    return result


def is_replayable(receipt: Receipt, answers: list[str], facts: list[Evidence]) -> bool:
    if (
        not receipt.program
        or len(facts) < receipt.fact_count
        or not is_positive(parse(receipt.program), answers == ["yes"])
    ):
        return False
    try:
        return sorted(answers_from(facts, receipt.program)) == sorted(answers)
    except Damaged:  # a branch that found nothing leaves no fact, so its relation is unknown there
        return False
