"""A conversation at a desk: each turn is routed, handled, spoken and recorded."""

from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from time import time

import msgspec
from msgspec.structs import replace

from veridic.api.access import ledger_of
from veridic.api.desks import Desk
from veridic.api.manners import Asking
from veridic.conversation.context import Context
from veridic.conversation.handlers import Handled, Handlers
from veridic.conversation.routing import Route, route
from veridic.conversation.turns import Kept, State, Triple, Turn, kind_of, turn_at, turns_of
from veridic.conversation.words import line, patterns
from veridic.errors import BadInput, Forbidden
from veridic.facts.worlds import AUTO, MAIN
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply
from veridic.reasoning.requests import LONGEST_QUESTION
from veridic.reasoning.worlds.routing import world_of_names
from veridic.vm.manifest import Manifest
from veridic.vm.printer import show
from veridic.vm.refusals import Reason
from veridic.vm.syntax import Node

LONGEST_NAME, LONGEST_LINE = 200, 4000
READ_ONLY = ("question", "clarification", "help", "small_talk")
STORING = ("statement", "teaching")


class Chat:
    def __init__(self, desk: Desk, explain: bool = False, handlers: Iterable[str] | None = None) -> None:
        """With `handlers`, a turn for any other is not acted on, and nothing is ever stored for a yes."""
        self.desk, self.explain, self.handlers = desk, explain, handlers and set(handlers)
        self.may_replace = desk.user.admin
        self.held = ExitStack()
        """The store's turn, while a line is being handled, and at its end the one commit of its reply and turn."""
        self.worlds, self.world, self.fetched = [MAIN], MAIN, False
        """While a line is being handled: the worlds that it may go to, the one that it is in, and what is in view."""
        self.following = desk
        """Where a follow-up is asked. After a question that went to no world, it is routed too."""

    def history(self, conversation: str, limit: int) -> list[Kept | None]:
        with self.desk.turn() as store:
            turns = turns_of(ledger_of(store), kind_of(self.desk.user.id, conversation), limit)
            return [each if each and self.may_show(each) else None for each in turns]

    def may_show(self, turn: Kept) -> bool:
        return self.desk.world in (None, turn.state.world) and self.desk.has(turn.receipts)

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
            routed, state = self.placed(text, state)
            erasure = store.history.last_erasure
            handled = self.handled(routed, replace(state, pending=None) if self.handlers else state)
            if store.history.last_erasure != erasure:  # the earlier lists may name what is gone
                handled = replace(handled, state=replace(handled.state, lists=()))
            handled = self.in_its_world(felt(handled, routed, state), routed)
            self.held.enter_context(ledger_of(store).database.transaction())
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

    def placed(self, text: str, state: State) -> tuple[Route, State]:
        """A line is taken in the conversation's world. A fact or a lesson that names another's things goes there."""
        self.worlds = self.desk.worlds()
        if state.world not in (*self.worlds, AUTO) or (self.worlds[1:] and not state.time):
            state = State(affect=state.affect, time=state.time, world=AUTO)
        routed = self.routed(text, state)
        if self.worlds[1:] and routed.handler in STORING and routed.text in text:
            worlds = {each: replace(self.desk.manifest, world=each) for each in self.worlds}
            readers = {name: (self.desk.interpreter(None, each), each) for name, each in worlds.items()}
            if (world := world_of_names(routed.text, readers)) not in (None, state.world):
                state = State(affect=state.affect, time=state.time, world=world or AUTO)
                routed = self.routed(text, state)
        return routed, state

    def routed(self, text: str, state: State) -> Route:
        self.world = next(each for each in (state.world, MAIN, *self.worlds) if each in self.worlds)
        self.following = self.desk if state.world == AUTO else self.here
        self.fetched = bool(state.focus and state.focus.fetched)
        return route(text, Context(state, self.pipeline, self.manifest))

    def in_its_world(self, handled: Handled, routed: Route) -> Handled:
        """Where there are several, what is stored says in which."""
        reply, world = handled.reply, handled.state.world if self.worlds[1:] else self.world
        if reply and self.worlds[1:] and reply.reason is not Reason.NOT_A_QUESTION:
            world = reply.world or AUTO
        elif routed.handler in STORING and not handled.failed:
            world = self.world
        if self.worlds[1:] and routed.handler in STORING and not handled.failed:
            handled = replace(handled, before=f"{line('in_world', self.world)} {handled.before}".strip())
        return replace(handled, state=replace(handled.state, world=world))

    def handled(self, routed: Route, state: State) -> Handled:
        handlers = Handlers(self, state)
        if self.handlers and routed.handler not in self.handlers:
            return handlers.saying("read_only", failed=True)
        if routed.handler in (*STORING, "correction") and state.world == AUTO and self.worlds[1:]:
            return Handled(handlers.state, line("which_world", ", ".join(self.worlds)), failed=True)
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
        return self.here.run(show(Node("text", word=text[:LONGEST_LINE]))) if text else None

    @property
    def here(self) -> Desk:
        return self.desk.within(self.world)

    @property
    def manifest(self) -> Manifest:
        return replace(self.here.manifest, fetched=self.fetched)

    @property
    def pipeline(self) -> Pipeline:
        return self.desk.interpreter(None, self.manifest).pipeline

    def ask(self, question: str, alone: bool) -> Reply:
        """Its receipt is committed with the turn's. Other threads do not wait for a seated model meanwhile."""
        manifest, how = (self.desk if alone else self.following).manifest, Asking(self.explain, reuse=True)
        return self.desk.answering().replies([question], how, None, manifest, self.held)[0]

    def run(self, program: str, question: str | None, world: str | None = None) -> Reply:
        desk = self.desk.within(world) if world else self.following
        return desk.run(program, question=question, explain=self.explain)

    def examples(self) -> list[str]:
        return self.here.examples()

    def teach(self, sentence: str) -> list[str]:
        return [line("means", each.wording, each.meaning) for each in self.here.teach(sentence).terms]

    def confirm(self, receipt: int, really: bool) -> list[str]:
        """Returns the wordings that are learnt, or would be. The question itself, the last lesson, is left out."""
        wordings: list[str] = []

        def approve(lessons: list[str]) -> bool:
            wordings.extend(lessons[:-1])
            return really

        if really or (self.desk.user.may_teach and not self.handlers):
            self.here.confirm(receipt, approve)
        return wordings

    def feedback(self, given: Mapping[str, object]) -> None:
        self.here.feedback(given)

    def check_adding(self) -> None:
        self.desk.require_adding()

    def remember(self, fact: Triple, replaces: tuple[str, ...]) -> None:
        """The new fact is stored first, so that a kill in between loses nothing."""
        self.here.remember(fact)
        for value in replaces:
            self.desk.whole_store.retire(fact[0], fact[1], value, world=self.world)


def felt(handled: Handled, routed: Route, before: State) -> Handled:
    """A question that stands alone is a novelty. The turn has been handled by now, so this cannot bear on it."""
    novel = bool(handled.reply and handled.reply.question == routed.text)
    friction = handled.failed or routed.form in ("wrong", "answer")
    success = not friction and (routed.handler != "small_talk" or routed.form == "thanks")
    affect = before.affect.after(time() - before.time, novelty=novel, success=success, friction=friction)
    return replace(handled, state=replace(handled.state, affect=affect, time=round(time(), 1)))
