"""Putting a log in the vault, changing its passphrase, and taking it out. Each is one commit, with its own entry.

The caller holds the writers' turn. Afterwards it scrubs the database and hides the key.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from msgspec import json
from msgspec.structs import replace

from veridic.errors import BadInput, Damaged
from veridic.ledger import passphrases, tables, vault
from veridic.ledger.checkpoints import Fingerprint
from veridic.ledger.homes import KEY
from veridic.ledger.log import Ledger
from veridic.ledger.vault import Keys

_ROWS_AT_ONCE = 1024


def lock(ledger: Ledger, passphrase: str) -> int:
    if ledger.fingerprint:
        raise BadInput("The store is in the vault already. `veridic vault passphrase` changes its passphrase.")
    keys = Keys.generate(ledger.signer, passphrase)

    def encrypt(_: Fingerprint | None) -> Fingerprint:
        rows = tables.read_rows(ledger.database, 1, ledger.size)
        private = _sound(row for row in rows if row.payload is not None and tables.is_private(row.kind))
        _rewrite(ledger, ((b"", keys.encrypted(r.node(0), r.salt, r.payload or b""), r.number) for r in private))
        return vault.install(ledger.database, keys)

    ledger.keeper.hold(keys)
    return _record(ledger, "the store was put in the vault", encrypt)


def change_passphrase(ledger: Ledger, passphrase: str) -> int:
    keys = _keys(ledger)
    keyring = replace(keys.keyring, wrapped=passphrases.wrap(keys.data_key, passphrase))

    def rewrap(signed: Fingerprint | None) -> Fingerprint | None:
        return signed and replace(signed, keyring=vault.write_keyring(ledger.database, keyring))

    return _record(ledger, "the passphrase was changed", rewrap)


def unlock(ledger: Ledger) -> int:
    keys = _keys(ledger)

    def decrypt(_: Fingerprint | None) -> None:
        rows = _sound(map(keys.decrypted, tables.read_encrypted(ledger.database)))
        _rewrite(ledger, ((row.salt, row.payload, row.number) for row in rows))
        ledger.home.write(KEY, keys.signer.written)  # durable by the commit that drops its other copy
        for statement in tables.OUT_OF_VAULT:
            ledger.database.execute(statement)

    return _record(ledger, "the store was taken out of the vault", decrypt)


def _keys(ledger: Ledger) -> Keys:
    if not (keys := ledger.keys()):
        raise BadInput("The store is not in the vault. `veridic vault lock` puts it there.")
    return keys


def _record(ledger: Ledger, summary: str, change: Callable[[Fingerprint | None], Fingerprint | None]) -> int:
    return ledger.amend(vault.KIND, json.encode({"summary": summary}), change)


def _sound(rows: Iterable[tables.Row]) -> Iterator[tables.Row]:
    for row in rows:
        if fault := row.fault():
            raise Damaged(f"{fault} Run `veridic check` for the extent of the damage. Nothing was changed.")
        yield row


def _rewrite(ledger: Ledger, rows: Iterator[tuple[bytes, bytes | None, int]]) -> None:
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        ledger.database.executemany("UPDATE ledger_entries SET salt = ?, payload = ? WHERE number = ?", some)
