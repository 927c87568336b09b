"""A model that is a local command: an argument list with no shell, which reads the prompt on standard input."""

import os
import shutil
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from tempfile import TemporaryFile
from threading import Thread
from time import monotonic
from typing import IO

from veridic.errors import ModelFailure
from veridic.ledger.passphrases import NEW_VARIABLE, VARIABLE
from veridic.models.adapter import LONGEST_OUTPUT, Prompt, TooSlow, as_cause, lettered, picked
from veridic.models.specs import FILE, Spec, Specified

Piece = tuple[bool, bytes]
"""Whether it is of the reply and not of standard error, and the bytes: none at the end."""
SECRETS = (VARIABLE, NEW_VARIABLE, "VERIDIC_STORE", "VERIDIC_SERVING", "VERIDIC_TOKEN", "PGPASSWORD")
"""A command is handed none of these. A store's address may have a password in it."""


class Command(Specified):
    def __init__(self, spec: Spec, file: Callable[[], Path]) -> None:
        super().__init__(spec)
        self.file = file

    @cached_property
    def arguments(self) -> list[str]:
        if not self.spec.file:
            return list(self.spec.command)
        file = str(self.file())
        return [each.replace(FILE, file) for each in self.spec.command]

    def score(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        return picked(self.generate(lettered(prompt, options)), options)

    def health(self) -> None:
        program = self.arguments[0]
        if not shutil.which(Path(self.spec.folder, program) if os.sep in program else program):
            raise ModelFailure(f"there is no program '{program}' that can be run")

    def generate(self, prompt: Prompt) -> str:
        with TemporaryFile() as given:  # a pipe would block on a command that does not read it
            given.write(prompt.whole.encode(errors="replace"))
            given.seek(0)
            try:
                process = Popen(
                    self.arguments,
                    0,
                    stdin=given,
                    stdout=PIPE,
                    stderr=PIPE,
                    cwd=self.spec.folder,
                    env={name: value for name, value in os.environ.items() if name not in SECRETS},
                    start_new_session=True,
                )
            except OSError as error:
                raise ModelFailure(f"it could not be started ({error.filename}: {error.strerror})") from None
        try:
            reply, errors = self.heard(process)
        finally:
            end(process)
        if process.returncode:
            cause = as_cause(errors.decode(errors="replace"))
            raise ModelFailure(f"it ended with status {process.returncode}" + f" ({cause})" * bool(cause))
        return reply.decode(errors="replace")

    def heard(self, process: Popen[bytes]) -> tuple[bytearray, bytearray]:
        pieces, deadline, spec = SimpleQueue[Piece](), monotonic() + self.spec.timeout, self.spec
        outputs, listening = {True: bytearray(), False: bytearray()}, 2
        for is_reply, pipe in (True, process.stdout), (False, process.stderr):
            Thread(target=listen, args=(pipe, is_reply, pieces), daemon=True).start()
        try:
            while listening and (left := deadline - monotonic()) > 0:
                is_reply, piece = pieces.get(timeout=min(left, spec.silence))
                listening -= not piece
                outputs[is_reply] += piece
                if len(outputs[is_reply]) > LONGEST_OUTPUT:
                    raise ModelFailure(f"it wrote more than {LONGEST_OUTPUT >> 20} MB")
            if not listening:
                process.wait(min(deadline - monotonic(), spec.silence))
                return outputs[True], outputs[False]
        except (Empty, TimeoutExpired):
            if monotonic() < deadline:
                raise TooSlow(f"it was silent for {spec.silence:g} s") from None
        raise TooSlow(f"it did not finish within {spec.timeout:g} s")


def listen(pipe: IO[bytes], is_reply: bool, pieces: SimpleQueue[Piece]) -> None:
    with pipe:
        size = 0
        while size <= LONGEST_OUTPUT and (piece := pipe.read(1 << 16)):
            size += len(piece)
            pieces.put((is_reply, piece))
    pieces.put((is_reply, b""))


def end(process: Popen[bytes]) -> None:
    """Kills the process, with all that it has started."""
    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
