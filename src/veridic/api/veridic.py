"""`Veridic`: one store, and all that can be done with it. The command line has the same verbs."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from veridic.api.answering import Answering, Replying, running
from veridic.api.seating import Seating
from veridic.certificates.receipts import read_receipt
from veridic.errors import BadInput, StoreUnavailable
from veridic.facts.store import Store
from veridic.ledger.folder import DATABASE
from veridic.ledger.keys import PublicKey
from veridic.ledger.log import Ledger
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply
from veridic.vm.manifest import Manifest
from veridic.vm.parser import parse

if TYPE_CHECKING:
    from veridic.api.desks import Desk
    from veridic.api.erasing import Erased
    from veridic.api.governing import Brains, Examples
    from veridic.api.models import Models
    from veridic.api.reports import Checked, LogEntry
    from veridic.api.reviewing import Review
    from veridic.api.schemas import Schema
    from veridic.api.seating import Model
    from veridic.api.tables import Table
    from veridic.api.teaching import Learnt, School
    from veridic.api.terms import Term
    from veridic.api.users import User, Users
    from veridic.api.vault import Vault
    from veridic.certificates.checking import Verification
    from veridic.conversation.turns import Turn
    from veridic.facts.adding import Added
    from veridic.facts.retiring import Retired
    from veridic.governance.backups import Copied
    from veridic.governance.evaluation import Evaluation
    from veridic.governance.gate import Decision
    from veridic.learning.examples import Example

EVERYTHING = Manifest()
KEPT_EPISODES = 1000
GROUP = 128
"""The replies of a batch are made durable so many at a time."""


class Veridic:
    """Safe to share between threads, which take turns. Several processes may each open the same store."""

    def __init__(self, store: Store) -> None:
        self._opened: Store | None = store
        self._lock = RLock()
        self._start_afresh()

    @classmethod
    def open(
        cls,
        path: str | PathLike[str] | None = None,
        *,
        create: bool = True,
        read_only: bool = False,
        passphrase: str | None = None,
    ) -> Self:
        """With no path, nothing is kept on disk. Then, and in a `read_only` store, replies have no receipt."""
        return cls(Store() if path is None else Store.open(Path(path), create, read_only, passphrase))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._opened:
                self._opened.close()
            self._opened, self._answering.interpreters = None, {}

    def add(
        self,
        *items: object,
        skip_bad_rows: bool = False,
        readmit: bool = False,
        progress: Callable[[str, float], None] | None = None,
    ) -> "Added":
        """Take in files, folders, Arrow tables or frames: all, or none. A changed file replaces its old facts."""
        from veridic.api.uploads import tying
        from veridic.facts.adding import add
        from veridic.schema.sources import sources

        found, notes = sources(items, progress, skip_bad_rows)
        with self._turn():
            return replace(add(self._store, found, tying(self._store), readmit), notes=tuple(notes))

    def ask(
        self,
        question: str,
        *,
        as_of: str | None = None,
        manifest: Manifest = EVERYTHING,
        explain: bool = False,
        model: "Model | None" = None,
        talk: "Model | None" = None,
    ) -> Reply:
        """`model` and `talk` take the emitter's and the talk adapter's seats, for this question."""
        return next(self.ask_many([question], as_of=as_of, manifest=manifest, explain=explain, model=model, talk=talk))

    def ask_many(
        self,
        questions: Iterable[str],
        *,
        as_of: str | None = None,
        manifest: Manifest = EVERYTHING,
        explain: bool = False,
        model: "Model | None" = None,
        talk: "Model | None" = None,
        reuse: bool = False,
    ) -> Iterator[Reply]:
        """The replies in order. Each is durable before it is given, and they share their commits.

        With `reuse`, a question that was lately asked of the same snapshot is not worked out again.
        """

        def asking(interpreter: Interpreter, texts: list[str]) -> list[Reply]:
            seats = self._seating.seats(model, talk)
            ask = interpreter.ask_again if reuse and not explain else partial(interpreter.ask, explain=explain)
            return [interpreter.seated(ask(text, manifest), manifest, seats) for text in texts]

        return self._replies(questions, asking, as_of, manifest)

    def run(
        self,
        program: str,
        *,
        choices: Sequence[int] = (),
        as_of: str | None = None,
        manifest: Manifest = EVERYTHING,
        explain: bool = False,
        question: str | None = None,
    ) -> Reply:
        """`choices` answer the program's `ask`s in order, each with a candidate's number from 1.

        `question` is the one for which the program was chosen.
        """
        return next(self._replies([program], running(manifest, choices, explain, question), as_of, manifest))

    def run_many(
        self,
        programs: Iterable[str],
        *,
        as_of: str | None = None,
        manifest: Manifest = EVERYTHING,
        explain: bool = False,
    ) -> Iterator[Reply]:
        return self._replies(programs, running(manifest, (), explain), as_of, manifest)

    def table(self, reply: Reply, *, manifest: Manifest = EVERYTHING) -> "Table":
        """An answered reply in columns. Its program runs again on its snapshot, under the manifest that it had."""
        from veridic.api.tables import table_of
        from veridic.certificates.evidence import replay

        if not reply.program:
            raise BadInput("That reply is a refusal, so it has no table.")
        with self._turn():
            result = replay(reply.program, self._store.view(reply.snapshot, manifest.scope), manifest)
            if sorted(result.answers) != sorted(reply.answers):
                raise BadInput("That reply was given under another manifest. Pass the same one here.")
            return table_of(parse(reply.program), result)

    def schema(self, *, as_of: str | None = None, manifest: Manifest = EVERYTHING) -> "Schema":
        from veridic.api.schemas import schema_of

        with self._turn():
            return schema_of(self._store, self._pipeline(as_of, manifest))

    def retire(
        self,
        subject: str | None = None,
        relation: str | None = None,
        object: str | None = None,
        *,
        source: str | None = None,
    ) -> "Retired":
        """Retire the facts that match all that is given. They stay in earlier snapshots."""
        from veridic.api.uploads import tying
        from veridic.facts.retiring import retire

        with self._turn():
            return retire(self._store, subject, relation, object, source, tying(self._store))

    def erase(
        self,
        thing: str | None = None,
        *,
        source: str | None = None,
        receipt: int | None = None,
        confirm: "bool | Callable[[Erased], bool]",
    ) -> "Erased":
        """Remove one of the three for good. `confirm` may be a function that is shown what would go."""
        from veridic.api.erasing import erase

        with self._turn():
            try:
                return erase(self._store, thing, source, receipt, confirm if callable(confirm) else lambda _: confirm)
            finally:
                self._start_afresh()

    def teach(self, sentence: str, *, manifest: Manifest = EVERYTHING) -> "Learnt":
        """Give a wording, a name or a definition in a sentence. It holds at once: for the manifest's user, or all."""
        from veridic.reasoning.teaching.teacher import Teacher

        if not isinstance(sentence, str):
            raise BadInput(f"A sentence is a text, and this is {type(sentence).__name__}. Nothing was stored.")
        with self._school(manifest) as school:
            sentence = sentence.encode(errors="replace").decode()
            return school.learn(Teacher(school.before).lessons(sentence), f"taught: {sentence}")

    def choose(self, reply: Reply, number: int, *, manifest: Manifest = EVERYTHING) -> Reply:
        """Go on from a refusal with one of its suggestions, counted from 1."""
        if not 1 <= number <= len(reply.suggestions):
            raise BadInput(f"There is no suggestion {number}: the reply has {len(reply.suggestions)}.")
        program = reply.suggestions[number - 1].program
        return self.run(program, as_of=reply.snapshot, manifest=manifest, question=reply.question)

    def confirm(
        self,
        reply: Reply | int,
        approve: Callable[[list[str]], bool] = lambda _: True,
        *,
        manifest: Manifest = EVERYTHING,
    ) -> "Learnt":
        """Remember that a reply, or the one with this receipt, is right. `approve` is first shown what that means."""
        with self._school(manifest) as school:
            if isinstance(reply, Reply):
                return school.confirm(reply, reply.receipt, approve)
            return school.confirm(read_receipt(self._ledger, reply), reply, approve)

    def terms(self, wording: str | None = None, *, retired: bool = False) -> list["Term"]:
        """All that was taught; or, for one wording, every entry of the lexicon."""
        from veridic.api.terms import Terms

        with self._turn():
            terms = Terms(self._pipeline(None, EVERYTHING), self._store.history)
            return terms.taught_ones(retired) if wording is None else terms.explaining(wording)

    def retire_terms(self, *numbers: int) -> "Learnt":
        with self._school() as school:
            return school.retire(numbers)

    def import_terms(self, source: str, *paths: str | PathLike[str]) -> "Learnt":
        """Take wordings for the store's relations from your own copy of `wordnet`, `wolf` or `wikidata`."""
        from veridic.learning.words.importing import imported
        from veridic.learning.words.thesauri import thesaurus

        words = thesaurus(source, list(map(Path, paths)))
        with self._school() as school:
            return school.learn(
                imported(school.before.untaught.lexicon, words, source), f"wordings imported from {source}"
            )

    def consolidate(self, keep: int = KEPT_EPISODES) -> "Learnt":
        """Shelve the least useful episodes. None is deleted."""
        with self._school() as school:
            return school.consolidate(keep)

    def improve(
        self,
        examples: "Examples | None" = None,
        *,
        seed: int = 0,
        rounds: int = 1,
        policy: str | PathLike[str] | None = None,
        progress: Callable[[str, float], None] | None = None,
    ) -> "Decision":
        """One governed round: harvest, train, benchmark, gate, bundle."""
        from veridic.api.governing import governor, over_the_store

        given = over_the_store(examples)
        with self._turn() as store:
            store.check_writable()
            return governor(store, policy, progress).improve(given, seed, rounds)

    def harvest(self, examples: "Examples | None" = None, *, seed: int = 0) -> list["Example"]:
        """The records that a round would train on, each with the program that explains it. Nothing is changed."""
        from veridic.api.governing import governor, over_the_store

        given = over_the_store(examples)
        with self._turn() as store:
            return governor(store, None, None).records(given, seed)

    def evaluate(
        self, suite: "Examples", *, brain: str | None = None, progress: Callable[[str, float], None] | None = None
    ) -> "Evaluation":
        """Measure the live brain, or another that is kept. It leaves no receipts."""
        from veridic.api.governing import evaluation
        from veridic.governance.registry import Registry

        with self._turn() as store:
            measured = (
                self._answering.loader.kept(Registry(store).named(brain)) if brain else self._answering.loader.live()
            )
            return evaluation(suite, Pipeline(store.view(), measured), progress)

    @property
    def brains(self) -> "Brains":
        from veridic.api.governing import Brains

        return Brains(self._turn)

    @property
    def models(self) -> "Models":
        from veridic.api.models import Models

        return Models(self._turn, self._seating)

    @property
    def users(self) -> "Users":
        from veridic.api.users import Users

        return Users(self._turn)

    def desk(self, user: "User | None" = None) -> "Desk":
        """The store as one user may have it; or as its owner does."""
        from veridic.api.desks import Desk
        from veridic.api.users import OWNER

        return Desk(self, self._turn, self._interpreter, user or OWNER)

    def chat(self, text: str, conversation: str = "default") -> "Turn":
        """One turn of a conversation, which goes on where it left off."""
        return self.desk().chat(text, conversation)

    @property
    def review(self) -> "Review":
        from veridic.api.reviewing import Review

        return Review(self._turn, self._school)

    @property
    def vault(self) -> "Vault":
        from veridic.api.vault import Vault

        return Vault(self._turn)

    def backup(self, path: str | PathLike[str]) -> "Copied":
        """Write the whole store, its private key included, as one signed file. `veridic.restore` reads it."""
        from veridic.api.zips import writing
        from veridic.governance import backups

        with self._turn() as store, store.writing(), writing(Path(path), backups.TYPE) as file:
            return backups.back_up(store, self._ledger, file)

    def compact(self) -> int | None:
        """Merge all segments into one. Returns the receipt, or None where there was nothing to merge."""
        from veridic.facts.compaction import compact

        with self._turn():
            return compact(self._store)

    def certificate(self, reply: Reply | int) -> str:
        """The certificate of a reply, or of the reply with this receipt, as JSON."""
        from veridic.certificates.issuing import issue

        receipt = reply.receipt if isinstance(reply, Reply) else reply
        if receipt is None or not self._store.ledger:
            raise BadInput("That reply has no receipt, so it has no certificate. Ask it of a store that is kept.")
        with self._turn():
            return issue(self._store, receipt)

    def verify(self, certificate: str) -> "Verification":
        """Check a certificate against this store. `veridic.verify` needs only the public key."""
        from veridic.certificates.checking import verify

        with self._turn():
            return verify(certificate, self._ledger.public_key, self._store)

    def check(self, checkpoint: str | None = None) -> "Checked":
        """Verify the whole store, and that it extends a checkpoint that was kept elsewhere."""
        from veridic.api.reports import Checked
        from veridic.facts.audit import audit

        with self._lock:
            problems = audit(self._store, self._ledger, checkpoint)
            return Checked(not problems, problems, 0 if problems else self._ledger.unopened)

    def key(self) -> str:
        return str(self._ledger.public_key)

    def checkpoint(self) -> str:
        return self._ledger.checkpoint()

    def log(self, limit: int | None = 20, *, changes: bool = False) -> list["LogEntry"]:
        """The newest entries, oldest first. With `changes`, replies are left out."""
        from veridic.api.reports import CHANGES, log_entry

        kinds = CHANGES if changes else None
        with self._lock:
            most = limit and min(limit, self._ledger.size)
            entries = list(self._ledger.entries(kinds, True, most, unopened=True))[::-1]
            if any(entry.payload is None for entry in entries):
                self._store.catch_up()
            steps = {step.receipt: step for step in self._store.history.steps}
        return [log_entry(entry, steps.get(entry.number)) for entry in entries]

    @property
    def _store(self) -> Store:
        if not self._opened:
            raise StoreUnavailable("This store was closed. Open it again with `Veridic.open`.")
        return self._opened

    @property
    def _ledger(self) -> Ledger:
        if not self._store.ledger:
            raise StoreUnavailable("No store is kept, so there is no ledger. Open one with a path.")
        return self._store.ledger

    @contextmanager
    def _turn(self) -> Iterator[Store]:
        """Segments are read in place and unhashed. Where reading goes wrong, their hashes tell damage from a bug."""
        with self._lock:
            try:
                yield self._store
            except (IndexError, KeyError, ValueError):
                for segment in self._store.opened.values():
                    segment.verify()
                raise

    @contextmanager
    def _school(self, manifest: Manifest = EVERYTHING) -> Iterator["School"]:
        from veridic.api.teaching import School

        with self._turn(), self._store.writing():
            yield School(self._store, lambda: self._pipeline(None, manifest), manifest.user)

    def _pipeline(self, as_of: str | None, manifest: Manifest) -> Pipeline:
        return self._interpreter(as_of, manifest).pipeline

    def _replies(
        self, texts: Iterable[str], replying: Replying, as_of: str | None, manifest: Manifest
    ) -> Iterator[Reply]:
        waiting = iter(texts)
        while group := list(islice(waiting, GROUP)):
            with self._turn():
                replies = self._answering.replies(group, replying, as_of, manifest)
            yield from replies

    def _interpreter(self, as_of: str | None, manifest: Manifest) -> Interpreter:
        return self._answering.interpreter(as_of, manifest)

    def _start_afresh(self) -> None:
        self._answering = Answering(self._store)
        self._seating = Seating(self._store, lambda: self._pipeline(None, EVERYTHING), self._out_of_turn)

    @contextmanager
    def _out_of_turn(self) -> Iterator[None]:
        """Other threads need not wait for a model."""
        self._lock.release()
        try:
            yield
        finally:
            self._lock.acquire()


def add_to(
    path: Path,
    *items: object,
    skip_bad_rows: bool = False,
    readmit: bool = False,
    progress: Callable[[str, float], None] | None = None,
) -> "Added":
    """`add` to the store at this path. Where there is none, it is made only once every item has been read."""
    from veridic.api.uploads import tying
    from veridic.facts.adding import add
    from veridic.schema.sources import sources

    found, notes = sources(items, progress, skip_bad_rows)
    if not os.path.exists(path / DATABASE):  # noqa: PTH110 (`Path.exists` raises on a name that is too long)
        found = [replace(source, read=[source.read()].pop) for source in found]
    with Veridic.open(path) as veridic, veridic._turn():
        return replace(add(veridic._store, found, tying(veridic._store), readmit), notes=tuple(notes))


def verify(certificate: str, key: str) -> "Verification":
    """Check a certificate with a public key that you trust, and no store."""
    from veridic.certificates.checking import verify

    return verify(certificate, PublicKey.parse(key))
