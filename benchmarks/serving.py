"""`POST /ask` under load, beside an empty Starlette route; and what live conversations cost.

The load comes from this process, over raw sockets, so that it takes little of the machine. It needs Linux's /proc.
"""

import asyncio
import json
import re
import socket
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from itertools import count, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click
import uvloop

import samples
from figures import VERIDIC, Cost, Figure, process
from veridic.learning.suites import read_suite

CONNECTIONS, CONVERSATIONS, PARTS = 64, 256, 10
FACTS, QUESTIONS, RECURRING, UNSEEN = 137_500, 500, 20_000, 2_000
EMPTY = """
import socket, sys, uvicorn
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route
async def nothing(request):
    return Response()
listening = socket.create_server(("127.0.0.1", 0))
listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
print(f":{listening.getsockname()[1]}", file=sys.stderr, flush=True)
app = Starlette(routes=[Route("/ask", nothing, methods=["POST"])])
uvicorn.Server(uvicorn.Config(app, log_level="warning", access_log=False)).run([listening])
"""


class Server:
    def __init__(self, child: subprocess.Popen[str]) -> None:
        assert child.stderr
        self.pid, self.port = child.pid, int(child.stderr.readline().rpartition(":")[2])

    @property
    def megabytes(self) -> float:
        """Resident, without the pages of mapped files."""
        return int(re.findall(r"RssAnon:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0]) / 1024

    def seconds_for(self, path: str, bodies: Iterable[object]) -> float:
        """It stops the benchmark on any status but 200."""
        started, statuses = perf_counter(), Counter[bytes]()
        uvloop.run(self.send(path, iter(bodies), statuses))
        if set(statuses) != {b"200"}:
            sys.exit(f"{path} answered {dict(statuses)}")
        return perf_counter() - started

    async def send(self, path: str, bodies: Iterator[object], statuses: Counter[bytes]) -> None:
        async def connection() -> None:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port, family=socket.AF_INET)
            for body in (json.dumps(each).encode() for each in bodies):
                writer.write(
                    b"POST %b HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%b"
                    % (path.encode(), len(body), body)
                )
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
                statuses[head[9:12]] += 1
            writer.close()

        await asyncio.gather(*(connection() for _ in range(CONNECTIONS)))


@contextmanager
def started(*arguments: object) -> Iterator[Server]:
    with subprocess.Popen([sys.executable, *map(str, arguments)], stderr=subprocess.PIPE, text=True) as child:
        try:
            yield Server(child)
        finally:
            child.terminate()


def serving(store: Path | str) -> AbstractContextManager[Server]:
    return started(*VERIDIC, "serve", "--port", 0, "--rate", 10**6, "--store", store)


def in_turns(empty: Server, ours: Server, questions: Iterator[str], requests: int) -> list[tuple[float, ...]]:
    """For each tenth of the requests: the empty route's seconds, Veridic's seconds, and its megabytes."""
    parts = []
    for _ in range(PARTS):
        bodies = [{"question": each} for each in islice(questions, requests // PARTS)]
        parts.append((empty.seconds_for("/ask", bodies), ours.seconds_for("/ask", bodies), ours.megabytes))
    return list(zip(*parts, strict=True))


def respaced(questions: list[str]) -> Iterator[str]:
    return (each + " " * spaces for spaces in count(1) for each in questions)


def served(folder: Path, suite: Path | None) -> Iterator[Figure]:
    if suite:
        facts, questions = suite / "facts", [each.question for each in read_suite(suite)]
    else:
        facts = samples.write_tsv(films := samples.films(FACTS), folder / "served.tsv")
        questions = [chain.question for chain in samples.chains(films, QUESTIONS)]
    process(*VERIDIC, "add", facts, "--store", folder / "served")
    with started("-c", EMPTY) as empty, serving(folder / "served") as ours:
        ours.seconds_for("/ask", ({"question": each} for each in questions[:QUESTIONS]))
        loads = ("that recur", cycle(questions[:QUESTIONS]), RECURRING), ("that are new", respaced(questions), UNSEEN)
        for kind, asked, requests in loads:
            theirs, own, _ = (Cost(sum(each) / requests) for each in in_turns(empty, ours, asked, requests))
            job = f"`POST /ask`, {CONNECTIONS} connections, questions {kind}"
            yield Figure(job, own, "an empty Starlette route", theirs, target=12)


def beside(empty: Server, ours: Server, questions: Iterator[str], requests: int) -> str:
    theirs, own, memory = in_turns(empty, ours, questions, requests)
    rate, empty_rate = requests / sum(own), requests / sum(theirs)
    rates = f"{rate:,.0f} a second beside {empty_rate:,.0f}, or 1 in {empty_rate / rate:.1f}"
    return f"{requests:,} requests, {rates}. Memory after each tenth: {', '.join(f'{each:.0f}' for each in memory)} MB."


def conversing(ours: Server, questions: list[str]) -> float:
    """The megabytes that each conversation adds, once its questions have been seen."""
    rounds = questions[:CONVERSATIONS], ["Why?"] * CONVERSATIONS, questions[:CONVERSATIONS][::-1]
    ours.seconds_for("/chat", ({"text": text, "conversation": "first"} for texts in rounds for text in texts))
    before = ours.megabytes
    for texts in rounds:
        ours.seconds_for("/chat", ({"text": text, "conversation": str(at)} for at, text in enumerate(texts)))
    return (ours.megabytes - before) / CONVERSATIONS


@click.command(help=__doc__)
@click.argument("suite", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--requests", default=100_000, show_default=True, help="Of the suite's questions, round and round.")
@click.option("--unseen", default=10_000, show_default=True, help="Of the same, each time spaced otherwise.")
def main(suite: Path, requests: int, unseen: int) -> None:
    questions = [each.question for each in read_suite(suite)]
    with TemporaryDirectory() as folder:
        process(*VERIDIC, "add", suite / "facts", "--store", store := Path(folder, "store"))
        with started("-c", EMPTY) as empty, serving(store) as ours:
            click.echo(f"Questions that recur: {beside(empty, ours, cycle(questions), requests)}")
            click.echo(f"Questions that are all new: {beside(empty, ours, respaced(questions), unseen)}")
            click.echo(f"{CONVERSATIONS} live conversations: {conversing(ours, questions):.3f} MB each.")


if __name__ == "__main__":
    main()
