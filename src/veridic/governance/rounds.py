"""One governed round: harvest, train, benchmark, gate, bundle. Nothing is written before its one entry."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec.structs import replace

from veridic.brains.brain import Brain
from veridic.errors import BadInput
from veridic.facts.shelves import BUILT_IN
from veridic.facts.store import Store
from veridic.facts.view import Scope
from veridic.governance import review
from veridic.governance.advice import advice
from veridic.governance.bundles import Bundle, Judged
from veridic.governance.contest import contest, contestant
from veridic.governance.gate import Decision, Round, Trial, decide, held_back
from veridic.governance.holding_out import held_out
from veridic.governance.policy import Policy
from veridic.governance.registry import Registry
from veridic.governance.scoring import tried
from veridic.governance.withholding import WITHHELD
from veridic.learning.examples import Example, merged
from veridic.learning.harvest import as_they_stand, confirmed, with_answers
from veridic.learning.progress import Progress, unwatched, within
from veridic.learning.training import Trained, Trainer
from veridic.models.native.settings import Settings
from veridic.reasoning.pipeline import Pipeline

MOST_ROUNDS = 100


class Governor:
    """It pins the snapshot and the incumbent as it is made."""

    def __init__(self, store: Store, world: str, policy: Policy, progress: Progress) -> None:
        self.store, self.policy, self.progress, self.registry = store, policy, progress, Registry(store, world)
        self.view = store.view(scope=Scope(world=world))
        self.snapshot, self.last_erasure = store.history.latest, store.history.last_erasure
        self.pipeline, self.incumbent = Pipeline(self.view), self.registry.live()
        self.live = None if self.incumbent.id == BUILT_IN else self.registry.bundle(self.incumbent.id)

    @cached_property
    def standing(self) -> list[Example]:
        """The regression suite: what the live brain was gated on, and what it has got right at the gate since."""
        judged = list(self.live.evaluation) if self.live else []
        for listed in self.registry.listed()[-1:]:
            bundle = self.registry.bundle(listed.id) if listed.status == "archive_only" else None
            if bundle and bundle.decision.incumbent == self.incumbent.id:
                judged += [each for each in bundle.evaluation if each.incumbent == "right"]
        return self.still_given(each.example for each in judged)

    def still_given(self, examples: Iterable[Example]) -> list[Example]:
        """What people vouched for is harvested afresh each time, since they may have taken it back."""
        given = (each for each in examples if each.source == "example" and each.kind != WITHHELD)
        return merged(as_they_stand(given, self.pipeline))

    def harvest(self, examples: Sequence[Example]) -> list[Example]:
        """A new example displaces an earlier one, but only a person's word displaces a proved regression case."""
        queued = review.queue(self.registry.ledger, self.view.world)
        approved = (each.example for each in queued if each.status == "approved")
        earlier = [*self.still_given(self.live.training if self.live else ()), *self.standing]
        proved = (each for each in self.standing if each.program)
        return merged(
            [*earlier, *with_answers([*examples, *approved], self.pipeline), *proved, *confirmed(self.pipeline)]
        )

    def split(self, records: list[Example]) -> tuple[list[Example], list[Example]]:
        """The records to train on, and those that are held out for the gate."""
        standing = {each.key for each in self.standing}
        seen = {each.key for each in self.live.training} if self.live else set()
        ask = contestant(self.incumbent, records).serve(self.view)
        held = held_out(records, standing, seen, self.policy, lambda each: tried(each, ask).verdict != "right")
        return [each for each in records if each.key not in held], [each for each in records if each.key in held]

    def trainer(self, seed: int, progress: Progress) -> Trainer:
        proposed = review.proposals(self.registry.ledger, self.view.world)
        waiting = (each.lesson for each in proposed if each.status == "waiting")
        return Trainer(self.view, seed, progress, list(waiting))

    def records(self, examples: Sequence[Example], seed: int) -> list[Example]:
        training, suite = self.split(self.harvest(examples))
        return self.trainer(seed, unwatched).train(training, {each.key for each in suite}).records

    def improve(self, examples: Sequence[Example], seed: int, rounds: int, neural: Settings | None = None) -> Decision:
        """Further rounds train with the next seeds. The first round's brain goes live only if all would."""
        if not (1 <= rounds <= MOST_ROUNDS and seed >= 0):
            raise BadInput(f"There can be from 1 to {MOST_ROUNDS} rounds, and a seed is 0 or more.")
        training, suite = self.split(self.harvest(examples))
        lineage, bundles = [self.incumbent.id, *(self.live.lineage if self.live else ())], []
        for at in range(rounds):
            progress = within(self.progress, at / rounds, (at + 1) / rounds)
            trained = self.trained(training, suite, seed + at, neural, within(progress, 0, 0.7))
            bundles.append(self.judged(trained.brain, lineage, trained.records, suite, within(progress, 0.7, 1)))
        played = [Round(seed + at, each.brain.id, each.decision.decision) for at, each in enumerate(bundles)]
        repeats = len({each.decision for each in played}) == 1
        decision = replace(bundles[0].decision, rounds=played, repeats=repeats if rounds > 1 else None)
        if decision.decision == "promote" and not repeats:
            decision = held_back(decision, "repeats", "The decision does not repeat with other seeds.")
        return self.commit(replace(bundles[0], decision=decision))

    def trained(
        self, training: list[Example], suite: list[Example], seed: int, neural: Settings | None, progress: Progress
    ) -> Trained:
        """A round that trains no emitter keeps the incumbent's."""
        held = {each.key for each in suite}
        trained = self.trainer(seed, within(progress, 0, 0.2) if neural else progress).train(training, held)
        if not neural:
            brain = replace(trained.brain, emitter=self.incumbent.emitter, weights=self.incumbent.weights)
            return replace(trained, brain=brain)
        from veridic.governance.emitters import with_emitter

        return with_emitter(trained, held, self.view, replace(neural, seed=seed), within(progress, 0.2, 1))

    def gate(self, brain: str, suite: Sequence[Example]) -> Decision:
        """On the suite that is given; or else on the store's own held-out questions, and the bundle's."""
        bundle = self.registry.bundle(brain)
        own, seen = self.still_given(each.example for each in bundle.evaluation), {each.key for each in bundle.training}
        held = (each for each in self.split(self.harvest(()))[1] if each.key not in seen)
        suite = merged(with_answers(suite, self.pipeline)) if suite else merged([*own, *held])
        return self.commit(self.judged(bundle.brain, bundle.lineage, bundle.training, suite, self.progress))

    def judged(
        self, brain: Brain, lineage: list[str], records: list[Example], suite: list[Example], progress: Progress
    ) -> Bundle:
        """Where either side has an emitter, both sides' first suggestions are judged too."""
        suggesting = bool(brain.emitter or self.incumbent.emitter)
        incumbent = contestant(self.incumbent, suite, suggesting=suggesting)
        candidate = contestant(brain, suite, records, suggesting=suggesting)
        pairs = contest(incumbent, candidate, suite, self.view, self.snapshot, progress)
        spare = sum(each.source != "synthetic" for each in records)
        standing = frozenset(each.key for each in self.standing)
        trial = Trial(candidate, pairs, self.policy, self.registry.best_rates(), spare, standing)
        evaluation = [Judged(each.example, each.incumbent.verdict, each.candidate.verdict) for each in pairs]
        return Bundle(brain, lineage, records, evaluation, decide(trial, self.incumbent.id, self.view.snapshot))

    def commit(self, bundle: Bundle) -> Decision:
        with self.store.writing():
            if self.store.history.last_erasure != self.last_erasure:
                raise BadInput(
                    "Something was erased during this round, which may have learnt it. Nothing was kept: run it again."
                )
            decision = self.registry.decided(bundle, self.policy)
        return replace(decision, advice=list(advice(bundle, self.view)))
