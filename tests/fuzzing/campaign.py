"""Feeds spoilt inputs to one parser, under caps on memory and CPU time, and prints what went wrong as JSON lines.

    python tests/fuzzing/campaign.py TARGET ROUNDS SEED

It works in the current folder. A reply or a `VeridicError` is right, and anything else is a finding.
"""

import json
import os
import resource
import signal
import sys
import traceback
from base64 import b64decode, b64encode
from contextlib import suppress
from functools import cache, partial
from io import BytesIO
from itertools import count, islice
from pathlib import Path
from random import Random
from shutil import rmtree
from zipfile import ZipFile

import mutations

from veridic import Veridic, VeridicError, restore, verify, verify_bundle
from veridic.brains.brain import read_brain
from veridic.certificates.envelopes import signed_bytes
from veridic.governance.archives import write_archive
from veridic.ledger import passphrases
from veridic.reasoning.requests import LONGEST_QUESTION
from veridic.reasoning.teaching.teacher import LONGEST_SENTENCE

TESTS = Path(__file__).resolve().parent.parent
MEMORY, SECONDS = 2 << 30, float(os.environ.get("VERIDIC_FUZZ_SECONDS", 10))
SENTENCES = [
    "gaffer means manager",
    "to kickstart means to found",
    "by boss I mean manager, not employer",
    "boss does not mean manager",
    "innit means nothing",
    "wares and goods both mean products",
    "Bobby is a nickname for Bob Hale",
    'we call Ada Park "Addie"',
    "Ada Park is also called Addie",
    "staples means Oak Stool and Wool Blanket",
    "a luxury item is a product that costs more than 100",
    "a trophy is a luxury item that weighs more than 5 kg",
    "a person counts as flush if their salary is over 67000",
    "treat spendy as expensive",
]
ASKED = ["Who is Addie's gaffer?", "How many luxury items are there?", "What is the total price of staples?"]


class Overdue(BaseException):
    """No handler of the product's may swallow it."""


@cache
def holding(folder):
    store = Veridic.open()
    store.add(folder)
    return store


def cases(path):
    return [line.split(" => ")[0] for line in path.read_text("utf-8").splitlines() if " => " in line]


def questions(random, folder="questions"):
    files = {path.stem: cases(path) for path in sorted((TESTS / "reasoning" / folder).glob("*.txt"))}
    while True:
        (name,) = random.choices(list(files), list(map(len, files.values())))
        question = mutations.text(random, files[name], LONGEST_QUESTION)
        store = holding(TESTS / "reasoning" / "data" / name)
        yield [name, question], partial(store.ask, question, explain=random.random() < 0.1)


def programs(random):
    files = sorted((TESTS / "vm" / "programs").glob("*.txt"))
    seeds = [line for path in files for line in path.read_text("utf-8").splitlines() if line[:1] not in "=><!#"]
    store = Veridic.open("store")
    store.add(TESTS / "vm" / "data")

    def run(program):
        if (reply := store.run(program, explain=True)).answers:
            store.table(reply)
            assert verify(store.certificate(reply), store.key()).ok

    while True:
        yield (program := mutations.text(random, seeds, 5000)), partial(run, program)


def sentences(random):
    """What is taught stays for a while, so that lessons meet each other."""

    def teach(store, sentence):
        for term in store.teach(sentence).terms:
            list(store.ask_many([*ASKED, f"How many {term.wording} are there?"]))

    while True:
        store = Veridic.open()
        store.add(TESTS.parent / "examples" / "data")
        for _ in range(50):
            sentence = mutations.text(random, SENTENCES, LONGEST_SENTENCE)
            yield sentence, partial(teach, store, sentence)


def certificates(random):
    """Most are signed again after the change, since a bad signature would end the reading at once."""
    store = Veridic.open("store")
    store.add(TESTS / "reasoning" / "data" / "shop")
    replies = store.ask_many(cases(TESTS / "reasoning" / "questions" / "shop.txt")[::8])
    seeds = [json.loads(store.certificate(reply)) for reply in replies]

    def signed(envelope):
        statement = json.loads(b64decode(envelope["payload"]))
        predicate = statement["predicate"]
        part = random.choice(("facts", "facts", "glossary", *predicate))
        predicate[part] = mutations.record(random, predicate[part])
        payload = json.dumps(statement).encode()
        signature = b64encode(store._ledger.sign(signed_bytes(payload))).decode()
        return envelope | {"payload": b64encode(payload).decode(), "signatures": [{"sig": signature}]}

    while True:
        text = json.dumps(random.choice((signed, signed, partial(mutations.record, random)))(random.choice(seeds)))
        if random.random() < 0.1:
            text = mutations.content(random, text.encode()).decode(errors="surrogateescape")
        yield text, partial(random.choice((store.verify, partial(verify, key=store.key()))), text)


