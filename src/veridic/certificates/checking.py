"""Checking a certificate as far as what is at hand allows: a public key, or the store itself."""

import msgspec
from msgspec import Struct

from veridic.certificates.enclosures import answers_from
from veridic.certificates.envelopes import Envelope, Predicate, is_signed, read_envelope, read_predicate
from veridic.certificates.evidence import ENCLOSED, enclosed, glossary_of, is_positive
from veridic.certificates.issuing import replayed
from veridic.certificates.receipts import KIND, Taught, digest
from veridic.errors import BadInput, Damaged
from veridic.facts.store import Store
from veridic.ledger.keys import PublicKey
from veridic.ledger.proofs import check_proof
from veridic.vm.parser import parse

SHOWS = {
    "signature": "The store said this, at this place in its log.",
    "support": "The store said this, and the enclosed facts give these answers.",
    "complete": "A replay on the store's snapshot gives exactly these answers, from these facts.",
}
ERASED = "The store can no longer replay it, because something was erased from its snapshot afterwards."


class Verification(Struct, frozen=True):
    ok: bool
    checked: str | None
    """signature, support or complete; None where the check failed."""
    text: str
    question: str | None = None
    reading: str | None = None
    answers: list[str] = []
    receipt: int | None = None
    time: str | None = None
    taught: list[Taught] = []


def verify(certificate: str, key: PublicKey, store: Store | None = None) -> Verification:
    envelope = read_envelope(certificate)
    try:
        predicate = authentic(envelope, key)
        level = against_store(predicate, store) if store else None
        note = f" {ERASED}" if store and not level else ""
        level = level or against_own_facts(predicate)
    except Damaged as fault:
        return Verification(False, None, str(fault))
    reply, proof = predicate.reply, predicate.proof
    return Verification(
        True,
        level,
        SHOWS[level] + note,
        reply.question,
        reply.reading,
        predicate.answers,
        proof.number,
        proof.time,
        reply.taught,
    )


def authentic(envelope: Envelope, key: PublicKey) -> Predicate:
    if not is_signed(envelope, key):
        raise Damaged(f"The signature does not match: {what_changed(envelope, key)}.")
    predicate = read_predicate(envelope)
    check_receipt(predicate, key)
    return predicate


def check_receipt(predicate: Predicate, key: PublicKey) -> None:
    if predicate.proof.kind != KIND:
        raise Damaged("The proof is not for a reply.")
    check_proof(predicate.proof, msgspec.json.encode(predicate.reply), key)
    if predicate.reply.answers_sha256 != (digest(predicate.answers) if predicate.answers else None):
        raise Damaged("The answers are not those that the receipt records.")


def what_changed(envelope: Envelope, key: PublicKey) -> str:
    """The log's own signature on the receipt narrows down which part was altered."""
    if not envelope.signatures:
        return "the certificate has none"
    if all(signature.keyid not in ("", key.name) for signature in envelope.signatures):
        return "the certificate was signed with another key"
    try:
        check_receipt(read_predicate(envelope), key)
    except (Damaged, BadInput) as fault:
        return f"the certificate was changed. {str(fault).rstrip('.')}"
    return "the question and answers are as recorded, so a supporting fact or the signature itself was changed"


def against_own_facts(predicate: Predicate) -> str:
    program = predicate.reply.program
    if not (program and predicate.replayable) or not is_positive(parse(program), predicate.answers == ["yes"]):
        return "signature"
    if sorted(answers_from(predicate.facts, predicate.glossary, program)) != sorted(predicate.answers):
        raise Damaged("The enclosed facts do not give these answers.")
    return "support"


def against_store(predicate: Predicate, store: Store) -> str | None:
    """None where an erasure stands in the way of the replay."""
    assert store.ledger
    if not store.ledger.holds(predicate.proof, msgspec.json.encode(predicate.reply)):
        raise Damaged(f"This store's ledger does not hold receipt {predicate.proof.number}. It may be an older copy.")
    if not predicate.reply.program:
        return "signature"
    store.verify()
    try:
        check_replay(predicate, store)
    except Damaged:
        if store.history.last_erasure < predicate.proof.number:
            raise
        return None
    return "complete"


def check_replay(predicate: Predicate, store: Store) -> None:
    assert predicate.reply.program
    result = replayed(store, predicate.reply)
    if predicate.glossary != glossary_of(predicate.reply.program, result.view):
        raise Damaged("The program's words do not stand for what the certificate says.")
    if len(predicate.facts) != (due := min(predicate.reply.fact_count, ENCLOSED)):
        raise Damaged(f"The certificate encloses {len(predicate.facts):,} facts, and its receipt calls for {due:,}.")
    known = set(enclosed(result, store))
    if not known.issuperset(predicate.facts):  # after a compaction, others may come first
        known = set(enclosed(result, store, result.fact_count))
    if stranger := next((fact for fact in predicate.facts if fact not in known), None):
        raise Damaged(
            f"The replay does not rest on the fact '{stranger.subject} | {stranger.relation} | {stranger.object}'."
        )
