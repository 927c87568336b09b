"""`vault`: encrypting a store's private parts under a passphrase."""

import click

from veridic.cli.edge import Commands, json_option, opened, prompted, say, store_option
from veridic.cli.text import counted, dim
from veridic.ledger.places import Place

NEW = "New passphrase"


@click.group(cls=Commands)
def vault() -> None:
    """Encrypt the key, questions, credentials and backups. The store's facts stay plain.

    The passphrase comes from VERIDIC_PASSPHRASE, or from a prompt in a terminal.
    """


@vault.command()
@json_option
@store_option
def lock(as_json: bool, store: Place) -> None:
    """Put the store in the vault. A lost passphrase cannot be recovered."""
    from veridic.ledger.passphrases import NEW_VARIABLE, VARIABLE

    with opened(store) as veridic:
        typed = None if veridic.vault.status().locked else prompted(NEW, VARIABLE, NEW_VARIABLE, twice=True)
        receipt = veridic.vault.lock(typed)
    done(
        "The store is in the vault. Its facts are not encrypted: `veridic vault status` says what is.", receipt, as_json
    )


@vault.command()
@json_option
@store_option
def passphrase(as_json: bool, store: Place) -> None:
    """Change the passphrase, to VERIDIC_NEW_PASSPHRASE or one that you type."""
    from veridic.ledger.passphrases import NEW_VARIABLE

    with opened(store) as veridic:
        typed = prompted(NEW, NEW_VARIABLE, twice=True) if veridic.vault.status().locked else None
        receipt = veridic.vault.change_passphrase(typed)
    done("The passphrase was changed. Earlier backups keep the old one.", receipt, as_json)


@vault.command()
@json_option
@store_option
def unlock(as_json: bool, store: Place) -> None:
    """Take the store out of the vault: decrypt all of it, for good."""
    with opened(store) as veridic:
        receipt = veridic.vault.unlock()
    done("The store is out of the vault. Nothing in it is encrypted.", receipt, as_json)


@vault.command()
@json_option
@store_option
def status(as_json: bool, store: Place) -> None:
    """Say what is and is not encrypted."""
    with opened(store, read_only=True) as veridic:
        found = veridic.vault.status()
    lines = ["The store is not in the vault, and nothing is encrypted. `veridic vault lock` puts it there."]
    if found.locked:
        lines = [f"The store is in the vault, with {counted(found.payloads, 'encrypted payload')}."]
        for heading, parts in ("Encrypted:", found.encrypted), ("Not encrypted:", found.not_encrypted):
            lines += [heading, *(f"  {part}" for part in parts)]
    if found.unfinished:
        lines.append("A change is unfinished, so plain bytes may be left. The next command that can write clears them.")
    say(found, "\n".join(lines), as_json)


def done(text: str, receipt: int, as_json: bool) -> None:
    say({"receipt": receipt}, f"{text}\n{dim(f'Receipt {receipt}')}", as_json)
