"""The one way from texts to replies with their receipts."""

from contextlib import ExitStack
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from veridic.api.manners import Asking, Running
from veridic.api.picking import candidates, one_world
from veridic.api.seating import Seating
from veridic.brains.loading import Loader
from veridic.certificates.receipts import KEPT_ANSWERS, KIND, Grants, Receipt, digest
from veridic.facts.shelves import BUILT_IN, brain_key, shelf_of
from veridic.facts.store import Store
from veridic.facts.view import View
from veridic.facts.worlds import AUTO, MAIN
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply
from veridic.reasoning.requests import LONGEST_QUESTION
from veridic.reasoning.worlds.choices import InWorld, Unplaced
from veridic.sources.specs import sources_of
from veridic.version import VERSION
from veridic.vm.manifest import Manifest
from veridic.vm.refusals import Refused

if TYPE_CHECKING:
    from veridic.api.fetching import Fetching, Walk
    from veridic.models.guarding import Waiting

KEPT_INTERPRETERS = 32


class Answering:
    """Used within a turn."""

    def __init__(self, store: Store, waiting: "Waiting") -> None:
        """Whatever runs outside is waited for within `waiting`."""
        self.store, self.loader = store, Loader(store)
        self.seating = Seating(store, lambda: self.interpreter(None, Manifest()).pipeline, waiting)
        self.interpreters: dict[tuple[View, str | None], Interpreter] = {}

    @cached_property
    def fetching(self) -> "Fetching":
        from veridic.api.fetching import Fetching

        return Fetching(self.store, self.interpreter, self.seating)

    def picked(self, as_of: str | None, manifest: Manifest) -> Interpreter:
        """For work within one world, which must be there."""
        return self.interpreter(as_of, replace(manifest, world=one_world(self.store, as_of, manifest.scope)))

    def interpreter(self, as_of: str | None, manifest: Manifest) -> Interpreter:
        """Users share one, but for those who have taught something of their own."""
        view = self.store.view(as_of, manifest.scope)
        live_brain = shelf_of(self.store.ledger).live_in(view.world)
        key = view, manifest.user if manifest.user in view.taught_by else None
        found = self.interpreters.pop(key, None)
        if not found or found.pipeline.brain.id != live_brain:
            brain = self.loader.kept(brain_key(view.world, live_brain))
            live = [each for each in self.interpreters.items() if each[0][0] in self.store.views.values()]
            self.interpreters = dict(live[-KEPT_INTERPRETERS:])
            found = Interpreter(Pipeline(view, brain, [*view.lessons, *view.taught_by[key[1]]] if key[1] else None))
        self.interpreters[key] = found
        return found

    def replies(
        self,
        texts: list[str],
        how: Asking | Running,
        as_of: str | None,
        manifest: Manifest,
        committing: ExitStack | None = None,
    ) -> list[Reply]:
        """They are made afresh where something that they may name was erased meanwhile.

        With `committing`, their receipts are durable only once that is closed.
        """
        store, texts = self.store, [text.encode(errors="replace").decode() for text in texts]
        while True:
            group, erasure = Group(self, how, as_of, replace(manifest, fetched=False)), store.history.last_erasure
            replies = list(map(group.reply, texts))
            if not store.ledger or store.read_only:
                return replies
            with ExitStack() as transaction:
                transaction.enter_context(store.ledger.database.transaction())
                store.catch_up()
                if store.history.last_erasure == erasure:
                    grants = cache(lambda world, fetched: Grants.of(replace(manifest, world=world, fetched=fetched)))
                    payloads = [receipt_for(each, grants(each.world or group.unsaid, each.fetched)) for each in replies]
                    receipts = store.ledger.append(KIND, payloads)
                    if committing:
                        committing.push(transaction.pop_all())
                    return [replace(each, receipt=number) for each, number in zip(replies, receipts, strict=True)]


