"""The trunk's forward pass in numpy, for serving. A parity test holds it to `training/trunk.py`."""

import numpy as np
from msgspec import Struct

from veridic.models.native.files import Array, Model
from veridic.models.native.recalling import lookup_for
from veridic.models.native.shapes import (
    CODES,
    CODING,
    DOWN,
    EMBEDDING,
    GATE,
    GRAM,
    GRAMS,
    LAST_NORM,
    MEMORY,
    UP,
    tensor_name,
)

STRETCH = 256
"""A long input is read so many tokens at a time, which bounds the table of attention."""


class State(Struct, frozen=True):
    """What has been read. It never changes, so several continuations can share it."""

    position: int = 0
    layers: tuple[Array, ...] = ()
    """A recurrent layer's one vector, or another's keys and values."""
    last: tuple[int, ...] = ()
    """The last few tokens."""


def sigmoid(x: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * x))


def log_softmax(x: Array) -> Array:
    x = x - x.max(-1, keepdims=True)
    return np.asarray(x - np.log(np.exp(x).sum(-1, keepdims=True)))


class Forward:
    def __init__(self, model: Model) -> None:
        self.shape, self.weights = model.card.shape, model.weights
        self.lookup = lookup_for(model.card, model.weights.get(GRAMS))
        self.rates = self.shape.rope_base ** (-np.arange(0, self.shape.head, 2) / self.shape.head)

    def read(self, tokens: list[int], state: State) -> tuple[Array, State]:
        """The last hidden state after each token."""
        found = []
        for at in range(0, len(tokens), STRETCH):
            hidden, state = self.stretch(tokens[at : at + STRETCH], state)
            found.append(hidden)
        return np.concatenate(found), state

    def logits(self, hidden: Array, codes: Array | None = None) -> Array:
        """A retrieval head scores any `codes`, and else those of the tokens."""
        if self.shape.retrieves:
            return self.project(hidden, CODING) @ (self.weights[CODES] if codes is None else codes).T
        return self.project(hidden, self.shape.output)

    def stretch(self, tokens: list[int], state: State) -> tuple[Array, State]:
        x, kept = self.weights[EMBEDDING][tokens], []
        turns = np.exp(1j * np.outer(state.position + np.arange(len(tokens)), self.rates)).astype(np.complex64)
        for layer in range(self.shape.layers):
            normed = self.norm(x, tensor_name(layer, "input_layernorm"))
            past = state.layers[layer] if state.layers else None
            if self.shape.is_recurrent(layer):
                mixed, past = self.recur(normed, layer, past)
            else:
                mixed, past = self.attend(normed, layer, past, turns.real, turns.imag)
            kept.append(past)
            x = x + mixed
            x = x + self.feed(self.norm(x, tensor_name(layer, "post_attention_layernorm")), layer)
            if self.lookup and not layer:
                x = x + sigmoid(self.project(x, GATE)) * self.weights[MEMORY][self.lookup.rows(tokens, state.last)]
        return self.norm(x, LAST_NORM), State(state.position + len(tokens), tuple(kept), (*state.last, *tokens)[-GRAM:])

    def project(self, x: Array, name: str) -> Array:
        y = x @ self.weights[name].T
        return y + x @ self.weights[name + DOWN].T @ self.weights[name + UP].T if name + UP in self.weights else y

    def norm(self, x: Array, name: str) -> Array:
        scale: Array = np.sqrt(np.vecdot(x, x)[:, None] / self.shape.width + self.shape.epsilon)
        return x / scale * self.weights[name]

    def feed(self, x: Array, layer: int) -> Array:
        gate, up = (self.project(x, tensor_name(layer, f"mlp.{part}_proj")) for part in ("gate", "up"))
        return self.project(gate * sigmoid(gate) * up, tensor_name(layer, "mlp.down_proj"))

    def recur(self, x: Array, layer: int, past: Array | None) -> tuple[Array, Array]:
        gates, states = (self.project(x, tensor_name(layer, f"recurrence.{part}_proj")) for part in "zh")
        last = np.zeros_like(x[0]) if past is None else past
        for at, gate in enumerate(sigmoid(gates)):
            states[at] = last = last + gate * (states[at] - last)
        return self.project(states, tensor_name(layer, "recurrence.o_proj")), last

    def attend(self, x: Array, layer: int, past: Array | None, cos: Array, sin: Array) -> tuple[Array, Array]:
        shape, size, half = self.shape, len(x), self.shape.head // 2

        def heads(part: str) -> Array:
            y = self.project(x, tensor_name(layer, f"self_attn.{part}_proj"))
            y = y.reshape(size, shape.kv_heads, -1, shape.head).transpose(1, 2, 0, 3)
            a, b = y[..., :half], y[..., half:]
            return y if part == "v" else np.concatenate([a * cos - b * sin, b * cos + a * sin], -1)

        new = np.stack([heads("k"), heads("v")])
        keys, values = memory = new if past is None else np.concatenate([past, new], -2)
        length = keys.shape[-2]
        reach, back = shape.window if shape.kind == "hybrid" else length, np.arange(length - size, length)[:, None]
        seen = (np.arange(length) <= back) & (np.arange(length) > back - reach)
        scores = np.where(seen, heads("q") @ keys.swapaxes(-1, -2) * shape.head**-0.5, -np.inf)
        mixed = (np.exp(log_softmax(scores)) @ values).transpose(2, 0, 1, 3).reshape(size, -1)
        return self.project(mixed, tensor_name(layer, "self_attn.o_proj")), memory[..., -reach:, :]
