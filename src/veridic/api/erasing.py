"""An order to erase: what would go, and then, once that is confirmed, its going."""

import shutil
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from veridic.api.uploads import tying
from veridic.certificates.affected import affected
from veridic.certificates.receipts import KIND
from veridic.conversation.turns import erased_with
from veridic.errors import BadInput
from veridic.facts import erasing
from veridic.facts.store import Store
from veridic.facts.tracing import Trace
from veridic.governance.forgetting import Forgetting
from veridic.sources.findings import naming
from veridic.sources.specs import INDEXES

LISTED = 100


class Erased(Struct, frozen=True):
    what: str
    facts: dict[str, int] = {}
    """How many each source loses, over all its versions."""
    replies: list[int] = []
    """The receipts that lose their text."""
    lessons: list[int] = []
    """The taught entries that name it, and go too."""
    renamed: dict[str, str] = {}
    remaining: list[str] = []
    """The first of the texts that have its name in them, but belong to other things, and stay."""
    feedback: list[int] = []
    """The receipts of the feedback that goes too."""
    brains: list[str] = []
    """Those that name it, and are withdrawn."""
    done: bool = False
    receipt: int | None = None
    wordings: list[str] = []
    """Those of the `lessons`."""


Confirm = Callable[[Erased], bool]


def erase(store: Store, thing: str | None, source: str | None, receipt: int | None, confirm: Confirm) -> Erased:
    if [thing, source, receipt].count(None) != 2:
        raise BadInput("Say what to erase: one thing, one source or one receipt.")
    with store.writing():
        if receipt is not None:
            return erase_receipt(store, receipt, confirm)
        if source is not None:
            return carry_out(store, erasing.of_source(store, source, tying(store)), "a source", source, confirm)
        trace = Trace(store.segments(), store.history, str(thing).encode(errors="replace").decode())
        what = trace.name if trace.name == trace.key else f"{trace.name} ({trace.key})"
        return carry_out(store, erasing.of_thing(store, trace, tying(store)), "a thing", what, confirm)


def carry_out(store: Store, erasure: erasing.Erasure, kind: str, what: str, confirm: Confirm) -> Erased:
    ledger, outcome = store.ledger, erasure.trial()
    seen = ledger.size if ledger else 0
    replies = set(affected(ledger, erasure.mentions, outcome) if ledger else ())
    lessons = [each.number for each in erasure.lessons]
    plan = Erased(what, dict(erasure.facts), sorted(replies), lessons, erasure.renamed, erasure.remaining()[:LISTED])
    forgetting = Forgetting(store, outcome, erasure.mentions) if ledger else None
    plan = replace(plan, feedback=forgetting.feedback(), brains=forgetting.brains()) if forgetting else plan
    plan = replace(plan, wordings=[each.wording for each in erasure.lessons])
    if not confirm(plan):
        return plan
    if not (ledger and forgetting):
        erasure.commit(store)
        return replace(plan, done=True)
    with store.erasing():
        replies.update(affected(ledger, erasure.mentions, outcome, seen + 1))  # replies do not wait for a writer
        forgetting.carry_out()
        turns = erased_with(ledger, replies, erasure.mentions)
        findings = naming(ledger, erasure.mentions)
        shutil.rmtree(ledger.folder / INDEXES, ignore_errors=True)  # each is made again from its files
        receipt = ledger.erase([*replies, *turns, *findings, *plan.feedback, *erasure.entries()], f"{kind} was erased")
        erasure.commit(store)
    return replace(plan, replies=sorted(replies), done=True, receipt=receipt)


def erase_receipt(store: Store, number: int, confirm: Confirm) -> Erased:
    if not store.ledger:
        raise BadInput("No store is kept, so there are no receipts.")
    entry = store.ledger.entry(number)
    if entry.kind != KIND:
        raise BadInput(f"Receipt {number} is for '{entry.kind}'. Only a reply's text can be erased alone.")
    if entry.payload is None:
        raise BadInput(f"The text of receipt {number} was already erased.")
    plan = Erased(f"the text of receipt {number}", replies=[number])
    if not confirm(plan):
        return plan
    with store.erasing():
        receipt = store.ledger.erase([number, *erased_with(store.ledger, [number])], f"{plan.what} was erased")
    return replace(plan, done=True, receipt=receipt)
