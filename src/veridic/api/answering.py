"""The one way from texts to replies with their receipts."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from veridic.api.seating import Seating
from veridic.brains.loading import Loader
from veridic.certificates.receipts import KEPT_ANSWERS, KIND, Grants, Receipt, digest
from veridic.errors import BadInput
from veridic.facts.store import Store
from veridic.facts.view import View
from veridic.facts.worlds import MAIN
from veridic.reasoning.interpreting import Interpreter
from veridic.reasoning.pipeline import Pipeline
from veridic.reasoning.replies import Reply
from veridic.reasoning.requests import LONGEST_QUESTION
from veridic.sources.specs import sources_of
from veridic.version import VERSION
from veridic.vm.manifest import Manifest
from veridic.vm.refusals import Refused

if TYPE_CHECKING:
    from veridic.api.fetching import Fetching, Walk
    from veridic.api.seating import Model
    from veridic.models.guarding import Waiting

KEPT_INTERPRETERS = 32


class Asking(Struct, frozen=True):
    explain: bool
    model: "Model | None"
    talk: "Model | None"
    reuse: bool


class Running(Struct, frozen=True):
    explain: bool
    choices: Sequence[int] = ()
    question: str | None = None
    """The one for which the program was chosen."""

    def __post_init__(self) -> None:
        if (length := len(self.question or "")) > LONGEST_QUESTION:
            raise BadInput(f"The question has {length:,} characters, and the limit is {LONGEST_QUESTION:,}.")

    def reply(self, program: str, interpreter: Interpreter, manifest: Manifest) -> Reply:
        question = self.question and self.question.encode(errors="replace").decode()
        reply = interpreter.pipeline.run(program, manifest, self.choices, self.explain, question)
        return interpreter.retold(reply, manifest)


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

    def interpreter(self, as_of: str | None, manifest: Manifest) -> Interpreter:
        """Users share one, but for those who have taught something of their own."""
        view, brain = self.store.view(as_of, manifest.scope), self.loader.live()
        key = view, manifest.user if manifest.user in view.taught_by else None
        found = self.interpreters.pop(key, None)
        if not found or found.pipeline.brain.id != brain.id:
            live = [each for each in self.interpreters.items() if each[0][0] in self.store.views.values()]
            self.interpreters = dict(live[-KEPT_INTERPRETERS:])
            found = Interpreter(Pipeline(view, brain, [*view.lessons, *view.taught_by[key[1]]] if key[1] else None))
        self.interpreters[key] = found
        return found

    def replies(self, texts: list[str], how: Asking | Running, as_of: str | None, manifest: Manifest) -> list[Reply]:
        """They are made afresh where something that they may name was erased meanwhile."""
        store, texts = self.store, [text.encode(errors="replace").decode() for text in texts]
        while True:
            group, erasure = Group(self, how, as_of, replace(manifest, fetched=False)), store.history.last_erasure
            replies = list(map(group.reply, texts))
            if not store.ledger or store.read_only:
                return replies
            with store.ledger.database.transaction():
                store.catch_up()
                if store.history.last_erasure == erasure:
                    grants = cache(lambda world, fetched: Grants.of(replace(manifest, world=world, fetched=fetched)))
                    payloads = [receipt_for(each, grants(each.world, each.fetched)) for each in replies]
                    receipts = store.ledger.append(KIND, payloads)
                    return [replace(each, receipt=number) for each, number in zip(replies, receipts, strict=True)]


class Group:
    """Texts that are answered together: each in its world, then by its sources, and then by the seated models."""

    def __init__(self, answering: Answering, how: Asking | Running, as_of: str | None, manifest: Manifest) -> None:
        self.answering, self.how, self.as_of, store = answering, how, as_of, answering.store
        self.snapshot = store.snapshot(as_of)
        may_fetch = manifest.fetch and manifest.relations is None and manifest.sources is None
        self.sources = sources_of(store.ledger) if may_fetch else []
        self.manifests = {each: replace(manifest, world=each) for each in self.worlds(manifest)}
        self.seats = answering.seating.seats(how.model, how.talk) if isinstance(how, Asking) else None
        self.interpreter = cache(lambda world: answering.interpreter(as_of, self.manifests[world]))

    def worlds(self, manifest: Manifest) -> list[str]:
        """Those that a text may go to. One of which nothing is granted is not there."""
        scope = manifest.scope
        granted = (each for each in self.snapshot.batches.values() if scope.has(each.source))
        worlds = list(dict.fromkeys([*(each.world for each in granted), *(each.world for each in self.sources)]))
        if not (picked := manifest.world or self.answering.store.world):
            return worlds or [MAIN]
        if picked not in (*worlds, MAIN) and picked not in worlds_with_sources(self.answering.store):
            raise BadInput(f"No world is called '{picked}'. The worlds are: {', '.join(worlds) or MAIN}.")
        return [picked]

    def reply(self, text: str) -> Reply:
        try:
            world = self.world_of(text)
        except Refused as refused:
            question, brain = self.how.question if isinstance(self.how, Running) else text, self.answering.loader.live()
            fields = {"reason": refused.reason, "text": refused.text, "snapshot": self.snapshot.hash, "brain": brain.id}
            return Reply(status="refused", question=question, **fields)  # type: ignore[arg-type]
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
        return route(
            text, {each: self.interpreter(each) for each in self.manifests}, next(iter(self.manifests.values()))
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


def worlds_with_sources(store: Store) -> set[str]:
    """Such a world is there before it has any facts."""
    return {each.world for each in sources_of(store.ledger)}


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
        snapshot=reply.snapshot,
        view=view,
        brain=reply.brain,
        version=VERSION,
    )
    return msgspec.json.encode(receipt)