def repacked(random, data, ledger):
    """With one file in it changed, and properly signed."""
    with ZipFile(BytesIO(data)) as archive:
        manifest = json.loads(archive.read("manifest.json"))
        files = {name: archive.read(name) for name in manifest["files"]}
    name = random.choice([*files, *(name for name in files if name in ("brain.json", "store.sqlite"))] * 3 + [""])
    if not name:
        manifest["about"] = {key: random.choice((value, *mutations.VALUES)) for key, value in manifest["about"].items()}
    elif name.endswith(".json"):
        files[name] = json.dumps(mutations.record(random, json.loads(files[name]))).encode()
        with suppress(VeridicError):
            files["brain.json"] = (brain := read_brain(files["brain.json"])).content
            manifest["about"]["brain"] = brain.id
    else:
        files[name] = mutations.content(random, files[name] or b"\n")
    write_archive(file := BytesIO(), manifest["type"], manifest["about"], files, ledger)
    return file.getvalue()


def bundles(random):
    store = Veridic.open("store")
    rows = [f"Star {at:x}q,Captain {at % 24:x}z,{at}" for at in range(60)]
    Path("ships.csv").write_text("\n".join(["name,captain,length_m", *rows]))
    store.add("ships.csv")
    cells = (row.split(",") for row in rows)
    examples = [{"question": f"Who zorbed {ship}?", "answers": [captain]} for ship, captain, _ in cells]
    store.brains.export(store.improve(examples).brain, "seed.zip")
    seed = Path("seed.zip").read_bytes()

    def take_in(path):
        verify_bundle(path, store.key())
        brain = store.brains.import_(path).id
        store.brains.show(brain)
        store.evaluate(examples[:2], brain=brain)

    for at in count():
        spoil = random.choice((mutations.content, partial(repacked, ledger=store._ledger)))
        (path := Path(f"{at}.zip")).write_bytes(spoil(random, seed))
        yield path.name, partial(take_in, path)
        path.unlink()


def backups(random):
    passphrases.PASSES, passphrases.MEMORY = 1, 8192
    store = Veridic.open("store")
    store.add(TESTS.parent / "examples" / "data")
    store.teach(SENTENCES[0])
    store.ask(ASKED[0])
    store.backup("plain.zip")
    store.vault.lock("sesame")
    store.backup("locked.zip")
    plain, locked = Path("plain.zip").read_bytes(), Path("locked.zip").read_bytes()

    def bring_back(path):
        verify_bundle(path, store.key(), passphrase="sesame")
        restore(path, "restored", passphrase="sesame")
        with Veridic.open("restored", passphrase="sesame") as restored:
            restored.ask(ASKED[0])
            restored.log()

    for at in count():
        spoilt = mutations.content(random, random.choice((plain, plain, locked)))
        (path := Path(f"{at}.zip")).write_bytes(repacked(random, plain, store._ledger) if at % 2 else spoilt)
        yield path.name, partial(bring_back, path)
        path.unlink()
        rmtree("restored", ignore_errors=True)


TARGETS = {each.__name__: each for each in (questions, programs, sentences, certificates, bundles, backups)}
TARGETS["french"] = partial(questions, folder="questions/french")


def findings(attempts):
    def give_up(*_):
        raise Overdue(f"over {SECONDS} s of CPU time")

    signal.signal(signal.SIGPROF, give_up)
    for given, attempt in attempts:
        try:
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            with suppress(VeridicError):
                attempt()
        except (Exception, Overdue):
            yield {"input": given, "error": traceback.format_exc(-8)}
        signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    target, rounds, seed = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    for finding in findings(islice(TARGETS[target](Random(seed)), int(rounds))):
        print(json.dumps(finding), flush=True)
