"""Building a certificate from a receipt, at any time after the reply."""

from veridic.certificates.enclosures import answers_from
from veridic.certificates.envelopes import Evidence, Glossary, Predicate, seal
from veridic.certificates.evidence import enclosed, glossary_of, is_positive, replay
from veridic.certificates.receipts import Receipt, digest, read_receipt
from veridic.errors import Damaged
from veridic.facts.store import Store
from veridic.vm.parser import parse
from veridic.vm.results import Result


def issue(store: Store, number: int) -> str:
    assert store.ledger
    receipt, proof = read_receipt(store.ledger, number), store.ledger.prove(number)
    if not receipt.program:
        return seal(Predicate(receipt, [], [], Glossary(), False, proof), store.ledger)
    store.verify()
    result = replayed(store, receipt)
    facts, glossary = enclosed(result, store), glossary_of(receipt.program, result.view)
    replayable = len(facts) == receipt.fact_count and suffice(facts, glossary, receipt.program, result.answers)
    return seal(Predicate(receipt, result.answers, facts, glossary, replayable, proof), store.ledger)


def replayed(store: Store, receipt: Receipt) -> Result:
    """The receipt's program, run again on its snapshot and view. Raises `Damaged` unless it gives the same."""
    assert receipt.program
    manifest = receipt.view.manifest()
    result = replay(receipt.program, store.view(receipt.snapshot, manifest.scope), manifest)
    if digest(result.answers) != receipt.answers_sha256:
        raise Damaged("The program gives other answers on its snapshot than the receipt records. Run `veridic check`.")
    return result


def suffice(facts: list[Evidence], glossary: Glossary, program: str, answers: list[str]) -> bool:
    if not is_positive(parse(program), answers == ["yes"]):
        return False
    try:
        return sorted(answers_from(facts, glossary, program)) == sorted(answers)
    except Damaged:  # where sources disagree on a relation's kind, a few of its facts may not show that
        return False
