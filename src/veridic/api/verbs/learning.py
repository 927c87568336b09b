"""What users teach, and what a governed round learns."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from veridic.api.verbs.opened import EVERYTHING, Opened
from veridic.certificates.receipts import Receipt, read_receipt
from veridic.errors import BadInput
from veridic.facts.worlds import AUTO, MAIN
from veridic.reasoning.replies import Reply
from veridic.vm.manifest import Manifest

if TYPE_CHECKING:
    from veridic.api.governing import Examples
    from veridic.api.teaching import Learnt, School
    from veridic.api.terms import Term
    from veridic.governance.evaluation import Evaluation
    from veridic.governance.gate import Decision
    from veridic.learning.examples import Example

KEPT_EPISODES = 1000


class LearningVerbs(Opened):
    def teach(self, sentence: str, *, manifest: Manifest = EVERYTHING) -> "Learnt":
        """Give a wording, a name or a definition in a sentence. It holds at once: for the manifest's user, or all."""
        from veridic.reasoning.teaching.teacher import Teacher

        if not isinstance(sentence, str):
            raise BadInput(f"A sentence is a text, and this is {type(sentence).__name__}. Nothing was stored.")
        with self._school(manifest) as school:
            sentence = sentence.encode(errors="replace").decode()
            return school.learn(Teacher(school.before).lessons(sentence), f"taught: {sentence}")

    def confirm(
        self,
        reply: Reply | int,
        approve: Callable[[list[str]], bool] = lambda _: True,
        *,
        manifest: Manifest = EVERYTHING,
    ) -> "Learnt":
        """Remember that a reply, or the one with this receipt, is right. `approve` is first shown what that means."""
        given: Reply | Receipt
        if isinstance(reply, Reply):
            given, turn, world, fetched = reply, reply.receipt, reply.world or MAIN, reply.fetched
        else:
            with self._turn():
                given, turn = read_receipt(self._ledger, reply), reply
            world, fetched = given.view.world, given.view.fetched
        if world == AUTO:
            raise BadInput("That question went to no world, so it cannot be confirmed. Nothing was stored.")
        if fetched:
            raise BadInput("That reply rests on fetched facts, so it cannot be confirmed. Nothing was stored.")
        with self._school(replace(manifest, world=world)) as school:
            return school.confirm(given, turn, approve)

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
        neural: bool = False,
        steps: int | None = None,
        policy: str | PathLike[str] | None = None,
        progress: Callable[[str, float], None] | None = None,
    ) -> "Decision":
        """One governed round: harvest, train, benchmark, gate, bundle. `neural` trains an emitter too, for `steps`."""
        from veridic.api.governing import governor, over_the_store
        from veridic.models.native.settings import settings_of

        if neural:
            import_module("veridic.training")  # a missing extra is told of before any work is done
        elif steps:
            raise BadInput("--steps is for the emitter that --neural trains.")
        settings = settings_of({"steps": steps}) if neural else None
        given = over_the_store(examples)
        with self._turn() as store:
            store.check_writable()
            return governor(store, policy, progress).improve(given, seed, rounds, settings)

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
        from veridic.api.governing import evaluation, registry_of
        from veridic.reasoning.pipeline import Pipeline

        with self._turn() as store:
            live, registry = self._pipeline(None, EVERYTHING), registry_of(store) if brain else None
            measured = registry.brain(registry.named(brain)) if brain and registry else live.brain
            return evaluation(suite, Pipeline(live.view, measured), progress)

    @contextmanager
    def _school(self, manifest: Manifest = EVERYTHING) -> Iterator["School"]:
        from veridic.api.teaching import School

        with self._turn(), self._store.writing():
            yield School(self._store, lambda: self._pipeline(None, manifest), manifest.user)
