"""An order to erase: what would go, and then, once that is confirmed, its going."""

import shutil
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from veridic.api.access import ledger_of
from veridic.api.picking import one_world
from veridic.api.uploads import tying
from veridic.certificates.affected import affected
from veridic.certificates.receipts import KIND, read_receipt
from veridic.conversation.turns import erased_with
from veridic.errors import BadInput
from veridic.facts import erasing
from veridic.facts.mentions import Mentions
from veridic.facts.store import Store
from veridic.facts.tracing import Trace, worlds_with
from veridic.facts.worlds import AUTO, MAIN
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
    world: str = MAIN
    elsewhere: list[str] = []
    """The other worlds that have something of this name, which stays."""


Confirm = Callable[[Erased], bool]


def erase(store: Store, thing: str | None, source: str | None, receipt: int | None, confirm: Confirm) -> Erased:
    if [thing, source, receipt].count(None) != 2:
        raise BadInput("Say what to erase: one thing, one source or one receipt.")
    with store.writing():
        if receipt is not None:
            return erase_receipt(store, receipt, confirm)
        if source is not None:
            erasure = erasing.of_source(store, source, tying(store))
            return carry_out(store, erasure, "a source", Erased(source, world=erasure.world), confirm)
        name = str(thing).encode(errors="replace").decode()
        trace = Trace(store.segments(), store.history, world := world_of(store, name), name)
        elsewhere = [each for each in bearing(store, trace.name) if each != world]
        what = trace.name if trace.name == trace.key else f"{trace.name} ({trace.key})"
        plan = Erased(what, world=world, elsewhere=elsewhere)
        return carry_out(store, erasing.of_thing(store, trace, tying(store)), "a thing", plan, confirm)


def all_worlds(store: Store) -> list[str]:
    return list(dict.fromkeys(each.world for each in store.history.batches.values()))


def bearing(store: Store, name: str) -> list[str]:
    """The worlds that have this name. A store's only world is not searched for it."""
    worlds = all_worlds(store)
    return worlds_with(store.segments(), store.history, name) if len(worlds) > 1 else worlds


def world_of(store: Store, name: str) -> str:
    """Two worlds may mean two people by one name, so neither is guessed."""
    if store.world:
        return one_world(store)
    if len(worlds := bearing(store, name)) > 1:
        raise BadInput(
            f"'{name}' is in the worlds {' and '.join(worlds)}. Erase it from each in turn, with --world. "
            "Nothing was erased."
        )
    return worlds[0] if worlds else MAIN


def sought_by_world(store: Store, erasure: erasing.Erasure, plan: Erased) -> dict[str, Mentions]:
    """Its own names also go from what was asked in worlds where they name nothing."""
    others = (each for each in (MAIN, *all_worlds(store)) if each not in plan.elsewhere)
    return dict.fromkeys(others, erasure.own) | dict.fromkeys((plan.world, AUTO), erasure.mentions)


def replies_hit(store: Store, sought: dict[str, Mentions], world: str, outcome: Store, first: int = 1) -> Iterator[int]:
    for number in affected(store.ledger, sought[world], outcome, first) if store.ledger else ():
        receipt = read_receipt(ledger_of(store), number)
        mentions = sought.get(receipt.view.world)
        if receipt.view.world in (world, AUTO) or (mentions and mentions.are_in(receipt.question, receipt.program)):
            yield number


def carry_out(store: Store, erasure: erasing.Erasure, kind: str, plan: Erased, confirm: Confirm) -> Erased:
    ledger, outcome = store.ledger, erasure.trial()
    seen = ledger.size if ledger else 0
    sought = sought_by_world(store, erasure, plan)
    replies = set(replies_hit(store, sought, plan.world, outcome))
    lessons = [each.number for each in erasure.lessons]
    plan = replace(plan, facts=dict(erasure.facts), replies=sorted(replies), lessons=lessons, renamed=erasure.renamed)
    plan = replace(plan, remaining=erasure.remaining()[:LISTED])
    forgetting = Forgetting(store, outcome, plan.world, erasure.mentions) if ledger else None
    plan = replace(plan, feedback=forgetting.feedback(), brains=forgetting.brains()) if forgetting else plan
    plan = replace(plan, wordings=[each.wording for each in erasure.lessons])
    if not confirm(plan):
        return plan
    if not (ledger and forgetting):
        erasure.commit(store)
        return replace(plan, done=True)
    with store.erasing():
        replies.update(replies_hit(store, sought, plan.world, outcome, seen + 1))  # replies do not wait for a writer
        forgetting.carry_out()
        turns = erased_with(ledger, replies, sought)
        findings = naming(ledger, erasure.mentions)
        shutil.rmtree(ledger.home.folder / INDEXES, ignore_errors=True)  # each is made again from its files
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
        receipt = store.ledger.erase([number, *erased_with(store.ledger, [number], {})], f"{plan.what} was erased")
    return replace(plan, done=True, receipt=receipt)
