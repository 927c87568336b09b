"""The keys of a log in the vault, and how they encrypt its private entries.

A leaf commits to the plain payload, so proofs are the same in the vault and out of it. No leaf can therefore vouch
for a ciphertext. The checkpoint does, with a fingerprint that takes no passphrase to check.
"""

import os
from hashlib import sha256

from msgspec import Struct, json
from nacl.exceptions import CryptoError
from nacl.secret import Aead

from veridic.errors import Damaged
from veridic.ledger import passphrases, tables
from veridic.ledger.checkpoints import Fingerprint
from veridic.ledger.database import Database
from veridic.ledger.homes import Home
from veridic.ledger.keys import Signer
from veridic.ledger.leaves import SALT_SIZE
from veridic.ledger.passphrases import Wrapped

KIND = "vault"
CHANGED_PAYLOADS = "An encrypted payload was changed: they are not all as the checkpoint signs them."

_SIGNER = b"veridic signing key"


class Keyring(Struct, frozen=True):
    wrapped: Wrapped
    signer: bytes
    """The private key, encrypted under the data key. A change of passphrase leaves it as it is."""


class Keys:
    """An opened keyring."""

    def __init__(self, keyring: Keyring, data_key: bytes) -> None:
        self.keyring, self.data_key, self._cipher = keyring, data_key, Aead(data_key)
        self.signer = Signer.from_seed(self._cipher.decrypt(keyring.signer, _SIGNER))

    @classmethod
    def generate(cls, signer: Signer, passphrase: str) -> "Keys":
        key = os.urandom(Aead.KEY_SIZE)
        return cls(Keyring(passphrases.wrap(key, passphrase), bytes(Aead(key).encrypt(signer.seed, _SIGNER))), key)

    def encrypted(self, leaf: bytes, salt: bytes, payload: bytes) -> bytes:
        """It opens only beside this leaf, which has the entry's number, kind, time and digest in it."""
        return self._cipher.encrypt(salt + payload, leaf)

    def decrypted(self, row: tables.Row) -> tables.Row:
        """One that does not open is returned as it is, and its `fault` says that it was changed."""
        try:
            plain = self._cipher.decrypt(row.payload or b"", row.node(0))
        except (CryptoError, ValueError):  # the second, for one too short to have a tag
            return row
        return row._replace(salt=plain[:SALT_SIZE], payload=plain[SALT_SIZE:])


class Keeper:
    """Opens a log's keyring when it is first needed. The keys outlast another process's change of passphrase."""

    def __init__(self, home: Home, database: Database, passphrase: str | None) -> None:
        self._home, self._database, self.passphrase = home, database, passphrase
        self._keyring_hash = b""
        self.held: Keys | None = None

    def keys(self, signed: Fingerprint) -> Keys:
        """Within a `reading` or a `transaction`, as is `can_open`."""
        if self.held is None or self._keyring_hash != signed.keyring:
            keyring = read_keyring(self._database, signed)
            key = self._held_key(keyring) or passphrases.unwrap(
                keyring.wrapped, self.passphrase, f"The store at {self._home}"
            )
            self.held, self._keyring_hash = Keys(keyring, key), signed.keyring
        return self.held

    def can_open(self, signed: Fingerprint) -> bool:
        """Whether there is anything to try. A wrong passphrase shows only in `keys`."""
        return bool(passphrases.at_hand(self.passphrase) or self._held_key(read_keyring(self._database, signed)))

    def hold(self, keys: Keys) -> None:
        self.held, self._keyring_hash = keys, b""

    def _held_key(self, keyring: Keyring) -> bytes | None:
        return self.held.data_key if self.held and self.held.keyring.signer == keyring.signer else None


def read_keyring(database: Database, signed: Fingerprint) -> Keyring:
    match database.execute("SELECT CAST(keyring AS BLOB) FROM ledger_vault"):
        case [(bytes(keyring),)] if sha256(keyring).digest() == signed.keyring:
            return json.decode(keyring, type=Keyring)
    raise Damaged("The vault's keys were changed or removed. Restore the store from a backup.")


def write_keyring(database: Database, keyring: Keyring) -> bytes:
    """Returns its hash."""
    database.execute("DELETE FROM ledger_vault")
    database.execute("INSERT INTO ledger_vault VALUES (?)", (encoded := json.encode(keyring),))
    return sha256(encoded).digest()


def install(database: Database, keys: Keys) -> Fingerprint:
    """Within the transaction that signs the fingerprint."""
    for statement in tables.INTO_VAULT:
        database.execute(statement)
    return Fingerprint(write_keyring(database, keys.keyring), chain_of(database))


def chained(chain: bytes, number: int, ciphertext: bytes) -> bytes:
    return sha256(b"%b%d\n%b" % (chain, number, ciphertext)).digest()


def chain_of(database: Database) -> bytes:
    chain = bytes(32)
    for row in tables.read_encrypted(database):
        chain = chained(chain, row.number, row.payload or b"")
    return chain
