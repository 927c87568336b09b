"""How a model is run, and the roster: which models a store knows, and where each stands."""

from hashlib import sha256
from typing import Any, Literal

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from veridic.facts.shelves import MODELS, Keeping, newest
from veridic.ledger.log import Ledger

Kind = Literal["server", "command", "exemplars", "native", "solver", "revising", "echo", "heuristic"]
Seat = Literal["emitter", "talk", "solver"]
SEATS: tuple[Seat, ...] = ("emitter", "talk")
"""Those that a request can fill, and that a model can be tuned for."""
BASELINES: tuple[Kind, ...] = ("echo", "heuristic")
FILE = "{file}"
"""In a command, this stands for the model's file."""
TIMEOUT, SILENCE = 60.0, 30.0


class File(Struct, frozen=True):
    path: str
    sha256: str


class Spec(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Kind
    url: str = ""
    model: str = ""
    key_env: str = ""
    settings: dict[str, Any] = {}
    """Further fields of each request. None leaves one out."""
    command: tuple[str, ...] = ()
    folder: str = ""
    """Where the command runs."""
    file: File | None = None
    """Its weights, or its exemplars."""
    timeout: float = TIMEOUT
    silence: float = SILENCE
    inner: "Spec | None" = None
    revisions: int = 0
    parent: "Spec | None" = None
    """What it was quantised from."""

    @property
    def core(self) -> "Spec":
        """Without its wrappers."""
        return self.inner.core if self.inner else self

    @property
    def id(self) -> str:
        """A hash of what decides its replies. A file counts by its own hash, wherever it lies or is served."""
        source = self.file.sha256 if self.file else (self.url, self.model, self.folder)
        return digest((self.kind, source, self.settings, self.command, self.inner and self.inner.id, self.revisions))

    @property
    def promotable(self) -> bool:
        return self.core.kind not in BASELINES

    @property
    def said(self) -> str:
        """What it runs, in words."""
        from shlex import join

        file = self.file.path if self.file else ""
        if self.url:
            return f"{self.model} at {self.url}" + f", with the key in {self.key_env}" * bool(self.key_env)
        if self.command:
            return f"{join(each.replace(FILE, file) for each in self.command)}, in {self.folder}"
        return file or self.kind

    @property
    def fingerprint(self) -> str:
        """A hash of all that would be run or reached. A permit is for this."""
        return digest(replace(self.core, name="", parent=None))


def digest(value: object) -> str:
    return sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()


class Specified:
    """What the adapters that run from a spec have in common."""

    def __init__(self, spec: Spec) -> None:
        self.spec, self.identity, self.promotable = spec, spec.id, spec.promotable


class Standing(Struct, frozen=True):
    """Which models have been promoted on one suite."""

    sample: list[str]
    """Some hashes of its tasks, by which it is known under any name."""
    line: list[Spec] = []
    """The incumbent last, and before each the one that it took over from."""
    promoted: dict[str, Spec] = {}
    best_rates: dict[str, float] = {}


class Roster(Keeping, frozen=True, kw_only=True):
    """The newest ledger entry about models says it all."""

    models: dict[str, Spec] = field(default_factory=dict)
    seats: dict[Seat, str] = field(default_factory=dict)
    suites: dict[str, Standing] = field(default_factory=dict)

    def is_incumbent(self, spec: Spec) -> bool:
        return any(each.line and each.line[-1].id == spec.id for each in self.suites.values())

    @property
    def specs(self) -> list[Spec]:
        """All that a request, the gate or a rollback could come to run."""
        promoted = (each for suite in self.suites.values() for each in (*suite.line, *suite.promoted.values()))
        known = [*self.models.values(), *promoted]
        return [*known, *(each.parent for each in known if each.parent)]


def roster_of(ledger: Ledger | None) -> Roster:
    return newest(ledger, MODELS, Roster)
