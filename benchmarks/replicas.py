"""A shared store: one replica beside the embedded store, and three that lose one of their number and their database."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import partial
from itertools import count, cycle
from pathlib import Path
from signal import SIGKILL
from threading import Event
from unittest import mock

import urllib3
from msgspec import Struct

import engines
import samples
from figures import VERIDIC, Cost, Figure, Size, best_of, process
from serving import CONNECTIONS, FACTS, QUESTIONS, RECURRING, UNSEEN, Server, in_turns, respaced, serving
from veridic import Veridic
from veridic.certificates.receipts import read_receipt

SHIPS = [(f"Star {at:x}q", f"Captain {at % 24:x}z") for at in range(48)]
UNKNOWN_WORDING = [{"question": f"Who zorbed {ship}?", "answers": [captain]} for ship, captain in SHIPS]
CLIENTS = 4
"""For each replica."""


class Ordeal(Struct, frozen=True):
    acknowledged: int
    lost: int
    """Receipts that two replies share, or that the ledger does not hold for that question."""
    problems: list[str]
    seconds_to_promote: float
    """From the promotion's entry in the ledger to the last replica's first answer by the new brain."""


class Load:
    """Clients that each ask one replica, without pause, and seldom the same thing."""

    def __init__(self) -> None:
        self.numbers, self.stop = count(), Event()
        self.acknowledged: list[tuple[int, str, Server]] = []
        self.pool = urllib3.PoolManager(maxsize=CLIENTS + 1, retries=False, timeout=60)

    def ask(self, replica: Server, question: str) -> dict[str, object]:
        with suppress(urllib3.exceptions.HTTPError):
            response = self.pool.request("POST", f"http://127.0.0.1:{replica.port}/ask", json={"question": question})
            if response.status == 200:
                self.acknowledged.append(((reply := response.json())["receipt"], question, replica))
                return reply
        time.sleep(0.05)
        return {}

    def keep_asking(self, replica: Server) -> None:
        while not self.stop.is_set():
            spaces, ship = divmod(next(self.numbers), len(SHIPS))
            self.ask(replica, f"Who is the captain of {SHIPS[ship][0]}{' ' * (spaces % 400)}?")

    def until_each_gave(self, replicas: list[Server], more: int) -> None:
        start, deadline = len(self.acknowledged), time.monotonic() + 120
        while any(sum(by is each for *_, by in self.acknowledged[start:]) < more for each in replicas):
            if time.monotonic() > deadline:
                raise TimeoutError("A replica has stopped answering.")
            time.sleep(0.05)

    def time_of_new_wording(self, replica: Server) -> float:
        while not self.stop.wait(0.05) and not self.ask(replica, UNKNOWN_WORDING[0]["question"]).get("answers"):
            pass
        return time.time()


def ordeal(folder: Path, postgres: engines.Postgres, address: str, replies: int) -> Ordeal:
    """Each replica has a cache of its own, and gives so many replies between one event and the next."""
    (folder / "ships.csv").write_text("name,captain\n" + "".join(f"{ship},{captain}\n" for ship, captain in SHIPS))
    (folder / "parts.csv").write_text("id,name\n" + "".join(f"{at},part {at}\n" for at in range(4000)))
    load, replicas = Load(), []
    with Veridic.open(address) as store, ExitStack() as running:
        store.add(folder / "ships.csv", folder / "parts.csv")
        for at in range(3):
            with mock.patch.dict(os.environ, VERIDIC_HOME=str(folder / f"node-{at}")):
                replicas.append(running.enter_context(serving(address)))
        threads = running.enter_context(ThreadPoolExecutor(3 * CLIENTS + 3))
        running.callback(load.stop.set)
        clients = [threads.submit(load.keep_asking, each) for each in replicas * CLIENTS]
        load.until_each_gave(replicas, replies)
        live = [threads.submit(load.time_of_new_wording, each) for each in replicas]
        store.improve(UNKNOWN_WORDING)
        promoted = next(store._ledger.entries(["brain"], newest_first=True)).time
        delay = max(each.result(60) for each in live) - datetime.fromisoformat(promoted).timestamp()
        os.kill(replicas.pop().pid, SIGKILL)
        load.until_each_gave(replicas, replies)
        postgres.crash()
        postgres.start()
        load.until_each_gave(replicas, replies)
        load.stop.set()
        for each in clients:
            each.result()
        ledger = store._ledger
        given = {(number, question) for number, question, _ in load.acknowledged if number <= ledger.size}
        held = {number for number, question in given if read_receipt(ledger, number).question == question}
        return Ordeal(len(load.acknowledged), len(load.acknowledged) - len(held), store.check().problems, delay)


def shared(folder: Path, runs: int) -> Iterator[Figure | Size]:
    facts = samples.write_tsv(films := samples.films(FACTS), folder / "shared.tsv")
    questions = [chain.question for chain in samples.chains(films, QUESTIONS)]
    with (
        engines.postgres() as postgres,
        engines.bucket() as variables,
        mock.patch.dict(os.environ, variables, VERIDIC_HOME=str(home := folder / "home")),
    ):
        for name in ("one", "two"):  # a new SeaweedFS holds its second write until it is 15 s old
            Veridic.open(postgres.new_database(name)).close()
        stores = folder / "embedded", postgres.address("db")
        embedded, ours = (process(*VERIDIC, "add", facts, "--store", each) for each in stores)
        yield Figure(f"`add` {FACTS:,} facts to a shared store", ours, "an embedded one", embedded)

        def asking(store: object, is_cold: bool = False) -> Cost:
            if is_cold:
                shutil.rmtree(home)
            return process(*VERIDIC, "run", "1 + 1", "--store", store)

        starts = partial(asking, stores[0]), partial(asking, stores[1], True), partial(asking, stores[1])
        embedded, cold, warm = best_of(runs, *starts)
        yield Figure("Fresh `veridic run` on a shared store, cold cache", cold, "an embedded one", embedded)
        yield Figure("The same, warm cache", warm, "an embedded one", embedded)
        with serving(stores[0]) as alone, serving(stores[1]) as replica:
            for each in alone, replica:
                each.seconds_for("/ask", ({"question": each} for each in questions))
            loads = ("recur", cycle(questions), RECURRING), ("are new", respaced(questions), UNSEEN)
            for kind, asked, requests in loads:
                theirs, own, _ = (Cost(sum(each) / requests) for each in in_turns(alone, replica, asked, requests))
                job = f"`POST /ask` to a replica, {CONNECTIONS} connections, questions that {kind}"
                yield Figure(job, own, "the embedded store", theirs, target=2)
        with Veridic.open(stores[1]) as store:
            [(size,)] = store._ledger.database.execute("SELECT pg_total_relation_size('ledger_entries')")
            print(f"A receipt takes {size / store._ledger.size:,.0f} bytes in PostgreSQL.", file=sys.stderr)
        found = ordeal(folder, postgres, postgres.new_database("ordeal"), 2000)
    if found.lost or found.problems:
        sys.exit(f"The ledger did not come through whole: {found}")
    print(f"None of {found.acknowledged:,} receipts was lost, and the ledger verifies.", file=sys.stderr)
    yield Size("A promotion is live on three replicas under load", found.seconds_to_promote * 1000, "ms", 2000)
