"""Training a model on what a store knows: `Veridic.tuning`. The store is only read."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from veridic.api.access import Access
from veridic.api.governing import Examples, File, governor, over_the_store
from veridic.api.seating import Seating
from veridic.api.training import loaded, shape_of
from veridic.errors import BadInput
from veridic.governance import retention
from veridic.governance.models.tasks import exemplars_in
from veridic.learning import pairs
from veridic.learning.examples import Example
from veridic.learning.progress import Progress, unwatched, within
from veridic.models.native.files import Model, Role
from veridic.models.native.settings import Pair, Report, Settings, settings_of
from veridic.models.native.shapes import Shape
from veridic.models.specs import SEATS
from veridic.training import continuing, starts, tuning

ROLES = ("chat", *SEATS)
LARGEST_RANK, LARGEST_GENERATED = 256, 32
NOTHING_TO_LEARN = "No record has a program that names only what its question does, so there is none to learn."


class Tuning:
    def __init__(self, turn: Access, seating: Seating) -> None:
        self._turn, self._seating = turn, seating

    def finetune(
        self,
        out: File,
        *,
        base: File | None = None,
        preset: str | None = None,
        rank: int | None = None,
        role: Role | None = None,
        records: File | None = None,
        examples: Examples | None = None,
        teacher: str | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> Report:
        """On `records`, or on a `teacher`'s certified replies, or on the harvest. A `rank` trains only an adapter."""
        chosen, progress = settings_of(settings), progress or unwatched
        if role not in (None, *ROLES) or (base and preset) or (records and (examples or teacher)):
            raise BadInput(
                f"A role is one of {', '.join(ROLES)}. Give --base or --preset, and --records or --examples."
            )
        start = self._start(base, shape_of(preset, None), rank, chosen)
        if records:
            found, implied = self._recorded(records)
        elif teacher:
            found, implied = self._taught(teacher, role or "emitter", examples, within(progress, 0, 0.5)), "emitter"
        else:
            found, implied = self._harvested(role or "emitter", examples), "emitter"
        if not found:
            raise BadInput(NOTHING_TO_LEARN)
        verb, stage = "distil" if teacher else "lora" if rank else "finetune", within(progress, 0.5 * bool(teacher), 1)
        return tuning.tune(start(found), verb, role or implied, found, chosen, Path(out), stage)

    def dpo(
        self,
        out: File,
        *,
        base: File,
        rank: int | None = None,
        records: File | None = None,
        examples: Examples | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> Report:
        """Learn to prefer each correction to what was rejected for it."""
        chosen = settings_of(settings)
        start = self._start(base, shape_of(None, None), rank, chosen)([])
        found, role = self._recorded(records) if records else (self._harvested("emitter", examples), "emitter")
        if not (found := [each for each in found if each.rejected]):
            raise BadInput(
                "There are no corrections to learn from. Choose a suggestion with `ask --remember`, or give --records "
                'whose lines have a "prompt", a "reply" and a "rejected" one.'
            )
        role = start.card.role if start.card.role in SEATS else role
        return tuning.tune(start, "dpo", role, found, chosen, Path(out), progress or unwatched)

    def continual(
        self,
        out: File,
        *,
        base: File,
        rank: int | None = None,
        hardening: float = continuing.HARDENING,
        records: File | None = None,
        examples: Examples | None = None,
        progress: Progress | None = None,
        **settings: Any,
    ) -> Report:
        """Teach an emitter this world's schema, beside those that it has. `out` also gets a suite for the gate."""
        chosen, start = settings_of(settings), loaded(base)
        if not (0 <= hardening <= 1e6 and 1 <= (1 if rank is None else rank) <= LARGEST_GENERATED):
            raise BadInput(f"The hardening is 0 or more, and the rank from 1 to {LARGEST_GENERATED}.")
        found = self._recorded(records)[0] if records else self._harvested("emitter", examples)
        if not found:
            raise BadInput(NOTHING_TO_LEARN)
        with self._turn():
            name, context = retention.schema_of(self._seating.pipeline().view)
        learnt, held = retention.split(found)
        grown = continuing.with_world(start, name, context, learnt, rank, chosen.seed)
        report = continuing.continued(grown, name, hardening, learnt, chosen, Path(out), progress or unwatched)
        retention.write_suite(name, held, Path(start.path).parent, Path(out))
        note = f"It knows {', '.join(grown.card.worlds)}. The gate's suite for them all is {retention.FILE}."
        return replace(report, notes=[note])

    def _start(
        self, base: File | None, shape: Shape, rank: int | None, settings: Settings
    ) -> Callable[[list[Pair]], Model]:
        """A base is read at once, so that a fault in it is told before the records are made."""
        if rank is not None and not (base and 1 <= rank <= LARGEST_RANK):
            raise BadInput(f"An adapter needs a --base, and a --rank from 1 to {LARGEST_RANK}.")
        if base:
            model = tuning.adapted(loaded(base), rank, settings.seed) if rank else loaded(base)
            return lambda _: model
        return lambda found: starts.untrained(
            shape, (text for each in found for text in (each.prompt, each.prompt.lower(), each.reply)), settings.seed
        )

    def _recorded(self, path: File) -> tuple[list[Pair], Role]:
        records = exemplars_in(Path(path))
        with self._turn():
            return list(self._seating.pairs(records)), "emitter" if any(each.program for each in records) else "chat"

    def _records(self, examples: Examples | None) -> list[Example]:
        """A round's own, so none that the gate holds out."""
        with self._turn() as store:
            return governor(store, None, None).records(over_the_store(examples), 0)

    def _harvested(self, role: Role, examples: Examples | None) -> list[Pair]:
        if role != "emitter":
            raise BadInput(f"The harvest has only readings. For a {role} model, give --records or a --teacher.")
        records = self._records(examples)
        with self._turn():
            return list(pairs.readings(records, self._seating.pipeline()))

    def _taught(self, teacher: str, role: Role, examples: Examples | None, progress: Progress) -> list[Pair]:
        if role not in SEATS:
            raise BadInput("Only readings and templates can be certified. Give --role emitter or --role talk.")
        with self._turn():
            model = self._seating.guarded(self._seating.spec(teacher))
        records, lessons = self._records(examples), pairs.certified if role == "emitter" else pairs.tellings
        with self._turn():
            found = list(dict.fromkeys(lessons(records, model, self._seating.pipeline(), progress)))
        if not found:
            raise BadInput(
                f"None of {teacher}'s replies to {len(records):,} records could be certified, so there is nothing to "
                f"learn. {model.last_failure or 'Try a larger model, or other --examples.'}"
            )
        return found
