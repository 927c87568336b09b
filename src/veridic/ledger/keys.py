"""Ed25519 keys, written as the keys of C2SP signed notes are."""

from base64 import b64decode, b64encode
from contextlib import suppress
from functools import cached_property
from hashlib import sha256

from msgspec import Struct
from nacl.exceptions import CryptoError
from nacl.signing import SigningKey, VerifyKey

from veridic.errors import BadInput, Damaged

_ED25519 = b"\x01"  # the signature type, which leads the key's bytes
_PRIVATE = "PRIVATE+KEY+"


class PublicKey(Struct, frozen=True, dict=True):
    name: str
    raw: bytes

    @classmethod
    def parse(cls, text: str) -> "PublicKey":
        line = text.lstrip("\ufeff").strip()
        if line.startswith(_PRIVATE):
            raise BadInput("This is a private key, which must stay with its store. Give the public key.")
        try:
            key = cls(*_split(line))
            if str(key) == line:
                return key
        except ValueError:
            pass
        raise BadInput(
            "This is not a public key. A key is one line, name+hash+base64; check that all of it was copied."
        )

    @cached_property
    def id(self) -> bytes:
        """The four bytes that lead each of this key's signatures on a note."""
        return sha256(self.name.encode() + b"\n" + _ED25519 + self.raw).digest()[:4]

    def verifies(self, message: bytes, signature: bytes) -> bool:
        try:
            VerifyKey(self.raw).verify(message, signature)
        except CryptoError:
            return False
        return True

    def __str__(self) -> str:
        return _join(self, self.raw)


class Signer:
    """A private key. Its name comes from its own hash, so that no two logs share an origin."""

    def __init__(self, key: SigningKey) -> None:
        self._key = key
        raw = bytes(key.verify_key)
        self.public = PublicKey(f"veridic/{sha256(raw).hexdigest()[:16]}", raw)

    @classmethod
    def generate(cls) -> "Signer":
        return cls(SigningKey.generate())

    @classmethod
    def from_seed(cls, seed: bytes) -> "Signer":
        return cls(SigningKey(seed))

    @property
    def seed(self) -> bytes:
        return bytes(self._key)

    @classmethod
    def parse(cls, content: bytes, store: object) -> "Signer":
        with suppress(ValueError):
            signer = cls.from_seed(_split(content.decode().strip().removeprefix(_PRIVATE))[1])
            if signer.written.strip() == content.strip():
                return signer
        raise Damaged(f"The file `key` of the store at {store} does not hold a private key. Restore it from a backup.")

    @property
    def written(self) -> bytes:
        return f"{_PRIVATE}{_join(self.public, self.seed)}\n".encode()

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message).signature


def _join(public: PublicKey, raw: bytes) -> str:
    return f"{public.name}+{public.id.hex()}+{b64encode(_ED25519 + raw).decode()}"


def _split(line: str) -> tuple[str, bytes]:
    """The name and the key's bytes. Callers check the hash and the type by writing the line again."""
    name, _, encoded = line.split("+", 2)
    raw = b64decode(encoded)[1:]
    if name.split() != [name] or len(raw) != 32:
        raise ValueError("not an Ed25519 note key")
    return name, raw
