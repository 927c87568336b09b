"""A native model as a registered one. It runs in this process, without torch."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from time import monotonic

import numpy as np

from veridic.models.adapter import Prompt
from veridic.models.native.files import load
from veridic.models.native.forward import log_softmax
from veridic.models.native.generated import Speakers
from veridic.models.specs import SEATS, Spec, Specified
from veridic.models.timing import too_slow


class Native(Specified):
    def __init__(self, spec: Spec, file: Callable[[], Path]) -> None:
        super().__init__(spec)
        self.file = file

    @cached_property
    def speakers(self) -> Speakers:
        return Speakers(load(self.file()))

    @property
    def is_tuned(self) -> bool:
        return self.speakers.model.card.role in SEATS

    def asked(self, prompt: Prompt) -> str:
        return prompt.text if self.is_tuned else prompt.whole

    def generate(self, prompt: Prompt) -> str:
        tokens, deadline, speaker = [], monotonic() + self.spec.timeout, self.speakers.to(self.asked(prompt))
        for token in speaker.written(self.asked(prompt), prompt.most_tokens):
            if monotonic() > deadline:
                raise too_slow(self.spec.timeout)
            tokens.append(token)
        return speaker.tokens.text(tokens)

    def score(self, prompt: Prompt, options: Sequence[str]) -> list[float]:
        """One that was tuned for a seat may find every option unlikely, and is not made to choose."""
        found = np.array(self.speakers.to(asked := self.asked(prompt)).likelihoods(asked, options), np.float32)
        return list(map(float, np.exp(found if self.is_tuned else log_softmax(found))))

    def health(self) -> None:
        self.speakers.of(0).primed("")
