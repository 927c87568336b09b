"""Language models from Python: `Veridic.models`."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from veridic.api import describing, zips
from veridic.api.access import Access
from veridic.api.governing import Examples, File, evaluation, over_the_store, policy_for
from veridic.api.seating import Seating
from veridic.errors import BadInput, Damaged
from veridic.governance import review
from veridic.governance.evaluation import Evaluation
from veridic.governance.models import bundles, tasks
from veridic.governance.models.bundles import ModelDecision
from veridic.governance.models.gating import ModelGate, Questions, Suite, Tasks, advice
from veridic.governance.models.measuring import TaskEvaluation, measured
from veridic.governance.models.registry import ModelRegistry, label
from veridic.governance.registry import is_id
from veridic.learning.examples import key_of, merged
from veridic.learning.harvest import with_answers
from veridic.learning.progress import Progress, unwatched
from veridic.learning.proposing import Proposer
from veridic.models import running
from veridic.models.adapter import Prompt, without_secrets
from veridic.models.guarding import Guarded
from veridic.models.specs import SEATS, SILENCE, TIMEOUT, Seat, Spec


class Listed(Struct, frozen=True):
    name: str
    id: str
    kind: str
    runs: str
    """The command, or the server and its model."""
    sha256: str | None
    """Of its file."""
    promotable: bool
    allowed: bool
    seats: list[str]
    incumbent_of: list[str]


Listing = list[Listed]


class Proposed(Struct, frozen=True):
    wordings: list[review.Proposal]
    failures: list[str]
    """One for each part of the schema on which the model gave no reply."""


class Models:
    def __init__(self, turn: Access, seating: Seating) -> None:
        self._turn, self._seating = turn, seating

    def add(
        self,
        name: str,
        command: Sequence[str] = (),
        *,
        url: str | None = None,
        model: str | None = None,
        key_env: str | None = None,
        settings: Mapping[str, object] | None = None,
        exemplars: File | None = None,
        native: File | None = None,
        revise: str | None = None,
        revisions: int = 1,
        file: File | None = None,
        quantised_from: str | None = None,
        timeout: float = TIMEOUT,
        silence: float = SILENCE,
    ) -> Listed:
        """A command, a server, exemplars, a trained model, or another model to wrap. It replaces any of that name."""
        if sum(map(bool, (command, url, exemplars, native, revise))) != 1:
            raise BadInput("Say how the model runs, with one of: -- COMMAND, --url, --exemplars, --native, --revise.")
        if (not url and (model or key_env or settings)) or (file and not (url or command)):
            raise BadInput("--model, --key-env and --set are for a server, and --file is for a server or a command.")
        weights = describing.hashed(given) if (given := file or exemplars) else None
        if url:
            spec = replace(describing.server(name, url, model, key_env, settings or {}), file=weights)
        elif command:
            spec = describing.command(name, command, weights)
        elif native:
            spec = describing.native(name, native)
        elif exemplars and tasks.exemplars_in(Path(exemplars)):
            spec = Spec(name, "exemplars", file=weights)
        else:
            inner = self._spec(revise or "")
            spec = Spec(name, "revising", inner=inner, revisions=revisions)
        parent = (
            replace(self._spec(quantised_from), parent=None) if quantised_from else spec.inner and spec.inner.parent
        )
        spec = describing.checked(replace(spec, timeout=float(timeout), silence=float(silence), parent=parent))
        if not spec.inner:
            running.allow(spec)
        with self._writing() as registry:
            registry.add(spec)
        return self._listed(spec)

    def list(self) -> Listing:
        """Those that were added, the incumbents whose names have since gone, and all that `allow` would let run."""
        with self._turn() as store:
            roster = ModelRegistry(store).roster
        named = {each.id for each in roster.models.values()}
        others = (each for suite in roster.suites.values() for each in suite.line[-1:] if each.id not in named)
        barred = (each for each in roster.specs if not running.is_allowed(each))
        shown = {(each.name, each.id, each.fingerprint): each for each in [*roster.models.values(), *others, *barred]}
        return list(map(self._listed, shown.values()))

    def remove(self, name: str) -> None:
        with self._writing() as registry:
            if name not in registry.roster.models:
                raise BadInput(f"No model was added as '{name}'. `veridic model list` lists them.")
            registry.remove(self._spec(name))

    def allow(self, name: str) -> Listing:
        """Let every model of this name run for this user. `list` shows first what each would run."""
        with self._turn() as store:
            roster = ModelRegistry(store).roster
        specs = [*{each.fingerprint: each for each in roster.specs if each.name == name}.values()] or [self._spec(name)]
        for spec in specs:
            running.allow(spec)
        return list(map(self._listed, specs))

    def seat(self, seat: Seat, name: str | None) -> None:
        """Give a model the emitter's seat, the talk adapter's or the solver's, for every request. None empties it."""
        if seat not in (*SEATS, "solver"):
            raise BadInput("The seats are emitter, talk and solver.")
        if name and seat != "solver" and self.adapter(name).is_solver:
            raise BadInput(f"The model {name} is a solver, and can have only that seat.")
        if name and not self.adapter(name).promotable:
            raise BadInput(f"The model {name} is a baseline, which can be measured and never served.")
        with self._writing() as registry:
            if name and seat == "solver" and not registry.roster.is_incumbent(self._spec(name)):
                raise BadInput(f"Nothing checks a solver's steps, so it must pass the gate: veridic model gate {name}")
            seats = {each: holder for each, holder in registry.roster.seats.items() if each != seat}
            if name:
                seats[seat] = name
            summary = f"{seat}: {label(self._spec(name) if name else None)}"
            registry.record(replace(registry.roster, seats=seats), summary)

    def adapter(self, name: str) -> Guarded:
        """To call it yourself, or to seat it for a request to another store."""
        return Guarded(name, self._seating.runner.adapter(self._spec(name)))

    def check(self, name: str) -> str:
        """Its reply to a greeting; a solver has none. Raises `ModelFailure`."""
        with self._turn():
            (model := self._ready(self._spec(name))).health()
            return "" if model.is_solver else without_secrets(model.generate(Prompt("Say hello.", most_tokens=16)))

    def propose_terms(self, name: str | None = None, *, progress: Progress | None = None) -> Proposed:
        """Have a model, or else the emitter, draft wordings for the schema. They wait for `review` or `improve`."""
        with self._turn() as store:
            store.check_writable()
            roster, erasure = ModelRegistry(store).roster, store.history.last_erasure
            if not (name := name or roster.seats.get("emitter")):
                raise BadInput("Say which model is to draft the wordings, with --model NAME.")
            proposer = Proposer(self._seating.pipeline().lexicon, self._seating.guarded(self._spec(name)))
            lessons = proposer.lessons(progress or unwatched)
        with self._writing(erasure) as registry:
            return Proposed(
                review.propose(registry.ledger, self._seating.pipeline().view.world, lessons),
                [*map(str, proposer.failures)],
            )

    def evaluate(self, name: str, suite: Examples, *, progress: Progress | None = None) -> TaskEvaluation | Evaluation:
        """On tasks, the bare model. On questions, the live brain with this model as the emitter."""
        given = suite_of(suite)
        with self._turn():
            model = self._ready(self._spec(name))
            if isinstance(given, Tasks):
                return measured(given.tasks, model, progress or unwatched)
            return evaluation(given, self._seating.pipeline(), progress, model)

    def gate(
        self, name: str, suite: Examples, *, policy: File | None = None, progress: Progress | None = None
    ) -> ModelDecision:
        spec, runner = self._spec(name), self._seating.runner
        with self._turn() as store:
            store.check_writable()
            entered, rules = self._entered(suite), policy_for(store, policy)
            standing = ModelRegistry(store).standing(stem(suite), entered.keys)
            snapshot, erasure = store.history.latest.hash, store.history.last_erasure
            self._ready(spec)
            file = runner.located(spec.core.file) if spec.core.file else None
            seen = trained_on(spec.core, file)
            bundle = ModelGate(entered, self._ready, rules, progress or unwatched).judged(
                spec, seen, *standing, snapshot
            )
        with self._writing(erasure) as registry:
            return replace(registry.decided(bundle, entered.keys, file, rules), advice=[*advice(bundle)])

    def rollback(self, suite: Examples, name: str | None = None) -> Listed | None:
        """To the suite's incumbent before this one, or to any that was promoted on it. Returns the new incumbent."""
        with self._writing() as registry:
            known, found = registry.roster.suites, self._suite_name(suite, registry)
            if found not in known:
                raise BadInput(f"No model was promoted on that suite. Those with one: {', '.join(known) or 'none'}.")
            spec = registry.roll_back(found, name)
        return self._listed(spec) if spec else None

    def export(self, name: str, path: File) -> str:
        """Write the latest bundle of a model, by its name or id, with its file. Returns its whole id."""
        with self._turn() as store:
            registry = ModelRegistry(store)
            own = registry.roster.models[name].id if name in registry.roster.models else name
            found = [each for _, each in registry.bundles() if is_id(own, each.spec.id) or each.spec.name == own]
            if not found:
                raise BadInput(f"'{name}' has no bundle. A model gets one when the gate promotes or archives it.")
            spec = found[-1].spec
            if (file := registry.file_of(spec)) and not registry.blobs.intact(file.name):
                raise Damaged(f"{file} is missing, or was changed. Restore it from a backup.")
            with zips.writing(Path(path), bundles.TYPE) as out:
                found[-1].export(out, registry.ledger, file)
        return spec.id

    def _spec(self, name: str) -> Spec:
        with self._turn():
            return self._seating.spec(name)

    def _ready(self, spec: Spec) -> Guarded:
        model = self._seating.guarded(spec)
        model.call(lambda: self._seating.runner.check_file(spec.core))
        return model

    def _suite_name(self, suite: Examples, registry: ModelRegistry) -> str:
        """A suite is given by its tasks, or by the name that the registry knows it under."""
        if isinstance(suite, str | PathLike):
            if str(suite) in registry.roster.suites and not Path(suite).exists():
                return str(suite)
            if not tasks.suite_file(Path(suite)).exists():
                return ""
        return registry.standing("", self._entered(suite).keys)[0]

    def _entered(self, suite: Examples) -> Suite:
        if isinstance(given := suite_of(suite), Tasks):
            return given
        pipeline = self._seating.pipeline()
        if not (examples := merged(with_answers(over_the_store(given), pipeline))):
            raise BadInput("The suite has no questions.")
        return Questions(examples, pipeline.brain, pipeline.view, self._seating.store.history.latest)

    def _listed(self, spec: Spec) -> Listed:
        with self._turn() as store:
            roster, core = ModelRegistry(store).roster, spec.core
        seats = [seat for seat, name in roster.seats.items() if roster.models[name] == spec]
        suites = [name for name, each in roster.suites.items() if each.line and each.line[-1].id == spec.id]
        return Listed(
            name=spec.name,
            id=spec.id,
            kind=spec.kind,
            runs=core.said,
            sha256=core.file.sha256 if core.file else None,
            promotable=spec.promotable,
            allowed=running.is_allowed(spec),
            seats=[*seats],
            incumbent_of=suites,
        )

    @contextmanager
    def _writing(self, last_erasure: int | None = None) -> Iterator[ModelRegistry]:
        with self._turn() as store, store.writing():
            if last_erasure not in (None, store.history.last_erasure):
                raise BadInput(
                    "Something was erased meanwhile, which the outcome may name. Nothing was kept: run it again."
                )
            yield ModelRegistry(store)


def trained_on(spec: Spec, file: Path | None) -> frozenset[str]:
    """The keys of the questions that a model is known to have seen."""
    from veridic.models.native import files as natives
    from veridic.models.solver import files as solvers

    if file and spec.kind in ("native", "solver"):
        return frozenset((natives.load(file) if spec.kind == "native" else solvers.load(file)).card.seen)
    records = tasks.exemplars_in(file) if file and spec.kind == "exemplars" else ()
    return frozenset(key_of(each.prompt or each.question) for each in records)


def stem(suite: Examples) -> str:
    name = Path(suite).absolute().name.partition(".")[0] if isinstance(suite, str | PathLike) else ""
    return name.encode(errors="replace").decode() or "suite"


def suite_of(given: Examples) -> Tasks | Examples:
    """Tasks, or else the questions as they were given."""
    if isinstance(given, str | PathLike):
        path = tasks.suite_file(Path(given))
        return Tasks(tasks.tasks_of(tasks.records_in(path))) if tasks.has_tasks(path) else given
    records = list(given)
    places: list[tuple[str, object]] = [(f"task {at}", each) for at, each in enumerate(records, 1)]
    return Tasks(tasks.tasks_of(places)) if records and tasks.is_task(records[0]) else records
