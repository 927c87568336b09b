"""The registry: the ledger's entries about brains, and the bundles that they name. Changes need a writer's turn."""

from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from veridic.brains.brain import Brain
from veridic.brains.loading import Loader
from veridic.errors import BadInput, StoreUnavailable
from veridic.facts.shelves import BUILT_IN, KIND, Shelf, brain_key, shelf_of
from veridic.facts.store import Store
from veridic.facts.worlds import MAIN
from veridic.governance.archives import Archive
from veridic.governance.bundles import Bundle, sealed, unsealed
from veridic.governance.gate import Decision, held_back
from veridic.governance.policy import Policy
from veridic.learning.examples import Example

SHORTEST_ID = 4
Action = Literal["promote", "archive_only", "reject", "import", "rollback", "erase"]


class Event(Shelf, frozen=True, kw_only=True):
    """An entry about a brain, with the registry as it stands afterwards."""

    action: Action
    brain: str
    summary: str
    decision: Decision | None = None
    policy: Policy | None = None
    world: str = MAIN


class Listed(Struct, frozen=True):
    id: str
    live: bool
    status: str
    """The gate's last decision on it, or `import` before it has had one."""
    receipt: int | None = None
    time: str | None = None


def is_id(given: str, whole: str) -> bool:
    """The first few characters of an id stand for it."""
    return len(given) >= SHORTEST_ID and whole.startswith(given)


def locked(best: dict[str, float], promotion: Decision, policy: Policy) -> dict[str, float]:
    """The best right-rates, with those of one more promotion."""
    guarded = (row for row in promotion.capabilities if row.candidate.questions >= policy.guarded_from)
    return best | {row.kind: max(best.get(row.kind, 0), row.candidate.rate) for row in guarded}


