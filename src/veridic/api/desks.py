"""A store as one user has it. Every route of the server, the MCP tools and the chat go through a desk."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any

from msgspec.structs import replace

from veridic.api.access import Access, ledger_of
from veridic.api.manners import Asking
from veridic.api.picking import candidates, one_world
from veridic.api.users import User
from veridic.certificates.receipts import KIND, Receipt, digest, read_receipt
from veridic.errors import BadInput, Damaged, Forbidden, NotFound
from veridic.facts.view import adder_of
from veridic.facts.worlds import AUTO, MAIN, world_name
from veridic.ledger.log import Entry
from veridic.ledger.tables import ERASE
from veridic.models.specs import roster_of
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.replies import Reply
from veridic.vm.manifest import Manifest
from veridic.vm.refusals import Reason

if TYPE_CHECKING:
    from veridic.api.answering import Answering
    from veridic.api.details import Details
    from veridic.api.governing import Brains
    from veridic.api.reports import LogEntry
    from veridic.api.schemas import Schema
    from veridic.api.teaching import Learnt
    from veridic.api.veridic import Veridic
    from veridic.certificates.checking import Verification
    from veridic.conversation.turns import Turn
    from veridic.facts.adding import Added

ENTRIES_AT_ONCE = 500


class Desk:
    def __init__(
        self, veridic: "Veridic", turn: Access, answering: Callable[[], "Answering"], user: User, world: str | None
    ) -> None:
        """With a `world`, nothing of any other is there."""
        self._veridic, self.turn, self.answering, self.user, self.world = veridic, turn, answering, user, world
        self.prefix = "" if user.admin else f"@{user.id}/"
        """It opens the names of the sources that the user adds, so that none replaces another user's."""

    @property
    def manifest(self) -> Manifest:
        """What was granted, and what the user has added. Other users' files are hidden."""
        user = self.user
        relations, sources = (None if each is None else frozenset(each) for each in (user.relations, user.sources))
        added_by = None if user.admin else self.added_by()
        return Manifest(relations, sources, user=user.id, added_by=added_by, world=self.world)

    def within(self, world: str | None) -> "Desk":
        if world is None or world == self.world:
            return self
        self.require(not self.world, f"This is kept to the world {self.world}.")
        return Desk(self._veridic, self.turn, self.answering, self.user, world_name(world))

    def worlds(self) -> list[str]:
        """Those that a question may go to."""
        with self.turn() as store:
            return candidates(store, None, self.manifest.scope)

    def one_world(self) -> str:
        with self.turn() as store:
            return one_world(store, None, self.manifest.scope)

    def interpreter(self, as_of: str | None, manifest: Manifest) -> Interpreter:
        return self.answering().picked(as_of, manifest)

    def added_by(self) -> str:
        """Empty for a user who has added nothing, so that all such users with the same grants share one view."""
        with self.turn() as store:
            store.catch_up()
            has_added = any(each.source.startswith(self.prefix) for each in store.history.batches.values())
        return self.prefix if has_added else ""

    @property
    def whole_store(self) -> "Veridic":
        self.require(self.user.admin, "That is for administrators.")
        return self._veridic

    @property
    def brains(self) -> "Brains":
        return self.whole_store.brains.within(self.world)

    def require(self, granted: bool, text: str) -> None:
        if not granted:
            raise Forbidden(text)

    def ask_many(self, questions: Sequence[str], as_of: str | None = None, explain: bool = False) -> list[Reply]:
        return list(self._veridic.ask_many(questions, as_of=as_of, manifest=self.manifest, explain=explain, reuse=True))

    def has_seated_models(self) -> bool:
        with self.turn() as store:
            return bool(roster_of(store.ledger).seats)

    def run(self, program: str, **options: Any) -> Reply:
        """With the options of `Veridic.run`."""
        return self._veridic.run(program, manifest=self.manifest, **options)

    def details(self, reply: Reply, manifest: Manifest | None = None) -> "Details | None":
        """None for a refusal. The program runs again on the reply's snapshot."""
        from veridic.api.details import details_of

        if not (reply.answers and reply.program):
            return None
        manifest = replace(manifest or self.manifest, world=reply.world or MAIN, fetched=reply.fetched)
        with self.turn() as store:
            return details_of(reply.program, store.view(reply.snapshot, manifest.scope), manifest)

    def schema(self) -> "Schema":
        return self._veridic.schema(manifest=self.manifest)

    def examples(self) -> list[str]:
        from veridic.conversation.examples import examples

        with self.turn():
            return examples(self.interpreter(None, self.manifest).pipeline)

    def chat(self, text: str, conversation: str, explain: bool = False) -> "Turn":
        from veridic.api.chatting import Chat

        return Chat(self, explain).say(text, conversation)

    @property
    def teaching(self) -> Manifest:
        """An administrator teaches everyone, and any other user only themselves."""
        self.require(self.user.may_teach, "You may not teach. An administrator can grant that.")
        return Manifest(world=self.world) if self.user.admin else self.manifest

    def teach(self, sentence: str) -> "Learnt":
        return self._veridic.teach(sentence, manifest=self.teaching)

    def confirm(self, receipt: int, approve: Callable[[list[str]], bool] = lambda _: True) -> "Learnt":
        manifest, _ = self.teaching, self.receipt(receipt)
        return self._veridic.confirm(receipt, approve, manifest=manifest)

    def feedback(self, given: Mapping[str, object]) -> bool:
        """It waits for an administrator's review. Says whether it was new from this user."""
        from veridic.learning.suites import example_of

        example = example_of(given, "The feedback")
        id = f"{self.user.id or self.user.name}:{example.id or example.fingerprint}"
        return bool(self._veridic.review.add([{**given, "id": id}], world=self.one_world()).added)

    def upload(self, name: str, content: IO[bytes]) -> "Added":
        from veridic.api.uploads import add_upload

        self.require_adding()
        world = self.world if self.user.admin and self.world else self.one_world()  # only they may start a world
        return add_upload(self.turn, world, self.prefix, name, content)

    def remember(self, fact: tuple[str, str, str]) -> "Added":
        from veridic.api.uploads import add_said

        self.require_adding()
        with self.turn() as store:
            return add_said(store, self.one_world(), self.prefix, fact)

    def require_adding(self) -> None:
        self.require(self.user.may_add, "You may not add facts. An administrator can grant that.")

    def receipt(self, number: int) -> Receipt:
        """A user gets only their own, and only while they still have its grants. Any other seems not to exist."""
        with self.turn() as store:
            try:
                receipt = read_receipt(ledger_of(store), number)
            except BadInput as error:
                receipt, cause = None, str(error)
            if receipt and self.owns(receipt):
                return receipt
        raise NotFound(cause if self.user.admin and not receipt else f"You have no receipt {number}.")

    def owns(self, receipt: Receipt) -> bool:
        """Whether it is this user's, and they still have every grant that it was made under."""
        if self.world not in (None, receipt.view.world):
            return False
        if self.user.admin:
            return True
        if receipt.view.user != self.user.id:
            return False
        then, now = receipt.view, self.user
        sources = then.sources and tuple(each for each in then.sources if not each.startswith(self.prefix))
        if now.sources is None and any(map(adder_of, sources or ())):  # another user's file is granted only by name
            return False
        grants = (sources, now.sources), (then.relations, now.relations)
        return all(new is None or (old is not None and {*old} <= {*new}) for old, new in grants)

    def has(self, receipts: Iterable[int]) -> bool:
        with self.turn() as store:
            return self.user.admin or all(self.is_own(ledger_of(store).entry(each)) for each in receipts)

    def replayed(self, number: int) -> tuple[Reply, "Details | None"]:
        """The reply with this receipt, with its steps, on its own snapshot. It leaves no new receipt."""
        receipt = self.receipt(number)
        manifest = receipt.view.manifest()
        with self.turn():
            reply = self.reply_again(receipt, manifest)
            if receipt.program and digest(reply.answers) != receipt.answers_sha256:
                raise self.unreplayable(number)
            details = self.details(reply, manifest)
        kept = replace(reply, receipt=number, basis=receipt.basis, brain=receipt.brain, taken_as=receipt.taken_as)
        return kept, details

    def reply_again(self, receipt: Receipt, manifest: Manifest) -> Reply:
        from veridic.api.answering import Group

        if manifest.world != AUTO:
            reply = asked_again(receipt, self.answering().interpreter(receipt.snapshot, manifest), manifest)
            is_alone = manifest.world == MAIN and self.worlds() == [MAIN]
            return replace(reply, world=None if is_alone else manifest.world, fetched=manifest.fetched)
        group = Group(self.answering(), Asking(False), receipt.snapshot, replace(manifest, world=None, fetch=False))
        reply = group.reply(receipt.question or "")
        return reply if reply.reason == receipt.reason and not reply.world else bare_refusal(receipt)

    def certificate(self, number: int) -> str:
        self.receipt(number)
        try:
            return self._veridic.certificate(number)
        except Damaged as damage:
            raise self.unreplayable(number, damage) from None

    def unreplayable(self, number: int, damage: Damaged | None = None) -> NotFound | Damaged:
        with self.turn() as store:
            store.catch_up()
            if store.history.last_erasure > number:
                return NotFound(f"Receipt {number} can no longer be replayed: something was erased since. Ask again.")
        return damage or Damaged(f"Receipt {number} records other answers than its program gives. Run `veridic check`.")

    def verify(self, certificate: str) -> "Verification":
        return self._veridic.verify(certificate)

    def key(self) -> str:
        return self._veridic.key()

    def entries_after(self, number: int | None) -> tuple[int, list["LogEntry"]]:
        """How far the ledger was read, and what of that is for this user: erasures and their own replies, or all."""
        from veridic.api.reports import log_entry

        with self.turn() as store:
            ledger = ledger_of(store)
            end = ledger.size if number is None else min(ledger.size, number + ENTRIES_AT_ONCE)
            entries = map(ledger.entry, range(end + 1 if number is None else number + 1, end + 1))
            return end, [
                log_entry(each, None) for each in entries if self.user.admin or each.kind == ERASE or self.is_own(each)
            ]

    def is_own(self, entry: Entry) -> bool:
        return entry.kind == KIND and bool(entry.payload) and self.owns(entry.read(Receipt))


def asked_again(receipt: Receipt, interpreter: Interpreter, manifest: Manifest) -> Reply:
    """If the question is now read otherwise, an answer comes from its program, and a refusal keeps only its reason."""
    question = receipt.question
    reply = interpreter.ask(question, manifest, explain=True) if question else None
    if receipt.program and not (reply and reply.program == receipt.program):
        reply = interpreter.pipeline.run(receipt.program, manifest, explain=True, question=question)
    return reply if reply and reply.reason == receipt.reason else bare_refusal(receipt)


def bare_refusal(receipt: Receipt) -> Reply:
    question = receipt.question
    reason, text = Reason(receipt.reason or Reason.NO_SUCH_FACT), "It cannot be replayed."
    return Reply(status="refused", question=question, reason=reason, text=text, snapshot=receipt.snapshot, brain="")
