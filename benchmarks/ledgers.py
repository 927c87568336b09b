"""The ledger beside a plain SQLite table of the same durability, and beside itself at a thousandth of its length."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from random import Random

from figures import Cost, Figure, best_of, timed
from veridic.ledger.log import Ledger

PAYLOAD = os.urandom(500).hex().encode()
SHORT, LONG, COMMITS, LOOKUPS = 1_000, 1_000_000, 200, 2_000


def appends(append: Callable[[list[bytes]], object], group: int) -> Callable[[], Cost]:
    return lambda: timed(lambda: [append([PAYLOAD] * group) for _ in range(COMMITS)], COMMITS * group)


def filled(folder: Path, entries: int) -> Ledger:
    ledger = Ledger.create(folder, ())
    while missing := min(entries - ledger.size, 10_000):
        ledger.append("reply", [PAYLOAD] * missing)
    return ledger


def beside_sqlite(folder: Path, runs: int) -> Iterator[Figure]:
    with (
        closing(filled(folder / "ledger", SHORT)) as ledger,
        closing(sqlite3.connect(folder / "plain.sqlite")) as plain,
    ):
        plain.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; CREATE TABLE log (payload BLOB)")

        def insert(payloads: list[bytes]) -> None:
            with plain:
                plain.executemany("INSERT INTO log VALUES (?)", zip(payloads, strict=True))

        for group, how in ((1, "singly"), (16, "in groups of 16")):
            ours, theirs = best_of(
                runs, appends(lambda some: ledger.append("reply", some), group), appends(insert, group)
            )
            yield Figure(f"Append 1 KB to the ledger, {how}", ours, "a plain SQLite table", theirs)


def at_length(folder: Path, runs: int) -> Iterator[Figure]:
    def lookups(ledger: Ledger, look: Callable[[Ledger, int], object]) -> Callable[[], Cost]:
        numbers = Random(0).choices(range(1, ledger.size), k=LOOKUPS)
        return lambda: timed(lambda: [look(ledger, number) for number in numbers], LOOKUPS)

    with closing(filled(folder / "long", LONG)) as long, closing(filled(folder / "short", SHORT)) as short:
        jobs = {
            "Look up an entry": lambda ledger: lookups(ledger, Ledger.entry),
            "Prove an entry": lambda ledger: lookups(ledger, Ledger.prove),
            "Append an entry": lambda ledger: appends(lambda some: ledger.append("reply", some), 1),
        }
        for job, timing in jobs.items():
            ours, theirs = best_of(runs, timing(long), timing(short))
            yield Figure(f"{job}, among {LONG:,}", ours, f"Veridic, among {SHORT:,}", theirs)


def ledgers(folder: Path, runs: int) -> Iterator[Figure]:
    yield from beside_sqlite(folder, runs)
    yield from at_length(folder, runs)
