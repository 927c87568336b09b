"""A conversation is a series of ledger entries, each a turn with all that the next one needs.

So it survives a restart, is the same in every process, and takes no memory in between.
"""

from collections.abc import Collection, Iterator, Mapping
from hashlib import sha256
from typing import Any, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import asdict

from veridic.conversation.affect import Affect
from veridic.facts.mentions import Mentions
from veridic.facts.worlds import MAIN
from veridic.ledger.log import Ledger
from veridic.reasoning.replies import Reply

SERIES = "turn:"
Handler = Literal["question", "statement", "teaching", "correction", "clarification", "help", "small_talk"]
Triple = tuple[str, str, str]


class Option(Struct, frozen=True, omit_defaults=True):
    """Something to choose: a whole question, or else a reading that was suggested for the last one."""

    text: str
    program: str = ""
    suggested: bool = False
    world: str | None = None
    """Where it is a choice among worlds."""


class Focus(Struct, frozen=True, omit_defaults=True):
    """The last question that was read, in full."""

    question: str
    program: str
    """Empty where it was refused."""
    receipt: int | None
    stated: bool = False
    """It is no question, but the things of a fact that was stored."""
    fetched: bool = False
    """Its reply had facts from sources in view, and so has what follows it up."""


class Pending(Struct, frozen=True, omit_defaults=True):
    """What a yes would do: store a fact, perhaps in place of these values; or confirm a reply."""

    fact: Triple | None = None
    replaces: tuple[str, ...] = ()
    receipt: int | None = None


class State(Struct, frozen=True, omit_defaults=True):
    focus: Focus | None = None
    options: tuple[Option, ...] = ()
    pending: Pending | None = None
    affect: Affect = Affect()
    time: float = 0
    lists: tuple[Focus, ...] = ()
    """The earlier lists that the focus follows on from, the newest first."""
    lost: bool = False
    """A turn since the focus was left unsettled. A follow-up may be about that one, so it is only offered."""
    world: str = MAIN
    """That of the focus, and of all that follows on from it. `AUTO` after a question that went to none."""


class Kept(Struct, frozen=True, omit_defaults=True):
    """The payload of a turn."""

    said: str
    text: str
    handler: Handler
    receipts: tuple[int, ...]
    """Of the replies that make up its text."""
    state: State


class Turn(Struct, frozen=True):
    conversation: str
    handler: Handler
    text: str
    reply: Reply | None
    """Where a question was answered or refused. Its `question` is the whole one, with nothing left to the context."""
    options: list[str]
    """The next turn may choose one by its number."""
    awaits_yes: bool
    mood: str
    receipt: int | None

    def fields(self) -> dict[str, Any]:
        """The JSON form."""
        return asdict(self) | {"reply": self.reply and self.reply.fields()}


def kind_of(user: str | None, conversation: str) -> str:
    """The user is part of it, so no name for a conversation reaches another's."""
    return SERIES + sha256(msgspec.json.encode((user, conversation.encode(errors="replace")))).hexdigest()[:32]


def turns_of(ledger: Ledger, kind: str, limit: int) -> list[Kept | None]:
    """The last few, oldest first. None for one that was erased."""
    entries = list(ledger.entries([kind], newest_first=True, limit=limit))[::-1]
    return [each.read(Kept) if each.payload else None for each in entries]


def turn_at(ledger: Ledger, receipt: int) -> Kept | None:
    """None where that entry is no turn, or was erased."""
    entry = ledger.entry(receipt) if 1 <= receipt <= ledger.size else None
    return entry.read(Kept) if entry and entry.kind.startswith(SERIES) and entry.payload else None


def erased_with(ledger: Ledger, replies: Collection[int], sought: Mapping[str, Mentions]) -> Iterator[int]:
    """The turns that name what is `sought` in their world, or that hold or follow on from one of these replies."""
    for entry in (each for kind in ledger.kinds(SERIES) for each in ledger.entries([kind]) if each.payload):
        kept = entry.read(Kept)
        state, pending = kept.state, kept.state.pending or Pending()
        asked = [*filter(None, [state.focus]), *state.lists]
        texts = [kept.said, kept.text, *(pending.fact or ()), *pending.replaces]
        texts += (text for each in asked for text in (each.question, each.program))
        texts += (text for each in state.options for text in (each.text, each.program))
        receipts, mentions = (*kept.receipts, *(each.receipt for each in asked)), sought.get(state.world)
        if any(each in replies for each in receipts) or (mentions and mentions.are_in(*texts)):
            yield entry.number
