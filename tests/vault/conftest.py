from pathlib import Path

import msgspec
import pytest

from veridic import Veridic
from veridic.conversation.turns import Kept, State
from veridic.ledger import passphrases


@pytest.fixture(autouse=True)
def cheap(monkeypatch):
    """Argon2id at its lowest cost, and no passphrase in the environment, before or after."""
    monkeypatch.setattr(passphrases, "PASSES", 1)
    monkeypatch.setattr(passphrases, "MEMORY", 8192)
    for variable in (passphrases.VARIABLE, passphrases.NEW_VARIABLE):
        monkeypatch.setenv(variable, "")


@pytest.fixture
def secrets(folder, write):
    """Fills the plain store, with a reply as receipt 3. Gives the bytes that the vault must hide."""
    with Veridic.open(folder) as store:
        store.ask("Who is the employer of Ada Park?")
        list(store.run_many(['thing("Acme").city'] * 4))
        store.ask("quokka")
        store.review.add(write("feedback.jsonl", '{"question": "Which wombat hired Bob Hale?", "answers": ["Acme"]}'))
        store._ledger.append("user", [b'{"summary": "token-hash"}'])
        turn = Kept("numbat " * 2000, "", "small_talk", (), State())  # longer than a page
        store._ledger.append("turn:1", [msgspec.json.encode(turn)])
        salt, signer = store._ledger.prove(3).salt, store._ledger.signer
    key = signer.written.strip()[-40:]
    return [b"employer of Ada", b"quokka", b"wombat", b"token-hash", b"numbat", salt, key]


@pytest.fixture
def leaks(folder, secrets, stored):
    """The secrets that are in the store, this file, or any file of this folder. The raw private key counts too."""
    with Veridic.open(folder) as store:
        sought = [*secrets, store._ledger.signer.seed]

    def found(path):
        paths = () if path == folder else (Path(path), *Path(path).rglob("*"))
        files = [each.read_bytes() for each in paths if each.is_file()] or [stored()]
        return [secret for secret in sought if any(secret in content for content in files)]

    return found


@pytest.fixture
def locked(folder, leaks):
    """That store, closed and in the vault under "sesame"."""
    with Veridic.open(folder) as store:
        store.vault.lock("sesame")
    return folder
