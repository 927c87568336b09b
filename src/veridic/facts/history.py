"""Changes to the facts, and the snapshots that they lead to. The ledger's entries are the only record of both."""

from collections.abc import Sequence
from hashlib import sha256

import msgspec
import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from veridic.errors import BadInput, Damaged
from veridic.facts import dates
from veridic.facts.layouts import Spot, Tie
from veridic.facts.lessons import Lesson
from veridic.facts.segments import Shape
from veridic.facts.worlds import MAIN
from veridic.ledger.log import Entry

EMPTY = sha256(b"veridic snapshot 1").hexdigest()
RESTATEMENT = "restate"
TEACHING = "teach"
KINDS = ("add", "retire", "compact", TEACHING, RESTATEMENT)
OWN_FILE, FETCHED = 100, 50
"""The trust of facts from the user's own files, and of those that were admitted from a source."""


class Batch(Struct, frozen=True, omit_defaults=True):
    """The facts that one version of one source brought."""

    number: int
    source: str
    """The name that citations give. Only fetched batches share one."""
    content: str
    """The digest of the facts as they were first stored."""
    facts: int
    lineage: int
    """The number of the first batch that this source has had since it was last retired."""
    trust: int
    world: str = MAIN


class Origin(Struct, frozen=True, omit_defaults=True):
    """Where a batch was read from. It tells a changed file from a new one, and is no part of a snapshot."""

    locations: tuple[str, ...]
    digest: str
    erased: bool = False
    """The file says something that was erased."""


class Retirement(Struct, frozen=True):
    """Triples that no longer hold, even if a later version of their source goes on saying them."""

    lineage: int
    shape: Shape
    subjects: list[int]
    objects: list[int]


class Struck(Struct, frozen=True):
    """Cells that no longer hold or, with no column, whole things. `add` finds them again in a source's next version."""

    spot: Spot
    rows: list[int]


class Change(Struct, frozen=True, omit_defaults=True):
    added: tuple[Batch, ...] = ()
    ended: tuple[int, ...] = ()
    retired: tuple[Retirement, ...] = ()
    struck: tuple[Struck, ...] = ()
    ties: tuple[Tie, ...] | None = None
    """All that hold from now on, where they have changed."""
    erased: bool = False
    taught: tuple[Lesson, ...] = ()
    untaught: tuple[int, ...] = ()
    shelved: tuple[int, ...] = ()
    """Episodes that are no longer recalled, and still count as confirmed."""
    lost_lessons: int = 0
    """How many more it taught, which were erased."""
    fetched: bool = False
    """A search made it, and no order of the user's."""


class Step(Struct, frozen=True):
    """A change, and the snapshot that it led to."""

    receipt: int
    time: str
    summary: str
    snapshot: str
    change: Change
    origins: dict[int, Origin]


class Record(Struct, frozen=True, omit_defaults=True):
    """The payload of an entry of one of the `KINDS`."""

    summary: str
    snapshot: str
    segments: tuple[str, ...]
    change: Change | None = None
    origins: dict[int, Origin] = {}
    restated: tuple[Step, ...] = ()
    """After an erasure, these take the place of all earlier changes. Their hashes no longer follow from them."""


class Snapshot(Struct, frozen=True):
    hash: str = EMPTY
    batches: dict[int, Batch] = {}
    """The live ones, by number."""
    retired: tuple[Retirement, ...] = ()
    struck: tuple[Struck, ...] = ()
    ties: tuple[Tie, ...] = ()
    lessons: dict[int, Lesson] = {}
    shelved: frozenset[int] = frozenset()

    def following(self, change: Change) -> str:
        return sha256(self.hash.encode() + msgspec.json.encode(change)).hexdigest()

    @property
    def worlds(self) -> list[str]:
        """Those that have facts, oldest first."""
        return list(dict.fromkeys(batch.world for batch in self.batches.values()))

    def within(self, world: str, trust: int = OWN_FILE) -> "Snapshot":
        """What one world has that is trusted at least so much."""
        return replace(
            self,
            batches={n: each for n, each in self.batches.items() if each.world == world and each.trust >= trust},
            lessons={n: each for n, each in self.lessons.items() if each.world == world},
        )


