"""What waits for a person, from Python: `Veridic.review`."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from msgspec.structs import replace

from veridic.api.access import Access, ledger_of
from veridic.api.governing import Examples, examples_in, registry_of
from veridic.api.picking import one_world
from veridic.api.teaching import School
from veridic.facts.lessons import Trust
from veridic.facts.view import Scope
from veridic.governance import review
from veridic.governance.review import Feedback, Proposal, Queued, Refusals, Status
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.pipeline import Pipeline


class Review:
    """Outside feedback reaches training only once it is approved. A wording that is approved holds at once."""

    def __init__(self, turn: Access, school: Callable[[], AbstractContextManager[School]]) -> None:
        self._turn, self._school = turn, school

    def add(self, feedback: Examples, *, world: str | None = None) -> Queued:
        examples = examples_in(feedback)
        with self._turn() as store, store.writing():
            return review.submit(ledger_of(store), one_world(store, scope=Scope(world=world)), examples)

    def queue(self) -> list[Feedback]:
        with self._turn() as store:
            return review.queue(ledger_of(store), one_world(store))

    def wordings(self) -> list[Proposal]:
        """Those that models have proposed."""
        with self._turn() as store:
            return review.proposals(ledger_of(store), one_world(store))

    def approve(self, *ids: str) -> int:
        """Returns the receipt."""
        return self._settle(ids, "approved")

    def dismiss(self, *ids: str) -> int:
        """That takes back an approval too. Returns the receipt."""
        return self._settle(ids, "dismissed")

    def refusals(self) -> list[Refusals]:
        with self._turn() as store:
            registry = registry_of(store)
            view = store.view(scope=Scope(world=registry.world))
            return review.refusals(registry.ledger, Interpreter(Pipeline(view, registry.live())))

    def _settle(self, ids: tuple[str, ...], status: Status) -> int:
        with self._school() as school, (ledger := ledger_of(school.store)).database.transaction():
            receipt = review.settle(ledger, school.world, ids, status)
            proposed = review.proposals(ledger, school.world)
            lessons = [replace(each.lesson, trust=Trust.ALIAS) for each in proposed if each.id in ids]
            if status == "approved" and lessons:
                school.learn(lessons, "proposed wordings approved")
            elif live := [at for at, each in school.live.items() if replace(each, number=0) in lessons]:
                school.retire(live)
            return receipt
