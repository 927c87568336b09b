"""The governed loop from Python: `Veridic.brains`, and what `improve` and `evaluate` take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct
from msgspec.structs import replace

from veridic.api import zips
from veridic.api.access import Access
from veridic.api.picking import one_world
from veridic.errors import BadInput
from veridic.facts.shelves import BUILT_IN
from veridic.facts.store import Store
from veridic.facts.view import Scope
from veridic.governance import bundles, policy
from veridic.governance.evaluation import Evaluation, evaluate
from veridic.governance.gate import Decision
from veridic.governance.models import tasks
from veridic.governance.registry import Listed, Registry
from veridic.governance.rounds import Governor
from veridic.governance.scoring import Ask, asking
from veridic.learning.examples import Example
from veridic.learning.harvest import with_answers
from veridic.learning.progress import Progress, unwatched
from veridic.learning.suites import example_of, read_suite
from veridic.ledger.homes import POLICY
from veridic.ledger.keys import PublicKey
from veridic.models.guarding import Guarded
from veridic.reasoning.pipeline import Pipeline

File = str | PathLike[str]
Examples = File | Iterable[Mapping[str, object]]
"""A file, or records in the form of its lines."""


class Shown(Struct, frozen=True):
    id: str
    live: bool
    lineage: list[str]
    decision: Decision | None
    card: str


def examples_in(given: Examples | None) -> list[Example]:
    if isinstance(given, str | PathLike):
        return read_suite(Path(given))
    return [example_of(each, f"example {at}") for at, each in enumerate(given or (), 1)]


def over_the_store(given: Examples | None) -> list[Example]:
    examples = examples_in(given)
    if other := next((each for each in examples if each.over), None):
        raise BadInput(f"'{other.question}' is asked over {other.over}, and a brain learns over its own store alone.")
    return examples


def policy_for(store: Store, file: File | None) -> policy.Policy:
    """The one that is given, else the store's own, else the default."""
    if file:
        return policy.read_policy(Path(file))
    if store.ledger and (own := store.ledger.home.read(POLICY)) is not None:
        with TemporaryDirectory() as scratch:
            Path(scratch, POLICY).write_bytes(own)
            return policy.read_policy(Path(scratch, POLICY))
    return policy.Policy()


def registry_of(store: Store, world: str | None = None) -> Registry:
    return Registry(store, one_world(store, scope=Scope(world=world)))


def governor(store: Store, file: File | None, progress: Progress | None, world: str | None = None) -> Governor:
    return Governor(store, one_world(store, scope=Scope(world=world)), policy_for(store, file), progress or unwatched)


def evaluation(
    suite: Examples, pipeline: Pipeline, progress: Progress | None, emitter: Guarded | None = None
) -> Evaluation:
    """A question with `from` is asked over that file, which lies beside the suite."""
    from veridic.facts.adding import add
    from veridic.schema.sources import sources, ties

    path = Path(suite) if isinstance(suite, str | PathLike) else Path()
    if tasks.suite_file(path).stem == tasks.STARTER and not path.exists():
        raise BadInput("The starter suite is for a language model. Say which, with --model NAME.")

    @lru_cache(1)
    def ask_over(name: str) -> Ask:
        if not name:
            return asking(pipeline, emitter, suggesting=True)
        other, folder = Store(), path if path.is_dir() else path.parent
        add(other, sources([folder / name], None, False)[0], ties, False)
        return asking(Pipeline(other.view(), pipeline.brain), emitter, suggesting=True)

    if not (examples := list(with_answers(examples_in(suite), pipeline))):
        raise BadInput("The suite has no questions.")
    return evaluate(examples, lambda each: ask_over(each.over), pipeline.brain.id, progress or unwatched)


class Brains:
    """The registry of one world. An id may be given by its first few characters."""

    def __init__(self, turn: Access, world: str | None = None) -> None:
        self._turn, self._world = turn, world

    def within(self, world: str | None) -> "Brains":
        return Brains(self._turn, world)

    def list(self) -> "list[Listed]":
        with self._turn() as store:
            return registry_of(store, self._world).listed()

    def decisions(self) -> Sequence[Decision]:
        """Every one that the gate has made on a brain, oldest first."""
        with self._turn() as store:
            return [
                replace(event.decision, receipt=at)
                for at, _, event in registry_of(store, self._world).events()
                if event.decision
            ]

    def show(self, brain: str | None = None) -> Shown:
        """The live one, unless another is named."""
        with self._turn() as store:
            registry = registry_of(store, self._world)
            brain = registry.named(brain or registry.shelf.live)
            if brain == BUILT_IN:
                return Shown(brain, brain == registry.shelf.live, [], None, "The built-in brain has learnt nothing.\n")
            bundle = registry.bundle(brain)
            return Shown(brain, brain == registry.shelf.live, bundle.lineage, bundle.decision, bundle.card)

    def export(self, brain: str, path: File) -> str:
        """Write its bundle. Returns its whole id."""
        with self._turn() as store:
            registry = registry_of(store, self._world)
            registry.bundle(brain := registry.named(brain))
            with zips.writing(Path(path), bundles.TYPE) as file:
                file.write(registry.sealed(brain))
            return brain

    def import_(self, path: File, key: str | None = None) -> Listed:
        """Keep a bundle that this store signed, or the holder of a public key that you trust. It does not go live."""
        with self._writing() as registry, zips.reading(Path(path)) as archive:
            trusted = PublicKey.parse(key) if key else registry.ledger.public_key
            registry.take_in(bundle := bundles.unsealed(archive, trusted), trusted.name)
            return next(each for each in registry.listed() if each.id == bundle.brain.id)

    def gate(
        self, brain: str, suite: Examples | None = None, *, policy: File | None = None, progress: Progress | None = None
    ) -> Decision:
        """Put a kept brain through the gate, against the live one."""
        examples = over_the_store(suite)
        with self._turn() as store:
            return governor(store, policy, progress, self._world).gate(
                registry_of(store, self._world).named(brain), examples
            )

    def rollback(self, brain: str | None = None) -> Listed:
        """To the brain before the live one, or to any that was promoted here. Returns the one that is then live."""
        with self._writing() as registry:
            registry.roll_back(brain)
            return next(each for each in registry.listed() if each.live)

    @contextmanager
    def _writing(self) -> Iterator[Registry]:
        with self._turn() as store, store.writing():
            yield registry_of(store, self._world)
