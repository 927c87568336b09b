"""The ledger's entries about models, and the bundles that they name. Changes need a writer's turn."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

import msgspec
from msgspec.structs import replace

from veridic.errors import BadInput, StoreUnavailable
from veridic.facts.mentions import Mentions
from veridic.facts.shelves import MODELS
from veridic.facts.store import Store
from veridic.governance.archives import BLOCK
from veridic.governance.gate import held_back
from veridic.governance.models.bundles import ModelBundle, ModelDecision, sealed, unsealed
from veridic.governance.models.tasks import records_in
from veridic.governance.policy import Policy
from veridic.governance.registry import is_id, locked
from veridic.learning.examples import Example
from veridic.models.specs import Roster, Spec, Standing, roster_of

NONE = "none"
"""The incumbent of a suite on which no model has been promoted."""
SAMPLE = 32


def incumbent_of(standing: Standing) -> str:
    return standing.line[-1].id if standing.line else NONE


def label(spec: Spec | None) -> str:
    return f"{spec.name}@{spec.id[:12]}" if spec else NONE


class ModelRegistry:
    """In the roster's `bundles`, the key of a bundle is `ID suite`, and that of a model's file is `ID`."""

    def __init__(self, store: Store) -> None:
        if not (store.ledger and store.bundles):
            raise StoreUnavailable("No store is kept, so there are no models. Open one with a path.")
        self.ledger, self.blobs = store.ledger, store.bundles

    @property
    def roster(self) -> Roster:
        return roster_of(self.ledger)

    def record(self, roster: Roster, summary: str, **details: object) -> int:
        event = msgspec.structs.asdict(roster) | {"summary": summary} | details
        return self.ledger.append(MODELS, [msgspec.json.encode(event)])[0]

    def add(self, spec: Spec) -> int:
        """A baseline does not inherit the seats that go with the name."""
        roster = self.roster
        seats = {seat: name for seat, name in roster.seats.items() if spec.promotable or name != spec.name}
        return self.record(
            replace(roster, models=roster.models | {spec.name: spec}, seats=seats), f"added {label(spec)}"
        )

    def remove(self, spec: Spec) -> int:
        """With all that was archived under its name. Whatever was promoted stays, so that it can be rolled back to."""
        roster = self.roster
        models = {name: each for name, each in roster.models.items() if name != spec.name}
        wanted = {each.id for each in models.values()}.union(*(each.promoted for each in roster.suites.values()))
        gone = {spec.id, *(each.spec.id for _, each in self.bundles() if each.spec.name == spec.name)} - wanted
        bundles = {key: each for key, each in roster.bundles.items() if key.partition(" ")[0] not in gone}
        seats = {seat: name for seat, name in roster.seats.items() if name != spec.name}
        return self.record(replace(roster, models=models, seats=seats, bundles=bundles), f"removed {label(spec)}")

    def standing(self, name: str, keys: Collection[str]) -> tuple[str, Standing]:
        """A suite is its tasks: under any name, it is the known one of which it has more than half."""
        suites, own = self.roster.suites, {key[:12] for key in keys}
        shares = {known: len(own.intersection(each.sample)) / len(each.sample) for known, each in suites.items()}
        sample = sorted(own)[:SAMPLE]
        if (best := max(shares, key=lambda known: (shares[known], known == name), default="")) and shares[best] > 0.5:
            return best, replace(suites[best], sample=sample)
        names = [name, *(f"{name}-{at}" for at in range(2, len(suites) + 2))]
        return next(each for each in names if each not in suites), Standing(sample)

    def decided(self, bundle: ModelBundle, keys: Collection[str], file: Path | None, policy: Policy) -> ModelDecision:
        """A promotion holds only against the model that is still the incumbent. A rejected one has no bundle."""
        spec, roster = bundle.spec, self.roster
        suite, standing = self.standing(bundle.decision.suite, keys)
        decision = replace(bundle.decision, suite=suite)
        if decision.decision == "promote" and incumbent_of(standing) != decision.incumbent:
            reason = "The suite's incumbent changed meanwhile. Run the gate again, against that."
            decision = held_back(decision, "same_incumbent", reason)
        if decision.decision == "promote" or (decision.decision == "archive_only" and spec.id not in standing.promoted):
            roster = replace(roster, bundles=roster.bundles | self.kept(replace(bundle, decision=decision), file))
        if decision.decision == "promote":
            standing = replace(
                standing,
                line=[*standing.line, spec],
                promoted=standing.promoted | {spec.id: spec},
                best_rates=locked(standing.best_rates, decision, policy),
            )
            roster = replace(roster, suites=roster.suites | {suite: standing})
        summary = f"{decision.decision} {label(spec)} on {suite} ({decision.rule})"
        return replace(decision, receipt=self.record(roster, summary, decision=decision, policy=policy))

    def kept(self, bundle: ModelBundle, file: Path | None) -> dict[str, str]:
        spec, wanted = bundle.spec, bundle.spec.core.file
        kept = {f"{spec.id} {bundle.decision.suite}": self.blobs.put([sealed(bundle, self.ledger)])}
        if file and wanted:
            with file.open("rb") as content:
                kept[spec.id] = self.blobs.put(iter(partial(content.read, BLOCK), b""))
            if kept[spec.id] != wanted.sha256:
                raise BadInput(f"{file} changed while it was at the gate. Nothing was kept: add the model again.")
        return kept

    def roll_back(self, suite: str, given: str | None) -> Spec | None:
        """Only to a model that the gate has passed on this suite. Returns the one that is then its incumbent."""
        roster = self.roster
        line, promoted = roster.suites[suite].line, roster.suites[suite].promoted.values()
        if given is None and not line:
            raise BadInput(f"The suite {suite} has no incumbent, so there is nothing to roll back.")
        back = line[:-1]
        if given:
            found = [each for each in promoted if each.name == given or is_id(given, each.id)]
            if not found:
                raise BadInput(f"'{given}' was never promoted on {suite}. `veridic model gate` tries it.")
            back = line[: line.index(found[-1]) + 1] if found[-1] in line else [*line, found[-1]]
        old, new = (each[-1] if each else None for each in (line, back))
        if back != line:
            suites = roster.suites | {suite: replace(roster.suites[suite], line=back)}
            self.record(replace(roster, suites=suites), f"rollback on {suite} from {label(old)} to {label(new)}")
        return new

    def bundles(self) -> Iterator[tuple[str, ModelBundle]]:
        return ((key, unsealed(self.blobs.read(each))) for key, each in self.roster.bundles.items() if " " in key)

    def file_of(self, spec: Spec) -> Path | None:
        digest = self.roster.bundles.get(spec.id)
        return self.blobs.file(digest) if digest else None

    def forget(self, is_erased: Callable[[Example], bool], mentions: Mentions) -> None:
        """Bundles are sealed again without the erased records. A file of exemplars that names the erased goes."""
        roster = self.roster
        kept = dict(roster.bundles)
        for key, old in self.bundles():
            left = [each for each in old.evaluation if not (is_erased(each.example) or mentions.are_in(each.reply))]
            if left != old.evaluation:
                kept[key] = self.blobs.put([sealed(replace(old, evaluation=left), self.ledger)])
            file = self.file_of(old.spec) if old.spec.core.kind == "exemplars" else None
            if file and mentions.are_in(*(str(record) for _, record in records_in(file))):
                kept.pop(old.spec.id, None)
        if kept != roster.bundles:
            self.record(replace(roster, bundles=kept), "records erased from the bundles of models")
