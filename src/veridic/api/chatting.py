"""A conversation at a desk: each turn is routed, handled, spoken and recorded."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from time import time

import msgspec
from msgspec.structs import replace

from veridic.api.access import ledger_of
from veridic.api.desks import Desk
from veridic.conversation.context import Context
from veridic.conversation.handlers import Handled, Handlers
from veridic.conversation.routing import Route, route
from veridic.conversation.turns import Kept, State, Triple, Turn, kind_of, turn_at, turns_of
from veridic.conversation.words import line, patterns
from veridic.errors import BadInput, Forbidden
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply
from veridic.reasoning.requests import LONGEST_QUESTION
from veridic.vm.manifest import Manifest
from veridic.vm.printer import show
from veridic.vm.syntax import Node

LONGEST_NAME, LONGEST_LINE = 200, 4000
READ_ONLY = ("question", "clarification", "help", "small_talk")


class Chat:
    def __init__(self, desk: Desk, explain: bool = False, handlers: Iterable[str] | None = None) -> None:
        """With `handlers`, a turn for any other is not acted on, and nothing is ever stored for a yes."""
        self.desk, self.explain, self.handlers = desk, explain, handlers and set(handlers)
        self.may_replace = desk.user.admin
        self.held = ExitStack()
        """The store's turn, while a line is being handled."""

    def history(self, conversation: str, limit: int) -> list[Kept | None]:
        with self.desk.turn() as store:
            turns = turns_of(ledger_of(store), kind_of(self.desk.user.id, conversation), limit)
            return [each if each and self.desk.has(each.receipts) else None for each in turns]

    def state_of(self, conversation: str) -> State | None:
        """None where it has had no turn. After one that was erased, or is no longer granted, it starts afresh."""
        return next((each.state if each else State() for each in self.history(conversation, 1)), None)

    def offer(self, receipt: int, said: str) -> State | None:
        """The state after the turn with this receipt, if that is the user's own, and offered something for `said`."""
        with self.desk.turn() as store:
            ledger = ledger_of(store)
            kept = turn_at(ledger, receipt)
            if not (kept and kept.state.pending and kept.said == said and kept.receipts):
                return None
            return kept.state if all(self.desk.is_own(ledger.entry(each)) for each in kept.receipts) else None

    def say(self, text: str, conversation: str, state: State | None = None) -> Turn:
        """It goes on from the conversation's last turn, unless another `state` is given."""
        if not 0 < len(conversation) <= LONGEST_NAME:
            raise BadInput(f"A conversation's name has from 1 to {LONGEST_NAME} characters.")
        text = text.encode(errors="replace").decode().strip()
        with self.held:
            store = self.held.enter_context(self.desk.turn())
            state = state or self.state_of(conversation) or State()
            routed = route(text, Context(state, self.pipeline, self.manifest))
            erasure = store.history.last_erasure
            handled = self.handled(routed, replace(state, pending=None) if self.handlers else state)
            if store.history.last_erasure != erasure:  # the earlier lists may name what is gone
                handled = replace(handled, state=replace(handled.state, lists=()))
            handled = felt(handled, routed, state)
            spoken, receipts = self.spoken(handled, routed)
            kept = Kept(text[:LONGEST_QUESTION], spoken, routed.handler, receipts, handled.state)
            (receipt,) = ledger_of(store).append(kind_of(self.desk.user.id, conversation), [msgspec.json.encode(kept)])
        return Turn(
            conversation=conversation,
            handler=routed.handler,
            text=spoken,
            reply=handled.reply,
            options=[each.text for each in handled.state.options],
            awaits_yes=bool(handled.state.pending),
            mood=handled.state.affect.mood,
            receipt=receipt,
        )

    def handled(self, routed: Route, state: State) -> Handled:
        handlers = Handlers(self, state)
        if self.handlers and routed.handler not in self.handlers:
            return handlers.saying("read_only", failed=True)
        try:
            return handlers.handle(routed)
        except (BadInput, Forbidden) as error:
            return Handled(handlers.state, str(error).replace("veridic teach ", ""), failed=True)

    def spoken(self, handled: Handled, routed: Route) -> tuple[str, tuple[int, ...]]:
        """The one way out. A reply has come through the VM, and any other line goes through it as a bare text."""
        affect, tones, reply = handled.state.affect, patterns()["tones"], handled.reply
        moods = tones["refusal"] if handled.failed else tones["courtesy"] if routed.form == "thanks" else {}
        asks_which = handled.state.options and not handled.after  # the reply's last words lead to its options
        offers_help = handled.failed and affect.offers_help and not asks_which
        opening = [moods.get(affect.mood, ""), handled.before]
        closing = [line("offer") if offers_help else "", handled.after]
        before, after = (self.literal(" ".join(filter(None, each))) for each in (opening, closing))
        replies = [each for each in (before, reply, after) if each]
        texts = (each.text if each is reply else each.answers[0] for each in replies)
        return " ".join(texts), tuple(each.receipt for each in replies if each.receipt)

    def literal(self, text: str) -> Reply | None:
        return self.desk.run(show(Node("text", word=text[:LONGEST_LINE]))) if text else None

    @property
    def manifest(self) -> Manifest:
        return self.desk.manifest

    @property
    def pipeline(self) -> Pipeline:
        return self.desk.interpreter(None, self.manifest).pipeline

    def ask(self, question: str) -> Reply:
        """The turn is given up meanwhile, so that other threads do not wait for a seated model."""
        self.held.close()
        try:
            return self.desk.ask_many([question], explain=self.explain)[0]
        finally:
            self.held.enter_context(self.desk.turn())

    def run(self, program: str, question: str | None) -> Reply:
        return self.desk.run(program, question=question, explain=self.explain)

    def examples(self) -> list[str]:
        return self.desk.examples()

    def teach(self, sentence: str) -> list[str]:
        return [line("means", each.wording, each.meaning) for each in self.desk.teach(sentence).terms]

    def confirm(self, receipt: int, really: bool) -> list[str]:
        """Returns the wordings that are learnt, or would be. The question itself, the last lesson, is left out."""
        wordings: list[str] = []

        def approve(lessons: list[str]) -> bool:
            wordings.extend(lessons[:-1])
            return really

        if really or (self.desk.user.may_teach and not self.handlers):
            self.desk.confirm(receipt, approve)
        return wordings

    def feedback(self, given: Mapping[str, object]) -> None:
        self.desk.feedback(given)

    def check_adding(self) -> None:
        self.desk.require_adding()

    def remember(self, fact: Triple, replaces: tuple[str, ...]) -> None:
        """The new fact is stored first, so that a kill in between loses nothing."""
        self.desk.remember(fact)
        for value in replaces:
            self.desk.whole_store.retire(fact[0], fact[1], value)


def felt(handled: Handled, routed: Route, before: State) -> Handled:
    """A question that stands alone is a novelty. The turn has been handled by now, so this cannot bear on it."""
    novel = bool(handled.reply and handled.reply.question == routed.text)
    friction = handled.failed or routed.form in ("wrong", "answer")
    success = not friction and (routed.handler != "small_talk" or routed.form == "thanks")
    affect = before.affect.after(time() - before.time, novelty=novel, success=success, friction=friction)
    return replace(handled, state=replace(handled.state, affect=affect, time=round(time(), 1)))