class Registry:
    """That of one world."""

    def __init__(self, store: Store, world: str) -> None:
        if not (store.ledger and store.bundles):
            raise StoreUnavailable("No store is kept, so there are no brains. Open one with a path.")
        self.ledger, self.blobs, self.loader = store.ledger, store.bundles, Loader(store)
        self.world = world

    @property
    def shelf(self) -> Shelf:
        return shelf_of(self.ledger).within(self.world)

    def brain(self, brain: str) -> Brain:
        return self.loader.kept(brain_key(self.world, brain))

    def live(self) -> Brain:
        return self.brain(self.shelf.live)

    def sealed(self, brain: str) -> bytes:
        return self.loader.bundle(brain_key(self.world, brain))

    def events(self) -> Iterator[tuple[int, str, Event]]:
        for entry in self.ledger.entries([KIND]):
            if (event := entry.read(Event)).world == self.world:
                yield entry.number, entry.time, event

    def listed(self) -> list[Listed]:
        shelf = self.shelf
        found = {BUILT_IN: Listed(BUILT_IN, shelf.live == BUILT_IN, BUILT_IN)}
        for receipt, time, event in self.events():
            settled = event.brain in found and found[event.brain].status == "promote"
            if event.brain in shelf.bundles and event.action not in ("rollback", "erase") and not settled:
                found[event.brain] = Listed(event.brain, event.brain == shelf.live, event.action, receipt, time)
        return list(found.values())

    def named(self, given: str) -> str:
        """The whole id of the one brain whose id starts so."""
        ids = [BUILT_IN, *self.shelf.bundles]
        found = [each for each in ids if is_id(given, each)]
        if len(found) != 1:
            raise BadInput(f"'{given}' is not the id of exactly one brain. `veridic brain list` lists them.")
        return found[0]

    def bundle(self, brain: str) -> Bundle:
        if brain == BUILT_IN:
            raise BadInput("The built-in brain has learnt nothing, and has no bundle. `veridic improve` makes one.")
        return unsealed(Archive(BytesIO(self.sealed(brain))), self.ledger.public_key)

    def best_rates(self) -> dict[str, float]:
        """Each capability's best right-rate over all promotions. The floors rest on these, even after a rollback."""
        best: dict[str, float] = {}
        for _, _, event in self.events():
            if event.action == "promote" and event.decision and event.policy:
                best = locked(best, event.decision, event.policy)
        return best

    def was_live(self) -> list[str]:
        """The live brain last, and before each the one that it took over from. A rollback undoes what came after."""
        line = [BUILT_IN]
        for _, _, event in self.events():
            live = event.live_in(self.world)
            line = line[: line.index(live) + 1] if live in line else [*line, live]
        return [each for each in line if each == BUILT_IN or each in self.shelf.bundles]

    def record(self, event: Event, bundle: Bundle | None = None) -> int:
        kept = {brain_key(self.world, bundle.brain.id): self.blobs.put([sealed(bundle, self.ledger)])} if bundle else {}
        return self.ledger.append(KIND, [msgspec.json.encode(replace(event, bundles=event.bundles | kept))])[0]

    def event(self, action: Action, brain: str, summary: str, live: str | None = None) -> Event:
        shelf, live = shelf_of(self.ledger), live or self.shelf.live
        is_main = self.world == MAIN
        return Event(
            live=live if is_main else shelf.live,
            others=shelf.others | ({} if is_main else {self.world: live}),
            bundles=shelf.bundles,
            action=action,
            brain=brain,
            summary=f"{summary}; live: {live[:12]}" + f" in {self.world}" * (not is_main),
            world=self.world,
        )

    def decided(self, bundle: Bundle, policy: Policy) -> Decision:
        """A promotion holds only against the brain that is still live. A rejected brain is not kept."""
        decision, brain = bundle.decision, bundle.brain.id
        if decision.decision == "promote" and (live := self.shelf.live) != decision.incumbent:
            reason = f"Brain {live[:12]} went live during this round. Run it again, against that."
            decision = held_back(decision, "same_incumbent", reason)
        promoted = decision.decision == "promote"
        event = self.event(
            decision.decision, brain, f"{decision.decision} {brain[:12]} ({decision.rule})", brain if promoted else None
        )
        settled = any(each.id == brain and each.status == "promote" for each in self.listed())
        keeps = promoted or (decision.decision == "archive_only" and not settled)
        kept = replace(bundle, decision=decision) if keeps else None
        return replace(decision, receipt=self.record(replace(event, decision=decision, policy=policy), kept))

    def take_in(self, bundle: Bundle, signer: str) -> None:
        """Keeps an imported bundle, sealed again with this store's key."""
        if (brain := bundle.brain.id) not in self.shelf.bundles:
            self.record(self.event("import", brain, f"import {brain[:12]}, signed by {signer}"), bundle)

    def roll_back(self, given: str | None) -> None:
        """Only to a brain that the gate has passed here."""
        line = self.was_live()
        if given is None and len(line) < 2:
            raise BadInput("The built-in brain is live, so there is nothing to roll back.")
        brain = line[-2] if given is None else self.named(given)
        if not any(each.id == brain and each.status in (BUILT_IN, "promote") for each in self.listed()):
            raise BadInput(f"Brain {brain[:12]} was never promoted here. `veridic brain gate {brain[:12]}` tries it.")
        self.brain(brain)  # a damaged one must not go live
        if brain != line[-1]:
            self.record(self.event("rollback", brain, f"rollback from {line[-1][:12]}", brain))

    def forget(self, is_erased: Callable[[Example], bool], names_it: Callable[[Brain], bool]) -> None:
        """Bundles are sealed again without the erased records. A brain that itself names the erased is withdrawn."""
        for brain in self.shelf.bundles:
            old = self.bundle(brain)
            new = replace(
                old,
                training=[each for each in old.training if not is_erased(each)],
                evaluation=[each for each in old.evaluation if not is_erased(each.example)],
            )
            if names_it(old.brain):
                live, key = [each for each in self.was_live() if each != brain][-1], brain_key(self.world, brain)
                event = self.event("erase", brain, f"{brain[:12]} withdrawn by an erasure", live)
                self.record(replace(event, bundles={k: v for k, v in event.bundles.items() if k != key}))
            elif new != old:
                self.record(self.event("erase", brain, f"records erased from the bundle of {brain[:12]}"), new)
