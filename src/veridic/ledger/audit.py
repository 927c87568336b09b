"""Reads a whole log and names what is wrong with it.

The key lies beside the log, so its holder can rewrite both, and an older copy of a store is sound in itself.
Only a checkpoint that was kept elsewhere shows either.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from veridic.errors import Damaged, StoreUnavailable
from veridic.ledger import merkle, tables, vault
from veridic.ledger.checkpoints import Checkpoint
from veridic.ledger.database import Database
from veridic.ledger.homes import KEY
from veridic.ledger.keys import Signer
from veridic.ledger.log import Ledger

_MOST_PER_CHECK = 100


def audit(ledger: Ledger, outside_checkpoint: str | None = None) -> list[str]:
    """One sentence for each problem, and none for a sound log."""
    database = ledger.database
    checks = [
        _entries_are_sound(ledger),
        _end_is_signed(database),
        _vault_is_signed(database),
        _keys_agree(ledger),
        _file_is_sound(database),
    ]
    if outside_checkpoint is not None:
        checks.append(_extends(database, outside_checkpoint))
    problems: list[str] = []
    try:
        with database.reading():
            for check in checks:
                problems += _findings(check)
    except Damaged as error:
        problems.append(str(error))
    return list(dict.fromkeys(problems))  # one cause can stop several checks


def _findings(check: Iterator[str]) -> Iterable[str]:
    try:
        yield from islice(check, _MOST_PER_CHECK)
        if more := sum(1 for _ in check):
            yield f"{more:,} more problems of this sort are not listed."
    except Damaged as error:
        yield str(error)


def _entries_are_sound(ledger: Ledger) -> Iterator[str]:
    """Hashes known to be bad are forgotten, so one fault is not reported again at every node above it."""
    database, keys = ledger.database, None
    with suppress(Damaged):  # other checks name it
        keys = ledger.keys(needed=False)
    peaks: dict[int, bytes] = {}
    expected, erased = 1, tables.read_erased(database)
    for row in tables.read_rows(database, *tables.ANY_NUMBER):
        if row.number < 1:
            yield f"Entry {row.number} does not belong in the log, which starts at 1."
            continue
        if row.number > expected:
            yield tables.missing(expected, row.number - 1)
            peaks.clear()
        expected = row.number + 1
        top = merkle.last_level(row.number)
        lefts = [peaks.pop(level, None) for level in range(top)]
        if fault := _row_fault(row, erased, keys) or _tree_fault(row, lefts):
            yield fault
        else:
            peaks[top] = row.node(top)


def _row_fault(row: tables.Row, erased: set[int], keys: vault.Keys | None) -> str | None:
    """An encrypted payload that there are no keys for is left to `_vault_is_signed`."""
    if not row.encrypted:
        return row.fault(erased)
    return keys.decrypted(row).fault() if keys else row.leaf_fault()


def _tree_fault(row: tables.Row, lefts: list[bytes | None]) -> str | None:
    if len(row.nodes) != (len(lefts) + 1) * merkle.HASH_SIZE:
        return f"Entry {row.number} was changed: it has the wrong number of tree nodes."
    for level, left in enumerate(lefts):
        if left and merkle.node_hash(left, row.node(level)) != row.node(level + 1):
            first = row.number - (2 << level) + 1
            return f"Entries {first} to {row.number} do not match the tree node stored with entry {row.number}."
    return None


def _end_is_signed(database: Database) -> Iterator[str]:
    last = tables.read_last_row(database)
    try:
        signed = _own_checkpoint(database)
    except Damaged:
        if last is None:
            yield "The log was emptied."
        raise
    if fault := tables.length_fault(last.number if last else 0, signed.size):
        yield fault
    elif _stored_root(database, signed.size) != signed.root:
        yield f"The stored tree of entries 1 to {signed.size} does not match the signed checkpoint."


def _vault_is_signed(database: Database) -> Iterator[str]:
    """Outside the vault, an entry that looks encrypted is checked like any other."""
    if not (signed := _own_checkpoint(database).vault):
        yield from filter(None, (row.fault() for row in tables.read_encrypted(database)))
        return
    if vault.chain_of(database) != signed.chain:
        yield vault.CHANGED_PAYLOADS
    vault.read_keyring(database, signed)


def _keys_agree(ledger: Ledger) -> Iterator[str]:
    if _own_checkpoint(ledger.database).vault:
        return  # the private key is in the keyring, which the checkpoint signs
    content = None
    with suppress(StoreUnavailable):
        content = ledger.home.read(KEY)
    if content is None:  # a copy that is handed to an auditor has no private key
        return
    private, public = Signer.parse(content, ledger.home).public, tables.read_public_key(ledger.database)
    if private != public:
        yield f"A key was swapped: the store has the private key of {private.name}, but the log names {public.name}."


def _file_is_sound(database: Database) -> Iterator[str]:
    for (report,) in database.execute("PRAGMA integrity_check"):
        if report != "ok":
            yield f"SQLite finds the database file damaged: {' '.join(report.split())}."


def _extends(database: Database, note: str) -> Iterator[str]:
    key = tables.read_public_key(database)
    # Editors and shells add marks and change line ends on the way, and none of that was signed.
    note = note.lstrip("\ufeff").replace("\r\n", "\n").strip() + "\n"
    try:
        outside = Checkpoint.open(note, key)
    except Damaged as error:
        yield str(error).replace("The checkpoint", "The outside checkpoint", 1)
        return
    own = _own_checkpoint(database)
    if outside.size > own.size:
        yield (
            f"The log ends at entry {own.size}, but the outside checkpoint covers {outside.size} entries: "
            "the log was cut off, or an older copy was restored."
        )
        return
    proof = merkle.consistency_proof(partial(tables.read_node, database), outside.size, own.size)
    if not merkle.proves_consistency(proof, outside.size, outside.root, own.size, own.root):
        yield (
            f"Entries 1 to {outside.size} are not those that the outside checkpoint covers: "
            "the log was rewritten, or an older copy was restored and added to."
        )


def _own_checkpoint(database: Database) -> Checkpoint:
    """Read afresh, because an open ledger remembers its key."""
    return Checkpoint.open(tables.read_note(database), tables.read_public_key(database))


def _stored_root(database: Database, size: int) -> bytes:
    return merkle.root_of(merkle.peaks_of(partial(tables.read_node, database), 0, size))