class History:
    """What the ledger has said about the facts so far."""

    def __init__(self) -> None:
        self.receipt = self.last_erasure = 0
        self.segments: tuple[str, ...] = ()
        self.start_over()

    def start_over(self) -> None:
        self.latest = Snapshot()
        self.steps: list[Step] = []
        self.batches: dict[int, Batch] = {}
        """Live or not."""
        self.origins: dict[int, Origin] = {}
        self.added_at: dict[int, str] = {}

    @property
    def next_batch(self) -> int:
        return len(self.origins) + 1

    @property
    def next_lesson(self) -> int:
        """The number of an erased one is not given again."""
        return sum(len(step.change.taught) + step.change.lost_lessons for step in self.steps) + 1

    def read(self, entries: list[Entry]) -> None:
        for entry in entries:
            try:
                self.apply(msgspec.json.decode(entry.payload or b"", type=Record), entry.number, entry.time)
            except ValueError as error:
                message = f"Ledger entry {entry.number} is damaged or follows a missing one ({error})."
                raise Damaged(f"{message} Run `veridic check`.") from None
            self.receipt = entry.number

    def apply(self, record: Record, receipt: int, time: str) -> None:
        if record.restated:
            self.start_over()
            self.take(record.restated)
            self.last_erasure = receipt
        if record.snapshot != (self.latest.following(record.change) if record.change else self.latest.hash):
            raise ValueError("its snapshot does not follow from the one before")
        if record.change:
            self.take([Step(receipt, time, record.summary, record.snapshot, record.change, record.origins)])
        self.segments = record.segments

    def take(self, steps: Sequence[Step]) -> None:
        self.latest = after(self.latest, steps)
        self.steps += steps
        for step in steps:
            self.batches |= {batch.number: batch for batch in step.change.added}
            self.origins |= step.origins
            self.added_at |= dict.fromkeys(step.origins, step.time)

    def as_of(self, moment: str) -> Snapshot:
        """The snapshot with this hash (or its start), or the last one made by the end of this date."""
        moment = moment.strip()
        hashes = [EMPTY, *(step.snapshot for step in self.steps)]
        named = [count for count, digest in enumerate(hashes) if len(moment) >= 6 and digest.startswith(moment)]
        count = named[0] if len(named) == 1 else self.made_by(moment)
        return after(Snapshot(), self.steps[:count])

    def end_of(self, snapshot: str) -> int | None:
        """The receipt of the change that followed it. None for the latest."""
        hashes = (EMPTY, *(step.snapshot for step in self.steps))
        return next(
            (step.receipt for before, step in zip(hashes, self.steps, strict=False) if before == snapshot), None
        )

    def made_by(self, date: str) -> int:
        code = dates.parse(date)
        if code is None:
            raise BadInput(f"'{date}' is neither a snapshot in `veridic log` nor a date like 2026-03-31.")
        end = dates.ends(np.array([code]))[0]
        count = sum((dates.parse(step.time) or 0) >> 3 < end for step in self.steps)
        if not count:
            raise BadInput(f"The store held no facts yet on {date} (UTC). `veridic log` shows when they came.")
        return int(count)


def after(snapshot: Snapshot, steps: Sequence[Step]) -> Snapshot:
    batches, retired, struck, ties = (
        dict(snapshot.batches),
        list(snapshot.retired),
        list(snapshot.struck),
        snapshot.ties,
    )
    lessons, shelved = dict(snapshot.lessons), snapshot.shelved
    for change in (step.change for step in steps):
        lessons.update((lesson.number, lesson) for lesson in change.taught)
        for number in change.untaught:
            lessons.pop(number, None)  # it may have been erased
        shelved = shelved.union(change.shelved)
        for number in change.ended:
            del batches[number]
        batches.update((batch.number, batch) for batch in change.added)
        retired += change.retired
        struck += change.struck
        ties = ties if change.ties is None else change.ties
    live = tuple(each for each in struck if each.spot.batch in batches)
    return Snapshot(
        steps[-1].snapshot if steps else snapshot.hash, batches, tuple(retired), live, ties, lessons, shelved
    )
