"""The DSSE envelope, and the in-toto statement inside it."""

from typing import Final, Literal

import msgspec
from msgspec import Struct, field

from veridic.certificates.receipts import Receipt
from veridic.errors import BadInput, Damaged
from veridic.facts.values import Kind
from veridic.ledger.keys import PublicKey
from veridic.ledger.log import Ledger
from veridic.ledger.proofs import Proof

PAYLOAD_TYPE: Final = "application/vnd.in-toto+json"
STATEMENT_TYPE = "https://in-toto.io/Statement/v1"
PREDICATE_TYPE = "urn:veridic:certificate:1"


class Evidence(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A supporting fact as a reply cites it, with the keys and type that a replay needs, and its provenance."""

    subject: str
    relation: str
    object: str
    source: str
    subject_key: str
    object_key: str
    kind: Kind
    unit: str
    added: str
    trust: int


class Predicate(Struct, frozen=True, forbid_unknown_fields=True):
    reply: Receipt
    answers: list[str]
    facts: list[Evidence]
    replayable: bool
    """The enclosed facts alone give these answers."""
    proof: Proof


class Subject(Struct, frozen=True):
    name: str
    digest: dict[str, str]


class Statement(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    type: str = field(name="_type")
    subject: list[Subject]
    predicate_type: str
    predicate: Predicate


class Signature(Struct, frozen=True):
    sig: bytes
    keyid: str = ""


class Envelope(Struct, frozen=True, rename="camel"):
    payload_type: Literal["application/vnd.in-toto+json"]
    payload: bytes
    signatures: list[Signature]


class Versioned(Struct, rename="camel"):
    predicate_type: str


def signed_bytes(payload: bytes) -> bytes:
    """DSSE's pre-authentication encoding."""
    return b"DSSEv1 %d %b %d %b" % (len(PAYLOAD_TYPE), PAYLOAD_TYPE.encode(), len(payload), payload)


def seal(predicate: Predicate, ledger: Ledger) -> str:
    subject = Subject("snapshot", {"sha256": predicate.reply.snapshot})
    payload = msgspec.json.encode(Statement(STATEMENT_TYPE, [subject], PREDICATE_TYPE, predicate))
    signature = Signature(ledger.sign(signed_bytes(payload)), ledger.public_key.name)
    return msgspec.json.format(msgspec.json.encode(Envelope(PAYLOAD_TYPE, payload, [signature]))).decode() + "\n"


def read_envelope(text: str) -> Envelope:
    try:
        return msgspec.json.decode(text, type=Envelope)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"That is not a certificate ({error}). `veridic ask --certificate FILE` writes one.") from None


def is_signed(envelope: Envelope, key: PublicKey) -> bool:
    """The key is the caller's. The envelope's own `keyid` is a hint, and is never trusted."""
    return any(key.verifies(signed_bytes(envelope.payload), each.sig) for each in envelope.signatures[:8])


def read_predicate(envelope: Envelope) -> Predicate:
    try:
        found = msgspec.json.decode(envelope.payload, type=Versioned).predicate_type
        if found != PREDICATE_TYPE:
            raise BadInput(f"The certificate is of type {found[:80]}, and this version reads {PREDICATE_TYPE}.")
        return msgspec.json.decode(envelope.payload, type=Statement).predicate
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise Damaged(f"The statement cannot be read ({error}).") from None
