"""What the host grants to one request. A program can do nothing else, and cannot grant itself anything."""

from msgspec import Struct

from veridic.facts.view import Scope
from veridic.vm.refusals import Reason, Refused
from veridic.vm.syntax import METHODS, PRECEDENCE, SOURCES

OPERATIONS = frozenset({"hop", "back", "ask", *SOURCES, *METHODS, *PRECEDENCE})
STEPS = 200


class Manifest(Struct, frozen=True):
    """Each grant is a set of names. The owner of a store gives None, for all that there are."""

    relations: frozenset[str] | None = None
    sources: frozenset[str] | None = None
    operations: frozenset[str] | None = None
    steps: int = STEPS
    """How many nodes the program may have, up to `STEPS`. It has no loops, so each is run once."""
    rows: int | None = None
    """How many rows its steps may make in all. By default, two million and ten for each fact in view."""
    user: str | None = None
    """Whose request it is. What they taught holds for it, and its receipt is theirs."""
    added_by: str | None = None
    """Hides the sources that users added, but for those with this `@ID/` and any that `sources` names."""
    world: str | None = None
    """With none, the one that the store was opened in, or else the one that covers the question."""
    fetch: bool = True
    """Whether sources may be asked, and their facts spoken. Never where any of the world's own facts is hidden."""
    fetched: bool = False
    """The host sets this where it walks again with the facts from sources in view."""

    @property
    def scope(self) -> Scope:
        relations, sources = (None if names is None else frozenset(names) for names in (self.relations, self.sources))
        return Scope(relations, sources, self.added_by, self.world, self.fetched)

    def row_budget(self, facts: int) -> int:
        return 2_000_000 + 10 * facts if self.rows is None else self.rows


class Budget:
    def __init__(self, rows: int) -> None:
        self.rows, self.spent = rows, 0

    def charge(self, rows: int) -> None:
        self.spent += rows
        if self.spent > self.rows:
            raise Refused(Reason.OVER_BUDGET, f"This would take more than the {self.rows:,} rows that a request may.")
