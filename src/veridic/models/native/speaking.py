"""Writing with a native model, and weighing what it might have written."""

from collections.abc import Iterator, Sequence

import numpy as np

from veridic.errors import BadInput, ModelFailure
from veridic.models.native.files import Array, Model
from veridic.models.native.forward import Forward, State, log_softmax
from veridic.models.native.recalling import codes_of
from veridic.models.native.tokens import Tokens
from veridic.vectors.ranking import best


class Speaker:
    def __init__(self, model: Model) -> None:
        self.card, self.tokens, self.forward = model.card, Tokens(model.card), Forward(model)
        self.longest = model.card.shape.context if model.card.shape.kind == "attention" else 1 << 20

    def primed(self, prompt: str) -> tuple[Array, State]:
        if len(tokens := self.tokens.prompt(prompt)) >= self.longest:
            raise ModelFailure(f"The prompt has {len(tokens):,} tokens, and the model reads under {self.longest:,}.")
        hidden, state = self.forward.read(tokens, State())
        return hidden[-1:], state

    def written(self, prompt: str, most: int, temperature: float = 0, seed: int = 0) -> Iterator[int]:
        """The tokens of its reply. At temperature 0, each is the likeliest."""
        (hidden, state), random = self.primed(prompt), np.random.default_rng(seed)
        for _ in range(min(most, self.longest - state.position)):
            logits = self.forward.logits(hidden)[0]
            token = int((logits + temperature * random.gumbel(size=len(logits)) if temperature else logits).argmax())
            if token in (self.tokens.stop, self.tokens.end):
                return
            yield token
            hidden, state = self.forward.read([token], state)

    def reply(self, prompt: str, most: int, temperature: float = 0, seed: int = 0) -> str:
        return self.tokens.text(list(self.written(prompt, most, temperature, seed)))

    def likelihoods(self, prompt: str, replies: Sequence[str]) -> list[float]:
        """The logarithm of each reply's probability."""
        (first, state), found = self.primed(prompt), []
        for tokens in map(self.tokens.reply, replies):
            hidden = np.concatenate([first, self.forward.read(tokens, state)[0][:-1]])
            found.append(float(log_softmax(self.forward.logits(hidden))[range(len(tokens)), tokens].sum()))
        return found

    def nearest(self, prompt: str, symbols: Sequence[str]) -> list[tuple[str, float]]:
        """How likely each is to come next, among these. A retrieval head need never have seen them."""
        if not (self.card.shape.retrieves and symbols):
            raise BadInput("That takes some symbols, and a model that was trained with --retrieval-head.")
        logits = self.forward.logits(self.primed(prompt)[0], codes_of(symbols))[0]
        return best(symbols, np.exp(log_softmax(logits)), len(symbols))
