"""The queue of feedback and proposed wordings, and the refusals most worth teaching. Changes need a writer's turn."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from veridic.certificates.receipts import KIND, Receipt
from veridic.errors import BadInput
from veridic.facts.lessons import Lesson
from veridic.facts.worlds import MAIN
from veridic.learning.examples import Example
from veridic.ledger.log import Entry, Ledger
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.refusing.diagnosis import troubled_spans
from veridic.vm.manifest import Manifest
from veridic.vm.refusals import Reason

FEEDBACK, PROPOSAL, REVIEW = "feedback", "proposal", "review"
RECENT_REPLIES, MOST_ASKED_AGAIN, SHOWN_QUESTIONS = 20_000, 1_000, 3
Status = Literal["waiting", "approved", "dismissed"]


class Reviewed(Struct, frozen=True):
    """The payload of a `review` entry."""

    status: Status
    feedback: list[int]


class Filed(Example, frozen=True):
    """The payload of a `feedback` entry."""

    world: str = MAIN


class Feedback(Struct, frozen=True):
    example: Example
    status: Status
    receipt: int


class Proposal(Struct, frozen=True):
    id: str
    lesson: Lesson
    status: Status
    receipt: int


class Queued(Struct, frozen=True):
    added: int
    repeated: int
    """How many had an id that the queue has seen."""


class Refusals(Struct, frozen=True):
    reason: str
    wording: str
    """What the reader could not use. Empty where no single wording is to blame."""
    count: int
    questions: list[str]


def queued(ledger: Ledger, kind: str) -> Iterator[tuple[Entry, Status]]:
    reviews = (entry.read(Reviewed) for entry in ledger.entries([REVIEW]))
    statuses = {number: each.status for each in reviews for number in each.feedback}
    return ((each, statuses.get(each.number, "waiting")) for each in ledger.entries([kind]) if each.payload)


def queue(ledger: Ledger, world: str) -> list[Feedback]:
    own = (each for each in queued(ledger, FEEDBACK) if each[0].read(Filed).world == world)
    return [Feedback(entry.read(Example), status, entry.number) for entry, status in own]


def proposals(ledger: Ledger, world: str) -> list[Proposal]:
    return [
        Proposal(f"wording-{entry.number}", lesson, status, entry.number)
        for entry, status in queued(ledger, PROPOSAL)
        if (lesson := entry.read(Lesson)).world == world
    ]


def propose(ledger: Ledger, world: str, lessons: Sequence[Lesson]) -> list[Proposal]:
    """Queues wordings, and returns the new ones. A wording that was dismissed does not come back."""
    known = {(each.lesson.wording, each.lesson.meaning) for each in proposals(ledger, world)}
    fresh = [
        msgspec.json.encode(replace(each, world=world)) for each in lessons if (each.wording, each.meaning) not in known
    ]
    receipts = set(ledger.append(PROPOSAL, fresh))
    return [each for each in proposals(ledger, world) if each.receipt in receipts]


def submit(ledger: Ledger, world: str, examples: Sequence[Example]) -> Queued:
    """Queues feedback. An example whose id the queue has seen is left out."""
    known, fresh = {each.example.id for each in queue(ledger, world)}, dict[str, Example]()
    for example in examples:
        own = example.id or example.fingerprint
        if own not in known:
            fresh.setdefault(own, replace(example, id=own, source="feedback", over=""))
    ledger.append(FEEDBACK, [msgspec.json.encode(Filed(**asdict(each), world=world)) for each in fresh.values()])
    return Queued(len(fresh), len(examples) - len(fresh))


def settle(ledger: Ledger, world: str, ids: Collection[str], status: Status) -> int:
    known = {each.example.id: each.receipt for each in queue(ledger, world)}
    known |= {each.id: each.receipt for each in proposals(ledger, world)}
    if unknown := [each for each in ids if each not in known]:
        raise BadInput(f"No feedback or wording has the id '{unknown[0]}'. `veridic review` lists them.")
    return ledger.append(REVIEW, [msgspec.json.encode(Reviewed(status, sorted({known[each] for each in ids})))])[0]


def refusals(ledger: Ledger, interpreter: Interpreter) -> list[Refusals]:
    """Recent questions that are still refused, grouped by cause. The commonest wordings to teach come first."""
    groups: dict[tuple[str, str], Counter[str]] = {}
    asked = refused_questions(ledger, interpreter.pipeline.view.world)
    for question, times in Counter(asked).most_common(MOST_ASKED_AGAIN):
        if reason := interpreter.ask(question, Manifest(), suggesting=False).reason:
            marked = interpreter.pipeline.reader.marker.mark(question)
            spans = troubled_spans(marked)
            for wording in {marked.words(*span).casefold() for span in spans} or {""}:
                groups.setdefault((reason.value, wording), Counter())[question] = times
    found = (Refusals(*key, own.total(), list(own)[:SHOWN_QUESTIONS]) for key, own in groups.items())
    return sorted(found, key=lambda each: (not each.wording, -each.count, each.wording, each.reason))


def refused_questions(ledger: Ledger, world: str) -> Iterator[str]:
    entries = ledger.entries([KIND], newest_first=True, limit=RECENT_REPLIES)
    receipts = (entry.read(Receipt) for entry in entries if entry.payload)
    own = (each for each in receipts if each.view.world == world)
    return (each.question for each in own if each.reason not in (None, Reason.NOT_A_QUESTION) and each.question)
