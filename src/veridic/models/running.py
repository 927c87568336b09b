"""From a spec to its adapter.

A store may come from anyone, and its specs name commands and keys. So one runs only where this user has allowed it.
"""

import os
from collections.abc import Callable, Iterable
from hashlib import file_digest
from itertools import chain
from pathlib import Path

from veridic.errors import BadInput, ModelFailure
from veridic.ledger.blobs import Blobs
from veridic.ledger.places import own_folder
from veridic.models.adapter import Adapter
from veridic.models.exemplars import Echo, Exemplars, Heuristic, Record
from veridic.models.specs import FILE, File, Spec

READ_HERE = ("exemplars", "native", "solver")


def permit_of(spec: Spec) -> Path:
    return own_folder() / "allowed" / spec.fingerprint


def is_allowed(spec: Spec) -> bool:
    return spec.core.kind not in ("server", "command") or permit_of(spec).exists()


def allow(spec: Spec) -> None:
    try:
        if not is_allowed(spec):
            permit_of(spec).parent.mkdir(parents=True, exist_ok=True)
            permit_of(spec).touch()
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}. Set VERIDIC_HOME to a folder of your own.") from None


def hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


class Runner:
    def __init__(self, kept: Blobs | None, records: Callable[[Path], Iterable[Record]]) -> None:
        """`kept` is where the store has the files of gated models, and `records` reads a file of exemplars."""
        self.kept, self.records = kept, records

    def located(self, file: File, or_copy: bool = True) -> Path:
        """The unchanged file at its own path, or else the store's copy of it, if the model can be pointed at that."""
        copies = map(self.kept.file, [file.sha256]) if self.kept and or_copy else ()
        for path in chain([Path(file.path)], copies):
            if os.access(path, os.R_OK) and path.is_file() and hash_of(path) == file.sha256:
                return path
        raise ModelFailure(f"{file.path} is gone, or has changed since the model was added. Add the model again")

    def adapter(self, spec: Spec) -> Adapter:
        if not is_allowed(spec):
            raise BadInput(
                f"The model {spec.name} was added elsewhere. To run it here: veridic model allow {spec.name}"
            )

        def file() -> Path:
            assert spec.file
            return self.located(spec.file)

        if spec.inner:
            from veridic.models.revising import Revising

            return Revising(spec, self.adapter(spec.inner))
        if spec.kind == "server":
            from veridic.models.served import Served

            return Served(spec)
        if spec.kind == "command":
            from veridic.models.command import Command

            return Command(spec, file)
        if spec.kind == "native":
            from veridic.models.native.adapter import Native

            return Native(spec, file)
        if spec.kind == "solver":
            from veridic.models.solver.proposers import Solving

            return Solving(spec, file)
        if spec.kind == "exemplars":
            return Exemplars(spec, lambda: self.records(file()))
        return Echo(spec) if spec.kind == "echo" else Heuristic(spec)

    def check_file(self, spec: Spec) -> None:
        """That the bytes which would run are those that were hashed, as far as can be told."""
        from veridic.models.served import Served

        if not spec.file:
            return
        if served := Served(spec).file_served() if spec.kind == "server" else None:
            if hash_of(served) != spec.file.sha256:
                raise ModelFailure(f"its server has loaded {served}, which is not the file that was added")
        else:
            self.located(spec.file, or_copy=spec.kind in READ_HERE or any(FILE in each for each in spec.command))