class Group:
    """Texts that are answered together: each in its world, then by its sources, and then by the seated models."""

    def __init__(self, answering: Answering, how: Asking | Running, as_of: str | None, manifest: Manifest) -> None:
        self.answering, self.how, self.as_of, store = answering, how, as_of, answering.store
        self.snapshot = store.snapshot(as_of)
        may_fetch = manifest.fetch and manifest.relations is None and manifest.sources is None
        self.sources = (
            sources_of(store.ledger, store.history.end_of(self.snapshot.hash) if as_of else None) if may_fetch else []
        )
        self.manifests = {each: replace(manifest, world=each) for each in candidates(store, as_of, manifest.scope)}
        self.seats = answering.seating.seats(how.model, how.talk) if isinstance(how, Asking) else None
        self.interpreter = cache(lambda world: answering.interpreter(as_of, self.manifests[world]))

    @property
    def unsaid(self) -> str:
        """The world in the receipt of a reply that names none."""
        return AUTO if len(self.manifests) > 1 else MAIN

    def reply(self, text: str) -> Reply:
        try:
            world = self.world_of(text)
        except Refused as refused:
            return self.unplaced(text, refused)
        interpreter, manifest = self.interpreter(world), self.manifests[world]
        reply = self.first(text, interpreter, manifest)
        if sources := [each for each in self.sources if each.world == world and interpreter.pipeline.is_whole]:
            asked = isinstance(self.how, Asking)
            reply = self.answering.fetching.reply(reply, self.again(text), asked, sources, self.as_of, manifest)
            self.interpreter.cache_clear()
        if self.seats and not reply.fetched:
            reply = interpreter.seated(reply, manifest, self.seats)
        return reply if world == MAIN and len(self.manifests) == 1 else replace(reply, world=world)

    def world_of(self, text: str) -> str:
        if len(self.manifests) == 1:
            return next(iter(self.manifests))
        from veridic.reasoning.worlds.routing import world_of_program, world_of_question

        route = world_of_question if isinstance(self.how, Asking) else world_of_program
        return route(text, {name: (self.interpreter(name), each) for name, each in self.manifests.items()})

    def unplaced(self, text: str, refused: Refused) -> Reply:
        """Each world in doubt that has an answer is offered as a choice."""
        worlds = refused.worlds if isinstance(refused, Unplaced) else []
        tried = {each: self.first(text, self.interpreter(each), self.manifests[each]) for each in worlds}
        return Reply(
            status="refused",
            question=self.how.question if isinstance(self.how, Running) else text,
            reason=refused.reason,
            text=refused.text,
            suggestions=[InWorld(f"{e.reading}, in {name}", e.program, name) for name, e in tried.items() if e.program],
            snapshot=self.snapshot.hash,
            brain=BUILT_IN,
        )

    def first(self, text: str, interpreter: Interpreter, manifest: Manifest) -> Reply:
        how = self.how
        if isinstance(how, Running):
            return how.reply(text, interpreter, manifest)
        reuse = how.reuse and not how.explain
        return interpreter.ask_again(text, manifest) if reuse else interpreter.ask(text, manifest, how.explain)

    def again(self, text: str) -> "Walk":
        how = self.how
        if isinstance(how, Running):
            return partial(how.reply, text)
        return lambda interpreter, manifest: interpreter.ask(text, manifest, how.explain, suggesting=False)


def receipt_for(reply: Reply, view: Grants) -> bytes:
    receipt = Receipt(
        status=reply.status,
        question=reply.question and reply.question[:LONGEST_QUESTION],
        reason=reply.reason,
        reading=reply.reading,
        program=reply.program,
        first_answers=reply.answers[:KEPT_ANSWERS],
        answers_sha256=digest(reply.answers) if reply.answers else None,
        fact_count=reply.fact_count,
        unchecked=reply.unchecked,
        basis=reply.basis,
        taught=reply.taught,
        induced=reply.induced,
        emitter=reply.emitter,
        taken_as=reply.taken_as,
        snapshot=reply.snapshot,
        view=view,
        brain=reply.brain,
        version=VERSION,
    )
    return msgspec.json.encode(receipt)
