"""Search and learn: facts are withheld from a store, and a mock of Wikidata has them.

    python benchmarks/fetching.py withheld FOLDER [--seed N] [--count N]
    python benchmarks/fetching.py open FOLDER SUITE [--text FILE ...]

FOLDER is as for wikidata_mock.py. `withheld` asks questions that the whole store answers. `open` asks a suite's
questions over its own facts, with a source of every kind.
"""

import argparse
import copy
import json
import os
import subprocess
import sysconfig
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random
from socket import create_server
from tempfile import TemporaryDirectory
from time import perf_counter

import pyoxigraph

from samples import write_tsv
from veridic import Veridic
from veridic.learning.gold import is_right
from veridic.learning.suites import read_suite
from veridic.sources.common import listings
from wikidata_mock import ENTITY, Json, MockWikidata, Reply, Server, entities_in, link, statement

WORDINGS = {
    "P17": ["What country is {} in?", "In which country is {}?", "country of {}"],
    "P19": ["Where was {} born?", "What is the birthplace of {}?", "what is {}'s place of birth"],
    "P20": ["Where did {} die?", "What is the place of death of {}?"],
    "P26": ["Who is the spouse of {}?", "Who is {} married to?"],
    "P27": ["What is the nationality of {}?", "Which country is {} a citizen of?"],
    "P36": ["What is the capital of {}?", "What's {}'s capital?"],
    "P57": ["Who directed {}?", "Who is the director of {}?"],
    "P69": ["Where was {} educated?", "Where did {} study?"],
    "P106": ["What is the occupation of {}?", "What is {}'s profession?"],
    "P108": ["Who is the employer of {}?", "Who does {} work for?"],
    "P136": ["What genre is {}?", "What is the genre of {}?"],
    "P138": ["What is {} named after?"],
    "P159": ["Where is {} headquartered?", "Where are the headquarters of {}?"],
    "P161": ["Who starred in {}?", "Who are the cast members of {}?"],
    "P264": ["What is the record label of {}?"],
    "P495": ["What is the country of origin of {}?"],
    "P509": ["What was the cause of death of {}?", "What did {} die of?"],
    "P1303": ["What instrument does {} play?"],
}
"""Model-written."""
STEPS = {
    "P19": "the birthplace of {}",
    "P26": "the spouse of {}",
    "P36": "the capital of {}",
    "P57": "the director of {}",
}
TWO_HOPS = 0.25


class Graph:
    def __init__(self, folder: Path) -> None:
        self.entities = list(entities_in(folder))
        self.names = {each["id"]: each["labels"]["en"]["value"] for each in self.entities if each["labels"]}
        self.labels = {each.id: label for label, each in listings().items()}
        self.links: dict[tuple[str, str], list[str]] = defaultdict(list)
        for each in self.entities:
            for property, claims in each["claims"].items():
                for value in (claim["mainsnak"]["datavalue"]["value"] for claim in claims):
                    if "id" in value and {each["id"], value["id"]} <= self.names.keys() and property in self.labels:
                        self.links[each["id"], property].append(value["id"])

    def triples(self, withheld: set[tuple[str, str]]) -> list[tuple[str, str, str]]:
        """By name, as a user would have them. So namesakes are one thing, and lose their facts together."""
        gone = {(self.names[id], property) for id, property in withheld}
        return [
            (self.names[id], self.labels[property], self.names[each])
            for (id, property), objects in self.links.items()
            if (self.names[id], property) not in gone
            for each in objects
        ]

    def questions(self, random: Random) -> Iterator[tuple[str, set[str], set[tuple[str, str]]]]:
        """Each with its answers, and the subjects and properties of the facts behind it."""
        subjects = {property: [id for id, own in self.links if own == property] for property in WORDINGS}
        while True:
            first = random.choice(list(STEPS if (far := random.random() < TWO_HOPS) else WORDINGS))
            id = random.choice(subjects[first])
            last, topic, ends, behind = first, self.names[id], [id], set()
            if far:
                last, topic, ends = random.choice(list(WORDINGS)), STEPS[first].format(topic), self.links[id, first]
                behind = {(id, first)}
            if answers := {self.names[each] for end in ends for each in self.links.get((end, last), ())}:
                yield random.choice(WORDINGS[last]).format(topic), answers, behind | {(end, last) for end in ends}

    def poisoned(self, withheld: set[tuple[str, str]], random: Random) -> list[Json]:
        """Half of the withheld lists have another value in place of their first, or beside it."""
        entities, ids = {each["id"]: each for each in self.entities}, sorted(self.names)
        for id, property in sorted(withheld):
            if random.random() < 0.5 and property in entities[id]["claims"]:
                entities[id] = copy.deepcopy(entities[id])
                claims, false = entities[id]["claims"][property], statement(link(random.choice(ids)))
                false["mainsnak"]["property"] = property
                claims[: random.randrange(2)] = [false]
        return list(entities.values())


