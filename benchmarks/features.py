"""Each feature through each way in, on a store and on one a tenth of its size."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

from msgspec import Struct

import samples
from figures import VERIDIC, Cost, Figure, process, timed
from serving import serving
from veridic import Veridic

FIRST = "`ask`, the first after a change"
SUM = "`ask`, arithmetic"


class Case(Struct, frozen=True):
    """What one run says to a store. Each is about a film of its own, since it ends by erasing that film."""

    film: str
    question: str
    program: str
    sentence: str
    file: Path
    sum: str


def case_of(film: str, number: int, folder: Path) -> Case:
    file = samples.write_tsv([(film, "written_by", f"Writer {number}")], folder / f"more-{number}.tsv")
    sentence = f"{samples.SYLLABLES[number]}zorp means director"
    share = f"What is {17 + number}% of 2,340?"
    return Case(film, f"Who directed {film}?", f'thing("{film}").directed_by', sentence, file, share)


Steps = Iterator[tuple[str, Cost]]
Way = Iterator[Callable[[Case], Steps]]


@contextmanager
def command_line(place: Path) -> Way:
    def veridic(verb: str, *arguments: object, given: str = "") -> tuple[str, Cost]:
        return f"`{verb}`", process(*VERIDIC, verb, *arguments, "--store", place, given=given)

    def steps(case: Case) -> Steps:
        yield veridic("add", case.file)
        yield veridic("ask", case.question)
        yield SUM, veridic("ask", case.sum)[1]
        yield veridic("run", case.program)
        with Veridic.open(place) as store:
            receipt = store.log(1)[0].receipt
        yield veridic("certificate", receipt, certificate := case.file.with_suffix(".json"))
        yield veridic("verify", certificate)
        yield veridic("schema")
        yield veridic("chat", given=case.question)
        yield veridic("teach", case.sentence)
        yield veridic("retire", case.film, "has_genre")
        yield veridic("compact")
        yield veridic("erase", case.film, "--yes")
        yield veridic("check")
        yield veridic("backup", case.file.with_suffix(".zip"))

    yield steps


@contextmanager
def python(place: Path) -> Way:
    def call(verb: str, *arguments: object, **options: object) -> tuple[str, Cost]:
        return f"`{verb}`", timed(partial(getattr(store, verb), *arguments, **options))

    def steps(case: Case) -> Steps:
        yield call("add", case.file)
        yield FIRST, call("ask", case.question.lower())[1]
        yield call("ask", case.question)
        yield SUM, call("ask", case.sum)[1]
        yield call("run", case.program)
        yield call("certificate", receipt := store.log(1)[0].receipt)
        yield call("verify", store.certificate(receipt))
        yield call("schema")
        yield call("chat", case.question)
        yield call("teach", case.sentence)
        yield call("retire", case.film, "has_genre")
        yield call("compact")
        yield call("erase", case.film, confirm=True)
        yield call("check")
        yield call("backup", case.file.with_suffix(".zip"))

    with Veridic.open(place) as store:
        yield steps


@contextmanager
def http(place: Path) -> Way:
    def send(path: str, body: object = None) -> bytes:
        content = body if body is None or isinstance(body, bytes) else json.dumps(body)
        connection.request("GET" if body is None else "POST", path, content)
        if (response := connection.getresponse()).status != 200:
            raise SystemExit(f"{path} answered {response.status}: {response.read().decode()}")
        return response.read()

    def call(verb: str, body: object = None, path: str = "") -> tuple[str, Cost]:
        return f"`{verb}`", timed(partial(send, path or f"/{verb}", body))

    def steps(case: Case) -> Steps:
        connection.close()  # the server drops one that has been idle
        yield call("add", case.file.read_bytes(), f"/add?name={case.file.name}")
        yield FIRST, call("ask", {"question": case.question.lower()})[1]
        yield call("ask", {"question": case.question})
        yield SUM, call("ask", {"question": case.sum})[1]
        yield call("run", program := {"program": case.program})
        yield call("certificate", path=(path := f"/certificates/{json.loads(send('/run', program))['receipt']}"))
        yield call("verify", send(path))
        yield call("schema")
        yield call("chat", {"text": case.question})
        yield call("teach", {"sentence": case.sentence})

    with serving(place) as server, closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        yield steps


def features(folder: Path, runs: int, facts: int) -> Iterator[Figure]:
    graphs = {size: samples.skewed(size, folder) for size in (facts, facts // 10)}
    for size, graph in graphs.items():
        process(*VERIDIC, "add", graph.tsv, "--store", folder / f"features-{size}")

    def costs(way: Callable[[Path], Way], size: int) -> dict[str, Cost]:
        best: dict[str, Cost] = {}
        with way(shutil.copytree(folder / f"features-{size}", (own := folder / "features") / "store")) as steps:
            for number, film in enumerate(graphs[size].films[:runs]):
                for job, cost in steps(case_of(film, number, own)):
                    best[job] = min(cost, best.get(job, cost))
        shutil.rmtree(own)
        return best

    for name, way in (("command line", command_line), ("Python", python), ("HTTP", http)):
        large, small = (costs(way, size) for size in graphs)
        for job, cost in large.items():
            yield Figure(f"{job}, {name}, {facts:,} facts", cost, f"the same, {facts // 10:,} facts", small[job])
