"""What `log` and `check` report."""

from msgspec import Struct

from veridic.api import users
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
from veridic.sources import findings, specs

SUMMED = (ERASE, shelves.KIND, shelves.MODELS, users.KIND, vault.KIND, specs.KIND, *findings.KINDS)
"""Their payloads have a summary."""
CHANGES = (*KINDS, *SUMMED, FEEDBACK, REVIEW, PROPOSAL)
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
    return LogEntry(entry.number, entry.kind.partition(":")[0], entry.time, *summed_up(entry, step))


def summed_up(entry: Entry, step: Step | None) -> tuple[str, str | None]:
    """The entry in one line, and its snapshot if it has one."""
    if entry.unopened:
        return ENCRYPTED, None
    if entry.payload is None:
        return (step.summary, step.snapshot) if step else (BLOT, None)
    if entry.kind in KINDS:
        record = entry.read(Record)
        return record.summary, record.snapshot
    if entry.kind == KIND:
        receipt = entry.read(Receipt)
        return reply_summary(receipt), receipt.snapshot
    return other_summary(entry), None


def reply_summary(receipt: Receipt) -> str:
    """A bare line of a conversation is its own answer, and is given once."""
    asked = receipt.question or receipt.reading or "a program"
    outcome = ", ".join(receipt.first_answers) or f"refused: {receipt.reason}"
    return outcome if asked == outcome else f"{asked} -> {outcome}"


def other_summary(entry: Entry) -> str:
    if entry.kind in SUMMED:
        return entry.read(Summed).summary
    if entry.kind == FEEDBACK:
        example = entry.read(Example)
        return f"feedback {example.id}: {example.question}"
    if entry.kind.startswith(SERIES):
        turn = entry.read(Kept)
        return f"{turn.handler}: {turn.said}"
    if entry.kind == PROPOSAL:
        lesson = entry.read(Lesson)
        return f"proposed by {lesson.source}: '{lesson.wording}' means {lesson.meaning}"
    if entry.kind == REVIEW:
        reviewed = entry.read(Reviewed)
        return f"{reviewed.status}: what was queued with receipt {', '.join(map(str, reviewed.feedback))}"
    return "the store was made"
