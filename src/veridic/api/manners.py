"""How texts are to be taken: as questions, or as programs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from veridic.errors import BadInput
from veridic.reasoning.replies import Reply
from veridic.vm.manifest import Manifest

if TYPE_CHECKING:
    from veridic.api.seating import Model
    from veridic.reasoning.interpreting import Interpreter


class Asking(Struct, frozen=True):
    explain: bool
    model: "Model | None" = None
    talk: "Model | None" = None
    reuse: bool = False


class Running(Struct, frozen=True):
    explain: bool
    choices: Sequence[int] = ()
    question: str | None = None
    """The one for which the program was chosen."""

    def __post_init__(self) -> None:
        from veridic.reasoning.requests import LONGEST_QUESTION

        if (length := len(self.question or "")) > LONGEST_QUESTION:
            raise BadInput(f"The question has {length:,} characters, and the limit is {LONGEST_QUESTION:,}.")

    def reply(self, program: str, interpreter: "Interpreter", manifest: Manifest) -> Reply:
        question = self.question and self.question.encode(errors="replace").decode()
        reply = interpreter.pipeline.run(program, manifest, self.choices, self.explain, question)
        return interpreter.retold(reply, manifest)
