"""What `log` and `check` report."""

from msgspec import Struct

from veridic.api import users
from veridic.brains.payloads import payload_of
from veridic.certificates.receipts import KIND, Receipt
from veridic.conversation.turns import SERIES, Kept
from veridic.facts import shelves
from veridic.facts.history import KINDS, Record, Step
from veridic.facts.lessons import Lesson
from veridic.facts.mentions import BLOT
from veridic.governance.review import FEEDBACK, PROPOSAL, REVIEW, Reviewed
from veridic.learning.examples import Example
from veridic.ledger import vault
from veridic.ledger.log import Entry
from veridic.ledger.tables import ERASE

CHANGES = (*KINDS, ERASE, shelves.KIND, shelves.MODELS, FEEDBACK, REVIEW, PROPOSAL, users.KIND, vault.KIND)
ENCRYPTED = "[encrypted]"


class LogEntry(Struct, frozen=True):
    receipt: int
    kind: str
    time: str
    summary: str
    snapshot: str | None = None


class Summed(Struct):
    summary: str


class Checked(Struct, frozen=True):
    ok: bool
    problems: list[str]
    unopened: int = 0
    """How many encrypted payloads it had no passphrase for."""


def log_entry(entry: Entry, step: Step | None) -> LogEntry:
    """`step` is the change that the entry made, as it reads now."""
    summary, snapshot = "the store was made", None
    if entry.unopened:
        summary = ENCRYPTED
    elif entry.payload is None:
        summary, snapshot = (step.summary, step.snapshot) if step else (BLOT, None)
    elif entry.kind in KINDS:
        record = payload_of(entry, Record)
        summary, snapshot = record.summary, record.snapshot
    elif entry.kind in (ERASE, shelves.KIND, shelves.MODELS, users.KIND, vault.KIND):
        summary = payload_of(entry, Summed).summary
    elif entry.kind == FEEDBACK:
        example = payload_of(entry, Example)
        summary = f"feedback {example.id}: {example.question}"
    elif entry.kind.startswith(SERIES):
        turn = payload_of(entry, Kept)
        summary = f"{turn.handler}: {turn.said}"
    elif entry.kind == PROPOSAL:
        lesson = payload_of(entry, Lesson)
        summary = f"proposed by {lesson.source}: '{lesson.wording}' means {lesson.meaning}"
    elif entry.kind == REVIEW:
        reviewed = payload_of(entry, Reviewed)
        summary = f"{reviewed.status}: what was queued with receipt {', '.join(map(str, reviewed.feedback))}"
    elif entry.kind == KIND:
        receipt = payload_of(entry, Receipt)
        outcome = ", ".join(receipt.first_answers) or f"refused: {receipt.reason}"
        summary, snapshot = f"{receipt.question or receipt.reading or 'a program'} -> {outcome}", receipt.snapshot
    return LogEntry(entry.number, entry.kind.partition(":")[0], entry.time, summary, snapshot)
