import os
from base64 import b64decode
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic.errors import BadInput, Damaged
from veridic.ledger.checkpoints import Checkpoint
from veridic.ledger.keys import PublicKey, Signer

SIGNER = Signer.generate()
CHECKPOINT = Checkpoint(SIGNER.public.name, 7, bytes(range(32)))
NOTE = CHECKPOINT.sign(SIGNER)

# The example of the C2SP signed-note format, which no code here produced.
EXAMPLE_KEY = "example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k"
EXAMPLE_SIGNATURE = "Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Ztg1ERYNZXsYjOBH3mFXmRKuwHjG1Yu72IneyaQM="


def test_a_published_key_verifies_its_published_signature():
    key, signed = PublicKey.parse(EXAMPLE_KEY), b64decode(EXAMPLE_SIGNATURE)
    assert key.id == signed[:4]
    assert key.verifies(b"This is an example message.\n", signed[4:])
    assert not key.verifies(b"This is another message.\n", signed[4:])
    assert not key.verifies(b"This is an example message.\n", b"short")


def test_a_public_key_survives_an_editor():
    assert PublicKey.parse(f"\ufeff {SIGNER.public}\r\n") == SIGNER.public
    assert SIGNER.public.name == f"veridic/{sha256(SIGNER.public.raw).hexdigest()[:16]}"


@settings(derandomize=True)
@given(st.text() | st.sampled_from(["a+b+c", "é+é+é", EXAMPLE_KEY[:-4], EXAMPLE_KEY.replace("530d", "530e")]))
def test_rubbish_is_no_public_key(text):
    with pytest.raises(BadInput, match="not a public key"):
        PublicKey.parse(text)


def test_a_stores_key_is_private(store):
    written = (store / "key").read_bytes()
    assert Signer.parse(written.replace(b"\n", b"\r\n"), store).written == written
    assert os.name != "posix" or (store / "key").stat().st_mode & 0o777 == 0o600
    with pytest.raises(BadInput, match="This is a private key"):
        PublicKey.parse(written.decode())


@pytest.mark.parametrize("content", [b"", b"\xff\xfe", EXAMPLE_KEY.encode()])
def test_a_garbled_private_key_is_damage(content):
    with pytest.raises(Damaged, match="does not hold a private key"):
        Signer.parse(content, "store")


def test_a_checkpoint_is_a_signed_note():
    text, signature = NOTE.split("\n\n")
    assert text == f"{SIGNER.public.name}\n7\nAAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
    dash, name, encoded = signature.split()
    assert (dash, name) == ("\u2014", SIGNER.public.name)
    assert b64decode(encoded) == SIGNER.public.id + SIGNER.sign(f"{text}\n".encode())


def test_the_signatures_of_others_are_passed_over():
    witness = CHECKPOINT.sign(Signer.generate())
    assert Checkpoint.open(NOTE + witness.split("\n\n")[1], SIGNER.public) == CHECKPOINT
    with pytest.raises(Damaged, match="forged"):
        Checkpoint.open(witness, SIGNER.public)


def test_every_character_of_a_checkpoint_matters():
    for at, character in enumerate(NOTE):
        for other in (chr(ord(character) ^ 1), "\x85", "\ud800", ""):
            with pytest.raises(Damaged):
                Checkpoint.open(NOTE[:at] + other + NOTE[at + 1 :], SIGNER.public)