def tally(title: str, store: Veridic, gold: dict[str, set[str]], mocks: list[MockWikidata], show: bool) -> None:
    calls, start, counts = sum(len(each.calls) for each in mocks), perf_counter(), Counter[str]()
    for reply in store.ask_many(gold):
        outcome = str(reply.reason or "") or ("right" if set(reply.answers) == gold[reply.question] else "WRONG")
        counts[outcome] += 1
        if outcome == "WRONG" or (show and reply.reason):
            print(f"    {outcome}: {reply.question} {reply.text} {sorted(gold[reply.question])[:5]}")
    calls, each = sum(len(each.calls) for each in mocks) - calls, (perf_counter() - start) / len(gold)
    print(f"{title}: {dict(counts)}, {calls:,} calls, {each * 1000:.0f} ms a question", flush=True)


def withheld(graph: Graph, options: argparse.Namespace, folder: Path) -> None:
    random, gold, behind = Random(options.seed), {}, set()
    with Veridic.open() as whole:
        whole.add(write_tsv(graph.triples(set()), folder / "whole.tsv"))
        for question, answers, facts in graph.questions(random):
            if set(whole.ask(question).answers) == answers:
                gold[question], behind = answers, behind | facts
            if len(gold) == options.count:
                break
    behind |= {
        (each, "P26") for id, property in behind if property == "P26" for each in graph.links.get((id, "P26"), ())
    }
    rest = write_tsv(graph.triples(behind), folder / "rest.tsv")
    with MockWikidata(graph.entities) as true, MockWikidata(graph.poisoned(behind, random)) as false:

        def run(title: str, name: str, files: list[Path], mocks: list[MockWikidata], show: bool = False) -> None:
            with Veridic.open(folder / name) as store:
                store.add(*files)
                for each in mocks:
                    store.sources.add("wikidata", each.url)
                tally(title, store, gold, [true, false], show and options.show)

        run("No source", "one", [rest], [])
        run("First pass", "one", [], [true], show=True)
        run("Second pass", "one", [], [])
        run("Then a poisoned second source", "one", [], [false])
        run("The poisoned one first, and both from the start", "two", [rest], [false, true])
        run("An empty store", "empty", [], [true], show=True)


@contextmanager
def endpoint(graph: Graph, folder: Path) -> Iterator[str]:
    """A real Oxigraph server with the same facts."""
    node, label = pyoxigraph.NamedNode, pyoxigraph.NamedNode("http://www.w3.org/2000/01/rdf-schema#label")
    store = pyoxigraph.Store(folder / "oxigraph")
    names = (graph.names | graph.labels).items()
    store.bulk_extend(pyoxigraph.Quad(node(ENTITY + id), label, pyoxigraph.Literal(name)) for id, name in names)
    links = ((id, property, each) for (id, property), objects in graph.links.items() for each in objects)
    store.bulk_extend(pyoxigraph.Quad(*(node(ENTITY + id) for id in ids)) for ids in links)
    store.optimize()
    del store
    with create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    program = Path(sysconfig.get_path("scripts"), "oxigraph")
    command = [program, "serve-read-only", "--location", folder / "oxigraph", "--bind", address]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()
            yield f"http://{address}/query"
        finally:
            server.kill()


def open_questions(graph: Graph, options: argparse.Namespace, folder: Path) -> None:
    """The model is the worst there could be: it makes up a value for everything."""
    random, names = Random(options.seed), list(graph.names.values())

    def invent(call: object) -> Reply:
        return Reply({"choices": [{"message": {"content": json.dumps({"values": [random.choice(names)]})}}]})

    (folder / "dump.json").write_text("[\n" + ",\n".join(map(json.dumps, graph.entities)) + "\n]\n")
    examples, counts = read_suite(options.suite / "questions.jsonl")[: options.count], Counter[str]()
    with ExitStack() as stack, Veridic.open(folder / "store") as store:
        store.add(options.suite / "facts")
        store.sources.add("wikidata", stack.enter_context(MockWikidata(graph.entities)).url)
        store.sources.add("dump", folder / "dump.json")
        store.sources.add("sparql", stack.enter_context(endpoint(graph, folder)))
        for each in options.text:
            store.sources.add("text", each)
        store.models.add("inventor", url=stack.enter_context(Server(invent, path="/v1")).url, model="inventor")
        store.sources.add("model", "inventor")
        start = perf_counter()
        for example, reply in zip(examples, store.ask_many(each.question for each in examples), strict=True):
            outcome = str(reply.reason or "") or ("right" if is_right(reply.answers, example) else "WRONG")
            counts[outcome] += 1
            if reply.answers:
                print(f"    {outcome}: {reply.question} {reply.answers[:5]} {example.answers}", flush=True)
    print(f"{dict(counts)}, {(perf_counter() - start) / len(examples) * 1000:.0f} ms a question")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["withheld", "open"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("suite", type=Path, nargs="?")
    parser.add_argument("--text", type=Path, nargs="*", default=[])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int)
    parser.add_argument("--show", action="store_true", help="List the refusals.")
    options = parser.parse_args()
    options.count = options.count or (500 if options.job == "withheld" else None)
    with TemporaryDirectory() as scratch:
        os.environ["VERIDIC_HOME"] = scratch
        (withheld if options.job == "withheld" else open_questions)(Graph(options.folder), options, Path(scratch))
