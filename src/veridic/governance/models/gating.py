"""A model through the gate, against its suite's incumbent. Both are run; no score is read from anywhere."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol

import msgspec
from msgspec.structs import asdict, replace

from veridic.brains.brain import Brain
from veridic.errors import BadInput, ModelFailure
from veridic.facts.history import Snapshot
from veridic.facts.view import View
from veridic.governance.contest import Entrant, Pair, contest, contestant
from veridic.governance.gate import Trial, decide
from veridic.governance.models.bundles import ModelBundle, ModelDecision, Said
from veridic.governance.models.measuring import attempts, trivially_passed
from veridic.governance.models.registry import incumbent_of
from veridic.governance.models.tasks import Task
from veridic.governance.policy import Policy
from veridic.learning.examples import Example, key_of
from veridic.learning.progress import Progress, within
from veridic.models.guarding import Guarded
from veridic.models.specs import Spec, Standing

NO_TIME_OUT = 86_400
"""A model has its own limits on time, and fails by those."""


class Suite(Protocol):
    @property
    def keys(self) -> list[str]: ...

    def trial(
        self, incumbent: Guarded | None, candidate: Guarded | None, policy: Policy, progress: Progress
    ) -> Trial: ...


class Tasks:
    """For the bare model."""

    def __init__(self, tasks: list[Task]) -> None:
        self.tasks = tasks
        self.keys = [key_of(each.prompt + msgspec.json.encode(each.check).decode()) for each in tasks]

    def trial(self, incumbent: Guarded | None, candidate: Guarded | None, policy: Policy, progress: Progress) -> Trial:
        half = bool(incumbent) / (bool(incumbent) + bool(candidate))
        old = attempts(self.tasks, incumbent, within(progress, 0, half))
        new = attempts(self.tasks, candidate, within(progress, half, 1))
        pairs = [Pair(one.example, one, other) for one, other in zip(old, new, strict=True)]
        trivial = trivially_passed(self.tasks, (each.said for each in new))
        return Trial(
            Entrant(), pairs, policy, {}, len(pairs) + policy.least_questions, wrong_is_free=True, trivial=trivial
        )


class Questions:
    """For the model as the emitter, beside the live brain."""

    def __init__(self, examples: Sequence[Example], brain: Brain, view: View, snapshot: Snapshot) -> None:
        self.examples, self.brain, self.view, self.snapshot = examples, brain, view, snapshot
        self.keys = [each.key for each in examples]

    def trial(self, incumbent: Guarded | None, candidate: Guarded | None, policy: Policy, progress: Progress) -> Trial:
        old, new = (contestant(self.brain, self.examples, emitter=each) for each in (incumbent, candidate))
        pairs = contest(old, new, self.examples, self.view, self.snapshot, progress)
        return Trial(Entrant(), pairs, policy, {}, len(pairs) + policy.least_questions)


class ModelGate:
    def __init__(self, suite: Suite, ready: Callable[[Spec], Guarded], policy: Policy, progress: Progress) -> None:
        """`ready` gives a model whose file is still the one that was hashed."""
        self.suite, self.ready, self.progress = suite, ready, progress
        self.policy = replace(policy, time_out_seconds=NO_TIME_OUT)

    def judged(
        self, spec: Spec, trained_on: frozenset[str], name: str, standing: Standing, snapshot: str
    ) -> ModelBundle:
        candidate = self.ready(spec)
        way_out = f"Bring it back, or roll it back: veridic model rollback --suite {name}"
        parent = spec.parent if spec.parent and spec.parent.id != incumbent_of(standing) else None
        share, incumbent = 0.5 if parent else 1, standing.line[-1] if standing.line else None
        trial = self.against(incumbent, candidate, way_out, within(self.progress, 0, share))
        if parent:
            alone = self.against(
                parent, None, "A quantised model is measured beside it.", within(self.progress, share, 1)
            )
            trial = replace(trial, parent_score=alone.scores[0])
        elif spec.parent:  # it is the incumbent, which has just been scored
            trial = replace(trial, parent_score=trial.scores[0])
        entrant = Entrant(spec.id, trained_on, candidate.promotable)
        decision = decide(
            replace(trial, candidate=entrant, best_rates=standing.best_rates), incumbent_of(standing), snapshot
        )
        said = [Said(e.example, e.incumbent.verdict, e.candidate.verdict, e.candidate.said) for e in trial.pairs]
        return ModelBundle(spec, said, ModelDecision(**asdict(decision), model=spec.name, suite=name))

    def against(self, rival: Spec | None, candidate: Guarded | None, way_out: str, progress: Progress) -> Trial:
        """To beat a rival that could not run shows nothing."""
        try:
            if model := self.ready(rival) if rival else None:
                model.health()
            trial = self.suite.trial(model, candidate, self.policy, progress)
            if model and model.failures > self.policy.most_failures * len(trial.pairs):
                raise ModelFailure(model.last_failure)
        except ModelFailure as failure:
            raise BadInput(f"{failure} {way_out}") from None
        return trial


def advice(bundle: ModelBundle) -> Iterator[str]:
    """The commonest failures, where those were the cause."""
    if bundle.decision.rule == "few_failures":
        failures = Counter(each.reply for each in bundle.evaluation if each.candidate == "refused")
        yield from (text for text, _ in failures.most_common(2))
