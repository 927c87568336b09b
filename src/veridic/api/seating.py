"""Which models take part in a request: those that it names, or else those that have the store's seats."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from veridic.errors import BadInput
from veridic.facts.store import Store
from veridic.models.specs import BASELINES, SEATS, Seat, Spec, Specified, digest, roster_of
from veridic.reasoning.interpreting import Seats
from veridic.reasoning.pipeline import Pipeline

if TYPE_CHECKING:
    from veridic.governance.models.tasks import Exemplar
    from veridic.models.adapter import Adapter
    from veridic.models.exemplars import Record
    from veridic.models.guarding import Guarded, Waiting
    from veridic.models.native.settings import Pair
    from veridic.models.running import Runner
    from veridic.reasoning.talking import Talker

    Model = str | Adapter


class Seating:
    def __init__(self, store: Store, pipeline: Callable[[], Pipeline], waiting: "Waiting") -> None:
        """A model that runs outside is waited for within `waiting`."""
        self.store, self.pipeline, self.waiting = store, pipeline, waiting
        self.running: dict[str, Guarded] = {}
        self.talkers: dict[Guarded, Talker] = {}

    def spec(self, name: str) -> Spec:
        known = {kind: Spec(kind, kind) for kind in BASELINES} | roster_of(self.store.ledger).models
        if name not in known:
            raise BadInput(f"No model is called '{name}'. `veridic model list` lists them, and `model add` adds one.")
        return known[name]

    @property
    def runner(self) -> "Runner":
        from veridic.models.running import Runner

        return Runner(self.store.bundles, self.exemplars)

    def exemplars(self, path: Path) -> "Iterator[Record]":
        """A harvested record becomes what the emitter would be asked, and should write."""
        from veridic.governance.models.tasks import exemplars_in

        return ((each.prompt, each.reply) for each in self.pairs(exemplars_in(path)))

    def pairs(self, records: "Iterable[Exemplar]") -> "Iterator[Pair]":
        from veridic.learning.examples import Example, key_of
        from veridic.learning.pairs import readings
        from veridic.models.native.settings import Pair

        for each in records:
            if each.program:
                example = Example(each.question, None, source=each.source, program=each.program, rejected=each.others)
                yield from readings([example], self.pipeline())
            else:
                yield Pair(each.prompt, each.reply, each.others, key=key_of(each.prompt))

    def model(self, given: "Model") -> "Guarded":
        """A model gets the same guard each time, so that its time-outs are remembered."""
        from veridic.models.guarding import Guarded

        if isinstance(given, str):
            return self.kept(self.spec(given))
        name, own = (given.name, given.inner) if isinstance(given, Guarded) else (type(given).__name__, given)
        if isinstance(own, Specified) and own.spec.core.kind == "exemplars":
            return self.kept(own.spec)  # its records get their slots from this store, and not from its own
        if not all(hasattr(own, each) for each in ("identity", "promotable", "generate", "score", "health")):
            raise BadInput(f"A model is a name or an adapter, and this is {name}.")
        if own.identity not in self.running or self.running[own.identity].inner is not own:
            self.running[own.identity] = Guarded(name, own, self.waiting)
        return self.running[own.identity]

    def kept(self, spec: Spec) -> "Guarded":
        if (key := digest(spec)) not in self.running:
            self.running[key] = self.guarded(spec)
        return self.running[key]

    def guarded(self, spec: Spec) -> "Guarded":
        """To be called within a turn. Exemplars read the store, so they keep it."""
        from veridic.models.guarding import Guarded

        waiting = nullcontext if spec.core.kind == "exemplars" else self.waiting
        return Guarded(spec.name, self.runner.adapter(spec), waiting)

    def seats(self, emitter: "Model | None", talk: "Model | None") -> Seats:
        given = zip(SEATS, (emitter, talk), strict=True)
        named: dict[Seat, Guarded | None] = {seat: self.model(each) for seat, each in given if each is not None}

        def holder(seat: Seat) -> "Guarded | None":
            if seat not in named:
                named[seat] = self.seated(seat)
            return named[seat]

        return Seats(lambda: holder("emitter"), lambda: self.talker(holder("talk")), lambda: holder("solver"))

    def seated(self, seat: Seat) -> "Guarded | None":
        """A model that was not allowed on this machine leaves its seat empty. So does a solver that was rolled back."""
        roster = roster_of(self.store.ledger)
        if not (name := roster.seats.get(seat)) or (seat == "solver" and not roster.is_incumbent(self.spec(name))):
            return None
        from veridic.models.running import is_allowed

        return self.model(name) if is_allowed(self.spec(name)) else None

    def talker(self, model: "Guarded | None") -> "Talker | None":
        if not model:
            return None
        from veridic.reasoning.talking import Talker

        if model not in self.talkers:
            self.talkers[model] = Talker(model)
        return self.talkers[model]
