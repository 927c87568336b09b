"""The proof that an entry is in a log. Checking one takes the public key and no store."""

from msgspec import Struct

from veridic.errors import Damaged
from veridic.ledger.checkpoints import Checkpoint
from veridic.ledger.keys import PublicKey
from veridic.ledger.leaves import entry_hash, salted_digest
from veridic.ledger.merkle import proves_inclusion


class Proof(Struct, frozen=True, forbid_unknown_fields=True):
    number: int
    kind: str
    time: str
    salt: bytes
    path: tuple[bytes, ...]
    checkpoint: str


def check_proof(proof: Proof, payload: bytes, key: PublicKey) -> None:
    """Raises `Damaged` unless `key` signed a log that has this payload at this number, with this kind and time."""
    checkpoint = Checkpoint.open(proof.checkpoint, key)
    if not 1 <= proof.number <= checkpoint.size:
        raise Damaged(f"The proof is for entry {proof.number}, but its checkpoint covers 1 to {checkpoint.size}.")
    leaf = entry_hash(proof.number, proof.kind.encode(), proof.time.encode(), salted_digest(proof.salt, payload))
    if not proves_inclusion(proof.path, leaf, proof.number - 1, checkpoint.size, checkpoint.root):
        raise Damaged(f"This is not what the log signed as entry {proof.number}: the content or its proof was changed.")
