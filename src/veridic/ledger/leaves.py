"""What the tree commits to for each entry.

A leaf holds a salted digest in place of the payload. Without its salt a digest confirms no guess at the
payload, so both can be erased while every other proof still holds.
"""

from hashlib import sha256

from veridic.ledger.merkle import leaf_hash

SALT_SIZE = 16


def salted_digest(salt: bytes, payload: bytes) -> bytes:
    """The salt's length is hashed too, or bytes could move between salt and payload under the same digest."""
    return sha256(b"%d\n%b%b" % (len(salt), salt, payload)).digest()


def entry_hash(number: int, kind: bytes, time: bytes, digest: bytes) -> bytes:
    """No kind or time that gets signed has a line break, so a leaf can be split in only one way."""
    return leaf_hash(b"veridic-entry/1\n%d\n%b\n%b\n%b" % (number, kind, time, digest))
